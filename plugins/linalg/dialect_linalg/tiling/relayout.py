"""Tiling of `pack`, along its outer dimensions, and of `unpack`, along those of its result."""

from collections.abc import Sequence
from typing import NamedTuple

import dialect_tensor as tensor
from dialect_affine import AffineMinOp, composed_apply, dims, folded_apply, folded_difference, folded_min, folded_sum
from dialect_arith import MulIOp
from dialect_linalg.extensions import TILING
from dialect_linalg.indexing import inverse, permuted
from dialect_linalg.relayout_ops import PackOp, UnPackOp
from dialect_linalg.values import clone_with, sizes_of, slice_of
from dialect_shaping import Slice, index_value
from dialect_shaping.tiling import IteratorKind, Range, Tile, TilingInterface, slice_at
from dialecta.dialects import ext
from dialecta.dialects.ext import Index, constant_index
from dialecta.ir import AffineConstantExpr, AffineExpr, Value
from dialecta.rewrite import folded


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


class _Cover(NamedTuple):
    """The whole inner tiles that hold a range of one unpacked dimension."""

    outer: Range
    unpacked: Range
    """Where the range starts in those tiles once they are unpacked, and how much of them to unpack."""
    is_aligned: bool = True


def _step_of(part: Range) -> int | None:
    """A number that divides the offset of every tile, and that no tile's size exceeds."""
    if (size := constant_index(part.size)) is not None or isinstance(part.size, int):
        return size
    least = part.size.owner
    is_last_tile_bound = isinstance(least, AffineMinOp) and part.offset in least.operands
    step = least.map.value.results[-1] if isinstance(least, AffineMinOp) and is_last_tile_bound else None
    return step.value if isinstance(step, AffineConstantExpr) else None


def _cover(part: Range, tile: Index | None) -> _Cover:
    if tile is None:
        return _Cover(part, Range(0, part.size))
    step, width, (d0, d1) = _step_of(part), constant_index(tile), dims(2)
    if step is not None and width is not None and not step % width:
        offset = folded_apply(d0 // d1, [part.offset, tile])
        count = 1 if step == width else folded_apply(d0.ceil_div(d1), [part.size, tile])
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
