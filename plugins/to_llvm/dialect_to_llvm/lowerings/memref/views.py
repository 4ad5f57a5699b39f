"""Views: new descriptors of the same buffer."""

from collections.abc import Sequence

import dialect_llvm as llvm
from dialect_llvm import ICmpPredicate as ICmp
from dialect_memref import CollapseShapeOp, ExpandShapeOp, ReinterpretCastOp, SubViewOp, TransposeOp, ViewOp
from dialect_to_llvm.descriptors import MemRefDescriptor, UnrankedMemRefDescriptor
from dialect_to_llvm.indices import Index, IndexArithmetic
from dialect_to_llvm.lowerings.memref.operands import descriptor_of, mixed, ranked
from dialecta.ir import DYNAMIC, AffineDimExpr, MemRefType, Operation, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, PatternGroup, conversion

PATTERNS = PatternGroup("memref-views-to-llvm")


def _view(
    source: MemRefDescriptor | UnrankedMemRefDescriptor,
    type: MemRefType,
    offset: Index,
    sizes: Sequence[Index],
    strides: Sequence[Index],
) -> Value:
    pointers = source.allocated(), source.aligned()
    return MemRefDescriptor.build(source.converter, type, *pointers, offset, sizes, strides).value


def _slice(op: SubViewOp | ReinterpretCastOp) -> tuple[list[Index], list[Index], list[Index]]:
    return mixed(op.static_offsets, op.offsets), mixed(op.static_sizes, op.sizes), mixed(op.static_strides, op.strides)


@conversion(PATTERNS)
def lower_reinterpret_cast(op: ReinterpretCastOp, adaptor: ReinterpretCastOp, rewriter: Rewriter) -> Value:
    rewriter.convert_type(op.result.type)
    offsets, sizes, strides = _slice(adaptor)
    return _view(descriptor_of(op.source, rewriter), op.result.type, offsets[0], sizes, strides)


@conversion(PATTERNS)
def lower_subview(op: SubViewOp, adaptor: SubViewOp, rewriter: Rewriter) -> Value:
    rewriter.convert_type(op.result.type)
    source, dropped, (offsets, sizes, steps) = ranked(op.source, rewriter), op.dropped_dims, _slice(adaptor)
    indices, strides = source.indices, source.strides()
    offset = indices.add(source.offset(), indices.dot(offsets, strides))
    kept = [dimension for dimension in range(source.type.rank) if dimension not in dropped]
    scaled = [indices.multiply(strides[dimension], steps[dimension]) for dimension in kept]
    return _view(source, op.result.type, offset, [sizes[dimension] for dimension in kept], scaled)


@conversion(PATTERNS)
def lower_transpose(op: TransposeOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    source, order = ranked(op.in_, rewriter), [AffineDimExpr(item).position for item in op.permutation.value.results]
    sizes, strides = ([entries[dimension] for dimension in order] for entries in (source.sizes(), source.strides()))
    return _view(source, op.result.type, source.offset(), sizes, strides)


@conversion(PATTERNS)
def lower_expand_shape(op: ExpandShapeOp, adaptor: ExpandShapeOp, rewriter: Rewriter) -> Value:
    source, sizes = ranked(op.src, rewriter), mixed(op.static_output_shape, adaptor.output_shape)
    strides = [
        stride
        for group, innermost in zip(op.groups, source.strides(), strict=True)
        for stride in source.indices.row_major_strides([sizes[dimension] for dimension in group], innermost)
    ]
    return _view(source, op.result.type, source.offset(), sizes, strides or [1] * len(sizes))


def _collapsed_stride(indices: IndexArithmetic, sizes: Sequence[Index], strides: Sequence[Index]) -> Index:
    """That of the innermost dimension with more than one element: the stride of a unit dimension means nothing."""
    collapsed = strides[0]
    for size, stride in zip(sizes[1:], strides[1:], strict=True):
        if isinstance(size, Value):
            is_unit = llvm.ICmpOp(ICmp.eq, size, indices.value(1)).res
            collapsed = llvm.SelectOp(is_unit, indices.value(collapsed), indices.value(stride)).res
        elif size != 1:
            collapsed = stride
    return collapsed


@conversion(PATTERNS)
def lower_collapse_shape(op: CollapseShapeOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    source, type = ranked(op.src, rewriter), op.result.type
    old_sizes, old_strides, sizes, strides = source.sizes(), source.strides(), [], []
    for group, known in zip(op.groups, type.get_strides_and_offset()[0], strict=True):
        span = slice(group[0], group[-1] + 1)
        sizes.append(source.indices.product(old_sizes[span]))
        strides.append(
            _collapsed_stride(source.indices, old_sizes[span], old_strides[span]) if known == DYNAMIC else known
        )
    return _view(source, type, source.offset(), sizes, strides)


@conversion(PATTERNS)
def lower_view(op: ViewOp, adaptor: ViewOp, rewriter: Rewriter) -> Value:
    source, type = ranked(op.source, rewriter), op.result.type
    rewriter.convert_type(type)
    sizes, first = (
        mixed(type.shape, adaptor.sizes),
        llvm.GEPOp.into(source.aligned(), source.element_type, adaptor.byte_shift).res,
    )
    strides = source.indices.row_major_strides(sizes)
    return MemRefDescriptor.build(source.converter, type, source.allocated(), first, 0, sizes, strides).value
