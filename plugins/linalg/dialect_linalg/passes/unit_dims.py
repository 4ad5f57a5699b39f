"""`--linalg-fold-unit-extent-dims`"""

from dialect_linalg.transforms.operands import INITS_TO_INPUTS
from dialect_linalg.transforms.unit_dims import unit_dim_patterns
from dialecta.ir import Context
from dialecta.passmanager import GreedyPass, option
from dialecta.rewrite import PatternGroup


class FoldUnitExtentDims(GreedyPass, name="linalg-fold-unit-extent-dims"):
    """Drop the loops and dimensions of size 1 from generics, pads and slices"""

    title = "LinalgFoldUnitExtentDimsPass"
    dependent_dialects = ("linalg",)

    use_rank_reducing_slices: bool = option(default=False, help="Drop dimensions with slices, and not with reshapes")

    def pattern_groups(self, context: Context) -> list[PatternGroup]:
        return [unit_dim_patterns(context, by_slices=self.use_rank_reducing_slices), INITS_TO_INPUTS]
