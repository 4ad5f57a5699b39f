"""Decides whether the slices that the iterations of a loop nest take are disjoint, and whether they make up a tensor.

Tile sizes may be dynamic, so offsets are products of unknowns, which value bounds cannot hold. Here, an index is a
polynomial whose unknowns are values, and the divisions and extrema of other polynomials.
"""

import enum
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from dialect_affine import AffineApplyOp, AffineMaxOp, AffineMinOp, BoundMap
from dialect_scf.tiling.grids import Loop
from dialect_scf.trip_counts import trip_count
from dialect_shaping import ShapedDimOpInterface, Slice
from dialect_shaping.value_bounds import Size, are_equal
from dialecta.dialects.ext import Index, constant_index
from dialecta.ir import (
    DYNAMIC,
    AffineAddExpr,
    AffineBinaryExpr,
    AffineCeilDivExpr,
    AffineConstantExpr,
    AffineExpr,
    AffineModExpr,
    AffineMulExpr,
    RankedTensorType,
    Value,
)

_MAX_DEPTH = 16
_MAX_TERMS = 64

_Polynomial = frozenset[tuple[tuple[int, ...], int]]
"""Each term is the sorted numbers of its unknowns, and a factor that is not zero."""


def _sum(terms: Iterable[tuple[tuple[int, ...], int]]) -> _Polynomial:
    factors = Counter[tuple[int, ...]]()
    for unknowns, factor in terms:
        factors[unknowns] += factor
    return frozenset(term for term in factors.items() if term[1])


def _constant(number: int) -> _Polynomial:
    return _sum([((), number)])


def _product(left: _Polynomial, right: _Polynomial) -> _Polynomial:
    return _sum((tuple(sorted(ours + theirs)), x * y) for ours, x in left for theirs, y in right)


def _difference(left: _Polynomial, right: _Polynomial) -> _Polynomial:
    return _sum([*left, *[(unknowns, -factor) for unknowns, factor in right]])


def _number(polynomial: _Polynomial) -> int | None:
    return None if any(unknowns for unknowns, _ in polynomial) else sum(factor for _, factor in polynomial)


_ZERO = _constant(0)


class Coverage(enum.IntEnum):
    """What is known of the slices that all the iterations take. Each level includes the one before."""

    UNKNOWN = 0
    DISJOINT = 1
    """No element is in two of them."""
    EXACT = 2
    """Each element is in one."""


class NestIndices:
    """Questions about the indices in a nest of `loops`, outermost first."""

    def __init__(self, loops: Sequence[Loop]) -> None:
        self._outermost = loops[0]
        self._unknowns: dict[Hashable, int] = {}
        self._varying: set[int] = set()
        self._known: dict[Value, _Polynomial] = {}
        self._minima: dict[_Polynomial, set[_Polynomial]] = {}
        self._clamped: dict[_Polynomial, _Polynomial] = {}  # max(0, x) → x
        self._counters: list[tuple[Value, Sequence[Index]]] = []
        for loop in loops:
            for counter, bounds in zip(loop.loop_induction_variables, loop.loop_bounds, strict=True):
                if trip_count(*bounds) == 1:
                    self._known[counter] = self._of(bounds[0])
                else:
                    self._counters.append((counter, bounds))

    def _unknown(self, key: Hashable, *, varies: bool) -> _Polynomial:
        number = self._unknowns.setdefault(key, len(self._unknowns))
        if varies:
            self._varying.add(number)
        return frozenset([((number,), 1)])

    def _varies(self, *polynomials: _Polynomial) -> bool:
        return any(not self._varying.isdisjoint(unknowns) for each in polynomials for unknowns, _ in each)

    def _apply(self, kind: type, left: _Polynomial, right: _Polynomial) -> _Polynomial:
        if kind is AffineAddExpr:
            return _sum([*left, *right])
        if kind is AffineMulExpr and len(left) * len(right) <= _MAX_TERMS:
            return _product(left, right)
        if kind is not AffineMulExpr and (divisor := _number(right) or 0) > 0:
            fixed, rest = dict(left).get((), 0), [term for term in left if term[0]]
            if all(not factor % divisor for _, factor in rest):
                if kind is AffineModExpr:
                    return _constant(fixed % divisor)
                quotient = -(-fixed // divisor) if kind is AffineCeilDivExpr else fixed // divisor
                return _sum([((), quotient), *[(unknowns, factor // divisor) for unknowns, factor in rest]])
            if left in self._minima and kind is not AffineModExpr:
                return self._extremum(min, {self._apply(kind, option, right) for option in self._minima[left]})
        return self._unknown((kind, left, right), varies=self._varies(left, right))

    def _options_of_minimum(self, polynomial: _Polynomial) -> Iterable[_Polynomial]:
        """k * min(x, y) → k * x, k * y"""
        (unknowns, factor), *others = polynomial or [((), 0)]
        options = None if others or factor <= 0 else self._minima.get(frozenset([(unknowns, 1)]))
        return [polynomial] if options is None else [_product(option, _constant(factor)) for option in options]

    def _extremum(self, choose: Any, options: set[_Polynomial]) -> _Polynomial:
        if choose is min:
            options = {inner for option in options for inner in self._options_of_minimum(option)}
        constants: dict[_Polynomial, list[int]] = {}  # of the options that differ in nothing else
        for option in options:
            constants.setdefault(_sum(term for term in option if term[0]), []).append(dict(option).get((), 0))
        options = {_sum([*rest, ((), choose(numbers))]) for rest, numbers in constants.items()}
        if len(options) == 1:
            return options.pop()
        result = self._unknown((choose, frozenset(options)), varies=self._varies(*options))
        if choose is min:
            self._minima[result] = options
        elif len(options) == 2 and _ZERO in options:
            (self._clamped[result],) = options - {_ZERO}
        return result

    def _results(self, bound: BoundMap, depth: int) -> list[_Polynomial]:
        def leaf(expr: AffineExpr) -> _Polynomial:
            operand = bound.operand_for(expr)
            return self._of(AffineConstantExpr(expr).value if operand is None else operand, depth + 1)

        def combine(node: AffineBinaryExpr, left: _Polynomial, right: _Polynomial) -> _Polynomial:
            return self._apply(type(node), left, right)

        return [expr.reduce(leaf, combine) for expr in bound.map.results]

    def _equal_to(self, quantity: Value | Size) -> _Polynomial | None:
        """The form of a value that has been seen, is the same in every iteration, and equals a size."""
        fixed = [value for value, form in self._known.items() if not self._varies(form)]
        return next((self._known[value] for value in fixed if are_equal(value, quantity)), None)

    def _of(self, index: Index, depth: int = 0) -> _Polynomial:
        if isinstance(index, int) or constant_index(index) is not None:
            return _constant(constant_index(index) or 0)
        if index not in self._known:
            self._known[index] = self._examine(index, depth)
        return self._known[index]

    def _examine(self, value: Value, depth: int) -> _Polynomial:
        maker, source = value.owner, value
        if isinstance(maker, AffineApplyOp | AffineMinOp | AffineMaxOp) and depth < _MAX_DEPTH:
            return self._extremum(
                min if isinstance(maker, AffineMinOp) else max, {*self._results(maker.bound_map, depth)}
            )
        if (query := ShapedDimOpInterface.of(maker)) is not None and constant_index(query.dimension) is not None:
            if (equal := self._equal_to(value)) is not None:
                return equal
            source = query.shaped_value
        return self._unknown(value, varies=self._outermost.region.defines(source))

    def are_same(self, first: Slice, second: Slice) -> bool:
        """Whether two slices of one iteration are known to be the same."""
        return len(first.sizes) == len(second.sizes) and all(
            ours is theirs or self._of(ours) == self._of(theirs)
            for lists in zip(first, second, strict=True)
            for ours, theirs in zip(*lists, strict=True)
        )

    def _extent(self, tensor: Value, dimension: int) -> _Polynomial | None:
        static = RankedTensorType(tensor.type).shape[dimension]
        return self._equal_to(Size(tensor, dimension)) if static == DYNAMIC else _constant(static)

    def coverage(self, slice: Slice, tensor: Value) -> Coverage:
        """Of a slice in the innermost loop, in a tensor of the same shape as `tensor`."""
        loops = {self._of(counter): [self._of(bound) for bound in bounds] for counter, bounds in self._counters}
        if not slice.has_unit_strides or any(self._varies(*bounds) for bounds in loops.values()):
            return Coverage.UNKNOWN
        is_exact = True
        for dimension, (offset, size) in enumerate(
            zip(map(self._of, slice.offsets), map(self._of, slice.sizes), strict=True)
        ):
            extent = self._extent(tensor, dimension)
            if (driver := self._driver(offset, loops)) is None:
                is_exact &= offset == _ZERO and size == extent
                continue
            counter, factor = driver
            lower, upper, step = loops.pop(counter)
            width, size = _product(factor, step), self._clamped.get(size, size)
            if not any(self._is_at_most(bound, width) for bound in self._minima.get(size, [size])):
                return Coverage.UNKNOWN
            if extent is None or lower != _ZERO or offset != _product(counter, factor):
                is_exact = False
            elif size == width:
                is_exact &= _product(self._apply(AffineCeilDivExpr, upper, step), width) == extent
            else:
                is_exact &= size == self._extremum(min, {_difference(extent, offset), width})
                is_exact &= self._reaches(self._apply(AffineCeilDivExpr, upper, step), width, extent)
        return Coverage.UNKNOWN if loops else Coverage.EXACT if is_exact else Coverage.DISJOINT

    def _driver(self, offset: _Polynomial, counters: Iterable[_Polynomial]) -> tuple[_Polynomial, _Polynomial] | None:
        """The counter and the factor, if the offset is their product plus what is the same in every iteration."""
        for counter in counters:
            (((number,), _),) = counter
            factor = _sum(
                (tuple(x for x in unknowns if x != number), k) for unknowns, k in offset if number in unknowns
            )
            if factor and not self._varies(factor, _difference(offset, _product(counter, factor))):
                return counter, factor
        return None

    @staticmethod
    def _is_at_most(first: _Polynomial, second: _Polynomial) -> bool:
        gap = _number(_difference(second, first))
        return gap is not None and gap >= 0

    def _reaches(self, count: _Polynomial, width: _Polynomial, extent: _Polynomial) -> bool:
        return (
            self._is_at_most(extent, _product(count, width))
            or count == self._apply(AffineCeilDivExpr, extent, width)
            or width == self._apply(AffineCeilDivExpr, extent, count)
        )
