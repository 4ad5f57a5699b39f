"""Folds of loads, stores and transfers."""

from dialect_memref import CastOp, fold_memref_casts
from dialect_shaping import recent_producers
from dialect_tensor import fold_cast_operands
from dialect_vector.analysis import access_same_lanes, are_disjoint, are_zero, splat_constant, uniform_mask
from dialect_vector.memory_ops import LoadOp, MaskedLoadOp, MaskedStoreOp, StoreOp, has_unit_last_stride
from dialect_vector.shapes import dims_of
from dialect_vector.transfer_ops import TransferReadOp, TransferWriteOp
from dialecta.dialects.ext import Folded, constant_index
from dialecta.ir import MemRefType


def _reads_back(read: TransferReadOp, write: TransferWriteOp) -> bool:
    """Under a mask, the lanes that are not read must get the same value from the padding."""
    if not (all(write.in_bounds_flags) and access_same_lanes(read, write)):
        return False
    if read.mask is None:
        return write.mask is None
    splat = splat_constant(write.valueToStore)
    return write.mask in (None, read.mask) and splat is not None and splat.get_splat_value() is read.padding.constant


@TransferReadOp.fold_rule
def read_after_write(op: TransferReadOp) -> Folded:
    """read(write(x, t, i), i) → x, past writes elsewhere"""
    if not isinstance(op.base.owner, TransferWriteOp) or op.masking_op is not None:
        return None
    for write in recent_producers(op.base, TransferWriteOp, lambda write: write.base):
        if _reads_back(op, write):
            return write.valueToStore
        if not are_disjoint(op, write):
            break
    return None


def _copies_whole_tensor(read: TransferReadOp, write: TransferWriteOp) -> bool:
    type = write.base.type
    return (
        read.base.type is type
        and type.rank > 0
        and write.vector_type.shape == type.shape
        and all(op.is_minor_identity and all(op.in_bounds_flags) and are_zero(op.indices) for op in (read, write))
    )


@TransferWriteOp.fold_rule
def write_of_read(op: TransferWriteOp) -> Folded:
    """write(read(t, i), t, i) → t, and write(read(t), u) → t where that is all of both"""
    read = op.valueToStore.owner
    if op.result is None or not isinstance(read, TransferReadOp) or read.is_masked or op.is_masked:
        return None
    is_in_place = read.base is op.base and access_same_lanes(read, op)
    return read.base if is_in_place or _copies_whole_tensor(read, op) else None


def known_in_bounds(op: TransferReadOp | TransferWriteOp) -> Folded:
    """Marks what constant indices show to be in bounds, and broadcasts once all else is."""
    old, base_dims = op.in_bounds_flags, op.base_dims
    if all(old):
        return None
    new = old.copy()
    for number, (base_dim, dim) in enumerate(zip(base_dims, dims_of(op.vector_type), strict=False)):
        start = None if base_dim is None or dim.is_scalable else constant_index(op.indices[base_dim])
        if base_dim is not None and start is not None:
            new[number] |= 0 <= start <= op.base.type.shape[base_dim] - dim.size
    if all(flag for flag, base_dim in zip(new, base_dims, strict=True) if base_dim is not None):
        new = [True] * len(new)
    if new == old:
        return None
    op.in_bounds = new
    return True


def full_mask(op: TransferReadOp | TransferWriteOp) -> Folded:
    """Drops a mask that selects every lane."""
    if op.mask is None or not uniform_mask(op.mask):
        return None
    op.mask = None
    return True


def contiguous_base_of_cast(op: LoadOp | StoreOp) -> Folded:
    """op(cast(x)) → op(x), unless only the cast says that the last stride is 1"""
    cast = op.base.owner
    source = cast.source.type if isinstance(cast, CastOp) else None
    if not isinstance(source, MemRefType) or has_unit_last_stride(op.base.type) > has_unit_last_stride(source):
        return None
    return fold_memref_casts(op)


LoadOp.fold_rule(contiguous_base_of_cast)
StoreOp.fold_rule(contiguous_base_of_cast)
for _transfer in (TransferReadOp, TransferWriteOp):
    _transfer.fold_rule(known_in_bounds)
    _transfer.fold_rule(full_mask)
for _access in (MaskedLoadOp, MaskedStoreOp, TransferReadOp, TransferWriteOp):
    _access.fold_rule(fold_memref_casts)
TransferReadOp.fold_rule(fold_cast_operands)
