"""The transform dialect. Importing this registers its casters."""

import pkgutil

from dialect_transform import (
    AffineMapParamType,
    AlternativesOp,
    AnnotateOp,
    AnyHandle,
    AnyOpType,
    AnyParamType,
    AnyValueType,
    ApplyCanonicalizationPatternsOp,
    ApplyCommonSubexpressionEliminationOp,
    ApplyConversionPatternsOp,
    ApplyDeadCodeEliminationOp,
    ApplyLoopInvariantCodeMotionOp,
    ApplyPatternsOp,
    ApplyRegisteredPassOp,
    ApplyToLLVMConversionPatternsOp,
    CastOp,
    CollectMatchingOp,
    ConversionPatternDescriptorOp,
    FailurePropagationMode,
    FindPayloadReplacementOpInterface,
    ForeachMatchOp,
    ForeachOp,
    GetConsumersOfResult,
    GetDefiningOp,
    GetOperandOp,
    GetParentOp,
    GetProducerOfOperand,
    GetResultOp,
    GetTypeOp,
    HandleType,
    IncludeOp,
    LLVMTypeConverterBuilderOp,
    MatchCmpIPredicate,
    MatchOp,
    MatchOperationEmptyOp,
    MatchOperationNameOp,
    MatchParamCmpIOp,
    MergeHandlesOp,
    NamedSequenceOp,
    NumAssociationsOp,
    OperationType,
    OpHandle,
    OpHandleOrParam,
    OpOrValueHandle,
    Param,
    ParamConstantOp,
    ParamOperandAttr,
    ParamType,
    PatternDescriptorOp,
    Payload,
    PrintOp,
    Produced,
    ReplicateOp,
    SelectOp,
    SequenceOp,
    SilenceableFailure,
    SplitHandleOp,
    Transform,
    TransformEachOp,
    TransformOp,
    TransformOptions,
    TransformState,
    TypeConverterBuilderOp,
    TypeParamType,
    ValueHandle,
    VerifyOp,
    YieldOp,
)
from dialecta.dialects.ext import function_builder

__all__ = [
    "AffineMapParamType",
    "AlternativesOp",
    "AnnotateOp",
    "AnyHandle",
    "AnyOpType",
    "AnyOpTypeT",
    "AnyParamType",
    "AnyValueType",
    "ApplyCanonicalizationPatternsOp",
    "ApplyCommonSubexpressionEliminationOp",
    "ApplyConversionPatternsOp",
    "ApplyDeadCodeEliminationOp",
    "ApplyLoopInvariantCodeMotionOp",
    "ApplyPatternsOp",
    "ApplyRegisteredPassOp",
    "ApplyToLLVMConversionPatternsOp",
    "CastOp",
    "CollectMatchingOp",
    "ConversionPatternDescriptorOp",
    "FailurePropagationMode",
    "FindPayloadReplacementOpInterface",
    "ForeachMatchOp",
    "ForeachOp",
    "GetConsumersOfResult",
    "GetDefiningOp",
    "GetOperandOp",
    "GetParentOp",
    "GetProducerOfOperand",
    "GetResultOp",
    "GetTypeOp",
    "HandleType",
    "IncludeOp",
    "LLVMTypeConverterBuilderOp",
    "MatchCmpIPredicate",
    "MatchOp",
    "MatchOperationEmptyOp",
    "MatchOperationNameOp",
    "MatchParamCmpIOp",
    "MergeHandlesOp",
    "NamedSequenceOp",
    "NumAssociationsOp",
    "OpHandle",
    "OpHandleOrParam",
    "OpOrValueHandle",
    "OperationType",
    "Param",
    "ParamConstantOp",
    "ParamOperandAttr",
    "ParamType",
    "PatternDescriptorOp",
    "Payload",
    "PrintOp",
    "Produced",
    "ReplicateOp",
    "SelectOp",
    "SequenceOp",
    "SilenceableFailure",
    "SplitHandleOp",
    "Transform",
    "TransformEachOp",
    "TransformOp",
    "TransformOptions",
    "TransformState",
    "TypeConverterBuilderOp",
    "TypeParamType",
    "ValueHandle",
    "VerifyOp",
    "YieldOp",
    "alternatives",
    "annotate",
    "any_op_t",
    "apply_conversion_patterns",
    "apply_conversion_patterns_dialect_to_llvm",
    "apply_cse",
    "apply_dce",
    "apply_licm",
    "apply_patterns",
    "apply_patterns_canonicalization",
    "apply_registered_pass",
    "cast",
    "collect_matching",
    "foreach",
    "foreach_match",
    "get_consumers_of_result",
    "get_defining_op",
    "get_operand",
    "get_parent_op",
    "get_producer_of_operand",
    "get_result",
    "get_type",
    "include",
    "match_operation_empty",
    "match_operation_name",
    "match_param_cmpi",
    "merge_handles",
    "named_sequence",
    "num_associations",
    "param_constant",
    "print_",
    "replicate",
    "select",
    "sequence",
    "split_handle",
    "verify",
    "verify_",
    "yield_",
]

# Other plugins put modules here, such as `structured`. In editable installs those lie in other folders.
__path__ = pkgutil.extend_path(__path__, __name__)

_Dialect = Transform
Transform.register_casters()

AnyOpTypeT = AnyOpType


def any_op_t() -> AnyOpType:
    return AnyOpType.get()


alternatives = function_builder(AlternativesOp)
annotate = function_builder(AnnotateOp)
apply_patterns_canonicalization = function_builder(ApplyCanonicalizationPatternsOp)
apply_cse = function_builder(ApplyCommonSubexpressionEliminationOp)
apply_conversion_patterns = function_builder(ApplyConversionPatternsOp)
apply_dce = function_builder(ApplyDeadCodeEliminationOp)
apply_licm = function_builder(ApplyLoopInvariantCodeMotionOp)
apply_patterns = function_builder(ApplyPatternsOp)
apply_registered_pass = function_builder(ApplyRegisteredPassOp)
apply_conversion_patterns_dialect_to_llvm = function_builder(ApplyToLLVMConversionPatternsOp)
cast = function_builder(CastOp)
collect_matching = function_builder(CollectMatchingOp)
foreach_match = function_builder(ForeachMatchOp)
get_consumers_of_result = function_builder(GetConsumersOfResult)
get_defining_op = function_builder(GetDefiningOp)
get_operand = function_builder(GetOperandOp)
get_parent_op = function_builder(GetParentOp)
get_producer_of_operand = function_builder(GetProducerOfOperand)
get_result = function_builder(GetResultOp)
get_type = function_builder(GetTypeOp)
include = function_builder(IncludeOp)
match_operation_empty = function_builder(MatchOperationEmptyOp)
match_operation_name = function_builder(MatchOperationNameOp)
match_param_cmpi = function_builder(MatchParamCmpIOp)
merge_handles = function_builder(MergeHandlesOp)
named_sequence = function_builder(NamedSequenceOp)
num_associations = function_builder(NumAssociationsOp)
param_constant = function_builder(ParamConstantOp)
print_ = function_builder(PrintOp)
replicate = function_builder(ReplicateOp)
select = function_builder(SelectOp)
split_handle = function_builder(SplitHandleOp)
verify = verify_ = function_builder(VerifyOp)
yield_ = function_builder(YieldOp)

# These give the op even if it has results, because its body is still to be filled.
foreach, sequence = ForeachOp, SequenceOp
