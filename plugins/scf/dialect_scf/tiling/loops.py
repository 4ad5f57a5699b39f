"""Tiles an op with a nest of `scf.for`, or with one `scf.forall`."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from dialect_scf.tiling.building import building_before, check_cuts, tiling_for
from dialect_scf.tiling.grids import (
    Axis,
    Loop,
    Parts,
    build_for_grid,
    build_forall_grid,
    counting_axis,
    stepping_axis,
    thread_axis,
)
from dialect_scf.trip_counts import trip_count
from dialect_shaping import fold_indices, moved_copy
from dialect_shaping.tiling import Range, TilingInterface
from dialecta.dialects.ext import Index, constant_index
from dialecta.ir import ArrayAttr, Attribute, Operation, Value


class TiledOp(NamedTuple):
    """What has replaced an op."""

    op: Operation
    """What computes one tile."""
    loops: Sequence[Loop]
    """Outermost first."""


class _TileBuilder:
    """The body of the loops, which remembers the op that it has built."""

    op: Operation

    def __init__(self, tiling: TilingInterface) -> None:
        self.tiling = tiling

    def __call__(self, ranges: list[Range], carried: list[Value], _: dict[int, Value]) -> Parts:
        self.op, values = self.tiling.build_last_tile(ranges, carried)
        return [(value, self.tiling.result_slice(number, ranges)) for number, value in enumerate(values)]

    def replace_op(self, loops: Sequence[Loop]) -> TiledOp:
        self.tiling.this_op.replace_with(loops[0].results)
        return TiledOp(self.op, loops)


def sizes_by_loop(tiling: TilingInterface, sizes: Sequence[Index], interchange: Sequence[int] = ()) -> dict[int, Index]:
    """The sizes that are not zero, outermost first. Raises `ValueError` if those loops cannot be tiled."""
    count = tiling.loop_count
    if len(sizes) > count:
        raise ValueError(f"too many tiles provided, expected at most {count} found {len(sizes)}")
    if len(interchange) > count or sorted(interchange) != list(range(len(interchange))):
        raise ValueError(f"invalid interchange vector, not a permutation of at most {count} loops")
    order = [*interchange, *range(len(interchange), count)]
    tiled = {loop: sizes[loop] for loop in order if loop < len(sizes) and constant_index(sizes[loop]) != 0}
    check_cuts(tiling, tiled, sizes)
    return tiled


def tile_using_for(op: Operation, sizes: Sequence[Index], interchange: Sequence[int] = ()) -> TiledOp:
    """Replaces `op` with an `scf.for` for each size that is not zero, in the order of `interchange`."""
    tiling = tiling_for(op)
    return tile_model_using_for(tiling, sizes_by_loop(tiling, sizes, interchange))


def tile_model_using_for(
    tiling: TilingInterface, sizes: Mapping[int, Index | Callable[[], Value]], *, sweeps: bool = True
) -> TiledOp:
    """The same through a given model, with what `sizes_by_loop` gave, or with functions that build sizes.

    Unless it `sweeps`, indices that turn out to be unused stay.
    """
    op, body = tiling.this_op, _TileBuilder(tiling)
    if not sizes and sweeps:
        return TiledOp(op, [])
    with building_before(op, sweeps=sweeps):
        destinations, domain = tiling.destinations(), tiling.iteration_domain()
        if sizes:
            built = {loop: size() if callable(size) else size for loop, size in sorted(sizes.items())}
            loops = build_for_grid(domain, {loop: built[loop] for loop in sizes}, destinations, body)
        else:
            copy = moved_copy(op)
    if sizes:
        return body.replace_op(loops)
    op.replace_with(copy)
    return TiledOp(copy, [])


def check_forall(axes: Mapping[int, Axis], reductions: Sequence[int], mapping: Attribute | None) -> None:
    """Raises `ValueError` unless a parallel loop with these axes is valid, and free of races in the `reductions`."""
    if not axes:
        raise ValueError("no loop is tiled, so there is no scf.forall to make")
    for loop in reductions:
        if loop in axes and trip_count(0, axes[loop].end, axes[loop].step) != 1:
            raise ValueError(
                f"tiling is not thread safe at axis #{loop}, whose tiles would overwrite each other's sums"
            )
    units = [unit for unit in ArrayAttr(mapping) if not str(unit).startswith("#gpu.mask<")] if mapping else []
    if units and len(units) != len(axes):
        raise ValueError(f"the mapping has {len(units)} entries, but {len(axes)} loops are tiled")


def tile_using_forall(
    op: Operation,
    sizes: Sequence[Index] = (),
    interchange: Sequence[int] = (),
    *,
    thread_counts: Sequence[Index] = (),
    mapping: Attribute | None = None,
    normalized: bool = True,
) -> TiledOp:
    """Replaces `op` with an `scf.forall` over tiles of these `sizes`, or over `thread_counts` tiles for each loop.

    A zero leaves a loop whole. A `normalized` loop counts tiles, and any other steps through their offsets.
    A reduction cannot be shared out so: see `tile_reduction_using_forall`.
    """
    tiling = tiling_for(op)
    numbers, body = sizes_by_loop(tiling, fold_indices(thread_counts or sizes), interchange), _TileBuilder(tiling)

    def axis(loop: int, extent: Index) -> Axis:
        if thread_counts:
            return thread_axis(extent, numbers[loop], allows_empty=tiling.allows_empty_range(loop))
        return (counting_axis if normalized else stepping_axis)(extent, numbers[loop])

    with building_before(op):
        destinations, domain = tiling.destinations(), tiling.iteration_domain()
        axes = {loop: axis(loop, domain[loop].size) for loop in numbers}
        check_forall(axes, tiling.reduction_loops, mapping)
        loops = build_forall_grid(domain, axes, destinations, body, mapping)
    return body.replace_op(loops)
