"""Tiling of `pack`, along its outer dimensions, and of `unpack`, along those of its result."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import dialect_tensor as tensor
from dialect_affine import (
    AffineApplyOp,
    AffineMinOp,
    composed_apply,
    dims,
    folded_apply,
    folded_difference,
    folded_min,
    folded_sum,
)
from dialect_arith import MulIOp
from dialect_linalg.extensions import TILING
from dialect_linalg.indexing import inverse, permuted
from dialect_linalg.relayout_ops import PackOp, UnPackOp
from dialect_linalg.values import clone_with, size_of, sizes_of, slice_of
from dialect_shaping import Slice, index_value
from dialect_shaping.tiling import IteratorKind, Range, Tile, TilingInterface, slice_at
from dialect_shaping.value_bounds import Size, are_equal
from dialecta.dialects import ext
from dialecta.dialects.ext import Index, constant_index
from dialecta.ir import AffineAddExpr, AffineConstantExpr, AffineExpr, AffineMulExpr, Block, Value
from dialecta.rewrite import folded


def _known_divisor(index: Index, depth: int = 8) -> int:
    """A number that divides the index. It is zero only for zero."""
    if isinstance(index, int) or constant_index(index) is not None:
        return abs(constant_index(index) or 0)
    maker = index.owner
    if depth and isinstance(maker, AffineApplyOp | AffineMinOp):
        bound = maker.bound_map

        def leaf(expr: AffineExpr) -> int:
            operand = bound.operand_for(expr)
            return _known_divisor(AffineConstantExpr(expr).value if operand is None else operand, depth - 1)

        def combine(node: AffineExpr, left: int, right: int) -> int:
            if isinstance(node, AffineMulExpr):
                return left * right
            return math.gcd(left, right) if isinstance(node, AffineAddExpr) else 1

        return math.gcd(*[expr.reduce(leaf, combine) for expr in bound.map.results])
    loop = ext.LoopLikeOpInterface.of(maker.owner) if depth and isinstance(maker, Block) else None
    counters, bounds = (loop.loop_induction_variables, loop.loop_bounds) if loop else ((), ())
    for counter, (lower, _, step) in zip(counters, bounds or (), strict=False):
        if counter is index:
            return math.gcd(_known_divisor(lower, depth - 1), _known_divisor(step, depth - 1))
    return 1


def _greatest(size: Index) -> int | None:
    """The size of a tile that is not the last, if it is a number."""
    if isinstance(size, int) or constant_index(size) is not None:
        return constant_index(size)
    if isinstance(least := size.owner, AffineMinOp):
        return next((expr.value for expr in least.map.value.results if isinstance(expr, AffineConstantExpr)), None)
    return None


def _is_aligned(part: Range, tile: Index) -> bool:
    """Whether the range starts where an inner tile does, and has a whole number of them unless it is cut short."""
    greatest, width = _greatest(part.size), constant_index(tile)
    return bool(greatest and width and not greatest % width and not _known_divisor(part.offset) % width)


def _is_whole(part: Range, value: Value, dimension: int) -> bool:
    return constant_index(part.offset) == 0 and are_equal(part.size, Size(value, dimension))


def _outer_ranges(op: PackOp | UnPackOp, packed: Value, part: Sequence[Range]) -> list[Range] | None:
    """Those of a part of the packed tensor, if it has whole inner tiles."""
    rank = op.unpacked_type.rank
    is_whole = all(_is_whole(part[dimension], packed, dimension) for dimension in range(rank, len(part)))
    return list(part[:rank]) if is_whole else None


@TILING.implements(TilingInterface, PackOp)
class PackTiling(ext.Model[PackOp], TilingInterface):
    def iterator_kinds(self) -> list[IteratorKind]:
        return [IteratorKind.PARALLEL] * self.op.source.type.rank

    def iteration_domain(self) -> list[Range]:
        return [Range(0, size) for size in sizes_of(self.op.dest)[: self.loop_count]]

    def _packed_slice(self, packed: Value, ranges: Sequence[Range]) -> Slice:
        return slice_at([*ranges, *[Range(0, size) for size in sizes_of(packed)[self.loop_count :]]])

    def build_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        op, (dest,), product = self.op, destinations, AffineExpr.get_dim(0) * AffineExpr.get_symbol(0)
        limits, tiles, read = sizes_of(op.source), op.tile_by_dimension, []
        for dimension, (offset, size) in enumerate(permuted(ranges, inverse(op.outer_permutation))):
            if dimension in tiles:
                offset, size = [folded_apply(product, [index, tiles[dimension]]) for index in (offset, size)]
            if op.padding_value is not None:
                size = folded_min(dims(2), [size, folded_difference(limits[dimension], offset)])
            read.append(Range(offset, size))
        source = slice_of(op.source, slice_at(read))
        tiled = clone_with(op, [source, slice_of(dest, self._packed_slice(dest, ranges)), *op.operands[2:]])
        return Tile(tiled, tiled.results)

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        return self._packed_slice(self.op.dest, ranges)

    def ranges_for_result(self, number: int, part: Sequence[Range]) -> list[Range | None] | None:
        outer = _outer_ranges(self.op, self.op.result, part)
        return None if outer is None else list(outer)

    def ranges_for_operands(self, parts: Mapping[int, Sequence[Range]]) -> list[Range | None] | None:
        op = self.op
        if parts.keys() != {0}:
            return None
        ranges: list[Range | None] = list(parts[0])
        for dimension, tile in op.tile_by_dimension.items():
            part = parts[0][dimension]
            if _is_whole(part, op.source, dimension):
                ranges[dimension] = None
            elif _is_aligned(part, tile):
                ranges[dimension] = _cover(part, tile).outer
            else:
                return None
        return permuted(ranges, op.outer_permutation)


class _Cover(NamedTuple):
    """The whole inner tiles that hold a range of one unpacked dimension."""

    outer: Range
    unpacked: Range
    """Where the range starts in those tiles once they are unpacked, and how much of them to unpack."""
    is_aligned: bool = True


def _cover(part: Range, tile: Index | None) -> _Cover:
    if tile is None:
        return _Cover(part, Range(0, part.size))
    d0, d1 = dims(2)
    if _is_aligned(part, tile):
        offset = folded_apply(d0 // d1, [part.offset, tile])
        count = 1 if _greatest(part.size) == constant_index(tile) else folded_apply(d0.ceil_div(d1), [part.size, tile])
        return _Cover(Range(offset, count), Range(0, part.size))

    def divide(index: Index) -> list[Value]:
        dividend, divisor = index_value(index), index_value(tile)
        return [composed_apply(expr, [dividend, divisor]).result for expr in (d0 // d1, d0 % d1)]

    first, remainder = divide(part.offset)
    end = folded_sum(part.offset, part.size)
    last, _ = divide(folded_difference(end, 1))
    count = folded_sum(folded_difference(last, first), 1)
    size = folded(MulIOp(index_value(count), index_value(tile)))[0]
    return _Cover(Range(first, count), Range(remainder, size), is_aligned=False)


@TILING.implements(TilingInterface, UnPackOp)
class UnPackTiling(ext.Model[UnPackOp], TilingInterface):
    def iterator_kinds(self) -> list[IteratorKind]:
        return [IteratorKind.PARALLEL] * self.op.dest.type.rank

    def iteration_domain(self) -> list[Range]:
        return [Range(0, size) for size in sizes_of(self.op.dest)]

    def build_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        op, tiles = self.op, self.op.tile_by_dimension
        covers = [_cover(part, tiles.get(dimension)) for dimension, part in enumerate(ranges)]
        outer = permuted([cover.outer for cover in covers], op.outer_permutation)
        source = slice_of(op.source, slice_at(outer + [Range(0, tile) for tile in op.tiles]))
        if all(cover.is_aligned for cover in covers):
            tiled = clone_with(op, [source, slice_of(destinations[0], slice_at(ranges)), *op.inner_tiles])
            return Tile(tiled, tiled.results)
        whole = tensor.EmptyOp([cover.unpacked.size for cover in covers], op.dest.type.element_type)
        tiled = clone_with(op, [source, whole.result, *op.inner_tiles])
        wanted = [Range(cover.unpacked.offset, part.size) for cover, part in zip(covers, ranges, strict=True)]
        return Tile(tiled, [slice_of(tiled.result, slice_at(wanted))])

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        return slice_at(ranges)

    def ranges_for_result(self, number: int, part: Sequence[Range]) -> list[Range | None]:
        return list(part)

    def ranges_for_operands(self, parts: Mapping[int, Sequence[Range]]) -> list[Range | None] | None:
        op, (d0, d1) = self.op, dims(2)
        if parts.keys() != {0} or (outer := _outer_ranges(op, op.source, parts[0])) is None:
            return None
        ranges = permuted(outer, inverse(op.outer_permutation))
        for dimension, tile in op.tile_by_dimension.items():
            offset, size = [folded_apply(d0 * AffineExpr.get_symbol(0), [index, tile]) for index in ranges[dimension]]
            extent, width = op.dest.type.shape[dimension], constant_index(tile)
            if extent < 0 or not width or extent % width:
                size = folded_min([d0, d1], [folded_difference(size_of(op.dest, dimension), offset), size])
            ranges[dimension] = Range(offset, size)
        return list(ranges)
