"""The cf dialect."""

from dialect_cf import CF, AssertOp, BranchOp, CondBranchOp, SwitchOp
from dialecta.dialects.ext import function_builder

__all__ = ["CF", "AssertOp", "BranchOp", "CondBranchOp", "SwitchOp", "assert_", "br", "cond_br", "switch"]

_Dialect = CF

assert_ = function_builder(AssertOp)
br = function_builder(BranchOp)
cond_br = function_builder(CondBranchOp)
switch = function_builder(SwitchOp)
