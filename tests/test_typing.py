import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent

PROGRAM = """
from typing import Any, assert_type

from dialecta.dialects import arith, func, llvm, stablehlo, transform
from dialecta.ir import Block, F32Type, Module, OpResult, Value

module = assert_type(Module.parse(""), Module)
assert_type(module.body, Block)
one = assert_type(arith.constant(F32Type.get(), 1.0), OpResult[Any])
assert_type(func.return_([one]), func.ReturnOp)
for op in module.operation.walk(op_class=arith.AddFOp):
    assert_type(op, arith.AddFOp)
    operand: Value[Any] = op.lhs
    op.lsh  # type: ignore[attr-defined]
assert_type(llvm.add(one, one), OpResult[Any])
assert_type(stablehlo.AddOp(one, one), stablehlo.AddOp)
assert_type(transform.YieldOp(), transform.YieldOp)
llvm.Sequence  # type: ignore[attr-defined]
arith.addf(one)  # type: ignore[call-arg]
"""


def test_a_type_checker_knows_the_api_and_finds_mistakes(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    roots = os.pathsep.join(map(str, [ROOT / "core", *(ROOT / "plugins").iterdir()]))
    command = [sys.executable, "-m", "mypy", "--strict", "--explicit-package-bases", "--follow-imports=silent"]
    checked = subprocess.run(
        [*command, "program.py"], cwd=tmp_path, env={**os.environ, "MYPYPATH": roots}, capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr
