"""Simplifies an affine expression by flattening it to a sum of multiples of terms."""

from __future__ import annotations

import math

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

    def rebuild(self, flat: Sum) -> AffineExpr:
        total: AffineExpr = self._zero
        for term in sorted(flat, key=self._rank):
            total += flat[term] if term is None else term * flat[term]
        return total

    def rebuild_semi_affine(self, flat: Sum) -> AffineExpr:
        """Products and quotients of two unknowns stand beside the first of them; other local terms come last."""
        symbol_base = 1 + max([term.position for term in self._unknowns(flat, AffineDimExpr)], default=0)

        def place(term: AffineExpr | None) -> tuple[float, float]:
            if isinstance(term, AffineDimExpr):
                return term.position, -1
            if isinstance(term, AffineSymbolExpr):
                return symbol_base + term.position, math.inf
            if isinstance(term, AffineBinaryExpr) and isinstance(term.lhs, AffineDimExpr | AffineSymbolExpr):
                first = place(term.lhs)[0]
                if isinstance(term.rhs, AffineSymbolExpr):
                    return first, term.rhs.position
                if isinstance(term.rhs, AffineConstantExpr):
                    return first, -1
            return math.inf, self._rank(term)[0]

        total: AffineExpr = self._zero
        for term in sorted(sorted(flat, key=self._rank), key=place):
            total += flat[term] if term is None else term * flat[term]
        return total

    @staticmethod
    def _unknowns(flat: Sum, kind: type[AffineDimExpr]) -> list[AffineDimExpr]:
        return [node for term in flat if term is not None for node in term.walk() if isinstance(node, kind)]


def _added(lhs: Sum, rhs: Sum) -> Sum:
    return {term: factor for term in (*lhs, *rhs) if (factor := lhs.get(term, 0) + rhs.get(term, 0))}


def _scaled(flat: Sum, factor: int) -> Sum:
    return {term: coefficient * factor for term, coefficient in flat.items()} if factor else {}


def _divided_by_symbol(expr: AffineExpr, symbol: AffineExpr) -> AffineExpr | None:
    """`expr / symbol`, where that is exact."""

    def leaf(node: AffineExpr) -> AffineExpr | None:
        is_zero = isinstance(node, AffineConstantExpr) and not node.value
        return node if is_zero else AffineExpr.get_constant(1, node._context) if node is symbol else None

    def combine(node: AffineBinaryExpr, lhs: AffineExpr | None, rhs: AffineExpr | None) -> AffineExpr | None:
        if isinstance(node, AffineMulExpr):
            return lhs * node.rhs if lhs is not None else None if rhs is None else node.lhs * rhs
        if isinstance(node, AffineAddExpr | AffineModExpr) and lhs is not None and rhs is not None:
            return node.get(lhs, rhs)
        return None

    return expr.reduce(leaf, combine)


def _cancel_symbols(node: AffineBinaryExpr, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if not isinstance(node, AffineAddExpr | AffineMulExpr) and isinstance(rhs, AffineSymbolExpr):
        quotient = _divided_by_symbol(lhs, rhs)
        if quotient is not None:
            return quotient * 0 if isinstance(node, AffineModExpr) else quotient
    return node.get(lhs, rhs)


def simplify_affine_expr(expr: AffineExpr, num_dims: int, num_symbols: int) -> AffineExpr:
    if not expr.is_pure_affine:
        expr = expr.reduce(lambda leaf: leaf, _cancel_symbols)
    flattener = Flattener(expr)
    try:
        flat = flattener.flatten(expr)
        rebuilt = flattener.rebuild(flat)
        return rebuilt if expr.is_pure_affine or rebuilt is expr else flattener.rebuild_semi_affine(flat)
    except (_CannotFlattenError, ValueError):  # the latter for a coefficient beyond 64 bits
        return expr
