"""Random programs on tensors compute what NumPy does once they are bufferized, and tensors stay values.

To try more programs: `PYTHONPATH=tests/support python tests/test_execution_of_tensor_programs.py FIRST_SEED COUNT`.
"""

import itertools
import sys

import numpy as np
import pytest
from tensor_programs import Program

from dialecta.execution_engine import compile_module
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

COMMON = "bufferize-function-boundaries allow-return-allocs-from-loops public-value-semantics"
OPTIONS = [
    None,
    "",
    "analysis-heuristic=top-down function-boundary-type-conversion=identity-layout-map",
    "analysis-heuristic=fuzzer analysis-fuzzer-seed=7 function-boundary-type-conversion=fully-dynamic-layout-map",
    "analysis-heuristic=bottom-up-from-terminators",
    "copy-before-write",
]
"""None stands for the stages of `compile_module`."""
BATCH = 6


def check(seeds, options):
    programs = [Program(seed) for seed in seeds]
    with Context():
        module = Module.parse("\n".join([program.text for program in programs]))
        if options is not None:
            PassManager.parse(f"builtin.module(one-shot-bufferize{{{COMMON} {options}}})").run(module.operation)
        compiled = compile_module(module, opt_level=0)
    for program, indices in itertools.product(programs, itertools.product(range(2), repeat=2)):
        rng, where = np.random.default_rng(program.seed), f"seed {program.seed} with {indices}"
        originals = [rng.integers(-999, 999, argument.size) for argument in program.arguments]
        arguments = [array.copy() for array in originals]
        results = getattr(compiled, program.name)(*arguments, *indices)
        with np.errstate(over="ignore"):
            expected = program.reference(*originals, *indices)
        for found, wanted in zip([*results, *arguments], [*expected, *originals], strict=True):
            np.testing.assert_array_equal(found, wanted, where)
        pairs = itertools.combinations([*results[:-1], *arguments], 2)
        assert not any(np.shares_memory(*pair) for pair in pairs), where


@pytest.mark.parametrize("number", range(len(OPTIONS)))
def test_programs_agree_with_numpy(number):
    check(range(number * BATCH, (number + 1) * BATCH), OPTIONS[number])


def test_padding_in_front_of_an_empty_tensor():
    compiled = compile_module("""
        func.func @f(%x: tensor<0xf32>, %value: f32) -> tensor<2xf32> {
          %0 = tensor.pad %x low[2] high[0] { ^bb0(%i: index): tensor.yield %value : f32 } : tensor<0xf32> to tensor<2xf32>
          return %0 : tensor<2xf32>
        }""")
    assert compiled.f([], 7).tolist() == [7, 7]


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for start, options in zip(range(first, first + count, BATCH), itertools.cycle(OPTIONS)):
        check(range(start, min(start + BATCH, first + count)), options)
    print(f"{count} programs agree")
