"""Splits the first or the last iteration off a loop. It needs dialect-affine.

Each function raises `ValueError`, before any change, if there is nothing to split off.
"""

import dialect_arith as arith
from dialect_affine import BoundMap, composed, folded_apply, folded_max, folded_min, is_only_dim
from dialect_affine.arithmetic_ops import Extremum
from dialect_affine.extrema import simplify_extremum
from dialect_scf.editing import continue_in_copy, is_sure_to_run
from dialect_scf.loops import ForOp
from dialect_scf.trip_counts import known_integer
from dialect_shaping import index_value
from dialect_shaping.value_bounds import Facts, is_at_most
from dialecta.ir import AffineExpr, AffineMap, IndexType, Value
from dialecta.rewrite import BeforeOp


def _is_affine(loop: ForOp) -> bool:
    """Whether affine maps can compute with its bounds."""
    return isinstance(loop.step.type, IndexType) and not loop.unsignedCmp and not is_only_dim(loop.step)


def _symbols(loop: ForOp) -> list[AffineExpr]:
    return [AffineExpr.get_symbol(position, loop.context) for position in range(3)]


def _divides_evenly(loop: ForOp) -> bool:
    lower, upper, step = (known_integer(value, loop.unsignedCmp) for value in loop.loop_bounds[0])
    if loop.static_trip_count == 0 or step == 1:
        return True
    if lower is not None and upper is not None and step is not None:
        return (upper - lower) % step == 0
    if not _is_affine(loop):
        return False
    start, stop, stride = _symbols(loop)
    return composed(BoundMap.of(AffineMap.get(0, 3, [(stop - start) % stride]), loop.loop_bounds[0])).constants == [0]


def _end_of_whole_steps(loop: ForOp) -> Value:
    """The lower bound, if the loop is empty."""
    lower, upper, step = loop.loop_bounds[0]
    if (count := loop.static_trip_count) is not None and (start := known_integer(lower, loop.unsignedCmp)) is not None:
        return arith.constant(step.type, start + (count - 1) * (known_integer(step, loop.unsignedCmp) or 0))
    if not _is_affine(loop):
        upper = (arith.MaxUIOp if loop.unsignedCmp else arith.MaxSIOp)(lower, upper).result
        return arith.SubIOp(upper, arith.RemUIOp(arith.SubIOp(upper, lower), step)).result
    first, last, stride = _symbols(loop)
    end = last - (last - first) % stride
    if is_at_most(lower, upper):
        return index_value(folded_apply(AffineMap.get(0, 3, [end]), [lower, upper, step]))
    return index_value(folded_max(AffineMap.get(0, 3, [end, first]), [lower, upper, step]))


def _simplify_extrema(loop: ForOp, upper: Value, *, is_partial: bool) -> None:
    def assume(facts: Facts) -> None:
        left = facts.of(upper) - facts.of(loop.induction_variable)
        facts.ordered(*((1, left, facts.of(loop.step) - 1) if is_partial else (1, loop.step, left)))

    # The users of the counter, directly or through other index arithmetic.
    reached = dict.fromkeys(loop.induction_variable.users)
    pending = list(reached)
    while pending:
        op = pending.pop()
        if len(op.results) == 1 and isinstance(op.result.type, IndexType) and not op.regions:
            fresh = [user for user in op.result.users if user not in reached]
            reached.update(dict.fromkeys(fresh))
            pending += fresh
    for op in reached:
        if isinstance(op, Extremum):
            simplify_extremum(op, assume)


def peel_last_iteration(loop: ForOp) -> ForOp:
    """Leaves the loop the iterations that have a whole step before the upper bound. Returns a loop for the other one.

    In both, an `affine.min` such as the size of a tile is replaced by what it is now known to be.
    """
    if _divides_evenly(loop):
        raise ValueError("the step divides the range of the loop")
    upper = loop.upperBound
    with BeforeOp(loop):
        split = _end_of_whole_steps(loop)
    partial = continue_in_copy(loop, split)
    loop.upperBound = split
    if _is_affine(loop):
        _simplify_extrema(loop, upper, is_partial=False)
        _simplify_extrema(partial, upper, is_partial=True)
    return partial


def peel_first_iteration(loop: ForOp) -> ForOp:
    """Returns a new loop, in front of this one, that runs the first iteration if there is one."""
    if loop.static_trip_count in (0, 1):
        raise ValueError("the loop has no second iteration")
    lower, upper, step = loop.loop_bounds[0]
    with BeforeOp(loop):
        if _is_affine(loop):
            start, stop, stride = _symbols(loop)
            ends = [start + stride] if is_sure_to_run(loop) else [start + stride, stop]
            build = folded_apply if len(ends) == 1 else folded_min
            split = index_value(build(AffineMap.get(0, 3, ends), [lower, upper, step]))
        else:
            split = (arith.MinUIOp if loop.unsignedCmp else arith.MinSIOp)(arith.AddIOp(lower, step), upper).result
        first = loop.clone()
    first.upperBound = loop.lowerBound = split
    loop.initArgs = first.results
    return first
