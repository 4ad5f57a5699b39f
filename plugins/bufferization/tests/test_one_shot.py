import random

import numpy as np
import pytest

import dialect_memref as memref
from dialect_bufferization.one_shot import BufferizationOptions, analyze, one_shot_bufferize
from dialect_bufferization.one_shot.intervals import Intervals
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, MLIRError, Module
from dialecta.testing import run_passes

T = "tensor<4xi64>"
UPDATE = f"""
func.func @f(%t: {T}, %v: i64, %i: index) -> ({T}, {T}) {{
  %0 = tensor.insert %v into %t[%i] : {T}
  return %0, %t : {T}, {T}
}}"""
BOUNDARIES = BufferizationOptions(bufferize_function_boundaries=True)


def run(body, *arguments, signature=f"(%t: {T}) -> ({T}, {T})", helpers=""):
    """The body may use some constants. Gives each result as a list."""
    constants = "".join([f"%c{number} = arith.constant {number} : index\n" for number in range(3)])
    text = f"{helpers}\nfunc.func @f{signature} {{\n{constants}%nine = arith.constant 9 : i64\n{body}\n}}"
    return [result.tolist() for result in compile_module(text, opt_level=0).f(*arguments)]


# The programs that mlir-opt bufferizes wrongly. Each is given [0, 1, 2, 3].
TRAPS = {
    "a switch returns its operand": (
        f"""%own = tensor.insert %nine into %t[%c0] : {T}
        %i = tensor.extract %t[%c0] : {T}
        %index = arith.index_cast %i : i64 to index
        %0 = scf.index_switch %index -> {T} case 1 {{ scf.yield %t : {T} }} default {{ scf.yield %own : {T} }}
        %1 = tensor.insert %nine into %0[%c1] : {T}
        return %1, %own : {T}, {T}""",
        [[9, 9, 2, 3], [9, 1, 2, 3]],
    ),
    "a callee returns one buffer twice": (
        f"""%a, %b = call @twice(%nine) : (i64) -> ({T}, {T})
        %x = tensor.extract %t[%c1] : {T}
        %0 = tensor.insert %x into %a[%c0] : {T}
        return %0, %b : {T}, {T}""",
        [[1, 9, 9, 9], [9, 9, 9, 9]],
    ),
    "a callee returns a constant": (
        f"""%a = call @constant() : () -> {T}
        %0 = tensor.insert %nine into %a[%c0] : {T}
        %b = call @constant() : () -> {T}
        return %0, %b : {T}, {T}""",
        [[9, 5, 6, 7], [4, 5, 6, 7]],
    ),
    "a loop yields one buffer twice": (
        f"""%a, %b = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %t, %y = %t) -> ({T}, {T}) {{
          %0 = tensor.insert %nine into %x[%i] : {T}
          %e = tensor.empty() : {T}
          %1 = linalg.add ins(%0, %y : {T}, {T}) outs(%e : {T}) -> {T}
          scf.yield %1, %1 : {T}, {T}
        }}
        return %a, %b : {T}, {T}""",
        [[18, 11, 8, 12]] * 2,
    ),
    "an affine loop repeats a write": (
        f"""%own = tensor.insert %nine into %t[%c0] : {T}
        %sum = affine.for %i = 0 to 2 iter_args(%total = %nine) -> i64 {{
          %0 = tensor.insert %total into %own[%i] : {T}
          %x = tensor.extract %0[%c0] : {T}
          %y = arith.addi %x, %total : i64
          %1 = tensor.insert %y into %0[%c0] : {T}
          %z = tensor.extract %1[%c0] : {T}
          affine.yield %z : i64
        }}
        %splat = tensor.splat %sum : {T}
        return %splat, %t : {T}, {T}""",
        [[27] * 4, [0, 1, 2, 3]],
    ),
    "an op writes only a diagonal": (
        f"""%square = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : {T} into tensor<2x2xi64>
        %0 = linalg.generic {{indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}}
            outs(%square : tensor<2x2xi64>) {{ ^bb0(%old: i64): linalg.yield %nine : i64 }} -> tensor<2x2xi64>
        %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<2x2xi64> into {T}
        return %1, %t : {T}, {T}""",
        [[9, 1, 2, 9], [0, 1, 2, 3]],
    ),
}
HELPERS = f"""
func.func private @twice(%v: i64) -> ({T}, {T}) {{
  %0 = tensor.splat %v : {T}
  return %0, %0 : {T}, {T}
}}
func.func private @constant() -> {T} {{
  %0 = arith.constant dense<[4, 5, 6, 7]> : {T}
  return %0 : {T}
}}"""


@pytest.mark.parametrize("name", TRAPS)
def test_tensors_stay_values(name):
    body, expected = TRAPS[name]
    assert run(body, np.arange(4), helpers=HELPERS) == expected


def test_gather_scatter_and_bitcast_run():
    matrix, places, rows = "tensor<3x2xi32>", "tensor<2x1xi64>", "tensor<2x2xi32>"
    body = f"""
    %rows = tensor.gather %t[%at] gather_dims([0]) : ({matrix}, {places}) -> {rows}
    %to = arith.constant dense<[[0], [1]]> : {places}
    %moved = tensor.scatter %rows into %t[%to] scatter_dims([0]) unique : ({rows}, {matrix}, {places}) -> {matrix}
    %floats = tensor.bitcast %rows : {rows} to tensor<2x2xf32>
    return %moved, %floats : {matrix}, tensor<2x2xf32>"""
    given = np.arange(6, dtype=np.float32).reshape(3, 2)
    signature = f"(%t: {matrix}, %at: {places}) -> ({matrix}, tensor<2x2xf32>)"
    moved, floats = run(body, given.view(np.int32), np.array([[2], [0]]), signature=signature)
    assert (moved, floats) == (given[[2, 0, 2]].view(np.int32).tolist(), [[4, 5], [0, 1]])


def test_allocation_and_copy_can_be_replaced():
    copied = []
    options = BufferizationOptions(
        bufferize_function_boundaries=True,
        allocate=lambda type, sizes: memref.AllocaOp(type, sizes, []).memref,
        copy=lambda source, target: copied.append(memref.CopyOp(source, target)),
    )
    module = Module.parse(UPDATE, Context())
    assert one_shot_bufferize(module.operation, options) == (1, 2, 1)
    assert len(copied) == 1
    assert module.operation.verify()
    assert "memref.alloca()" in str(module)


def test_the_analysis_changes_nothing():
    module = Module.parse(UPDATE, Context())
    before, (insert, end) = str(module), module.body.operations[0].entry_block
    analysis = analyze(module.operation, BOUNDARIES)
    assert [analysis.is_in_place(op.op_operands[1]) for op in (insert, end)] == [False, True]
    assert str(module) == before


def test_unknown_ops_keep_their_tensors():
    text = UPDATE.replace("return %0,", f'%1 = "other.op"(%0) : ({T}) -> {T}\nreturn %1,')
    output = run_passes(text, "one-shot-bufferize{bufferize-function-boundaries allow-unknown-ops}")
    assert "to_tensor %alloc" in output
    assert f"to_buffer %1 : {T} to memref<4xi64, strided<[?], offset: ?>>" in output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("print-conflicts", "'print-conflicts' requires 'test-analysis-only'"),
        ("buffer-alignment=3", "a power of two"),
        ("must-infer-memory-space", "could not infer memory space"),
    ],
)
def test_options_that_cannot_be_met(options, message):
    with pytest.raises(MLIRError, match=message):
        run_passes(UPDATE, f"one-shot-bufferize{{{options}}}")


def test_a_deep_nest_needs_no_copy():
    depth = 1000
    heads = [f"%r{n} = scf.for %i{n} = %i to %i step %i iter_args(%t{n + 1} = %t{n}) -> {T} {{" for n in range(depth)]
    tails = [f"scf.yield %r{n + 1} : {T} }}" for n in reversed(range(depth))]
    lines = [*heads, f"%r{depth} = tensor.insert %v into %t{depth}[%i] : {T}", *tails, f"return %r0 : {T}"]
    module = Module.parse("\n".join([f"func.func @f(%t0: {T}, %v: i64, %i: index) -> {T} {{", *lines, "}"]), Context())
    assert one_shot_bufferize(module.operation, BOUNDARIES).allocations == 0
    assert module.operation.verify()


def test_intervals_find_what_a_scan_does():
    rng, intervals, added = random.Random(0), Intervals(), []
    for number in range(400):
        start = rng.randrange(1000)
        span = (start, start + rng.choice([0, 1, 5, 60, 700]))
        expected = [each for each in added if each[0] <= span[1] and span[0] <= each[1]]
        assert sorted(intervals.overlapping(*span)) == sorted(expected)
        added.append((*span, number))
        intervals.add(added[-1])
