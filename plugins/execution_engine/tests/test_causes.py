"""What cannot be lowered, or is not implemented, is reported briefly and at its cause."""

import subprocess
import sys
from pathlib import Path

import pytest

from dialecta.execution_engine import compile_module
from dialecta.ir import Context, MLIRError, Module
from dialecta.passmanager import PassManager

FILLER = "".join(f"%c{number} = arith.constant {number} : i32 " for number in range(200))


def message_for(type, line):
    with Context() as context, pytest.raises(MLIRError) as caught:
        context.allow_unregistered_dialects = True
        compile_module(f"func.func @f(%x: {type}) -> {type} {{ {FILLER}\n{line}\nreturn %0 : {type} }}")
    assert len(str(caught.value)) < 400
    assert "func.func" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("type", ["i32", "tensor<2xf32>", "!alien.thing"])
def test_unknown_op(type):
    message = message_for(type, f'%0 = "alien.op"(%x) : ({type}) -> {type}')
    assert "\"-\":2:6: 'alien.op' op has no lowering" in message
    assert "install the plugin of the dialect 'alien'" in message


def test_type_without_lowering():
    type = 'memref<2xf32, "far">'
    assert "2:6: 'memref.alloc' op has no lowering" in message_for(type, f"%0 = memref.alloc() : {type}")


def test_missing_plugin_is_named():
    script = """
from dialecta._plugins.installed import installed_registry
from dialecta.execution_engine import compile_module
for table in installed_registry().entries.values():
    for name, entries in list(table.items()):
        entries[:] = [entry for entry in entries if not entry.module.startswith(("dialect_bufferization", "dialect_cpu"))]
        if not entries:
            del table[name]
compile_module("!t = tensor<2xf32> func.func @f(%x: !t) -> !t { %0 = linalg.exp ins(%x : !t) outs(%x : !t) -> !t return %0 : !t }")
"""
    errors = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert (
        "'linalg.exp' op has no lowering to the llvm dialect for 'tensor<2xf32>'; install dialect-bufferization"
        in errors
    )


def test_what_upstream_has_is_not_called_a_typo():
    with Context():
        with pytest.raises(ValueError, match="MLIR 22 has this pass, but no installed plugin implements it"):
            PassManager.parse("builtin.module(convert-gpu-to-nvvm)")
        with pytest.raises(ValueError, match="did you mean 'canonicalize'"):
            PassManager.parse("builtin.module(canonicalise)")
        for text in ("transform.nvgpu.create_async_groups", '"transform.nvgpu.create_async_groups"() : () -> ()'):
            with pytest.raises(MLIRError, match="MLIR 22 has this op"):
                Module.parse(text)
    finished = subprocess.run(
        [Path(sys.executable).with_name("dialecta-opt"), "--convert-gpu-to-nvvm"], capture_output=True, text=True
    )
    assert "MLIR 22 has this pass" in finished.stderr
