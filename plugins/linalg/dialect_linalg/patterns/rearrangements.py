"""Chains of transposes and broadcasts."""

from dialect_linalg.dimension_ops import BroadcastOp, TransposeOp
from dialect_linalg.indexing import inverse, permuted
from dialect_linalg.values import sizes_of
from dialect_tensor import EmptyOp
from dialecta.dialects.ext import Rewritten, pattern


@pattern
def transpose_of_transpose(op: TransposeOp) -> Rewritten:
    """transpose(transpose(x)) → transpose(x)"""
    if not isinstance(inner := op.input.owner, TransposeOp):
        return None
    return TransposeOp.complete(inner.input, op.init, permuted(inner.permutation.values, op.permutation.values))


@pattern
def transpose_of_broadcast(op: TransposeOp) -> Rewritten:
    """transpose(broadcast(x)) → broadcast(transpose(x)), which moves fewer elements"""
    if not isinstance(inner := op.input.owner, BroadcastOp) or not op.input.has_one_use:
        return None
    kept, destinations = inner.input_loops(), inverse(op.permutation.values)
    permutation = [kept.index(dimension) for dimension in op.permutation if dimension in kept]
    empty = EmptyOp(permuted(sizes_of(inner.input), permutation), inner.input.type.element_type)
    transposed = TransposeOp.complete(inner.input, empty, permutation)
    return BroadcastOp.complete(transposed, op.init, [destinations[dimension] for dimension in inner.dimensions])


@pattern
def broadcast_of_broadcast(op: BroadcastOp) -> Rewritten:
    """broadcast(broadcast(x)) → broadcast(x)"""
    if not isinstance(inner := op.input.owner, BroadcastOp):
        return None
    kept = op.input_loops()
    return BroadcastOp.complete(inner.input, op.init, sorted([*op.dimensions, *[kept[d] for d in inner.dimensions]]))
