"""Canonicalizations that move questions and casts across the border between tensors and memrefs."""

import dialect_memref as memref
import dialect_tensor as tensor
from dialect_bufferization.conversions import ToBufferOp, ToTensorOp
from dialect_bufferization.dialect import Bufferization
from dialect_bufferization.tensor_ops import AllocTensorOp
from dialect_shaping import fold_sizes, index_value, is_as_static, with_shape
from dialecta.dialects.ext import Rewritten, constant_index, merge_indices, pattern
from dialecta.ir import DYNAMIC, MemRefType, RankedTensorType


@pattern
def alloc_of_constant_sizes(op: AllocTensorOp) -> Rewritten:
    """alloc_tensor(4) : tensor<?xf32> → cast(alloc_tensor() : tensor<4xf32>)"""
    if op.copy is not None:
        return None
    type = RankedTensorType(op.result.type)
    shape, sizes = fold_sizes(merge_indices(type.shape, op.dynamic_sizes))
    if len(sizes) == len(op.dynamic_sizes):
        return None
    made = AllocTensorOp(with_shape(type, shape), sizes, size_hint=op.size_hint, memory_space=op.memory_space)
    return tensor.CastOp(type, made)


@pattern(group=Bufferization, benefit=1)
def dim_of_alloc(op: tensor.DimOp, source: AllocTensorOp) -> Rewritten:
    """dim(alloc_tensor(n), 0) → n"""
    dimension, type = constant_index(op.index), source.result.type
    if dimension is None or not type.has_rank or not 0 <= dimension < type.rank:
        return None
    return source.dynamic_size(dimension) if type.is_dynamic_dim(dimension) else None


@pattern(group=Bufferization, benefit=1)
def dim_of_to_tensor(op: tensor.DimOp, source: ToTensorOp) -> Rewritten:
    """tensor.dim(to_tensor(x), i) → memref.dim(x, i)"""
    type = source.buffer.type
    return None if type.has_rank and not type.rank else memref.DimOp(source.buffer, op.index)


@pattern(group=Bufferization, benefit=1)
def dim_of_to_buffer(op: memref.DimOp, source: ToBufferOp) -> Rewritten:
    """memref.dim(to_buffer(x), i) → tensor.dim(x, i)"""
    type = source.tensor.type
    return None if type.has_rank and not type.rank else tensor.DimOp(source.tensor, op.index)


@pattern(group=Bufferization)
def load_of_to_buffer(op: memref.LoadOp) -> Rewritten:
    """load(to_buffer(x), i) → extract(x, i)"""
    inner = op.memref.owner
    if not isinstance(inner, ToBufferOp) or not inner.tensor.type.has_rank:
        return None
    return tensor.ExtractOp(inner.tensor, op.indices)


@pattern
def to_buffer_of_cast(op: ToBufferOp) -> Rewritten:
    """to_buffer(tensor.cast(x)) → memref.cast(to_buffer(x))"""
    cast, type = op.tensor.owner, op.buffer.type
    if not isinstance(cast, tensor.CastOp) or not cast.source.type.has_rank or not isinstance(type, MemRefType):
        return None
    if cast.source.type.rank != type.rank:
        return None
    inner = with_shape(type, cast.source.type.shape)
    if not memref.CastOp.are_cast_compatible([inner], [type]):
        return None
    return memref.CastOp(type, ToBufferOp(inner, cast.source, read_only=op.read_only))


def cast_cannot_fail(source: MemRefType, dest: MemRefType) -> bool:
    """Whether every buffer of the first type also has the layout of the second."""
    have, want = memref.strided_layout(source), memref.strided_layout(dest)
    if have is None or want is None or not memref.CastOp.are_cast_compatible([source], [dest]):
        return False
    if dest.has_identity_layout and not source.has_identity_layout and DYNAMIC in want.strides:
        # Such a stride is not free: it is the product of the sizes after it.
        return DYNAMIC not in have.strides and have == memref.strided_layout(memref.view_type(source, source.shape))
    return is_as_static([*have.strides, have.offset], [*want.strides, want.offset])


@pattern
def to_buffer_of_to_tensor(op: ToBufferOp) -> Rewritten:
    """to_buffer(to_tensor(x)) → cast(x), or a copy of x where its layout may not be the one that is asked for"""
    inner, dest = op.tensor.owner, op.buffer.type
    if not isinstance(inner, ToTensorOp):
        return None
    buffer, source = inner.buffer, inner.buffer.type
    if not isinstance(dest, MemRefType):
        return memref.CastOp(dest, buffer) if memref.CastOp.are_cast_compatible([source], [dest]) else None
    if not isinstance(source, MemRefType) or source.shape != dest.shape:
        return None
    if cast_cannot_fail(source, dest):
        return memref.CastOp(dest, buffer)
    if dest.affine_map.n_symbols:
        return None
    sizes = [memref.DimOp(buffer, index_value(each)) for each, size in enumerate(dest.shape) if size == DYNAMIC]
    copy = memref.AllocOp(dest, sizes, [])
    memref.CopyOp(buffer, copy)
    return copy
