"""Builds sizes, slices and copies, of tensors and memrefs alike."""

from collections.abc import Sequence
from typing import Any, TypeVar

import dialect_memref as memref
import dialect_tensor as tensor
from dialect_linalg.indexing import shape_of
from dialect_shaping import DestinationStyleOpInterface, Slice, index_value
from dialect_tensor.padded_sizes import padded_sizes as padded_sizes
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC, MemRefType, Operation, RankedTensorType, Type, Value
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
