"""The ub dialect. Importing this registers its casters."""

from dialect_ub import *
from dialecta.dialects.ext import export, op_builder, value_builder

_Dialect = UB
UB.register_casters()

poison = value_builder(PoisonOp)
unreachable = op_builder(UnreachableOp)

export(__name__, "dialect_ub")
