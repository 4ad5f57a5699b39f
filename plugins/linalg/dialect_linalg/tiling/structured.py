"""Tiling of structured ops, which follows from their indexing maps."""

import functools
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence, Set

from dialect_affine import folded_apply, folded_sum
from dialect_linalg.combiners import build_combining_body, combiners_of, drop_overflow_flags, neutral_tensor
from dialect_linalg.dimension_ops import ReduceOp
from dialect_linalg.enums import IteratorType
from dialect_linalg.extensions import TILING
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import evaluate, loop_sources, loops_in, shape_of
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transforms.loops import build_iteration
from dialect_linalg.values import size_of, slice_of, slicing_obstacle, tensor_types, with_operands
from dialect_shaping import Slice, fold_indices, index_value, moved_copy, static_indices, with_shape
from dialect_shaping.tiling import IteratorKind, PartialReductionOpInterface, Range, Tile, ranges_in, slice_at
from dialect_tensor import ExtractSliceOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import (
    DYNAMIC,
    AffineAddExpr,
    AffineBinaryExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineMulExpr,
    InsertionPoint,
    Operation,
    RankedTensorType,
    TensorType,
    Value,
    clone_region,
)

_KINDS = {IteratorType.parallel: IteratorKind.PARALLEL, IteratorType.reduction: IteratorKind.REDUCTION}

_Slicer = Callable[[Value, AffineMap], Slice]
"""Gives the part of an operand that a tile touches through a map."""


def _is_increasing_sum(expr: AffineExpr) -> bool:
    """Only then does a tile touch a block that starts at its first iteration and ends at its last."""
    return all(
        isinstance(node, AffineAddExpr)
        or (isinstance(node, AffineMulExpr) and isinstance(node.rhs, AffineConstantExpr) and node.rhs.value > 0)
        for node in expr.walk()
        if isinstance(node, AffineBinaryExpr)
    )


def _last_indices(ranges: Sequence[Range]) -> list[Index]:
    """Counted from the start of the tile."""
    return [
        size - 1 if isinstance(size, int) else folded_apply(AffineExpr.get_dim(0) - 1, [size]) for _, size in ranges
    ]


@ext.memoized
def _span_maps(map: AffineMap, dimension: int) -> tuple[AffineMap, AffineMap, list[int]] | None:
    """The maps of a span's offset and last index, and the loops that they take. None for the whole dimension."""
    expr, single = map.results[dimension], map.get_submap([dimension])
    if not loops_in(expr) or not _is_increasing_sum(expr):
        return None
    # A constant term stays in the tiled op's map, so it adds to the size and not to the offset.
    (origin,) = evaluate(single, [0] * map.n_dims)
    loops = sorted(loops_in(expr))
    dims = [AffineExpr.get_dim(bisect_left(loops, loop), map.context) for loop in range(map.n_dims)]
    offset, last = [each.replace_dims_and_symbols(dims) for each in (expr - (origin or 0), expr)]
    return AffineMap.get(len(loops), 0, [offset]), AffineMap.get(len(loops), 0, [last]), loops


def _span(operand: Value, map: AffineMap, dimension: int, ranges: Sequence[Range], lasts: Sequence[Index]) -> Range:
    """The elements that a tile touches in one dimension."""
    maps = _span_maps(map, dimension)
    if maps is None:
        return Range(0, size_of(operand, dimension))
    offset_map, last_map, loops = maps
    offset = folded_apply(offset_map, [ranges[loop].offset for loop in loops])
    last = folded_apply(last_map, [lasts[loop] for loop in loops])
    return Range(offset, last + 1 if isinstance(last, int) else folded_apply(AffineExpr.get_symbol(0) + 1, [last]))


def _shift_indices(tiled: StructuredOp, ranges: Sequence[Range]) -> None:
    for index in tiled.index_ops():
        users = index.result.users
        with InsertionPoint.after(index), index.location:
            shifted = index_value(folded_sum(index.result, ranges[index.dim.value].offset))
        for user in users:
            user.replace_uses_of_with(index.result, shifted)


@TILING.implements(PartialReductionOpInterface, StructuredOp)
class StructuredTiling(ext.Model[StructuredOp], PartialReductionOpInterface):
    def iterator_kinds(self) -> list[IteratorKind]:
        return [_KINDS[kind] for kind in self.op.iterators()]

    def operand_maps(self) -> list[AffineMap]:
        return self.op.maps()

    def obstacle(self, loops: Set[int]) -> str | None:
        for map in self.op.maps():
            compound = [expr for expr in map.results if isinstance(expr, AffineBinaryExpr)]
            if any(loops_in(expr) & loops and not _is_increasing_sum(expr) for expr in compound):
                return f"cannot tile a loop of the indexing map {map} that is not in a sum with positive factors"
        return slicing_obstacle(self.op)

    def iteration_domain(self) -> list[Range]:
        operands, sources = self.op.operands, sorted(loop_sources(self.op.maps()).items())
        return [Range(0, size_of(operands[position], dimension)) for _, (position, dimension) in sources]

    def _slicer(self, ranges: Sequence[Range]) -> _Slicer:
        known = [Range(*fold_indices(part)) for part in ranges]
        lasts = functools.cache(lambda: _last_indices(known))
        return lambda operand, map: slice_at(
            [
                known[expr.position] if isinstance(expr, AffineDimExpr) else _span(operand, map, at, known, lasts())
                for at, expr in enumerate(map.results)
            ]
        )

    def _sliced(self, operands: Sequence[Value], ranges: Sequence[Range]) -> list[Value]:
        """The parts of the op's first operands, or of what stands for them."""
        touched, maps, inits, slices = self._slicer(ranges), self.op.maps(), self.op.init_positions, {}
        for position, operand in enumerate(operands):
            is_result = position in inits and isinstance(operand.type, TensorType)
            if is_result or maps[position].used_positions(AffineDimExpr):
                slices[position] = touched(operand, maps[position])
        return [slice_of(value, slices[at]) if at in slices else value for at, value in enumerate(operands)]

    def _tile(
        self, ranges: Sequence[Range], outputs: Sequence[Value], copy: Callable[[StructuredOp], StructuredOp]
    ) -> Tile:
        op = self.op
        operands = self._sliced([*op.dps_inputs, *(outputs or op.dps_inits)], ranges)
        tiled = with_operands(copy(op), operands)
        _shift_indices(tiled, ranges)
        return Tile(tiled, tiled.results)

    def build_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        return self._tile(ranges, destinations, StructuredOp.clone)

    def build_last_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        return self._tile(ranges, destinations, moved_copy)

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        position = self.op.init_positions[number]
        return self._slicer(ranges)(self.op.operands[position], self.op.maps()[position])

    def build_iteration(self, indices: Sequence[Value]) -> None:
        build_iteration(self.op, indices)

    def reduction_obstacle(self) -> str | None:
        try:
            combiners_of(self.op)
        except ValueError as error:
            return str(error)
        return None

    def _result_maps(self) -> list[AffineMap]:
        return self.op.maps()[self.op.init_positions.start :]

    def build_partial_results(self, counts: Mapping[int, Index]) -> list[Value]:
        domain = functools.cache(self.iteration_domain)

        def size(init: Value, dimension: int, expr: AffineExpr) -> Index:
            if shape_of(init.type)[dimension] == DYNAMIC and isinstance(expr, AffineDimExpr):
                return index_value(domain()[expr.position].size)
            return size_of(init, dimension)

        return [
            neutral_tensor(combiner, [*[size(init, *pair) for pair in enumerate(map.results)], *counts.values()])
            for init, map, combiner in zip(self.op.dps_inits, self._result_maps(), combiners_of(self.op), strict=True)
        ]

    def build_partial_tile(
        self, ranges: Sequence[Range], partials: Sequence[Value], places: Mapping[int, Index | None]
    ) -> tuple[Tile, list[Slice]]:
        op, touched = self.op, self._slicer(ranges)
        spread = [loop for loop, place in places.items() if place is None]
        extra = [Range(0, ranges[loop].size) if place is None else Range(place, 1) for loop, place in places.items()]
        inputs, outputs, slices = self._sliced(op.dps_inputs, ranges), list[Value](), list[Slice]()
        for partial, map in zip(partials, self._result_maps(), strict=True):
            own = ranges_in(touched(partial, map))
            shape = static_indices([part.size for part in (*own, *[ranges[loop] for loop in spread])])
            slices.append(slice_at([*own, *extra]))
            outputs.append(
                ExtractSliceOp.of_slice(partial, slices[-1], with_shape(RankedTensorType(partial.type), shape)).result
            )
        if spread:
            added = [AffineExpr.get_dim(loop) for loop in spread]
            maps = [AffineMap.get(map.n_dims, 0, [*map.results, *added]) for map in self._result_maps()]
            kinds = [IteratorType.parallel if loop in spread else kind for loop, kind in enumerate(op.iterators())]
            tiled: StructuredOp = GenericOp(
                tensor_types(outputs), inputs, outputs, op.maps()[: len(inputs)] + maps, kinds
            )
            clone_region(op.regions[0], tiled.regions[0])
        else:
            tiled = with_operands(op.clone(), [*inputs, *outputs])
        drop_overflow_flags(combiners_of(tiled))
        _shift_indices(tiled, ranges)
        return Tile(tiled, tiled.results), slices

    def build_merges(self, partials: Sequence[Value], loops: Sequence[int]) -> list[Operation]:
        merges: list[Operation] = []
        for partial, init, combiner in zip(partials, self.op.dps_inits, combiners_of(self.op), strict=True):
            rank = len(shape_of(init.type))
            merges.append(ReduceOp([init.type], [partial], [init], list(range(rank, rank + len(loops)))))
            build_combining_body(merges[-1], combiner)
        return merges


class VerboseTiling(StructuredTiling):
    """Also builds the unused sizes and indices that `mlir-opt` does, for output that equals its to the letter."""

    def iteration_domain(self) -> list[Range]:
        return [Range(0, size) for size in self.op.loop_sizes()]

    def _slicer(self, ranges: Sequence[Range]) -> _Slicer:
        lasts = _last_indices(ranges)
        return lambda operand, map: slice_at([_span(operand, map, at, ranges, lasts) for at in range(map.n_results)])
