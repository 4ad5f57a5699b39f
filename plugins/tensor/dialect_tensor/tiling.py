"""Tiling of `pad`: a tile is a padded slice of the source, or padding alone."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import dialect_scf as scf
from dialect_affine import dims, folded_difference, folded_max, folded_min
from dialect_arith import CmpIOp, CmpIPredicate, OrIOp
from dialect_shaping import Slice, index_value, static_indices, static_sum
from dialect_shaping.tiling import IteratorKind, Range, Tile, TilingInterface, slice_at
from dialect_tensor.cast_ops import cast_to
from dialect_tensor.creation_ops import EmptyOp, GenerateOp
from dialect_tensor.extensions import TILING
from dialect_tensor.growth_ops import PadOp
from dialect_tensor.padded_sizes import padded_sizes
from dialect_tensor.query_ops import size_of
from dialect_tensor.slice_ops import ExtractSliceOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Index, constant_index
from dialecta.ir import InsertionPoint, Operation, RankedTensorType, Value, clone_region


class _Part(NamedTuple):
    """One dimension of a tile."""

    low: Index
    read: Range
    high: Index


def _min(*indices: Index) -> Index:
    return folded_min(dims(2), indices)


def _max(*indices: Index) -> Index:
    return folded_max(dims(2), indices)


@TILING.implements(TilingInterface, PadOp)
class PadTiling(ext.Model[PadOp], TilingInterface):
    def iterator_kinds(self) -> list[IteratorKind]:
        return [IteratorKind.PARALLEL] * self.op.source.type.rank

    def obstacle(self, loops: Set[int]) -> str | None:
        return "cannot tile a pad whose value is not constant" if self.op.uniform_value is None else None

    def destinations(self) -> list[Value]:
        type = self.op.result.type
        return [EmptyOp(padded_sizes(self.op), type.element_type, encoding=type.encoding).result]

    def allows_empty_range(self, loop: int) -> bool:
        return loop in self.op.padded_dims

    def iteration_domain(self) -> list[Range]:
        return [Range(0, size) for size in padded_sizes(self.op)]

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        return slice_at(ranges)

    def ranges_for_result(self, number: int, part: Sequence[Range]) -> list[Range | None]:
        return list(part)

    def _parts(self, ranges: Sequence[Range]) -> tuple[list[_Part], bool | Value]:
        """Also whether the tile misses the source altogether."""
        op, parts = self.op, []
        misses: bool | Value = False
        for dimension, (wanted, low, high) in enumerate(zip(ranges, op.mixed_low, op.mixed_high, strict=True)):
            has_low, has_high = constant_index(low) != 0, constant_index(high) != 0
            if not has_low and not has_high:
                parts.append(_Part(low, wanted, high))
                continue
            limit = size_of(op.source, dimension)
            before = _max(0, folded_difference(low, wanted.offset)) if has_low else 0
            offset = _min(_max(folded_difference(wanted.offset, low), 0) if has_low else wanted.offset, limit)
            size = _min(folded_difference(limit, offset), folded_difference(wanted.size, before))
            size = _max(size, 0) if has_low else size
            if constant_index(size) == 0 or (isinstance(offset, int) and offset == limit):
                misses = True
            elif misses is not True:
                is_empty = CmpIOp(CmpIPredicate.eq, index_value(size), index_value(0)).result
                misses = is_empty if misses is False else OrIOp(is_empty, misses).result
            after = folded_difference(folded_difference(wanted.size, size), before) if has_high else 0
            parts.append(_Part(before, Range(offset, size), after))
        return parts, misses

    def build_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        parts, misses = self._parts(ranges)
        shape, dynamic = ext.split_indices([part.size for part in ranges])
        type = RankedTensorType.get(shape, self.op.result.type.element_type)
        if isinstance(misses, bool):
            made = self._padding_alone(type, dynamic) if misses else self._padded_slice(parts)
            return Tile(made, [cast_to(type, made.results[0])])
        choice = scf.IfOp(misses, [type], has_else=True)
        with InsertionPoint(choice.then_block):
            scf.YieldOp(self._padding_alone(type, dynamic).results)
        with InsertionPoint(choice.elseRegion.entry):
            made = self._padded_slice(parts)
            scf.YieldOp([cast_to(type, made.results[0])])
        return Tile(made, choice.results)

    def _padding_alone(self, type: RankedTensorType, dynamic_sizes: Sequence[Value]) -> Operation:
        generate = GenerateOp(type, dynamic_sizes)
        clone_region(self.op.region, generate.regions[0])
        return generate

    def _padded_slice(self, parts: Sequence[_Part]) -> Operation:
        source = ExtractSliceOp.of_slice(self.op.source, slice_at([part.read for part in parts])).result
        low, high = [part.low for part in parts], [part.high for part in parts]
        terms = zip(*map(static_indices, (low, [part.read.size for part in parts], high)), strict=True)
        type = RankedTensorType.get(list(map(static_sum, terms)), self.op.result.type.element_type)
        pad = PadOp.of_amounts(type, source, low, high, nofold=bool(self.op.nofold))
        for name, value in self.op.discardable_attributes.items():
            pad.attributes[name] = value
        clone_region(self.op.region, pad.region)
        return pad
