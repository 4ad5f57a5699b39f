"""Builders of whole loop nests."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from dialect_scf.dialect import YieldOp
from dialect_scf.loops import ForOp
from dialect_scf.parallel import ParallelOp, ReduceOp
from dialecta.dialects.ext import ValueLike, as_values
from dialecta.ir import InsertionPoint, Value


class LoopNest(NamedTuple):
    """Nested loops, and the values that the nest gives."""

    loops: list[ForOp]
    """Outermost first."""
    results: list[Value]


def build_loop_nest(
    lower_bounds: Sequence[ValueLike],
    upper_bounds: Sequence[ValueLike],
    steps: Sequence[ValueLike],
    iter_args: Iterable[ValueLike] = (),
    body: Callable[[list[Value], list[Value]], Iterable[ValueLike] | None] | None = None,
) -> LoopNest:
    """Builds one `scf.for` for each bound, at the current insertion point, with all their terminators.

    `body(induction_variables, iter_args)` fills the innermost loop and returns the values to carry on. Without it,
    they are carried on unchanged. With no bounds, it runs in place.
    """
    loops: list[ForOp] = []
    point, carried = InsertionPoint.current, as_values(iter_args)
    for lower, upper, step in list(zip(lower_bounds, upper_bounds, steps, strict=True)):
        loop = ForOp(lower, upper, step, carried, ip=point)
        if loops:
            YieldOp(loop.results, ip=point)
        loops.append(loop)
        point, carried = InsertionPoint(loop.body), as_values(loop.inner_iter_args)
    with point:
        returned = carried if body is None else body([loop.induction_variable for loop in loops], carried)
        yielded = [] if returned is None else as_values(returned)
        if len(yielded) != len(carried):
            raise ValueError(f"the loops carry {len(carried)} values, but their body returned {len(yielded)}")
        if loops:
            YieldOp(yielded)
    return LoopNest(loops, list(loops[0].results) if loops else yielded)


def build_parallel(
    lower_bounds: Sequence[ValueLike],
    upper_bounds: Sequence[ValueLike],
    steps: Sequence[ValueLike],
    body: Callable[[list[Value]], object] | None = None,
) -> ParallelOp:
    """Builds an `scf.parallel` without reductions, with its terminator. `body(induction_variables)` fills it."""
    loop = ParallelOp([], lower_bounds, upper_bounds, steps, [])
    block = loop.region.blocks.append(*loop.step.types)
    with InsertionPoint(block):
        if body is not None:
            body(list(block.arguments))
        ReduceOp([], num_reductions=0)  # type: ignore[call-arg]
    return loop
