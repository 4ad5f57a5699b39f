"""The builtin dialect."""

from dialect_builtin.ops import Builtin, ModuleOp, UnrealizedConversionCastOp
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = ["Builtin", "ModuleOp", "UnrealizedConversionCastOp"]


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(Builtin)
