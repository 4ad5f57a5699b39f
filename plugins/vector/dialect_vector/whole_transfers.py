"""Moves all of a tensor or a memref to and from one vector, which may have lanes to spare."""

from collections.abc import Iterable, Sequence
from typing import cast

from dialect_shaping import index_value
from dialect_shaping.vectorization import VectorOptions
from dialect_vector.lowering.transfers import read, size_of, write
from dialect_vector.mask_ops import CreateMaskOp, MaskOp
from dialect_vector.shapes import Dim, dims_of, vector_type
from dialecta.dialects.ext import Index
from dialecta.ir import FloatType, IndexType, IntegerType, Operation, ShapedType, Type, Value
from dialecta.rewrite import NoMatchError


def require_lane_types(types: Iterable[Type]) -> None:
    """Raises `NoMatchError` unless vectors can hold each of these."""
    for type in types:
        if not isinstance(type, IntegerType | IndexType | FloatType):
            raise NoMatchError(f"a vector cannot hold '{type}'")


def dims_for(shape: Sequence[int], options: VectorOptions) -> list[Dim]:
    """Those of the vectors that hold this shape. May raise `NoMatchError`."""
    return [Dim(*pair) for pair in options.sizes_for(shape)]


def fits(dim: Dim, extent: int) -> bool:
    """Whether so many lanes are known to lie within a static or dynamic size."""
    return not dim.is_scalable and dim.size <= extent


def mask_below(bounds: Iterable[Index], dims: Sequence[Dim]) -> Value:
    """Builds a `vector.create_mask`."""
    return CreateMaskOp(vector_type(dims, IntegerType.get_signless(1)), list(map(index_value, bounds))).result


def under_mask(op: Operation, mask: Value | None) -> Sequence[Value]:
    """The results of a new op, which goes into a `vector.mask` if there is a mask."""
    return (op if mask is None else MaskOp.around(op, mask)).results


def read_under_mask(vector: Value, mask: Value | None) -> Value:
    """The same for the result of a new op."""
    return under_mask(cast(Operation, vector.owner), mask)[0]


def _limits(base: Value, dims: Sequence[Dim], use_mask: bool) -> tuple[list[bool], Value | None]:
    inside = list(map(fits, dims, ShapedType(base.type).shape))
    if all(inside) or not use_mask:
        return inside, None
    return [True] * len(dims), mask_below([size_of(base, dim) for dim in range(len(dims))], dims)


def read_whole(base: Value, dims: Sequence[Dim], padding: Value, *, use_mask: bool = True) -> Value:
    """Spare lanes get `padding`. Without `use_mask` they are simply out of bounds."""
    in_bounds, mask = _limits(base, dims, use_mask)
    vector = read(base, [index_value(0)] * len(dims), range(len(dims)), in_bounds, None, dims, padding)
    return read_under_mask(vector, mask)


def write_whole(vector: Value, base: Value, *, use_mask: bool = True) -> Sequence[Value]:
    """Drops the spare lanes. Gives the new tensor, or nothing for a memref."""
    dims = dims_of(vector.type)
    in_bounds, mask = _limits(base, dims, use_mask)
    return under_mask(write(base, [index_value(0)] * len(dims), range(len(dims)), in_bounds, None, vector), mask)
