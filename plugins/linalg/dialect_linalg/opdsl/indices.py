"""Subscripts and shapes: affine expressions of named loops and symbols, which belong to no context."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Generic, TypeVar as _TypeVar

from dialecta.ir import AffineExpr

_Named = _TypeVar("_Named")


class AffineExprDef:
    """An affine expression. `/` rounds up, and `//` rounds down."""

    def __init__(self, combine: Callable[..., AffineExpr], *terms: AffineExprDef | int) -> None:
        self._combine, self._terms = combine, [subscript(term) for term in terms]

    def leaves(self) -> Iterator[AffineExprDef]:
        """The loops and symbols in it, from the left."""
        for term in self._terms:
            yield from term.leaves()

    def expression(self, bound: Mapping[AffineExprDef, AffineExpr]) -> AffineExpr:
        """This in the current context, given what each of its loops and symbols stands for."""
        return self._combine(*[term.expression(bound) for term in self._terms])

    def __add__(self, other: AffineExprDef | int) -> AffineExprDef:
        return AffineExprDef(AffineExpr.get_add, self, other)

    def __mul__(self, other: AffineExprDef | int) -> AffineExprDef:
        return AffineExprDef(AffineExpr.get_mul, self, other)

    def __mod__(self, other: AffineExprDef | int) -> AffineExprDef:
        return AffineExprDef(AffineExpr.get_mod, self, other)

    def __floordiv__(self, other: AffineExprDef | int) -> AffineExprDef:
        return AffineExprDef(AffineExpr.get_floor_div, self, other)

    def __truediv__(self, other: AffineExprDef | int) -> AffineExprDef:
        return AffineExprDef(AffineExpr.get_ceil_div, self, other)

    __radd__, __rmul__ = __add__, __mul__


def subscript(given: AffineExprDef | int) -> AffineExprDef:
    if isinstance(given, int):
        return AffineExprDef(functools.partial(AffineExpr.get_constant, given))
    if not isinstance(given, AffineExprDef):
        raise TypeError(f"expected an affine expression such as D.i, or an integer, but got {given!r}")
    return given


class _Name:
    """Equal to another of its class that has the same name."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and other.name == self.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"{type(self).__name__.removesuffix('Def')}({self.name})"


class _Leaf(_Name, AffineExprDef):
    def leaves(self) -> Iterator[AffineExprDef]:
        yield self

    def expression(self, bound: Mapping[AffineExprDef, AffineExpr]) -> AffineExpr:
        if self not in bound:
            raise ValueError(f"nothing gives a value to {self}")
        return bound[self]


class DimDef(_Leaf):
    """A loop, written `D.name`."""


class SymbolDef(_Leaf):
    """A size, or an element of an index attribute, written `S.NAME`."""


class TypeVar(_Name):
    """An element type, written `TV.NAME`. The operands give it, unless it is `I32`, `I64`, `F32` or `F64`."""


class _Names(Generic[_Named]):
    """Has an attribute of every name."""

    def __init__(self, kind: Callable[[str], _Named]) -> None:
        self._make = functools.cache(kind)

    def __getattr__(self, name: str) -> _Named:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._make(name)


D, S, TV = _Names(DimDef), _Names(SymbolDef), _Names(TypeVar)
I32, I64, F32, F64 = TV.I32, TV.I64, TV.F32, TV.F64
T, T1, T2, U, V = TV.T, TV.T1, TV.T2, TV.U, TV.V
