"""Builds index arithmetic over numbers and values, with no op where none is needed."""

from collections.abc import Hashable, Sequence

from dialect_affine.arithmetic_ops import AffineApplyOp, AffineMaxOp, AffineMinOp, Extremum
from dialect_affine.bound_maps import BoundMap
from dialect_affine.composition import composed, has_applied_operand
from dialect_affine.index_ops import AffineDelinearizeIndexOp
from dialect_affine.scopes import is_only_dim, is_valid_symbol
from dialect_shaping import LOOK_BACK
from dialecta.dialects.ext import Index, as_value
from dialecta.ir import AffineDimExpr, AffineExpr, AffineMap, AffineSymbolExpr, Value

_COMPOSABLE = (AffineApplyOp, AffineDelinearizeIndexOp)

Expressions = AffineMap | AffineExpr | Sequence[AffineExpr]
"""A map, or its results. Then it has as many dimensions and symbols as they mention."""


def _bound(exprs: Expressions, operands: Sequence[Index]) -> BoundMap:
    if not isinstance(exprs, AffineMap):
        loose = AffineMap.get(0, 0, [exprs] if isinstance(exprs, AffineExpr) else exprs)
        dims, symbols = loose.used_positions(AffineDimExpr), loose.used_positions(AffineSymbolExpr)
        n_symbols = max(symbols, default=-1) + 1
        n_dims = max(dims, default=-1) + 1 if symbols else max(len(operands), max(dims, default=-1) + 1)
        exprs = AffineMap.get(n_dims, max(n_symbols, len(operands) - n_dims), loose.results, loose.context)
    return BoundMap.of_indices(exprs, operands)


def _role(operands: Sequence[Index], position: int, has_dims: bool) -> Hashable:
    """All that composing asks of an operand that it cannot take in."""
    operand = operands[position]
    if isinstance(operand, int):
        return operand
    is_promoted = has_dims and is_valid_symbol(operand, limit=LOOK_BACK)
    return operand.constant, operands.index(operand), is_promoted, is_only_dim(operand)


def _has_dims(exprs: AffineMap | AffineExpr) -> bool:
    return isinstance(exprs, AffineMap) or any(isinstance(node, AffineDimExpr) for node in exprs.walk())


def _composed(exprs: AffineMap | AffineExpr, operands: Sequence[Index]) -> BoundMap:
    """Tuned: a pass builds the same few sums again and again, and each is worked out once."""
    if not all(
        isinstance(each, int) or (isinstance(each, Value) and not isinstance(each.owner, _COMPOSABLE))
        for each in operands
    ):
        return composed(_bound(exprs, operands))
    operands = [each if isinstance(each, int) else as_value(each) for each in operands]
    known = exprs.context.cached(_composed, dict[Hashable, tuple[AffineMap, list[int]]])
    has_dims = exprs.context.cached((_has_dims, exprs), lambda: _has_dims(exprs))
    key = (exprs, *[_role(operands, position, has_dims) for position in range(len(operands))])
    if key not in known:
        bound = composed(_bound(exprs, operands))
        known[key] = bound.map, [operands.index(value) for value in bound.operands]
    map, positions = known[key]
    return BoundMap(map, [as_value(operands[position]) for position in positions])


def composed_apply(expr: AffineMap | AffineExpr, operands: Sequence[Index]) -> AffineApplyOp:
    """An `affine.apply` whose map takes in the numbers, the constants and the other applies among `operands`."""
    return AffineApplyOp(*_composed(expr, operands))


def folded_apply(expr: AffineMap | AffineExpr, operands: Sequence[Index]) -> Index:
    """As `composed_apply`, but a number or an existing value where that will do."""
    bound = _composed(expr, operands)
    if bound.map.n_results != 1:
        raise ValueError(f"expected a map with one result, but it has {bound.map.n_results}")
    if values := bound.constants:
        return values[0]
    operand = bound.operand_for(bound.map.results[0])
    return AffineApplyOp(*bound).result if operand is None else operand


def folded_applies(map: AffineMap, operands: Sequence[Index]) -> list[Index]:
    """`folded_apply` for each result of a map."""
    return [folded_apply(map.get_submap([position]), operands) for position in range(map.n_results)]


def _folded_extremum(kind: type[Extremum], bound: BoundMap) -> Index:
    if not bound.map.n_results:
        raise ValueError("expected at least one expression")
    parts = [bound.with_results([expr]) for expr in bound.map.results]
    if has_applied_operand(bound):
        parts = [composed(part) for part in parts]
    whole = BoundMap.concatenate([part.canonicalized() for part in parts]).canonicalized()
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
