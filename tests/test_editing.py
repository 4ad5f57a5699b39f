import copy
import gc
import itertools
import pickle
import random

import pytest
from hypothesis import given, strategies as st

from dialecta import ir
from dialecta.rewrite import Listener

SOURCE = """
func.func @f(%a: i32, %c: i1) -> i32 {
  %0 = arith.addi %a, %a : i32 loc("sum")
  cf.cond_br %c, ^left(%0 : i32), ^right
^left(%x: i32):
  return %x : i32
^right:
  %1 = "my.data"() {d = dense_resource<blob> : tensor<2xi8>, e = distinct[0]<1>} : () -> i32
  return %1 : i32
}
{-# dialect_resources: { builtin: { blob: "0x010000000102" } } #-}
"""


@pytest.fixture
def function(context):
    return ir.Module.parse(SOURCE).body.operations[0]


def test_stale_handles_raise(function):
    block = function.entry_block
    op, argument, region = block.operations[0], block.arguments[0], function.body
    result, operands = op.result, op.operands
    function.erase()
    for use in (
        lambda: operands[0],
        lambda: list(operands),
        lambda: operands.types,
        lambda: op.name,
        lambda: result.type,
        lambda: argument.type,
        lambda: block.arguments,
        lambda: region.blocks,
    ):
        with pytest.raises(RuntimeError, match="has been invalidated"):
            use()
    with pytest.raises(RuntimeError, match="has been invalidated"):
        ir.Operation.create("my.user", operands=[result])


def test_the_list_of_operands_is_live_and_keeps_the_uses_right(function):
    add, (a, _) = function.entry_block.operations[0], function.arguments
    operands, other = add.operands, function.entry_block.add_argument(a.type)
    operands[-1] = other
    assert (list(add.operands), a.user_count, other.user_count) == ([a, other], 1, 1)
    add.set_operands([other, other])
    assert (list(operands), a.user_count, isinstance(operands, ir.OpOperandList)) == ([other, other], 0, True)
    for edit in (lambda: operands.append(a), operands.pop, operands.clear, operands.reverse):
        with pytest.raises(TypeError, match="set_operands"):
            edit()
    operands += (a,)
    assert (len(operands), len(add.operands), copy.copy(add.operands)) == (3, 2, [other, other])


def test_a_copy_of_a_live_list_is_a_plain_list(function):
    branch = function.entry_block.operations[1]
    for live in (branch.trueDestOperands, branch.successors, function.entry_block.operations, function.body.blocks):
        copied = copy.copy(live)
        assert (type(copied), copied) == (list, list(live))


def test_adding_to_a_list_in_place_changes_that_list(function):
    add, block = function.entry_block.operations[0], function.entry_block
    same = collected = []
    for items in (add.operands, add.results, block.arguments, block.operations):
        collected += items
    assert same is collected and len(same) == 7


@pytest.mark.parametrize("order", ir.WalkOrder)
def test_a_walk_with_a_callback_sees_what_the_iterator_does(function, order):
    seen = []
    function.operation.walk(seen.append, order)
    assert seen == list(function.walk(walk_order=order))
    assert "func.func" in [op.name for op in seen]


def test_what_is_used_cannot_be_erased(function):
    before, (entry, left, _) = str(function), function.body.blocks
    for erase in (entry.operations[0].erase, left.erase, lambda: entry.erase_argument(0)):
        with pytest.raises(RuntimeError, match="still has uses"):
            erase()
    assert str(function) == before


def test_contexts_do_not_mix(function):
    before, op = str(function), function.entry_block.operations[0]
    with ir.Context() as other, ir.Location.unknown():
        other.allow_unregistered_dialects = True
        foreign = ir.Operation.create("my.foreign", results=[ir.IntegerType.get_signless(32)])
    for mix in (
        lambda: op.operands.__setitem__(0, foreign.result),
        lambda: op.attributes.__setitem__("a", ir.UnitAttr.get(other)),
        lambda: op.result.replace_all_uses_with(foreign.result),
        lambda: op.result.set_type(foreign.result.type),
        lambda: foreign.move_before(op),
        lambda: ir.Operation.create("my.mixed", operands=[foreign.result]),
        lambda: ir.TupleType.get_tuple([op.result.type, foreign.result.type]),
    ):
        with pytest.raises(ValueError, match="another Context"):
            mix()
    assert str(function) == before


def test_an_op_cannot_move_into_itself(function):
    with pytest.raises(ValueError, match="into itself"):
        function.move_before(function.entry_block.operations[0])


def test_a_handle_keeps_its_owners_alive():
    value = ir.Module.parse("func.func @f(%a: i32) { return }", ir.Context()).body.operations[0].arguments[0]
    gc.collect()
    assert value.owner.owner.parent.name == "builtin.module"


def test_a_walk_can_be_iterated_and_survives_erasing(function):
    assert [op.name for op in function.walk(walk_order=ir.WalkOrder.PRE_ORDER)][:2] == ["func.func", "arith.addi"]
    for op in function.walk():
        if op.name == "func.return":
            op.erase()
    assert [op.name for op in function.walk()] == ["arith.addi", "cf.cond_br", "my.data", "func.func"]


def test_changes_are_verified_and_printed_again(function):
    assert function.verify()
    function.entry_block.arguments[0].set_type(ir.F32Type.get())
    assert str(function).startswith('"func.func"')
    with pytest.raises(ir.MLIRError, match="must match the type"):
        function.verify()


def test_a_listener_hears_of_edits(function):
    class Log(Listener):
        def __init__(self):
            self.events = []

        def inserted(self, op):
            self.events.append(("inserted", op.name))

        def modified(self, op):
            self.events.append(("modified", op.name))

        def erasing(self, op):
            self.events.append(("erasing", op.name))

    old = function.entry_block.operations[0]
    with Log() as log:
        old.replace_with(ir.Operation.create("my.new", results=[old.result.type], ip=ir.InsertionPoint(old)))
    assert log.events == [("inserted", "my.new"), ("modified", "cf.cond_br"), ("erasing", "arith.addi")]


def test_pickling_and_copying(function):
    module = ir.Module(function.parent)
    text = module.operation.get_asm(enable_debug_info=True)
    twin = copy.deepcopy(module)
    assert twin.context is module.context and twin != module
    assert twin.operation.get_asm(enable_debug_info=True) == text
    twin, inner, argument = copy.deepcopy((module, function, function.arguments[0]))
    assert inner is twin.body.operations[0] and argument is inner.arguments[0] and copy.deepcopy(argument) is argument
    data = pickle.dumps([module, function.type, function.location])
    with ir.Context() as current:
        current.allow_unregistered_dialects = True
        again, type, location = pickle.loads(data)
    assert again.operation.get_asm(enable_debug_info=True) == text
    assert (type, location.context) == (again.body.operations[0].type, current)
    with pytest.raises(ValueError, match="outside it"):
        pickle.dumps(function.entry_block.operations[0])


def test_unpickling_with_no_context_makes_one():
    expression = ir.AffineDimExpr.get(1, ir.Context()) + 2
    first, second = pickle.loads(pickle.dumps([expression, ir.UnitAttr.get(expression.context)]))
    assert str(first) == "d1 + 2"
    assert first.context is second.context is not expression.context


def test_a_notebook_shows_markup_as_text(context):
    page = ir.Module.parse('"my.op"() {a = "<script>alert(1)</script>"} : () -> ()')._repr_html_()
    assert "&lt;script&gt;" in page and "<script>" not in page and "<span" in page


def test_arrays_share_the_attribute_s_storage(context):
    numpy, ml_dtypes = pytest.importorskip("numpy"), pytest.importorskip("ml_dtypes")
    for dtype, name in ((ml_dtypes.bfloat16, "bf16"), (ml_dtypes.float8_e4m3fn, "f8E4M3FN"), (">i4", "i32")):
        array = numpy.array([[1, 2], [3, 4]], dtype).T
        attribute = ir.DenseElementsAttr.get(array)
        assert (str(attribute.type), list(attribute)) == (f"tensor<2x2x{name}>", [1, 3, 2, 4])
        assert numpy.shares_memory(numpy.asarray(attribute), numpy.asarray(attribute))
        assert (numpy.asarray(attribute) == array).all()


@given(st.integers())
def test_random_edits_keep_use_lists_order_and_symbols_true(seed):
    choose = random.Random(seed)
    with ir.Context() as context, ir.Location.unknown():
        context.allow_unregistered_dialects = True
        module, types = ir.Module.create(), [ir.IndexType.get(), ir.F32Type.get()]
        body, table = module.body, ir.SymbolTable(module.operation)
        for step in range(60):
            ops = list(body)
            values = [result for op in ops for result in op.results]
            action = choose.randrange(8) if values else 0
            op, other = (choose.choice(ops), choose.choice(ops)) if ops else (None, None)
            if action < 2:
                operands = choose.choices(values, k=choose.randrange(4)) if values else []
                name = {"sym_name": ir.StringAttr.get(f"s{step % 9}")}
                ir.Operation.create(
                    "my.op", choose.choices(types, k=2), operands, name, ip=ir.InsertionPoint(op or body)
                )
            elif action == 2 and op.operands:
                op.operands[choose.randrange(len(op.operands))] = choose.choice(values)
            elif action == 3:
                choose.choice(values).replace_all_uses_with(choose.choice(values))
            elif action == 4:
                choose.choice([op.move_before, op.move_after])(other)
            elif action == 5 and not op.has_uses:
                op.erase()
            elif action == 6:
                op.clone(ir.InsertionPoint.after(other))
            elif action == 7:
                op.set_operands(choose.choices(values, k=2))
            ops = list(body.operations)
            used = [(value, op, index) for op in ops for index, value in enumerate(op.operands)]
            listed = [
                (value, use.owner, use.operand_number) for op in ops for value in op.results for use in value.uses
            ]
            assert len(listed) == len(used) and set(listed) == set(used)
            assert all(first.is_before_in_block(second) for first, second in itertools.pairwise(ops))
            for op in ops:
                name = op.attributes["sym_name"]
                assert table[name.value] is next(first for first in ops if first.attributes["sym_name"] is name)
