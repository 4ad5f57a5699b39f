"""What the dialects of tensors, memrefs and vectors share."""

from dialect_shaping.chains import LOOK_BACK, producers, recent_producers
from dialect_shaping.conditions import require_equal
from dialect_shaping.copies import moved_copy
from dialect_shaping.indices import fold_index, fold_indices, index_value, same_indices, static_indices
from dialect_shaping.interfaces import (
    DestinationStyleOpInterface,
    ParallelCombiningOpInterface,
    ReifyRankedShapedTypeOpInterface,
    ShapedDimOpInterface,
    ViewLikeOpInterface,
    first_destination,
    viewed_buffer,
)
from dialect_shaping.reassociations import (
    Reassociation,
    ReassociationAttr,
    collapse_sizes,
    compose_reassociations,
    infer_reassociation,
    reassociation_of,
)
from dialect_shaping.reshapes import (
    CollapseShapeBase,
    ExpandShapeBase,
    ReshapeBase,
    compose_collapse_of_expand,
    compose_expand_of_collapse,
    compose_reshapes,
    infer_output_shape,
)
from dialect_shaping.shapes import (
    are_compatible_shapes,
    dynamic_position,
    fold_sizes,
    has_identity_layout,
    is_as_static,
    may_be_equal,
    rank_reduction_mask,
    rank_reduction_mismatch,
    static_product,
    static_sum,
    with_shape,
)
from dialect_shaping.slices import SLICE_FORMAT, OffsetSizeAndStrideOpInterface, Slice

__all__ = [
    "moved_copy",
    "LOOK_BACK",
    "recent_producers",
    "first_destination",
    "CollapseShapeBase",
    "DestinationStyleOpInterface",
    "ExpandShapeBase",
    "OffsetSizeAndStrideOpInterface",
    "ParallelCombiningOpInterface",
    "Reassociation",
    "ReassociationAttr",
    "ReifyRankedShapedTypeOpInterface",
    "ReshapeBase",
    "SLICE_FORMAT",
    "ShapedDimOpInterface",
    "Slice",
    "ViewLikeOpInterface",
    "are_compatible_shapes",
    "collapse_sizes",
    "compose_collapse_of_expand",
    "compose_expand_of_collapse",
    "compose_reassociations",
    "compose_reshapes",
    "dynamic_position",
    "fold_index",
    "fold_indices",
    "fold_sizes",
    "has_identity_layout",
    "index_value",
    "infer_output_shape",
    "infer_reassociation",
    "is_as_static",
    "may_be_equal",
    "producers",
    "rank_reduction_mask",
    "rank_reduction_mismatch",
    "reassociation_of",
    "require_equal",
    "same_indices",
    "static_indices",
    "static_product",
    "static_sum",
    "viewed_buffer",
    "with_shape",
]
