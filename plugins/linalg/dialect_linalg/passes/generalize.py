"""`--linalg-generalize-named-ops`"""

from dialect_linalg.generalization import generalize
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.structured import StructuredOp
from dialecta.ir import Operation
from dialecta.passmanager import Pass
from dialecta.rewrite import (
    FrozenRewritePatternSet,
    GreedyRewriteConfig,
    PatternGroup,
    Rewritten,
    pattern,
    rewrite_greedily,
)

generalization_patterns = PatternGroup()


@pattern(group=generalization_patterns)
def generalize_named_op(op: StructuredOp) -> Rewritten:
    """named op → linalg.generic"""
    if isinstance(op, GenericOp):
        return None
    generalize(op)
    return True


class GeneralizeNamedOps(Pass, name="linalg-generalize-named-ops"):
    """Convert named ops into generic ops"""

    dependent_dialects = ("linalg",)

    def run(self, op: Operation) -> None:
        rewrite_greedily(op, FrozenRewritePatternSet.of(generalization_patterns, op.context), GreedyRewriteConfig())
