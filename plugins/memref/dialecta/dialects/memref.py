"""The memref dialect."""

from collections.abc import Iterable
from typing import Any

from dialect_memref import *
from dialect_shaping import Slice
from dialecta.dialects.ext import ValueLike, Where, as_value, export, function_builder, op_builder, value_builder
from dialecta.ir import DYNAMIC, IntegerAttr, Location, MemRefType, Value

_Dialect = MemRef

alloc = value_builder(AllocOp)
alloca = value_builder(AllocaOp)
alloca_scope = function_builder(AllocaScopeOp)
alloca_scope_return = op_builder(AllocaScopeReturnOp)
assume_alignment = value_builder(AssumeAlignmentOp)
atomic_rmw = value_builder(AtomicRMWOp)
atomic_yield = op_builder(AtomicYieldOp)
cast = value_builder(CastOp)
collapse_shape = value_builder(CollapseShapeOp)
copy = op_builder(CopyOp)
dealloc = op_builder(DeallocOp)
dim = value_builder(DimOp)
distinct_objects = function_builder(DistinctObjectsOp)
dma_start = op_builder(DmaStartOp)
dma_wait = op_builder(DmaWaitOp)
expand_shape = value_builder(ExpandShapeOp)
extract_aligned_pointer_as_index = value_builder(ExtractAlignedPointerAsIndexOp)
extract_strided_metadata = function_builder(ExtractStridedMetadataOp)
generic_atomic_rmw = value_builder(GenericAtomicRMWOp)
get_global = value_builder(GetGlobalOp)
global_ = op_builder(GlobalOp)
load = value_builder(LoadOp)
memory_space_cast = value_builder(MemorySpaceCastOp)
prefetch = op_builder(PrefetchOp)
rank = value_builder(RankOp)
realloc = value_builder(ReallocOp)
reinterpret_cast = value_builder(ReinterpretCastOp)
reshape = value_builder(ReshapeOp)
store = op_builder(StoreOp)
transpose = value_builder(TransposeOp)
view = value_builder(ViewOp)
_generated_subview = value_builder(SubViewOp)


def subview(
    source: ValueLike,
    offsets: Iterable[Any] | None,
    sizes: Iterable[Any] | None,
    strides: Iterable[Any] | None,
    *,
    result_type: MemRefType | None = None,
    loc: Location | None = None,
    ip: Where = None,
) -> Any:
    """Takes lists of numbers and values. With no `result_type`, constants become numbers and the type is inferred."""
    lists = [list(given or ()) for given in (offsets, sizes, strides)]
    if any(isinstance(index, int) and index == DYNAMIC for given in lists for index in given):
        raise ValueError("a dynamic offset, size or stride needs a value")
    slice = Slice.of(*lists)
    if result_type is None:
        slice = slice.folded()
        result_type = _inferred_type(MemRefType(as_value(source).type), slice)
    return _generated_subview(result_type, source, **slice.fields(), loc=loc, ip=ip)


def _inferred_type(source: MemRefType, slice: Slice) -> MemRefType:
    if any(len(indices) != source.rank for indices in slice):
        raise ValueError(f"a subview of {source} needs {source.rank} offsets, sizes and strides")
    if strided_layout(source) is None:
        raise ValueError(f"{source} is not strided")
    type = subview_type(source, slice)
    plain = MemRefType.get(type.shape, type.element_type, None, type.memory_space)
    return plain if type.has_static_shape and strided_layout(plain) == strided_layout(type) else type


def _is_constant_int_like(i: object) -> bool:
    return isinstance(i, Value) and isinstance(i.constant, IntegerAttr)


def _is_static_int_like(i: object) -> bool:
    return (isinstance(i, int) and i != DYNAMIC) or _is_constant_int_like(i)


def _infer_memref_subview_result_type(
    source_memref_type: MemRefType, offsets: Iterable[Any], static_sizes: Iterable[Any], static_strides: Iterable[Any]
) -> tuple[list[Any], list[Any], list[Any], MemRefType]:
    """Upstream's private helper: the three lists with their constants as numbers, and the type of the subview."""
    sizes, strides = list(static_sizes), list(static_strides)
    if not all(map(_is_static_int_like, sizes + strides)):
        raise ValueError("Only inferring from python or mlir integer constant is supported.")
    slice = Slice.of(offsets, sizes, strides).folded()
    return list(slice.offsets), list(slice.sizes), list(slice.strides), _inferred_type(source_memref_type, slice)


export(__name__, "dialect_memref")
