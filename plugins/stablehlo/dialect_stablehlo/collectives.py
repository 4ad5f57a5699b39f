"""Ops in which a group of processes takes part."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from dialect_stablehlo.attributes import ChannelHandle, ReplicaGroupMeshAxesAttr
from dialect_stablehlo.base import HloOp, PureOp, reported
from dialect_stablehlo.constraints import I64Table, IntTensor, Tensor, i64_elements, integer_table
from dialect_stablehlo.control_flow import RegionOp, returned_types
from dialect_stablehlo.dialect import FutureType
from dialect_stablehlo.reductions import check_reducer
from dialect_stablehlo.shapes import (
    check_axis,
    element_of,
    integers_in,
    require,
    shape_of,
    shapes_fit,
    tensor,
    without,
)
from dialect_stablehlo.slicing import DynamicSliceOp, DynamicUpdateSliceOp, SliceOp
from dialect_stablehlo.windows import pairs_in
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, OptionalOperand, Region, Result, Results
from dialecta.ir import (
    Attribute,
    DenseIntElementsAttr,
    FlatSymbolRefAttr,
    IntegerType,
    ShapedType,
    SymbolTable,
    Type,
    Value,
)

ReplicaGroups = Annotated[
    Attribute,
    ext.Constraint(
        "64-bit signless integer elements attribute or mesh axes",
        lambda groups: i64_elements(groups) or ReplicaGroupMeshAxesAttr.isinstance(groups),
        convert=integer_table,
    ),
]


def _check_groups(
    groups: Attribute,
    *,
    may_be_ragged: bool = False,
    may_skip: bool = False,
    needs_some: bool = False,
) -> int | None:
    """Each process is in one group; -1 fills the rows of smaller groups. Gives the groups' size, if it is known."""
    if not isinstance(groups, DenseIntElementsAttr):
        return None
    shape = ShapedType(groups.type).shape
    require(len(shape) == 2, "replica groups should be a rank 2 tensor")
    ids = [id for id in integers_in(groups) if not (may_be_ragged and id == -1)]
    require(ids or not needs_some, "if `use_global_device_ids` is set, the replica groups cannot be empty")
    require(min(ids, default=0) >= 0, "Invalid replica id: it must not be negative")
    require(len(set(ids)) == len(ids), "a replica id is seen more than once")
    if not may_skip and (missing := set(range(len(ids))) - set(ids)):
        raise ValueError(f"replica id #{min(missing)} not seen in replica groups")
    return shape[1] if ids else None


def _check_source_target_pairs(table: DenseIntElementsAttr) -> None:
    pairs = pairs_in("source_target_pairs", table)
    for side, name in enumerate(("sources", "targets")):
        ids = [pair[side] for pair in pairs]
        require(min(ids, default=0) >= 0, "replica ids in source_target_pairs must be >= 0.")
        require(len(set(ids)) == len(ids), f"duplicate {name} not allowed.")


def _check_elements_pairwise(op: HloOp) -> None:
    require(len(op.operands) == len(op.results), "requires the same number of operands and results")
    for index, (operand, result) in enumerate(zip(op.operands, op.results, strict=True)):
        require(
            element_of(operand) is element_of(result),
            f"requires the same element type for operand and result at index {index}",
        )


class _OnChannel(HloOp):
    channel_handle: Attr[ChannelHandle | None] = ext.attribute(default=None, kw_only=True)

    @reported
    def verify_symbol_uses(self) -> None:
        groups = self.attributes.get("replica_groups")
        if groups is not None and ReplicaGroupMeshAxesAttr.isinstance(groups):
            mesh = ReplicaGroupMeshAxesAttr(groups).mesh
            if isinstance(mesh, FlatSymbolRefAttr) and SymbolTable.lookup_nearest(self, mesh) is None:
                raise ValueError(f"replica_groups: mesh symbol '{mesh.value}' not found")


class _AcrossDevices(_OnChannel):
    least_global_channel: ClassVar[int] = 1
    use_global_device_ids: bool = ext.attribute(default=False, kw_only=True)

    def check_groups(self, groups: Attribute, *, may_be_ragged: bool = False) -> int | None:
        channel = 0 if self.channel_handle is None else ChannelHandle(self.channel_handle).handle
        is_global = bool(self.use_global_device_ids)
        require(
            channel >= self.least_global_channel or not is_global,
            f"channel_id must be at least {self.least_global_channel} when useGlobalDeviceIds is set: {channel}",
        )
        return _check_groups(groups, may_be_ragged=may_be_ragged, needs_some=is_global)


class AllGatherOp(_AcrossDevices, name="all_gather"):
    """Joins the tensors of all processes in a group along a dimension."""

    least_global_channel: ClassVar[int] = 0
    results_: Results[Tensor]
    operands_: Operands[Tensor]
    all_gather_dim: Attr[ext.I64Attr]
    replica_groups: Attr[ReplicaGroups]

    @reported
    def verify_signature(self) -> None:
        self.check_groups(self.replica_groups)
        _check_elements_pairwise(self)
        axis = self.all_gather_dim.value
        for operand, result in zip(self.operands, self.results, strict=True):
            part, whole = shape_of(operand), shape_of(result)
            check_axis("all_gather_dim", axis, len(part))
            require(
                len(part) == len(whole) and shapes_fit(without(part, [axis]), without(whole, [axis])),
                "operand and result should have the same shape except for the dimension size at 'all_gather_dim'",
            )
            require(part[axis].size != 0, "dimension size of operand at 'all_gather_dim' cannot be zero")
            require(
                not (whole[axis].size or 0) % (part[axis].size or 1),
                f"result gather dimension has size {whole[axis]}, "
                f"expected to be a multiple of operand gather dimension size {part[axis]}",
            )


class AllReduceOp(_AcrossDevices, name="all_reduce"):
    """Combines the tensors of all processes in a group, element by element."""

    results_: Results[Tensor]
    operands_: Operands[Tensor]
    replica_groups: Attr[ReplicaGroups]
    computation: Region = ext.region(blocks=1)

    @reported
    def verify_region_invariants(self) -> None:
        self.check_groups(self.replica_groups, may_be_ragged=True)
        self.check_results([tensor(shape_of(x), check_reducer(self.computation, [x])[0]) for x in self.operands])


class ReduceScatterOp(_AcrossDevices, name="reduce_scatter"):
    """An `all_reduce` of which each process keeps one part."""

    result: Result[Tensor]
    operand: Operand[Tensor]
    scatter_dimension: Attr[ext.I64Attr]
    replica_groups: Attr[ReplicaGroups]
    computation: Region = ext.region(blocks=1)

    @reported
    def verify_region_invariants(self) -> None:
        self.check_groups(self.replica_groups)
        (element,) = check_reducer(self.computation, [self.operand])
        whole, part, axis = shape_of(self.operand), shape_of(self.result), self.scatter_dimension.value
        require(len(whole) == len(part), "operand and result should have same rank")
        check_axis("scatter_dimension", axis, len(whole))
        require(0 not in (whole[axis].size, part[axis].size), "dimension size at scatter_dimension cannot be zero")
        require(
            not (whole[axis].size or 0) % (part[axis].size or 1),
            f"operand scatter dimension has size {whole[axis]}, "
            f"expected to be a multiple of result scatter dimension size {part[axis]}",
        )
        whole[axis] = part[axis]
        self.check_results([tensor(whole, element)])


class AllToAllOp(_OnChannel, name="all_to_all"):
    """Each process splits its tensors, sends a part to each other one, and joins the parts that it gets."""

    operands_: Operands[Tensor]
    split_dimension: Attr[ext.I64Attr]
    concat_dimension: Attr[ext.I64Attr]
    split_count: Attr[ext.I64Attr]
    replica_groups: Attr[ReplicaGroups]
    results_: Results[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        count, split, joined = self.split_count.value, self.split_dimension.value, self.concat_dimension.value
        require(count > 0, "AllToAll split_count must be > 0")
        require(_check_groups(self.replica_groups) in (None, count), f"group size of replica_groups must be {count}")
        types = []
        for operand in self.operands:
            shape = shape_of(operand)
            check_axis("split_dimension", split, len(shape))
            check_axis("concat_dimension", joined, len(shape))
            require(
                not (shape[split].size or 0) % count,
                f"split dimension has size {shape[split]}, expected to be a multiple of split_count {count}",
            )
            shape[split] = shape[split].map(lambda size: size // count)
            shape[joined] = shape[joined].map(lambda size: size * count)
            types.append(tensor(shape, element_of(operand)))
        return types

    @reported
    def verify_signature(self) -> None:
        _check_elements_pairwise(self)


def _without_root(op: HloOp) -> Sequence[Value]:
    """With `has_dynamic_root`, the last operand says which process of each group is its root.

    A broadcast does not declare that attribute, so that its properties in bytecode stay those of StableHLO 1.17.
    """
    if "has_dynamic_root" not in op.attributes:
        return op.operands
    is_root = len(op.operands) > 1 and isinstance(element_of(op.operands[-1]), IntegerType)
    require(is_root, "with has_dynamic_root, the data must be followed by a tensor of integers")
    return op.operands[:-1]


class CollectiveBroadcastOp(_OnChannel, name="collective_broadcast"):
    """Sends the tensor of the first process in each group, or of its root, to the others."""

    operand: Operand[Tensor]
    root: OptionalOperand[Tensor] = ext.operand(default=None, kw_only=True)
    replica_groups: Attr[ReplicaGroups]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        _check_groups(self.replica_groups, may_skip=True)
        require(len(_without_root(self)) == 1, "a second operand needs has_dynamic_root")
        return [self.operand.type]


class CollectiveReduceOp(_AcrossDevices, name="collective_reduce"):
    """An `all_reduce` whose result goes only to the first process in each group, or to its root."""

    results_: Results[Tensor]
    operands_: Operands[Tensor]
    replica_groups: Attr[ReplicaGroups]
    has_dynamic_root: bool = ext.attribute(default=False, kw_only=True)
    computation: Region = ext.region(blocks=1)

    @reported
    def verify_region_invariants(self) -> None:
        self.check_groups(self.replica_groups, may_be_ragged=True)
        self.check_results([tensor(shape_of(x), check_reducer(self.computation, [x])[0]) for x in _without_root(self)])


class CollectivePermuteOp(_OnChannel, name="collective_permute"):
    """Sends each source's tensor to its target."""

    operand: Operand[Tensor]
    source_target_pairs: Attr[I64Table]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        _check_source_target_pairs(self.source_target_pairs)
        return [self.operand.type]


class CrossReplicaSumOp(PureOp, name="cross-replica-sum"):
    """An `all_reduce` that adds."""

    operand: Operand[Tensor]
    replica_groups: Attr[I64Table]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        return [self.operand.type]


class _ProcessId(PureOp, format="attr-dict `:` type($result)"):
    result: Result[IntTensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        return [tensor([], IntegerType.get_unsigned(32, self.context))]


class ReplicaIdOp(_ProcessId, name="replica_id"):
    """The number of this process's replica."""


class PartitionIdOp(_ProcessId, name="partition_id"):
    """The number of this process's partition."""


_ASYNCHRONOUS = (
    *(AllGatherOp, AllReduceOp, AllToAllOp, CollectiveBroadcastOp, CollectivePermuteOp, ReduceScatterOp),
    *(DynamicSliceOp, DynamicUpdateSliceOp, SliceOp),
)


class AsyncStartOp(RegionOp, name="async_start", traits=[ext.IsolatedFromAbove]):
    """Starts the one op in its region, and does not wait for it."""

    result: Result[FutureType]
    operands_: Operands[Tensor]
    body: Region = ext.region(blocks=1)

    @reported
    def verify_region_invariants(self) -> None:
        block = self.body.entry
        require(len(block.operations) == 2, "region must contain exactly one operation and a return")
        require(isinstance(block.first_op, _ASYNCHRONOUS), "region must contain a collective or slice operation")
        require(list(self.operands.types) == list(block.arguments.types), "region must take the operands' types")
        require(
            list(returned_types(self.body)) == list(FutureType(self.result.type).types),
            "region must return the types in the future",
        )


class AsyncDoneOp(HloOp, name="async_done"):
    """Waits for the values of a future."""

    operand: Operand[FutureType]
    results_: Results[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        return FutureType(self.operand.type).types
