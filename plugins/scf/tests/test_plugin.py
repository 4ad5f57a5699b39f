import subprocess
import sys
from pathlib import Path

from dialecta.testing import check_plugin


def test_plugin():
    check_plugin("scf", Path(__file__).with_name("syntax.mlir"))


def run(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_loops_over_scalars_load_no_tensor_dialect():
    code = "import sys, dialecta.dialects.scf; print([name for name in sys.modules if 'tensor' == name[8:14]])"
    assert run(code) == "[]\n"


def test_the_pass_runs_without_the_transform_and_tensor_dialects():
    code = (
        "import sys; sys.modules['dialect_transform'] = sys.modules['dialect_tensor'] = None\n"
        "from dialecta.testing import run_passes\n"
        "print(run_passes('func.func @f(%c: i1) { scf.if %c { func.call @f(%c) : (i1) -> () } return }',"
        " 'canonicalize,convert-scf-to-cf'))"
    )
    assert "cf.cond_br" in run(code)
