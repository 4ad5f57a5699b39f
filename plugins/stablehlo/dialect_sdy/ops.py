"""Meshes, and the ops that state or change the sharding of a tensor."""

from typing import Annotated

from dialect_sdy.dialect import (
    AllToAllParamListAttr,
    AxisRefListAttr,
    ListOfAxisRefListsAttr,
    MeshAttr,
    Sdy,
    TensorShardingAttr,
    verify_sharding,
)
from dialect_stablehlo.constants import TensorConstant
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EnumAttr, Operand, Result, Same
from dialecta.ir import RankedTensorType, TensorType, Type

_Value = Annotated[Type, Same("T")]
_Tensor = Annotated[TensorType, Same("T")]
_TYPE = " attr-dict `:` type($result)"
_OUT_SHARDING = " $tensor `out_sharding` `` `=` `` $out_sharding" + _TYPE


class MeshOp(
    ext.Operation,
    dialect=Sdy,
    name="mesh",
    traits=[ext.Symbol, ext.HasParent("builtin.module")],
    format="$sym_name `=` $mesh attr-dict",
):
    """Gives a mesh a name."""

    sym_name: Attr[ext.SymbolNameAttr]
    mesh: Attr[MeshAttr]


class ConstantOp(TensorConstant, dialect=Sdy, name="constant"):
    """A tensor that is given in full."""


class _Sharded(ext.Operation, dialect=Sdy, format="$input $sharding" + _TYPE):
    input: Operand[_Value]
    sharding: Attr[TensorShardingAttr]
    result: Result[_Value] = ext.result(infer_type=True)

    def verify_symbol_uses(self) -> None:
        verify_sharding(self, "", self.sharding, self.result.type)


class ShardingConstraintOp(_Sharded, name="sharding_constraint"):
    """Says how a tensor must be sharded at this point."""


class ReshardOp(_Sharded, name="reshard", traits=[ext.Pure]):
    """Moves a tensor to another sharding."""


class ShardingGroupOp(
    ext.Operation,
    dialect=Sdy,
    name="sharding_group",
    format="$input `group_id` `` `=` `` $group_id attr-dict `:` type($input)",
):
    """Puts a tensor in a group whose members all get one sharding."""

    input: Operand[RankedTensorType]
    group_id: Attr[ext.I64Attr]


class PropagationDirection(ext.Enum, summary="propagation direction enum"):
    NONE = 0
    FORWARD = 1
    BACKWARD = 2
    BOTH = 3


class PropagationBarrierOp(
    ext.Operation,
    dialect=Sdy,
    name="propagation_barrier",
    traits=[ext.Pure],
    format="$input `allowed_direction` `` `=` `` $allowed_direction" + _TYPE,
):
    """Lets shardings pass in one direction, or in neither."""

    input: Operand[_Tensor]
    allowed_direction: EnumAttr[PropagationDirection]
    result: Result[_Tensor] = ext.result(infer_type=True)

    def verify_signature(self) -> None:
        if self.allowed_direction.value == PropagationDirection.BOTH:
            raise self.error("cannot specify `BOTH` as the direction.")


class DataFlowEdgeOp(
    ext.Operation, dialect=Sdy, name="data_flow_edge", format="$input (`sharding` `` `=` `` $sharding^)?" + _TYPE
):
    """Holds the one sharding of all the values that control flow joins."""

    input: Operand[_Value]
    sharding: Attr[TensorShardingAttr | None] = ext.attribute(default=None)
    result: Result[_Value] = ext.result(infer_type=True)

    def verify_symbol_uses(self) -> None:
        if self.sharding is not None:
            verify_sharding(self, "", self.sharding, self.result.type)


class FuncDataFlowEdgeOp(ext.Operation, dialect=Sdy, name="func_data_flow_edge", format="$operand" + _TYPE):
    """Likewise, for a value that enters or leaves a function."""

    operand: Operand[_Value]
    result: Result[_Value] = ext.result(infer_type=True)


class _Collective(ext.Operation, dialect=Sdy, traits=[ext.NoMemoryEffect]):
    tensor: Operand[_Tensor]
    result: Result[_Tensor] = ext.result(infer_type=True)

    def verify_symbol_uses(self) -> None:
        verify_sharding(self, "", self.attributes["out_sharding"], self.result.type)


class AllGatherOp(_Collective, name="all_gather", format="$gathering_axes" + _OUT_SHARDING):
    """Joins the parts along some axes of each dimension."""

    gathering_axes: Attr[ListOfAxisRefListsAttr]
    out_sharding: Attr[TensorShardingAttr]


class AllSliceOp(_Collective, name="all_slice", format="$slicing_axes" + _OUT_SHARDING):
    """Cuts each dimension along more axes."""

    slicing_axes: Attr[ListOfAxisRefListsAttr]
    out_sharding: Attr[TensorShardingAttr]


class AllReduceOp(_Collective, name="all_reduce", format="$reduction_axes" + _OUT_SHARDING):
    """Adds up the partial results along some axes."""

    reduction_axes: Attr[AxisRefListAttr]
    out_sharding: Attr[TensorShardingAttr]


class ReduceScatterOp(_Collective, name="reduce_scatter", format="$reduce_scatter_axes" + _OUT_SHARDING):
    """An `all_reduce` and an `all_slice` along the same axes."""

    reduce_scatter_axes: Attr[ListOfAxisRefListsAttr]
    out_sharding: Attr[TensorShardingAttr]


class AllToAllOp(_Collective, name="all_to_all", format="$params" + _OUT_SHARDING):
    """Moves axes from one dimension to another."""

    params: Attr[AllToAllParamListAttr]
    out_sharding: Attr[TensorShardingAttr]


class CollectivePermuteOp(_Collective, name="collective_permute", format=_OUT_SHARDING):
    """Changes the axes that cut each dimension, and keeps the size of the parts."""

    out_sharding: Attr[TensorShardingAttr]


class ShardedToUnreducedOp(_Collective, name="sharded_to_unreduced", format="$axes" + _OUT_SHARDING):
    """Turns axes that cut dimensions into axes of partial results."""

    axes: Attr[ListOfAxisRefListsAttr]
    out_sharding: Attr[TensorShardingAttr]


class ReplicatedToUnreducedOp(_Collective, name="replicated_to_unreduced", format="$axes" + _OUT_SHARDING):
    """Turns axes of copies into axes of partial results."""

    axes: Attr[AxisRefListAttr]
    out_sharding: Attr[TensorShardingAttr]
