"""A transfer that may be out of bounds becomes one that is not: on its own memref if it fits, and else on a buffer."""

import functools

import dialect_affine as affine
import dialect_arith as arith
import dialect_linalg as linalg
import dialect_memref as memref
import dialect_scf as scf
from dialect_shaping import Slice, index_value
from dialect_vector.layout_ops import bit_width
from dialect_vector.lowering.building import configured, filled
from dialect_vector.lowering.transfer_loops import stack_buffer
from dialect_vector.lowering.transfers import both_masks, holds_scalars, memref_of, size_of, write
from dialect_vector.memory_ops import TypeCastOp
from dialect_vector.transfer_ops import TransferOp, TransferReadOp, TransferWriteOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC, AffineConstantExpr, AffineDimExpr, InsertionPoint, MemRefType, StridedLayoutAttr, Value
from dialecta.rewrite import PatternGroup, folded, pattern


class VectorTransferSplit(
    ext.Enum,
    summary="control the splitting of `vector.transfer` operations into in-bounds and out-of-bounds variants.",
):
    """How the part that is in bounds moves to or from the buffer. `ForceInBounds` only assumes that all of it is."""

    None_ = 0, "none"
    VectorTransfer = 1, "vector-transfer"
    LinalgCopy = 2, "linalg-copy"
    ForceInBounds = 3, "force-in-bounds"


_SPLIT = PatternGroup("split-transfers")
_ALIGNMENT = 32


def split_transfers(strategy: VectorTransferSplit = VectorTransferSplit.LinalgCopy) -> PatternGroup:
    """A transfer directly inside an `scf.if` is left, since that is where the slow path has one."""
    return PatternGroup() if strategy is VectorTransferSplit.None_ else configured(_SPLIT, strategy=strategy)


def _fits(op: TransferOp) -> Value:
    tests = []
    for dim, size, is_inside in zip(op.base_dims, op.vector_type.shape, op.in_bounds_flags, strict=True):
        if dim is not None and not is_inside:
            end = index_value(affine.folded_apply(AffineDimExpr.get(0) + size, [op.indices[dim]]))
            tests.append(folded(arith.CmpIOp(arith.CmpIPredicate.sle, end, size_of(op.base, dim)))[0])
    return functools.reduce(both_masks, tests)


def _common_type(base: MemRefType, buffer: MemRefType) -> MemRefType:
    """One that both can be cast to."""
    is_plain = base.has_identity_layout and base.memory_space is None
    if is_plain and all(size in (DYNAMIC, other) for size, other in zip(base.shape, buffer.shape, strict=True)):
        return base
    first, second = (
        [*type.shape, *memref.layout_of(type).strides, memref.layout_of(type).offset] for type in (base, buffer)
    )
    *merged, offset = [one if one == other else DYNAMIC for one, other in zip(first, second, strict=True)]
    return MemRefType.get(merged[: base.rank], base.element_type, StridedLayoutAttr.get(offset, merged[base.rank :]))


def _overlap(op: TransferOp, buffer: Value[MemRefType]) -> tuple[Value, Value]:
    """Views of the part that is in bounds: in the memref, and in the buffer."""
    room, sizes = AffineDimExpr.get(0) - AffineDimExpr.get(1), list[Index]()
    for dim, size in enumerate(buffer.type.shape):
        least = affine.folded_min([room, AffineConstantExpr.get(size)], [size_of(op.base, dim), op.indices[dim]])
        sizes.append(folded(arith.MaxSIOp(index_value(least), index_value(0)))[0])  # the start may be past the end
    ones, zeros = list[Index]([1] * len(sizes)), list[Index]([0] * len(sizes))
    inside = memref.subview_of(memref_of(op), Slice(list(op.indices), sizes, ones))
    return inside.result, memref.subview_of(buffer, Slice(zeros, sizes, ones)).result


def _as_one_vector(op: TransferOp, buffer: Value) -> Value | None:
    """A view of the buffer as the vector, unless that would have padded rows or need more alignment."""
    type = op.vector_type
    width = bit_width(type.element_type)
    if width % 8 or _ALIGNMENT * 8 % (width * type.shape[-1]):
        return None
    return TypeCastOp(MemRefType.get([], type), buffer).result


def _fill_buffer(op: TransferReadOp, buffer: Value[MemRefType], strategy: VectorTransferSplit) -> None:
    if strategy is VectorTransferSplit.LinalgCopy:
        linalg.FillOp.complete([op.padding], [buffer])
        memref.CopyOp(*_overlap(op, buffer))
        return
    vector, rank = op.clone().result, buffer.type.rank
    if (view := _as_one_vector(op, buffer)) is not None:
        memref.StoreOp(vector, view, [])
    else:
        write(buffer, [index_value(0)] * rank, range(rank), [True] * rank, None, vector)


def _drain_buffer(op: TransferWriteOp, buffer: Value[MemRefType], strategy: VectorTransferSplit) -> None:
    if strategy is VectorTransferSplit.LinalgCopy:
        memref.CopyOp(*reversed(_overlap(op, buffer)))
    elif (view := _as_one_vector(op, buffer)) is not None:
        vector = memref.LoadOp(view, []).result
        op.clone().valueToStore = vector
    else:
        op.clone()


@pattern(group=_SPLIT)
def split_transfer(op: TransferReadOp | TransferWriteOp, *, strategy: VectorTransferSplit) -> bool | None:
    base, vector = op.base.type, op.vector_type
    if all(op.in_bounds_flags) or not op.is_minor_identity or isinstance(op.parent, scf.IfOp):
        return None
    if strategy is not VectorTransferSplit.ForceInBounds:
        if not isinstance(base, MemRefType) or memref.strided_layout(base) is None or base.rank != vector.rank:
            return None
        if op.is_masked or vector.scalable or not holds_scalars(op):
            return None
        _redirect(op, base, strategy)
    op.in_bounds = [True] * len(op.in_bounds)
    return True


def _redirect(op: TransferReadOp | TransferWriteOp, base: MemRefType, strategy: VectorTransferSplit) -> None:
    buffer = stack_buffer(op, MemRefType.get(op.vector_type.shape, base.element_type), _ALIGNMENT)
    fits, common = _fits(op), _common_type(base, MemRefType(buffer.type))
    place = scf.IfOp(fits, [common, *op.indices.types], has_else=True)
    with InsertionPoint(place.then_block):
        own: Value = op.base
        if base.memory_space is not None:
            own = memref.MemorySpaceCastOp(MemRefType.get(base.shape, base.element_type, base.layout), own).result
        scf.YieldOp([memref.cast_to(common, own), *op.indices])
    with InsertionPoint(place.regions[1].entry):
        if isinstance(op, TransferReadOp):
            _fill_buffer(op, buffer, strategy)
        scf.YieldOp([memref.cast_to(common, buffer), *[index_value(0)] * base.rank])
    if isinstance(op, TransferWriteOp):
        with InsertionPoint.after(op):
            slow = scf.IfOp(arith.XOrIOp(fits, filled(fits.type, 1)))
        with InsertionPoint(slow.then_block):
            _drain_buffer(op, buffer, strategy)
            scf.YieldOp([])
    op.base, *indices = place.results
    op.indices = indices
