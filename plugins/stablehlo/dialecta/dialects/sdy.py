"""The Shardy dialect. Importing this registers its casters."""

from dialect_sdy import (
    AllGatherOp,
    AllReduceOp,
    AllSliceOp,
    AllToAllOp,
    AllToAllParamAttr,
    AllToAllParamListAttr,
    AxisRefAttr,
    AxisRefListAttr,
    AxisToPropagationDetailsAttr,
    CollectivePermuteOp,
    ConstantOp,
    DataFlowEdgeOp,
    DimensionShardingAttr,
    DimMappingAttr,
    EdgeValueRefAttr,
    FuncDataFlowEdgeOp,
    ListOfAxisRefListsAttr,
    ManualAxesAttr,
    ManualComputationOp,
    MeshAttr,
    MeshAxisAttr,
    MeshOp,
    NamedComputationOp,
    OpShardingRuleAttr,
    PropagationBarrierOp,
    PropagationDirection,
    PropagationEdgesAttr,
    PropagationOneStepAttr,
    ReduceScatterOp,
    ReplicatedToUnreducedOp,
    ReshardOp,
    ReturnOp,
    Sdy,
    ShardedToUnreducedOp,
    ShardingConstraintOp,
    ShardingGroupOp,
    SubAxisInfoAttr,
    TensorMappingAttr,
    TensorShardingAttr,
    TensorShardingPerValueAttr,
)
from dialecta.dialects.ext import function_builder
from dialecta.ir import Context

__all__ = [
    "AllGatherOp",
    "AllReduceOp",
    "AllSliceOp",
    "AllToAllOp",
    "AllToAllParamAttr",
    "AllToAllParamListAttr",
    "AxisRefAttr",
    "AxisRefListAttr",
    "AxisToPropagationDetailsAttr",
    "CollectivePermuteOp",
    "ConstantOp",
    "DataFlowEdgeOp",
    "DimMappingAttr",
    "DimensionShardingAttr",
    "EdgeValueRefAttr",
    "FuncDataFlowEdgeOp",
    "ListOfAxisRefListsAttr",
    "ManualAxesAttr",
    "ManualComputationOp",
    "MeshAttr",
    "MeshAxisAttr",
    "MeshOp",
    "NamedComputationOp",
    "OpShardingRuleAttr",
    "PropagationBarrierOp",
    "PropagationDirection",
    "PropagationEdgesAttr",
    "PropagationOneStepAttr",
    "ReduceScatterOp",
    "ReplicatedToUnreducedOp",
    "ReshardOp",
    "ReturnOp",
    "Sdy",
    "ShardedToUnreducedOp",
    "ShardingConstraintOp",
    "ShardingGroupOp",
    "SubAxisInfoAttr",
    "TensorMappingAttr",
    "TensorShardingAttr",
    "TensorShardingPerValueAttr",
    "all_gather",
    "all_reduce",
    "all_slice",
    "all_to_all",
    "collective_permute",
    "constant",
    "data_flow_edge",
    "func_data_flow_edge",
    "manual_computation",
    "mesh",
    "named_computation",
    "propagation_barrier",
    "reduce_scatter",
    "replicated_to_unreduced",
    "reshard",
    "return_",
    "sharded_to_unreduced",
    "sharding_constraint",
    "sharding_group",
    "register_dialect",
]

_Dialect = Sdy
Sdy.register_casters()


def register_dialect(context: Context, load: bool = True) -> None:
    """For programs written for upstream's bindings. Here a dialect loads when it is first used."""
    if load:
        Sdy.load(context)


all_gather = function_builder(AllGatherOp)
all_reduce = function_builder(AllReduceOp)
all_slice = function_builder(AllSliceOp)
all_to_all = function_builder(AllToAllOp)
collective_permute = function_builder(CollectivePermuteOp)
constant = function_builder(ConstantOp)
data_flow_edge = function_builder(DataFlowEdgeOp)
func_data_flow_edge = function_builder(FuncDataFlowEdgeOp)
manual_computation = function_builder(ManualComputationOp)
mesh = function_builder(MeshOp)
named_computation = function_builder(NamedComputationOp)
propagation_barrier = function_builder(PropagationBarrierOp)
reduce_scatter = function_builder(ReduceScatterOp)
replicated_to_unreduced = function_builder(ReplicatedToUnreducedOp)
reshard = function_builder(ReshardOp)
return_ = function_builder(ReturnOp)
sharded_to_unreduced = function_builder(ShardedToUnreducedOp)
sharding_constraint = function_builder(ShardingConstraintOp)
sharding_group = function_builder(ShardingGroupOp)
