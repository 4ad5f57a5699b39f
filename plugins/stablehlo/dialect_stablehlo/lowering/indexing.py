"""Gathers and scatters. A gather's slice is moved inside its operand, and a scatter's window outside it is dropped."""

from collections.abc import Sequence
from typing import Any

import dialect_stablehlo as hlo
from dialect_arith import CmpIPredicate
from dialect_arith.terms import Term
from dialect_stablehlo.lowering.elementwise import converted
from dialect_stablehlo.lowering.loops import only_if, repeat_nested
from dialect_stablehlo.lowering.movement import clamped, sizes_in
from dialect_stablehlo.lowering.reductions import combine
from dialect_stablehlo.lowering.rules import Rewriter, lowered_element, lowering
from dialect_stablehlo.lowering.scalars import as_index
from dialect_stablehlo.lowering.tensors import (
    Size,
    generic,
    index,
    inserted,
    is_number,
    larger,
    loop_index,
    number,
    pointwise,
    rank,
    read,
    replaced,
    sizes,
    sliced,
    smaller,
    splat,
    static,
    window,
    without_unit_dims,
    written,
)
from dialect_stablehlo.shapes import element_of
from dialecta.ir import Operation, Value
from dialecta.rewrite import PatternGroup

INDEXING = PatternGroup("stablehlo-indexing-to-linalg")


def _components(indices: Value, axis: int, count: int) -> list[Value]:
    """The tensor of first indices, that of second ones, and so on."""
    shape = sizes(indices)
    if axis == len(shape):
        return [indices]
    if is_number(shape[axis], 1):
        return [without_unit_dims(indices, [axis])]
    parts = [window(replaced([0] * len(shape), axis, at), replaced(shape, axis, 1)) for at in range(count)]
    return [sliced(indices, part, [axis]) for part in parts]


def _others(count: int, *taken: Sequence[int]) -> list[int]:
    return [axis for axis in range(count) if not any(axis in axes for axes in taken)]


@lowering(INDEXING)
def gather(op: hlo.GatherOp | hlo.DynamicGatherOp, new: Operation, rewriter: Rewriter) -> Value:
    numbers, (source, indices, *_) = hlo.GatherDimensionNumbers(op.dimension_numbers), new.operands
    bounds, element = sizes(source), lowered_element(op.result)
    given = op.slice_sizes.values if isinstance(op, hlo.GatherOp) else sizes_in(op, new, 2)
    spanned = _others(len(bounds), numbers.collapsed_slice_dims, numbers.operand_batching_dims)
    extents = [larger(smaller(given[at], size), 0) if at in spanned else 1 for at, size in enumerate(bounds)]
    batch_loops = _others(rank(op.result), numbers.offset_dims)
    loop_of_batch = dict(zip(_others(rank(indices), [numbers.index_vector_dim]), batch_loops, strict=True))
    loop_of = dict(zip(spanned, numbers.offset_dims, strict=True))
    loop_sizes = {loop: extents[axis] for axis, loop in loop_of.items()}
    loop_sizes |= {loop: sizes(indices)[axis] for axis, loop in loop_of_batch.items()}
    shape = [loop_sizes[loop] for loop in range(len(loop_sizes))]
    if 0 in static(bounds):
        return splat(number(element, 0), shape)
    for axis, partner in zip(numbers.operand_batching_dims, numbers.start_indices_batching_dims, strict=True):
        loop_of[axis] = loop_of_batch[partner]

    def fetch(*starts: Term) -> Term:
        position: list[Size] = [loop_index(loop_of[axis]) if axis in loop_of else 0 for axis in range(len(bounds))]
        for axis, start in zip(numbers.start_index_map, starts, strict=True):
            first = clamped(start, element_of(op.start_indices), bounds[axis] - extents[axis])
            position[axis] = position[axis] + first if axis in loop_of else first
        return read(source, position)

    components = _components(indices, numbers.index_vector_dim, len(numbers.start_index_map))
    return pointwise([(component, batch_loops) for component in components], shape, element, fetch)


@lowering(INDEXING)
def index_select(op: hlo.TorchIndexSelectOp, new: hlo.TorchIndexSelectOp, rewriter: Rewriter) -> Value:
    bounds, count = sizes(new.operand), rank(new.index)
    axis, shared = op.dim.value % len(bounds), op.batch_dims.value + count * (op.batch_dims.value < 0)
    shape, after = replaced(bounds, axis, *sizes(new.index)[shared:]), axis + count - shared

    def fetch(chosen: Term) -> Term:
        position = [loop_index(loop) for loop in range(len(shape))]
        at = clamped(chosen, element_of(op.index), bounds[axis] - 1)
        return read(new.operand, [*position[:axis], at, *position[after:]])

    return pointwise([(new.index, [*range(shared), *range(axis, after)])], shape, lowered_element(op.result), fetch)


@lowering(INDEXING)
def scatter(op: hlo.ScatterOp, new: hlo.ScatterOp, rewriter: Rewriter) -> list[Value]:
    """Windows may overlap, so they take turns. Each updates a slice of the results in place."""
    numbers, indices = hlo.ScatterDimensionNumbers(op.scatter_dimension_numbers), new.scatter_indices
    bounds, update_shape, count = sizes(new.inputs[0]), sizes(new.updates[0]), len(op.inputs)
    triples = zip(new.inputs, op.inputs, op.results, strict=True)
    initial = [converted(value, element_of(old), element_of(result)) for value, old, result in triples]
    if 0 in static(update_shape):
        return initial
    flat = [*numbers.inserted_window_dims, *numbers.input_batching_dims]
    window_shape = [update_shape[axis] for axis in numbers.update_window_dims]
    spans = dict(zip(_others(len(bounds), flat), window_shape, strict=True))
    extents = [spans.get(axis, 1) for axis in range(len(bounds))]
    scattered = _others(len(update_shape), numbers.update_window_dims)
    batch_axes = _others(rank(indices), [numbers.index_vector_dim])

    def combined(*xs: Term) -> list[Term]:
        return combine(op.update_computation, xs[count:], xs[:count], op.updates, rewriter)

    def update(place: list[Size], starts: list[Size], results: Sequence[Value]) -> list[Value]:
        at = dict(zip(scattered, place, strict=True))
        origin = [at.get(axis, 0) for axis in range(len(update_shape))]
        if all(is_number(extent, 1) for extent in extents):
            totals = combined(*[read(value, origin) for value in new.updates], *[read(old, starts) for old in results])
            return [written(total, old, starts) for total, old in zip(totals, results, strict=True)]
        given = window(origin, [1 if axis in at else size for axis, size in enumerate(update_shape)])
        inputs = [(sliced(value, given, scattered), range(len(window_shape))) for value in new.updates]
        part = window(starts, extents)
        parts = generic(inputs, [sliced(old, part, flat) for old in results], combined)
        return [inserted(made, old, part) for made, old in zip(parts, results, strict=True)]

    def visit(place: list[Size], *results: Any) -> list[Value]:
        at, starts, is_inside = dict(zip(batch_axes, place, strict=True)), list[Size]([0] * len(bounds)), list[Term]()
        for axis, partner in zip(numbers.input_batching_dims, numbers.scatter_indices_batching_dims, strict=True):
            starts[axis] = at[partner]
        for component, axis in enumerate(numbers.scattered_dims_to_operand_dims):
            given = read(indices, [at.get(other, component) for other in range(rank(indices))])
            starts[axis] = start = as_index(given, element_of(op.scatter_indices))
            is_inside.append(start.compare(CmpIPredicate.ult, index(larger(bounds[axis] - extents[axis] + 1, 0))))
        return only_if(is_inside, results, lambda: update(place, starts, results))

    return repeat_nested([(0, update_shape[axis]) for axis in scattered], initial, visit)
