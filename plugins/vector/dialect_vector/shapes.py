"""The shapes of vectors, in which a size and its scalability go together."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from dialecta.dialects import ext
from dialecta.dialects.ext import Constraint
from dialecta.ir import ArrayAttr, IndexType, IntegerAttr, IntegerType, RankedTensorType, Type, VectorType


class Dim(NamedTuple):
    size: int
    is_scalable: bool = False

    def __str__(self) -> str:
        return f"[{self.size}]" if self.is_scalable else str(self.size)


UNIT = Dim(1)


def dims_of(type: Type) -> list[Dim]:
    """None for a scalar."""
    if not isinstance(type, VectorType):
        return []
    return type.context.cached((Dim, type), lambda: list(map(Dim, type.shape, type.scalable_dims))).copy()


def shape_of(type: Type) -> list[int]:
    return type.shape if isinstance(type, VectorType) else []


def rank_of(type: Type) -> int:
    return type.rank if isinstance(type, VectorType) else 0


def vector_type(dims: Sequence[Dim], element: Type) -> VectorType:
    def build() -> VectorType:
        return VectorType.get([dim.size for dim in dims], element, scalable=[dim.is_scalable for dim in dims])

    return element.context.cached((vector_type, element, *dims), build)


def vector_or_scalar(dims: Sequence[Dim], element: Type) -> Type:
    return vector_type(dims, element) if dims else element


def mask_type(dims: Sequence[Dim], like: Type) -> VectorType:
    """A vector of `i1`, in the context of `like`."""
    return vector_type(dims, IntegerType.get_signless(1, like.context))


def broadcast_problem(source: Type, target: VectorType) -> str | None:
    """Why `source` cannot be broadcast to `target`, if it cannot."""
    if not isinstance(source, VectorType):
        return None if source == target.element_type else "source type is not a vector"
    if source.rank > target.rank:
        return "source rank higher than destination rank"
    for given, wanted in zip(dims_of(source), dims_of(target)[target.rank - source.rank :], strict=True):
        if given not in (wanted, UNIT):
            return f"dimension mismatch ({given} vs. {wanted})"
    return None


def linearize(position: Iterable[int], shape: Sequence[int]) -> int:
    """The row-major number of an element. A short position is padded with zeros."""
    number, indices = 0, iter(position)
    for size in shape:
        number = number * size + next(indices, 0)
    return number


def delinearize(number: int, shape: Sequence[int]) -> list[int]:
    position = []
    for size in reversed(shape):
        number, index = divmod(number, size)
        position.append(index)
    return position[::-1]


def slice_elements(shape: Sequence[int], offsets: Sequence[int], sizes: Sequence[int]) -> list[int]:
    """The row-major numbers of the elements in a rectangular part of `shape`."""
    ranges = [range(offset, offset + size) for offset, size in zip(offsets, sizes, strict=True)]
    return [linearize(position, shape) for position in itertools.product(*ranges)]


def numbers(array: ArrayAttr) -> list[int]:
    return [IntegerAttr(item).value for item in array]


def _vectors(summary: str, *tests: Constraint) -> Constraint:
    return Constraint(summary, lambda type: isinstance(type, VectorType) and all(test(type) for test in tests))


_any = ext.vector_of(ext.any_type)
_bits = ext.vector_of(ext.signless(1))
_integers = ext.vector_of(ext.any_integer | ext.index)
_has_dims = Constraint("of rank 1 or more", lambda type: type.rank > 0)
_is_flat = Constraint("of rank 1", lambda type: type.rank == 1)
_is_fixed = Constraint("fixed-length", lambda type: not type.scalable)
_is_scalable = Constraint("scalable", lambda type: type.scalable)

Index = Annotated[IndexType, ext.index]
Tensor = Annotated[RankedTensorType, ext.ranked_tensor_of(ext.any_type)]
AnyVector = Annotated[VectorType, _any]
NonZeroRankVector = Annotated[VectorType, _vectors(_any.summary, _has_dims)]
FixedVector = Annotated[VectorType, _vectors(f"fixed-length {_any.summary}", _is_fixed)]
FlatVector = Annotated[VectorType, _vectors("vector of ranks 1", _is_flat)]
FlatScalableVector = Annotated[VectorType, _vectors("scalable vector of ranks 1", _is_flat, _is_scalable)]
FlatIndexVector = Annotated[
    VectorType, _vectors("vector of index values of ranks 1", _is_flat, ext.vector_of(ext.index))
]
IndexVector = Annotated[VectorType, _vectors(_integers.summary, _integers, _has_dims)]
AnyMask = Annotated[VectorType, _bits]
Mask = Annotated[VectorType, _vectors(_bits.summary, _bits, _has_dims)]
FixedMask = Annotated[VectorType, _vectors(f"fixed-length {_bits.summary}", _bits, _has_dims, _is_fixed)]
