"""Shape casts become moves of the longest runs that both shapes keep together."""

import math
from collections.abc import Callable

from dialect_vector.element_ops import ScalableExtractOp, ScalableInsertOp
from dialect_vector.layout_ops import ShapeCastOp
from dialect_vector.lowering.building import assemble, part_type, parts, poison
from dialect_vector.shapes import Dim, vector_type
from dialect_vector.slice_ops import ExtractStridedSliceOp, InsertStridedSliceOp
from dialecta.ir import Value, VectorType
from dialecta.rewrite import PatternGroup, pattern

LOWER_SHAPE_CASTS = PatternGroup("lower-shape-casts")


def _move_runs(
    op: ShapeCastOp,
    source_dim: int,
    result_dim: int,
    take: Callable[[Value, int, int], Value],
    put: Callable[[Value, Value, int], Value],
) -> Value:
    """Cuts the source along one dimension into runs, and joins those along one of the result."""
    type = op.result.type
    old, new = op.source.type.shape[source_dim], type.shape[result_dim]
    length = math.gcd(old, new)
    runs = [
        part if length == old else take(part, offset, length)
        for part in parts(op.source, source_dim)
        for offset in range(0, old, length)
    ]
    if length != new:
        remaining, empty, runs = iter(runs), poison(part_type(type, result_dim)), []
        for _ in range(math.prod(type.shape[:result_dim])):
            joined = empty
            for offset in range(0, new, length):
                joined = put(next(remaining), joined, offset)
            runs.append(joined)
    return assemble(poison(type), runs, result_dim)


def _take_slice(part: Value, offset: int, length: int) -> Value:
    inner = VectorType(part.type).shape[1:]
    return ExtractStridedSliceOp.at(part, [offset] + [0] * len(inner), [length, *inner]).result


def _put_slice(run: Value, joined: Value, offset: int) -> Value:
    rank = VectorType(run.type).rank
    return InsertStridedSliceOp(run, joined, [offset] + [0] * (rank - 1), [1] * rank).result


@pattern(group=LOWER_SHAPE_CASTS)
def lower_fixed_shape_cast(op: ShapeCastOp) -> Value | None:
    if op.source.type.scalable:
        return None
    old, new = op.source.type.shape, op.result.type.shape
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    if old and new and math.gcd(old[-1], new[-1]) > 1:
        return _move_runs(op, len(old) - 1, len(new) - 1, _take_slice, _put_slice)
    return assemble(poison(op.result.type), parts(op.source, len(old)), len(new))


@pattern(group=LOWER_SHAPE_CASTS)
def lower_scalable_shape_cast(op: ShapeCastOp) -> Value | None:
    """For vectors in which only the last dimension is scalable."""
    source, result = op.source.type, op.result.type
    if not all(type.scalable and not any(type.scalable_dims[:-1]) for type in (source, result)):
        return None

    def take(part: Value, offset: int, length: int) -> Value:
        return ScalableExtractOp(vector_type([Dim(length, True)], source.element_type), part, offset).result

    def put(run: Value, joined: Value, offset: int) -> Value:
        return ScalableInsertOp(run, joined, offset).result

    return _move_runs(op, source.rank - 1, result.rank - 1, take, put)
