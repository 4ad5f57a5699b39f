"""Work, counted in calls and not in seconds, grows with the input and no faster."""

import sys

import pytest

from dialecta.ir import Module
from dialecta.passmanager import PassManager

STORE = "memref.store %v0, %m[] : memref<i64>\n"


def function(*lines):
    return "func.func @f(%v0: i64, %c: i1, %i: index, %n: index, %m: memref<i64>) {\n" + "".join(lines) + "}"


def blocks_in_reverse(count):
    links = [f"^b{n}:\n{STORE}cf.br ^b{n + 1}\n" for n in reversed(range(count))]
    return function("cf.br ^b0\n", f"^b{count}:\nreturn\n", *links)


def ifs_on_one_condition(count):
    return function(f"scf.if %c {{\n{STORE}}}\n" * count, "return\n")


def nested_loops(count):
    return function(*[f"scf.for %j{n} = %i to %n step %n {{\n{STORE}" for n in range(count)], "}\n" * count, "return\n")


def nested_folds(count):
    fold = "%s{0} = arith.subi %v0, %v0 : i64\nmemref.store %s{0}, %m[] : memref<i64>\n"
    loops = [f"scf.for %j{n} = %i to %n step %n {{\n{fold.format(n)}" for n in range(count)]
    return function(*loops, "}\n" * count, "return\n")


def calls_made(text, pipeline):
    module, manager, calls = Module.parse(text), PassManager.parse(f"builtin.module({pipeline})"), [0]

    def count(*_):
        calls[0] += 1

    sys.setprofile(count)
    try:
        manager.run(module.operation)
    finally:
        sys.setprofile(None)
    return calls[0]


@pytest.mark.parametrize(
    ("shape", "pipeline"),
    [
        (blocks_in_reverse, "canonicalize"),
        (ifs_on_one_condition, "canonicalize"),
        (nested_loops, "cse"),
        (nested_folds, "canonicalize"),
    ],
)
def test_four_times_the_input_takes_about_four_times_the_work(context, shape, pipeline):
    calls_made(shape(3), pipeline)  # loads the plugins
    assert calls_made(shape(800), pipeline) < 5 * calls_made(shape(200), pipeline)


def test_a_chain_of_blocks_in_reverse_becomes_one_block(context):
    module = Module.parse(blocks_in_reverse(100))
    PassManager.parse("builtin.module(canonicalize)").run(module.operation)
    (block,) = module.body.operations[0].body.blocks
    assert [op.name for op in block] == ["memref.store"] * 100 + ["func.return"]
