"""Upstream's native core, which its generated code calls `_cext`."""

import importlib
from types import ModuleType

from dialecta import ir as ir
from dialecta._compat.names import GLOBALS
from dialecta.ir import (
    register_dialect as register_dialect,
    register_operation as register_operation,
    register_type_caster as register_type_caster,
    register_value_caster as register_value_caster,
)

__path__: list[str] = []  # so that `import ..._mlir.ir` works
globals = GLOBALS


def __getattr__(name: str) -> ModuleType:
    if name not in ("passmanager", "rewrite"):
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return importlib.import_module(f"dialecta.{name}")
