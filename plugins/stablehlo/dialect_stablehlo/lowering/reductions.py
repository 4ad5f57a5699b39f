"""Reductions of dimensions and of windows."""

from collections.abc import Sequence
from typing import Any

import dialect_stablehlo as hlo
from dialect_arith.terms import Term
from dialect_stablehlo.lowering.contractions import edges_in, or_ones, window_count
from dialect_stablehlo.lowering.loops import map_slices, only_if, repeat, repeat_nested
from dialect_stablehlo.lowering.movement import padded
from dialect_stablehlo.lowering.rules import Rewriter, apply_region, lowering
from dialect_stablehlo.lowering.scalars import convert
from dialect_stablehlo.lowering.tensors import (
    Size,
    empty,
    filled,
    generic,
    index,
    larger,
    rank,
    read,
    scalar_in,
    sizes,
    smaller,
    static,
    written,
)
from dialect_stablehlo.shapes import element_of
from dialecta.ir import AffineExpr, Region, Value
from dialecta.rewrite import PatternGroup

REDUCTIONS = PatternGroup("stablehlo-reductions-to-linalg")


def promoted(elements: Sequence[Term], sources: Sequence[Value], region: Region) -> list[Term]:
    """Elements of these tensors, in the types that a region combines."""
    triples = zip(elements, sources, region.entry.terminator.operands, strict=True)
    return [convert(x, element_of(source), element_of(result)) for x, source, result in triples]


def combine(
    region: Region, totals: Sequence[Term], elements: Sequence[Term], sources: Sequence[Value], rewriter: Rewriter
) -> list[Term]:
    return apply_region(region, [*totals, *promoted(elements, sources, region)], rewriter)


def _initial(op: hlo.ReduceOp | hlo.ReduceWindowOp, new: Any) -> list[Term]:
    if any(map(rank, new.init_values)):
        raise op.error("cannot be lowered to linalg unless its initial values are single elements")
    return promoted(list(map(scalar_in, new.init_values)), op.init_values, op.body)


@lowering(REDUCTIONS)
def reduce(op: hlo.ReduceOp, new: hlo.ReduceOp, rewriter: Rewriter) -> list[Value]:
    axes, count = op.dimensions.values, len(op.inputs)
    shape = [size for axis, size in enumerate(sizes(new.inputs[0])) if axis not in axes]
    return generic(
        [(value, range(rank(value))) for value in new.inputs],
        [filled(start, shape) for start in _initial(op, new)],
        lambda *xs: combine(op.body, xs[count:], xs[:count], op.inputs, rewriter),
        axes,
    )


def _cumulative_axis(op: hlo.ReduceWindowOp, shape: Sequence[int]) -> int | None:
    """The one dimension along which each window holds all the elements before its own, or all after it."""
    extents, edges = op.window_dimensions.values, edges_in(op.padding, len(shape))
    axes = [axis for axis in range(len(shape)) if extents[axis] != 1 or edges[axis] != (0, 0)]
    steps = [step for given in (op.window_strides, op.base_dilations, op.window_dilations) for step in given or ()]
    if len(axes) != 1 or any(step != 1 for step in steps):
        return None
    size = shape[axes[0]]
    return axes[0] if extents[axes[0]] == size and sorted(edges[axes[0]]) == [0, size - 1] else None


def _accumulate(op: hlo.ReduceWindowOp, new: hlo.ReduceWindowOp, axis: int, rewriter: Rewriter) -> list[Value]:
    """Takes one step for each element, where the windows would take one for each pair."""
    shape, count, initial = sizes(new.inputs[0]), len(op.inputs), _initial(op, new)
    is_backward = edges_in(op.padding, len(shape))[axis][0] == 0

    def along_line(*lines: Value) -> list[Value]:
        def step(counter: Term, *carried: Any) -> list[Any]:
            at = [shape[axis] - 1 - counter if is_backward else counter]
            totals = combine(op.body, carried[:count], [read(line, at) for line in lines[:count]], op.inputs, rewriter)
            return [*totals, *[written(total, line, at) for total, line in zip(totals, carried[count:], strict=True)]]

        return repeat(0, shape[axis], [*initial, *lines[count:]], step)[count:]

    return map_slices(new.inputs, [empty(shape, start.value.type) for start in initial], [axis], along_line)


@lowering(REDUCTIONS)
def reduce_window(op: hlo.ReduceWindowOp, new: hlo.ReduceWindowOp, rewriter: Rewriter) -> list[Value]:
    """An operand that is never read gives the sizes of the window's loops."""
    extents, count = op.window_dimensions.values, len(op.inputs)
    if (axis := _cumulative_axis(op, static(sizes(new.inputs[0])))) is not None:
        return _accumulate(op, new, axis, rewriter)
    edges, gaps = edges_in(op.padding, len(extents)), [step - 1 for step in or_ones(op.base_dilations, len(extents))]
    amounts = [low for low, _ in edges], [high for _, high in edges], gaps
    pairs = zip(new.inputs, new.init_values, strict=True)
    sources = [padded(value, scalar_in(initial), *amounts) for value, initial in pairs]
    steps = or_ones(op.window_strides, len(extents)), or_ones(op.window_dilations, len(extents))
    shape, reads, loops = list[Size](), list[AffineExpr](), list[int]()
    for axis, (size, extent, stride, dilation) in enumerate(zip(sizes(sources[0]), extents, *steps, strict=True)):
        shape.append(window_count(size, extent, stride, dilation))
        reads.append(AffineExpr.get_dim(axis) * stride)
        if extent > 1:
            loops.append(len(extents) + len(loops))
            reads[-1] += AffineExpr.get_dim(loops[-1]) * dilation
    window = [(empty([extent for extent in extents if extent > 1], element_of(sources[0])), loops)] if loops else []
    return generic(
        [*[(source, reads) for source in sources], *window],
        [filled(start, shape) for start in _initial(op, new)],
        lambda *xs: combine(op.body, xs[-count:], xs[:count], op.inputs, rewriter),
        loops,
    )


@lowering(REDUCTIONS)
def select_and_scatter(op: hlo.SelectAndScatterOp, new: hlo.SelectAndScatterOp, rewriter: Rewriter) -> Value:
    """Windows may overlap, so they take turns. Padding is never selected."""
    shape = sizes(new.operand)
    extents, strides = or_ones(op.window_dimensions, len(shape)), or_ones(op.window_strides, len(shape))
    edges = edges_in(op.padding, len(shape))
    searched = [axis for axis, extent in enumerate(extents) if extent > 1]

    def visit_window(place: list[Size], result: Value) -> list[Value]:
        firsts, ends, is_inside = list[Size](), list[Size](), list[Term]()
        for at, size, extent, stride, (low, high) in zip(place, shape, extents, strides, edges, strict=True):
            start = at if (stride, low) == (1, 0) else at * stride - low
            firsts.append(larger(start, 0) if low > 0 else start)
            ends.append(smaller(start + extent, size) if high > 0 else start + extent)
            is_inside += [index(firsts[-1]) < ends[-1]] if max(low, high) >= extent else []

        def position(counters: Sequence[Size]) -> list[Size]:
            chosen = dict(zip(searched, counters, strict=True))
            return [chosen.get(axis, first) for axis, first in enumerate(firsts)]

        def challenge(counters: list[Size], best: Term, *where: Term) -> list[Term]:
            candidate = read(new.operand, position(counters))
            (stays,) = apply_region(op.select, [best, candidate], rewriter)
            return [stays.choose(old, other) for old, other in zip([best, *where], [candidate, *counters], strict=True)]

        def scatter() -> list[Value]:
            first = [read(new.operand, firsts), *[index(firsts[axis]) for axis in searched]]
            at = position(repeat_nested([(firsts[axis], ends[axis]) for axis in searched], first, challenge)[1:])
            (total,) = combine(op.scatter, [read(result, at)], [read(new.source, place)], [op.source], rewriter)
            return [written(total, result, at)]

        return only_if(is_inside, [result], scatter)

    start = filled(promoted([scalar_in(new.init_value)], [op.init_value], op.scatter)[0], shape)
    if 0 in static(sizes(new.source)):
        return start
    result: Value = repeat_nested([(0, size) for size in sizes(new.source)], [start], visit_window)[0]
    return result
