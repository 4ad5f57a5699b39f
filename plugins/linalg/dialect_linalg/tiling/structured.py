"""Tiling of structured ops, which follows from their indexing maps."""

from collections.abc import Sequence, Set

from dialect_affine import folded_apply
from dialect_linalg.indexing import evaluate, loops_in
from dialect_linalg.named_ops import NamedOp
from dialect_linalg.structured import StructuredOp, YieldOp
from dialect_linalg.tiling.interface import Range, Tile, TilingInterface, add, slice_at
from dialect_linalg.values import clone_with, size_of, slice_of, with_operands
from dialect_shaping import Slice, index_value
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import (
    AffineAddExpr,
    AffineBinaryExpr,
    AffineConstantExpr,
    AffineExpr,
    AffineMap,
    AffineMulExpr,
    Block,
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
            shifted = index_value(add(index.result, ranges[index.dim.value].offset))
        for user in users:
            user.replace_uses_of_with(index.result, shifted)


class StructuredTiling(ext.Model[StructuredOp], TilingInterface):
    @property
    def loop_count(self) -> int:
        return len(self.op.iterators())

    def obstacle(self, loops: Set[int]) -> str | None:
        for map in self.op.maps():
            if any(loops_in(expr) & loops and not _is_increasing_sum(expr) for expr in map.results):
                return f"cannot tile a loop of the indexing map {map} that is not in a sum with positive factors"
        return None

    def iteration_domain(self) -> list[Range]:
        return [Range(0, size) for size in self.op.loop_sizes()]

    def build_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        op, last_indices = self.op, _last_indices(ranges)
        operands, slices = [*op.dps_inputs, *(destinations or op.dps_inits)], {}
        for position, (operand, map) in enumerate(zip(operands, op.maps(), strict=True)):
            is_result = position in op.init_positions and isinstance(operand.type, TensorType)
            if is_result or any(loops_in(expr) for expr in map.results):
                slices[position] = _touched(operand, map, ranges, last_indices)
        for position, slice in slices.items():
            operands[position] = slice_of(operands[position], slice)
        if isinstance(op, NamedOp) or not any(inner.regions for inner in op.body):
            tiled = clone_with(op, operands)
            _shift_indices(tiled, ranges)
            return Tile(tiled, tiled.results)
        # To copy and verify the body at each level of a nest would take too long, so it moves in at the end.
        tiled = with_operands(op.clone(with_regions=False), operands)
        stand_in = Block.create_at_start(tiled.regions[0], op.body.arguments.types)
        YieldOp(stand_in.arguments[len(op.dps_inputs) :], ip=InsertionPoint(stand_in))

        def finish() -> None:
            stand_in.erase()
            op.regions[0].move_blocks_to(tiled.regions[0])
            _shift_indices(tiled, ranges)

        return Tile(tiled, tiled.results, finish)

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        position = self.op.init_positions[number]
        return _touched(self.op.operands[position], self.op.maps()[position], ranges, _last_indices(ranges))
