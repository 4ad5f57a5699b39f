"""Merges loops that have the same bounds. It needs dialect-affine and dialect-memref.

Each function raises `ValueError`, before any change, if it cannot apply or might change a result.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import TypeVar, cast

from dialect_affine import AffineForOp, unrolling as affine_unrolling
from dialect_scf.dependences import accesses_of, conflicts, stay_in_iteration
from dialect_scf.editing import bound_operands, inits_of, last_op, values_used_in
from dialect_scf.forall import ForallOp
from dialect_scf.loops import ForOp
from dialect_scf.unrolling import unroll_by_factor
from dialect_shaping import same_indices
from dialecta.ir import Block, DenseI32ArrayAttr, InsertionPoint, Operation

_Loop = TypeVar("_Loop", bound=ForOp | ForallOp | AffineForOp)
_SEGMENTS = "operandSegmentSizes"


def _merged(first: _Loop, second: _Loop, *, at: _Loop, swaps_bodies: bool = False) -> _Loop:
    """One loop, in the place of `at`, with the carried values and the bodies of both."""
    inits = [*inits_of(first), *inits_of(second)]
    attributes = {name: value for name, value in at.attributes.items() if name not in at.discardable_attributes}
    if _SEGMENTS in attributes:
        attributes[_SEGMENTS] = DenseI32ArrayAttr.get(
            [*DenseI32ArrayAttr(attributes[_SEGMENTS]).values[:-1], len(inits)]
        )
    types, operands = [init.type for init in inits], [*bound_operands(at), *inits]
    loop = Operation.create(
        at.OPERATION_NAME, types, operands, attributes, None, 1, loc=at.location, ip=InsertionPoint(at)
    )
    body, end, other_end, start = first.body, last_op(first.body), last_op(second.body), first.body.operations[0]
    carried = [body.add_argument(argument.type, argument.location) for argument in second.inner_iter_args]
    second.body.inline_before(start if swaps_bodies else end, [*first.loop_induction_variables, *carried])
    end.set_operands([*end.operands, *other_end.operands])
    for writer in [writer for region in other_end.regions for writer in region.entry]:
        end.regions[0].entry.append(writer)
    other_end.erase()
    first.region.move_blocks_to(loop.regions[0])
    count = len(first.results)
    first.replace_with(loop.results[:count])
    second.replace_with(loop.results[count:])
    return cast(_Loop, loop.opview)


def _have_same_iterations(first: Operation, second: Operation) -> bool:
    if isinstance(first, ForOp) and isinstance(second, ForOp):
        is_alike = first.unsignedCmp == second.unsignedCmp and first.step.type == second.step.type
    elif isinstance(first, ForallOp) and isinstance(second, ForallOp):
        is_alike = first.mapping == second.mapping
    else:
        return False
    own, theirs = (list(itertools.chain(*loop.loop_bounds)) for loop in (first, second))
    return is_alike and same_indices(own, theirs)


def _ops_between(first: Operation, last: Operation) -> list[Operation]:
    ops, op = [], first.next_op
    while op is not None and op is not last:
        ops.append(op)
        op = op.next_op
    return ops


def fuse_siblings(target: Operation, source: Operation) -> ForOp | ForallOp:
    """Moves the work of `target` into `source`, two `scf.for` or two `scf.forall` in one block."""
    if target is source:
        raise ValueError("target and source need to be different loops")
    if not target.attached or not source.attached or target.block is not source.block:
        raise ValueError("target and source are not in the same block")
    is_earlier = target.is_before_in_block(source)
    passed = _ops_between(target, source) if is_earlier else _ops_between(source, target)
    if is_earlier and any(value.owner is target for op in (*passed, source) for value in values_used_in(op)):
        raise ValueError("user of results of target should be properly dominated by source")
    late = set() if is_earlier else {*passed, source}
    if any(value.owner in late for value in target.operands):
        raise ValueError("operands of target should be properly dominated by source")
    if any(value.owner in late for value in values_used_in(target)):
        raise ValueError("values used inside regions of target should be properly dominated by source")
    if not _have_same_iterations(target, source):
        raise ValueError("operations cannot be fused")
    moved, staying = cast(ForOp | ForallOp, target), cast(ForOp | ForallOp, source)
    accesses = accesses_of([moved])
    if any(conflicts(accesses, accesses_of(passed), moved)):
        raise ValueError("target and an op between the loops may access the same memory")
    shared = list(conflicts(accesses, accesses_of([staying]), moved))
    counters = list(zip(moved.loop_induction_variables, staying.loop_induction_variables, strict=True))
    if not all(stay_in_iteration(pair, counters) for pair in shared):
        raise ValueError("different iterations of target and source may access the same memory")
    return _merged(moved, staying, at=staying, swaps_bodies=bool(shared) and not is_earlier)


def _inner_loops(block: Block) -> list[ForOp | AffineForOp]:
    return [op for op in block if isinstance(op, ForOp | AffineForOp)]


def _tail(block: Block) -> list[Operation]:
    """The ops between the last inner loop and the terminator."""
    return _ops_between(_inner_loops(block)[-1], last_op(block))


def _jam(body: Block, copies: int) -> None:
    """Sorts the copies in a body by their stages between inner loops, and merges the copies of each loop."""
    pending = [body]
    for block in pending:
        loops, end = _inner_loops(block), last_op(block)
        if not loops:
            continue
        count, tail_length = len(loops) // copies, len(_tail(block))
        stages: list[list[Operation]] = [[] for _ in range(count + 1)]
        ops = iter(list(block))
        for _ in range(copies):
            for stage in stages[:-1]:
                stage += itertools.takewhile(lambda op: not isinstance(op, ForOp | AffineForOp), ops)
            stages[-1] += itertools.islice(ops, tail_length)
        for number, stage in enumerate(stages):
            twins: Sequence[ForOp | AffineForOp] = loops[number::count] if number < count else ()
            for op in (*stage, *twins):
                op.move_before(end)
            if twins:
                pending.append(functools.reduce(lambda a, b: _merged(a, b, at=b), twins).body)


def _check_jam(loop: ForOp | AffineForOp) -> None:
    nest = _inner_loops(loop.body)
    if not nest:
        return
    for inner in nest:
        if any(map(loop.region.defines, bound_operands(inner))):
            raise ValueError("the bounds of an inner loop are computed inside the loop")
        nest += _inner_loops(inner.body)
    tail = _tail(loop.body)  # its copies keep their order
    early = loop.body.operations[: -len(tail) - 1]
    if not set(loop.inner_iter_args).isdisjoint([value for op in early for value in values_used_in(op)]):
        raise ValueError("the inner loops of an iteration depend on a value that the previous one yields")
    counters = [(loop.induction_variable, loop.induction_variable)]
    for pair in conflicts(accesses_of(early), accesses_of([*early, *tail]), loop):
        if not stay_in_iteration(pair, counters):
            raise ValueError("different iterations may access the same memory")


def unroll_and_jam(loop: ForOp | AffineForOp, factor: int) -> None:
    """Unrolls the loop, at most fully, and merges the copies of each loop inside it."""
    count = loop.static_trip_count if isinstance(loop, ForOp) else affine_unrolling.known_trip_count(loop)
    factor = factor if count is None else min(factor, count)
    if factor < 2:
        return
    _check_jam(loop)
    if isinstance(loop, ForOp):
        unroll_by_factor(loop, factor, lambda body: _jam(body, factor))
    else:
        affine_unrolling.unroll_by_factor(loop, factor, lambda body: _jam(body, factor))
