"""The scf dialect."""

from dialect_scf import patterns
from dialect_scf.conditionals import ExecuteRegionOp, IfOp, IndexSwitchOp
from dialect_scf.dialect import SCF, YieldOp
from dialect_scf.forall import ForallOp, InParallelOp
from dialect_scf.loops import ConditionOp, ForOp, WhileOp
from dialect_scf.nests import LoopNest, build_loop_nest, build_parallel
from dialect_scf.parallel import ParallelOp, ReduceOp, ReduceReturnOp
from dialect_scf.trip_counts import trip_count

__all__ = [
    "SCF",
    "ConditionOp",
    "ExecuteRegionOp",
    "ForOp",
    "ForallOp",
    "IfOp",
    "InParallelOp",
    "IndexSwitchOp",
    "LoopNest",
    "ParallelOp",
    "ReduceOp",
    "ReduceReturnOp",
    "WhileOp",
    "YieldOp",
    "build_loop_nest",
    "build_parallel",
    "patterns",
    "trip_count",
]
