"""Moves index arithmetic between views and the ops that access them, for any `IndexedAccessOpInterface`."""

from collections.abc import Sequence

from dialect_affine import (
    Access,
    AffineDelinearizeIndexOp,
    AffineLinearizeIndexOp,
    folded_apply,
    folded_max,
    is_valid_symbol,
)
from dialect_memref import (
    AllocaOp,
    AllocOp,
    CollapseShapeOp,
    ExpandShapeOp,
    ExtractStridedMetadataOp,
    Layout,
    ReinterpretCastOp,
    SubViewOp,
    cast_to,
    layout_of,
    strided_layout,
    subview_of,
    subview_type,
    view_type,
)
from dialect_memref.passes.strided_metadata import product, row_major_strides, strided_sum
from dialect_shaping import Slice, index_value, static_indices
from dialect_shaping.accesses import IndexedAccessOpInterface
from dialecta.dialects import ext
from dialecta.dialects.ext import Index, Rewritten, pattern
from dialecta.ir import DYNAMIC, AffineExpr, InsertionPoint, MemRefType, Value
from dialecta.passmanager import GreedyPass
from dialecta.rewrite import Pattern, PatternGroup

FOLD_ALIAS_OPS = PatternGroup("fold-memref-alias-ops")
EXTRACT_ADDRESS_COMPUTATIONS = PatternGroup("extract-address-computations")
FLATTEN = PatternGroup("flatten-memref")


def _kept_dims(view: SubViewOp) -> list[int]:
    dropped = view.dropped_dims
    return [dimension for dimension in range(view.source.type.rank) if dimension not in dropped]


def _in_source(view: SubViewOp, indices: Sequence[Index]) -> list[Index]:
    """Builds the indices in the source of an element of the subview."""
    positions, _, steps = view.slice
    for dimension, index in zip(_kept_dims(view), indices, strict=True):
        positions[dimension] = strided_sum(positions[dimension], [index], [steps[dimension]])
    return positions


def _through_subview(access: IndexedAccessOpInterface, view: SubViewOp) -> bool:
    kept, steps = _kept_dims(view), view.mixed_strides
    dims = {dimension: kept[dimension] for dimension in access.spanned_dims}
    # A product of two values is affine only if one of them is fixed, which an op without plain indices relies on.
    is_affine = access.plain_indices is not None or all(map(is_valid_symbol, view.strides))
    if any(ext.constant_index(steps[dimension]) != 1 for dimension in dims.values()) or not is_affine:
        return False
    if not access.can_access(view.source.type, dims, [*view.offsets, *view.strides]):
        return False
    access.redirect(view.source, [*map(index_value, _in_source(view, access.build_indices()))], dims)
    return True


def _through_expansion(access: IndexedAccessOpInterface, view: ExpandShapeOp) -> bool:
    groups, sizes = view.groups, view.mixed_output_shape
    innermost = {group[-1]: dimension for dimension, group in enumerate(groups)}
    dims = {dimension: innermost[dimension] for dimension in access.spanned_dims if dimension in innermost}
    if len(dims) < len(access.spanned_dims) or not access.can_access(view.src.type, dims, list(view.output_shape)):
        return False
    old, indices = access.build_indices(), []
    for group in groups:
        digits, basis = [old[dimension] for dimension in group], [sizes[dimension] for dimension in group]
        # A block that is masked off may start anywhere.
        linear = AffineLinearizeIndexOp.with_basis(digits, basis, not dims).linear_index if group[1:] else digits[0]
        indices.append(linear)
    access.redirect(view.src, indices, dims)
    return True


def _through_collapse(access: IndexedAccessOpInterface, view: CollapseShapeOp) -> bool:
    groups, source = view.groups, view.src.type
    dims = {dimension: groups[dimension][-1] for dimension in access.spanned_dims}
    for dimension, last in dims.items():
        # The stride of a dimension of size 1 need not be that of its group.
        has_other_stride = source.shape[last] in (1, DYNAMIC) and not source.has_identity_layout
        if len(groups[dimension]) > 1 and (has_other_stride or not access.may_cross_rows):
            return False
    if 0 in source.shape:
        return False
    metadata = ExtractStridedMetadataOp(view.src, ip=InsertionPoint(view))
    sizes = metadata.known_slice.sizes
    if not access.can_access(source, dims, [size for size in sizes if not isinstance(size, int)]):
        metadata.erase()
        return False
    indices: list[Value] = [] if groups else [index_value(0)] * source.rank
    for group, index in zip(groups, access.build_indices(), strict=True):
        basis = [sizes[dimension] for dimension in group]
        indices += AffineDelinearizeIndexOp.with_basis(index, basis).multi_index if group[1:] else [index]
    access.redirect(view.src, indices, dims)
    return True


def _access_of(op: object) -> IndexedAccessOpInterface | None:
    access = IndexedAccessOpInterface.of(op)
    return access if access is not None and isinstance(access.accessed_buffer.type, MemRefType) else None


@pattern(group=FOLD_ALIAS_OPS)
def access_of_view(op: IndexedAccessOpInterface) -> Rewritten:
    """load(view(x), i) → load(x, j), for a subview or a reshape and any access"""
    access = _access_of(op)
    if access is None or access.is_clipped:
        return None
    view = access.accessed_buffer.owner
    if isinstance(view, SubViewOp):
        return _through_subview(access, view)
    if isinstance(view, ExpandShapeOp):
        return _through_expansion(access, view)
    return isinstance(view, CollapseShapeOp) and _through_collapse(access, view)


@pattern(group=FOLD_ALIAS_OPS)
def subview_of_subview(op: SubViewOp, source: SubViewOp) -> Rewritten:
    """subview(subview(x)) → subview(x)"""
    kept, outer = _kept_dims(source), op.slice
    _, sizes, steps = source.slice
    for dimension, size, step in zip(kept, outer.sizes, outer.strides, strict=True):
        sizes[dimension], steps[dimension] = size, product([steps[dimension], step])
    merged = Slice(_in_source(source, outer.offsets), sizes, steps)
    if merged.out_of_bounds(source.source.type.shape):  # constants show that it can never run
        merged = Slice([*map(index_value, merged.offsets)], sizes, steps)
    dropped = source.dropped_dims | {kept[dimension] for dimension in op.dropped_dims}
    return cast_to(op.result.type, subview_of(source.source, merged, dropped).result)


@pattern(group=EXTRACT_ADDRESS_COMPUTATIONS)
def access_at_start(op: IndexedAccessOpInterface) -> Rewritten:
    """load(x, i) → load(subview(x, i), 0)"""
    access = _access_of(op)
    indices = None if access is None or access.may_cross_rows else access.plain_indices
    if access is None or indices is None or all(ext.constant_index(index) == 0 for index in indices):
        return None
    buffer, dims = access.accessed_buffer, {dimension: dimension for dimension in access.spanned_dims}
    if strided_layout(type := MemRefType(buffer.type)) is None or not access.can_access(type, dims, []):
        return None
    part = Slice.at(indices)
    if dims:
        sizes, rest = (
            ExtractStridedMetadataOp(buffer).known_slice.sizes,
            AffineExpr.get_symbol(0) - AffineExpr.get_symbol(1),
        )
        part = Slice.at(indices, [folded_apply(rest, pair) for pair in zip(sizes, indices, strict=True)])
    if part.folded().out_of_bounds(type.shape) or any(isinstance(size, int) and size < 0 for size in part.sizes):
        part = Slice.at(indices, [*map(index_value, part.sizes)])
    else:
        part = part.folded()
    access.redirect(
        SubViewOp(subview_type(type, part), buffer, **part.fields()).result, [index_value(0)] * len(indices), dims
    )
    return True


def _extent(sizes: Sequence[Index], strides: Sequence[Index]) -> Index:
    """Builds the number of elements from the first to the last, or a few more."""
    pairs = list(zip(static_indices(sizes), static_indices(strides), strict=True))
    if not any(DYNAMIC in pair for pair in pairs):
        interleaved = 1 + sum((size - 1) * stride for size, stride in pairs)
        return max(interleaved, *[size * stride for size, stride in pairs])
    symbols = [*map(AffineExpr.get_symbol, range(2 * len(sizes)))]
    spans = [stride * size for stride, size in zip(symbols[::2], symbols[1::2], strict=True)]
    return folded_max(spans, [each for pair in zip(strides, sizes, strict=True) for each in pair])


def _can_flatten(type: MemRefType) -> bool:
    layout = strided_layout(type)
    return type.rank > 1 and layout is not None and all(stride == DYNAMIC or stride >= 0 for stride in layout.strides)


@pattern(group=FLATTEN)
def flatten_access(op: IndexedAccessOpInterface) -> Rewritten:
    """load(x, i, j) → load(x as one dimension, i * stride + j)"""
    access = _access_of(op)
    if access is None or access.is_clipped or (indices := access.plain_indices) is None:
        return None
    buffer, type = access.accessed_buffer, MemRefType(access.accessed_buffer.type)
    dims = dict.fromkeys(access.spanned_dims, 0)
    if not _can_flatten(type) or any(each != type.rank - 1 or layout_of(type).strides[-1] != 1 for each in dims):
        return None
    if not access.can_access(view_type(type, [DYNAMIC]), dims, []):
        return None
    offsets, sizes, strides = ExtractStridedMetadataOp(buffer).known_slice
    index, flat = strided_sum(0, indices, strides), Slice(offsets, [_extent(sizes, strides)], [1])
    flat_type = view_type(type, static_indices(flat.sizes), Layout([1], *static_indices(offsets)))
    access.redirect(ReinterpretCastOp(flat_type, buffer, **flat.fields()).result, [index_value(index)], dims)
    return True


@pattern(group=FLATTEN)
def flatten_allocation(op: AllocOp | AllocaOp) -> Rewritten:
    """alloc → reinterpret_cast(alloc of one dimension)"""
    old = op.memref.type
    if not _can_flatten(old) or op.symbolOperands or not (old.has_identity_layout or old.has_static_shape):
        return None
    sizes, (static_strides, offset) = ext.merge_indices(old.shape, op.dynamicSizes), layout_of(old)
    if offset < 0:
        return None
    strides = row_major_strides(sizes) if old.has_identity_layout else list[Index](static_strides)
    extent = product(sizes) if old.has_identity_layout else strided_sum(offset, [_extent(sizes, strides)], [1])
    shape, dynamic = ext.split_indices([extent])
    flat = type(op)(view_type(old, shape, Layout([1], 0)), dynamic, [], alignment=op.alignment)
    return ReinterpretCastOp(old, flat.with_attributes_of(op), **Slice([offset], sizes, strides).fields())


class _AccessPass(GreedyPass):
    dependent_dialects = ("affine", "arith", "memref")


class FoldMemRefAliasOpsPass(_AccessPass, name="fold-memref-alias-ops"):
    """Makes loads, stores and subviews use what their buffer is a subview or a reshape of."""

    groups = (FOLD_ALIAS_OPS,)


class AffineFoldMemRefAliasOpsPass(_AccessPass, name="affine-fold-memref-alias-ops"):
    """The same, for the loads and stores of the affine dialect alone."""

    title = "AffineFoldMemRefAliasOps"
    groups = ([Pattern(access_of_view.__name__, Access, access_of_view, 1)],)


class FlattenMemrefsPass(_AccessPass, name="flatten-memref"):
    """Makes loads, stores and allocations use buffers of one dimension."""

    groups = (FLATTEN,)
