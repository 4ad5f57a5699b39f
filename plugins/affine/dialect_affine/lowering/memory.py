"""Lowers memory accesses."""

import dialect_memref as memref
from dialect_affine.dma_ops import AffineDmaStartOp, AffineDmaWaitOp
from dialect_affine.lowering.indices import expanded
from dialect_affine.memory_ops import (
    AffineLoadOp,
    AffinePrefetchOp,
    AffineStoreOp,
    AffineVectorLoadOp,
    AffineVectorStoreOp,
)
from dialecta.dialects import ext
from dialecta.ir import MLIRError, Operation, Value
from dialecta.rewrite import PatternGroup, Rewritten, pattern

MEMORY_PATTERNS = PatternGroup("lower-affine-memory")


class VectorAccessLoweringInterface(ext.OpInterface):
    """Its models come with the vector dialect, which so is loaded only for programs that have these ops."""

    def build_vector_access(self, indices: list[Value]) -> Operation:
        """The same load or store, at plain indices."""
        raise NotImplementedError


def _verified(op: Operation) -> Operation:
    """For an op that is stricter about ranks, types or layouts than the affine one that it replaces."""
    try:
        op.verify()
    except MLIRError as error:
        raise op.error(f"cannot be lowered: {error.reason}", prefix=False) from None
    return op


@pattern(group=MEMORY_PATTERNS)
def lower_load(op: AffineLoadOp) -> Rewritten:
    return memref.LoadOp(op.memref, expanded(op, op.bound_map))


@pattern(group=MEMORY_PATTERNS)
def lower_store(op: AffineStoreOp) -> Rewritten:
    return memref.StoreOp(op.value, op.memref, expanded(op, op.bound_map))


@pattern(group=MEMORY_PATTERNS)
def lower_prefetch(op: AffinePrefetchOp) -> Rewritten:
    return memref.PrefetchOp(op.memref, expanded(op, op.bound_map), op.isWrite, op.localityHint, op.isDataCache)


@pattern(group=MEMORY_PATTERNS)
def lower_vector_transfer(op: AffineVectorLoadOp | AffineVectorStoreOp) -> Rewritten:
    access = VectorAccessLoweringInterface.of(op)
    if access is None:
        raise op.error(f"lowering '{op.OPERATION_NAME}' needs the package dialect-vector", prefix=False)
    return _verified(access.build_vector_access(expanded(op, op.bound_map)))


@pattern(group=MEMORY_PATTERNS)
def lower_dma_start(op: AffineDmaStartOp) -> Rewritten:
    source, target, tag = [[buffer, *expanded(op, bound)] for buffer, bound in op.subscripts]
    count, *strides = op.sizes
    return _verified(memref.DmaStartOp([*source, *target, count, *tag, *strides]))


@pattern(group=MEMORY_PATTERNS)
def lower_dma_wait(op: AffineDmaWaitOp) -> Rewritten:
    ((tag, bound),) = op.subscripts
    return _verified(memref.DmaWaitOp(tag, expanded(op, bound), op.sizes[0]))
