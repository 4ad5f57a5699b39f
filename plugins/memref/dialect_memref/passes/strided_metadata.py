"""Spells views out as arithmetic on offsets, sizes and strides."""

import functools
from collections.abc import Iterable, Sequence

from dialect_affine import folded_apply
from dialect_arith import CmpIOp, CmpIPredicate, IndexCastOp, MulIOp, SelectOp
from dialect_memref import (
    AllocaOp,
    AllocOp,
    AssumeAlignmentOp,
    CastOp,
    CollapseShapeOp,
    ExpandShapeOp,
    ExtractAlignedPointerAsIndexOp,
    ExtractStridedMetadataOp,
    GetGlobalOp,
    LoadOp,
    MemorySpaceCastOp,
    ReinterpretCastOp,
    ReshapeOp,
    SubViewOp,
    known_metadata,
    layout_of,
    strided_layout,
)
from dialect_shaping import Slice, index_value, static_product
from dialecta.dialects import ext
from dialecta.dialects.ext import Index, Rewritten, pattern
from dialecta.ir import DYNAMIC, AffineExpr, IndexType, MemRefType, Operation, Value
from dialecta.passmanager import GreedyPass, Pass
from dialecta.rewrite import FrozenRewritePatternSet, PatternGroup, walk_and_apply_patterns

EXPAND_STRIDED_METADATA = PatternGroup("expand-strided-metadata")
EXPAND_OPS = PatternGroup("memref-expand")


def product(factors: Iterable[Index]) -> Index:
    """Builds a product as affine arithmetic."""

    def multiply(first: Index, second: Index) -> Index:
        if isinstance(first, int) and isinstance(second, int):
            return static_product((first, second))
        if 1 in (first, second):
            return second if first == 1 else first
        return folded_apply(AffineExpr.get_symbol(0) * AffineExpr.get_symbol(1), [first, second])

    return functools.reduce(multiply, [1, *factors])


def strided_sum(start: Index, indices: Sequence[Index], strides: Sequence[Index]) -> Index:
    """Builds `start` plus each index times its stride."""
    first, count = AffineExpr.get_symbol(0), len(indices)

    def make_total() -> AffineExpr:
        return sum(
            [AffineExpr.get_symbol(2 * at + 1) * AffineExpr.get_symbol(2 * at + 2) for at in range(count)], first
        )

    total = first.context.cached((strided_sum, count), make_total)
    return folded_apply(total, [start, *[each for pair in zip(indices, strides, strict=True) for each in pair]])


def row_major_strides(sizes: Sequence[Index], innermost: Index = 1) -> list[Index]:
    """Builds the strides of elements that follow each other, `innermost` apart."""
    strides = [innermost][: len(sizes)]
    for size in reversed(sizes[1:]):
        strides.insert(0, product([size, strides[0]]))
    return strides


def _reinterpreted(op: SubViewOp | ExpandShapeOp | CollapseShapeOp, base: Value, metadata: Slice) -> ReinterpretCastOp:
    return ReinterpretCastOp(op.result.type, base, **known_metadata(op.result.type, metadata).fields())


@pattern(group=EXPAND_STRIDED_METADATA)
def expand_subview(op: SubViewOp) -> Rewritten:
    source, (offsets, sizes, steps), dropped = ExtractStridedMetadataOp(op.source), op.slice, op.dropped_dims
    (offset,), _, strides = source.known_slice
    kept = [dimension for dimension in range(len(sizes)) if dimension not in dropped]
    scaled = [product([steps[dimension], strides[dimension]]) for dimension in kept]
    metadata = Slice([strided_sum(offset, offsets, strides)], [sizes[dimension] for dimension in kept], scaled)
    return _reinterpreted(op, source.base_buffer, metadata)


@pattern(group=EXPAND_STRIDED_METADATA)
def expand_expansion(op: ExpandShapeOp) -> Rewritten:
    source, shape, sizes = ExtractStridedMetadataOp(op.src), op.result.type.shape, op.mixed_output_shape
    offsets, wholes, old_strides = source.known_slice
    strides: list[Index] = [] if op.groups else [1] * len(shape)
    for group, whole, stride in zip(op.groups, wholes, old_strides, strict=True):
        dynamic = [dimension for dimension in group if shape[dimension] == DYNAMIC]
        others = static_product([shape[dimension] for dimension in group if shape[dimension] != DYNAMIC])
        if len(dynamic) == 1 and others:
            sizes[dynamic[0]] = folded_apply(AffineExpr.get_floor_div(AffineExpr.get_symbol(0), others), [whole])
        strides += row_major_strides([sizes[dimension] for dimension in group], stride)
    return _reinterpreted(op, source.base_buffer, Slice(offsets, sizes, strides))


def _collapsed_stride(sizes: Sequence[Index], strides: Sequence[Index]) -> Index:
    """That of the innermost dimension whose size is not 1. The stride of such a dimension may be anything."""
    candidates = [(size, stride) for size, stride in zip(sizes, strides, strict=True) if size != 1]
    chosen = candidates[0][1] if candidates else strides[-1]
    for size, stride in candidates[1:]:
        if isinstance(size, int) or stride == chosen:
            chosen = stride
        else:
            is_unit = CmpIOp(CmpIPredicate.eq, size, index_value(1))
            chosen = SelectOp(is_unit, index_value(chosen), index_value(stride)).result
    return chosen


@pattern(group=EXPAND_STRIDED_METADATA)
def expand_collapse(op: CollapseShapeOp) -> Rewritten:
    source, strides = ExtractStridedMetadataOp(op.src), list[Index]()
    offsets, old_sizes, old_strides = source.known_slice
    for group, static in zip(op.groups, layout_of(op.result.type).strides, strict=True):
        part = slice(group[0], group[-1] + 1)
        if static != DYNAMIC or op.src.type.has_identity_layout:
            strides.append(old_strides[group[-1]])
        else:
            strides.append(_collapsed_stride(old_sizes[part], old_strides[part]))
    sizes = [product([old_sizes[dimension] for dimension in group]) for group in op.groups]
    return _reinterpreted(op, source.base_buffer, Slice(offsets, sizes, strides))


def _values(base: Value, metadata: Slice) -> list[Value]:
    return [base, *[index_value(index) for part in metadata for index in part]]


def _is_strided(value: Value) -> bool:
    return isinstance(value.type, MemRefType) and strided_layout(value.type) is not None


@pattern(group=EXPAND_STRIDED_METADATA)
def metadata_of_allocation(op: ExtractStridedMetadataOp, source: AllocOp | AllocaOp | GetGlobalOp) -> Rewritten:
    buffer, type = op.source, op.source.type
    if not type.has_identity_layout:
        return None
    sizes = ext.merge_indices(type.shape, source.operands)
    base = ReinterpretCastOp(op.base_buffer.type, buffer, **Slice([0], [], []).fields()).result if sizes else buffer
    return _values(base, Slice([0], sizes, row_major_strides(sizes)))


@pattern(group=EXPAND_STRIDED_METADATA)
def metadata_of_reinterpretation(op: ExtractStridedMetadataOp, source: ReinterpretCastOp) -> Rewritten:
    if not _is_strided(source.source):
        return None
    return _values(ExtractStridedMetadataOp(source.source).base_buffer, source.slice)


@pattern(group=EXPAND_STRIDED_METADATA)
def metadata_of_same_view(
    op: ExtractStridedMetadataOp, source: CastOp | AssumeAlignmentOp | MemorySpaceCastOp
) -> Rewritten:
    if not _is_strided(source.operands[0]):
        return None
    inner = ExtractStridedMetadataOp(source.operands[0])
    base: Value = inner.base_buffer
    if base.type is not op.base_buffer.type:
        base = MemorySpaceCastOp(op.base_buffer.type, base).dest
    return _values(base, known_metadata(op.source.type, inner.known_slice))


@pattern(group=EXPAND_STRIDED_METADATA)
def metadata_of_base(op: ExtractStridedMetadataOp, source: ExtractStridedMetadataOp) -> Rewritten:
    return [source.base_buffer, index_value(0)]


@pattern(group=EXPAND_STRIDED_METADATA)
def address_of_view(
    op: ExtractAlignedPointerAsIndexOp, source: ReinterpretCastOp | CastOp | ExtractStridedMetadataOp
) -> Rewritten:
    """`memref.view` is not among these, as it moves the aligned pointer."""
    op.source = source.source
    return True


@pattern(group=EXPAND_OPS)
def expand_reshape(op: ReshapeOp) -> Rewritten:
    """reshape(x, shape) → reinterpret_cast(x), if the rank is known"""
    type, sizes, strides = op.result.type, list[Index](), list[Index]([1])
    if not isinstance(type, MemRefType):
        return None
    for dimension, static in reversed(list(enumerate(type.shape))):
        size: Index = static
        if static == DYNAMIC:
            size = LoadOp(op.shape, [index_value(dimension)]).result
            size = size if isinstance(size.type, IndexType) else IndexCastOp(IndexType.get(), size).out
        sizes.insert(0, size)
        if dimension and isinstance(inner := strides[0], int) and isinstance(size, int):
            strides.insert(0, inner * size)
        elif dimension:
            strides.insert(0, MulIOp(index_value(strides[0]), index_value(size)).result)
    return ReinterpretCastOp(type, op.source, **Slice([0], sizes, strides[: type.rank]).fields())


class ExpandStridedMetadataPass(GreedyPass, name="expand-strided-metadata"):
    """Makes subviews and reshapes affine arithmetic and a `reinterpret_cast`."""

    dependent_dialects = ("affine", "arith", "memref")
    groups = (EXPAND_STRIDED_METADATA,)


class ExpandOpsPass(Pass, name="memref-expand"):
    """Makes each `memref.reshape` to a known rank a `reinterpret_cast`."""

    dependent_dialects = ("arith", "memref")

    def run(self, op: Operation) -> None:
        walk_and_apply_patterns(op, FrozenRewritePatternSet.of(EXPAND_OPS, op.context))
