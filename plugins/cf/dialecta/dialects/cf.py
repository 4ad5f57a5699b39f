"""The cf dialect."""

from dialect_cf import CF, AssertOp, BranchOp, CondBranchOp, SwitchOp
from dialecta.dialects.ext import op_builder

__all__ = ["CF", "AssertOp", "BranchOp", "CondBranchOp", "SwitchOp", "assert_", "br", "cond_br", "switch"]

_Dialect = CF

assert_ = op_builder(AssertOp)
br = op_builder(BranchOp)
cond_br = op_builder(CondBranchOp)
switch = op_builder(SwitchOp)
