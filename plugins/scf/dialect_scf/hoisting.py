"""Makes a loop carry the part of a tensor that each iteration reads and writes, and the tensor only around it."""

from typing import NamedTuple

from dialect_scf.conditionals import IfOp
from dialect_scf.dialect import YieldOp
from dialect_scf.editing import build_is_below, is_sure_to_run, last_op, with_result_types
from dialect_scf.loops import ForOp
from dialect_shaping import ShapedDimOpInterface, Slice
from dialect_shaping.subsets import (
    SubsetExtractionOpInterface,
    SubsetInsertionOpInterface,
    SubsetOpInterface,
    are_disjoint_slices,
    is_inside,
)
from dialecta.ir import InsertionPoint, Operation, RankedTensorType, Value
from dialecta.rewrite import BeforeOp, is_speculatable

_MOST_USES = 512  # of one carried tensor, since each is compared with each
_FIRST_INIT = 3


class _Pair(NamedTuple):
    position: int
    """Of the tensor among the carried values."""
    read: SubsetExtractionOpInterface
    write: SubsetInsertionOpInterface


def _accesses(loop: ForOp, position: int) -> list[SubsetOpInterface] | None:
    """The ops on parts of a carried tensor, in the order of its versions. None if it has any other use."""
    accesses: list[SubsetOpInterface] = []
    open_loops, allowance = [(loop, position)], _MOST_USES
    version: Value = loop.inner_iter_args[position]
    while open_loops:
        allowance -= version.user_count
        if allowance < 0:
            return None
        onward = []
        for use in version.uses:
            read = SubsetExtractionOpInterface.of(use.owner)
            if read is not None and read.container_position == use.operand_number:
                accesses.append(read)
            elif ShapedDimOpInterface.of(use.owner) is None:
                onward.append(use)
        if len(onward) != 1:
            return None
        user, number = onward[0].owner.opview, onward[0].operand_number
        around, slot = open_loops[-1]
        write = SubsetInsertionOpInterface.of(user)
        if user.operation.block is not around.body:
            return None
        if write is not None and write.container_position == number:
            accesses.append(write)
            version = user.results[0]
        elif isinstance(user, ForOp):
            open_loops.append((user, number - _FIRST_INIT))
            version = user.inner_iter_args[number - _FIRST_INIT]
        elif isinstance(user, YieldOp) and number == slot:
            version = open_loops.pop()[0].results[slot]
        else:
            return None
    return accesses


def _is_invariant(access: SubsetOpInterface, loop: ForOp) -> bool:
    op = access.this_op
    varying = {access.container_position}
    if isinstance(access, SubsetInsertionOpInterface):
        varying.add(access.inserted_position)
    others = [value for number, value in enumerate(op.operands) if number not in varying]
    return op.block is loop.body and all(value.parent_block is not loop.body for value in others)


def _pairs(loop: ForOp, position: int) -> list[_Pair]:
    """Each read with the later write of the same part, where nothing else touches that part."""
    accesses = _accesses(loop, position) or []
    parts: list[Slice] = [part for access in accesses if (part := access.subset) is not None]
    if len(parts) < len(accesses):
        return []
    pairs = []
    for first, read in enumerate(accesses):
        if not isinstance(read, SubsetExtractionOpInterface) or not _is_invariant(read, loop):
            continue
        touching = [at for at, part in enumerate(parts) if at != first and not are_disjoint_slices(parts[first], part)]
        if len(touching) != 1 or touching[0] < first:
            continue
        write = accesses[touching[0]]
        if isinstance(write, SubsetInsertionOpInterface) and write.inserted.type == read.this_op.result.type:
            if _is_invariant(write, loop) and read.has_same_subset(write):
                pairs.append(_Pair(position, read, write))
    return pairs


def hoistable_reads(loop: ForOp) -> dict[Value, Value]:
    """Each part that `hoist_invariant_subsets` would make the loop carry, and what the body writes back to it."""
    tensors = [at for at, type in enumerate(loop.results.types) if isinstance(type, RankedTensorType)]
    return {pair.read.this_op.result: pair.write.inserted for at in tensors for pair in _pairs(loop, at)}


def _is_safe_without_iterations(pair: _Pair, loop: ForOp) -> bool:
    if is_speculatable(pair.read.this_op) and is_speculatable(pair.write.this_op):
        return True
    part = pair.read.subset
    return part is not None and is_inside(part, loop.initArgs[pair.position])


def skip_if_empty(loop: ForOp) -> None:
    """Puts the loop in an `scf.if`, so that what is hoisted runs only if it would have."""
    with BeforeOp(loop):
        guard = IfOp(build_is_below(loop, loop.lowerBound), loop.results.types, has_else=True)
        for result, guarded in zip(loop.results, guard.results, strict=True):
            result.replace_all_uses_with(guarded)
        loop.move_before(YieldOp(loop.results, ip=InsertionPoint(guard.thenRegion.entry)))
        YieldOp(loop.initArgs, ip=InsertionPoint(guard.elseRegion.entry))


def _hoist(loop: ForOp, pairs: list[_Pair]) -> ForOp:
    end, count = last_op(loop.body), len(loop.results)
    for position, read, write in pairs:
        part = read.this_op.result
        part.replace_all_uses_with(loop.body.add_argument(part.type, part.location))
        read.this_op.operands[read.container_position] = loop.initArgs[position]
        read.this_op.move_before(loop)
        write.this_op.result.replace_all_uses_with(write.container)
    with InsertionPoint(end), loop.location:
        end.set_operands([*end.operands, *[read.read_back(write.inserted) for _, read, write in pairs]])
        parts = [pair.read.this_op.result for pair in pairs]
        loop.set_operands([*loop.operands, *parts])
        wider = with_result_types(loop, [*loop.results.types, *[part.type for part in parts]])
    tensors: list[Value] = list(wider.results[:count])
    uses = [list(result.uses) for result in loop.results]
    loop.replace_with(tensors)  # with the wider loop itself, so that handles follow to it
    point: Operation = wider
    for (position, _, write), part in zip(pairs, wider.results[count:], strict=True):
        write.this_op.operands[write.container_position] = tensors[position]
        write.this_op.operands[write.inserted_position] = part
        write.this_op.move_after(point)
        point = write.this_op
        tensors[position] = write.this_op.result
    for tensor, users in zip(tensors, uses, strict=True):
        for use in users:
            use.set(tensor)
    return wider


def hoist_invariant_subsets(loop: ForOp) -> ForOp:
    """Moves each pair of a read and a write of one fixed part of a carried tensor out of the loop.

    Returns the loop, which is a new op if it carries more. If it may have no iterations, and the part may then be
    out of bounds, all of it is put in an `scf.if`.
    """
    examined, is_entered = 0, False
    while True:
        types = loop.results.types
        tensors = [at for at in range(examined, len(types)) if isinstance(types[at], RankedTensorType)]
        pairs = [pair for position in tensors for pair in _pairs(loop, position)]
        if not pairs:
            return loop
        is_entered = is_entered or is_sure_to_run(loop)
        if not is_entered and not all(_is_safe_without_iterations(pair, loop) for pair in pairs):
            skip_if_empty(loop)
            is_entered = True
        loop, examined = _hoist(loop, pairs), len(types)
