"""The cf dialect."""

from dialect_cf import branch_patterns, switch_patterns
from dialect_cf.branches import CF, AssertOp, BranchOp, CondBranchOp
from dialect_cf.switch import SwitchOp
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = ["CF", "AssertOp", "BranchOp", "CondBranchOp", "SwitchOp", "branch_patterns", "switch_patterns"]


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(CF)
