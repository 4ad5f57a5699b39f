"""The transform dialect. To define a transform op, derive it from `TransformOp` or `TransformEachOp`."""

from dialect_transform.base import (
    MatchOp,
    PatternDescriptorOp,
    Produced,
    TransformEachOp,
    TransformOp,
    check_outside_of,
)
from dialect_transform.bodies import FailurePropagationMode, YieldOp
from dialect_transform.conversion import (
    ApplyConversionPatternsOp,
    ConversionPatternDescriptorOp,
    TypeConverterBuilderOp,
)
from dialect_transform.debug import (
    ConsumeOperandOp,
    EmitParamAsRemarkOp,
    EmitRemarkAtOp,
    PrintOp,
    ProduceParamOp,
    VerifyOp,
)
from dialect_transform.dialect import Transform
from dialect_transform.failures import SilenceableFailure
from dialect_transform.handle_ops import (
    CastOp,
    MergeHandlesOp,
    NumAssociationsOp,
    ParamConstantOp,
    ReplicateOp,
    SelectOp,
    SplitHandleOp,
)
from dialect_transform.handles import (
    AffineMapParamType,
    AnyHandle,
    AnyOpType,
    AnyParamType,
    AnyValueType,
    HandleType,
    OperationType,
    OpHandle,
    OpHandleOrParam,
    OpOrValueHandle,
    Param,
    ParamType,
    Payload,
    TypeParamType,
    ValueHandle,
    payload_class,
)
from dialect_transform.matchers import CollectMatchingOp, ForeachMatchOp
from dialect_transform.named_sequences import IncludeOp, NamedSequenceOp
from dialect_transform.navigation import (
    GetConsumersOfResult,
    GetDefiningOp,
    GetOperandOp,
    GetParentOp,
    GetProducerOfOperand,
    GetResultOp,
    GetTypeOp,
)
from dialect_transform.pdl_matching import PDLMatchOp, WithPDLPatternsOp
from dialect_transform.predicates import (
    MatchCmpIPredicate,
    MatchOperationEmptyOp,
    MatchOperationNameOp,
    MatchParamCmpIOp,
)
from dialect_transform.registered_pass import ApplyRegisteredPassOp, ParamOperandAttr
from dialect_transform.rewriting import (
    AnnotateOp,
    ApplyCanonicalizationPatternsOp,
    ApplyCommonSubexpressionEliminationOp,
    ApplyDeadCodeEliminationOp,
    ApplyLoopInvariantCodeMotionOp,
    ApplyPatternsOp,
)
from dialect_transform.sequences import AlternativesOp, ForeachOp, SequenceOp
from dialect_transform.state import TransformOptions, TransformState
from dialect_transform.to_llvm import (
    ApplyFuncToLLVMConversionPatternsOp,
    ApplyToLLVMConversionPatternsOp,
    LLVMTypeConverterBuilderOp,
    MemrefToLLVMTypeConverterOp,
)
from dialect_transform.tracking import FindPayloadReplacementOpInterface, TrackedList
from dialecta.plugins import DialectRegistry, hookimpl

__all__ = [
    "AffineMapParamType",
    "AlternativesOp",
    "AnnotateOp",
    "AnyHandle",
    "AnyOpType",
    "AnyParamType",
    "AnyValueType",
    "ApplyCanonicalizationPatternsOp",
    "ApplyCommonSubexpressionEliminationOp",
    "ApplyConversionPatternsOp",
    "ApplyDeadCodeEliminationOp",
    "ApplyFuncToLLVMConversionPatternsOp",
    "ApplyLoopInvariantCodeMotionOp",
    "ApplyPatternsOp",
    "ApplyRegisteredPassOp",
    "ApplyToLLVMConversionPatternsOp",
    "CastOp",
    "CollectMatchingOp",
    "ConsumeOperandOp",
    "ConversionPatternDescriptorOp",
    "EmitParamAsRemarkOp",
    "EmitRemarkAtOp",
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
    "MemrefToLLVMTypeConverterOp",
    "MergeHandlesOp",
    "NamedSequenceOp",
    "NumAssociationsOp",
    "OpHandle",
    "OpHandleOrParam",
    "OpOrValueHandle",
    "OperationType",
    "PDLMatchOp",
    "Param",
    "ParamConstantOp",
    "ParamOperandAttr",
    "ParamType",
    "PatternDescriptorOp",
    "Payload",
    "PrintOp",
    "ProduceParamOp",
    "Produced",
    "ReplicateOp",
    "SelectOp",
    "SequenceOp",
    "SilenceableFailure",
    "SplitHandleOp",
    "TrackedList",
    "Transform",
    "TransformEachOp",
    "TransformOp",
    "TransformOptions",
    "TransformState",
    "TypeConverterBuilderOp",
    "TypeParamType",
    "ValueHandle",
    "VerifyOp",
    "WithPDLPatternsOp",
    "YieldOp",
    "check_outside_of",
    "payload_class",
]


@hookimpl
def dialecta_register_dialects(registry: DialectRegistry) -> None:
    registry.add_dialect(Transform)
