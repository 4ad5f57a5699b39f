import pytest

from dialecta.dialects import arith, ext, transform
from dialecta.dialects.transform import interpreter, pdl
from dialecta.ir import Context, IndexType, InsertionPoint, IntegerType, Location, MLIRError, Module
from dialecta.rewrite import TypeConverter

PAYLOAD = "func.func @f(%x: index) -> index { %0 = arith.addi %x, %x : index  return %0 : index }"
LLVM_CONVERTER = "transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter"


def index_as(width):
    integer, converter = IntegerType.get_signless(width), TypeConverter(leaves_casts=True)
    converter.add_conversion(lambda type: integer if isinstance(type, IndexType) else type)
    return converter


class Narrowing(ext.Dialect, name="narrowing"): ...


class BytesOp(transform.TypeConverterBuilderOp, dialect=Narrowing, name="bytes"):
    def type_converter(self):
        return index_as(8)


class AdditionsOp(transform.ConversionPatternDescriptorOp, dialect=Narrowing, name="additions"):
    width: ext.Attr[ext.I64Attr | None] = ext.attribute(default=None)

    def type_converter(self):
        return None if self.width is None else index_as(self.width.value)

    def populate(self, converter, target, patterns):
        def rebuild(op, adaptor, type_converter, rewriter):
            rewriter.replace_op(op, arith.OrIOp(adaptor.lhs, adaptor.rhs))

        target.add_legal_op(arith.OrIOp)
        patterns.add_conversion(arith.AddIOp, rebuild, converter)


def converted(descriptor, converter="narrowing.bytes", attributes="partial_conversion", afterwards=""):
    with Context():
        Narrowing.load()
        payload = Module.parse(PAYLOAD)
        script = Module.parse(f"""
            module attributes {{transform.with_named_sequence}} {{
              transform.named_sequence @main(%root: !transform.any_op) {{
                transform.apply_conversion_patterns to %root {{ {descriptor} }}
                  with type_converter {{ {converter} }} {{{attributes}}} : !transform.any_op
                {afterwards}
                transform.yield
              }}
            }}""")
        interpreter.apply_named_sequence(payload, script.body.operations[0], script)
        return str(payload)


def test_the_default_converter():
    assert "arith.ori %0, %0 : i8" in converted("narrowing.additions")


def test_a_descriptor_s_own_converter_comes_first():
    assert "arith.ori %0, %0 : i4" in converted("narrowing.additions {width = 4}")


def test_legal_ops_are_left_alone():
    assert "arith.addi" in converted("narrowing.additions", attributes='partial_conversion, legal_dialects = ["arith"]')


def test_a_full_conversion_needs_every_op_to_be_legal():
    assert "arith.ori" in converted("narrowing.additions", attributes='legal_dialects = ["builtin", "func"]')
    with pytest.raises(ValueError, match=r"failed to legalize operation 'func\.func'"):
        converted("narrowing.additions", attributes='legal_dialects = ["builtin"]')


def test_the_target_is_consumed_unless_handles_are_preserved():
    use = 'transform.annotate %root "x.seen" : !transform.any_op'
    assert "x.seen" in converted("", attributes="partial_conversion, preserve_handles", afterwards=use)
    with pytest.raises(ValueError, match="invalidated"):
        converted("", afterwards=use)


def test_lowering_needs_its_own_converter():
    with pytest.raises(MLIRError, match="expected LLVMTypeConverter"):
        converted("transform.apply_conversion_patterns.func.func_to_llvm")


@pytest.mark.parametrize(
    ("dialect", "options", "problem"),
    [("transform", "", "has no lowering"), ("arith", "{index_bitwidth = -1}", "that no integer type has")],
)
def test_a_lowering_that_cannot_run(dialect, options, problem):
    pytest.importorskip("dialect_to_llvm")
    with pytest.raises(ValueError, match=problem):
        converted(f'transform.apply_conversion_patterns.dialect_to_llvm "{dialect}"', LLVM_CONVERTER + options)


def test_builders_take_upstream_s_keywords():
    with Context(), Location.unknown(), InsertionPoint(Module.create().body):
        handle = transform.any_op_t()
        sequence = transform.sequence(transform.FailurePropagationMode.Propagate, [handle], handle).owner
        with InsertionPoint(sequence.body):
            found = pdl.PDLMatchOp(result_type=handle, target=sequence.bodyTarget, pattern_name="a")
            transform.verify_(pdl.pdl_match(matched=handle, root=found, pattern_name="b"))
            transform.YieldOp(operands=[found])
        assert sequence.verify()
