"""Canonicalizations of `expand_shape` and `collapse_shape`."""

from dialect_shaping import (
    collapse_sizes,
    compose_collapse_of_expand,
    compose_expand_of_collapse,
    compose_reshapes,
    fold_index,
    static_indices,
    with_shape,
)
from dialect_tensor.cast_ops import CastOp, cast_to
from dialect_tensor.creation_ops import FromElementsOp, SplatOp
from dialect_tensor.reshape_ops import CollapseShapeOp, ExpandShapeOp
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import DYNAMIC, Operation, Value, shapes_are_compatible


@pattern
def reshape_of_reshape(op: ExpandShapeOp | CollapseShapeOp, src: ExpandShapeOp | CollapseShapeOp) -> Operation | None:
    """Two reshapes in a row → one"""
    if isinstance(op, CollapseShapeOp) and isinstance(src, ExpandShapeOp):
        return compose_collapse_of_expand(op, src, CastOp)
    if isinstance(op, ExpandShapeOp) and isinstance(src, CollapseShapeOp):
        return compose_expand_of_collapse(op, src)
    return compose_reshapes(op, src)


@pattern
def reshape_of_splat(op: ExpandShapeOp | CollapseShapeOp, src: SplatOp) -> SplatOp | None:
    """reshape(splat(x)) → splat(x)"""
    return SplatOp(op.result.type, src.input, []) if op.result.type.has_static_shape and not src.dynamicSizes else None


@pattern
def reshape_of_elements(op: ExpandShapeOp | CollapseShapeOp, src: FromElementsOp) -> FromElementsOp | None:
    """reshape(from_elements(xs)) → from_elements(xs)"""
    return FromElementsOp(op.result.type, src.elements) if op.result.type.has_static_shape else None


@pattern
def collapse_of_cast(op: CollapseShapeOp, src: CastOp) -> Rewritten:
    """collapse(cast(x)) → cast(collapse(x)), where the inner cast only forgets sizes"""
    if not src.can_fold_into_consumer:
        return None
    type = with_shape(op.result.type, collapse_sizes(src.source.type.shape, op.groups))
    if type is op.result.type:
        op.src = src.source
        return True
    return cast_to(op.result.type, CollapseShapeOp(type, src.source, op.reassociation).result)


@pattern
def expand_of_cast(op: ExpandShapeOp, src: CastOp) -> Value | None:
    """expand(cast(x), constant sizes) → cast(expand(cast(x), static sizes)), for the sizes that x knows"""
    if not src.can_fold_into_consumer:
        return None
    known, groups, old = src.source.type.shape, op.groups, op.mixed_output_shape
    sizes = [
        old[dim] if size == DYNAMIC else fold_index(old[dim], non_negative=True)
        for size, group in zip(known, groups, strict=True)
        for dim in group
    ]
    shape = [max(pair) for pair in zip(static_indices(sizes), op.result.type.shape, strict=True)]
    source, result = with_shape(op.src.type, collapse_sizes(shape, groups)), with_shape(op.result.type, shape)
    if sizes == old or not shapes_are_compatible([source, src.source.type]):
        return None
    return CastOp(op.result.type, ExpandShapeOp.of_sizes(result, CastOp(source, op.src).dest, groups, sizes)).dest
