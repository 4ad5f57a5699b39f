"""The cf dialect."""

from dialect_cf import branch_patterns, switch_patterns
from dialect_cf.branches import CF, AssertOp, BranchOp, CondBranchOp
from dialect_cf.switch import SwitchOp

__all__ = ["CF", "AssertOp", "BranchOp", "CondBranchOp", "SwitchOp", "branch_patterns", "switch_patterns"]
