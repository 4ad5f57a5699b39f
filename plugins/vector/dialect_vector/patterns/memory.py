"""Canonicalizations of loads, stores and transfers."""

from dialect_shaping import recent_producers, same_indices
from dialect_tensor import ExtractSliceOp, InsertSliceOp
from dialect_vector.analysis import access_same_lanes, are_disjoint, are_zero, numeric_constant, uniform_mask
from dialect_vector.dialect import Vector
from dialect_vector.layout_ops import BroadcastOp, TransposeOp
from dialect_vector.memory_ops import (
    CompressStoreOp,
    ExpandLoadOp,
    GatherOp,
    LoadOp,
    MaskedLoadOp,
    MaskedStoreOp,
    ScatterOp,
    StoreOp,
    has_unit_last_stride,
)
from dialect_vector.misc_ops import StepOp
from dialect_vector.shapes import dims_of, vector_type
from dialect_vector.transfer_ops import TransferReadOp, TransferWriteOp
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import MemRefType, Type, VectorType


def _allows_plain_access(base: Type, vector: VectorType) -> bool:
    return isinstance(base, MemRefType) and base.rank >= vector.rank and has_unit_last_stride(base)


@pattern
def load_under_uniform_mask(op: MaskedLoadOp | ExpandLoadOp) -> Rewritten:
    """maskedload(true) → load, and maskedload(false, x) → x"""
    lanes = uniform_mask(op.mask)
    if lanes and _allows_plain_access(op.base.type, op.result.type):
        return LoadOp(op.result.type, op.base, op.indices)
    return op.pass_thru if lanes is False else None


@pattern
def store_under_uniform_mask(op: MaskedStoreOp | CompressStoreOp) -> Rewritten:
    """maskedstore(true) → store, and maskedstore(false) → nothing"""
    lanes = uniform_mask(op.mask)
    if lanes and _allows_plain_access(op.base.type, op.valueToStore.type):
        return StoreOp(op.valueToStore, op.base, op.indices)
    return [] if lanes is False else None


def _is_contiguous(op: GatherOp | ScatterOp) -> bool:
    """Whether the indices are 0, 1, 2, ... in a memref that has its elements in that order."""
    type, constant = op.indices.type, numeric_constant(op.indices)
    if type.rank != 1 or not _allows_plain_access(op.base.type, type):
        return False
    if constant is None or type.scalable or len(constant.words) != len(constant):
        return isinstance(op.indices.owner, StepOp)
    return all(word == lane for lane, word in enumerate(constant.words))


@pattern
def simpler_gather(op: GatherOp) -> Rewritten:
    """gather(false, x) → x, and gather(step) → maskedload"""
    if op.masking_op is not None:
        return None
    if uniform_mask(op.mask) is False:
        return op.pass_thru
    return MaskedLoadOp(op.result.type, op.base, op.offsets, op.mask, op.pass_thru) if _is_contiguous(op) else None


@pattern
def simpler_scatter(op: ScatterOp) -> Rewritten:
    """scatter(false) → nothing, and scatter(step) → maskedstore"""
    if op.results.types not in ([], [op.base.type]):
        return None
    if uniform_mask(op.mask) is False:
        return [op.base] * len(op.results)
    return MaskedStoreOp(op.base, op.offsets, op.mask, op.valueToStore) if _is_contiguous(op) else None


@pattern
def read_of_written_elements(op: TransferReadOp, base: TransferWriteOp) -> TransposeOp | None:
    """read(write(x, t, i), i) → transpose(broadcast(x)), where they cover the same elements in other orders"""
    if op.is_masked or base.is_masked or not all(op.in_bounds_flags + base.in_bounds_flags):
        return None
    if list(op.indices) != list(base.indices) or op.accessed_sizes != base.accessed_sizes:
        return None
    element, read, written = op.base.type.element_type, op.base_dims, base.base_dims
    if not element == op.vector_type.element_type == base.vector_type.element_type or not set(written) <= set(read):
        return None
    # The dimensions of the result, in the order in which the broadcast makes them.
    order = [dim for dim, along in enumerate(read) if along not in written] + list(map(read.index, written))
    dims = dims_of(op.vector_type)
    repeated = BroadcastOp(vector_type([dims[dim] for dim in order], element), base.valueToStore)
    return TransposeOp(op.vector_type, repeated, list(map(order.index, range(len(order)))))


@pattern
def write_over_write(op: TransferWriteOp, base: TransferWriteOp) -> bool | None:
    """write(x, write(y, t, i), i) → write(x, t, i), past writes elsewhere that nothing else sees"""
    if op.masking_op is not None:
        return None
    later = op
    for earlier in recent_producers(op.base, TransferWriteOp, lambda write: write.base):
        if earlier is op:
            break
        if access_same_lanes(op, earlier) and op.mask is earlier.mask:
            later.base = earlier.base
            return True
        if not (are_disjoint(op, earlier) and later.base.has_one_use):
            break
        later = earlier
    return None


def _overwrites_everything(write: TransferWriteOp) -> bool:
    type, dims = write.base.type, write.base_dims
    return (
        not write.is_masked
        and are_zero(write.indices)
        and len(dims) == type.rank
        and write.vector_type.shape == [type.shape[dim] for dim in dims if dim is not None]
    )


@pattern(group=Vector, benefit=1)
def insert_slice_of_written_tensor(op: InsertSliceOp, source: ExtractSliceOp) -> bool | None:
    """insert_slice(extract_slice(write(x, t)), u) → insert_slice(write(x, extract_slice(u)), u), where x fills t"""
    write = source.source.owner
    if not isinstance(write, TransferWriteOp) or not (source.result.has_one_use and source.source.has_one_use):
        return None
    taken, put = source.slice, op.slice
    if not (taken.has_unit_strides and put.has_unit_strides and taken.has_zero_offsets):
        return None
    if op.part_type.rank != len(taken.sizes) or not same_indices(taken.sizes, put.sizes):
        return None
    if not _overwrites_everything(write):
        return None
    with source.location:
        part = ExtractSliceOp.of_slice(op.dest, put, op.part_type)
    op.source = TransferWriteOp(
        result=op.part_type,
        valueToStore=write.valueToStore,
        base=part,
        indices=write.indices,
        permutation_map=write.permutation_map,
        in_bounds=[False] * op.part_type.rank,
        loc=write.location,
    )
    return True
