"""Canonicalizations that merge casts, and move what is known about sizes into types."""

from collections.abc import Iterator

from dialect_shaping import (
    DestinationStyleOpInterface,
    first_destination,
    fold_indices,
    fold_sizes,
    index_value,
    moved_copy,
    with_shape,
)
from dialect_tensor.cast_ops import BitcastOp, CastOp, KeepsCastOperands, cast_to, refined_source
from dialect_tensor.creation_ops import EmptyOp, GenerateOp
from dialect_tensor.dialect import Tensor
from dialect_tensor.query_ops import DimOp, has_dims
from dialecta.dialects import ext
from dialecta.dialects.ext import pattern
from dialecta.ir import DYNAMIC, TensorType, Value, shapes_are_compatible
from dialecta.rewrite import PatternGroup

TENSOR_DIMS = PatternGroup("tensor-dims")
"""The canonicalizations that take a size from an op's operands."""


@pattern(group=Tensor)
def destination_style_op_of_casts(op: DestinationStyleOpInterface) -> list[Value] | None:
    """op(cast(x)) → cast(op(x)), where the inner cast only forgets sizes"""
    old = op.this_op
    operands = list(old.operands)
    refined = list(map(refined_source, operands))
    if refined == operands or ext.LoopLikeOpInterface.of(old):
        return None
    if (exemption := KeepsCastOperands.of(old)) is not None and exemption.keeps_cast_operands:
        return None
    new = moved_copy(old)
    new.set_operands(refined)
    inits = [refined[position].type for position in op.init_positions]
    for result, type in zip(new.results, [type for type in inits if isinstance(type, TensorType)], strict=False):
        result.set_type(type)
    return list(map(cast_to, old.results.types, new.results))


@pattern
def bitcast_of_bitcast(op: BitcastOp, source: BitcastOp) -> BitcastOp | None:
    """bitcast(bitcast(x)) → bitcast(x)"""
    fits = shapes_are_compatible([source.source.type, op.dest.type])
    return BitcastOp(op.dest.type, source.source) if fits else None


def _joined_shape(*types: TensorType) -> list[int] | None:
    """All that the compatible types say together; None if all are unranked."""
    shapes = [type.shape for type in types if type.has_rank]
    return list(map(max, zip(*shapes, strict=True))) if shapes else None


@pattern
def cast_of_cast(op: CastOp, source: CastOp) -> CastOp | None:
    """cast(cast(x)) → cast(x), unless the type between them checks a size that the others do not"""
    first, middle, last = source.source.type, source.dest.type, op.dest.type
    if shapes_are_compatible([first, last]) and _joined_shape(first, last) == _joined_shape(first, middle, last):
        return CastOp(last, source.source)
    return None


@pattern
def cast_of_empty(op: CastOp, source: EmptyOp) -> EmptyOp | None:
    """cast(empty(n)) → empty(4), where the cast only adds sizes"""
    if not op.can_fold_into_producer:
        return None
    sizes = [old if new == DYNAMIC else new for old, new in zip(source.mixed_sizes, op.dest.type.shape, strict=True)]
    return EmptyOp(sizes, op.dest.type.element_type, source.result.type.encoding)


@pattern
def empty_of_constant_sizes(op: EmptyOp) -> Value | None:
    """empty(constant 4) → cast(empty(4))"""
    type, sizes = op.result.type, op.mixed_sizes
    known = fold_indices(sizes, non_negative=True)
    return None if known == sizes else cast_to(type, EmptyOp(known, type.element_type, type.encoding).result)


@pattern
def generate_of_constant_sizes(op: GenerateOp) -> Value | None:
    """generate(constant 4) → cast(generate(4))"""
    type, (shape, dynamic) = op.result.type, fold_sizes(op.mixed_sizes)
    if shape == type.shape:
        return None
    new = GenerateOp(with_shape(type, shape), dynamic)
    op.body.move_blocks_to(new.body)
    return cast_to(type, new.result)


@pattern(group=TENSOR_DIMS, benefit=2)
@pattern(benefit=2)
def dim_of_cast(op: DimOp, source: CastOp) -> DimOp | None:
    """dim(cast(x), i) → dim(x, i)"""
    return DimOp(source.source, op.index) if has_dims(source.source.type) else None


def _dims_of_updates(tensor: Value) -> Iterator[DimOp]:
    """The `dim` ops of all that destination-style ops make from `tensor`, in any number of steps."""
    pending = [tensor]
    while pending:
        value = pending.pop()
        for user in dict.fromkeys(value.users):
            if isinstance(user, DimOp) and value is not tensor:
                yield user
            elif (writer := DestinationStyleOpInterface.of(user)) is not None:
                tensors = [result for result in user.results if isinstance(result.type, TensorType)]
                pending += [result for result in tensors if writer.tied_init(result) is value]


@pattern(group=TENSOR_DIMS)
@pattern
def dim_of_destination_style_op(op: DimOp) -> bool | None:
    """dim(op(outs x), i) → dim(x, i)"""
    first, steps = first_destination(op.source)
    if not steps:
        return None
    # One walk serves all the `dim` ops along a chain, where each alone would follow it to its start.
    for dim in list(_dims_of_updates(first)):
        dim.source = first
    return True


@pattern
def dim_of_empty(op: DimOp, source: EmptyOp) -> Value | None:
    """dim(empty(n), 0) → n"""
    dim = op.known_dim
    return None if dim is None else index_value(source.mixed_sizes[dim])
