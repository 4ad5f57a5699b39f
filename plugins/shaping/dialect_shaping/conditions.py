"""Conditions on sizes and indices, for `RuntimeVerifiableOpInterface`. Nothing is built for what numbers settle."""

import functools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeGuard

from dialect_arith import AddIOp, AndIOp, CmpIOp, CmpIPredicate, MulIOp, MulSIExtendedOp, OrIOp, ShRSIOp, SubIOp
from dialect_shaping.indices import fold_index, index_value
from dialect_shaping.slices import Slice
from dialecta.dialects.ext import Index
from dialecta.ir import Value

Conditions = Iterator[tuple[Value, str]]
"""Each `i1` that must be true, with what to say if it is not."""


def _compare(predicate: CmpIPredicate, lhs: Index, rhs: Index) -> Value:
    return CmpIOp(predicate, index_value(lhs), index_value(rhs)).result


def index_sum(*terms: Index) -> Index:
    """A number if all the terms are numbers."""
    values, number = [term for term in terms if not isinstance(term, int)], sum(filter(_is_number, terms))
    if not values:
        return number
    return functools.reduce(
        lambda lhs, rhs: AddIOp(lhs, rhs).result, [*values, index_value(number)] if number else values
    )


def index_product(*factors: Index) -> Index:
    """A number if all the factors are numbers."""
    values, number = (
        [factor for factor in factors if not isinstance(factor, int)],
        math.prod(filter(_is_number, factors)),
    )
    if not values:
        return number
    return functools.reduce(
        lambda lhs, rhs: MulIOp(lhs, rhs).result, [*values, index_value(number)] if number != 1 else values
    )


def _is_number(index: Index) -> TypeGuard[int]:
    return isinstance(index, int)


def require_equal(lhs: Index, rhs: Index, problem: str) -> Conditions:
    """The condition that two sizes are equal, unless they are known to be."""
    if not (lhs is rhs or (isinstance(lhs, int) and lhs == rhs)):
        yield _compare(CmpIPredicate.eq, lhs, rhs), problem


def require_sizes(found: Sequence[Index], wanted: Sequence[Index], whose: str) -> Conditions:
    """That two shapes of one rank are equal."""
    for dimension, pair in enumerate(zip(found, wanted, strict=True)):
        yield from require_equal(*pair, f"requires dimension #{dimension} to have the size of that of {whose}")


def require_at_least(indices: Iterable[Index], least: int, problem: str) -> Conditions:
    """That no index is below `least`."""
    for index in map(fold_index, indices):
        if not (isinstance(index, int) and index >= least):
            yield _compare(CmpIPredicate.sge, index, least), problem


def require_below(index: Index, end: Index, problem: str) -> Conditions:
    """That 0 <= index < end. Read as unsigned, a negative index is past any size."""
    index = fold_index(index)
    if not (isinstance(index, int) and isinstance(end, int) and 0 <= index < end):
        yield _compare(CmpIPredicate.ult, index, end), problem


def require_inside(indices: Sequence[Index], sizes: Sequence[Index]) -> Conditions:
    """That the indices name an element of a value of these sizes."""
    for dimension, pair in enumerate(zip(indices, sizes, strict=True)):
        yield from require_below(*pair, f"is out of bounds in dimension #{dimension}")


def _fits(offset: Index, size: Index, stride: Index, extent: Index) -> Value:
    """An empty slice may start past the end, as the tile of a thread without work does."""
    is_empty = AndIOp(_compare(CmpIPredicate.eq, size, 0), _compare(CmpIPredicate.sge, offset, 0)).result
    if isinstance(stride, int) and stride == 1:
        room = SubIOp(index_value(extent), index_value(offset)).result
        has_room = AndIOp(_compare(CmpIPredicate.ule, offset, extent), _compare(CmpIPredicate.ule, size, room))
        return OrIOp(has_room, is_empty).result
    product = MulSIExtendedOp(index_value(index_sum(size, -1)), index_value(stride))
    sign = ShRSIOp(product.low, index_value(63)).result
    tests = [
        _compare(CmpIPredicate.sgt, size, 0),
        _compare(CmpIPredicate.eq, product.high, sign),
        _compare(CmpIPredicate.ult, offset, extent),
        _compare(CmpIPredicate.ult, index_sum(offset, product.low), extent),
    ]
    is_inside = functools.reduce(lambda lhs, rhs: AndIOp(lhs, rhs).result, tests)
    return OrIOp(is_inside, is_empty).result


def require_slice_inside(slice: Slice, extents: Sequence[Index]) -> Conditions:
    """That the slice lies in a value of these sizes."""
    for dimension, (offset, size, stride, extent) in enumerate(zip(*slice.folded(), extents, strict=True)):
        if not (isinstance(extent, int) and Slice([offset], [size], [stride]).is_known_to_fit([extent])):
            yield _fits(offset, size, stride, extent), f"is out of bounds in dimension #{dimension}"


def require_expansion(sizes: Sequence[Index], groups: Iterable[Sequence[int]], expanded: Sequence[Index]) -> Conditions:
    """That each group of the expanded sizes multiplies to the size that it splits."""
    yield from require_at_least(expanded, 0, "requires sizes that are not negative")
    for dimension, (size, group) in enumerate(zip(sizes, groups, strict=True)):
        product = index_product(*[expanded[position] for position in group])
        yield from require_equal(
            size, product, f"requires the sizes that split dimension #{dimension} to multiply to it"
        )
