"""Splits an op in two along a loop, and chooses sizes whose tiles fill the pieces exactly."""

from typing import NamedTuple

from dialect_affine import dims, folded_apply, folded_difference, folded_min
from dialect_arith import CmpIOp, CmpIPredicate
from dialect_cf import AssertOp
from dialect_scf.tiling.building import building_before, check_cuts, tiling_for
from dialect_shaping import fold_index, index_value
from dialect_shaping.tiling import Range, TilingInterface
from dialect_tensor import InsertSliceOp
from dialecta.dialects.ext import Index
from dialecta.ir import AffineExpr, Operation


def _tiling_with_loop(op: Operation, loop: int) -> TilingInterface:
    tiling = tiling_for(op)
    if not 0 <= loop < tiling.loop_count:
        raise ValueError(f"dimension {loop} does not exist in target op")
    return tiling


def split_op(op: Operation, loop: int, size: Index) -> tuple[Operation, Operation | None]:
    """Replaces `op` with one for the first `size` iterations of a loop, and one for the rest.

    If no rest is known to be left, the op stays, and there is no second one.
    """
    tiling = _tiling_with_loop(op, loop)
    check_cuts(tiling, [loop], [size])
    with building_before(op):
        domain = tiling.iteration_domain()
        first = folded_min(dims(2), [size, domain[loop].size])
        rest = folded_difference(domain[loop].size, first)
        if rest == 0:
            return op, None
        if first == 0:
            raise ValueError("the first part would be empty")
        if not (isinstance(rest, int) or tiling.allows_empty_range(loop)):
            raise ValueError(f"a part might be empty, which the op does not allow in dimension {loop}")
        results, pieces = tiling.destinations(), []
        for part, build in ((Range(0, first), tiling.build_tile), (Range(first, rest), tiling.build_last_tile)):
            ranges = [*domain[:loop], part, *domain[loop + 1 :]]
            piece, values = build(ranges, results)
            pieces.append(piece)
            results = [
                InsertSliceOp.of_slice(value, results[number], tiling.result_slice(number, ranges)).result
                for number, value in enumerate(values)
            ]
    op.replace_with(results)
    return pieces[0], pieces[1]


class MultiTileSizes(NamedTuple):
    """Tiles of the `low` size fill a loop up to the `split_point`, and tiles of the `high` size fill the rest."""

    low: Index
    high: Index
    split_point: Index


def multi_tile_sizes(op: Operation, loop: int, target: int, divisor: int = 1) -> MultiTileSizes:
    """Two multiples of `divisor` near `target`. For a dynamic loop, this builds them, and a check, before `op`."""
    tiling = _tiling_with_loop(op, loop)
    if target <= 0 or divisor <= 0:
        raise ValueError("expected a positive target size and divisor")
    with building_before(op, sweeps=False):
        s0, s1, s2, s3 = map(AffineExpr.get_symbol, range(4))
        extent = fold_index(tiling.iteration_domain()[loop].size)
        if isinstance(extent, int) and (not extent or extent % divisor):
            raise ValueError("failed to compute multi-size tiling sizes")
        units, units_per_tile = folded_apply(s0 // divisor, [extent]), -(-target // divisor)
        tiles = folded_apply((s0 + (units_per_tile - 1)) // units_per_tile, [units])
        low = folded_apply((s0 // s1) * divisor, [units, tiles])
        high, high_count = folded_apply(s0 + divisor, [low]), folded_apply(s0 % s1, [units, tiles])
        low_count = folded_apply(s0 - s1, [tiles, high_count])
        if not isinstance(extent, int):
            covered = folded_apply(s0 * s1 + s2 * s3, [low, low_count, high, high_count])
            is_exact = CmpIOp(CmpIPredicate.eq, index_value(covered), extent)
            AssertOp(is_exact, "could not compute dynamic multi-size tile shapes")
        return MultiTileSizes(low, high, folded_apply(s0 * s1, [low, low_count]))


def continuous_tile_sizes(op: Operation, loop: int, target: int) -> list[tuple[int, Index]]:
    """`target` and the powers of two below it, each with the size of the chunk of a loop that its tiles fill.

    A chunk that is known to be empty is left out. For a dynamic loop, this builds the sizes before `op`.
    """
    tiling = _tiling_with_loop(op, loop)
    if target <= 0:
        raise ValueError("expected a positive target size")
    s0, chunks = AffineExpr.get_symbol(0, op.context), []
    with building_before(op, sweeps=False):
        rest = tiling.iteration_domain()[loop].size
        for size in [target, *[1 << power for power in reversed(range((target - 1).bit_length()))]]:
            if (chunk := folded_apply((s0 // size) * size, [rest])) != 0:
                chunks.append((size, chunk))
            rest = folded_apply(s0 % size, [rest])
    return chunks
