"""The linalg dialect."""

from dialect_linalg import patterns
from dialect_linalg.aggregate_ops import (
    SoftmaxOp,
    WinogradFilterTransformOp,
    WinogradInputTransformOp,
    WinogradOutputTransformOp,
)
from dialect_linalg.contraction_ops import BatchMatmulOp, BatchReduceMatmulOp, ContractOp, MatmulOp
from dialect_linalg.dialect import (
    BinaryFnAttr,
    ElementwiseKindAttr,
    IteratorTypeAttr,
    Linalg,
    TernaryFnAttr,
    TypeFnAttr,
    UnaryFnAttr,
)
from dialect_linalg.dimension_ops import BroadcastOp, MapOp, ReduceOp, TransposeOp
from dialect_linalg.enums import BinaryFn, ElementwiseKind, IteratorType, TernaryFn, TypeFn, UnaryFn, WinogradConv2DFmr
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.named_ops import CopyOp, ElementwiseOp, FillOp, NamedOp
from dialect_linalg.named_table import TABLE_OPS
from dialect_linalg.relayout_ops import PackOp, UnPackOp
from dialect_linalg.structured import IndexOp, StructuredOp, YieldOp

__all__ = [
    "BatchMatmulOp",
    "BatchReduceMatmulOp",
    "BinaryFn",
    "BinaryFnAttr",
    "BroadcastOp",
    "ContractOp",
    "CopyOp",
    "ElementwiseKind",
    "ElementwiseKindAttr",
    "ElementwiseOp",
    "FillOp",
    "GenericOp",
    "IndexOp",
    "IteratorType",
    "IteratorTypeAttr",
    "Linalg",
    "MapOp",
    "MatmulOp",
    "NamedOp",
    "PackOp",
    "ReduceOp",
    "SoftmaxOp",
    "StructuredOp",
    "TABLE_OPS",
    "TernaryFn",
    "TernaryFnAttr",
    "TransposeOp",
    "TypeFn",
    "TypeFnAttr",
    "UnPackOp",
    "UnaryFn",
    "UnaryFnAttr",
    "WinogradConv2DFmr",
    "WinogradFilterTransformOp",
    "WinogradInputTransformOp",
    "WinogradOutputTransformOp",
    "YieldOp",
    "patterns",
]
