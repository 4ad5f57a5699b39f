"""Canonicalizations of `subview` and `reinterpret_cast`."""

from dialect_memref.casts import CastOp, cast_to, more_static_source
from dialect_memref.layouts import Layout, view_type
from dialect_memref.metadata import ExtractStridedMetadataOp
from dialect_memref.slices import ReinterpretCastOp, SubViewOp, subview_of
from dialect_shaping import static_indices
from dialecta.dialects.ext import Rewritten, pattern


@pattern
def subview_of_constants(op: SubViewOp) -> Rewritten:
    """subview x[%c0] [%c4] [%c1] → cast(subview x[0] [4] [1])"""
    slice = op.folded_slice(op.source.type.shape, zero_strides=False)
    return None if slice is None else CastOp(op.result.type, subview_of(op.source, slice, op.dropped_dims))


@pattern
def subview_of_cast(op: SubViewOp) -> Rewritten:
    """subview(cast(x)) → cast(subview(x))"""
    source = more_static_source(op.source)
    if source is None or any(operand.constant is not None for operand in op.operands):
        return None
    if op.slice.out_of_bounds(source.type.shape):
        return None
    return CastOp(op.result.type, subview_of(source, op.slice, op.dropped_dims))


@pattern
def subview_of_everything(op: SubViewOp) -> Rewritten:
    """subview x[0] [size of x] [1] → cast(x)"""
    source, result = op.source.type, op.result.type
    if not op.slice.covers(source.shape) or not CastOp.are_cast_compatible([source], [result]):
        return None
    return cast_to(result, op.source)


@pattern
def reinterpret_metadata(op: ReinterpretCastOp) -> Rewritten:
    """reinterpret_cast(base of x) → reinterpret_cast(x), or cast(x) if it has all the metadata of x"""
    metadata = op.source.owner
    if not isinstance(metadata, ExtractStridedMetadataOp):
        return None
    if op.known_slice == metadata.known_slice:
        return cast_to(op.result.type, metadata.source)
    op.source = metadata.source
    return True


@pattern
def reinterpret_constants(op: ReinterpretCastOp) -> Rewritten:
    """reinterpret_cast x to sizes: [%c4] → cast(reinterpret_cast x to sizes: [4])"""
    known = op.known_slice
    if known == op.slice or any(isinstance(index, int) and index < 0 for index in known.offsets + known.sizes):
        return None
    (offset,), shape, strides = map(static_indices, known)
    type = view_type(op.source.type, shape, Layout(strides, offset))
    return CastOp(op.result.type, ReinterpretCastOp(type, op.source, **known.fields()))
