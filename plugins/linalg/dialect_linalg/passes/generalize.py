"""`--linalg-generalize-named-ops`"""

from dialect_linalg.generalization import generalize
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.structured import StructuredOp
from dialecta.passmanager import GreedyPass
from dialecta.rewrite import PatternGroup, Rewritten, pattern

GENERALIZATION = PatternGroup("generalize-named-ops")


@pattern(group=GENERALIZATION)
def generalize_named_op(op: StructuredOp) -> Rewritten:
    """named op → linalg.generic"""
    if isinstance(op, GenericOp):
        return None
    generalize(op)
    return True


class GeneralizeNamedOps(GreedyPass, name="linalg-generalize-named-ops"):
    """Convert named ops into generic ops"""

    title = "LinalgGeneralizeNamedOpsPass"
    dependent_dialects = ("linalg",)
    groups = (GENERALIZATION,)
