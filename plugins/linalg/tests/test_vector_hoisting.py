"""Hoisting changes no result, even if a loop has no iterations or two buffers are one."""

import numpy as np
import pytest

from dialect_linalg.transforms.hoisting import hoist_redundant_broadcasts, hoist_redundant_transfers
from dialect_vector import BroadcastOp, TransferOp
from dialecta.dialects import ext
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module

BUFFER, LANES = "memref<?xi32>", "vector<4xi32>"


def read(name, buffer, at):
    return f"%{name} = vector.transfer_read %{buffer}[%{at}], %pad : {BUFFER}, {LANES}\n"


def write(name, buffer, at):
    return f"vector.transfer_write %{name}, %{buffer}[%{at}] : {LANES}, {BUFFER}\n"


def update(buffer, at, term):
    """The reduction makes every lane matter, so that one past the end has to be the padding again."""
    return f"""{read(f"old{at}", buffer, at)}
        %sum{at} = vector.reduction <add>, %old{at} : {LANES} into i32
        %all{at} = vector.broadcast %sum{at} : i32 to {LANES}
        %new{at} = arith.addi %all{at}, %{term} : {LANES}
        {write(f"new{at}", buffer, at)}"""


def program(body, loop="scf.for %i = %c0 to %n step %c1", promise=""):
    return f"""func.func @f(%a: {BUFFER} {promise}, %b: {BUFFER}, %n: index) {{
        %c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c4 = arith.constant 4 : index
        %pad = arith.constant 7 : i32\n%steps = arith.constant dense<[1, 2, 3, 4]> : {LANES}
        {loop} {{\n{body}\n}}
        return }}
    func.func @g(%a: {BUFFER}, %n: index) {{
        call @f(%a, %a, %n) : ({BUFFER}, {BUFFER}, index) -> ()
        return }}"""


def count_in_loops(module, kind):
    return sum(
        isinstance(op.opview, kind) and ext.LoopLikeOpInterface.of(op.parent) is not None
        for op in module.operation.walk()
    )


FROM_B = read("x", "b", "i") + update("a", "c0", "x")
NESTED = "scf.for %j = %c0 to %n step %c1 {\n" + update("a", "c0", "steps") + "}"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (program(update("a", "c0", "steps")), 0),
        (program(update("a", "c0", "steps") + update("a", "c4", "steps")), 0),
        (program(update("a", "c0", "steps") + update("a", "c1", "steps")), 4),
        (program(update("a", "c4", "steps"), "affine.for %i = 0 to 3"), 0),
        (program(update("a", "c4", "steps"), "affine.for %i = 0 to %n"), 2),
        (program(NESTED), 0),
        (program(write("steps", "a", "i") + read("x", "a", "c0") + write("x", "a", "c4")), 3),
        (program(FROM_B), 3),
        (program(FROM_B, promise="{llvm.noalias}"), 1),
    ],
)
def test_transfers(text, left):
    with Context():
        before, after = Module.parse(text), Module.parse(text)
        hoist_redundant_transfers(after.body.operations[0])
        assert after.operation.verify() and count_in_loops(after, TransferOp) == left
        outcomes = []
        for compiled in map(compile_module, (before, after)):
            buffers = [np.arange(6, dtype=np.int32) for _ in range(4)]
            compiled.f(buffers[0], buffers[1], 0)
            compiled.f(buffers[1], buffers[2], 3)
            if "noalias" not in text:
                compiled.g(buffers[3], 3)
            outcomes.append(buffers)
    np.testing.assert_array_equal(*outcomes)


def test_a_loop_that_may_not_run_is_guarded_or_left():
    with Context():
        module = Module.parse(program(update("a", "c0", "steps")))
        hoist_redundant_transfers(module.operation, only_from_sure_loops=True)
        assert count_in_loops(module, TransferOp) == 2
        hoist_redundant_transfers(module.operation)
        assert [op.parent.OPERATION_NAME for op in module.operation.walk() if isinstance(op.opview, TransferOp)] == [
            "scf.if"
        ] * 2


@pytest.mark.parametrize(("buffer", "left"), [("a", 2), ("own", 0)])
def test_a_call_may_touch_any_buffer_that_it_can_reach(buffer, left):
    loop = f"%own = memref.alloc(%n) : {BUFFER}\nscf.for %i = %c0 to %c4 step %c1"
    with Context():
        module = Module.parse(
            "func.func private @h()\n" + program(update(buffer, "c0", "steps") + "func.call @h() : () -> ()", loop)
        )
        hoist_redundant_transfers(module.operation)
        assert count_in_loops(module, TransferOp) == left


def test_broadcasts():
    text = """func.func @f(%t: tensor<2x4xi32>, %n: index) -> tensor<2x4xi32> {
        %c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%pad = arith.constant 0 : i32
        %v = vector.transfer_read %t[%c0, %c0], %pad : tensor<2x4xi32>, vector<2x4xi32>
        %w = scf.for %i = %c0 to %n step %c1 iter_args(%x = %v) -> vector<2x4xi32> {
          %row = vector.extract %x[1] : vector<4xi32> from vector<2x4xi32>
          %twice = arith.addi %row, %row : vector<4xi32>
          %y = vector.broadcast %twice : vector<4xi32> to vector<2x4xi32>
          scf.yield %y : vector<2x4xi32> }
        %r = vector.transfer_write %w, %t[%c0, %c0] : vector<2x4xi32>, tensor<2x4xi32>
        return %r : tensor<2x4xi32> }"""
    array = np.arange(8, dtype=np.int32).reshape(2, 4)
    with Context():
        module = Module.parse(text)
        hoist_redundant_broadcasts(module.operation)
        assert module.operation.verify() and count_in_loops(module, BroadcastOp) == 0
        compiled = compile_module(module)
        np.testing.assert_array_equal(compiled.f(array, 0), array)
        np.testing.assert_array_equal(compiled.f(array, 3), [array[1] * 8] * 2)
