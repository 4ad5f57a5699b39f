"""Broadcasts of vectors become insertions, and broadcasts of scalars."""

from dialect_vector.layout_ops import BroadcastOp
from dialect_vector.lowering.building import assemble, broadcast, can_unroll, extract, parts, poison
from dialect_vector.shapes import dims_of
from dialecta.ir import Value, VectorType
from dialecta.rewrite import PatternGroup, pattern

LOWER_BROADCASTS = PatternGroup("lower-broadcasts")


@pattern(group=LOWER_BROADCASTS)
def unroll_broadcast(op: BroadcastOp) -> Value | None:
    """broadcast(x) → a broadcast of lower rank for each leading position"""
    source, type = op.source, op.vector.type
    if not isinstance(source.type, VectorType):
        return None
    if source.type is type:
        return source
    small, (first, *rest) = dims_of(source.type), dims_of(type)
    if not rest:
        return broadcast(extract(source, *[0] * len(small)), [first])
    if not can_unroll(type):
        return None
    if len(small) == type.rank and small[0] == first:
        return assemble(poison(type), [broadcast(part, rest) for part in parts(source)])
    repeated = broadcast(extract(source, 0) if len(small) == type.rank else source, rest)
    return assemble(poison(type), [repeated] * first.size)
