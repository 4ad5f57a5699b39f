"""Simplifies maps with what is known of the induction variables among their operands."""

from dialect_affine.bound_maps import BoundMap, constant_of
from dialect_affine.dialect import Range, loop_of
from dialecta.dialects import ext
from dialecta.ir import (
    AffineAddExpr,
    AffineBinaryExpr,
    AffineCeilDivExpr,
    AffineDimExpr,
    AffineExpr,
    AffineFloorDivExpr,
    AffineMap,
    AffineModExpr,
    AffineMulExpr,
)

LinearForm = dict[AffineExpr | None, int]
"""The coefficient of each dimension and symbol. The constant is under None."""

_Ends = tuple[int | None, int | None]
_DIVISIONS = (AffineFloorDivExpr, AffineCeilDivExpr, AffineModExpr)


def linear_form(expr: AffineExpr) -> LinearForm | None:
    """None if the expression divides, or multiplies two unknowns. It goes top-down, so that it sees that early."""
    form: LinearForm = {}
    pending = [(expr, 1)]
    while pending:
        node, scale = pending.pop()
        if isinstance(node, AffineAddExpr):
            pending += [(node.lhs, scale), (node.rhs, scale)]
        elif isinstance(node, AffineMulExpr) and (factor := constant_of(node.rhs)) is not None:
            pending.append((node.lhs, scale * factor))
        elif isinstance(node, AffineBinaryExpr):
            return None
        elif (value := constant_of(node)) is None:
            form[node] = form.get(node, 0) + scale
        else:
            form[None] = form.get(None, 0) + scale * value
    return form


def _input_range(bound: BoundMap, expr: AffineExpr) -> Range:
    operand = bound.operand_for(expr)
    loop = None if operand is None else loop_of(operand)
    return Range() if loop is None else loop.induction_range()


def _linear_ends(bound: BoundMap, expr: AffineExpr) -> _Ends:
    form = linear_form(expr)
    if form is None:
        return None, None
    ends: list[int | None] = [form.get(None, 0)] * 2
    for term, factor in form.items():
        if term is not None and factor:
            extremes = _input_range(bound, term)[:2][:: 1 if factor > 0 else -1]
            ends = [None if a is None or b is None else a + b * factor for a, b in zip(ends, extremes, strict=True)]
    low, high = [end if end is not None and abs(end) < 1 << 63 else None for end in ends]
    return low, high


def _ends(bound: BoundMap, expr: AffineExpr) -> _Ends:
    """The lowest and the highest value of `expr`, where they are known."""
    divisions = []
    while isinstance(expr, _DIVISIONS) and (divisor := constant_of(expr.rhs) or 0) > 0:
        divisions.append((expr, divisor))
        expr = expr.lhs
    low, high = _linear_ends(bound, expr)
    for division, divisor in reversed(divisions):
        if not isinstance(division, AffineModExpr):
            carry = divisor - 1 if isinstance(division, AffineCeilDivExpr) else 0
            low, high = [None if end is None else (end + carry) // divisor for end in (low, high)]
        elif low is not None and high is not None and low // divisor == high // divisor:
            low, high = low % divisor, high % divisor
        else:
            low, high = 0, divisor - 1
    return low, high


def _divisor(bound: BoundMap, expr: AffineExpr) -> int:
    return _input_range(bound, expr).divisor if isinstance(expr, AffineDimExpr) else expr.largest_known_divisor


def _is_below(bound: BoundMap, expr: AffineExpr, limit: int) -> bool:
    """Whether `expr` is a constant or a dimension, with 0 <= expr < limit."""
    value = constant_of(expr)
    low, high = _input_range(bound, expr)[:2] if isinstance(expr, AffineDimExpr) else (value, value)
    return low is not None and high is not None and low >= 0 and high < limit


def _simplify_division(bound: BoundMap, expr: AffineExpr) -> AffineExpr:
    if not isinstance(expr, _DIVISIONS) or (divisor := constant_of(expr.rhs) or 0) <= 0:
        return expr
    lhs, is_mod, is_floor = expr.lhs, isinstance(expr, AffineModExpr), isinstance(expr, AffineFloorDivExpr)
    low, high = _ends(bound, lhs if is_mod else expr)
    if low is not None and high is not None:
        if is_mod and 0 <= low < divisor and high < divisor:
            return lhs
        if not is_mod and low == high:
            return AffineExpr.get_constant(low, expr.context)
    # In k * q + r with 0 <= r < k, r cannot carry into a multiple of k, and k * q is 0 modulo a divisor of k.
    for multiple, rest in ((lhs.lhs, lhs.rhs), (lhs.rhs, lhs.lhs)) if isinstance(lhs, AffineAddExpr) else ():
        unit = _divisor(bound, multiple)
        if _is_below(bound, rest, unit):
            if is_floor and not divisor % unit:
                return multiple // divisor
            return rest % divisor if is_mod and not unit % divisor else expr
    return lhs * 0 if is_mod and not _divisor(bound, lhs) % divisor else expr


@ext.memoized
def has_division(map: AffineMap) -> bool:
    """Only then do the ranges of the operands matter to `with_simpler_divisions`."""
    return any(isinstance(node, _DIVISIONS) for expr in map.results for node in expr.walk())


def with_simpler_divisions(bound: BoundMap) -> BoundMap:
    def combine(node: AffineBinaryExpr, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
        return _simplify_division(bound, node.get(lhs, rhs))

    return bound.with_results([expr.reduce(lambda leaf: leaf, combine) for expr in bound.map.results])


def without_redundant_results(bound: BoundMap, *, is_max: bool) -> BoundMap:
    """For a map whose greatest or least result counts: drops those that can never be it."""
    if not bound.operands:
        return bound
    results = bound.map.results
    ends = [_ends(bound, expr) for expr in results]
    # With the signs turned, a minimum is a maximum.
    spans = ends if is_max else [(high and -high, low and -low) for low, high in ends]

    def beats(other: int, own: int) -> bool:
        floor, ceiling = spans[other][0], spans[own][1]
        if other == own or floor is None or ceiling is None:
            return False
        is_tie = spans[own] == spans[other] == (floor, floor)
        return other < own if is_tie else floor >= ceiling

    kept = [
        AffineExpr.get_constant(low, expr.context) if low is not None and low == high else expr
        for own, (expr, (low, high)) in enumerate(zip(results, ends, strict=True))
        if not any(beats(other, own) for other in range(len(results)))
    ]
    return bound.with_results(kept or results)  # inside a loop that never runs, each may beat the other
