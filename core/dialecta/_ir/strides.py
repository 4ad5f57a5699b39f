"""The strides and offset of a memref."""

from __future__ import annotations

from collections.abc import Sequence

from dialecta._ir.affine import (
    AffineAddExpr,
    AffineBinaryExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMulExpr,
)
from dialecta._ir.affine_simplify import simplify_affine_expr
from dialecta._ir.shaped import DYNAMIC, MemRefType, StridedLayoutAttr


def row_major_strides(shape: Sequence[int]) -> list[int]:
    """The strides of contiguous storage. A dynamic or zero size makes the strides before it dynamic."""
    strides, running = [], 1
    for size in reversed(shape):
        strides.append(running)
        running = DYNAMIC if running == DYNAMIC or size <= 0 else running * size
    return strides[::-1]


def strides_and_offset(memref: MemRefType) -> tuple[list[int], int] | None:
    """None if the layout is not strided."""
    layout = memref._layout
    if layout is None:
        return row_major_strides(memref.shape), 0
    if isinstance(layout, StridedLayoutAttr):
        return layout.strides, layout.offset
    map = memref.affine_map
    if map.n_results != 1:
        return None
    zero = AffineExpr.get_constant(0, map._context)
    terms: list[AffineExpr] = [zero] * (map.n_dims + 1)  # the offset is last
    pending = [(simplify_affine_expr(map._results[0], map.n_dims, map.n_symbols), zero + 1)]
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
    simplified = [simplify_affine_expr(term, map.n_dims, map.n_symbols) for term in terms]
    numbers = [term.value if isinstance(term, AffineConstantExpr) else DYNAMIC for term in simplified]
    return numbers[:-1], numbers[-1]
