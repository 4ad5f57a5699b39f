"""The builtin dialect."""

from dialect_builtin.ops import Builtin, ModuleOp, UnrealizedConversionCastOp

__all__ = ["Builtin", "ModuleOp", "UnrealizedConversionCastOp"]
