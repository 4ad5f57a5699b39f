"""The strides and offset of a memref whose layout is an affine map."""

from __future__ import annotations

from dialecta._ir.affine import (
    AffineAddExpr,
    AffineBinaryExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMulExpr,
)
from dialecta._ir.affine_map import AffineMap


def strides_then_offset(map: AffineMap) -> list[int | None] | None:
    """The factor of each dimension, then the offset, with None for a dynamic one. None if `map` is not strided."""
    if map.n_results != 1:
        return None
    zero = AffineExpr.get_constant(0, map._context)
    terms: list[AffineExpr] = [zero] * (map.n_dims + 1)  # the offset is last
    pending = [(AffineExpr.simplify_affine_expr(map._results[0], map.n_dims, map.n_symbols), zero + 1)]
    while pending:
        expr, factor = pending.pop()
        if isinstance(expr, AffineAddExpr):
            pending += [(expr.rhs, factor), (expr.lhs, factor)]
        elif isinstance(expr, AffineMulExpr):
            varying, fixed = (expr.rhs, expr.lhs) if expr.lhs.is_symbolic_or_constant else (expr.lhs, expr.rhs)
            pending.append((varying, factor * fixed))
        elif isinstance(expr, AffineBinaryExpr):
            return None
        elif isinstance(expr, AffineDimExpr):
            terms[expr.position] += factor
        else:
            terms[-1] += expr * factor
    simplified = [AffineExpr.simplify_affine_expr(term, map.n_dims, map.n_symbols) for term in terms]
    return [term.value if isinstance(term, AffineConstantExpr) else None for term in simplified]
