"""The passes. They have an entry point of their own, so a run that uses none does not import them."""

from dialect_toy.ops import AddOp, DoubleOp
from dialecta.ir import Context, Operation
from dialecta.passmanager import Pass
from dialecta.plugins import DialectRegistry, hookimpl
from dialecta.rewrite import FrozenRewritePatternSet, PatternGroup, pattern, walk_and_apply_patterns

PATTERNS = PatternGroup()


@pattern(group=PATTERNS)
def add_to_itself(op: AddOp) -> DoubleOp | None:
    """x + x → double(x)"""
    return DoubleOp(op.lhs) if op.lhs is op.rhs else None


class Double(Pass, name="toy-double"):
    """Turn the sum of a number and itself into a doubling"""

    dependent_dialects = ("toy",)

    def initialize(self, context: Context) -> None:
        self._patterns = FrozenRewritePatternSet.of(PATTERNS, context)

    def run(self, op: Operation) -> None:
        walk_and_apply_patterns(op, self._patterns)


@hookimpl
def dialecta_register_passes(registry: DialectRegistry) -> None:
    registry.add_pass(Double)
