"""Bounds on indices and sizes, from the linear facts that ops state about them. Indices are taken not to overflow."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from dialect_shaping.inequalities import Linear, project
from dialect_shaping.interfaces import DestinationStyleOpInterface, ShapedDimOpInterface
from dialecta.dialects import ext
from dialecta.ir import (
    DYNAMIC,
    AffineAddExpr,
    AffineBinaryExpr,
    AffineCeilDivExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineModExpr,
    AffineMulExpr,
    AffineSymbolExpr,
    BlockArgument,
    IndexType,
    OpResult,
    ShapedType,
    Value,
)

_MOST_EXAMINED = 64  # indices and sizes, for one question, so that a pass stays linear in a chain of ops


class Size(NamedTuple):
    """The size of one dimension of a tensor or a memref."""

    value: Value
    dimension: int


Quantity = int | Value | Size | Linear
"""A number, a value of the index type, a size, or a sum of those."""


class ValueBoundsOpInterface(ext.OpInterface):
    """The op states facts about its results, and about the arguments of its regions.

    Constants, static sizes, `dim` ops and the sizes of a destination-style op's results need no model.
    """

    def bound_index(self, value: Value, facts: "Facts") -> None:
        """States what holds for a value of the index type, wherever that is defined."""

    def bound_size(self, size: Size, facts: "Facts") -> None:
        """States what holds for a dynamic size of a value."""


class Facts:
    """What is known of some quantities. The facts about each one that is mentioned are gathered in turn."""

    def __init__(self, is_given: Callable[[Value | Size], bool] = lambda _: False) -> None:
        self._is_given = is_given
        self._zeros: list[Linear] = []
        self._non_negatives: list[Linear] = []
        self._mentioned: dict[Value | Size, None] = {}
        self._quotients: dict[object, Linear] = {}
        self._unexamined: list[Value | Size] = []
        self._allowance: Iterator[None] = itertools.repeat(None, _MOST_EXAMINED)

    def of(self, quantity: Quantity) -> Linear:
        """The quantity as a sum, which can be added to others and multiplied by numbers."""
        if isinstance(quantity, Linear):
            return quantity
        number = _static_size(quantity) if isinstance(quantity, Size) else ext.constant_index(quantity)
        if number is not None:
            return Linear({}, number)
        assert not isinstance(quantity, int)
        if quantity not in self._mentioned:
            self._mentioned[quantity] = None
            self._unexamined.append(quantity)
        return Linear({quantity: 1})

    def unknown(self) -> Linear:
        """A new integer of which nothing is known yet, such as the number of a loop's trip."""
        return Linear({object(): 1})

    def of_affine(self, expr: AffineExpr, dims: Sequence[Quantity], symbols: Sequence[Quantity]) -> Linear:
        """An affine expression as a sum. What is not linear, even with a quotient, is an unknown."""

        def leaf(node: AffineExpr) -> Linear:
            if isinstance(node, AffineConstantExpr):
                return Linear({}, node.value)
            assert isinstance(node, AffineDimExpr | AffineSymbolExpr)
            return self.of((dims if isinstance(node, AffineDimExpr) else symbols)[node.position])

        def combine(node: AffineBinaryExpr, lhs: Linear, rhs: Linear) -> Linear:
            if isinstance(node, AffineAddExpr):
                return lhs + rhs
            if isinstance(node, AffineMulExpr):
                return self.product(lhs, rhs)
            if rhs.factors or rhs.constant <= 0:
                return self.unknown()
            carry = rhs.constant - 1 if isinstance(node, AffineCeilDivExpr) else 0
            quotient = self.floor_quotient(lhs + carry, rhs.constant)
            return lhs - quotient * rhs.constant if isinstance(node, AffineModExpr) else quotient

        return expr.reduce(leaf, combine)

    def product(self, first: Quantity, second: Quantity) -> Linear:
        """An unknown, unless one of the two is a number."""
        lhs, rhs = sorted([self.of(first), self.of(second)], key=lambda side: len(side.factors))
        return self.unknown() if lhs.factors else rhs * lhs.constant

    def floor_quotient(self, dividend: Quantity, divisor: int) -> Linear:
        """For a positive divisor. The same division always gives the same unknown."""
        total = self.of(dividend)
        key = frozenset(total.factors.items()), total.constant, divisor
        if key not in self._quotients:
            self._quotients[key] = self.unknown()
            self.ordered(0, total - self._quotients[key] * divisor, divisor - 1)
        return self._quotients[key]

    def equal(self, first: Quantity, second: Quantity) -> None:
        self._zeros.append(self.of(first) - self.of(second))

    def ordered(self, *quantities: Quantity) -> None:
        """States that each is at most the next."""
        self._non_negatives += [self.of(high) - self.of(low) for low, high in itertools.pairwise(quantities)]

    def one_of(self, quantity: Quantity, options: Sequence[Quantity]) -> None:
        """States that the quantity is one of the options, as for a selection, a minimum or a maximum."""
        if len(set(options)) == 1:
            self.equal(quantity, options[0])
            return
        ranges = [self._apart().constant_range(option) for option in options]
        lows, highs = ([end for end in ends if end is not None] for ends in zip(*ranges, strict=True))
        if len(lows) == len(options):
            self.ordered(min(lows), quantity)
        if len(highs) == len(options):
            self.ordered(quantity, max(highs))

    def follows(self, first: Quantity, second: Quantity, *, given: Sequence[Value | Size] = ()) -> bool:
        """Whether two quantities are equal, whatever those in `given` are. It states nothing.

        A loop asks this of what it yields and what it carries, to learn that a size never changes.
        """
        apart = self._apart(lambda item: item in given)
        return apart.constant_range(apart.of(first) - apart.of(second)) == (0, 0)

    def _apart(self, is_given: Callable[[Value | Size], bool] = lambda _: False) -> "Facts":
        """For a question about code that may not run, whose facts must not mix with these."""
        apart = Facts(is_given)
        apart._allowance = self._allowance
        return apart

    def _examine(self, item: Value | Size) -> None:
        value = item.value if isinstance(item, Size) else item
        op = value.owner if isinstance(value, OpResult) else BlockArgument(value).owner.owner
        model = ValueBoundsOpInterface.of(op)
        if isinstance(item, Size):
            self.ordered(0, item)
            if isinstance(value, OpResult) and (writer := DestinationStyleOpInterface.of(op)) is not None:
                self.equal(item, Size(writer.tied_init(value), item.dimension))
            elif model is not None:
                model.bound_size(item, self)
        elif (query := ShapedDimOpInterface.of(op)) is not None:
            dimension, type = ext.constant_index(query.dimension), query.shaped_value.type
            if dimension is not None and isinstance(type, ShapedType) and type.has_rank and 0 <= dimension < type.rank:
                self.equal(item, Size(query.shaped_value, dimension))
        elif model is not None and isinstance(value.type, IndexType):
            model.bound_index(item, self)

    def bounds(self, quantity: Quantity) -> tuple[list["Bound"], list["Bound"]]:
        """The lower and the upper bounds of a quantity, in terms of numbers and of what is given."""
        subject, total = object(), self.of(quantity)
        for unknown in total.factors:
            if isinstance(unknown, Value | Size):
                self.of(unknown)
        while self._unexamined:
            item = self._unexamined.pop(0)
            if not self._is_given(item) and next(self._allowance, True) is None:
                self._examine(item)

        def is_kept(unknown: Any) -> bool:
            return unknown is subject or (unknown in self._mentioned and self._is_given(unknown))

        lower, upper = list[Bound](), list[Bound]()
        for inequality in project([total - Linear({subject: 1}), *self._zeros], self._non_negatives, is_kept):
            factor = inequality.factors.get(subject, 0)
            rest = inequality - Linear({subject: factor})
            if factor > 0:
                lower.append(Bound(rest * -1 + (factor - 1), factor))
            elif factor < 0:
                upper.append(Bound(rest, -factor))
        return lower, upper

    def constant_range(self, quantity: Quantity) -> tuple[int | None, int | None]:
        """The least and the greatest that a quantity can be, where they are known."""
        total = self.of(quantity)
        if not total.factors:
            return total.constant, total.constant
        lows, highs = ([bound.constant for bound in side if not bound.sum.factors] for side in self.bounds(total))
        return max(lows, default=None), min(highs, default=None)

    def is_at_most(self, first: Quantity, second: Quantity) -> bool:
        """Whether `first <= second` follows."""
        greatest = self.constant_range(self.of(first) - self.of(second))[1]
        return greatest is not None and greatest <= 0


class Bound(NamedTuple):
    """`sum` divided by `divisor`, rounded down. The unknowns of the sum are values and `Size`s."""

    sum: Linear
    divisor: int

    @property
    def constant(self) -> int:
        """Its value, if the sum has no unknowns."""
        return self.sum.constant // self.divisor


def _static_size(size: Size) -> int | None:
    number: int = size.value.type.shape[size.dimension]  # type: ignore[attr-defined]
    return None if number == DYNAMIC else number


def constant_range(quantity: Quantity) -> tuple[int | None, int | None]:
    """The least and the greatest that a quantity can be, where they are known."""
    return Facts().constant_range(quantity)


def difference_range(first: Quantity, second: Quantity) -> tuple[int | None, int | None]:
    """The same for `first - second`."""
    if isinstance(first, int) and isinstance(second, int):
        return first - second, first - second
    facts = Facts()
    return facts.constant_range(facts.of(first) - facts.of(second))


def are_equal(first: Quantity, second: Quantity) -> bool:
    """Whether the two are known to be equal."""
    return difference_range(first, second) == (0, 0)


def is_at_most(first: Quantity, second: Quantity) -> bool:
    """Whether `first <= second` is known."""
    return Facts().is_at_most(first, second)
