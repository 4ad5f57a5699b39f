"""The Shardy dialect. Importing this registers its casters."""

from dialect_sdy import *
from dialecta.dialects.ext import export, function_builder, op_builder, value_builder
from dialecta.ir import Context

_Dialect = Sdy
Sdy.register_casters()


def register_dialect(context: Context, load: bool = True) -> None:
    """For programs written for upstream's bindings. Here a dialect loads when it is first used."""
    if load:
        Sdy.load(context)


all_gather = value_builder(AllGatherOp)
all_reduce = value_builder(AllReduceOp)
all_slice = value_builder(AllSliceOp)
all_to_all = value_builder(AllToAllOp)
collective_permute = value_builder(CollectivePermuteOp)
constant = value_builder(ConstantOp)
data_flow_edge = value_builder(DataFlowEdgeOp)
func_data_flow_edge = value_builder(FuncDataFlowEdgeOp)
manual_computation = function_builder(ManualComputationOp)
mesh = op_builder(MeshOp)
named_computation = function_builder(NamedComputationOp)
propagation_barrier = value_builder(PropagationBarrierOp)
reduce_scatter = value_builder(ReduceScatterOp)
replicated_to_unreduced = value_builder(ReplicatedToUnreducedOp)
reshard = value_builder(ReshardOp)
return_ = op_builder(ReturnOp)
sharded_to_unreduced = value_builder(ShardedToUnreducedOp)
sharding_constraint = value_builder(ShardingConstraintOp)
sharding_group = op_builder(ShardingGroupOp)

export(__name__, "dialect_sdy")
