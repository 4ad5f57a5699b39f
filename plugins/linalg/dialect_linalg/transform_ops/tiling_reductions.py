"""Tiling reductions into partial results."""

from typing import Any

from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_linalg.transform_ops.base import FUNCTIONAL
from dialect_linalg.transform_ops.sizes import silenceably
from dialect_scf import Mapping
from dialect_scf.tiling import TiledReduction, tile_reduction_using_for, tile_reduction_using_forall
from dialect_transform import OpHandle, TransformEachOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Result, Results
from dialecta.ir import ArrayAttr, DenseI64ArrayAttr, IntegerAttr, Operation


def _numbers(array: ArrayAttr) -> list[int]:
    return [IntegerAttr(number).value for number in array]


def _handed_back(made: TiledReduction) -> list[Any]:
    return [*[partial.owner for partial in made.partials], made.op, *made.merges, *made.loops[:1]]


class _ReductionOp(TransformEachOp, extension=STRUCTURED_OPS):
    consumes = ("target",)
    reports_tracking_failures = True

    def check_result_count(self, target: Operation) -> None:
        """There is a handle for each fill, the tiled op, each merge, and the loop."""
        if (count := 2 * len(target.results) + 2) != len(self.results) and target.results:
            raise ValueError(f"expected {count} results for an op with {len(target.results)}, not {len(self.results)}")


class TileReductionUsingForOp(
    _ReductionOp,
    name="structured.tile_reduction_using_for",
    format="$target (`reduction_dims` `=` $reduction_dims^)? `by` `tile_sizes` `=` $tile_sizes" + FUNCTIONAL,
):
    """Tiles reductions with `scf.for` into parallel tiles, whose elements are merged after the loops."""

    fill_op: Results[OpHandle]
    split_op: Result[OpHandle]
    combining_op: Result[OpHandle]
    for_op: Result[OpHandle]
    target: Operand[OpHandle]
    reduction_dims: Attr[ext.I64ArrayAttr] = ext.attribute(default=(), kw_only=True)
    tile_sizes: Attr[ext.I64ArrayAttr] = ext.attribute(default=(), kw_only=True)

    def apply_to_one(self, target: Operation, state: TransformState) -> list[Any]:
        with silenceably(self, target):
            self.check_result_count(target)
            return _handed_back(
                tile_reduction_using_for(target, _numbers(self.tile_sizes), _numbers(self.reduction_dims))
            )


class TileReductionUsingForallOp(
    _ReductionOp,
    name="structured.tile_reduction_using_forall",
    format="$target (`reduction_dims` `=` $reduction_dims^)? `by` (`num_threads` `=` $num_threads^)? "
    "(`tile_sizes` `=` $tile_sizes^)? (`mapping` `=` $mapping^)?" + FUNCTIONAL,
):
    """Reduces each tile in an iteration of an `scf.forall`, and merges their results. `num_threads` comes first."""

    fill_op: Results[OpHandle]
    split_op: Result[OpHandle]
    combining_op: Result[OpHandle]
    forall_op: Result[OpHandle]
    target: Operand[OpHandle]
    reduction_dims: Attr[ext.I64ArrayAttr] = ext.attribute(default=(), kw_only=True)
    num_threads: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), kw_only=True)
    tile_sizes: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), kw_only=True)
    mapping: Attr[Mapping | None] = ext.attribute(default=None, kw_only=True)

    def apply_to_one(self, target: Operation, state: TransformState) -> list[Any]:
        sizes, loops, counts = list(self.tile_sizes), _numbers(self.reduction_dims), list(self.num_threads)
        with silenceably(self, target):
            self.check_result_count(target)
            return _handed_back(
                tile_reduction_using_forall(target, sizes, loops, thread_counts=counts, mapping=self.mapping)
            )
