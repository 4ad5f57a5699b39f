"""Ops that move data among devices. The `out_sharding` of each must follow from its operand's sharding."""

import itertools
import math
from collections.abc import Sequence
from typing import Annotated, ClassVar

from dialect_func import FuncOp
from dialect_sdy.computations import Computation
from dialect_sdy.dialect import Sdy
from dialect_sdy.meshes import (
    AllToAllParamAttr,
    AllToAllParamListAttr,
    AxisRefListAttr,
    ListOfAxisRefListsAttr,
    Span,
    check_in_mesh_order,
    disjoint_spans,
    merged,
)
from dialect_sdy.ops import DataFlowEdgeOp, ReshardOp, ShardingConstraintOp
from dialect_sdy.shardings import Layout, TensorShardingAttr, TensorShardingPerValueAttr, check_sharding
from dialect_stablehlo import WhileOp
from dialect_stablehlo.base import reported
from dialect_stablehlo.shapes import require
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Result, Same
from dialecta.ir import ArrayAttr, Attribute, Block, BlockArgument, DictAttr, Operation, OpResult, TensorType, Value

_Tensor = Annotated[TensorType, Same("T")]
_OUT_SHARDING = " $tensor `out_sharding` `` `=` `` $out_sharding attr-dict `:` type($result)"
_Cuts = list[list[Span]]
"""Some axes for each dimension of a tensor."""


def _one_of(op: Operation, name: str, index: int) -> Attribute | None:
    shardings = op.attributes.get(name)
    return None if shardings is None else TensorShardingPerValueAttr(shardings).shardings[index]


def _sharding_of_argument(argument: BlockArgument) -> Attribute | None:
    op, index = argument.owner.owner, argument.arg_number
    if isinstance(op, FuncOp) and argument.owner is op.body.entry:
        attributes = op.attributes.get("arg_attrs")
        own = None if attributes is None else DictAttr(ArrayAttr(attributes)[index])
        return own["sdy.sharding"] if own is not None and "sdy.sharding" in own else None
    if isinstance(op, Computation):
        return _one_of(op, "in_shardings", index)
    return _one_of(op, "sdy.sharding", index) if isinstance(op, WhileOp) else None


def _sharding_of(value: Value) -> Attribute | None:
    op = value.owner
    if isinstance(op, Block):
        return _sharding_of_argument(BlockArgument(value))
    if isinstance(op, CollectiveOp):
        return op.attributes["out_sharding"]
    if isinstance(op, ShardingConstraintOp | ReshardOp | DataFlowEdgeOp):
        return op.sharding
    name = "out_shardings" if isinstance(op, Computation) else "sdy.sharding"
    return _one_of(op, name, OpResult(value).result_number)


def _without_last(spans: Sequence[Span], removed: Sequence[Span], dimension: int, verb: str) -> list[Span]:
    """Only the minor end of a dimension's axes can be taken away."""
    kept = list(spans)
    for span in reversed(removed):
        require(
            kept and kept[-1]._replace(start=span.start) == span and not span.start % kept[-1].start,
            f"can't apply {verb} axis {span} to operand sharding on dimension {dimension}",
        )
        last = kept.pop()
        kept += [] if last == span else [last._replace(end=span.start)]
    return kept


def _check_dimensions(expected: _Cuts, result: Layout) -> None:
    for index, (spans, actual) in enumerate(zip(expected, result.dimensions, strict=True)):
        require(
            spans == actual,
            f"result sharding doesn't match expected sharding [{', '.join(map(str, spans))}] on dimension {index}",
        )


def _cuts(attribute: Attribute, result: Layout) -> _Cuts:
    cuts = disjoint_spans(
        [AxisRefListAttr(axes).value for axes in ListOfAxisRefListsAttr(attribute).value], result.mesh
    )
    require(
        len(cuts) == len(result.dimensions),
        f"result sharding has rank {len(result.dimensions)} but collective axes has rank {len(cuts)}",
    )
    return cuts


def _check_gathered(verb: str, attribute: Attribute, operand: Layout, result: Layout) -> None:
    pairs = enumerate(zip(operand.dimensions, _cuts(attribute, result), strict=True))
    _check_dimensions([_without_last(spans, cut, index, verb) for index, (spans, cut) in pairs], result)


def _check_sliced(attribute: Attribute, operand: Layout, result: Layout) -> None:
    pairs = zip(operand.dimensions, _cuts(attribute, result), strict=True)
    _check_dimensions([merged(spans + cut) for spans, cut in pairs], result)


def _check_apart(kind: str, spans: Sequence[Span], others: Sequence[Span], what: str) -> None:
    for span in spans:
        require(not any(map(span.overlaps, others)), f"{kind} axis {span} overlaps with {what}")


def _check_made_unreduced(name: str, spans: Sequence[Span], operand: Layout, result: Layout) -> None:
    require(
        merged(sorted([*operand.unreduced, *spans])) == result.unreduced,
        f"out_unreduced_axes should be in_unreduced_axes + {name}",
    )


class CollectiveOp(ext.Operation, dialect=Sdy, traits=[ext.NoMemoryEffect]):
    needs_operand_sharding: ClassVar[bool] = True
    may_change_mesh: ClassVar[bool] = False
    tensor: Operand[_Tensor]
    result: Result[_Tensor] = ext.result(infer_type=True)

    def check_move(self, operand: Layout, result: Layout) -> None:
        raise NotImplementedError

    @reported
    def verify_symbol_uses(self) -> None:
        given, made = _sharding_of(self.tensor), self.attributes["out_sharding"]
        require(given is not None or not self.needs_operand_sharding, "collective on operand without sharding")
        check_sharding(self, made, self.result.type)
        result = TensorShardingAttr(made).layout_at(self)
        replicated = Layout(result.mesh_or_ref, result.mesh, [[] for _ in result.dimensions], [], [])
        operand = replicated if given is None else TensorShardingAttr(given).layout_at(self)
        require(
            self.may_change_mesh or operand.mesh == result.mesh or operand.names_no_axis,
            "result mesh does not match operand mesh",
        )
        before, after = len(operand.dimensions), len(result.dimensions)
        require(before == after, f"result sharding has rank {after} but operand sharding has rank {before}")
        self.check_move(operand, result)


class AllGatherOp(CollectiveOp, name="all_gather", format="$gathering_axes" + _OUT_SHARDING):
    """Joins the parts along some axes of each dimension."""

    gathering_axes: Attr[ListOfAxisRefListsAttr]
    out_sharding: Attr[TensorShardingAttr]

    def check_move(self, operand: Layout, result: Layout) -> None:
        _check_gathered("gathering", self.gathering_axes, operand, result)


class AllSliceOp(CollectiveOp, name="all_slice", format="$slicing_axes" + _OUT_SHARDING):
    """Cuts each dimension along more axes."""

    needs_operand_sharding = False
    slicing_axes: Attr[ListOfAxisRefListsAttr]
    out_sharding: Attr[TensorShardingAttr]

    def check_move(self, operand: Layout, result: Layout) -> None:
        _check_sliced(self.slicing_axes, operand, result)


class AllReduceOp(CollectiveOp, name="all_reduce", format="$reduction_axes" + _OUT_SHARDING):
    """Adds up the partial results along some axes."""

    needs_operand_sharding = False
    reduction_axes: Attr[AxisRefListAttr]
    out_sharding: Attr[TensorShardingAttr]

    def check_move(self, operand: Layout, result: Layout) -> None:
        is_same_mesh = operand.mesh_or_ref == result.mesh_or_ref or not any(operand.dimensions)
        require(
            is_same_mesh and operand.dimensions == result.dimensions, "operand and result shardings are not equivalent"
        )
        (spans,) = disjoint_spans([AxisRefListAttr(self.reduction_axes).value], result.mesh)
        check_in_mesh_order("reduction", spans)
        taken = [*itertools.chain(*operand.dimensions), *operand.replicated]
        _check_apart("reduction", spans, taken, "operand dimension sharding or replicated axes")
        _check_apart("reduction", spans, result.unreduced, "result unreduced axes")


class ReduceScatterOp(CollectiveOp, name="reduce_scatter", format="$reduce_scatter_axes" + _OUT_SHARDING):
    """An `all_reduce` and an `all_slice` along the same axes."""

    needs_operand_sharding = False
    reduce_scatter_axes: Attr[ListOfAxisRefListsAttr]
    out_sharding: Attr[TensorShardingAttr]

    def check_move(self, operand: Layout, result: Layout) -> None:
        _check_sliced(self.reduce_scatter_axes, operand, result)


class AllToAllOp(CollectiveOp, name="all_to_all", format="$params" + _OUT_SHARDING):
    """Moves axes from one dimension to another."""

    params: Attr[AllToAllParamListAttr]
    out_sharding: Attr[TensorShardingAttr]

    def check_move(self, operand: Layout, result: Layout) -> None:
        moves, rank = list(map(AllToAllParamAttr, AllToAllParamListAttr(self.params).value)), len(result.dimensions)
        require(moves, "parameter list is empty")
        moved, used = disjoint_spans([move.axes for move in moves], result.mesh), set()
        for move in moves:
            for end, index in (("source", move.src_dim), ("target", move.tgt_dim)):
                require(0 <= index < rank, f"{end} dimension {index} is out of range [0, {rank})")
                require(index not in used, f"overlapping source/target dimensions in all-to-all params: {index}")
                used.add(index)
        for earlier, later in itertools.pairwise([move.src_dim for move in moves]):
            require(
                earlier < later, f"source dimensions are not sorted in ascending order: {later} appears after {earlier}"
            )
        expected = list(operand.dimensions)
        for move, spans in zip(moves, moved, strict=True):
            expected[move.src_dim] = _without_last(expected[move.src_dim], spans, move.src_dim, "all-to-all")
            expected[move.tgt_dim] = merged(expected[move.tgt_dim] + spans)
        _check_dimensions(expected, result)


class CollectivePermuteOp(CollectiveOp, name="collective_permute", format=_OUT_SHARDING):
    """Changes the axes that cut each dimension, and keeps the size of the parts."""

    may_change_mesh = True
    out_sharding: Attr[TensorShardingAttr]

    def check_move(self, operand: Layout, result: Layout) -> None:
        require(operand.mesh.axes == result.mesh.axes, "result mesh has different axes than operand mesh")
        require(
            operand.mesh_or_ref == result.mesh_or_ref or operand.mesh != result.mesh,
            "result mesh name is different but same device ids as operand",
        )
        for index, cuts in enumerate(zip(operand.dimensions, result.dimensions, strict=True)):
            before, after = [math.prod([span.size for span in spans]) for spans in cuts]
            require(
                before == after,
                f"sharded size of result doesn't match operand on dimension {index}: {after} != {before}",
            )


class ShardedToUnreducedOp(CollectiveOp, name="sharded_to_unreduced", format="$axes" + _OUT_SHARDING):
    """Turns axes that cut dimensions into axes of partial results."""

    axes: Attr[ListOfAxisRefListsAttr]
    out_sharding: Attr[TensorShardingAttr]

    def check_move(self, operand: Layout, result: Layout) -> None:
        _check_gathered("shard-to-unreduce", self.axes, operand, result)
        spans = list(itertools.chain(*_cuts(self.axes, result)))
        _check_made_unreduced("sharded_to_unreduced_axes", spans, operand, result)


class ReplicatedToUnreducedOp(CollectiveOp, name="replicated_to_unreduced", format="$axes" + _OUT_SHARDING):
    """Turns axes of copies into axes of partial results."""

    axes: Attr[AxisRefListAttr]
    out_sharding: Attr[TensorShardingAttr]

    def check_move(self, operand: Layout, result: Layout) -> None:
        (spans,) = disjoint_spans([AxisRefListAttr(self.axes).value], result.mesh)
        require(operand.dimensions == result.dimensions, "input and output must share the same dimension shardings")
        require(spans, "r2u axes must not be empty")
        check_in_mesh_order("r2u", spans)
        _check_apart("r2u", spans, list(itertools.chain(*operand.dimensions)), "operand dimension sharding")
        _check_apart("r2u", spans, operand.unreduced, "operand unreduced axes")
        _check_made_unreduced("r2u_axes", spans, operand, result)
