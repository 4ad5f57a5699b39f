"""The `transform.apply_patterns.tensor` ops that need dialect-vector too."""

from dialect_tensor.extensions import TRANSFER_PATTERN_OPS
from dialect_tensor.transforms.transfers import INTO_TRANSFERS, SUBSET_OPS
from dialect_transform import PatternDescriptorOp


class ApplyFoldTensorSubsetOpsPatternsOp(
    PatternDescriptorOp, name="apply_patterns.tensor.fold_tensor_subset_ops", extension=TRANSFER_PATTERN_OPS
):
    """Folds slices into the vector transfers and the insertions next to them."""

    group = SUBSET_OPS


class ApplyFoldTensorSubsetOpsIntoVectorTransfersPatternsOp(
    PatternDescriptorOp,
    name="apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers",
    extension=TRANSFER_PATTERN_OPS,
):
    """Folds slices into the vector transfers next to them."""

    group = INTO_TRANSFERS
