"""The vector dialect."""

from dialect_vector import folds, patterns
from dialect_vector.dialect import (
    CombiningKind,
    CombiningKindAttr,
    IteratorType,
    IteratorTypeAttr,
    MaskableOpInterface,
    MaskingOpInterface,
    PrintPunctuation,
    PrintPunctuationAttr,
    Vector,
)
from dialect_vector.element_ops import (
    ExtractOp,
    FromElementsOp,
    InsertOp,
    ScalableExtractOp,
    ScalableInsertOp,
    ToElementsOp,
)
from dialect_vector.layout_ops import (
    BitCastOp,
    BroadcastOp,
    DeinterleaveOp,
    InterleaveOp,
    ShapeCastOp,
    ShuffleOp,
    TransposeOp,
)
from dialect_vector.mask_ops import ConstantMaskOp, CreateMaskOp, MaskOp, YieldOp
from dialect_vector.memory_ops import (
    CompressStoreOp,
    ExpandLoadOp,
    GatherOp,
    LoadOp,
    MaskedLoadOp,
    MaskedStoreOp,
    ScatterOp,
    StoreOp,
    TypeCastOp,
)
from dialect_vector.misc_ops import PrintOp, StepOp, VectorScaleOp
from dialect_vector.product_ops import ContractionOp, OuterProductOp
from dialect_vector.reduction_ops import FMAOp, MultiDimReductionOp, ReductionOp, ScanOp
from dialect_vector.slice_ops import ExtractStridedSliceOp, InsertStridedSliceOp
from dialect_vector.transfer_ops import TransferOp, TransferReadOp, TransferWriteOp

__all__ = [
    "BitCastOp",
    "BroadcastOp",
    "CombiningKind",
    "CombiningKindAttr",
    "CompressStoreOp",
    "ConstantMaskOp",
    "ContractionOp",
    "CreateMaskOp",
    "DeinterleaveOp",
    "ExpandLoadOp",
    "ExtractOp",
    "ExtractStridedSliceOp",
    "FMAOp",
    "FromElementsOp",
    "GatherOp",
    "InsertOp",
    "InsertStridedSliceOp",
    "InterleaveOp",
    "IteratorType",
    "IteratorTypeAttr",
    "LoadOp",
    "MaskOp",
    "MaskableOpInterface",
    "MaskedLoadOp",
    "MaskedStoreOp",
    "MaskingOpInterface",
    "MultiDimReductionOp",
    "OuterProductOp",
    "PrintOp",
    "PrintPunctuation",
    "PrintPunctuationAttr",
    "ReductionOp",
    "ScalableExtractOp",
    "ScalableInsertOp",
    "ScanOp",
    "ScatterOp",
    "ShapeCastOp",
    "ShuffleOp",
    "StepOp",
    "StoreOp",
    "ToElementsOp",
    "TransferOp",
    "TransferReadOp",
    "TransferWriteOp",
    "TransposeOp",
    "TypeCastOp",
    "Vector",
    "VectorScaleOp",
    "YieldOp",
    "folds",
    "patterns",
]
