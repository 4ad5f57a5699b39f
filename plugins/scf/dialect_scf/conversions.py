"""Turns one kind of loop into another. Each function raises `ValueError`, before any change, if it cannot."""

from collections.abc import Sequence

from dialect_arith import AddIOp
from dialect_scf.editing import build_is_below, inline_forall_iteration, inline_iteration, last_op
from dialect_scf.forall import ForallOp
from dialect_scf.loops import ConditionOp, ForOp, WhileOp
from dialect_scf.nests import LoopNest, build_loop_nest, build_parallel
from dialect_scf.parallel import ParallelOp
from dialect_scf.stack import release_stack_at_end
from dialect_shaping import index_value
from dialecta.ir import InsertionPoint, Operation, Value
from dialecta.rewrite import BeforeOp


def _bound_values(loop: ForallOp | ParallelOp) -> list[list[Value]]:
    """The lower bounds, the upper bounds and the steps."""
    bounds = loop.loop_bounds
    return [[index_value(dimension[part]) for dimension in bounds] for part in range(3)]


def move_into_nest(op: ForallOp | ParallelOp) -> LoopNest:
    """Builds an `scf.for` for each dimension, and moves the body there. What is left of the op must be replaced."""

    def fill(counters: Sequence[Value], carried: Sequence[Value], end: Operation) -> list[Value]:
        if isinstance(op, ForallOp):
            return inline_forall_iteration(op, counters, carried, end)
        return inline_iteration(op, counters, carried, end)

    inits = list(op.outputs if isinstance(op, ForallOp) else op.initVals)
    lower, upper, steps = _bound_values(op)
    if not steps:
        release_stack_at_end(op.body)
        return LoopNest([], fill([], inits, op))
    nest = build_loop_nest(lower, upper, steps, inits)
    end = last_op(nest.loops[-1].body)
    end.set_operands(fill([loop.induction_variable for loop in nest.loops], nest.loops[-1].inner_iter_args, end))
    return nest


def make_sequential(op: ForallOp | ParallelOp) -> list[ForOp]:
    """Replaces the loop with an `scf.for` for each dimension. They carry the shared tensors or the reductions."""
    with BeforeOp(op):
        loops, results = move_into_nest(op)
    op.replace_with(results)
    return loops


def forall_to_parallel(op: ForallOp) -> ParallelOp:
    """For a loop on buffers."""
    if op.outputs:
        raise ValueError("only fully bufferized scf.forall ops can be lowered to scf.parallel")
    if not op.rank:
        raise ValueError("an scf.parallel needs at least one dimension")
    with BeforeOp(op):
        lower, upper, steps = _bound_values(op)
        loop = build_parallel(lower, upper, steps)
    inline_forall_iteration(op, loop.body.arguments, [], last_op(loop.body))
    if op.mapping is not None:
        loop.attributes["mapping"] = op.mapping
    op.erase()
    return loop


def for_to_while(op: ForOp) -> WhileOp:
    """The counter becomes the first of the carried values."""
    inits, body = [op.lowerBound, *op.initArgs], op.body
    types = [value.type for value in inits]
    with BeforeOp(op):
        release_stack_at_end(body)
        loop = WhileOp(types, inits)
        test = loop.before.blocks.append(*types)
        with InsertionPoint(test):
            ConditionOp(build_is_below(op, test.arguments[0]), test.arguments)
        following = AddIOp(op.induction_variable, op.step, ip=InsertionPoint.at_block_begin(body))
    last_op(body).set_operands([following.result, *last_op(body).operands])
    op.region.move_blocks_to(loop.after)
    for name, value in op.discardable_attributes.items():
        loop.attributes[name] = value
    op.replace_with(loop.results[1:])
    return loop
