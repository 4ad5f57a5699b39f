"""The memref dialect."""

from dialect_memref import patterns
from dialect_memref.accesses import (
    AtomicRMWOp,
    AtomicYieldOp,
    CopyOp,
    GenericAtomicRMWOp,
    IsDataCacheAttr,
    IsWriteAttr,
    LoadOp,
    LocalityHintAttr,
    PrefetchOp,
    StoreOp,
)
from dialect_memref.allocations import AllocaOp, AllocaScopeOp, AllocaScopeReturnOp, AllocOp, DeallocOp, ReallocOp
from dialect_memref.casts import CastOp, MemorySpaceCastOp, cast_to, fold_memref_casts, more_static_source
from dialect_memref.dialect import MemRef, verify_dynamic_sizes
from dialect_memref.dma import DmaStartOp, DmaWaitOp
from dialect_memref.globals import GetGlobalOp, GlobalOp
from dialect_memref.layouts import Layout, collapsed_type, expanded_type, strided_layout, subview_type, transposed_type
from dialect_memref.metadata import (
    AssumeAlignmentOp,
    DimOp,
    DistinctObjectsOp,
    ExtractAlignedPointerAsIndexOp,
    ExtractStridedMetadataOp,
    RankOp,
    mixed_sizes,
)
from dialect_memref.reshapes import CollapseShapeOp, ExpandShapeOp, ReshapeOp, TransposeOp, ViewOp
from dialect_memref.slices import ReinterpretCastOp, SubViewOp, subview_of

__all__ = [
    "AllocOp",
    "AllocaOp",
    "AllocaScopeOp",
    "AllocaScopeReturnOp",
    "AssumeAlignmentOp",
    "AtomicRMWOp",
    "AtomicYieldOp",
    "CastOp",
    "CollapseShapeOp",
    "CopyOp",
    "DeallocOp",
    "DimOp",
    "DistinctObjectsOp",
    "DmaStartOp",
    "DmaWaitOp",
    "ExpandShapeOp",
    "ExtractAlignedPointerAsIndexOp",
    "ExtractStridedMetadataOp",
    "GenericAtomicRMWOp",
    "GetGlobalOp",
    "GlobalOp",
    "IsDataCacheAttr",
    "IsWriteAttr",
    "Layout",
    "LoadOp",
    "LocalityHintAttr",
    "MemRef",
    "MemorySpaceCastOp",
    "PrefetchOp",
    "RankOp",
    "ReallocOp",
    "ReinterpretCastOp",
    "ReshapeOp",
    "StoreOp",
    "SubViewOp",
    "TransposeOp",
    "ViewOp",
    "cast_to",
    "collapsed_type",
    "expanded_type",
    "fold_memref_casts",
    "mixed_sizes",
    "more_static_source",
    "patterns",
    "strided_layout",
    "subview_of",
    "subview_type",
    "transposed_type",
    "verify_dynamic_sizes",
]
