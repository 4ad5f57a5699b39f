"""Turns a perfect nest of loops into one loop. It needs dialect-affine."""

import math
from collections.abc import Sequence
from typing import Any

import dialect_arith as arith
from dialect_affine import (
    AffineApplyOp,
    AffineDelinearizeIndexOp,
    AffineForOp,
    BoundMap,
    composed,
    folded_apply,
    folded_max,
)
from dialect_affine.value_bounds import sums_of
from dialect_scf.editing import bound_operands, inits_of, inline_body, last_op
from dialect_scf.loops import ForOp
from dialect_shaping import index_value
from dialect_shaping.value_bounds import Facts, is_at_most
from dialecta.dialects.ext import Index
from dialecta.ir import AffineExpr, AffineMap, IndexType, InsertionPoint, IntegerType, Value
from dialecta.rewrite import BeforeOp


def _only_inner_loop(loop: Any) -> Any:
    first = loop.body.first_op
    return first if type(first) is type(loop) and first.next_op is loop.body.last_op else None


def _passes_values_through(outer: Any, inner: Any) -> bool:
    carried = list(outer.inner_iter_args)
    is_passed = inits_of(inner) == carried and list(last_op(outer.body).operands) == list(inner.results)
    return is_passed and all(value.has_one_use for value in carried)


def _can_count(loop: ForOp | AffineForOp) -> bool:
    if isinstance(loop, AffineForOp):
        return loop.lower_bound.constants == [0] and loop.step.value == 1 and loop.upper_bound.map.n_results == 1
    is_index = isinstance(loop.step.type, IndexType) and not loop.unsignedCmp
    return loop.static_trip_count != 0 and (is_index or loop.static_trip_count is not None)


def _can_coalesce(band: Sequence[Any]) -> bool:
    """Given that the band without its first loop can be."""
    outer, inner = band[:2]
    if not (_can_count(outer) and _can_count(inner) and _passes_values_through(outer, inner)):
        return False
    if any(value.owner is outer.body for loop in band[1:] for value in bound_operands(loop)):
        return False
    if isinstance(outer, AffineForOp):
        # The product of two negative counts would be positive.
        facts = Facts()
        return sum(not facts.is_at_most(0, sums_of(loop.upper_bound, facts)[0]) for loop in band) < 2
    type, total = outer.step.type, math.prod([loop.static_trip_count or 1 for loop in band])
    is_alike = type == inner.step.type and outer.unsignedCmp == inner.unsignedCmp
    return is_alike and total < 1 << (type.width if isinstance(type, IntegerType) else 64) - 1


def _trip_counts(band: Sequence[ForOp]) -> list[Index]:
    """At most one of them is negative, so that their product is not positive if any loop is empty."""
    lower, upper, step = map(AffineExpr.get_symbol, range(3))
    count, counts, has_negative = (upper - lower).ceil_div(step), list[Index](), False
    for loop in band:
        may_be_negative = not is_at_most(loop.lowerBound, loop.upperBound)
        if may_be_negative and has_negative:
            counts.append(folded_max(AffineMap.get(0, 3, [count, AffineExpr.get_constant(0)]), loop.loop_bounds[0]))
        else:
            counts.append(folded_apply(AffineMap.get(0, 3, [count]), loop.loop_bounds[0]))
        has_negative |= may_be_negative
    return counts


def _index_counters(band: Sequence[ForOp], flat: Value) -> tuple[Value, list[Value]]:
    counts, total = _trip_counts(band), AffineExpr.get_constant(1)
    product = math.prod(map(AffineExpr.get_symbol, range(len(band))), start=total)
    upper = index_value(folded_apply(AffineMap.get(0, len(band), [product]), counts))
    start, step = map(AffineExpr.get_symbol, range(2))
    scaled = AffineMap.get(1, 2, [AffineExpr.get_dim(0) * step + start])
    with InsertionPoint.at_block_begin(band[0].body):
        digits = AffineDelinearizeIndexOp.with_basis(flat, counts).results
        pairs = zip(digits, band, strict=True)
        return upper, [index_value(folded_apply(scaled, [digit, loop.lowerBound, loop.step])) for digit, loop in pairs]


def _integer_counters(band: Sequence[ForOp], flat: Value) -> tuple[Value, list[Value]]:
    counts, counters = [loop.static_trip_count or 0 for loop in band], list[Value]()
    upper = arith.constant(flat.type, math.prod(counts))
    with InsertionPoint.at_block_begin(band[0].body):
        for loop, count in zip(reversed(band), reversed(counts), strict=True):
            digit = flat
            if loop is not band[0]:
                size = arith.constant(flat.type, count)
                digit, flat = arith.RemSIOp(flat, size).result, arith.DivSIOp(flat, size).result
            counters.insert(0, arith.AddIOp(arith.MulIOp(digit, loop.step), loop.lowerBound).result)
    return upper, counters


def _widen_scf(band: Sequence[ForOp]) -> list[Value]:
    outer, flat = band[0], band[0].induction_variable
    is_index = isinstance(flat.type, IndexType) and not outer.unsignedCmp
    upper, counters = (_index_counters if is_index else _integer_counters)(band, flat)
    outer.lowerBound, outer.upperBound, outer.step = arith.constant(flat.type, 0), upper, arith.constant(flat.type, 1)
    return counters


def _widen_affine(band: Sequence[AffineForOp]) -> list[Value]:
    outer = band[0]
    counts = [folded_apply(*loop.upper_bound) for loop in band]
    product = math.prod(map(AffineExpr.get_symbol, range(len(band))), start=AffineExpr.get_constant(1))
    outer.upperBoundMap, outer.upperBoundOperands = composed(
        BoundMap.of_indices(AffineMap.get(0, len(band), [product]), counts)
    )
    rest, size = AffineExpr.get_dim(0), AffineExpr.get_symbol(0)
    counters: list[Value] = [outer.induction_variable]
    with InsertionPoint.at_block_begin(outer.body):
        for count in counts[:0:-1]:
            maps = [AffineMap.get(1, 1, [expr]) for expr in (rest // size, rest % size)]
            counters[:1] = [AffineApplyOp(*BoundMap.of_indices(map, [counters[0], count])).result for map in maps]
    return counters


def _coalesce_band(band: Sequence[Any]) -> None:
    outer = band[0]
    uses = list(outer.induction_variable.uses)
    with BeforeOp(outer):
        counters = _widen_scf(band) if isinstance(outer, ForOp) else _widen_affine(band)
    for use in uses:
        use.set(counters[0])
    for loop, counter in zip(band[1:], counters[1:], strict=True):
        loop.replace_with(inline_body(loop.body, loop, [counter, *inits_of(loop)]))


def coalesce(loop: ForOp | AffineForOp) -> None:
    """Makes one loop of each run of perfectly nested loops, from this one down, whose bounds are independent.

    The given loop stays the outermost. Raises `ValueError`, before any change, if there is no such run.
    """
    nest = [loop]
    while (inner := _only_inner_loop(nest[-1])) is not None:
        nest.append(inner)
    bands = [[nest.pop()]]
    for outer in reversed(nest):
        if _can_coalesce([outer, *bands[-1]]):
            bands[-1].insert(0, outer)
        else:
            bands.append([outer])
    if all(len(band) == 1 for band in bands):
        raise ValueError("there is no perfect nest of loops with independent bounds")
    for band in [band for band in bands if len(band) > 1]:
        _coalesce_band(band)
