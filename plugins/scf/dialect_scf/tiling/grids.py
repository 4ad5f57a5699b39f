"""The loops that visit the tiles of an iteration domain."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from dialect_affine import dims, folded_apply, folded_max, folded_min
from dialect_scf.forall import ForallOp
from dialect_scf.loops import ForOp
from dialect_scf.nests import build_loop_nest
from dialect_shaping import Slice, index_value
from dialect_shaping.tiling import Range
from dialect_tensor import InsertSliceOp, ParallelInsertSliceOp
from dialecta.dialects.ext import Index, constant_index
from dialecta.ir import AffineExpr, Attribute, InsertionPoint, Value

Loop = ForOp | ForallOp

Parts = Iterable[tuple[Value, Slice]]
"""For each tensor that loops carry, a value and the part that it replaces."""

Body = Callable[[list[Range], list[Value], dict[int, Value]], Parts]
"""Builds a tile from its ranges, the carried tensors, and the counter of each tiled loop."""


class Axis(NamedTuple):
    """One dimension of an `scf.forall`, which counts from zero."""

    end: Index
    step: Index
    tile_at: Callable[[Value], Range]


def quotient_up(dividend: Index, divisor: Index) -> Index:
    """`dividend ceildiv divisor`"""
    if isinstance(dividend, int) and isinstance(divisor, int):
        return -(-dividend // divisor)
    return folded_apply(AffineExpr.get_symbol(0).ceil_div(AffineExpr.get_symbol(1)), [dividend, divisor])


def _product(counter: Value, size: Index) -> Index:
    return folded_apply(AffineExpr.get_dim(0) * AffineExpr.get_symbol(0), [counter, size])


def _bounded_tile(extent: Index, offset: Index, size: Index) -> Range:
    """The last tile has only what is left of the loop."""
    total, width = constant_index(extent), constant_index(size)
    if width == 1 or (total is not None and width and not total % width):
        return Range(offset, size)
    d0, s0, s1 = AffineExpr.get_dim(0), AffineExpr.get_symbol(0), AffineExpr.get_symbol(1)
    return Range(offset, folded_min([s0 - d0, s1], [offset, index_value(extent), size]))


def stepping_axis(extent: Index, size: Index) -> Axis:
    """The counter is the offset of a tile."""
    return Axis(extent, size, lambda offset: _bounded_tile(extent, offset, size))


def counting_axis(extent: Index, size: Index) -> Axis:
    """The counter is the number of a tile."""
    return Axis(quotient_up(extent, size), 1, lambda number: _bounded_tile(extent, _product(number, size), size))


def thread_axis(extent: Index, count: Index, *, allows_empty: bool) -> Axis:
    """`count` tiles of one size. The last ones may be empty, or else are left out."""
    size, total, threads = quotient_up(extent, count), constant_index(extent), constant_index(count)
    if total is not None and threads is not None and quotient_up(total, size) == threads:
        return counting_axis(total, size)
    if not allows_empty:
        return counting_axis(extent, folded_max(dims(2), [size, 1]))

    def tile_at(number: Value) -> Range:
        d0, d1, d2 = dims(3)
        offset = _product(number, size)
        return Range(offset, folded_max(dims(2), [0, folded_min([d0 - d1, d2], [extent, offset, size])]))

    return Axis(count, 1, tile_at)


def build_for_grid(
    domain: Sequence[Range], sizes: Mapping[int, Index], outputs: Sequence[Value], body: Body
) -> list[Loop]:
    """Builds an `scf.for` for each loop in `sizes`, outermost first."""

    def iterate(offsets: list[Value], carried: list[Value]) -> list[Value]:
        ranges, counters = list(domain), dict(zip(sizes, offsets, strict=True))
        for loop, offset in counters.items():
            ranges[loop] = _bounded_tile(domain[loop].size, offset, sizes[loop])
        parts = zip(list(body(ranges, carried, counters)), carried, strict=True)
        return [InsertSliceOp.of_slice(value, whole, slice).result for (value, slice), whole in parts]

    lower = [index_value(domain[loop].offset) for loop in sizes]
    upper = [index_value(domain[loop].size) for loop in sizes]
    steps = [index_value(size) for size in sizes.values()]
    return list(build_loop_nest(lower, upper, steps, outputs, iterate).loops)


def build_forall_grid(
    domain: Sequence[Range], axes: Mapping[int, Axis], outputs: Sequence[Value], body: Body, mapping: Attribute | None
) -> list[Loop]:
    """Builds one `scf.forall` with a dimension for each loop in `axes`."""
    ends, steps = [axis.end for axis in axes.values()], [axis.step for axis in axes.values()]
    forall = ForallOp([0] * len(axes), ends, steps, outputs, mapping=mapping)
    shared: list[Value] = list(forall.inner_iter_args)
    counters: dict[int, Value] = dict(zip(axes, forall.induction_variables, strict=True))
    end = forall.terminator()
    with InsertionPoint(end):
        ranges = [axes[loop].tile_at(counters[loop]) if loop in axes else whole for loop, whole in enumerate(domain)]
        parts = list(body(ranges, shared, counters))
    with InsertionPoint(end.body):
        for (value, slice), whole in zip(parts, shared, strict=True):
            ParallelInsertSliceOp.of_slice(value, whole, slice)
    return [forall]
