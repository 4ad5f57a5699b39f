"""Simplifying turns `x mod 8` into `x - (x floordiv 8) * 8`. The two parts may overflow where the remainder cannot."""

from fractions import Fraction

from dialecta.ir import AffineAddExpr, AffineBinaryExpr, AffineConstantExpr, AffineExpr, AffineModExpr, AffineMulExpr

_Slopes = dict[AffineExpr | None, Fraction]
"""An expression without its rounding: how it grows with each input or other unknown. The constant is under None."""

_INDEX_LIMIT = 1 << 63


def _slopes(node: AffineExpr, known: dict[AffineExpr, _Slopes]) -> _Slopes:
    if isinstance(node, AffineConstantExpr):
        return {None: Fraction(node.value)}
    if isinstance(node, AffineAddExpr):
        lhs, rhs = known[node.lhs], known[node.rhs]
        return {term: lhs.get(term, Fraction()) + rhs.get(term, 0) for term in (*lhs, *rhs)}
    if not isinstance(node, AffineBinaryExpr) or not isinstance(node.rhs, AffineConstantExpr) or not node.rhs.value:
        return {node: Fraction(1)}
    if isinstance(node, AffineModExpr):
        return {}
    factor = Fraction(node.rhs.value) ** (1 if isinstance(node, AffineMulExpr) else -1)
    return {term: slope * factor for term, slope in known[node.lhs].items()}


def _magnitudes(expr: AffineExpr) -> dict[AffineExpr, Fraction]:
    """About how far from 0 each subexpression can get."""
    known: dict[AffineExpr, _Slopes] = {}
    for node in expr.walk():
        known[node] = _slopes(node, known)
    return {
        node: sum([abs(slope) * (1 if term is None else _INDEX_LIMIT) for term, slope in slopes.items()], Fraction())
        for node, slopes in known.items()
    }


def may_overflow_sooner(simpler: AffineExpr, original: AffineExpr) -> bool:
    """Whether `simpler` has a product or a dividend that is greater than any number that `original` computes.

    A sum that wraps around on the way still ends up right.
    """
    if not any(isinstance(node, AffineModExpr) for node in original.walk()):
        return False
    limit, magnitudes = max(_magnitudes(original).values()), _magnitudes(simpler)
    return any(
        magnitudes[node if isinstance(node, AffineMulExpr) else node.lhs] > limit
        for node in magnitudes
        if isinstance(node, AffineBinaryExpr) and not isinstance(node, AffineAddExpr)
    )
