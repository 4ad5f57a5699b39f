"""The text of affine expressions, maps and sets."""

from __future__ import annotations

from collections.abc import Sequence

from dialecta._ir.affine import (
    AffineAddExpr,
    AffineBinaryExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMulExpr,
    AffineSymbolExpr,
)
from dialecta._ir.affine_map import AffineMap, IntegerSet

_LEAST = -(1 << 63)  # its magnitude is too large to be read as a literal


def _negative_constant(expr: AffineExpr) -> int | None:
    return expr.value if isinstance(expr, AffineConstantExpr) and _LEAST < expr.value < 0 else None


def _parts(expr: AffineBinaryExpr) -> list[str | tuple[AffineExpr, bool]]:
    """Text, and operands with whether they bind tightly, which puts compound ones in parentheses."""
    lhs, rhs = expr.lhs, expr.rhs
    if not isinstance(expr, AffineAddExpr):
        if isinstance(expr, AffineMulExpr) and _negative_constant(rhs) == -1:
            return ["-", (lhs, True)]
        return [(lhs, True), f" {expr.operator} ", (rhs, True)]
    if isinstance(rhs, AffineMulExpr):
        factor = _negative_constant(rhs.rhs)
        if factor == -1:
            return [(lhs, False), " - ", (rhs.lhs, isinstance(rhs.lhs, AffineAddExpr))]
        if factor:
            return [(lhs, False), " - ", (rhs.lhs, True), f" * {-factor}"]
    if constant := _negative_constant(rhs):
        return [(lhs, False), f" - {-constant}"]
    return [(lhs, False), " + ", (rhs, False)]


def expression_text(expr: AffineExpr, dims: Sequence[str] | None = None, symbols: Sequence[str] | None = None) -> str:
    pieces = []
    pending: list[str | tuple[AffineExpr, bool]] = [(expr, False)]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
            continue
        node, is_tight = item
        if isinstance(node, AffineBinaryExpr):
            pending += [")", *reversed(_parts(node)), "("] if is_tight else reversed(_parts(node))
        elif isinstance(node, AffineDimExpr):
            pieces.append(f"d{node.position}" if dims is None else dims[node.position])
        elif isinstance(node, AffineSymbolExpr):
            pieces.append(f"s{node.position}" if symbols is None else symbols[node.position])
        else:
            value = AffineConstantExpr(node).value
            pieces.append(f"({value + 1} - 1)" if value == _LEAST else str(value))
    return "".join(pieces)


def _inputs_text(over: AffineMap | IntegerSet) -> str:
    dims = ", ".join([f"d{index}" for index in range(over.n_dims)])
    symbols = ", ".join([f"s{index}" for index in range(over.n_symbols)])
    return f"({dims})[{symbols}]" if symbols else f"({dims})"


def map_text(map: AffineMap) -> str:
    return f"{_inputs_text(map)} -> ({', '.join([expression_text(result) for result in map._results])})"


def set_text(set: IntegerSet) -> str:
    constraints = [f"{expression_text(expr)} {'==' if is_eq else '>='} 0" for expr, is_eq in set.constraints]
    return f"{_inputs_text(set)} : ({', '.join(constraints)})"
