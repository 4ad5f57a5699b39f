"""The ub dialect. Importing this registers its casters."""

from dialect_ub import UB, PoisonAttr, PoisonOp, UnreachableOp
from dialecta.dialects.ext import op_builder, value_builder

__all__ = ["UB", "PoisonAttr", "PoisonOp", "UnreachableOp", "poison", "unreachable"]

_Dialect = UB
UB.register_casters()

poison = value_builder(PoisonOp)
unreachable = op_builder(UnreachableOp)
