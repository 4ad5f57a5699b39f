"""Work, counted in lines of Python that run and not in seconds, grows with the input and no faster."""

import gc
import sys

import pytest

from dialecta._rewrite import worklist
from dialecta.ir import Module
from dialecta.passmanager import PassManager

# Up to the number of levels that the greedy driver revisits, a nest is quadratic by design.
SIZES = [worklist._REVISITED_LEVELS * factor for factor in (2, 4, 8)]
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


def dims_along_a_chain(count):
    link = (
        "%t{1} = linalg.fill ins(%v0 : i64) outs(%t{0} : tensor<?xi64>) -> tensor<?xi64>\n"
        "%d{1} = tensor.dim %t{1}, %i : tensor<?xi64>\nmemref.store %v0, %row[%d{1}] : memref<?xi64>\n"
    )
    links = "".join([link.format(n, n + 1) for n in range(count)])
    return f"func.func @f(%v0: i64, %i: index, %t0: tensor<?xi64>, %row: memref<?xi64>) {{\n{links}return\n}}"


def updates_in_place(count):
    """One alias set, with slices, a loop and a branch in each link."""
    link = (
        "%s{1} = tensor.extract_slice %t{0}[%i] [2] [1] : tensor<8xi64> to tensor<2xi64>\n"
        "%u{1} = scf.for %j = %i to %i step %i iter_args(%a = %s{1}) -> tensor<2xi64> {{\n"
        "%b = tensor.insert %v0 into %a[%j] : tensor<2xi64>\nscf.yield %b : tensor<2xi64>\n}}\n"
        "%t{1} = tensor.insert_slice %u{1} into %t{0}[%i] [2] [1] : tensor<2xi64> into tensor<8xi64>\n"
        "scf.if %c {{\n%x = tensor.extract %t{1}[%i] : tensor<8xi64>\n}}\n"
    )
    links = "".join([link.format(n, n + 1) for n in range(count)])
    return f"func.func @f(%v0: i64, %c: i1, %i: index) {{\n%t0 = tensor.splat %v0 : tensor<8xi64>\n{links}return\n}}"


def lines_run(text, pass_):
    """Lines, because a loop may make no calls. What a built-in does, such as searching a list, counts as one."""
    module, manager, lines = Module.parse(text), PassManager(), [0]
    manager.add(pass_)

    def count(*_):
        lines[0] += 1
        return count

    outer = sys.gettrace()
    gc.collect()  # the finalizers of what earlier tests have left would be counted
    sys.settrace(count)
    try:
        manager.run(module.operation)
    finally:
        sys.settrace(outer)
    return lines[0]


def is_linear(shape, pass_, sizes=SIZES):
    """Whether one more piece of input costs the same, within 5%, however much there is. Fixed costs cancel."""
    lines_run(shape(3), pass_)  # loads the plugins
    small, medium, large = [lines_run(shape(size), pass_) for size in sizes]
    return 0 < (large - medium) / (sizes[2] - sizes[1]) < 1.05 * (medium - small) / (sizes[1] - sizes[0])


@pytest.mark.parametrize(
    ("shape", "name"),
    [
        (blocks_in_reverse, "canonicalize"),
        (ifs_on_one_condition, "canonicalize"),
        (dims_along_a_chain, "canonicalize"),
        (nested_loops, "cse"),
        (updates_in_place, "one-shot-bufferize"),
        (nested_folds, "canonicalize"),
    ],
)
def test_work_is_linear_in_the_input(context, shape, name):
    assert is_linear(shape, name)


def test_the_measure_catches_a_driver_that_revisits_every_level(context, monkeypatch):
    for levels, is_bounded in ((8, True), (sys.maxsize, False)):
        monkeypatch.setattr(worklist, "_REVISITED_LEVELS", levels)
        assert is_linear(nested_folds, "canonicalize", [16, 32, 64]) is is_bounded


def test_the_measure_catches_a_quadratic_loop_that_makes_no_calls(context):
    def compare_all_pairs(root, _):
        ops = list(root.walk())
        for op in ops[::16]:
            for other in ops[::16]:
                assert op is other or op != other

    assert not is_linear(ifs_on_one_condition, compare_all_pairs)


def test_a_chain_of_blocks_in_reverse_becomes_one_block(context):
    module = Module.parse(blocks_in_reverse(100))
    PassManager.parse("builtin.module(canonicalize)").run(module.operation)
    (block,) = module.body.operations[0].body.blocks
    assert [op.name for op in block] == ["memref.store"] * 100 + ["func.return"]
