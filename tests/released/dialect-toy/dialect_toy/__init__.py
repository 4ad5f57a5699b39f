"""The definition of the toy dialect. Its entry point loads this module."""

from dialect_toy.ops import AddOp, ConstantOp, DoubleOp, NumberType, PrintOp, ToyDialect
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = ["AddOp", "ConstantOp", "DoubleOp", "NumberType", "PrintOp", "ToyDialect"]

dialecta_manifest = {"api_version": 1}


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(ToyDialect)
