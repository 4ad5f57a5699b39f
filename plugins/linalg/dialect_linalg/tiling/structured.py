"""Tiling of structured ops, which follows from their indexing maps."""

from collections.abc import Callable, Sequence, Set

from dialect_affine import folded_apply, folded_sum
from dialect_linalg.enums import IteratorType
from dialect_linalg.extensions import TILING
from dialect_linalg.indexing import evaluate, loops_in
from dialect_linalg.structured import StructuredOp
from dialect_linalg.values import size_of, slice_of, slicing_obstacle, with_operands
from dialect_shaping import Slice, index_value, moved_copy
from dialect_shaping.tiling import IteratorKind, Range, Tile, TilingInterface, slice_at
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import (
    AffineAddExpr,
    AffineBinaryExpr,
    AffineConstantExpr,
    AffineExpr,
    AffineMap,
    AffineMulExpr,
    InsertionPoint,
    TensorType,
    Value,
)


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
    return [folded_apply(AffineExpr.get_dim(0) - 1, [part.size]) for part in ranges]


def _touched(operand: Value, map: AffineMap, ranges: Sequence[Range], last_indices: Sequence[Index]) -> Slice:
    offsets, origin, touched = [part.offset for part in ranges], evaluate(map, [0] * len(ranges)), []
    for dimension, expr in enumerate(map.results):
        if not loops_in(expr) or not _is_increasing_sum(expr):
            touched.append(Range(0, size_of(operand, dimension)))
            continue
        # A constant term stays in the tiled op's map, so it adds to the size and not to the offset.
        offset = folded_apply(AffineMap.get(map.n_dims, 0, [expr - (origin[dimension] or 0)]), offsets)
        last = folded_apply(map.get_submap([dimension]), last_indices)
        touched.append(Range(offset, folded_apply(AffineExpr.get_symbol(0) + 1, [last])))
    return slice_at(touched)


def _shift_indices(tiled: StructuredOp, ranges: Sequence[Range]) -> None:
    for index in tiled.index_ops():
        users = index.result.users
        with InsertionPoint.after(index), index.location:
            shifted = index_value(folded_sum(index.result, ranges[index.dim.value].offset))
        for user in users:
            user.replace_uses_of_with(index.result, shifted)


@TILING.implements(TilingInterface, StructuredOp)
class StructuredTiling(ext.Model[StructuredOp], TilingInterface):
    def iterator_kinds(self) -> list[IteratorKind]:
        return [
            IteratorKind.PARALLEL if kind == IteratorType.parallel else IteratorKind.REDUCTION
            for kind in self.op.iterators()
        ]

    def operand_maps(self) -> list[AffineMap]:
        return self.op.maps()

    def obstacle(self, loops: Set[int]) -> str | None:
        for map in self.op.maps():
            if any(loops_in(expr) & loops and not _is_increasing_sum(expr) for expr in map.results):
                return f"cannot tile a loop of the indexing map {map} that is not in a sum with positive factors"
        return slicing_obstacle(self.op)

    def iteration_domain(self) -> list[Range]:
        return [Range(0, size) for size in self.op.loop_sizes()]

    def build_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        return self._tile(ranges, destinations, StructuredOp.clone)

    def build_last_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        return self._tile(ranges, destinations, moved_copy)

    def _tile(
        self, ranges: Sequence[Range], destinations: Sequence[Value], copy: Callable[[StructuredOp], StructuredOp]
    ) -> Tile:
        op, last_indices = self.op, _last_indices(ranges)
        operands, slices = [*op.dps_inputs, *(destinations or op.dps_inits)], {}
        for position, (operand, map) in enumerate(zip(operands, op.maps(), strict=True)):
            is_result = position in op.init_positions and isinstance(operand.type, TensorType)
            if is_result or any(loops_in(expr) for expr in map.results):
                slices[position] = _touched(operand, map, ranges, last_indices)
        for position, slice in slices.items():
            operands[position] = slice_of(operands[position], slice)
        tiled = with_operands(copy(op), operands)
        _shift_indices(tiled, ranges)
        return Tile(tiled, tiled.results)

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        position = self.op.init_positions[number]
        return _touched(self.op.operands[position], self.op.maps()[position], ranges, _last_indices(ranges))
