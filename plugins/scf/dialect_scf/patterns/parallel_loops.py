"""Canonicalizations of `scf.parallel`."""

from collections.abc import Iterable, Sequence

from dialect_builtin.passes.inline_stack import needs_its_scope
from dialect_scf.editing import inline_iteration
from dialect_scf.parallel import ParallelOp
from dialect_scf.trip_counts import trip_count
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import Value


def _loop_over(bounds: Iterable[Sequence[Value]], inits: Sequence[Value]) -> ParallelOp:
    lower, upper, steps = zip(*bounds, strict=True)
    return ParallelOp([value.type for value in inits], lower, upper, steps, inits)


@pattern
def drop_trivial_parallel_dimensions(op: ParallelOp) -> Rewritten:
    """A dimension with no iteration → the initial values. One with a single iteration → its lower bound"""
    bounds = op.loop_bounds
    counts = [trip_count(*dimension) for dimension in bounds]
    if 0 in counts:
        return list(op.initVals)
    single = [index for index, count in enumerate(counts) if count == 1]
    if not single:
        return None
    if len(single) == len(bounds):
        return None if needs_its_scope(op.body) else inline_iteration(op, op.lowerBound, op.initVals, op)
    for index in single:
        op.body.arguments[index].replace_all_uses_with(bounds[index][0])
    op.body.erase_arguments(single)
    loop = _loop_over([dimension for index, dimension in enumerate(bounds) if index not in single], op.initVals)
    op.region.move_blocks_to(loop.region)
    return loop


@pattern
def merge_nested_parallel_loops(op: ParallelOp) -> Rewritten:
    """parallel (i) { parallel (j) x } → parallel (i, j) x, if neither reduces and j's bounds do not depend on i"""
    outer = op.body
    inner = outer.first_op
    if not isinstance(inner, ParallelOp) or inner.next_op is not outer.last_op or op.results or inner.results:
        return None
    if any(value.owner is outer for value in inner.operands):
        return None
    loop = _loop_over([*op.loop_bounds, *inner.loop_bounds], [])
    body, rank = loop.region.blocks.append(*loop.step.types), len(outer.arguments)
    for old, new in zip(outer.arguments, body.arguments, strict=False):
        old.replace_all_uses_with(new)
    inner.body.merge_into(body, body.arguments[rank:])
    return loop
