"""Transfers along the last dimensions of a memref become transfers of lower rank, on a view of it."""

import math
from collections.abc import Sequence

import dialect_arith as arith
import dialect_memref as memref
from dialect_shaping import Slice, index_value
from dialect_vector.analysis import are_zero
from dialect_vector.layout_ops import bit_width
from dialect_vector.lowering.building import configured, reshape
from dialect_vector.lowering.transfers import holds_scalars, memref_of, read, write
from dialect_vector.mask_ops import CreateMaskOp, MaskOp
from dialect_vector.shapes import UNIT, Dim, dims_of, mask_type
from dialect_vector.transfer_ops import TransferOp, TransferReadOp, TransferWriteOp
from dialecta.dialects.ext import constant_index
from dialecta.ir import (
    DYNAMIC,
    AffineDimExpr,
    AffineMap,
    AffineMapAttr,
    AffineSymbolExpr,
    InsertionPoint,
    MemRefType,
    OpResult,
    Value,
)
from dialecta.rewrite import NoMatchError, PatternGroup, folded, pattern

DROP_TRANSFER_UNIT_DIMS = PatternGroup("drop-transfer-unit-dims")
"""For transfers from the origin: all the memref's dimensions of size 1."""
DROP_INNERMOST_TRANSFER_UNIT_DIMS = PatternGroup("drop-innermost-transfer-unit-dims")
_FLATTEN = PatternGroup("flatten-transfers")


def flatten_transfers(row_bits: float = math.inf) -> PatternGroup:
    """A contiguous transfer becomes one of rank 1, unless its rows have that many bits already."""
    return configured(_FLATTEN, row_bits=row_bits)


def _base_type(op: TransferOp) -> tuple[MemRefType, Sequence[int]]:
    """The memref's type and strides, for a transfer that these patterns apply to."""
    type = op.base.type
    layout = memref.strided_layout(type) if isinstance(type, MemRefType) else None
    if layout is None or not op.is_minor_identity or not holds_scalars(op):
        raise NoMatchError("it does not run along the last dimensions of a strided memref")
    return MemRefType(type), layout.strides


def _reshaped_mask(mask: Value, dims: Sequence[Dim]) -> Value:
    old = dims_of(mask.type)
    if isinstance(mask.owner, CreateMaskOp) and [dim for dim in old if dim != UNIT] == dims:
        bounds = list(zip(mask.owner.operands, old, strict=True))
        if all(constant_index(bound) == 1 for bound, dim in bounds if dim == UNIT):
            return CreateMaskOp(mask_type(dims, mask.type), [bound for bound, dim in bounds if dim != UNIT]).result
    return reshape(mask, dims)


def _around(op: TransferOp) -> InsertionPoint:
    return InsertionPoint(op if op.masking_op is None else op.masking_op.this_op)


def _move_to(op: TransferOp, view: Value, indices: Sequence[Value], dims: Sequence[Dim], flags: Sequence[bool]) -> bool:
    """Replaces the transfer with one of the same elements along the last dimensions of `view`."""
    masking, along = op.masking_op, range(len(indices) - len(dims), len(indices))
    own, outer = (
        None if mask is None else _reshaped_mask(mask, dims or [UNIT])
        for mask in (op.mask, None if masking is None else masking.mask_value)
    )
    if isinstance(op, TransferReadOp):
        moved = OpResult(read(view, indices, along, flags, own, dims, op.padding)).owner
    else:
        moved = write(view, indices, along, flags, own, reshape(op.operands[0], dims))
    results = (moved if outer is None else MaskOp.around(moved, outer)).results
    replaced = op if masking is None else masking.this_op
    replaced.replace_with([reshape(result, dims_of(op.vector_type)) for result in results])
    return True


def _whole(base: Value[MemRefType]) -> Slice:
    return Slice([0] * base.type.rank, memref.mixed_sizes(base), [1] * base.type.rank)


def _with_plainest_layout(type: MemRefType) -> MemRefType:
    """As upstream has it: no layout if the elements are in order, or else an affine map if the strides are static."""
    (strides, offset), plain = type.get_strides_and_offset(), MemRefType.get(type.shape, type.element_type)
    if DYNAMIC in strides or (strides, offset) == ([1], 0):
        return type
    layout = None
    if (strides, offset) != plain.get_strides_and_offset():
        terms = [AffineDimExpr.get(dim) * stride for dim, stride in enumerate(strides)]
        if not terms:
            return type
        distance = sum(terms[1:], terms[0]) + (AffineSymbolExpr.get(0) if offset == DYNAMIC else offset)
        layout = AffineMapAttr.get(AffineMap.get(type.rank, int(offset == DYNAMIC), [distance]))
    return MemRefType.get(type.shape, type.element_type, layout, type.memory_space)


@pattern(group=DROP_TRANSFER_UNIT_DIMS)
def drop_all_unit_dims(op: TransferReadOp | TransferWriteOp) -> bool | None:
    type, _ = _base_type(op)
    dropped = {dim for dim, size in enumerate(type.shape) if size == 1}
    if (
        not dropped
        or not are_zero(op.indices)
        or [dim == UNIT for dim in op.accessed_sizes] != [size == 1 for size in type.shape]
    ):
        return None
    if op.masking_op is not None and len(op.masking_op.this_op.operands) > 1:
        return None
    kept = [(dim, flag) for dim, flag in zip(dims_of(op.vector_type), op.in_bounds_flags, strict=True) if dim != UNIT]
    with _around(op):
        whole = _whole(memref_of(op))
        view = memref.SubViewOp(
            _with_plainest_layout(memref.subview_type(type, whole, dropped)), op.base, **whole.fields()
        )
        return _move_to(op, view.result, op.indices[: len(kept)], [dim for dim, _ in kept], [flag for _, flag in kept])


@pattern(group=DROP_INNERMOST_TRANSFER_UNIT_DIMS)
def drop_innermost_unit_dims(op: TransferReadOp | TransferWriteOp) -> bool | None:
    (type, strides), dims, flags = _base_type(op), dims_of(op.vector_type), op.in_bounds_flags
    innermost = zip(dims[::-1], flags[::-1], type.shape[::-1], strides[::-1], strict=False)
    count = [*[facts == (UNIT, True, 1, 1) for facts in innermost], False].index(False)
    if not count or len(dims) < 2 or op.is_masked:
        return None
    view = memref.subview_of(memref_of(op), _whole(memref_of(op)), set(range(type.rank - count, type.rank)))
    return _move_to(op, view.result, op.indices[:-count], dims[:-count], flags[:-count])


@pattern(group=_FLATTEN)
def flatten_transfer(op: TransferReadOp | TransferWriteOp, *, row_bits: float) -> bool | None:
    (type, strides), vector = _base_type(op), op.vector_type
    if vector.rank < 2 or vector.scalable or op.is_masked or not all(op.in_bounds_flags):
        return None
    if vector.shape[-1] * bit_width(vector.element_type) >= row_bits:
        return None
    rank = vector.rank - [*[size == 1 for size in vector.shape[:-1]], False].index(False)
    first, inner = type.rank - rank, vector.shape[vector.rank - rank + 1 :]
    if type.shape[first + 1 :] != inner or list(strides[first:]) != [math.prod(inner[dim:]) for dim in range(rank)]:
        return None
    groups, view = [*[[dim] for dim in range(first)], list(range(first, type.rank))], op.base
    if (collapsed := memref.collapsed_type(type, groups)) is None:
        return None
    if rank > 1:
        view = memref.CollapseShapeOp(collapsed, op.base, groups).result
    # The inner indices are 0, since the vector fills those dimensions and is in bounds.
    start = folded(arith.MulIOp(op.indices[first], index_value(math.prod(inner))))[0]
    return _move_to(op, view, [*op.indices[:first], start], [Dim(vector.num_elements)], [True])
