"""Linear inequalities over integers, and what they imply for one unknown."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Union

_MOST_INEQUALITIES = 256  # more are dropped, which only loosens a bound


class Linear:
    """A sum of unknowns, each times an integer, and of a constant. An unknown is anything hashable."""

    __slots__ = ("constant", "factors")

    def __init__(self, factors: Mapping[Any, int] = {}, constant: int = 0) -> None:
        self.factors = {unknown: factor for unknown, factor in factors.items() if factor}
        self.constant = constant

    def __add__(self, other: Union["Linear", int]) -> "Linear":
        if isinstance(other, int):
            return Linear(self.factors, self.constant + other)
        sums = {unknown: self.factors.get(unknown, 0) + factor for unknown, factor in other.factors.items()}
        return Linear(self.factors | sums, self.constant + other.constant)

    def __mul__(self, scale: int) -> "Linear":
        return Linear({unknown: factor * scale for unknown, factor in self.factors.items()}, self.constant * scale)

    def __sub__(self, other: Union["Linear", int]) -> "Linear":
        return self + other * -1

    __radd__ = __add__

    def without(self, unknown: Hashable, other: "Linear") -> "Linear":
        """A positive multiple of this, plus the multiple of `other` that cancels the unknown."""
        own, theirs = self.factors.get(unknown, 0), other.factors[unknown]
        return self * abs(theirs) - other * (own if theirs > 0 else -own) if own else self

    def __repr__(self) -> str:
        return f"Linear({self.factors}, {self.constant})"


def _tightest(inequalities: Iterable[Linear]) -> list[Linear]:
    """Each in lowest terms, which rounds its constant down, and only the strongest of those that are parallel."""
    strongest: dict[frozenset[tuple[Any, int]], Linear] = {}
    for given in inequalities:
        if divisor := math.gcd(*given.factors.values()):
            factors = {unknown: factor // divisor for unknown, factor in given.factors.items()}
            key, constant = frozenset(factors.items()), given.constant // divisor
            if key not in strongest or constant < strongest[key].constant:
                strongest[key] = Linear(factors, constant)
    return list(strongest.values())[:_MOST_INEQUALITIES]


def project(zeros: Iterable[Linear], non_negatives: Iterable[Linear], is_kept: Callable[[Any], bool]) -> list[Linear]:
    """Sums of the kept unknowns that cannot be negative, by Fourier-Motzkin elimination."""
    equations, inequalities = list(zeros), list(non_negatives)
    while equations:
        equation = equations.pop()
        others = [unknown for unknown in equation.factors if not is_kept(unknown)]
        if not others:
            inequalities += [equation, equation * -1]
            continue
        # A factor of one loses nothing of what divides what.
        unknown = min(others, key=lambda unknown: abs(equation.factors[unknown]))
        if abs(equation.factors[unknown]) > 1:
            inequalities = _tightest(inequalities)
        equations = [other.without(unknown, equation) for other in equations]
        inequalities = [other.without(unknown, equation) for other in inequalities]
    while True:
        inequalities = _tightest(inequalities)
        sides: dict[Any, tuple[list[Linear], list[Linear]]] = {}
        for inequality in inequalities:
            for unknown, factor in inequality.factors.items():
                if not is_kept(unknown):
                    sides.setdefault(unknown, ([], []))[factor < 0].append(inequality)
        if not sides:
            return inequalities
        unknown = min(sides, key=lambda unknown: len(sides[unknown][0]) * len(sides[unknown][1]))
        lower, upper = sides[unknown]
        inequalities = [inequality for inequality in inequalities if unknown not in inequality.factors]
        inequalities += [low.without(unknown, high) for low in lower for high in upper]
