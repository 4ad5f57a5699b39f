"""Canonicalizations of broadcasts, shuffles, shape casts and transposes."""

import itertools
import math

from dialect_vector.analysis import preserves_order, splat_source
from dialect_vector.element_ops import FromElementsOp
from dialect_vector.layout_ops import BroadcastOp, InterleaveOp, ShapeCastOp, ShuffleOp, TransposeOp
from dialect_vector.shapes import UNIT, broadcast_problem, dims_of
from dialecta.dialects.ext import pattern
from dialecta.ir import Operation, Type, VectorType


@pattern
def broadcast_of_broadcast(op: BroadcastOp, source: BroadcastOp) -> BroadcastOp:
    """broadcast(broadcast(x)) → broadcast(x)"""
    return BroadcastOp(op.vector.type, source.source)


@pattern
def shuffle_of_one_splat(op: ShuffleOp) -> BroadcastOp | None:
    """shuffle(broadcast(x), broadcast(x)) → broadcast(x)"""
    scalar = splat_source(op.v1)
    return BroadcastOp(op.vector.type, scalar) if scalar is not None and scalar is splat_source(op.v2) else None


@pattern
def shuffle_that_interleaves(op: ShuffleOp) -> InterleaveOp | None:
    """shuffle(x, y, [0, n, 1, n + 1, ...]) → interleave(x, y)"""
    type = op.v1.type
    if type is not op.v2.type or type.rank > 1 or len(op.mask) != 2 * type.num_elements:
        return None
    alternating = [index + start for index in range(type.num_elements) for start in (0, type.num_elements)]
    return InterleaveOp(op.v1, op.v2) if list(op.mask) == alternating else None


@pattern
def shuffle_of_one_0d_vector(op: ShuffleOp) -> BroadcastOp | None:
    """shuffle(x, y, [0]) → broadcast(x), for vectors of rank 0"""
    if op.v1.type.rank or len(op.mask) != 1:
        return None
    return BroadcastOp(op.vector.type, op.v2 if op.mask[0] else op.v1)


def _repeats(source: Type, result: VectorType) -> list[tuple[int, int]]:
    """How often a broadcast repeats between the dimensions in which its source varies: a size and a power of vscale."""
    dims, repeats = dims_of(source), [(1, 0)]
    for given, made in zip([UNIT] * (result.rank - len(dims)) + dims, dims_of(result), strict=True):
        if given == UNIT:
            repeats[-1] = (repeats[-1][0] * made.size, repeats[-1][1] + made.is_scalable)
        else:
            repeats.append((1, 0))
    return repeats


@pattern
def shape_cast_of_broadcast(op: ShapeCastOp, source: BroadcastOp) -> Operation | None:
    """shape_cast(broadcast(x)) → shape_cast(x) if nothing is repeated, or broadcast(x) if that repeats the same way"""
    small, type = source.source.type, op.result.type
    repeats = _repeats(small, source.vector.type)
    if isinstance(small, VectorType) and set(repeats) == {(1, 0)}:
        return ShapeCastOp(type, source.source)
    if broadcast_problem(small, type) or _repeats(small, type) != repeats:
        return None
    return BroadcastOp(type, source.source)


@pattern
def transpose_of_shape_cast(op: TransposeOp, vector: ShapeCastOp) -> ShapeCastOp | None:
    """transpose(shape_cast(x)) → shape_cast(x), where the transpose moves only unit dimensions"""
    return ShapeCastOp(op.result.type, vector.source) if preserves_order(op) else None


@pattern
def transpose_of_transpose(op: TransposeOp, vector: TransposeOp) -> TransposeOp:
    """transpose(transpose(x, p), q) → transpose(x, p ∘ q)"""
    return TransposeOp(op.result.type, vector.vector, [vector.permutation[dim] for dim in op.permutation])


@pattern
def transpose_of_elements(op: TransposeOp, vector: FromElementsOp) -> FromElementsOp | None:
    """transpose(from_elements(xs)) → from_elements(xs, reordered)"""
    if op.result.type.scalable:
        return None
    shape, elements = op.vector.type.shape, list(vector.elements)
    strides = [math.prod(shape[dim + 1 :]) for dim in op.permutation]
    positions = itertools.product(*map(range, op.result.type.shape))
    return FromElementsOp(op.result.type, [elements[sum(map(int.__mul__, at, strides))] for at in positions])


@pattern
def transpose_of_broadcast(op: TransposeOp, vector: BroadcastOp) -> BroadcastOp | None:
    """transpose(broadcast(x)) → broadcast(x), where nothing moves across a dimension in which x varies"""
    small, order = dims_of(vector.source.type), list(op.permutation)
    for dim, size in enumerate(small, len(order) - len(small)):
        if size != UNIT and (order[dim] != dim or max(order[: dim + 1]) != dim):
            return None
    return None if broadcast_problem(vector.source.type, op.result.type) else BroadcastOp(op.result.type, vector.source)
