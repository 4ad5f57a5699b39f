"""Builds sizes, slices and copies, of tensors and memrefs alike."""

from collections.abc import Sequence
from typing import Any, TypeVar

import dialect_memref as memref
import dialect_tensor as tensor
from dialect_linalg.indexing import shape_of
from dialect_shaping import (
    DestinationStyleOpInterface,
    Reassociation,
    Slice,
    collapse_sizes,
    index_value,
    with_shape,
)
from dialect_tensor import padding_of as padding_of
from dialecta.dialects.ext import Index, merge_indices, split_indices
from dialecta.ir import (
    DYNAMIC,
    ArrayAttr,
    Context,
    IntegerAttr,
    IntegerType,
    MemRefType,
    Operation,
    RankedTensorType,
    Type,
    Value,
)
from dialecta.rewrite import folded

_Op = TypeVar("_Op", bound=Operation)


def size_of(value: Value, dimension: int) -> Index:
    """A number where the type has one."""
    if (size := shape_of(value.type)[dimension]) != DYNAMIC:
        return size
    kind = memref.DimOp if isinstance(value.type, MemRefType) else tensor.DimOp
    return folded(kind(value, index_value(dimension)))[0]


def sizes_of(value: Value) -> list[Index]:
    return [size_of(value, dimension) for dimension in range(len(shape_of(value.type)))]


def slice_of(value: Value[Any], slice: Slice) -> Value:
    build = memref.subview_of if isinstance(value.type, MemRefType) else tensor.ExtractSliceOp.of_slice
    return build(value, slice).results[0]


def slicing_obstacle(op: Operation) -> str | None:
    """Why `slice_of` cannot be taken of one of the operands, if it cannot."""
    if any(isinstance(type, MemRefType) and memref.strided_layout(type) is None for type in op.operands.types):
        return "cannot take a tile of a memref whose layout is not strided"
    return None


def new_like(value: Value[Any], sizes: Sequence[Index] | None = None) -> Value:
    """A `tensor.empty` or a `memref.alloc` with the elements of `value`, and by default with its sizes."""
    type, (shape, dynamic) = value.type, split_indices(sizes_of(value) if sizes is None else sizes)
    if isinstance(type, MemRefType):
        return memref.AllocOp(memref.view_type(type, shape), dynamic, []).memref
    return tensor.EmptyOp(merge_indices(shape, dynamic), type.element_type, type.encoding).result


def _groups_attribute(groups: Reassociation, context: Context) -> ArrayAttr:
    def make() -> ArrayAttr:
        i64 = IntegerType.get_signless(64, context)
        return ArrayAttr.get(
            [ArrayAttr.get([IntegerAttr.get(i64, x) for x in group], context) for group in groups], context
        )

    return context.cached((_groups_attribute, *map(tuple, groups)), make)


def collapsed(value: Value[Any], groups: Reassociation) -> Value:
    """Merges groups of dimensions, which in a memref must be contiguous."""
    type = value.type
    if len(groups) == len(shape_of(type)):
        return value
    if isinstance(type, MemRefType):
        return memref.CollapseShapeOp(memref.collapsed_type(type, groups) or type, value, groups).result
    attribute = _groups_attribute(groups, type.context)
    result = type.context.cached(
        (collapsed, type, attribute), lambda: with_shape(type, collapse_sizes(type.shape, groups))
    )
    return tensor.CollapseShapeOp(result, value, attribute).result


def expanded(value: Value[Any], groups: Reassociation, sizes: Sequence[Index]) -> Value:
    """Splits the dimensions of a tensor. The result's type has the sizes that are numbers."""
    if len(groups) == len(sizes):
        return value
    shape, dynamic = split_indices(sizes)
    type = with_shape(value.type, shape)
    source = tensor.cast_to(with_shape(type, collapse_sizes(type.shape, groups)), value)
    return tensor.ExpandShapeOp(type, source, _groups_attribute(groups, type.context), dynamic, shape).result


def tensor_types(values: Sequence[Value]) -> list[Type]:
    """The result types of an op with these outputs."""
    return [value.type for value in values if isinstance(value.type, RankedTensorType)]


def with_operands(op: _Op, operands: Sequence[Value]) -> _Op:
    """Gives a new destination-style op other operands, and the result types that follow from them."""
    op.set_operands(operands)
    writer = DestinationStyleOpInterface.of(op)
    for result, type in zip(op.results, tensor_types(writer.dps_inits if writer else ()), strict=True):
        result.set_type(type)
    return op


def clone_with(op: _Op, operands: Sequence[Value]) -> _Op:
    return with_operands(op.clone(), operands)
