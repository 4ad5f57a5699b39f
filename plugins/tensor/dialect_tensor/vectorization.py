"""`tensor.pad` and `tensor.insert_slice` as vector transfers. This module needs dialect-vector."""

from collections.abc import Sequence
from typing import cast

import dialect_arith as arith
from dialect_shaping import fold_indices, index_value, same_indices
from dialect_shaping.value_bounds import Size, are_equal
from dialect_shaping.vectorization import VectorizableOpInterface, VectorOptions
from dialect_tensor import EmptyOp, ExtractSliceOp, InsertSliceOp, PadOp, padding_of, size_of
from dialect_tensor.extensions import VECTORIZATION
from dialect_tensor.padded_sizes import padded_sizes
from dialect_vector import TransferOp, TransferReadOp, TransferWriteOp
from dialect_vector.analysis import are_zero, splat_source
from dialect_vector.lowering.building import filled
from dialect_vector.lowering.transfers import write
from dialect_vector.shapes import Dim
from dialect_vector.whole_transfers import (
    dims_for,
    fits,
    mask_below,
    read_whole,
    require_lane_types,
    under_mask,
    write_whole,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC, InsertionPoint, Value
from dialecta.rewrite import NoMatchError, PatternGroup, folded, pattern

PADS_INTO_TRANSFERS = PatternGroup("pad vectorization")
"""A transfer does the padding itself, with lanes that are out of bounds."""


def _require_padding_at_the_end(op: PadOp) -> None:
    """A dimension of size 1 is all source or all padding, whichever end that is at."""
    require_lane_types([op.result.type.element_type])
    if op.uniform_value is None:
        raise NoMatchError("expected the padding to be one value")
    for low, size in zip(fold_indices(op.mixed_low), op.result.type.shape, strict=True):
        if low != 0 and (size != 1 or (isinstance(low, int) and low < 0)):
            raise NoMatchError("expected no low padding")


@VECTORIZATION.implements(VectorizableOpInterface, PadOp)
class _Pad(ext.Model[PadOp], VectorizableOpInterface):
    is_vectorized_unasked = False

    def build_vectorized(self, options: VectorOptions) -> Sequence[Value]:
        op, type = self.op, self.op.result.type
        dims = dims_for(type.shape, options)
        _require_padding_at_the_end(op)
        sizes = padded_sizes(op)
        vector = read_whole(op.source, dims, _padding(op))
        return write_whole(vector, EmptyOp(sizes, type.element_type, type.encoding).result)


def _padding(op: PadOp) -> Value:
    return cast(Value, padding_of(op))


def _uniform_element(tensor: Value) -> Value | None:
    producer = tensor.owner
    if isinstance(producer, TransferWriteOp):
        is_whole = producer.accessed_sizes == list(map(Dim, producer.base.type.shape)) and are_zero(producer.indices)
        return splat_source(producer.valueToStore) if is_whole and not producer.is_masked else None
    model = VectorizableOpInterface.of(producer)
    return None if model is None else model.uniform_element


def _room(op: InsertSliceOp, dim: int, lanes: Dim) -> Index:
    """A bound that keeps the lanes inside the destination."""
    offset, extent = op.slice.offsets[dim], size_of(op.dest, dim)
    start = ext.constant_index(offset)
    if start == 0 or (start is not None and fits(lanes, op.dest.type.shape[dim] - start)):
        return extent
    return folded(arith.SubIOp(index_value(extent), index_value(offset)))[0]


def _write_slice(op: InsertSliceOp, vector: Value, in_bounds: Sequence[bool]) -> TransferWriteOp:
    return write(op.dest, list(map(index_value, op.slice.offsets)), op.kept_dims, in_bounds, None, vector)


@VECTORIZATION.implements(VectorizableOpInterface, InsertSliceOp)
class _InsertSlice(ext.Model[InsertSliceOp], VectorizableOpInterface):
    def build_vectorized(self, options: VectorOptions) -> Sequence[Value]:
        op, type = self.op, self.op.source.type
        require_lane_types([type.element_type])
        if not op.slice.has_unit_strides:
            raise NoMatchError("expected unit strides")
        background = _uniform_element(op.dest)
        if background is not None and not options.sizes:
            return self._build_on_background(background)
        dims = dims_for(type.shape, options)
        vector = read_whole(op.source, dims, background or filled(type.element_type))
        if all(map(fits, dims, type.shape)):
            is_static = [op.dest.type.shape[dim] != DYNAMIC or bool(options.sizes) for dim in op.kept_dims]
            return _write_slice(op, vector, is_static).results
        if background is not None or isinstance(op.dest.owner, EmptyOp):  # then spare lanes overwrite nothing of value
            bounds = [_room(op, dim, lanes) for dim, lanes in zip(op.kept_dims, dims, strict=True)]
        else:
            bounds = [size_of(op.source, dim) for dim in range(type.rank)]
        mask = mask_below(bounds, dims)
        return under_mask(_write_slice(op, vector, [True] * len(dims)), mask)

    def _build_on_background(self, background: Value) -> Sequence[Value]:
        """In a dynamic dimension the vector is as long as the destination, and its spare lanes change nothing."""
        op = self.op
        shape, in_bounds = [], []
        for size, dim in zip(op.source.type.shape, op.kept_dims, strict=True):
            extent = op.dest.type.shape[dim]
            shape.append(extent if size == DYNAMIC else size)
            in_bounds.append(extent != DYNAMIC and (size != DYNAMIC or ext.constant_index(op.slice.offsets[dim]) == 0))
        vector = read_whole(op.source, dims_for(shape, VectorOptions()), background, use_mask=False)
        return _write_slice(op, vector, in_bounds).results


def _can_clip(transfer: TransferOp, pad: PadOp) -> bool:
    """Only along its vector does a transfer notice the end of a tensor."""
    is_plain = transfer.masking_op is None and transfer.vector_type.element_type is pad.result.type.element_type
    return is_plain and transfer.base is pad.result and pad.padded_dims <= set(transfer.base_dims)


def _read_from_source(read: TransferReadOp, pad: PadOp) -> bool:
    """transfer_read(pad(x)) → transfer_read(x)"""
    if not _can_clip(read, pad) or read.mask is not None or not all(read.in_bounds_flags):
        return False
    read.base, read.padding, read.in_bounds = pad.source, _padding(pad), [False] * len(read.in_bounds)
    return True


def _write_to_source(transfer: TransferWriteOp, pad: PadOp) -> bool:
    """extract_slice(transfer_write(v, pad(x))) → transfer_write(v, x), where the slice drops the padding"""
    users = list(transfer.results[0].users)
    trim = users[0] if len(users) == 1 else None
    if not isinstance(trim, ExtractSliceOp) or not _can_clip(transfer, pad) or trim.result.type is not pad.source.type:
        return False
    part = trim.slice
    if not (part.has_zero_offsets and part.has_unit_strides):
        return False
    if not all(are_equal(size, Size(pad.source, dim)) for dim, size in enumerate(part.sizes)):
        return False
    in_bounds = [False] * len(transfer.in_bounds)
    trim.replace_with(
        write(pad.source, transfer.indices, transfer.base_dims, in_bounds, transfer.mask, transfer.valueToStore)
    )
    transfer.erase()
    return True


def _insert_as_vector(insert: InsertSliceOp, pad: PadOp) -> bool:
    """insert_slice(pad(x) into y) → transfer_write(transfer_read(x), y)"""
    shape = pad.result.type.shape
    if insert.dest is pad.result or not insert.slice.has_unit_strides or min(shape, default=1) < 1:
        return False
    vector = read_whole(pad.source, list(map(Dim, shape)), _padding(pad), use_mask=False)
    insert.replace_with(_write_slice(insert, vector, [True] * len(shape)))
    return True


@pattern(group=PADS_INTO_TRANSFERS, benefit=2)
def pad_into_users(op: PadOp) -> bool | None:
    """Each user that can do without the padded tensor takes the source."""
    _require_padding_at_the_end(op)
    if not same_indices(op.mixed_low, [0] * op.result.type.rank):
        return None
    has_changed = False
    for user in dict.fromkeys(op.result.users):
        with InsertionPoint(user):
            if isinstance(user, TransferReadOp):
                has_changed |= _read_from_source(user, op)
            elif isinstance(user, TransferWriteOp):
                has_changed |= _write_to_source(user, op)
            elif isinstance(user, InsertSliceOp):
                has_changed |= _insert_as_vector(user, op)
    return has_changed or None
