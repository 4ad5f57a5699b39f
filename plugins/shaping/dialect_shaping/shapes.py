"""Arithmetic on static sizes, and questions about shaped types."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeVar

from dialect_shaping.indices import fold_index, static_indices, static_or_dynamic
from dialecta.dialects.ext import Index, to_signed
from dialecta.ir import DYNAMIC, MemRefType, RankedTensorType, ShapedType, Type, Value

_Shaped = TypeVar("_Shaped", RankedTensorType, MemRefType)


def static_product(factors: Iterable[int]) -> int:
    """Zero if any factor is, and otherwise `DYNAMIC` if any factor is."""
    numbers = list(factors)
    return DYNAMIC if DYNAMIC in numbers and 0 not in numbers else to_signed(math.prod(numbers), 64)


def static_sum(terms: Iterable[int]) -> int:
    """`DYNAMIC` if any term is, or if the sum overflows."""
    numbers = list(terms)
    return DYNAMIC if DYNAMIC in numbers else static_or_dynamic(sum(numbers))


def may_be_equal(first: int, second: int) -> bool:
    """Whether two static sizes, strides or offsets could be the same at run time."""
    return first == second or DYNAMIC in (first, second)


def are_compatible_shapes(first: Sequence[int], second: Sequence[int]) -> bool:
    """Whether the ranks are equal, and each pair of sizes is equal or has a dynamic one."""
    return len(first) == len(second) and all(map(may_be_equal, first, second))


def is_as_static(first: Sequence[int], second: Sequence[int]) -> bool:
    """Whether the lists have one length, and `first` is static wherever `second` is."""
    return len(first) == len(second) and all(a != DYNAMIC or b == DYNAMIC for a, b in zip(first, second, strict=True))


def dynamic_position(shape: Sequence[int], dimension: int) -> int:
    """How many dynamic sizes come before this dimension."""
    return list(shape[:dimension]).count(DYNAMIC)


def with_shape(type: _Shaped, shape: Sequence[int]) -> _Shaped:
    """The type with another shape, and its own encoding, or layout and memory space."""
    if isinstance(type, RankedTensorType):
        return RankedTensorType.get(shape, type.element_type, type.encoding)
    return MemRefType.get(
        shape, type.element_type, None if type.has_identity_layout else type.layout, type.memory_space
    )


def fold_sizes(sizes: Iterable[Index]) -> tuple[list[int], list[Value]]:
    """The shape that these sizes are known to make, and those among them that stay dynamic."""
    folded = [fold_index(size, non_negative=True) for size in sizes]
    return static_indices(folded), [size for size in folded if not isinstance(size, int)]


def has_identity_layout(type: Type) -> bool:
    """True also for `strided<[1]>`, whose map is the identity, and for what is not a ranked memref."""
    return not isinstance(type, MemRefType) or type.has_identity_layout or type.affine_map.is_identity


def rank_reduction_mask(full: Sequence[int], reduced: Sequence[int], *, match_dynamic: bool = False) -> set[int] | None:
    """The unit dimensions to drop from `full` to get `reduced`, as late as they can be. None if there is no way.

    With `match_dynamic`, a dynamic size stands for any other but 1.
    """
    dropped, kept = set(), 0
    for dimension, size in enumerate(full):
        if kept < len(reduced) and (
            size == reduced[kept] or (match_dynamic and size != 1 and DYNAMIC in (size, reduced[kept]))
        ):
            kept += 1
        elif size == 1:
            dropped.add(dimension)
        else:
            return None
    return dropped if kept == len(reduced) else None


def rank_reduction_mismatch(full: ShapedType, reduced: ShapedType) -> str | None:
    """What keeps `reduced` from being `full` less some unit dimensions: "rank", "size", "element type" or nothing."""
    if reduced.rank > full.rank:
        return "rank"
    if rank_reduction_mask(full.shape, reduced.shape) is None:
        return "size"
    return None if full.element_type == reduced.element_type else "element type"
