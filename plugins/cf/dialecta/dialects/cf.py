"""The cf dialect."""

from dialect_cf import *
from dialecta.dialects.ext import export, op_builder

_Dialect = CF

assert_ = op_builder(AssertOp)
br = op_builder(BranchOp)
cond_br = op_builder(CondBranchOp)
switch = op_builder(SwitchOp)

export(__name__, "dialect_cf")
