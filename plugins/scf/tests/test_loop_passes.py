"""Loops compute the same after each pass, also when they are empty or their last step is short."""

import itertools
import random

import numpy as np
import pytest

from dialect_arith import AddIOp, CmpIOp, ConstantOp
from dialect_scf import ForOp, IfOp
from dialect_tensor import ExtractSliceOp
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module
from dialecta.testing import run_passes

RANGES = list(itertools.product([-3, 0, 5], [-4, 0, 3, 8, 9], [1, 3, 4]))

TILE_SIZES = """
func.func @f(%lower: index, %upper: index, %step: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %outer = scf.for %i = %lower to %upper step %step iter_args(%a = %c0) -> index {
    %size = affine.min affine_map<(i)[n, s] -> (s, n - i)>(%i)[%upper, %step]
    %first = arith.addi %a, %size : index
    %inner = scf.for %j = %c0 to %upper step %c4 iter_args(%b = %first) -> index {
      %least = affine.max affine_map<(j)[n] -> (-4, j - n)>(%j)[%upper]
      %next = affine.apply affine_map<(b, x, i) -> ((b * 3 + x + i) mod 100003)>(%b, %least, %i)
      scf.yield %next : index
    }
    %scaled = scf.for %k = %lower to %upper step %step iter_args(%b = %inner) -> index {
      %moved = arith.addi %k, %i : index
      %wide = arith.muli %moved, %c7 : index
      %turned = arith.muli %wide, %lower : index
      %next = arith.addi %b, %turned : index
      scf.yield %next : index
    }
    scf.yield %scaled : index
  }
  return %outer : index
}
"""

NARROW = """
func.func @f(%l: index, %u: index, %s: index) -> i8 {
  %lower = arith.index_cast %l : index to i8
  %upper = arith.index_cast %u : index to i8
  %step = arith.index_cast %s : index to i8
  %r = scf.for %i = %lower to %upper step %step iter_args(%a = %step) -> i8 : i8 {
    %twice = arith.addi %a, %a : i8
    %next = arith.addi %twice, %i : i8
    scf.yield %next : i8
  }
  return %r : i8
}
"""

PARALLEL = """
func.func @f(%lower: index, %upper: index, %step: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c16 = arith.constant 16 : index
  %grid = memref.alloca() : memref<16x3xindex>
  scf.forall (%i, %j) in (16, 3) { memref.store %c0, %grid[%i, %j] : memref<16x3xindex> }
  scf.parallel (%i, %j) = (%lower, %c0) to (%upper, %c3) step (%step, %c1) {
    %row = arith.addi %i, %c3 : index
    %old = memref.load %grid[%row, %j] : memref<16x3xindex>
    %new = affine.apply affine_map<(x, i, j) -> (x + i * 50 + j + 1)>(%old, %row, %j)
    memref.store %new, %grid[%row, %j] : memref<16x3xindex>
  }
  %sum = scf.parallel (%i, %j) = (%c0, %c0) to (%c16, %c3) step (%c1, %c1) init (%c0) -> index {
    %x = memref.load %grid[%i, %j] : memref<16x3xindex>
    scf.reduce(%x : index) {
    ^bb0(%a: index, %b: index):
      %both = arith.addi %a, %b : index
      scf.reduce.return %both : index
    }
  }
  return %sum : index
}
"""

PEELINGS = [f"scf-for-loop-peeling{{{options}}}" for options in ("", "skip-partial=false", "peel-front")]
TILING = "scf-parallel-loop-tiling{parallel-loop-tile-sizes=2,2 no-min-max-bounds=%s}"


@pytest.mark.parametrize(
    ("program", "pipelines"),
    [
        (TILE_SIZES, [*PEELINGS, "scf-for-to-while", "scf-for-loop-range-folding"]),
        (NARROW, [*PEELINGS, "scf-for-to-while"]),
        (PARALLEL, ["scf-forall-to-for,scf-parallel-for-to-nested-fors", TILING % "true"]),
        (PARALLEL, ["scf-forall-to-parallel," + TILING % "false"]),
    ],
    ids=["index", "narrow", "sequential", "parallel"],
)
def test_every_range(program, pipelines):
    def results(text):
        function = compile_module(text).f
        return [function(*bounds) for bounds in RANGES]

    expected = results(program)
    for pipeline in pipelines:
        changed = run_passes(program, pipeline)
        assert changed != run_passes(program, "")
        assert results(changed) == expected, pipeline


def test_peeling_settles_the_sizes_of_tiles():
    peeled = run_passes(TILE_SIZES, PEELINGS[1])
    assert "affine.min" not in peeled and "(-4, " not in peeled


def carried_slices(seed, upper):
    """A loop that updates some slices of a tensor, each from one that it has read earlier."""
    choose, lines, reads, versions = random.Random(seed), [], [], ["%t"]
    for number in range(choose.randint(2, 7)):
        offset = choose.choice(["0", "0", "4", "4", "5", "%i", "%far"])
        if reads and choose.randrange(2):
            source, offset = choose.choice(reads) if choose.randrange(5) else (reads[0][0], offset)
            lines.append(f"%u{number} = arith.addi {source}, {choose.choice(reads)[0]} : tensor<2xi64>")
            into = f"into {versions[-1]}[{offset}] [2] [1] : tensor<2xi64> into tensor<?xi64>"
            lines.append(f"%v{number} = tensor.insert_slice %u{number} {into}")
            versions.append(f"%v{number}")
        else:
            part = f"{choose.choice(versions)}[{offset}] [2] [1] : tensor<?xi64> to tensor<2xi64>"
            lines.append(f"%r{number} = tensor.extract_slice {part}")
            reads.append((f"%r{number}", offset))
    return f"""
    func.func @f(%start: tensor<?xi64>, %n: index, %far: index) -> tensor<?xi64> {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %r = scf.for %i = %c0 to {upper} step %c1 iter_args(%t = %start) -> tensor<?xi64> {{
        {" ".join(lines)}
        scf.yield {versions[-1]} : tensor<?xi64>
      }}
      return %r : tensor<?xi64>
    }}"""


def interpret(text, *arguments):
    """Runs those loops on NumPy arrays, and fails at any slice that is out of bounds."""
    values = {}

    def run(block, given):
        values.update(zip(block.arguments, given, strict=True))
        for op in block:
            inputs = [values[operand] for operand in op.operands]
            if op.is_terminator:
                return inputs
            values.update(zip(op.results, evaluate(op, inputs), strict=True))

    def evaluate(op, inputs):
        if isinstance(op, ConstantOp | AddIOp | CmpIOp):
            return [op.value.value if not inputs else sum(inputs) if isinstance(op, AddIOp) else inputs[0] < inputs[1]]
        if isinstance(op, IfOp):
            return run(op.regions[not inputs[0]].entry, [])
        if isinstance(op, ForOp):
            carried = inputs[3:]
            for counter in range(*inputs[:3]):
                carried = run(op.body, [counter, *carried])
            return carried
        places = np.arange(2) + values.get(op.slice.offsets[0], op.slice.offsets[0])
        if isinstance(op, ExtractSliceOp):
            return [inputs[0][places]]
        updated = inputs[1].copy()
        updated[places] = inputs[0]
        return [updated]

    with Context():
        return run(Module.parse(text).body.operations[0].entry_block, arguments)[0].tolist()


@pytest.mark.parametrize("upper", ["%c3", "%n"])
def test_hoisted_slices(upper):
    hoisted = 0
    for seed in range(150):
        program = carried_slices(seed, upper)
        changed = run_passes(program, "loop-invariant-subset-hoisting")
        if "tensor<?xi64>, tensor<2xi64>" in changed:
            hoisted += 1
            assert ("scf.if" in changed) == (upper == "%n")
            for arguments in [(np.arange(9) + 1, 3, 1), (np.arange(9 if upper == "%c3" else 1), 0, 6)]:
                assert interpret(changed, *arguments) == interpret(program, *arguments), seed
    assert hoisted > 10


def nest(depth, inner):
    opening = "".join(
        f"%r{at} = scf.for %i{at} = %c0 to %c2 step %c1 iter_args(%t{at + 1} = %t{at}) -> tensor<4xf32> {{\n"
        for at in range(depth)
    )
    closing = "".join(f"scf.yield %r{level} : tensor<4xf32> }}\n" for level in range(depth, 0, -1))
    constants = " ".join(f"%c{number} = arith.constant {number} : index" for number in range(3))
    header = "func.func @f(%t0: tensor<4xf32>) -> tensor<4xf32>"
    return f"{header} {{ {constants} {opening} {inner} {closing} return %r0 : tensor<4xf32> }}"


@pytest.mark.parametrize("name", ["loop-invariant-subset-hoisting", "scf-for-to-while", "remove-dead-values"])
def test_deep_nest(name):
    inner = """%part = tensor.extract_slice %t1000[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
      %twice = arith.addf %part, %part : tensor<2xf32>
      %r1000 = tensor.insert_slice %twice into %t1000[0] [2] [1] : tensor<2xf32> into tensor<4xf32>"""
    changed = run_passes(nest(1000, inner), name)
    is_hoisted = "scf.for" in changed.partition("extract_slice")[2]
    assert is_hoisted == (name == "loop-invariant-subset-hoisting")
