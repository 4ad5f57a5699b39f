"""Programs print the same before and after each transformation."""

import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from dialecta.dialects import scf
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager

OPT, RUNNER = shutil.which("mlir-opt-22"), shutil.which("mlir-runner-22")
pytestmark = pytest.mark.skipif(not (OPT and RUNNER), reason="mlir-opt-22 and mlir-runner-22 are not installed")

PIPELINES = [
    "canonicalize,cse,canonicalize",
    "convert-scf-to-cf",
    "symbol-privatize{exclude=main},remove-dead-values{canonicalize=false},control-flow-sink",
    "remove-dead-values,scf-for-loop-peeling,lower-affine,scf-for-to-while",
    "symbol-privatize{exclude=main},convert-scf-to-cf,remove-dead-values,duplicate-function-elimination",
]

program = runpy.run_path(str(Path(__file__).with_name("random_programs.py")))["program"]


def execute(text):
    library = next((Path(RUNNER).resolve().parents[1] / "lib").glob("libmlir_c_runner_utils.so*"), None)
    if library is None:
        pytest.skip("MLIR's runner utilities are not installed")
    lower = [OPT, "--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"]
    for command in (lower, [RUNNER, "--entry-point-result=void", f"--shared-libs={library}"]):
        text = subprocess.run(command, input=text, capture_output=True, text=True, check=True, timeout=120).stdout
    return text


def passes(pipeline):
    return lambda module: PassManager.parse(f"builtin.module({pipeline})").run(module.operation)


def unroll(factor):
    def transform(module):
        for loop in list(module.operation.walk(op_class=scf.ForOp)):
            scf.unroll_by_factor(loop, factor)

    return transform


@pytest.mark.parametrize("seed", range(2))
def test_random_programs(seed):
    text = program(seed, functions=10)
    expected = execute(text)
    assert expected
    for transform in (*map(passes, PIPELINES), unroll(2 + seed)):
        with Context():
            module = Module.parse(text)
            transform(module)
        assert execute(str(module)) == expected
