"""Canonicalizations of the ops that hold one map."""

from dialect_affine.arithmetic_ops import AffineApplyOp, AffineMaxOp, AffineMinOp
from dialect_affine.bound_maps import BoundMap
from dialect_affine.composition import composed, improved, is_composable
from dialect_affine.memory_ops import (
    AffineLoadOp,
    AffinePrefetchOp,
    AffineStoreOp,
    AffineVectorLoadOp,
    AffineVectorStoreOp,
)
from dialect_affine.ranges import has_division, linear_form, with_simpler_divisions
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import AffineExpr, AffineMapAttr, Operation

_MAX_MERGED_RESULTS = 32  # each op of a chain would otherwise take the results of all before it


def _simplest(bound: BoundMap) -> BoundMap:
    return improved(bound, lambda old: with_simpler_divisions(composed(old).canonicalized()))


def _simplified(bound: BoundMap) -> BoundMap | None:
    simpler = _simplest(bound) if has_division(bound.map) or is_composable(bound) else bound.remembered(_simplest)
    return None if simpler == bound else simpler


@pattern
def apply_single_result(op: AffineMinOp | AffineMaxOp) -> Rewritten:
    """min(a) → a"""
    return AffineApplyOp(*op.bound_map) if op.map.value.n_results == 1 else None


@pattern
def drop_repeated_results(op: AffineMinOp | AffineMaxOp) -> Rewritten:
    """min(a, b, a) → min(a, b)"""
    distinct = dict.fromkeys(op.map.value.results)
    return type(op)(*op.bound_map.with_results(distinct)) if len(distinct) < op.map.value.n_results else None


@pattern
def merge_nested_extrema(op: AffineMinOp | AffineMaxOp) -> Rewritten:
    """min(a, min(b, c)) → min(a, b, c)"""
    bound, kept, nested = op.bound_map, [], []
    for expr in bound.map.results:
        operand = bound.operand_for(expr)
        maker = None if operand is None else operand.owner
        if isinstance(maker, type(op)) and not _may_be_cyclic(maker, op):
            nested.append(maker.bound_map)
        else:
            kept.append(expr)
    if not nested or len(kept) + sum([part.map.n_results for part in nested]) > _MAX_MERGED_RESULTS:
        return None
    return type(op)(*BoundMap.concatenate([bound.with_results(kept), *nested]))


def _may_be_cyclic(maker: Operation, user: Operation) -> bool:
    """In a graph region, an op may use itself or a later one."""
    return maker.block is user.block and not maker.is_before_in_block(user)


@pattern
def simplify_map(op: AffineApplyOp | AffineMinOp | AffineMaxOp) -> Rewritten:
    """f(apply g(x)) → (f ∘ g)(x), simplified"""
    simpler = _simplified(op.bound_map)
    return None if simpler is None else type(op)(*simpler)


@pattern
def sort_results(op: AffineMinOp | AffineMaxOp) -> Rewritten:
    """min(d0, 4) → min(4, d0): linear results stand in the order of their coefficients"""
    bound, map = op.bound_map, op.map.value
    inputs = [AffineExpr.get_dim(at, op.context) for at in range(map.n_dims)]
    symbols = [AffineExpr.get_symbol(at, op.context) for at in range(map.n_symbols)]
    keys = {}
    for expr in map.results:
        if (form := linear_form(expr)) is None:
            return None
        keys[expr] = [form.get(term, 0) for term in (*inputs, *symbols, None)]
    ordered = sorted(map.results, key=keys.__getitem__)
    return None if ordered == map.results else type(op)(*bound.with_results(ordered).simplified())


@pattern
def simplify_subscript(
    op: AffineLoadOp | AffineStoreOp | AffineVectorLoadOp | AffineVectorStoreOp | AffinePrefetchOp,
) -> Rewritten:
    """m[apply f(x)] → m[f(x)], simplified"""
    simpler = _simplified(op.bound_map)
    if simpler is None:
        return None
    attributes = {name: value for name, value in op.attributes.items() if name not in op.discardable_attributes}
    operands = op.operands[: op.memref_position + 1] + simpler.operands
    return Operation.create(
        op.OPERATION_NAME, op.results.types, operands, {**attributes, "map": AffineMapAttr.get(simpler.map)}
    )
