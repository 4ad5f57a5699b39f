"""Portable artifacts. jaxlib 0.10.2 wrote each `artifacts/NAME.VERSION.mlirbc` from `NAME.mlir`: never regenerate them."""

from pathlib import Path

import numpy as np
import pytest

from dialect_vhlo import table
from dialecta.bytecode import to_bytecode
from dialecta.dialects import stablehlo
from dialecta.execution_engine import compile_module
from dialecta.ir import Context, MLIRError, Module
from dialecta.passmanager import PassManager

HERE = Path(__file__).parent
FOLDER = HERE / "artifacts"
SAMPLES = [FOLDER / "program.mlir", FOLDER / "sharded.mlir", HERE / "syntax.mlir", HERE / "quantized.mlir"]


def generic(module):
    return module.operation.get_asm(print_generic_op_form=True)


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.mlirbc")), ids=lambda path: path.name)
def test_stored_artifacts_still_read(path):
    expected = Module.parseFile(FOLDER / f"{path.name.partition('.')[0]}.mlir", Context())
    assert generic(stablehlo.deserialize_portable_artifact(Context(), path.read_bytes())) == generic(expected)


def test_an_artifact_runs():
    x, path = np.arange(6, dtype=np.float32).reshape(2, 3), FOLDER / "program.0.9.0.mlirbc"
    for artifact in (path, path.read_bytes()):
        np.testing.assert_allclose(compile_module(artifact).main(x), [19**0.5, 64], rtol=1e-6)


def test_the_table_has_every_op_with_its_attributes():
    for op in stablehlo.StableHLO.operations:
        stored = table.ATTRIBUTES[op.OPERATION_NAME.removeprefix("stablehlo.")]
        assert stored.keys() ^ op._inherent <= {"has_dynamic_root", "result_tilings"}, op.OPERATION_NAME


@pytest.mark.parametrize("target", ["1.13.7", "1.15.0", "1.17.0"])
def test_writing_changes_nothing_and_keeps_locations(target):
    module = Module.parseFile(FOLDER / "sharded.mlir", Context())
    before = module.operation.get_asm(enable_debug_info=True)
    artifact = stablehlo.serialize_portable_artifact(module, target, allow_other_dialects=True)
    assert f"StableHLO_v{target}\0".encode() in artifact[:30]
    for result in (module, Module.parse(artifact, Context())):
        assert result.operation.get_asm(enable_debug_info=True) == before


def test_the_forms_for_strings():
    text = (FOLDER / "program.mlir").read_text()
    plain = stablehlo.deserialize_portable_artifact_str(stablehlo.serialize_portable_artifact_str(text, "1.15.0"))
    assert b"vhlo" not in plain
    assert generic(Module.parse(plain, Context())) == generic(Module.parse(text, Context()))


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        ("", "1.12.0", "must be from 1.13.0 to 1.17.0"),
        ("", "1.18.0", "must be from 1.13.0 to 1.17.0"),
        ("", "1.15", "not a version"),
        ("nonsense", "1.15.0", "failed to serialize module"),
        ((FOLDER / "sharded.mlir").read_text(), "1.15.0", "allow_other_dialects"),
        ("func.func private @f(tensor<i7>)", "1.17.0", "cannot store i7"),
        ("func.func private @f(!stablehlo.future<tensor<i8>>)", "1.14.0", "1.14.0 cannot store !stablehlo.future"),
    ],
)
def test_what_cannot_be_written_is_refused(text, target, message):
    with pytest.raises(ValueError, match=message):
        stablehlo.serialize_portable_artifact_str(text, target)


def test_an_op_from_the_future_is_named():
    artifact = (FOLDER / "program.1.15.0.mlirbc").read_bytes().replace(b"sqrt_v2", b"sqrt_v9")
    with pytest.raises(ValueError, match=r"'vhlo.sqrt_v9' is not an op of StableHLO 1.20.0"):
        stablehlo.deserialize_portable_artifact(Context(), artifact)


@pytest.fixture(scope="module")
def jaxlib():
    """Its `stablehlo` and `ir`, and a context."""
    theirs = pytest.importorskip("jaxlib.mlir.dialects.stablehlo")
    from jax._src.interpreters.mlir import make_ir_context
    from jaxlib.mlir import ir

    context = make_ir_context()
    theirs.deserialize_portable_artifact(context, (FOLDER / "program.1.15.0.mlirbc").read_bytes())  # loads quant
    return theirs, ir, context


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_artifacts_agree_with_jaxlib(jaxlib, path):
    theirs, _, context = jaxlib
    module = Module.parseFile(path, Context())
    artifact = theirs.serialize_portable_artifact(jaxlib[1].Module.parse(path.read_text(), context), "1.17.0", True)
    expected = generic(theirs.deserialize_portable_artifact(context, artifact))
    assert generic(Module.parse(artifact, Context())) == expected
    written = stablehlo.serialize_portable_artifact(module, "1.17.0", True)
    assert generic(theirs.deserialize_portable_artifact(context, written)) == expected


@pytest.mark.parametrize("path", [*SAMPLES, HERE / "sdy.mlir", HERE / "chlo.mlir"], ids=lambda path: path.name)
def test_plain_bytecode_agrees_with_jaxlib(jaxlib, path, tmp_path):
    _, ir, context = jaxlib
    reference, module = ir.Module.parse(path.read_text(), context), Module.parseFile(path, Context())
    with (tmp_path / "theirs").open("wb") as file:
        reference.operation.write_bytecode(file)
    assert generic(Module.parseFile(tmp_path / "theirs", Context())) == generic(module)
    assert generic(ir.Module.parse(to_bytecode(module.operation), context)) == generic(reference)


def test_the_versions_are_jaxlib_s(jaxlib):
    def facts(api):
        targets = map(api.get_version_from_compatibility_requirement, api.StablehloCompatibilityRequirement)
        smaller = api.get_smaller_version("1.10.0", "1.9.3")
        return [api.get_api_version(), api.get_current_version(), api.get_minimum_version(), smaller, *targets]

    assert facts(stablehlo) == facts(jaxlib[0])


@pytest.mark.parametrize(
    "op",
    [
        '"stablehlo.collective_broadcast"(%x, %root) {GROUPS, has_dynamic_root}',
        """"stablehlo.collective_reduce"(%x, %root) ({
        ^bb0(%a: tensor<f32>, %b: tensor<f32>):
          %sum = stablehlo.add %a, %b : tensor<f32>
          stablehlo.return %sum : tensor<f32>
        }) {GROUPS, has_dynamic_root}""",
    ],
)
def test_collectives_with_a_root_are_newer_than_any_target(op):
    body = op.replace("GROUPS", "replica_groups = dense<[[0]]> : tensor<1x1xi64>")
    text = f"""func.func @main(%x: tensor<3xf32>, %root: tensor<1xi32>) -> tensor<3xf32> {{
      %0 = {body} : (tensor<3xf32>, tensor<1xi32>) -> tensor<3xf32>
      return %0 : tensor<3xf32>
    }}"""
    module = Module.parse(text, Context())
    with pytest.raises(ValueError, match="cannot store it"):
        stablehlo.serialize_portable_artifact(module, "1.17.0")
    PassManager.parse("builtin.module(stablehlo-to-one-device)", module.context).run(module.operation)
    assert "return %arg0 : tensor<3xf32>" in str(module)
    with pytest.raises(MLIRError):
        Module.parse(text.replace(", has_dynamic_root", ""), Context())
