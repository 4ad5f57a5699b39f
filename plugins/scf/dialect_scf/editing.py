"""Edits of ops with regions, which patterns, the lowering and the loop transformations share."""

from collections.abc import Sequence
from typing import TypeVar, cast

from dialect_arith import CmpIOp, CmpIPredicate
from dialect_cf import BranchOp
from dialect_scf.conditionals import ExecuteRegionOp
from dialect_scf.dialect import YieldOp
from dialect_scf.forall import ForallOp
from dialect_scf.loops import ForOp
from dialect_scf.parallel import ParallelOp
from dialect_shaping import ParallelCombiningOpInterface
from dialect_shaping.value_bounds import difference_range
from dialecta.dialects.ext import as_values
from dialecta.ir import Block, IndexType, InsertionPoint, Operation, Type, Value

_Op = TypeVar("_Op", bound=Operation)


def last_op(block: Block) -> Operation:
    """The terminator of a block that is known to have one."""
    return cast(Operation, block.last_op)


def is_empty(block: Block) -> bool:
    """Whether the block holds only its terminator."""
    return block.first_op is block.last_op


def inline_body(block: Block, before: Operation, arguments: Sequence[Value] = ()) -> list[Value]:
    """Moves the ops of a block before another op. Returns what its terminator passed on, and erases that."""
    end = last_op(block)
    block.inline_before(before, arguments)
    passed = list(end.operands)
    end.erase()
    return passed


def inline_iteration(loop: ParallelOp, counters: Sequence[Value], inits: Sequence[Value], at: Operation) -> list[Value]:
    """Moves the body of a parallel loop before `at`. Returns `inits`, each reduced with this iteration's value."""
    reduce = last_op(loop.body)
    loop.body.inline_before(at, counters)
    parts = zip(reduce.regions, inits, reduce.operands, strict=True)
    results = [inline_body(region.entry, reduce, [init, value])[0] for region, init, value in parts]
    reduce.erase()
    return results


def inline_forall_iteration(
    loop: ForallOp, counters: Sequence[Value], tensors: Sequence[Value], at: Operation
) -> list[Value]:
    """Moves the body before `at`. Returns `tensors`, with this iteration's parts written to them."""
    end, results = loop.terminator(), list(tensors)
    positions = {argument: position for position, argument in enumerate(as_values(loop.inner_iter_args))}
    writers = [writer for op in end.body if (writer := ParallelCombiningOpInterface.of(op)) is not None]
    targets = [positions[writer.updated_destinations[0]] for writer in writers]
    loop.body.inline_before(at, [*counters, *tensors])
    for writer, position in zip(writers, targets, strict=True):
        with InsertionPoint(at), writer.this_op.location:
            results[position] = writer.build_update(results[position])
    end.erase()
    return results


def continue_in_copy(loop: ForOp, start: Value) -> ForOp:
    """A copy after the loop that begins at `start` with its results, and whose own results take their place."""
    copy = loop.clone(InsertionPoint.after(loop))
    copy.lowerBound = start
    for result, later in zip(loop.results, copy.results, strict=True):
        result.replace_all_uses_with(later)
    copy.initArgs = loop.results
    return copy


def inits_of(loop: Operation) -> list[Value]:
    """The last operands of a loop, which are the first values of what it carries."""
    return loop.operands[len(loop.operands) - len(loop.results) :]


def bound_operands(loop: Operation) -> list[Value]:
    """Its other operands."""
    return loop.operands[: len(loop.operands) - len(loop.results)]


def values_used_in(op: Operation) -> list[Value]:
    """The values from outside that the op, or one inside it, uses."""
    ops = list(op.walk())
    inside = {block for inner in ops for region in inner.regions for block in region}
    return list(dict.fromkeys([value for inner in ops for value in inner.operands if value.parent_block not in inside]))


def build_is_below(loop: ForOp, counter: Value) -> Value:
    """Whether the loop goes on at that counter."""
    return CmpIOp(CmpIPredicate.ult if loop.unsignedCmp else CmpIPredicate.slt, counter, loop.upperBound).result


def is_sure_to_run(loop: ForOp) -> bool:
    """Whether the loop is known to have an iteration."""
    count = loop.static_trip_count
    if count is None and isinstance(loop.step.type, IndexType) and not loop.unsignedCmp:
        count = difference_range(loop.upperBound, loop.lowerBound)[0]
    return count is not None and count > 0


def with_result_types(op: _Op, types: Sequence[Type]) -> _Op:
    """A new op just before `op`, with its operands and attributes, that has taken over its blocks."""
    attributes, count = dict(op.attributes.items()), len(op.regions)
    new = Operation.create(op.OPERATION_NAME, types, op.operands, attributes, None, count, ip=InsertionPoint(op))
    for source, target in zip(op.regions, new.regions, strict=True):
        source.move_blocks_to(target)
    return cast(_Op, new)


def replace_yield(block: Block, values: Sequence[Value]) -> None:
    old = last_op(block)
    YieldOp(values, loc=old.location, ip=InsertionPoint(old))
    old.erase()


def redirect_yield(end: Operation, target: Block) -> None:
    """Replaces a yield with a branch that passes the same values."""
    BranchOp(end.operands, target, loc=end.location, ip=InsertionPoint(end))
    end.erase()


def flatten_region(op: ExecuteRegionOp, head: Block, tail: Block) -> list[Value]:
    """Moves the op's blocks between the halves of its own, which was split before it. Returns what replaces it."""
    BranchOp([], op.region.entry, ip=InsertionPoint(head))
    for block in op.region:
        if isinstance(block.last_op, YieldOp):
            redirect_yield(block.last_op, tail)
    op.region.move_blocks_to(head.region, tail)
    return [tail.add_argument(result.type, op.location) for result in op.results]
