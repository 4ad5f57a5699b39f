import subprocess
import sys
from pathlib import Path

import pytest

from dialecta.ir import Context, MLIRError, Module
from dialecta.testing import check_plugin

SYNTAX, TABLE = Path(__file__).with_name("syntax.mlir"), Path(__file__).with_name("table.mlir")


def test_plugin():
    check_plugin("linalg", SYNTAX, TABLE)


def test_works_without_the_transform_plugin():
    program = """
import sys
sys.modules["dialect_transform"] = None
from dialecta.ir import Context, Module
from dialecta.passmanager import PassManager
from dialecta.dialects import linalg
from dialect_linalg import tiling
with Context():
    module = Module.parse(sys.stdin.read())
    PassManager.parse("builtin.module(convert-linalg-to-loops)").run(module.operation)
    print(module)
"""
    done = subprocess.run([sys.executable, "-c", program], input=SYNTAX.read_text(), capture_output=True, text=True)
    assert "scf.for" in done.stdout, done.stderr


@pytest.mark.parametrize("name", sorted(Context().dialects.linalg._operations))
def test_generic_forms_with_missing_parts_are_errors(name):
    attributes = "dimensions = array<i64>, permutation = array<i64>, kind = #linalg.elementwise_kind<exp>"
    attributes += ", indexing_maps = [], iterator_types = [], dim = 0"
    for operands, sizes in (("", "0, 0"), ("%m", "1, 0"), ("%m", "0, 1"), ("%m, %m, %m", "1, 2")):
        types = operands.replace("%m", "memref<f32>")
        op = f'"{name}"({operands}) <{{{attributes}, operandSegmentSizes = array<i32: {sizes}>}}> ({{}}) : ({types}) -> ()'
        with pytest.raises(MLIRError, match=f"'{name}' op |error: expected"):
            Module.parse(f"func.func @f(%m: memref<f32>) {{ {op} return }}", Context())
