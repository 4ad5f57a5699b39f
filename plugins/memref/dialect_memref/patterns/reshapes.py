"""Canonicalizations of `expand_shape`, `collapse_shape` and `view`."""

from dialect_memref.casts import CastOp, more_static_source
from dialect_memref.layouts import collapsed_type, expanded_type
from dialect_memref.reshapes import CollapseShapeOp, ExpandShapeOp, ViewOp
from dialect_shaping import (
    collapse_sizes,
    compose_collapse_of_expand,
    compose_expand_of_collapse,
    compose_reshapes,
    fold_indices,
    fold_sizes,
    has_identity_layout,
    static_indices,
    with_shape,
)
from dialecta.dialects.ext import Rewritten, merge_indices, pattern


@pattern
def expand_of_reshape(op: ExpandShapeOp) -> Rewritten:
    """expand(expand(x)) and expand(collapse(x)) → one reshape of x"""
    inner = op.src.owner
    if isinstance(inner, ExpandShapeOp):
        return compose_reshapes(op, inner)
    return compose_expand_of_collapse(op, inner) if isinstance(inner, CollapseShapeOp) else None


@pattern
def collapse_of_reshape(op: CollapseShapeOp) -> Rewritten:
    """collapse(collapse(x)) and collapse(expand(x)) → one reshape of x"""
    inner = op.src.owner
    if isinstance(inner, CollapseShapeOp):
        return compose_reshapes(op, inner)
    return compose_collapse_of_expand(op, inner, CastOp) if isinstance(inner, ExpandShapeOp) else None


@pattern
def expand_of_cast(op: ExpandShapeOp) -> Rewritten:
    """expand(cast(x)) → cast(expand(x))"""
    source, groups = more_static_source(op.src), op.groups
    sizes = fold_indices(op.mixed_output_shape, non_negative=True)
    shape = static_indices(sizes)
    if source is None or collapse_sizes(shape, groups) != source.type.shape:
        return None
    if any(isinstance(size, int) and size < 0 for size in sizes):
        return None
    type = expanded_type(source.type, shape, groups)
    if type is op.result.type:
        op.src = source
        return True
    if not CastOp.are_cast_compatible([type], [op.result.type]):
        return None
    return CastOp(op.result.type, ExpandShapeOp.of_sizes(type, source, groups, sizes))


@pattern
def collapse_of_cast(op: CollapseShapeOp) -> Rewritten:
    """collapse(cast(x)) → cast(collapse(x))"""
    source = more_static_source(op.src)
    type = None if source is None else collapsed_type(source.type, op.groups)
    if source is None or type is None or not CastOp.are_cast_compatible([type], [op.result.type]):
        return None
    if type is op.result.type:
        op.src = source
        return True
    return CastOp(op.result.type, CollapseShapeOp(type, source, op.reassociation))


@pattern
def view_of_constant_sizes(op: ViewOp) -> Rewritten:
    """view x[shift][%c4] : memref<?xf32> → cast(view x[shift][] : memref<4xf32>)"""
    type = op.result.type
    shape, sizes = fold_sizes(merge_indices(type.shape, op.sizes))
    if len(sizes) == len(op.sizes):
        return None
    return CastOp(type, ViewOp(with_shape(type, shape), op.source, op.byte_shift, sizes))


@pattern
def view_of_cast(op: ViewOp) -> Rewritten:
    """view(cast(x)) → view(x)"""
    cast = op.source.owner
    if not isinstance(cast, CastOp) or not cast.source.type.has_rank or not has_identity_layout(cast.source.type):
        return None
    return ViewOp(op.result.type, cast.source, op.byte_shift, op.sizes)
