"""The ub dialect."""

from dialect_ub.ops import UB, PoisonAttr, PoisonOp, UnreachableOp, is_poison
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = ["UB", "PoisonAttr", "PoisonOp", "UnreachableOp", "is_poison"]


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(UB)
