"""Simplifies an affine expression by flattening it to a sum of multiples of terms."""

from __future__ import annotations

import math
from typing import NamedTuple

from dialecta._ir.affine import (
    AffineAddExpr,
    AffineBinaryExpr,
    AffineCeilDivExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineModExpr,
    AffineMulExpr,
    AffineSymbolExpr,
)

Sum = dict[AffineExpr | None, int]
"""The coefficient of each dimension, symbol or local term. The constant is under None."""


class _CannotFlattenError(Exception):
    pass


class Flattener:
    """Divisions and products of unknowns become local terms, in the order in which they are met."""

    def __init__(self, expr: AffineExpr) -> None:
        self._zero = AffineExpr.get_constant(0, expr._context)
        self.locals: dict[AffineExpr, int] = {}

    def flatten(self, expr: AffineExpr) -> Sum:
        return expr.reduce(self._leaf, self._combine)

    @staticmethod
    def _leaf(expr: AffineExpr) -> Sum:
        return _scaled({None: 1}, expr.value) if isinstance(expr, AffineConstantExpr) else {expr: 1}

    def _combine(self, expr: AffineBinaryExpr, lhs: Sum, rhs: Sum) -> Sum:
        if isinstance(expr, AffineAddExpr):
            return _added(lhs, rhs)
        if not isinstance(expr.rhs, AffineConstantExpr):
            return self._local(expr.get(self.rebuild(lhs), self.rebuild(rhs)))
        constant = expr.rhs.value
        if isinstance(expr, AffineMulExpr):
            return _scaled(lhs, constant)
        if constant <= 0:
            raise _CannotFlattenError
        common = math.gcd(constant, *lhs.values())
        dividend, divisor = {term: factor // common for term, factor in lhs.items()}, constant // common
        if isinstance(expr, AffineModExpr):
            if divisor == 1:
                return {}
            return _added(lhs, _scaled(self._local(self.rebuild(dividend) // divisor), -constant))
        if divisor == 1:
            return dividend
        rebuilt = self.rebuild(dividend)
        return self._local(rebuilt.ceil_div(divisor) if isinstance(expr, AffineCeilDivExpr) else rebuilt // divisor)

    def _local(self, term: AffineExpr) -> Sum:
        if isinstance(term, AffineBinaryExpr):
            self.locals.setdefault(term, len(self.locals))
        return self._leaf(term)

    def _rank(self, term: AffineExpr | None) -> tuple[int, int]:
        if isinstance(term, AffineDimExpr | AffineSymbolExpr):
            return isinstance(term, AffineSymbolExpr), term.position
        return (3, 0) if term is None else (2, self.locals[term])

    def _semi_affine_rank(self, term: AffineExpr | None) -> tuple[float, int, int]:
        """Terms are grouped by the position that they start with. Compound ones come last."""
        if isinstance(term, AffineDimExpr | AffineSymbolExpr):
            return term.position, 0 if isinstance(term, AffineDimExpr) else 3, 0
        if isinstance(term, AffineBinaryExpr) and not isinstance(term.rhs, AffineBinaryExpr):
            if isinstance(term.lhs, AffineSymbolExpr):
                return term.lhs.position, 4, self.locals[term]
            if isinstance(term.lhs, AffineDimExpr):
                if isinstance(term.rhs, AffineSymbolExpr):
                    return term.lhs.position, 2, term.rhs.position
                return term.lhs.position, 1, -self.locals[term]
        return math.inf, *self._rank(term)

    def rebuild(self, flat: Sum, *, semi_affine: bool = False) -> AffineExpr:
        terms = sorted(flat, key=self._rank)
        total: AffineExpr = self._zero
        for term in sorted(terms, key=self._semi_affine_rank) if semi_affine else terms:
            total += flat[term] if term is None else term * flat[term]
        return total


def _added(lhs: Sum, rhs: Sum) -> Sum:
    return {term: factor for term in (*lhs, *rhs) if (factor := lhs.get(term, 0) + rhs.get(term, 0))}


def _scaled(flat: Sum, factor: int) -> Sum:
    return {term: coefficient * factor for term, coefficient in flat.items()} if factor else {}


class _Quotient(NamedTuple):
    expr: AffineExpr
    is_exact: bool = True


def _divided_by_symbol(expr: AffineExpr, symbol: AffineExpr, rounding: type[AffineBinaryExpr]) -> AffineExpr | None:
    """`expr / symbol`, if the symbol cancels. Divisions that round the same way commute, so it may be under those."""

    def leaf(node: AffineExpr) -> _Quotient | None:
        if node is symbol:
            return _Quotient(AffineExpr.get_constant(1, node._context))
        return _Quotient(node) if isinstance(node, AffineConstantExpr) and not node.value else None

    def combine(node: AffineBinaryExpr, lhs: _Quotient | None, rhs: _Quotient | None) -> _Quotient | None:
        if isinstance(node, AffineMulExpr):
            if lhs and lhs.is_exact:
                return _Quotient(lhs.expr * node.rhs)
            return _Quotient(node.lhs * rhs.expr) if rhs and rhs.is_exact else None
        if not isinstance(node, AffineAddExpr | AffineModExpr):
            return _Quotient(node.get(lhs.expr, node.rhs), False) if lhs and isinstance(node, rounding) else None
        # Two terms that are each rounded may together carry.
        if lhs and rhs and lhs.is_exact + rhs.is_exact >= (1 if isinstance(node, AffineAddExpr) else 2):
            return _Quotient(node.get(lhs.expr, rhs.expr), lhs.is_exact and rhs.is_exact)
        return None

    quotient = expr.reduce(leaf, combine)
    return None if quotient is None else quotient.expr


def _is_rounded_to(expr: AffineExpr, modulus: AffineExpr) -> bool:
    """Whether `expr` is e - e mod modulus."""
    if not isinstance(expr, AffineAddExpr):
        return False
    remainders = [node for node in expr.walk() if isinstance(node, AffineModExpr) and node.rhs is modulus]
    try:
        return any(not Flattener(expr).flatten(expr + remainder - remainder.lhs) for remainder in remainders)
    except _CannotFlattenError:
        return False


def _cancel_symbols(node: AffineBinaryExpr, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    divides_by_symbol = isinstance(rhs, AffineSymbolExpr) and not isinstance(node, AffineAddExpr | AffineMulExpr)
    quotient = _divided_by_symbol(lhs, rhs, type(node)) if divides_by_symbol else None
    if isinstance(node, AffineModExpr) and (quotient is not None or _is_rounded_to(lhs, rhs)):
        return lhs * 0
    return node.get(lhs, rhs) if quotient is None else quotient


def _simplify(expr: AffineExpr) -> AffineExpr:
    flattener = Flattener(expr)
    try:
        if not expr.is_pure_affine:
            expr = expr.reduce(lambda leaf: leaf, _cancel_symbols)
        flat = flattener.flatten(expr)
        rebuilt = flattener.rebuild(flat)
        return rebuilt if expr.is_pure_affine or rebuilt is expr else flattener.rebuild(flat, semi_affine=True)
    except (_CannotFlattenError, ValueError):  # the latter for a coefficient beyond 64 bits
        return expr


def simplify_affine_expr(expr: AffineExpr, num_dims: int, num_symbols: int) -> AffineExpr:
    if not isinstance(expr, AffineBinaryExpr):
        return expr
    known: dict[AffineExpr, AffineExpr] = expr._context._caches.setdefault(Flattener, {})
    if expr not in known:
        known[expr] = _simplify(expr)
    return known[expr]
