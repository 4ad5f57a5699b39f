"""`--fold-tensor-subset-ops`, and its patterns for vector transfers. This module needs dialect-vector."""

from dialect_shaping import index_value
from dialect_tensor.slice_ops import ExtractSliceOp, InsertSliceOp, SliceOp
from dialect_tensor.transforms.slices import NESTED_INSERTIONS, position_in_whole
from dialect_vector import TransferOp, TransferReadOp, TransferWriteOp
from dialecta.ir import AffineExpr, AffineMap, InsertionPoint, Value
from dialecta.passmanager import GreedyPass
from dialecta.rewrite import GreedyRewriteConfig, NoMatchError, PatternGroup, Rewritten, pattern

INTO_TRANSFERS = PatternGroup("fold tensor subset ops into vector transfers")


def _access_to_whole(transfer: TransferOp, slice: SliceOp) -> tuple[list[Value], AffineMap]:
    """Builds the indices and the map with which the transfer would reach its elements in the whole tensor."""
    if not all(transfer.in_bounds_flags) or transfer.mask is not None or not slice.slice.has_unit_strides:
        raise NoMatchError("expected a transfer in bounds and with no mask, and a slice with unit strides")
    kept = AffineMap.get(slice.whole_type.rank, 0, map(AffineExpr.get_dim, slice.kept_dims))
    indices = list(map(index_value, position_in_whole(slice, transfer.indices)))
    return indices, transfer.permutation_map.value.compose(kept)


@pattern(group=INTO_TRANSFERS)
def read_of_slice(op: TransferReadOp, base: ExtractSliceOp) -> Rewritten:
    """transfer_read(extract_slice(x)) → transfer_read(x)"""
    masking = op.masking_op
    with InsertionPoint(op if masking is None else masking.this_op):
        op.indices, op.permutation_map = _access_to_whole(op, base)
    op.base = base.source
    return True


@pattern(group=INTO_TRANSFERS)
def insert_of_write(op: InsertSliceOp, source: TransferWriteOp) -> Rewritten:
    """insert_slice(transfer_write(v) into x) → transfer_write(v, x), where v replaces all of its tensor"""
    reached = source.accessed_sizes
    if any(dim.is_scalable for dim in reached) or [dim.size for dim in reached] != op.source.type.shape:
        return None
    indices, map = _access_to_whole(source, op)
    return TransferWriteOp(op.result.type, source.valueToStore, op.dest, indices, map, source.in_bounds)


SUBSET_OPS = PatternGroup("fold tensor subset ops", INTO_TRANSFERS, NESTED_INSERTIONS)


class FoldTensorSubsetOps(GreedyPass, name="fold-tensor-subset-ops"):
    """Fold slices into the vector transfers and the insertions next to them"""

    title = "FoldTensorSubsetOpsPass"
    dependent_dialects = ("affine", "tensor", "vector")
    groups = (SUBSET_OPS,)

    def configure(self, config: GreedyRewriteConfig) -> None:
        # From the bottom up, each insertion of a chain would first skip all the earlier ones that it overwrites.
        config.use_top_down_traversal = True
