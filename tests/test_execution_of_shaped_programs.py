"""Random programs over memrefs, tensors and loops compute the same checksum before and after each pass.

To try more programs: `PYTHONPATH=tests/support python tests/test_execution_of_shaped_programs.py FIRST_SEED COUNT`.
"""

import functools
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from shaped_programs import LIBRARY, Program

from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

RUNTIME = Path(shutil.which("mlir-runner-22") or ".").resolve().parent.parent / "lib" / "libmlir_c_runner_utils.so"
pytestmark = pytest.mark.skipif(
    not (shutil.which("mlir-opt-22") and RUNTIME.exists()), reason="needs mlir-opt-22, mlir-runner-22 and its runtime"
)

PASSES = ["canonicalize", "cse", "sccp", "inline", "loop-invariant-code-motion", "mem2reg", "lower-affine"]
PASSES += ["arith-expand", "convert-scf-to-cf"]
PIPELINES = [*PASSES, "inline,mem2reg,sccp,loop-invariant-code-motion,canonicalize,cse,lower-affine,canonicalize"]
BUFFERIZE = [
    "--lower-affine",
    "--one-shot-bufferize=copy-before-write allow-return-allocs-from-loops",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
]
TO_LLVM = ["--convert-scf-to-cf", "--arith-expand", "--convert-to-llvm", "--reconcile-unrealized-casts"]
INPUTS = [(0, 3), (5, 1), (-3, 7)]

PRINTERS = "func.func private @printI64(i64)\nfunc.func private @printNewline()\n"


def run(*command, input):
    done = subprocess.run(command, input=input, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr[:2000]
    return done.stdout


def checksums(text, seeds):
    """What each program of a module in the generic form returns for each input."""
    calls = [(seed, n, m) for seed in seeds for n, m in INPUTS]
    main = "".join(
        f"%n{at} = arith.constant {n} : index\n%m{at} = arith.constant {m} : index\n"
        f"%r{at} = call @program{seed}(%n{at}, %m{at}) : (index, index) -> i64\n"
        f"call @printI64(%r{at}) : (i64) -> ()\ncall @printNewline() : () -> ()\n"
        for at, (seed, n, m) in enumerate(calls)
    )
    head, brace, tail = text.rpartition("})")
    whole = f"{head}{PRINTERS}func.func @main() {{\n{main}return\n}}\n{brace}{tail}"
    lowered = run("mlir-opt-22", *BUFFERIZE, *TO_LLVM, input=whole)
    printed = run("mlir-runner-22", "-O0", "--entry-point-result=void", f"--shared-libs={RUNTIME}", input=lowered)
    return dict(zip(calls, printed.split(), strict=True))


@functools.cache
def original(seeds):
    text = '"builtin.module"() ({' + LIBRARY + "".join([Program(seed).text for seed in seeds]) + "}) : () -> ()"
    return text, checksums(text, seeds)


def transformed(text, pipeline):
    if pipeline == "convert-scf-to-cf":  # neither affine loops nor the reference's bufferization take branches
        text = run("mlir-opt-22", *BUFFERIZE, input=text)
    with Context():
        module = Module.parse(text)
        # The generic form, because the reference cannot read a subscript that has `%0#1` twice.
        before = module.operation.get_asm(print_generic_op_form=True)
        PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
        return before, module.operation.get_asm(print_generic_op_form=True)


def test_the_checksums_depend_on_the_program_and_its_input():
    sums = original(range(5))[1]
    assert len(set(sums.values())) == len(sums)


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_a_pass_keeps_the_checksums(pipeline, seeds=range(5)):
    text, expected = original(seeds)
    before, after = transformed(text, pipeline)
    assert checksums(after, seeds) == expected
    assert after != before


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for start in range(first, first + count, 5):
        for pipeline in PIPELINES:
            test_a_pass_keeps_the_checksums(pipeline, range(start, start + 5))
