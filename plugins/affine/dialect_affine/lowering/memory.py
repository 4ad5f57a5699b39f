"""Lowers memory accesses."""

import dialect_memref as memref
from dialect_affine.dma_ops import AffineDmaStartOp, AffineDmaWaitOp
from dialect_affine.expansion import expand_map
from dialect_affine.lowering.rules import Lowered, lowers
from dialect_affine.memory_ops import (
    AffineLoadOp,
    AffinePrefetchOp,
    AffineStoreOp,
    AffineVectorLoadOp,
    AffineVectorStoreOp,
)
from dialecta.ir import MLIRError, Operation


def _verified(op: Operation) -> Lowered:
    """For an op that is stricter about ranks, types or layouts than the affine one that it replaces."""
    try:
        op.verify()
    except MLIRError as error:
        op.erase()
        raise ValueError(f"cannot be lowered: {error.reason}") from None
    return op.results


@lowers(AffineLoadOp)
def lower_load(op: AffineLoadOp) -> Lowered:
    return memref.LoadOp(op.memref, expand_map(*op.bound_map)).results


@lowers(AffineStoreOp)
def lower_store(op: AffineStoreOp) -> Lowered:
    return memref.StoreOp(op.value, op.memref, expand_map(*op.bound_map)).results


@lowers(AffinePrefetchOp)
def lower_prefetch(op: AffinePrefetchOp) -> Lowered:
    return memref.PrefetchOp(op.memref, expand_map(*op.bound_map), op.isWrite, op.localityHint, op.isDataCache).results


@lowers(AffineVectorLoadOp, AffineVectorStoreOp)
def lower_vector_transfer(op: AffineVectorLoadOp | AffineVectorStoreOp) -> Lowered:
    """The vector dialect is loaded by name, so that only programs with these ops need it."""
    try:
        op.context.dialects["vector"]
    except LookupError:
        raise ValueError(f"lowering '{op.OPERATION_NAME}' needs the package dialect-vector") from None
    name = "vector.load" if isinstance(op, AffineVectorLoadOp) else "vector.store"
    operands = op.operands[: op.memref_position + 1] + expand_map(*op.bound_map)
    return _verified(Operation.create(name, op.results.types, operands))


@lowers(AffineDmaStartOp)
def lower_dma_start(op: AffineDmaStartOp) -> Lowered:
    source, target, tag = [[buffer, *expand_map(*bound)] for buffer, bound in op.subscripts]
    count, *strides = op.sizes
    return _verified(memref.DmaStartOp([*source, *target, count, *tag, *strides]))


@lowers(AffineDmaWaitOp)
def lower_dma_wait(op: AffineDmaWaitOp) -> Lowered:
    ((tag, bound),) = op.subscripts
    return _verified(memref.DmaWaitOp(tag, expand_map(*bound), op.sizes[0]))
