"""The `transform.loop` ops, and scf's others. This module needs the extra `transform` of dialect-scf."""

from dialect_scf.transform_ops.conditionals import *
from dialect_scf.transform_ops.conversions import *
from dialect_scf.transform_ops.loops import *
from dialect_scf.transform_ops.patterns import *
from dialect_scf.transform_ops.restructuring import *
from dialecta import ir
from dialecta.dialects.ext import export, function_builder, op_builder, value_builder

apply_conversion_patterns_scf_scf_to_control_flow = op_builder(ApplySCFToControlFlowPatternsOp)
apply_conversion_patterns_scf_structural_conversions = op_builder(ApplySCFStructuralConversionPatternsOp)
apply_patterns_scf_for_loop_canonicalization = op_builder(ApplyForLoopCanonicalizationPatternsOp)
loop_coalesce = value_builder(LoopCoalesceOp)
loop_forall_to_for = function_builder(ForallToForOp)
loop_forall_to_parallel = function_builder(ForallToParallelOp)
loop_fuse_sibling = value_builder(LoopFuseSiblingOp)
loop_hoist_loop_invariant_subsets = op_builder(HoistLoopInvariantSubsetsOp)
loop_outline = function_builder(LoopOutlineOp)
loop_parallel_for_to_nested_fors = function_builder(ParallelForToNestedForOps)
loop_peel = function_builder(LoopPeelOp)
loop_promote_if_one_iteration = op_builder(LoopPromoteIfOneIterationOp)
loop_unroll = op_builder(LoopUnrollOp)
loop_unroll_and_jam = op_builder(LoopUnrollAndJamOp)
scf_take_assumed_branch = op_builder(TakeAssumedBranchOp)

export(
    __name__,
    "dialect_scf.transform_ops.loops",
    [
        "ApplyForLoopCanonicalizationPatternsOp",
        "ApplySCFStructuralConversionPatternsOp",
        "ApplySCFToControlFlowPatternsOp",
        "LoopCoalesceOp",
        "LoopFuseSiblingOp",
        "LoopOutlineOp",
        "LoopPeelOp",
        "LoopUnrollAndJamOp",
        "TakeAssumedBranchOp",
    ],
    also=[ir],
)
