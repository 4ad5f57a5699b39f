"""The affine dialect."""

from dialect_affine import patterns
from dialect_affine.arithmetic_ops import AffineApplyOp, AffineMaxOp, AffineMinOp
from dialect_affine.bound_maps import BoundMap
from dialect_affine.builders import composed_apply, folded_applies, folded_apply, folded_max, folded_min
from dialect_affine.composition import composed
from dialect_affine.conditions import AffineIfOp
from dialect_affine.dialect import Affine
from dialect_affine.dma_ops import AffineDmaStartOp, AffineDmaWaitOp
from dialect_affine.expansion import expand_expr, expand_map
from dialect_affine.index_ops import AffineDelinearizeIndexOp, AffineLinearizeIndexOp
from dialect_affine.loops import AffineForOp
from dialect_affine.memory_ops import (
    AffineLoadOp,
    AffinePrefetchOp,
    AffineStoreOp,
    AffineVectorLoadOp,
    AffineVectorStoreOp,
)
from dialect_affine.parallel import AffineParallelOp
from dialect_affine.scopes import is_valid_dim, is_valid_symbol
from dialect_affine.structures import AffineYieldOp

__all__ = [
    "Affine",
    "AffineApplyOp",
    "AffineDelinearizeIndexOp",
    "AffineDmaStartOp",
    "AffineDmaWaitOp",
    "AffineForOp",
    "AffineIfOp",
    "AffineLinearizeIndexOp",
    "AffineLoadOp",
    "AffineMaxOp",
    "AffineMinOp",
    "AffineParallelOp",
    "AffinePrefetchOp",
    "AffineStoreOp",
    "AffineVectorLoadOp",
    "AffineVectorStoreOp",
    "AffineYieldOp",
    "BoundMap",
    "composed",
    "composed_apply",
    "expand_expr",
    "expand_map",
    "folded_applies",
    "folded_apply",
    "folded_max",
    "folded_min",
    "is_valid_dim",
    "is_valid_symbol",
    "patterns",
]
