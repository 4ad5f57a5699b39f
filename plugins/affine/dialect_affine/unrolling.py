"""Unrolls `affine.for`."""

from collections.abc import Callable

from dialect_affine.arithmetic_ops import AffineApplyOp
from dialect_affine.bound_maps import BoundMap, constant_of
from dialect_affine.composition import composed
from dialect_affine.loops import AffineForOp
from dialect_arith import constant
from dialect_builtin.passes.inline_stack import needs_its_scope
from dialecta.dialects.ext import IsolatedFromAbove
from dialecta.ir import AffineExpr, AffineMap, Block, InsertionPoint, Value

_MAX_UNROLLED_OPS = 1 << 22


def _start_and_counts(loop: AffineForOp) -> BoundMap | None:
    """The lower bound, if it is one expression, and then the trip count that each upper bound allows."""
    if loop.lower_bound.map.n_results != 1:
        return None
    both = BoundMap.concatenate([loop.lower_bound, loop.upper_bound])
    start, *stops = both.map.results
    return composed(both.with_results([start, *[(stop - start).ceil_div(loop.step.value) for stop in stops]]))


def _known_count(bounds: BoundMap | None) -> int | None:
    counts = None if bounds is None else bounds.with_results(bounds.map.results[1:]).constants
    return None if counts is None else max(min(counts), 0)


def known_trip_count(loop: AffineForOp) -> int | None:
    """How often the body runs, if the bounds are a constant apart."""
    return _known_count(_start_and_counts(loop))


def _start_value(loop: AffineForOp) -> Value:
    lower = loop.lower_bound
    if (start := constant_of(lower.map.results[0])) is None:
        is_operand = lower.map.is_identity and not lower.symbols
        return lower.operands[0] if is_operand else AffineApplyOp(*lower, ip=InsertionPoint(loop)).result
    region = loop.block.region
    while not region.owner.has_trait(IsolatedFromAbove) and region.parent_region is not None:
        region = region.parent_region
    with InsertionPoint.at_block_begin(region.entry):
        return constant(loop.induction_variable.type, start)


def promote_if_single_iteration(loop: AffineForOp) -> None:
    """Replaces a loop that runs exactly once with its body."""
    if known_trip_count(loop) != 1 or needs_its_scope(loop.body):
        return
    counter, end = loop.induction_variable, loop.body.terminator
    with loop.location:
        start = _start_value(loop) if counter.has_uses else counter
    loop.body.inline_before(loop, [start, *loop.inits])
    loop.replace_with(end.operands)
    end.erase()


def _split_off_remainder(loop: AffineForOp, bounds: BoundMap, factor: int) -> None:
    """Moves the iterations after the last whole group to a second loop."""
    start, count = bounds.map.results
    split = start + (count - count % factor) * loop.step.value
    rest = loop.clone(InsertionPoint.after(loop))
    for result, later in zip(loop.results, rest.results, strict=True):
        result.replace_all_uses_with(later)
    rest.inits = loop.results
    # The count of an empty loop is negative, which puts the split before its start.
    starts = [split] if constant_of(count) is not None else [split, start]
    rest.lowerBoundMap, rest.lowerBoundOperands = composed(bounds.with_results(starts))
    loop.upperBoundMap, loop.upperBoundOperands = composed(bounds.with_results([split]))
    promote_if_single_iteration(rest)


def _repeat_body(loop: AffineForOp, factor: int) -> None:
    *originals, end = loop.body
    counter, step = loop.induction_variable, loop.step.value
    carried = yielded = list(end.operands)
    with InsertionPoint(end), counter.location:
        for copy in range(1, factor):
            mapping = dict[Value, Value](zip(loop.inner_iter_args, carried, strict=True))
            if counter.has_uses:
                shifted = AffineMap.get(1, 0, [AffineExpr.get_dim(0, loop.context) + copy * step])
                mapping[counter] = AffineApplyOp(shifted, [counter]).result
            for original in originals:
                original.clone(mapping=mapping)
            carried = [mapping.get(value, value) for value in yielded]
    end.set_operands(carried)
    loop.step = step * factor


def unroll_by_factor(loop: AffineForOp, factor: int, rearrange: Callable[[Block], None] = lambda _: None) -> None:
    """Makes each iteration do the work of `factor`. `rearrange` is given the body once it holds the copies.

    Raises `ValueError`, before any change, if that cannot be.
    """
    if factor < 1 or not 0 < loop.step.value * factor < 1 << 63:
        raise ValueError("the step of the unrolled loop must be a positive index")
    if any(loop.is_ancestor_of(user) for result in loop.results for user in result.users):
        raise ValueError("the loop uses its own result")
    if factor == 1:
        promote_if_single_iteration(loop)
    if factor == 1 or loop.body.first_op is loop.body.last_op:
        return
    bounds = _start_and_counts(loop)
    if (count := _known_count(bounds)) is not None and count < factor:
        raise ValueError(f"the loop has fewer than {factor} iterations")
    if factor * sum(1 for _ in loop.walk()) > _MAX_UNROLLED_OPS:
        raise ValueError(f"the unrolled loop would have more than {_MAX_UNROLLED_OPS} ops")
    if bounds is None or any(expr.largest_known_divisor % factor for expr in bounds.map.results[1:]):
        if bounds is None or bounds.map.n_results != 2:
            raise ValueError("a loop with a minimum or a maximum for a bound cannot have iterations left over")
        _split_off_remainder(loop, bounds, factor)
    _repeat_body(loop, factor)
    rearrange(loop.body)
    promote_if_single_iteration(loop)


def unroll_fully(loop: AffineForOp) -> None:
    """Replaces the loop with its iterations. Raises `ValueError`, before any change, if their number is not known."""
    count = known_trip_count(loop)
    if count is None:
        raise ValueError("the number of iterations is not known")
    if count:
        unroll_by_factor(loop, count)
