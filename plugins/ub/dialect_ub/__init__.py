"""The ub dialect."""

from dialect_ub.ops import UB, PoisonAttr, PoisonOp, UnreachableOp, is_poison

__all__ = ["UB", "PoisonAttr", "PoisonOp", "UnreachableOp", "is_poison"]
