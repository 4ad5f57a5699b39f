"""The ops that only move elements: reshapes, broadcasts, transposes, slices and padding."""

import math
from collections.abc import Sequence
from typing import Any

import dialect_arith as arith
import dialect_stablehlo as hlo
import dialect_tensor as tensor
from dialect_arith.terms import Term
from dialect_linalg.indexing import inverse, shape_of
from dialect_linalg.values import collapsed, expanded
from dialect_stablehlo.lowering.rules import Rewriter, is_unsigned, lowering
from dialect_stablehlo.lowering.scalars import as_index, from_index
from dialect_stablehlo.lowering.tensors import (
    Size,
    Subscripts,
    filled,
    index,
    inserted,
    is_number,
    known_integer,
    larger,
    mixed,
    number,
    pointwise,
    rank,
    read,
    repeated_scalar,
    replaced,
    scalar_in,
    sizes,
    sliced,
    smaller,
    splat,
    static,
    tabulated,
    window,
    without_unit_dims,
)
from dialect_stablehlo.shapes import element_of
from dialecta.ir import DYNAMIC, AffineExpr, DenseIntElementsAttr, Operation, RankedTensorType, Type, Value
from dialecta.rewrite import PatternGroup

MOVEMENT = PatternGroup("stablehlo-movement-to-linalg")


def _as_size(scalar: Term, element: Type) -> Size:
    known = known_integer(scalar)
    return as_index(scalar, element) if known is None or (known < 0 and is_unsigned(element)) else known


def sizes_in(op: Operation, new: Operation, position: int) -> list[Size]:
    """The integers in an operand of rank 1."""
    value, element = new.operands[position], element_of(op.operands[position])
    if isinstance(value.constant, DenseIntElementsAttr) and not is_unsigned(element):
        return list(value.constant)
    if DYNAMIC in shape_of(value.type):
        raise op.error(f"cannot be lowered to linalg unless operand #{position} has a static shape")
    return [_as_size(read(value, [at]), element) for at in range(shape_of(value.type)[0])]


def result_sizes(op: Operation, new: Operation, position: int) -> list[Size]:
    """The sizes of the result's type. Those that are dynamic come from an operand."""
    shape = shape_of(op.results[0].type)
    if DYNAMIC not in shape:
        return list(shape)
    given = sizes_in(op, new, position)
    return [larger(size, 0) if known == DYNAMIC else known for known, size in zip(shape, given, strict=True)]


def clamped(start: Term, element: Type, last: Size) -> Size:
    """An index from 0 to `last`."""
    size = _as_size(start, element)
    if is_number(last, 0):
        return 0
    if isinstance(size, Term) and is_unsigned(element):
        return size.apply(arith.MinUIOp, last)
    return larger(smaller(size, last), 0)


def _matching_runs(old: Sequence[int], new: Sequence[int]) -> list[tuple[list[int], list[int]]]:
    """Cuts two shapes of as many elements into the shortest runs of dimensions that have equal products."""
    runs: list[tuple[list[int], list[int]]] = []
    left = right = 0
    while left < len(old) and right < len(new):
        olds, news = [left], [right]
        while (have := math.prod(old[left : olds[-1] + 1])) != (want := math.prod(new[right : news[-1] + 1])):
            shorter = olds if have < want else news
            shorter.append(shorter[-1] + 1)
        runs.append((olds, news))
        left, right = olds[-1] + 1, news[-1] + 1
    if runs:
        runs[-1][0].extend(range(left, len(old)))
        runs[-1][1].extend(range(right, len(new)))
    return runs


def reshaped(value: Value, shape: Sequence[Size]) -> Value:
    old, new = shape_of(value.type), static(shape)
    if (scalar := repeated_scalar(value)) is not None:
        return splat(scalar, shape)
    if not old or not new:
        return splat(scalar_in(value), shape)
    if DYNAMIC in (*old, *new):
        runs = [(list(range(len(old))), list(range(len(new))))]
    elif [size for size in old if size != 1] == [size for size in new if size != 1] != []:
        # Only dimensions of size 1 come and go, so the others are never merged.
        ends = [[at for at, size in enumerate(side) if size != 1][1:] + [len(side)] for side in (old, new)]
        olds, news = ([list(range(a, b)) for a, b in zip([0, *side], side, strict=False)] for side in ends)
        runs = list(zip(olds, news, strict=True))
    else:
        runs = _matching_runs(old, new)
    merging: list[list[int]] = []
    splitting: list[list[int]] = []
    for sources, targets in runs:
        is_same = [old[at] for at in sources] == [new[at] for at in targets] and DYNAMIC not in old
        merging += [[at] for at in sources] if is_same else [sources]
        splitting += [[at] for at in targets] if is_same else [targets]
    return expanded(collapsed(value, merging), splitting, mixed(shape))


@lowering(MOVEMENT)
def reshape(op: hlo.ReshapeOp | hlo.DynamicReshapeOp, new: Operation, rewriter: Rewriter) -> Value:
    return reshaped(new.operands[0], result_sizes(op, new, 1))


def rearranged(value: Value, subscripts: Subscripts, shape: Sequence[Size]) -> Value:
    """A copy that reads `value` at these subscripts."""
    if not subscripts or repeated_scalar(value) is not None:
        return splat(scalar_in(value), shape)
    if list(subscripts) == list(range(len(shape))):
        return value
    return pointwise([(value, subscripts)], shape, element_of(value), lambda x: x)


def broadcast_to(value: Value, axes: Sequence[int], shape: Sequence[Size]) -> Value:
    old = shape_of(value.type)
    if (math.prod(old) == 1 and DYNAMIC not in old) or repeated_scalar(value) is not None:
        return splat(scalar_in(value), shape)
    if DYNAMIC not in (*old, *static(shape)) and math.prod(old) == math.prod(static(shape)) and sorted(axes) == [*axes]:
        return reshaped(value, shape)
    units = [at for at, size in enumerate(old) if size == 1]
    return rearranged(without_unit_dims(value, units), [axis for at, axis in enumerate(axes) if at not in units], shape)


@lowering(MOVEMENT)
def broadcast(op: hlo.BroadcastOp, new: hlo.BroadcastOp, rewriter: Rewriter) -> Value:
    shape = [*op.broadcast_sizes.values, *sizes(new.operand)]
    return broadcast_to(new.operand, range(len(op.broadcast_sizes), len(shape)), shape)


@lowering(MOVEMENT)
def broadcast_in_dim(
    op: hlo.BroadcastInDimOp | hlo.DynamicBroadcastInDimOp, new: Operation, rewriter: Rewriter
) -> Value:
    """A dynamic size may turn out to be 1, and is then repeated."""
    source, axes, shape = new.operands[0], op.broadcast_dimensions.values, result_sizes(op, new, 1)
    kept = getattr(op, "known_nonexpanding_dimensions", None) or ()
    if all(size != DYNAMIC or at in kept for at, size in enumerate(shape_of(source.type))):
        return broadcast_to(source, axes, shape)
    lasts = [size - 1 for size in sizes(source)]

    def element(position: list[Term]) -> Term:
        return read(source, [smaller(position[axis], last) for axis, last in zip(axes, lasts, strict=True)])

    return tabulated(shape, element_of(source), element)


@lowering(MOVEMENT)
def transpose(op: hlo.TransposeOp, new: hlo.TransposeOp, rewriter: Rewriter) -> Value:
    shape, order = sizes(new.operand), op.permutation.values
    return rearranged(new.operand, inverse(order), [shape[axis] for axis in order])


def reversed_along(value: Value, axes: Sequence[int]) -> Value:
    shape = sizes(value)
    axes = [axis for axis in axes if not is_number(shape[axis], 1)]

    def mirrored(position: Sequence[Any]) -> list[Any]:
        return [at * -1 + (shape[axis] - 1) if axis in axes else at for axis, at in enumerate(position)]

    if not axes:
        return value
    if all(isinstance(shape[axis], int) for axis in axes):
        return rearranged(value, mirrored([AffineExpr.get_dim(loop) for loop in range(len(shape))]), shape)
    return tabulated(shape, element_of(value), lambda position: read(value, mirrored(position)))


@lowering(MOVEMENT)
def reverse(op: hlo.ReverseOp, new: hlo.ReverseOp, rewriter: Rewriter) -> Value:
    return reversed_along(new.operand, op.dimensions.values)


@lowering(MOVEMENT)
def concatenate(op: hlo.ConcatenateOp, new: hlo.ConcatenateOp, rewriter: Rewriter) -> Value:
    axis = op.dimension.value
    parts = [part for part in new.inputs if shape_of(part.type)[axis] != 0] or [new.inputs[0]]
    if len(parts) == 1:
        return parts[0]
    return tensor.ConcatOp(rewriter.convert_type(op.result.type), axis, parts).result


def _strided(value: Value, starts: Sequence[Size], limits: Sequence[Size], strides: Sequence[Size]) -> Value:
    spans = zip(starts, limits, strides, strict=True)
    shape = [
        (limit - start + step - 1) // step if isinstance(step, int) else (step - 1 + limit - start) // step
        for start, limit, step in spans
    ]
    return sliced(value, window(starts, shape, strides))


@lowering(MOVEMENT)
def slice(op: hlo.SliceOp, new: hlo.SliceOp, rewriter: Rewriter) -> Value:
    return _strided(new.operand, op.start_indices.values, op.limit_indices.values, op.strides.values)


@lowering(MOVEMENT)
def real_dynamic_slice(op: hlo.RealDynamicSliceOp, new: hlo.RealDynamicSliceOp, rewriter: Rewriter) -> Value:
    """A slice that sticks out is moved inside, as that of `dynamic_slice` is."""
    starts, limits, strides = (sizes_in(op, new, position) for position in (1, 2, 3))
    shape = sizes(new.operand)
    spans = [larger(smaller(limit - start, size), 0) for start, limit, size in zip(starts, limits, shape, strict=True)]
    starts = [larger(smaller(start, size - span), 0) for start, size, span in zip(starts, shape, spans, strict=True)]
    limits = [start + span for start, span in zip(starts, spans, strict=True)]
    return _strided(new.operand, starts, limits, [larger(stride, 1) for stride in strides])


def _clamped_starts(op: hlo.DynamicSliceOp | hlo.DynamicUpdateSliceOp, new: Any, extents: Sequence[Size]) -> list[Size]:
    lasts = [size - extent for size, extent in zip(sizes(new.operand), extents, strict=True)]
    starts = zip(op.start_indices, new.start_indices, lasts, strict=True)
    return [
        0 if is_number(last, 0) else clamped(scalar_in(start), element_of(old), last) for old, start, last in starts
    ]


@lowering(MOVEMENT)
def dynamic_slice(op: hlo.DynamicSliceOp, new: hlo.DynamicSliceOp, rewriter: Rewriter) -> Value:
    shape = op.slice_sizes.values
    starts = _clamped_starts(op, new, shape)
    if math.prod(shape) == 1:
        return splat(read(new.operand, starts), shape)
    return sliced(new.operand, window(starts, shape))


@lowering(MOVEMENT)
def dynamic_update_slice(op: hlo.DynamicUpdateSliceOp, new: hlo.DynamicUpdateSliceOp, rewriter: Rewriter) -> Value:
    shape = sizes(new.update)
    if 0 in static(shape):
        return new.operand
    if DYNAMIC not in static(shape) and new.update.type is new.operand.type:
        return new.update
    return inserted(new.update, new.operand, window(_clamped_starts(op, new, shape), shape))


def padded(value: Value, padding: Term, lows: Sequence[Size], highs: Sequence[Size], gaps: Sequence[Size]) -> Value:
    """Negative amounts take elements away, after the gaps have been put in."""
    shape = sizes(value)
    spread = [
        size if is_number(gap, 0) else size + larger(size - 1, 0) * gap for size, gap in zip(shape, gaps, strict=True)
    ]
    before, after = [larger(low, 0) for low in lows], [larger(high, 0) for high in highs]
    grown = [low + size + high for low, size, high in zip(before, spread, after, strict=True)]
    if 0 in static(shape):
        value = splat(padding, grown)
    elif not all(is_number(gap, 0) for gap in gaps):
        value = inserted(value, filled(padding, grown), window(before, shape, [gap + 1 for gap in gaps]))
    elif not all(is_number(amount, 0) for amount in (*before, *after)):
        type = RankedTensorType.get(static(grown), element_of(value))
        value = tensor.PadOp.of_amounts(type, value, mixed(before), mixed(after)).yield_everywhere(padding.value).result
    if all(isinstance(amount, int) and amount >= 0 for amount in (*lows, *highs)):
        return value
    kept = [larger(low + size + high, 0) for low, size, high in zip(lows, spread, highs, strict=True)]
    # What is cut from one end may reach past the elements, but never past the other end's padding.
    return sliced(value, window([larger(0 - low, 0) for low in lows], kept))


@lowering(MOVEMENT)
def pad(op: hlo.PadOp, new: hlo.PadOp, rewriter: Rewriter) -> Value:
    amounts = op.edge_padding_low.values, op.edge_padding_high.values, op.interior_padding.values
    return padded(new.operand, scalar_in(new.padding_value), *amounts)


@lowering(MOVEMENT)
def dynamic_pad(op: hlo.DynamicPadOp, new: hlo.DynamicPadOp, rewriter: Rewriter) -> Value:
    lows, highs, gaps = (sizes_in(op, new, position) for position in (2, 3, 4))
    return padded(new.operand, scalar_in(new.padding_value), lows, highs, [larger(gap, 0) for gap in gaps])


@lowering(MOVEMENT)
def get_dimension_size(op: hlo.GetDimensionSizeOp, new: hlo.GetDimensionSizeOp, rewriter: Rewriter) -> Value:
    return splat(from_index(index(sizes(new.operand)[op.dimension.value]), element_of(op.result)), [])


@lowering(MOVEMENT)
def set_dimension_size(op: hlo.SetDimensionSizeOp, new: hlo.SetDimensionSizeOp, rewriter: Rewriter) -> Value:
    """The elements that a growing dimension gains are zeros."""
    axis, zeros = op.dimension.value, [0] * rank(new.operand)
    growth = larger(_as_size(scalar_in(new.size), element_of(op.size)), 0) - sizes(new.operand)[axis]
    return padded(new.operand, number(element_of(new.operand), 0), zeros, replaced(zeros, axis, growth), zeros)
