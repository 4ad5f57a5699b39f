"""Tiles reductions into partial results, which do not depend on each other."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dialect_affine import folded_apply
from dialect_scf.tiling.building import building_before
from dialect_scf.tiling.grids import (
    Loop,
    Parts,
    build_for_grid,
    build_forall_grid,
    quotient_up,
    stepping_axis,
    thread_axis,
)
from dialect_scf.tiling.loops import check_forall, sizes_by_loop
from dialect_shaping import fold_indices
from dialect_shaping.tiling import PartialReductionOpInterface, Range
from dialecta.dialects.ext import Index
from dialecta.ir import AffineExpr, Attribute, Operation, Value


class TiledReduction(NamedTuple):
    """What has replaced an op."""

    partials: Sequence[Value]
    """For each result, the tensor of neutral elements that the loops start from."""
    op: Operation
    """What computes one tile."""
    merges: Sequence[Operation]
    """What computes each result."""
    loops: Sequence[Loop]
    """Outermost first."""


class _Splitter:
    """`numbers` has the size or the count that is given for each tiled loop. Those in `split` get partial results."""

    tiled: Operation

    def __init__(self, op: Operation, numbers: Sequence[Index], split: Sequence[int]) -> None:
        tiling = PartialReductionOpInterface.of(op)
        if tiling is None or not op.attached:
            raise ValueError("Operation should implement PartialReductionOpInterface")
        self.tiling, self.numbers, reductions = (
            tiling,
            sizes_by_loop(tiling, fold_indices(numbers)),
            tiling.reduction_loops,
        )
        if not self.numbers.keys() <= set(reductions):
            raise ValueError("tiling parallel dimensions is not supported with partial reduction tiling strategies")
        if len(set(split)) != len(split) or not set(split) <= set(reductions):
            raise ValueError(f"expected distinct reduction dimensions, but got {list(split)}")
        self.split = [loop for loop in split or reductions if loop in self.numbers]
        if not self.split:
            raise ValueError("no reduction dimension is tiled")
        if obstacle := tiling.reduction_obstacle():
            raise ValueError(obstacle)

    def build_tile(self, ranges: list[Range], partials: list[Value], places: Mapping[int, Index | None]) -> Parts:
        (self.tiled, values), slices = self.tiling.build_partial_tile(ranges, partials, places)
        return zip(values, slices, strict=True)

    def replace_op(self, partials: Sequence[Value], loops: Sequence[Loop]) -> TiledReduction:
        op = self.tiling.this_op
        with building_before(op):
            merges = self.tiling.build_merges(list(loops[0].results), self.split)
        op.replace_with([merge.results[0] for merge in merges])
        return TiledReduction(partials, self.tiled, merges, loops)


def tile_reduction_using_for(op: Operation, sizes: Sequence[Index], reductions: Sequence[int] = ()) -> TiledReduction:
    """Makes each tile parallel: it accumulates element by element, and its elements are merged after the loops.

    `reductions` are the tiled loops to treat so, in the order of their dimensions; by default, all.
    """
    splitter = _Splitter(op, sizes, reductions)
    tiling, places = splitter.tiling, dict.fromkeys(splitter.split)
    with building_before(op):
        domain = tiling.iteration_domain()
        partials = tiling.build_partial_results({loop: splitter.numbers[loop] for loop in splitter.split})
        loops = build_for_grid(
            domain, splitter.numbers, partials, lambda ranges, carried, _: splitter.build_tile(ranges, carried, places)
        )
    return splitter.replace_op(partials, loops)


def tile_reduction_using_forall(
    op: Operation,
    sizes: Sequence[Index] = (),
    reductions: Sequence[int] = (),
    *,
    thread_counts: Sequence[Index] = (),
    mapping: Attribute | None = None,
) -> TiledReduction:
    """Reduces each tile in an iteration of an `scf.forall`, and merges their results after it.

    The tiles have these `sizes`, or there are `thread_counts` of them.
    """
    splitter = _Splitter(op, thread_counts or sizes, reductions)
    tiling, numbers, split = splitter.tiling, splitter.numbers, splitter.split

    def build_tile(ranges: list[Range], shared: list[Value], counters: dict[int, Value]) -> Parts:
        number = AffineExpr.get_symbol(0) // AffineExpr.get_symbol(1)
        places = {loop: folded_apply(number, [counters[loop], axes[loop].step]) for loop in split}
        return splitter.build_tile(ranges, shared, places)

    with building_before(op):
        domain = tiling.iteration_domain()
        axes = {
            loop: thread_axis(domain[loop].size, number, allows_empty=tiling.allows_empty_range(loop))
            if thread_counts
            else stepping_axis(domain[loop].size, number)
            for loop, number in numbers.items()
        }
        check_forall(axes, [loop for loop in numbers if loop not in split], mapping)
        partials = tiling.build_partial_results({loop: quotient_up(axes[loop].end, axes[loop].step) for loop in split})
        loops = build_forall_grid(domain, axes, partials, build_tile, mapping)
    return splitter.replace_op(partials, loops)
