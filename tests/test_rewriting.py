import pytest

from dialect_arith import AddIOp, ConstantOp, MulIOp, SubIOp
from dialect_func import FuncOp, ReturnOp
from dialecta import ir, rewrite
from dialecta.passmanager import PassManager
from dialecta.rewrite import PatternGroup, conversion, pattern

SOURCE = """
func.func @f(%x: i32, %y: i32) -> i32 {
  %0 = arith.muli %x, %y : i32 loc("product")
  %1 = arith.addi %y, %0 : i32 loc("sum")
  return %1 : i32
}
"""


def frozen(group, converter=None):
    patterns = rewrite.RewritePatternSet()
    patterns.extend(group, converter)
    return patterns.freeze()


def names(module):
    return [op.name for op in module.body.operations[0].entry_block]


def test_commuted_forms_are_derived_and_locations_are_fused(context):
    group = PatternGroup()

    @pattern(group=group, commuted=True)
    def fuse(op: AddIOp, lhs: MulIOp, rhs: ir.Value):
        return ir.Operation.create("my.fma", [rhs.type], [*lhs.operands, rhs])

    module = ir.Module.parse(SOURCE)
    rewrite.apply_patterns_and_fold_greedily(module, frozen(group))
    assert names(module) == ["my.fma", "func.return"]
    assert str(module.body.operations[0].entry_block.operations[0].location) == 'loc(fused["sum", "product"])'


def test_patterns_that_undo_each_other_are_stopped_and_named(context):
    group = PatternGroup()

    @pattern(group=group)
    def there(op: AddIOp):
        return SubIOp(op.lhs, op.rhs)

    @pattern(group=group)
    def back(op: SubIOp):
        return AddIOp(op.lhs, op.rhs)

    with pytest.raises(ir.MLIRError, match="rewriting does not end: the patterns 'back', 'there' keep"):
        rewrite.apply_patterns_and_fold_greedily(ir.Module.parse(SOURCE), frozen(group))


def test_folding_what_was_just_built(context):
    module = ir.Module.create()
    with ir.InsertionPoint(module.body):
        two = ConstantOp(ir.IndexType.get(), 2)
        (four,) = rewrite.folded(MulIOp(two, two))
    assert (four.constant.value, len(module.body.operations)) == (4, 2)


@pytest.fixture
def widening(context):
    converter, group = rewrite.TypeConverter(), PatternGroup()
    converter.add_conversion(lambda type: type)
    converter.add_conversion(lambda type: ir.IntegerType.get_signless(64) if str(type) == "i32" else None)

    @conversion(group)
    def arithmetic(op: AddIOp | MulIOp, adaptor, rewriter):
        return type(op)(adaptor.lhs, adaptor.rhs)

    @conversion(group, one_to_many=True)
    def returned(op: ReturnOp, operands, rewriter):
        return ReturnOp([value for group in operands for value in group])

    @conversion(group)
    def signature(op: FuncOp, adaptor, rewriter):
        rewriter.convert_function_signature(op)
        return True

    target = rewrite.ConversionTarget()
    target.add_legal_op("builtin.module")
    target.add_dynamically_legal_dialect("arith", converter.is_legal)
    return converter, group, target


def make_functions_convert(target, converter):
    target.add_dynamically_legal_op(FuncOp, lambda op: converter.is_signature_legal(op.type))
    target.add_dynamically_legal_op(ReturnOp, converter.is_legal)


def test_full_conversion_with_signatures(widening):
    converter, group, target = widening
    make_functions_convert(target, converter)
    module = ir.Module.parse(SOURCE)
    rewrite.apply_full_conversion(module, target, frozen(group, converter))
    assert str(module) == str(ir.Module.parse(SOURCE.replace("i32", "i64")))


def test_materializations_bridge_what_is_not_converted(widening):
    converter, group, target = widening
    target.add_legal_dialect("func")
    module = ir.Module.parse(SOURCE)
    before = str(module)
    with pytest.raises(ir.MLIRError, match=r"unresolved materialization from \('i32'\) to \('i64'\)"):
        rewrite.apply_partial_conversion(module, target, frozen(group, converter))
    assert str(module) == before
    converter.add_target_materialization(lambda types, values: ir.Operation.create("arith.extsi", types, values))
    converter.add_source_materialization(lambda types, values: ir.Operation.create("arith.trunci", types, values))
    rewrite.apply_partial_conversion(module, target, frozen(group, converter))
    assert names(module) == [f"arith.{name}" for name in ("extsi", "extsi", "muli", "addi", "trunci")] + ["func.return"]
    assert module.operation.verify()


def test_one_type_becomes_two_and_another_none(widening):
    converter, group, target = widening
    make_functions_convert(target, converter)
    converter.add_conversion(lambda type: type.types if isinstance(type, ir.TupleType) else None)
    target.add_illegal_op("my.swap")
    patterns = rewrite.RewritePatternSet()
    patterns.extend(group, converter)
    patterns.add_conversion(
        "my.swap",
        lambda op, operands, converter, rewriter: rewriter.replace_op_with_multiple(op, [operands[0][::-1]]),
        converter,
        one_to_many=True,
    )
    pair = "tuple<f32, f32>"
    module = ir.Module.parse(
        f"func.func @f(%n: tuple<>, %p: {pair}) -> {pair} {{"
        f'%0 = "my.swap"(%p) : ({pair}) -> {pair} return %0 : {pair} }}'
    )
    rewrite.apply_full_conversion(module, target, patterns.freeze())
    assert "@f(%arg0: f32, %arg1: f32) -> (f32, f32) {\n    return %arg1, %arg0 : f32, f32\n" in str(module)


def test_a_failure_says_why_and_puts_the_ir_back(widening):
    converter, group, target = widening
    make_functions_convert(target, converter)

    @conversion(group, benefit=2)
    def to_subtraction(op: AddIOp, adaptor, rewriter):
        return SubIOp(op.lhs, op.rhs)

    @conversion(group)
    def picky(op: SubIOp, adaptor, rewriter):
        raise rewrite.NoMatchError("it is Tuesday")

    module = ir.Module.parse(SOURCE)
    before = str(module)
    with pytest.raises(ir.MLIRError) as raised:
        rewrite.apply_partial_conversion(module, target, frozen(group, converter))
    for part in (
        "failed to legalize operation 'arith.subi' that was explicitly marked illegal",
        "the pattern 'picky' did not match: it is Tuesday",
        "it came from 'arith.addi', through the pattern 'to_subtraction'",
    ):
        assert part in str(raised.value)
    assert str(module) == before


def test_a_partial_conversion_leaves_unknown_ops_and_a_full_one_refuses_them(context):
    module, target = ir.Module.parse(SOURCE), rewrite.ConversionTarget()
    rewrite.apply_partial_conversion(module, target, frozen([]))
    target.add_legal_op("builtin.module", FuncOp)
    with pytest.raises(ir.MLIRError, match=r"(?s)'arith.muli'.*there is no pattern for it"):
        rewrite.apply_full_conversion(module, target, frozen([]))
    target.mark_op_recursively_legal(FuncOp)
    rewrite.apply_full_conversion(module, target, frozen([]))


def test_a_conversion_that_loops_ends(context):
    patterns, target = rewrite.RewritePatternSet(), rewrite.ConversionTarget()
    patterns.add(AddIOp, lambda op, rewriter: rewriter.replace_op(op, AddIOp(op.rhs, op.lhs)))
    target.add_illegal_op(AddIOp)
    with pytest.raises(ir.MLIRError, match="keep rewriting it"):
        rewrite.apply_partial_conversion(ir.Module.parse(SOURCE), target, patterns.freeze())


NEGATES_ITSELF = """%0 = arith.constant true
"my.graph"() ({
  %not = arith.xori %not, %0 : i1
  scf.if %not { "my.a"() : () -> () } else { "my.b"() : () -> () }
  "my.end"() : () -> ()
}) : () -> ()"""


@pytest.mark.parametrize(
    ("text", "pipeline"),
    [
        ("%0 = arith.select %c, %0, %0 : i1", "canonicalize"),
        (NEGATES_ITSELF, "canonicalize"),
        ("%sum, %0 = arith.addui_extended %0, %c : i1, i1", "canonicalize"),
        (
            '%1 = memref.assume_alignment %1, 16 : memref<4xi1>\n%0 = "my.use"(%1) : (memref<4xi1>) -> i1',
            "convert-to-llvm",
        ),
    ],
)
def test_an_op_may_use_its_own_result_in_a_graph_region(context, text, pipeline):
    module = ir.Module.parse(f'%c = arith.constant false\n{text}\n"my.use"(%0) : (i1) -> ()')
    PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
    assert module.operation.verify()


def test_lowering_ends_where_a_condition_negates_itself(context):
    module = ir.Module.parse(NEGATES_ITSELF)
    with pytest.raises(ir.MLIRError, match="left invalid IR"):  # with several blocks, it is no graph
        PassManager.parse("builtin.module(convert-scf-to-cf)").run(module.operation)
