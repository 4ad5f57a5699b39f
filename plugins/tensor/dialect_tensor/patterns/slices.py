"""Canonicalizations of the slicing ops."""

from dialect_shaping import rank_reduction_mismatch, static_indices, with_shape
from dialect_tensor.cast_ops import CastOp, cast_to, refined_source
from dialect_tensor.slice_ops import ExtractSliceOp, InsertSliceOp, ParallelInsertSliceOp
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import DYNAMIC, Operation, RankedTensorType, Value


def _has_constant_index(op: ExtractSliceOp | InsertSliceOp | ParallelInsertSliceOp) -> bool:
    return any(index.constant is not None for index in (*op.offsets, *op.sizes, *op.strides))


@pattern
def extract_slice_of_constants(op: ExtractSliceOp) -> Value | None:
    """extract_slice(x, constant 4) → cast(extract_slice(x, 4))"""
    slice = op.folded_slice(op.whole_type.shape)
    if slice is None:
        return None
    return cast_to(op.result.type, ExtractSliceOp.of_slice(op.source, slice, op.part_type_for(slice.sizes)).result)


@pattern
def extract_slice_of_cast(op: ExtractSliceOp, source: CastOp) -> ExtractSliceOp | None:
    """extract_slice(cast(x)) → extract_slice(x), where the cast only forgets sizes"""
    if _has_constant_index(op) or not source.can_fold_into_consumer or op.slice.out_of_bounds(source.source.type.shape):
        return None
    return ExtractSliceOp.of_slice(source.source, op.slice, op.result.type)


@pattern
def cast_of_extract_slice(op: CastOp, source: ExtractSliceOp) -> ExtractSliceOp | None:
    """cast(extract_slice(x, n)) → extract_slice(x, 4), where the cast only adds sizes"""
    if not op.can_fold_into_producer or op.dest.type.shape == source.result.type.shape:
        return None
    slice = source.slice
    for dim, size in zip(source.kept_dims, op.dest.type.shape, strict=True):
        if size != DYNAMIC:
            slice.sizes[dim] = size
    if slice.out_of_bounds(source.whole_type.shape):
        return None
    return ExtractSliceOp.of_slice(source.source, slice, op.dest.type)


@pattern
def insert_slice_of_constants(op: InsertSliceOp | ParallelInsertSliceOp) -> Operation | None:
    """insert_slice(x, y, constant 4) → insert_slice(cast(x), y, 4)"""
    slice = op.folded_slice(op.whole_type.shape)
    if slice is None:
        return None
    with op.point_for_operands:
        source = cast_to(op.part_type_for(slice.sizes), op.source)
    return op.of_slice(source, op.dest, slice)


@pattern
def insert_slice_of_casts(op: InsertSliceOp | ParallelInsertSliceOp) -> Rewritten:
    """insert_slice(cast(x), cast(y)) → cast(insert_slice(x, y)), where the inner casts only forget sizes"""
    source, dest = refined_source(op.source), refined_source(op.dest)
    if (source is op.source and dest is op.dest) or _has_constant_index(op):
        return None
    part, whole, slice = RankedTensorType(source.type), RankedTensorType(dest.type), op.slice
    # Like upstream, this takes over the static sizes of x only up to its first dynamic one.
    for dim, size in zip(op.kept_dims, part.shape, strict=True):
        if size == DYNAMIC:
            break
        slice.sizes[dim] = size
    if rank_reduction_mismatch(with_shape(whole, static_indices(slice.sizes)), part) or slice.out_of_bounds(
        whole.shape
    ):
        return None
    new = op.of_slice(source, dest, slice)
    return cast_to(op.dest.type, new.result) if isinstance(new, InsertSliceOp) else new
