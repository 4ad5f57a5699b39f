"""Loop unrolling."""

from collections.abc import Callable
from typing import NamedTuple

from dialect_arith import AddIOp, DivUIOp, MaxSIOp, MaxUIOp, MulIOp, RemSIOp, RemUIOp, SubIOp, constant
from dialect_builtin.passes.inline_stack import needs_its_scope
from dialect_scf.editing import continue_in_copy, inline_body, is_empty, last_op
from dialect_scf.loops import ForOp
from dialect_scf.trip_counts import known_integer
from dialecta.dialects import ext
from dialecta.ir import Block, InsertionPoint, IntegerType, Operation, Value

MAX_UNROLLED_OPS = 1 << 22


class UnrollableOpInterface(ext.OpInterface):
    """A loop of another dialect that `transform.loop.unroll` applies to."""

    def unroll(self, factor: int) -> None:
        """Raises `ValueError`, before any change, if the loop cannot be unrolled."""
        raise NotImplementedError


class UnrolledLoops(NamedTuple):
    """Each is None if there is no such loop: it was not needed, or its single iteration took its place."""

    main: ForOp | None
    epilogue: ForOp | None


def promote_if_single_iteration(loop: ForOp) -> ForOp | None:
    """Replaces a loop that runs exactly once with its body. Returns the loop if it stays."""
    if loop.static_trip_count != 1 or needs_its_scope(loop.body):
        return loop
    loop.replace_with(inline_body(loop.body, loop, [loop.lowerBound, *loop.initArgs]))
    return None


def _check_fits(loop: ForOp, step: int) -> None:
    type = loop.step.type
    if step >> (type.width if isinstance(type, IntegerType) else 64) - (not loop.unsignedCmp):
        raise ValueError(f"the step of the unrolled loop does not fit '{type}'")


def _dynamic_split(loop: ForOp, factor: int) -> tuple[Value, Value]:
    """Builds the counter's value after the last whole group of iterations, and the step of a group."""
    lower, upper, step, type = loop.lowerBound, loop.upperBound, loop.step, loop.step.type
    # The distance of an empty loop is negative. Only signed arithmetic on a step of one gets away with that.
    is_simple = known_integer(step) == 1 and not loop.unsignedCmp and not isinstance(type, IntegerType)
    if not is_simple:
        upper = (MaxUIOp if loop.unsignedCmp else MaxSIOp)(upper, lower).result
    distance = SubIOp(upper, lower)
    count = DivUIOp(AddIOp(distance, SubIOp(step, constant(type, 1))), step)
    group = constant(type, factor)
    whole = SubIOp(count, (RemSIOp if is_simple else RemUIOp)(count, group))
    return AddIOp(lower, MulIOp(whole, step)).result, MulIOp(step, group).result


def _repeat_body(loop: ForOp, factor: int, step: Value) -> None:
    counter, end = loop.induction_variable, last_op(loop.body)
    originals: list[Operation] = loop.body.operations[:-1]
    carried = yielded = list(end.operands)
    with InsertionPoint(end):
        for copy in range(1, factor):
            mapping = dict[Value, Value](zip(loop.inner_iter_args, carried, strict=True))
            if counter.has_uses:
                mapping[counter] = AddIOp(counter, MulIOp(step, constant(step.type, copy))).result
            for original in originals:
                original.clone(mapping=mapping)
            carried = [mapping.get(value, value) for value in yielded]
    end.set_operands(carried)


def unroll_by_factor(loop: ForOp, factor: int, rearrange: Callable[[Block], None] = lambda _: None) -> UnrolledLoops:
    """Makes each iteration do the work of `factor`. What is left over runs in a second loop, the epilogue.

    `rearrange` is given the body once it holds the copies.
    Raises `ValueError`, before any change, if the new step does not fit its type or the body would grow too large.
    """
    if factor < 1:
        raise ValueError(f"the unroll factor must be positive, but is {factor}")
    count, step, type = loop.static_trip_count, loop.step, loop.step.type
    if is_empty(loop.body):
        return UnrolledLoops(loop, None)
    if factor == 1 and count is not None:
        return UnrolledLoops(promote_if_single_iteration(loop), None)
    if factor * sum(1 for _ in loop.walk()) > MAX_UNROLLED_OPS:
        raise ValueError(f"the unrolled loop would have more than {MAX_UNROLLED_OPS} ops")
    lower, upper, stride = (known_integer(value, loop.unsignedCmp) for value in loop.loop_bounds[0])
    if stride is not None and stride <= 0:
        raise ValueError("the step is not positive")
    _check_fits(loop, factor * (stride or 1))
    with loop.location, InsertionPoint(loop):
        if count is None or lower is None or upper is None or stride is None:
            split, long_step = _dynamic_split(loop, factor)
        else:
            stop = lower + (count - count % factor) * stride
            split = constant(type, stop) if stop < upper else loop.upperBound
            long_step = constant(type, stride * factor)
        epilogue = None if split is loop.upperBound else promote_if_single_iteration(continue_in_copy(loop, split))
        loop.upperBound, loop.step = split, long_step
        _repeat_body(loop, factor, step)
        rearrange(loop.body)
    return UnrolledLoops(promote_if_single_iteration(loop), epilogue)
