"""The pdl dialect."""

from dialect_pdl.dialect import PDL, AttributeType, OperationType, PDLType, RangeType, TypeType, ValueType
from dialect_pdl.entity_ops import (
    ApplyNativeConstraintOp,
    AttributeOp,
    OperandOp,
    OperandsOp,
    OperationOp,
    ResultOp,
    ResultsOp,
    TypeOp,
    TypesOp,
)
from dialect_pdl.module import PDLModule
from dialect_pdl.pattern_op import PatternOp
from dialect_pdl.rewrite_ops import ApplyNativeRewriteOp, EraseOp, RangeOp, ReplaceOp, RewriteOp
from dialect_pdl.runtime import PDLResultList

__all__ = [
    "ApplyNativeConstraintOp",
    "ApplyNativeRewriteOp",
    "AttributeOp",
    "AttributeType",
    "EraseOp",
    "OperandOp",
    "OperandsOp",
    "OperationOp",
    "OperationType",
    "PDL",
    "PDLModule",
    "PDLResultList",
    "PDLType",
    "PatternOp",
    "RangeOp",
    "RangeType",
    "ReplaceOp",
    "ResultOp",
    "ResultsOp",
    "RewriteOp",
    "TypeOp",
    "TypeType",
    "TypesOp",
    "ValueType",
]
