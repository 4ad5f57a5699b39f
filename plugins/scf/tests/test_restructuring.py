"""Fused, jammed, coalesced and outlined loops compute what they did, and a refusal changes nothing."""

import random

import numpy as np
import pytest

from dialecta.execution_engine import compile_module
from dialecta.ir import MLIRError
from dialecta.testing import run_passes

ANY = "!transform.any_op"
GRID = "memref<8x8xi64>"
NO_ALIAS = "{llvm.noalias}"


def transformed(function, action):
    script = f"""module attributes {{transform.with_named_sequence}} {{
      transform.named_sequence @__transform_main(%root: {ANY}) {{
        %a = transform.structured.match attributes {{a}} in %root : ({ANY}) -> {ANY}
        %b = transform.structured.match attributes {{b}} in %root : ({ANY}) -> {ANY}
        {action}
        transform.yield
      }}
    }}"""
    return run_passes(function + script, "transform-interpreter,test-transform-dialect-erase-schedule{erase-modules}")


def update(choose, name):
    """One element from another. The subscripts are the counters, in any order, or their neighbours."""
    read, written = (
        f"%{choose.choice('xy')}[{choose.choice(['%i, %j'] * 4 + ['%j, %i', '%next, %j', '%c0, %j'])}]" for _ in "rw"
    )
    return f"""%next = arith.addi %i, %c1 : index
      %old{name} = memref.load {read} : {GRID}
      %new{name} = arith.muli %old{name}, %old{name} : i64
      memref.store %new{name}, {written} : {GRID}"""


def nest(choose, mark):
    return f"""scf.for %i = %c1 to %n step %c1 {{
      scf.for %j = %c1 to %m step %c2 {{ {update(choose, mark)} }}
    }} {{{mark}}}"""


def function(seed, promise=""):
    choose = random.Random(seed)
    constants = " ".join(f"%c{number} = arith.constant {number} : index" for number in range(3))
    return f"""func.func @f(%x: {GRID}, %y: {GRID} {promise}, %n: index, %m: index) {{
      {constants} {nest(choose, "a")} {nest(choose, "b")}
      return
    }}"""


def results(text, *, overlapping=False):
    run, found = compile_module(text.replace(NO_ALIAS, "")).f, []
    for bounds in [(7, 8), (-2, -3), (2, 4), (6, 0)]:
        x, y = np.arange(128).reshape(2, 8, 8) + 2
        run(x, x if overlapping else y, *bounds)
        found.append([x.tolist(), y.tolist()])
    return found


@pytest.mark.parametrize(
    ("action", "may_refuse"),
    [
        (f"transform.loop.fuse_sibling %a into %b : ({ANY}, {ANY}) -> {ANY}", True),
        (f"transform.loop.fuse_sibling %b into %a : ({ANY}, {ANY}) -> {ANY}", True),
        (f"transform.loop.unroll_and_jam %a {{factor = 4}} : {ANY}", True),
        (f"transform.loop.coalesce %a : ({ANY}) -> {ANY}", False),
        (f'transform.loop.outline %b {{func_name = "f"}} : ({ANY}) -> ({ANY}, {ANY})', False),
    ],
    ids=["fuse-down", "fuse-up", "jam", "coalesce", "outline"],
)
def test_meaning(action, may_refuse):
    refused, seeds = 0, range(16 if may_refuse else 2)
    for seed in seeds:
        program = function(seed, NO_ALIAS)
        try:
            changed = transformed(program, action)
        except MLIRError as error:
            assert may_refuse and "may access the same memory" in str(error)
            suppressed = f"transform.sequence %root : {ANY} failures(suppress) {{ ^bb0(%unused: {ANY}): {action} }}"
            assert transformed(program, suppressed) == transformed(program, "")
            refused += 1
        else:
            assert changed != transformed(program, "")
            assert results(changed) == results(program), seed
    assert bool(refused) == may_refuse and refused < len(seeds)


@pytest.mark.parametrize("pair", ["%a into %b", "%b into %a"])
def test_fusing_allows_for_one_buffer_passed_twice(pair):
    action, fused = f"transform.loop.fuse_sibling {pair} : ({ANY}, {ANY}) -> {ANY}", 0
    for seed in range(24):
        try:
            changed = transformed(function(seed), action)
        except MLIRError as error:
            assert "may access the same memory" in str(error)
        else:
            assert results(changed, overlapping=True) == results(function(seed), overlapping=True), seed
            fused += 1
    assert fused


SUMS = """func.func @f(%x: memref<8x8xi64>) -> i64 {
  %one = arith.constant 1 : i64
  %total = affine.for %i = 0 to 7 iter_args(%outer = %one) -> i64 {
    %row = affine.for %j = 0 to 5 iter_args(%inner = INITIAL) -> i64 {
      %element = affine.load %x[%i, %j] : memref<8x8xi64>
      %twice = arith.addi %inner, %inner : i64
      %sum = arith.addi %twice, %element : i64
      affine.yield %sum : i64
    }
    TAIL
  } {a}
  return %total : i64
}"""
ROW_SUMS = SUMS.replace("INITIAL", "%one").replace(
    "TAIL", "%rest = arith.subi %row, %outer : i64 affine.yield %rest : i64"
)
ONE_SUM = SUMS.replace("INITIAL", "%outer").replace("TAIL", "affine.yield %row : i64")
JAM = f"transform.loop.unroll_and_jam %a {{factor = 3}} : {ANY}"


@pytest.mark.parametrize(
    ("program", "action"), [(ROW_SUMS, JAM), (ONE_SUM, f"transform.loop.coalesce %a : ({ANY}) -> {ANY}")]
)
def test_carried_values(program, action):
    grid = np.arange(64).reshape(8, 8) ** 2
    assert compile_module(transformed(program, action)).f(grid) == compile_module(program).f(grid)


def test_jamming_refuses_a_chain_through_the_inner_loop():
    with pytest.raises(MLIRError, match="depend on a value that the previous one yields"):
        transformed(ONE_SUM, JAM)
