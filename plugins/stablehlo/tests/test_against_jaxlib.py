"""jaxlib is the reference for these dialects, as mlir-opt is for the others."""

import json
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from dialecta.ir import Context, Module

pytestmark = pytest.mark.skipif(find_spec("jax") is None, reason="jax is not installed")
HERE = Path(__file__).parent
FORMS = {"custom": {}, "generic": {"print_generic_op_form": True}, "located": {"enable_debug_info": True}}


def test_jax_programs_round_trip():
    done = subprocess.run([sys.executable, HERE / "jax_programs.py"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    programs = json.loads(done.stdout)
    assert len(programs) > 10
    for name, texts in programs.items():
        op = Module.parse(texts["located"], Context()).operation
        for form in ("custom", "located"):
            assert op.get_asm(**FORMS[form]) == texts[form], (name, form)
        op = Module.parse(texts["generic"], Context()).operation
        for form in ("custom", "generic"):
            assert op.get_asm(**FORMS[form]) == texts[form], (name, form)


@pytest.fixture(scope="module")
def jaxlib_parse():
    from jax._src.interpreters.mlir import make_ir_context
    from jaxlib.mlir import ir, passmanager
    from jaxlib.mlir.dialects import stablehlo

    # jaxlib loads its quant dialect only for a pass that depends on it.
    stablehlo.register_stablehlo_passes()
    with make_ir_context() as context:
        passmanager.PassManager.parse("builtin.module(vhlo-legalize-to-stablehlo)").run(ir.Module.parse("").operation)
    return lambda text: ir.Module.parse(text, context)


@pytest.mark.parametrize("name", ["invalid-stablehlo.mlir", "invalid-sdy.mlir"])
def test_errors_are_worded_alike(name, jaxlib_parse):
    from jaxlib.mlir.ir import MLIRError

    for case in (HERE / name).read_text().split("// -----"):
        (expected,) = re.findall(r"expected-error @below \{\{(.*)\}\}", case)
        with pytest.raises(MLIRError) as raised:
            jaxlib_parse(case)
        assert expected in raised.value.error_diagnostics[0].message


@pytest.mark.parametrize("name", ["syntax.mlir", "chlo.mlir", "sdy.mlir", "quantized.mlir"])
def test_samples_print_alike(name, jaxlib_parse):
    text = (HERE / name).read_text()
    ours, theirs = Module.parse(text, Context()), jaxlib_parse(text)
    for form in ("custom", "generic"):
        assert ours.operation.get_asm(**FORMS[form]) == theirs.operation.get_asm(**FORMS[form])


def test_example():
    example = HERE.parents[2] / "examples" / "jax_rewrite.py"
    done = subprocess.run([sys.executable, example], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "the results agree" in done.stdout
