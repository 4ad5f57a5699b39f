"""Canonicalizations of `pad` and `concat`."""

from collections.abc import Sequence

from dialect_shaping import Slice, are_compatible_shapes, fold_indices, with_shape
from dialect_tensor.cast_ops import CastOp, cast_to, preserves_static_information
from dialect_tensor.growth_ops import ConcatOp, PadOp, padded_shape
from dialect_tensor.slice_ops import ExtractSliceOp
from dialecta.dialects.ext import Index, Rewritten, constant_index, pattern
from dialecta.ir import DYNAMIC, Type, Value

# Which of these applies first decides the result, so they all have one benefit and are tried in order.
_in_order = pattern(benefit=1)


def repad(op: PadOp, type: Type, source: Value, low: Sequence[Index], high: Sequence[Index]) -> Value:
    """Builds a pad that takes the region and the other attributes of `op`."""
    new = PadOp.of_amounts(type, source, low, high, nofold=op.nofold)
    for name, attribute in op.discardable_attributes.items():
        new.attributes[name] = attribute
    op.region.move_blocks_to(new.region)
    return new.result


def _refined_type(op: PadOp, shape: Sequence[int]) -> Type | None:
    """The type of the result with the sizes in `shape` added. None if they are negative or contradict it."""
    if not are_compatible_shapes(shape, op.result.type.shape) or any(DYNAMIC < size < 0 for size in shape):
        return None
    return with_shape(op.result.type, list(map(max, shape, op.result.type.shape)))


@_in_order
def pad_by_nothing(op: PadOp) -> CastOp | None:
    """pad(x, 0, 0) → cast(x)"""
    fits = CastOp.are_cast_compatible([op.source.type], [op.result.type])
    return CastOp(op.result.type, op.source) if fits and not (op.nofold or op.padded_dims) else None


@_in_order
def pad_of_cast(op: PadOp, source: CastOp) -> Rewritten:
    """pad(cast(x)) → cast(pad(x)), where the inner cast only forgets sizes"""
    if not source.can_fold_into_consumer:
        return None
    type = _refined_type(op, padded_shape(source.source.type.shape, op.static_low, op.static_high))
    if type is None:
        return None
    if type is op.result.type:
        op.source = source.source
        return True
    return cast_to(op.result.type, repad(op, type, source.source, op.mixed_low, op.mixed_high))


@_in_order
def cast_of_pad(op: PadOp) -> Value | None:
    """cast(pad(x)) → pad(x), where the cast only adds sizes and is the only user"""
    cast = op.result.users[0] if op.result.has_one_use else None
    if not isinstance(cast, CastOp) or not cast.can_fold_into_producer:
        return None
    padded = repad(op, cast.dest.type, op.source, op.mixed_low, op.mixed_high)
    cast.replace_with(padded)
    return padded


def _is_high_padding_by(op: PadOp, constant: object) -> bool:
    value = op.uniform_value
    return value is not None and value.constant == constant and not any(low != 0 for low in fold_indices(op.mixed_low))


@_in_order
def orthogonal_paddings(op: PadOp, source: ExtractSliceOp) -> Value | None:
    """pad(extract_slice(pad(extract_slice(x)))) → pad(extract_slice(x)), where they pad different dimensions"""
    first_pad = source.source.owner
    if not isinstance(first_pad, PadOp) or first_pad.nofold:
        return None
    first_cut, value = first_pad.source.owner, op.uniform_value
    if not isinstance(first_cut, ExtractSliceOp) or first_cut.whole_type.rank != op.source.type.rank:
        return None
    first, second = first_cut.slice, source.slice
    if value is None or value.constant is None or not (first.has_unit_strides and second.has_unit_strides):
        return None
    if not (_is_high_padding_by(op, value.constant) and _is_high_padding_by(first_pad, value.constant)):
        return None
    first_dims, second_dims = first_pad.padded_dims, op.padded_dims
    if first_dims & second_dims:
        return None
    merged, high = Slice([], [], second.strides), list[Index]()
    for dim, extent in enumerate(source.whole_type.shape):
        if dim not in second_dims and constant_index(second.offsets[dim]) == 0:
            merged.offsets.append(first.offsets[dim])
        elif dim not in first_dims and constant_index(first.offsets[dim]) == 0:
            merged.offsets.append(second.offsets[dim])
        else:
            return None
        if dim in first_dims and constant_index(second.sizes[dim]) != extent:
            return None
        merged.sizes.append((first if dim in first_dims else second).sizes[dim])
        high.append(first_pad.mixed_high[dim] if dim in first_dims else op.mixed_high[dim] if dim in second_dims else 0)
    return repad(op, op.result.type, ExtractSliceOp.of_slice(first_cut.source, merged).result, op.mixed_low, high)


@_in_order
def pad_by_constants(op: PadOp) -> Value | None:
    """pad(x, constant 1) → cast(pad(x, 1)), if that makes a size static"""
    low, high = fold_indices(op.mixed_low), fold_indices(op.mixed_high)
    type = _refined_type(op, padded_shape(op.source.type.shape, low, high))
    if type is None or type is op.result.type:
        return None
    return cast_to(op.result.type, repad(op, type, op.source, low, high))


@pattern
def concat_of_one(op: ConcatOp) -> CastOp | None:
    """concat(x) → cast(x)"""
    return CastOp(op.result.type, op.inputs[0]) if len(op.inputs) == 1 else None


@pattern
def concat_refines_inputs(op: ConcatOp) -> bool | None:
    """concat(x, y) → concat(cast(x), y), where y knows a size that they share"""
    shape, dim, inputs = op.inferred_shape, op.dim.value, list(op.inputs)
    refined = [
        cast_to(with_shape(value.type, [*shape[:dim], value.type.shape[dim], *shape[dim + 1 :]]), value)
        for value in inputs
    ]
    if refined == inputs:
        return None
    op.inputs = refined
    return True


@pattern
def concat_refines_result(op: ConcatOp) -> Value | None:
    """concat(xs) → cast(concat(xs)), where the inputs know more sizes than the result does"""
    type = with_shape(op.result.type, op.inferred_shape)
    if preserves_static_information(type, op.result.type):
        return None
    return cast_to(op.result.type, ConcatOp(type, op.dim, op.inputs).result)
