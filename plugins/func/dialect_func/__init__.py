"""The func dialect."""

from dialect_func.calls import CallIndirectOp, CallOp
from dialect_func.functions import ConstantOp, Func, FuncOp, ReturnOp
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = ["CallIndirectOp", "CallOp", "ConstantOp", "Func", "FuncOp", "ReturnOp"]


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(Func)
