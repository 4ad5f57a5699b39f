"""The passes that lower vector ops to simpler ones."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from dialect_vector.lowering import unrolling
from dialect_vector.lowering.broadcasts import LOWER_BROADCASTS
from dialect_vector.lowering.contractions import LOWER_OUTER_PRODUCTS
from dialect_vector.lowering.masks import LOWER_EMPTY_MASKS, LOWER_MASKED_ACCESSES, LOWER_MASKS, UNIFORM_MASKS
from dialect_vector.lowering.printing import LOWER_PRINTS
from dialect_vector.lowering.reductions import LOWER_SCANS, VectorMultiReductionLowering, lower_multi_reductions
from dialect_vector.lowering.row_accesses import ACCESS_BY_ROWS, LOAD_ELEMENTS
from dialect_vector.lowering.row_arithmetic import REARRANGE_BY_ROWS, REDUCE_BY_ROWS
from dialect_vector.lowering.shape_casts import LOWER_SHAPE_CASTS
from dialect_vector.lowering.shuffle_trees import ELEMENTS_TO_SHUFFLES
from dialect_vector.lowering.slices import LOWER_STRIDED_SLICES
from dialect_vector.lowering.transfer_loops import transfers_to_scf
from dialect_vector.lowering.transfers import LOWER_PERMUTATION_MAPS
from dialecta.ir import Context, Operation
from dialecta.passmanager import GreedyPass, option
from dialecta.rewrite import (
    FrozenRewritePatternSet,
    GreedyRewriteConfig,
    GreedySimplifyRegionLevel,
    Pattern,
    PatternGroup,
    rewrite_greedily,
)


class LowerVectorMask(GreedyPass, name="lower-vector-mask", anchor="func.func"):
    """Make the mask of a vector.mask an operand of the transfer or the gather inside it"""

    title = "LowerVectorMaskPass"
    groups = (LOWER_MASKED_ACCESSES, LOWER_EMPTY_MASKS)


class LowerVectorMultiReduction(GreedyPass, name="lower-vector-multi-reduction", anchor="func.func"):
    """Lower vector.multi_reduction to arithmetic on rows, or to reductions of rows"""

    lowering_strategy: Literal["inner-parallel", "inner-reduction"] = option(
        default="inner-parallel", help="Whether rows are combined lane by lane, or each is reduced"
    )

    def pattern_groups(self, context: Context) -> Iterable[Iterable[Pattern]]:
        return [lower_multi_reductions(VectorMultiReductionLowering(self.lowering_strategy == "inner-reduction"))]


class LowerToShuffleTree(GreedyPass, name="lower-vector-to-from-elements-to-shuffle-tree", anchor="func.func"):
    """Lower vector.from_elements of the results of vector.to_elements to shuffles"""

    title = "LowerVectorToFromElementsToShuffleTree"
    groups = (ELEMENTS_TO_SHUFFLES,)


class _TwoRounds(GreedyPass):
    """Applies `first_round` until nothing changes, and only then its own groups."""

    first_round: ClassVar[PatternGroup]

    def run(self, op: Operation) -> None:
        config = GreedyRewriteConfig()
        self.configure(config)
        rewrite_greedily(op, FrozenRewritePatternSet.of(self.first_round, op.context), config)
        super().run(op)


class ConvertVectorToSCF(_TwoRounds, name="convert-vector-to-scf"):
    """Lower transfers to loops around transfers of lower rank, and print vectors in loops"""

    dependent_dialects = ("affine", "memref", "scf", "tensor")
    first_round = LOWER_PERMUTATION_MAPS

    full_unroll: bool = option(default=False, help="Unroll the loops, so that no vector passes through the stack")
    target_rank: int = option(default=1, help="The rank of the transfers that remain")
    lower_tensors: bool = option(default=False, help="Lower transfers on tensors too")
    lower_scalable: bool = option(default=False, help="Write the transpose of a scalable vector in a loop")

    def pattern_groups(self, context: Context) -> Iterable[Iterable[Pattern]]:
        if self.target_rank < 0:
            raise ValueError(f"target-rank must not be negative, but is {self.target_rank}")
        yield transfers_to_scf(
            self.target_rank,
            full_unroll=self.full_unroll,
            lower_tensors=self.lower_tensors,
            lower_scalable=self.lower_scalable,
        )


class LowerVectorToRows(_TwoRounds, name="lower-vector-to-rows"):
    """Lower every vector op to those on rows that machines have, choosing each strategy by the shapes"""

    dependent_dialects = ("memref", "scf")
    # These look through transposes, broadcasts and masks, so most of those are dead before the second round.
    first_round = PatternGroup(
        "rows", LOWER_MASKED_ACCESSES, LOWER_EMPTY_MASKS, ACCESS_BY_ROWS, REDUCE_BY_ROWS, LOWER_OUTER_PRODUCTS
    )
    groups = (
        REARRANGE_BY_ROWS,
        LOAD_ELEMENTS,
        UNIFORM_MASKS,
        LOWER_BROADCASTS,
        LOWER_MASKS,
        LOWER_PRINTS,
        LOWER_SCANS,
        LOWER_SHAPE_CASTS,
        LOWER_STRIDED_SLICES,
        unrolling.LOWER_SCATTERS,
        unrolling.UNROLL_ROWS,
    )

    def configure(self, config: GreedyRewriteConfig) -> None:
        config.use_top_down_traversal = True  # a user then finds the rows that its operands were built from
        config.region_simplification_level = GreedySimplifyRegionLevel.DISABLED
