"""Merges slices with each other and with reshapes, and moves them above reshapes."""

import math
from collections.abc import Sequence

from dialect_affine import AffineLinearizeIndexOp, folded_apply
from dialect_shaping import (
    Slice,
    collapse_sizes,
    fold_indices,
    index_value,
    rank_reduction_mask,
    same_indices,
    static_indices,
    with_shape,
)
from dialect_shaping.value_bounds import Size, are_equal
from dialect_tensor.cast_ops import cast_to
from dialect_tensor.reshape_ops import CollapseShapeOp, ExpandShapeOp
from dialect_tensor.slice_ops import ExtractSliceOp, InsertSliceOp, ParallelInsertSliceOp, SliceOp
from dialecta.dialects.ext import Index, constant_index
from dialecta.ir import DYNAMIC, AffineExpr, RankedTensorType
from dialecta.rewrite import NoMatchError, PatternGroup, Rewritten, pattern

NESTED_INSERTIONS = PatternGroup("fold insert_slice of insert_slice")
CONSECUTIVE_SLICES = PatternGroup("merge consecutive insert and extract slices")
RANK_EXPANSIONS = PatternGroup("drop redundant insert_slice rank expansion")
RESHAPED_SLICES = PatternGroup("reassociative reshape folding")
BUBBLE_UP_SLICES = PatternGroup("bubble up extract_slice")


def _product(factors: Sequence[Index]) -> Index:
    first, *rest = map(AffineExpr.get_symbol, range(len(factors)))
    return folded_apply(math.prod(rest, start=first), factors)


def position_in_whole(op: SliceOp, position: Sequence[Index]) -> list[Index]:
    """Builds the position in the whole tensor of an element of the part."""
    offsets, strides = op.mixed_offsets, op.mixed_strides
    start, index, stride = map(AffineExpr.get_symbol, range(3))
    for dim, inner in zip(op.kept_dims, position, strict=True):
        offsets[dim] = folded_apply(start + index * stride, [offsets[dim], inner, strides[dim]])
    return offsets


def _slice_in_whole(op: SliceOp, inner: Slice) -> Slice:
    slice = op.slice._replace(offsets=position_in_whole(op, inner.offsets))
    for dim, size, stride in zip(op.kept_dims, inner.sizes, inner.strides, strict=True):
        slice.sizes[dim], slice.strides[dim] = size, _product([slice.strides[dim], stride])
    return slice


@pattern(group=CONSECUTIVE_SLICES)
def extract_of_extract(op: ExtractSliceOp, source: ExtractSliceOp) -> Rewritten:
    """extract_slice(extract_slice(x)) → extract_slice(x)"""
    return ExtractSliceOp.of_slice(source.source, _slice_in_whole(source, op.slice), op.result.type)


@pattern(group=NESTED_INSERTIONS)
@pattern(group=CONSECUTIVE_SLICES)
def insert_of_insert(op: InsertSliceOp | ParallelInsertSliceOp, source: InsertSliceOp) -> Rewritten:
    """insert_slice(insert_slice(x into y) into z) → insert_slice(x into z), where x replaces all of y"""
    inner, sizes = source.slice, op.mixed_sizes
    if not (inner.has_unit_strides and op.slice.has_unit_strides):
        return None
    if not same_indices(inner.sizes, [sizes[dim] for dim in op.kept_dims]):
        return None
    with op.point_for_operands:
        slice = _slice_in_whole(op, inner)
    return op.of_slice(source.source, op.dest, slice)


def _only_adds_unit_dims(op: InsertSliceOp) -> bool:
    slice = op.slice
    covers = all(are_equal(size, Size(op.dest, dim)) for dim, size in enumerate(slice.sizes))
    return covers and slice.has_zero_offsets and slice.has_unit_strides


@pattern(group=RANK_EXPANSIONS)
def extract_of_rank_expansion(op: ExtractSliceOp, source: InsertSliceOp) -> Rewritten:
    """extract_slice(x with unit dimensions added) → extract_slice(x), where it drops those again"""
    slice = Slice(*[[indices[dim] for dim in source.kept_dims] for indices in op.slice])
    if rank_reduction_mask(static_indices(slice.sizes), op.result.type.shape) is None or not op.source.has_one_use:
        return None
    added = [size for dim, size in enumerate(op.mixed_sizes) if dim not in source.kept_dims]
    if any(size != 1 for size in added) or not _only_adds_unit_dims(source):
        return None
    return ExtractSliceOp.of_slice(source.source, slice, op.result.type)


@pattern(group=RANK_EXPANSIONS)
def rank_expansion_of_extract(op: InsertSliceOp, source: ExtractSliceOp) -> Rewritten:
    """extract_slice(x) with unit dimensions added → an extract_slice(x) that keeps them"""
    fits = rank_reduction_mask(source.static_sizes.values, op.result.type.shape) is not None
    if not fits or not op.source.has_one_use or not _only_adds_unit_dims(op):
        return None
    return ExtractSliceOp.of_slice(source.source, source.slice, op.result.type)


def _differ_by_unit_dims(first: RankedTensorType, second: RankedTensorType) -> bool:
    return [size for size in first.shape if size != 1] == [size for size in second.shape if size != 1]


def _is_a_part(op: SliceOp, reshape: ExpandShapeOp | CollapseShapeOp, type: RankedTensorType) -> bool:
    """Whether the reshape only adds or drops unit dimensions, and the slice could have this type for its part."""
    fits = rank_reduction_mask(op.static_sizes.values, type.shape) is not None
    return fits and _differ_by_unit_dims(reshape.src.type, reshape.result.type)


@pattern(group=RESHAPED_SLICES)
def reshape_of_extract(op: ExpandShapeOp | CollapseShapeOp, src: ExtractSliceOp) -> Rewritten:
    """reshape(extract_slice(x)) → extract_slice(x), where only unit dimensions come or go"""
    if not _is_a_part(src, op, op.result.type) or (isinstance(op, CollapseShapeOp) and not op.src.has_one_use):
        return None
    return ExtractSliceOp.of_slice(src.source, src.slice, op.result.type)


@pattern(group=RESHAPED_SLICES)
def insert_of_reshape(op: InsertSliceOp | ParallelInsertSliceOp, source: ExpandShapeOp | CollapseShapeOp) -> Rewritten:
    """insert_slice(reshape(x)) → insert_slice(x), where only unit dimensions come or go"""
    if not _is_a_part(op, source, source.src.type):
        return None
    op.source = source.src
    return True


def _plain_slice(op: ExtractSliceOp) -> Slice:
    if not op.slice.has_unit_strides or op.result.type.rank != op.source.type.rank:
        raise NoMatchError("expected unit strides and no rank reduction")
    return op.slice


@pattern(group=BUBBLE_UP_SLICES)
def slice_of_expand(op: ExtractSliceOp, source: ExpandShapeOp) -> Rewritten:
    """extract_slice(expand(x)) → expand(extract_slice(x)), where the slice is contiguous in each group"""
    (offsets, sizes, _), extents = _plain_slice(op), source.mixed_output_shape
    for group in source.groups:
        first = next((dim for dim in group if constant_index(sizes[dim]) != 1), group[-1])
        if not all(are_equal(offsets[dim], 0) and are_equal(sizes[dim], extents[dim]) for dim in group if dim > first):
            return None
    starts, lengths = list[Index](), list[Index]()
    for group in source.groups:
        digits, basis = [index_value(offsets[dim]) for dim in group], [extents[dim] for dim in group]
        starts.append(AffineLinearizeIndexOp.with_basis(digits, basis, disjoint=True).linear_index)
        length = _product([sizes[dim] for dim in group])
        lengths.append(index_value(length) if DYNAMIC in static_indices([sizes[dim] for dim in group]) else length)
    part = ExtractSliceOp.of_slice(source.src, Slice.at(starts, lengths))
    return ExpandShapeOp.of_sizes(op.result.type, part.result, source.groups, sizes)


def _box_of_range(offset: Index, size: Index, extents: Sequence[int]) -> list[tuple[Index, Index]]:
    """The offset and size in each of some dimensions, which together make a range of their collapsed one."""
    long = [dim for dim, extent in enumerate(extents) if extent != 1] or [0]
    if len(long) == 1:
        return [(offset, size) if dim == long[0] else (0, 1) for dim in range(len(extents))]
    start, length = static_indices(fold_indices([offset, size]))
    if min(start, *extents[1:]) < 0 or length <= 0 or 0 in extents:
        raise NoMatchError("expected a static range of static dimensions")
    box: list[tuple[Index, Index]] = []
    for extent in reversed(extents[1:]):
        start, digit = divmod(start, extent)
        if digit + length > extent and (digit or length % extent):
            raise NoMatchError("the range is not a box")
        box.append((digit, min(length, extent)))
        length = max(length // extent, 1)
    return [(start, length), *reversed(box)]


@pattern(group=BUBBLE_UP_SLICES)
def slice_of_collapse(op: ExtractSliceOp, source: CollapseShapeOp) -> Rewritten:
    """extract_slice(collapse(x)) → collapse(extract_slice(x)), where each range is a box in its group"""
    (offsets, sizes, _), shape = _plain_slice(op), source.src.type.shape
    boxes = map(_box_of_range, offsets, sizes, [[shape[dim] for dim in group] for group in source.groups])
    ranges = [pair for box in boxes for pair in box]
    if not ranges:
        return None
    part = ExtractSliceOp.of_slice(source.src, Slice.at([at for at, _ in ranges], [size for _, size in ranges]))
    type = with_shape(op.result.type, collapse_sizes(part.result.type.shape, source.groups))
    return cast_to(op.result.type, CollapseShapeOp(type, part, source.groups).result)
