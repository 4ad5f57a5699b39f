"""Builds index arithmetic over numbers and values, with no op where none is needed."""

from collections.abc import Sequence

from dialect_affine.arithmetic_ops import AffineApplyOp, AffineMaxOp, AffineMinOp, Extremum
from dialect_affine.bound_maps import BoundMap
from dialect_affine.composition import composed, has_applied_operand
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import AffineConstantExpr, AffineDimExpr, AffineExpr, AffineMap, AffineSymbolExpr

Expressions = AffineMap | AffineExpr | Sequence[AffineExpr]
"""A map, or its results. Then it has as many dimensions and symbols as they mention."""


@ext.memoized
def _map_of(first: AffineExpr, others: tuple[AffineExpr, ...], operand_count: int) -> AffineMap:
    loose = AffineMap.get(0, 0, [first, *others])
    dims, symbols = loose.used_positions(AffineDimExpr), loose.used_positions(AffineSymbolExpr)
    n_symbols = max(symbols, default=-1) + 1
    n_dims = max(dims, default=-1) + 1 if symbols else max(operand_count, max(dims, default=-1) + 1)
    return AffineMap.get(n_dims, max(n_symbols, operand_count - n_dims), loose.results, loose.context)


def _bound(exprs: Expressions, operands: Sequence[Index]) -> BoundMap:
    if isinstance(exprs, AffineExpr):
        exprs = _map_of(exprs, (), len(operands))
    elif not isinstance(exprs, AffineMap):
        exprs = _map_of(exprs[0], tuple(exprs[1:]), len(operands)) if exprs else AffineMap.get(len(operands), 0, [])
    return BoundMap.of_indices(exprs, operands)


def composed_apply(expr: AffineMap | AffineExpr, operands: Sequence[Index]) -> AffineApplyOp:
    """An `affine.apply` whose map takes in the numbers, the constants and the other applies among `operands`."""
    return AffineApplyOp(*composed(_bound(expr, operands)))


def folded_apply(expr: AffineMap | AffineExpr, operands: Sequence[Index]) -> Index:
    """As `composed_apply`, but a number or an existing value where that will do."""
    bound = composed(_bound(expr, operands))
    results = bound.map.results
    if len(results) != 1:
        raise ValueError(f"expected a map with one result, but it has {len(results)}")
    if isinstance(results[0], AffineConstantExpr):
        return results[0].value
    operand = bound.operand_for(results[0])
    return AffineApplyOp(*bound).result if operand is None else operand


def folded_applies(map: AffineMap, operands: Sequence[Index]) -> list[Index]:
    """`folded_apply` for each result of a map."""
    return [folded_apply(map.get_submap([position]), operands) for position in range(map.n_results)]


def _composed_one_by_one(bound: BoundMap) -> BoundMap:
    parts = [bound.with_results([expr]) for expr in bound.map.results]
    if has_applied_operand(bound):
        parts = [composed(part) for part in parts]
    return BoundMap.concatenate([part.canonicalized() for part in parts]).canonicalized()


def _folded_extremum(kind: type[Extremum], bound: BoundMap) -> Index:
    if not bound.map.n_results:
        raise ValueError("expected at least one expression")
    whole = _composed_one_by_one(bound) if has_applied_operand(bound) else bound.remembered(_composed_one_by_one)
    known = kind.known_index(whole)
    return kind(*whole).result if known is None else known


def folded_min(exprs: Expressions, operands: Sequence[Index]) -> Index:
    """The least of some expressions: a number, an existing value, or the result of a composed `affine.min`."""
    return _folded_extremum(AffineMinOp, _bound(exprs, operands))


def folded_max(exprs: Expressions, operands: Sequence[Index]) -> Index:
    """The greatest of some expressions: a number, an existing value, or the result of a composed `affine.max`."""
    return _folded_extremum(AffineMaxOp, _bound(exprs, operands))


def dims(count: int) -> list[AffineExpr]:
    """`d0`, `d1` and so on."""
    return [AffineExpr.get_dim(position) for position in range(count)]


def folded_sum(left: Index, right: Index) -> Index:
    """`left + right`, by `folded_apply`."""
    d0, d1 = dims(2)
    return folded_apply(d0 + d1, [left, right])


def folded_difference(left: Index, right: Index) -> Index:
    """`left - right`, by `folded_apply`."""
    d0, d1 = dims(2)
    return folded_apply(d0 - d1, [left, right])
