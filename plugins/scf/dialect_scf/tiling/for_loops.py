"""Tiles an op with a nest of `scf.for`."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import dialect_tensor as tensor
from dialect_affine import folded_min
from dialect_arith import MulIOp
from dialect_scf.nests import build_loop_nest
from dialect_shaping import index_value, moved_copy
from dialect_shaping.tiling import Range, Tile, TilingInterface
from dialecta.dialects.ext import Index, constant_index
from dialecta.ir import AffineExpr, InsertionPoint, Operation, ShapedType, Value
from dialecta.rewrite import DominanceInfo


class TiledOp(NamedTuple):
    op: Operation
    """What computes one tile."""
    loops: Sequence[Operation]
    """Outermost first."""


def _bounded_size(loop: Range, offset: Value, tile_size: Index) -> Index:
    """The tile size, or what is left of the loop for its last tile."""
    size, step = constant_index(loop.size), constant_index(tile_size)
    if step == 1 or (size is not None and step is not None and not size % step):
        return tile_size
    d0, s0, s1 = AffineExpr.get_dim(0), AffineExpr.get_symbol(0), AffineExpr.get_symbol(1)
    return folded_min([s0 - d0, s1], [offset, index_value(loop.size), tile_size])


def _times_vscale(size: Index) -> Value:
    factor = index_value(size)
    return MulIOp(factor, Operation.create("vector.vscale", [factor.type])).result


def _tiled_loops(tiling: TilingInterface, sizes: Sequence[Index], interchange: Sequence[int]) -> list[int]:
    """Outermost first."""
    count = tiling.loop_count
    if len(sizes) > count:
        raise ValueError(f"too many tiles provided, expected at most {count} found {len(sizes)}")
    if any((constant_index(size) or 0) < 0 for size in sizes):
        raise ValueError("tile sizes must not be negative")
    if len(interchange) > count or sorted(interchange) != list(range(len(interchange))):
        raise ValueError(f"invalid interchange vector, not a permutation of at most {count} loops")
    order = [*interchange, *range(len(interchange), count)]
    loops = [loop for loop in order if loop < len(sizes) and constant_index(sizes[loop]) != 0]
    if loops and (obstacle := tiling.obstacle(set(loops))):
        raise ValueError(obstacle)
    return loops


def tile_using_for(
    op: Operation, sizes: Sequence[Index], interchange: Sequence[int] = (), scalable: Container[int] = ()
) -> TiledOp:
    """Replaces `op` with a loop for each size that is not zero, in the order of `interchange`.

    The sizes of the `scalable` loops are multiplied by `vector.vscale`.
    If the op cannot be tiled so, this raises `ValueError` and changes nothing.
    """
    op = op.opview
    if (tiling := TilingInterface.of(op)) is None:
        raise ValueError("only ops implementing TilingInterface are supported")
    tiled = _tiled_loops(tiling, sizes, interchange)
    if any(loop in scalable for loop in tiled) and not op.context.is_registered_operation("vector.vscale"):
        raise ValueError("scalable tile sizes need the vector dialect, which is not installed")
    types = [*op.operands.types, *op.results.types]
    if tiled and any(isinstance(type, ShapedType) and type.has_rank and 0 in type.shape for type in types):
        raise ValueError("the tiled op would be invalid: no slice fits an empty dimension")
    if not all(DominanceInfo().properly_dominates(size, op) for size in sizes if isinstance(size, Value)):
        raise ValueError("tile sizes must be defined before the op")
    if not tiled:
        with InsertionPoint(op), op.location:
            # Nothing uses what these two build, but upstream leaves it too.
            tiling.destinations()
            tiling.iteration_domain()
            op.replace_with(copy := moved_copy(op))
        return TiledOp(copy, [])
    with InsertionPoint(op), op.location:
        destinations = tiling.destinations()
        domain = tiling.iteration_domain()
        sizes = [_times_vscale(size) if loop in scalable and loop in tiled else size for loop, size in enumerate(sizes)]
        made: list[Tile] = []

        def build_body(offsets: list[Value], carried: list[Value]) -> list[Value]:
            ranges = list(domain)
            for loop, offset in zip(tiled, offsets, strict=True):
                ranges[loop] = Range(offset, _bounded_size(domain[loop], offset, sizes[loop]))
            tile = tiling.build_last_tile(ranges, carried)
            made.append(tile)
            slices = [tiling.result_slice(number, ranges) for number in range(len(carried))]
            return [
                tensor.InsertSliceOp.of_slice(*parts).result for parts in zip(tile.values, carried, slices, strict=True)
            ]

        lower = [index_value(domain[loop].offset) for loop in tiled]
        upper = [index_value(domain[loop].size) for loop in tiled]
        steps = [index_value(sizes[loop]) for loop in tiled]
        nest = build_loop_nest(lower, upper, steps, destinations, build_body)
    op.replace_with(nest.results)
    return TiledOp(made[0].op, nest.loops)
