"""The tensor dialect."""

from dialect_tensor import patterns
from dialect_tensor.cast_ops import (
    BitcastOp,
    CastOp,
    KeepsCastOperands,
    cast_to,
    fold_cast_operands,
    preserves_static_information,
    refined_source,
)
from dialect_tensor.creation_ops import EmptyOp, FromElementsOp, GenerateOp, SplatOp, dense_constant, element_types
from dialect_tensor.dialect import Tensor, YieldOp
from dialect_tensor.element_ops import ExtractOp, GatherOp, InsertOp, ScatterOp
from dialect_tensor.growth_ops import ConcatOp, PadOp
from dialect_tensor.query_ops import DimOp, RankOp, size_of, sizes_of
from dialect_tensor.reshape_ops import CollapseShapeOp, ExpandShapeOp, ReshapeOp
from dialect_tensor.slice_ops import ExtractSliceOp, InsertSliceOp, ParallelInsertSliceOp

__all__ = [
    "BitcastOp",
    "CastOp",
    "CollapseShapeOp",
    "ConcatOp",
    "DimOp",
    "EmptyOp",
    "ExpandShapeOp",
    "ExtractOp",
    "ExtractSliceOp",
    "FromElementsOp",
    "GatherOp",
    "GenerateOp",
    "InsertOp",
    "InsertSliceOp",
    "KeepsCastOperands",
    "PadOp",
    "ParallelInsertSliceOp",
    "RankOp",
    "ReshapeOp",
    "ScatterOp",
    "SplatOp",
    "Tensor",
    "YieldOp",
    "cast_to",
    "dense_constant",
    "element_types",
    "fold_cast_operands",
    "preserves_static_information",
    "refined_source",
    "size_of",
    "sizes_of",
    "patterns",
]
