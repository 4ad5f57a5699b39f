"""The transform dialect. Importing this registers its casters."""

import pkgutil
from collections.abc import Sequence as Sequence
from typing import Optional as Optional, Union as Union

from dialect_transform import *
from dialecta import ir
from dialecta.dialects.ext import export, function_builder, op_builder, value_builder

# Other plugins put modules here, such as `structured`. In editable installs those lie in other folders.
__path__ = pkgutil.extend_path(__path__, __name__)

_Dialect = Transform
Transform.register_casters()

AnyOpTypeT = AnyOpType


def any_op_t() -> AnyOpType:
    """The type `!transform.any_op`."""
    return AnyOpType.get()


alternatives = function_builder(AlternativesOp)
annotate = op_builder(AnnotateOp)
apply_patterns_canonicalization = op_builder(ApplyCanonicalizationPatternsOp)
apply_cse = op_builder(ApplyCommonSubexpressionEliminationOp)
apply_conversion_patterns = op_builder(ApplyConversionPatternsOp)
apply_dce = op_builder(ApplyDeadCodeEliminationOp)
apply_licm = op_builder(ApplyLoopInvariantCodeMotionOp)
apply_patterns = op_builder(ApplyPatternsOp)
apply_registered_pass = value_builder(ApplyRegisteredPassOp)
apply_conversion_patterns_dialect_to_llvm = op_builder(ApplyToLLVMConversionPatternsOp)
cast = value_builder(CastOp)
collect_matching = function_builder(CollectMatchingOp)
foreach = function_builder(ForeachOp)
foreach_match = function_builder(ForeachMatchOp)
get_consumers_of_result = value_builder(GetConsumersOfResult)
get_defining_op = value_builder(GetDefiningOp)
get_operand = value_builder(GetOperandOp)
get_parent_op = value_builder(GetParentOp)
get_producer_of_operand = value_builder(GetProducerOfOperand)
get_result = value_builder(GetResultOp)
get_type = value_builder(GetTypeOp)
include = function_builder(IncludeOp)
match_operation_empty = op_builder(MatchOperationEmptyOp)
match_operation_name = op_builder(MatchOperationNameOp)
match_param_cmpi = op_builder(MatchParamCmpIOp)
merge_handles = value_builder(MergeHandlesOp)
named_sequence = op_builder(NamedSequenceOp)
num_associations = value_builder(NumAssociationsOp)
param_constant = value_builder(ParamConstantOp)
print_ = op_builder(PrintOp)
replicate = function_builder(ReplicateOp)
select = value_builder(SelectOp)
sequence = function_builder(SequenceOp)
split_handle = function_builder(SplitHandleOp)
verify = verify_ = op_builder(VerifyOp)
yield_ = op_builder(YieldOp)


export(
    __name__,
    "dialect_transform",
    [
        *("Optional", "Sequence", "Union"),  # libraries get these from upstream's star import
        "AnyHandle",
        "ConversionPatternDescriptorOp",
        "FindPayloadReplacementOpInterface",
        "HandleType",
        "LLVMTypeConverterBuilderOp",
        "MatchOp",
        "OpHandle",
        "OpHandleOrParam",
        "OpOrValueHandle",
        "Param",
        "PatternDescriptorOp",
        "PatternDescriptorOpInterface",
        "Payload",
        "Produced",
        "SilenceableFailure",
        "TransformEachOp",
        "TransformOp",
        "TransformOpInterface",
        "TransformOptions",
        "TransformResults",
        "TransformRewriter",
        "TransformState",
        "TypeConverterBuilderOp",
        "ValueHandle",
        "consumes_handle",
        "modifies_payload",
        "only_reads_handle",
        "only_reads_payload",
        "produces_handle",
    ],
    also=[ir],
)
