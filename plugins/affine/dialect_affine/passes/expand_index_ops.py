"""`--affine-expand-index-ops`"""

from dialect_affine.index_ops import AffineDelinearizeIndexOp, AffineLinearizeIndexOp
from dialect_affine.lowering.indices import INDEX_PATTERNS
from dialecta.passmanager import GreedyPass
from dialecta.rewrite import PatternGroup

EXPAND_INDEX_OPS = PatternGroup(
    "affine-expand-index-ops",
    [made for made in INDEX_PATTERNS if made.root in (AffineDelinearizeIndexOp, AffineLinearizeIndexOp)],
)


class AffineExpandIndexOps(GreedyPass, name="affine-expand-index-ops"):
    """Compute affine.linearize_index and affine.delinearize_index with arith ops"""

    dependent_dialects = ("arith",)
    groups = (EXPAND_INDEX_OPS,)
