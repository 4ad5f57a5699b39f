"""Transfers lose their permutations and bounds checks, and become loads and stores."""

from collections.abc import Sequence
from typing import cast

import dialect_arith as arith
import dialect_memref as memref
import dialect_tensor as tensor
from dialect_shaping import index_value
from dialect_vector.lowering.building import broadcast, configured, extract, reorder, transpose
from dialect_vector.mask_ops import CreateMaskOp
from dialect_vector.memory_ops import LoadOp, MaskedLoadOp, MaskedStoreOp, StoreOp, has_unit_last_stride
from dialect_vector.shapes import UNIT, Dim, dims_of, mask_type, vector_type
from dialect_vector.transfer_ops import TransferOp, TransferReadOp, TransferWriteOp
from dialecta.ir import (
    AffineConstantExpr,
    AffineDimExpr,
    AffineMap,
    AffineMapAttr,
    ArrayAttr,
    BoolAttr,
    MemRefType,
    Operation,
    ShapedType,
    Value,
    VectorType,
)
from dialecta.rewrite import PatternGroup, folded, pattern

LOWER_PERMUTATION_MAPS = PatternGroup("lower-permutation-maps")
"""A transfer runs along the last dimensions of its base, in order. Transposes and broadcasts do the rest."""
MASK_OUT_OF_BOUNDS_LANES = PatternGroup("mask-out-of-bounds-lanes")
_TO_LOADS_AND_STORES = PatternGroup("transfers-to-loads-and-stores")

BaseDims = Sequence[int | None]


def lower_transfers(max_rank: int = 1) -> PatternGroup:
    """Transfers that are contiguous and in bounds become loads and stores."""
    return configured(_TO_LOADS_AND_STORES, max_rank=max_rank)


def _attributes(base: Value, along: BaseDims, in_bounds: Sequence[bool]) -> tuple[AffineMapAttr, ArrayAttr]:
    """A transfer's `permutation_map` and `in_bounds`, which all the rows of one that is unrolled share."""

    def build() -> tuple[AffineMapAttr, ArrayAttr]:
        results = [AffineConstantExpr.get(0) if dim is None else AffineDimExpr.get(dim) for dim in along]
        map = AffineMap.get(ShapedType(base.type).rank, 0, results)
        return AffineMapAttr.get(map), ArrayAttr.get([BoolAttr.get(flag) for flag in in_bounds])

    return base.context.cached((_attributes, base.type, tuple(along), *in_bounds), build)


def read(
    base: Value,
    indices: Sequence[Value],
    along: BaseDims,
    in_bounds: Sequence[bool],
    mask: Value | None,
    dims: Sequence[Dim],
    padding: Value,
) -> Value:
    """Builds a `transfer_read` of a base that holds scalars."""
    map, flags = _attributes(base, along, in_bounds)
    return TransferReadOp(vector_type(dims, padding.type), base, indices, map, padding, flags, mask).vector


def write(
    base: Value,
    indices: Sequence[Value],
    along: BaseDims,
    in_bounds: Sequence[bool],
    mask: Value | None,
    vector: Value,
) -> TransferWriteOp:
    """Builds a `transfer_write`, which has a result if the base is a tensor."""
    result = None if isinstance(base.type, MemRefType) else base.type
    return TransferWriteOp(result, vector, base, indices, *_attributes(base, along, in_bounds), mask)


def memref_of(op: TransferOp) -> Value[MemRefType]:
    """The base, of a transfer that is known to access a memref."""
    return cast("Value[MemRefType]", op.base)


def size_of(base: Value, dim: int) -> Value:
    kind = memref.DimOp if isinstance(base.type, MemRefType) else tensor.DimOp
    return folded(kind(base, index_value(dim)))[0]


def room_after_start(op: TransferOp, dim: int) -> Value:
    """How many elements the base has in a dimension, from the transfer's index on."""
    return folded(arith.SubIOp(size_of(op.base, dim), op.indices[dim]))[0]


def both_masks(first: Value, second: Value | None) -> Value:
    return first if second is None else folded(arith.AndIOp(first, second))[0]


def holds_scalars(op: TransferOp) -> bool:
    """Whether each element of the base is one lane of the vector."""
    return op.base.type.element_type is op.vector_type.element_type


def mask_dims(op: TransferOp) -> list[int]:
    """The dimensions of the base that a transfer runs along, in the order of those of its mask."""
    return sorted([dim for dim in op.base_dims if dim is not None])


def in_vector_order(op: TransferOp, value: Value) -> Value:
    """Broadcasts and transposes what has the dimensions of the transfer's mask to the shape of its vector."""
    along, dims = op.base_dims, dims_of(op.vector_type)
    order = [dim for dim, base_dim in enumerate(along) if base_dim is None] + list(map(along.index, mask_dims(op)))
    return reorder(broadcast(value, [dims[dim] for dim in order]), order, range(len(order)))


def mask_in_vector_order(op: TransferOp, mask: Value) -> Value:
    return in_vector_order(op, mask if mask_dims(op) else extract(mask, 0))


def _places_in_minor_order(op: TransferOp) -> list[int] | None:
    """Where each dimension of the vector goes so that it runs along the last ones of the base, if it can."""
    along = op.base_dims
    places = [None if dim is None else dim - (op.base.type.rank - len(along)) for dim in along]
    if any(place is not None and place < 0 for place in places):
        return None
    free = (place for place in range(len(along)) if place not in places)
    return [next(free) if place is None else place for place in places]


def _is_minor_but_for_broadcasts(along: BaseDims, base_rank: int) -> bool:
    return all(dim in (None, expected) for expected, dim in enumerate(along, base_rank - len(along)))


def _reread(op: TransferReadOp, kept: Sequence[int]) -> Value:
    """Reads these dimensions of the vector, in this order."""
    along, flags, dims = op.base_dims, op.in_bounds_flags, dims_of(op.vector_type)
    along, flags, dims = [along[dim] for dim in kept], [flags[dim] for dim in kept], [dims[dim] for dim in kept]
    return read(op.base, op.indices, along, flags, op.mask, dims, op.padding)


def _can_rearrange(op: TransferOp) -> bool:
    return not op.is_minor_identity and op.masking_op is None and holds_scalars(op)


@pattern(group=LOWER_PERMUTATION_MAPS)
def permuted_read(op: TransferReadOp) -> Value | None:
    """read along (d1, d0) → transpose(read along (d0, d1))"""
    places = _places_in_minor_order(op) if _can_rearrange(op) else None
    if places is None or places == sorted(places):
        return None
    return transpose(_reread(op, list(map(places.index, range(len(places))))), places)


@pattern(group=LOWER_PERMUTATION_MAPS)
def read_with_leading_broadcasts(op: TransferReadOp) -> Value | None:
    """read along (0, d1) → broadcast(read along (d1))"""
    along = op.base_dims
    if not _can_rearrange(op) or along[0] is not None or not _is_minor_but_for_broadcasts(along, op.base.type.rank):
        return None
    first = next((dim for dim, base_dim in enumerate(along) if base_dim is not None), len(along))
    return broadcast(_reread(op, range(first, len(along))), dims_of(op.vector_type))


@pattern(group=LOWER_PERMUTATION_MAPS)
def permuted_write(op: TransferWriteOp) -> Operation | None:
    """write(x) along (d2, d0) → write(transpose(broadcast(x))) along (d0, d1, d2)"""
    if not _can_rearrange(op):
        return None
    old = mask_dims(op)
    new = range(old[0], op.base.type.rank)
    added = [dim for dim in new if dim not in old]

    def rearranged(vector: Value, along: BaseDims) -> Value:
        return reorder(broadcast(vector, [UNIT] * len(added) + dims_of(vector.type)), [*added, *along], new)

    flags = dict(zip(op.base_dims, op.in_bounds_flags, strict=True))
    mask = None if op.mask is None else rearranged(op.mask, old)
    in_bounds = [flags.get(dim, True) for dim in new]
    return write(op.base, op.indices, new, in_bounds, mask, rearranged(op.valueToStore, op.base_dims))


@pattern(group=MASK_OUT_OF_BOUNDS_LANES)
def mask_out_of_bounds_lanes(op: TransferReadOp | TransferWriteOp) -> bool | None:
    """A transfer of rank 1 that may be out of bounds → one in bounds, under create_mask(size - index)"""
    if op.in_bounds_flags != [False] or op.masking_op is not None or not holds_scalars(op):
        return None
    for dim in mask_dims(op):
        inside = CreateMaskOp(mask_type(dims_of(op.vector_type), op.vector_type), [room_after_start(op, dim)])
        op.mask = both_masks(inside.result, op.mask)
    op.in_bounds = [True]
    return True


def _is_plain_access(op: TransferOp, accessed: VectorType, max_rank: int) -> bool:
    base = op.base.type
    return (
        accessed.rank <= min(max_rank, base.rank)
        and isinstance(base, MemRefType)
        and (has_unit_last_stride(base) or not accessed.rank)
        and base.element_type in (accessed, accessed.element_type)
        and all(op.in_bounds_flags)
        and op.masking_op is None
        and (op.mask is None or accessed.rank == 1)
        and _is_minor_but_for_broadcasts(op.base_dims, base.rank)
    )


@pattern(group=_TO_LOADS_AND_STORES)
def read_to_load(op: TransferReadOp, *, max_rank: int) -> Value | None:
    dims, along = dims_of(op.vector_type), op.base_dims
    loaded = [UNIT if along[number : number + 1] == [None] else dim for number, dim in enumerate(dims)]
    type = vector_type(loaded, op.vector_type.element_type)
    if not _is_plain_access(op, type, max_rank):
        return None
    if op.mask is None:
        return broadcast(LoadOp(type, op.base, op.indices).result, dims)
    return broadcast(MaskedLoadOp(type, op.base, op.indices, op.mask, broadcast(op.padding, loaded)).result, dims)


@pattern(group=_TO_LOADS_AND_STORES)
def write_to_store(op: TransferWriteOp, *, max_rank: int) -> Operation | None:
    if not _is_plain_access(op, op.vector_type, max_rank):
        return None
    if op.mask is None:
        return StoreOp(op.valueToStore, op.base, op.indices)
    return MaskedStoreOp(op.base, op.indices, op.mask, op.valueToStore)
