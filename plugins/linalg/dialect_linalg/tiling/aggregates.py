"""Tiling of softmax and of the Winograd transforms."""

from collections.abc import Sequence, Set
from typing import Generic, TypeVar

from dialect_affine import composed_apply
from dialect_linalg.aggregate_ops import (
    SoftmaxOp,
    WinogradFilterTransformOp,
    WinogradInputTransformOp,
    WinogradOp,
    WinogradOutputTransformOp,
)
from dialect_linalg.extensions import TILING
from dialect_linalg.indexing import shape_of
from dialect_linalg.values import clone_with, sizes_of, slice_of, slicing_obstacle
from dialect_shaping import Slice, index_value
from dialect_shaping.tiling import IteratorKind, Range, Tile, TilingInterface, slice_at
from dialecta.dialects import ext
from dialecta.ir import AffineExpr, AffineMap, Value

_Winograd = TypeVar("_Winograd", bound=WinogradOp)


@TILING.implements(TilingInterface, SoftmaxOp)
class SoftmaxTiling(ext.Model[SoftmaxOp], TilingInterface):
    def iterator_kinds(self) -> list[IteratorKind]:
        kinds = [IteratorKind.PARALLEL] * len(shape_of(self.op.input.type))
        kinds[self.op.dimension.value] = IteratorKind.REDUCTION
        return kinds

    def operand_maps(self) -> list[AffineMap]:
        return [AffineMap.get_identity(self.loop_count, self.op.context)] * 2

    def obstacle(self, loops: Set[int]) -> str | None:
        return (
            "cannot tile the dimension that softmax normalizes"
            if self.op.dimension.value in loops
            else slicing_obstacle(self.op)
        )

    def iteration_domain(self) -> list[Range]:
        zero, _ = index_value(0), index_value(1)  # upstream's output has both constants
        return [Range(zero, size) for size in sizes_of(self.op.input)]

    def build_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        operands = [self.op.input, *(destinations or [self.op.output])]
        tiled = clone_with(self.op, [slice_of(operand, slice_at(ranges)) for operand in operands])
        return Tile(tiled, tiled.results)

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        return slice_at(ranges)


class _WinogradTiling(ext.Model[_Winograd], TilingInterface, Generic[_Winograd]):
    """The loops are the dimensions of one operand. Two of them run over a single tile of the algorithm."""

    mixed_loops = frozenset((0, 1))

    @property
    def iterated(self) -> Value:
        return self.op.operands[1]

    def iterator_kinds(self) -> list[IteratorKind]:
        return [IteratorKind.PARALLEL] * len(shape_of(self.iterated.type))

    def obstacle(self, loops: Set[int]) -> str | None:
        return "cannot tile the two dimensions that a Winograd transform mixes" if loops & self.mixed_loops else None

    def iteration_domain(self) -> list[Range]:
        return [Range(0, size) for size in sizes_of(self.iterated)]

    def source_slice(self, ranges: Sequence[Range]) -> Slice:
        return slice_at(ranges)

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        return slice_at(ranges)

    def build_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        source = slice_of(self.op.operands[0], self.source_slice(ranges))
        tiled = clone_with(self.op, [source, slice_of(destinations[0], self.result_slice(0, ranges))])
        return Tile(tiled, tiled.results)

    def image_slice(self, ranges: Sequence[Range], overlap: int) -> Slice:
        """The part of an (N, H, W, C) image that a range of the algorithm's tiles covers."""
        (m, _), d0, tiles = self.op.m_and_r, AffineExpr.get_dim(0), ranges[2:4]
        are_mixed = [alpha != 1 for alpha in shape_of(self.iterated.type)[:2]]
        offsets = [
            composed_apply(d0 * m if is_mixed else d0, [part.offset]).result
            for part, is_mixed in zip(tiles, are_mixed, strict=True)
        ]
        sizes = [composed_apply(d0 * m + overlap, [part.size]).result for part in tiles]
        image = [
            Range(offset, size if is_mixed else part.size)
            for offset, size, part, is_mixed in zip(offsets, sizes, tiles, are_mixed, strict=True)
        ]
        return slice_at([ranges[4], *image, ranges[5]])


@TILING.implements(TilingInterface, WinogradFilterTransformOp)
class FilterTiling(_WinogradTiling[WinogradFilterTransformOp]):
    mixed_loops = frozenset((1, 2))

    @property
    def iterated(self) -> Value:
        return self.op.filter

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        (m, r), (filters, *window, channels) = self.op.m_and_r, ranges
        return slice_at([*[Range(0, 1 if part.size == 1 else m + r - 1) for part in window], channels, filters])


@TILING.implements(TilingInterface, WinogradInputTransformOp)
class InputTiling(_WinogradTiling[WinogradInputTransformOp]):
    def source_slice(self, ranges: Sequence[Range]) -> Slice:
        return self.image_slice(ranges, overlap=self.op.m_and_r[1] - 1)


@TILING.implements(TilingInterface, WinogradOutputTransformOp)
class OutputTiling(_WinogradTiling[WinogradOutputTransformOp]):
    @property
    def iterated(self) -> Value:
        return self.op.value

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        return self.image_slice(ranges, overlap=0)
