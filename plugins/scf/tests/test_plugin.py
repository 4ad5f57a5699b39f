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


def test_the_extension_loads_without_the_transform_dialect():
    code = (
        "import sys; sys.modules['dialect_transform'] = None\n"
        "from dialect_scf.transform_ops import dialecta_register_extensions\n"
        "from dialecta.ir import DialectRegistry\n"
        "dialecta_register_extensions(DialectRegistry()); print('dialect_scf.transform_ops.loop' in sys.modules)"
    )
    assert run(code) == "False\n"
