"""Keeps vectors in values across a loop, in place of memory or larger vectors.

This module needs dialect-vector and dialect-bufferization.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import dialect_vector as vector
from dialect_affine import AffineForOp
from dialect_bufferization.lifetimes.origins import BufferOrigins
from dialect_builtin.passes.licm import hoist_loop_invariants
from dialect_scf import ForOp
from dialect_scf.editing import inits_of, is_sure_to_run, last_op, with_result_types
from dialect_scf.hoisting import skip_if_empty
from dialect_shaping import ShapedDimOpInterface, ViewLikeOpInterface, are_distinct_arguments, viewed_buffer
from dialect_shaping.subsets import SubsetExtractionOpInterface, SubsetOpInterface, is_inside
from dialecta.dialects import ext
from dialecta.dialects.ext import EffectKind
from dialecta.ir import (
    BaseMemRefType,
    Block,
    InsertionPoint,
    MemRefType,
    Operation,
    Type,
    Value,
)
from dialecta.rewrite import effects_of

_Loop = ForOp | AffineForOp


def _loops_inside_out(root: Operation) -> list[_Loop]:
    return [op for op in root.walk() if isinstance(op, _Loop)]


def _runs(loop: _Loop) -> bool:
    """Whether it is known to have an iteration, as it has inside a loop over the same range."""
    if isinstance(loop, AffineForOp):
        return (loop.trip_count or 0) > 0
    outer = loop.parent
    if isinstance(outer, ForOp) and outer.operands[:2] == loop.operands[:2] and outer.unsignedCmp == loop.unsignedCmp:
        return True
    return is_sure_to_run(loop)


def _is_invariant(values: Sequence[Value], loop: _Loop) -> bool:
    """For the operands of an op directly in the body."""
    return all(value.parent_block is not loop.body for value in values)


def _replace_loop(loop: _Loop, types: Sequence[Type]) -> _Loop:
    """For one that has been made to carry more values."""
    with loop.location:
        new = with_result_types(loop, types)
    loop.replace_with(new.results[: len(loop.results)])
    return new


def _set_inits(loop: _Loop, inits: Sequence[Value]) -> None:
    if isinstance(loop, ForOp):
        loop.initArgs = inits
    else:
        loop.inits = inits


def _is_private(buffer: Value) -> bool:
    """Whether it is an allocation that only ops with known effects on it get to see."""
    owner = buffer.owner
    if not isinstance(owner, Operation) or (EffectKind.ALLOCATE, buffer) not in [
        x[:2] for x in effects_of(owner) or ()
    ]:
        return False
    pending = [buffer]
    while pending:
        alias = pending.pop()
        for user in alias.users:
            view = ViewLikeOpInterface.of(user)
            if view is not None and view.view_source is alias and len(user.results) == 1:
                pending.append(user.results[0])
            elif ShapedDimOpInterface.of(user) is None:
                gives_buffer = any(isinstance(type, BaseMemRefType) for type in user.results.types)
                if gives_buffer or all(effect.value is not alias for effect in effects_of(user) or ()):
                    return False
    return True


class _Access(NamedTuple):
    op: Operation
    buffer: Value | None
    """None for any that the op could reach."""
    only_reads: bool


def _accesses_in(block: Block) -> Iterator[_Access]:
    """An op with regions answers for those inside it, unless it is a loop."""
    pending = list(block)
    while pending:
        op = pending.pop()
        if isinstance(op, _Loop):
            pending += op.body
            continue
        effects = effects_of(op)
        for effect in [ext.Effect(EffectKind.WRITE)] if effects is None else effects:
            if effect.kind is not EffectKind.ALLOCATE:
                yield _Access(op, effect.value, effect.kind is EffectKind.READ)


class _Hoistable(NamedTuple):
    read: vector.TransferReadOp
    subset: SubsetExtractionOpInterface
    write: vector.TransferWriteOp | None


class _Memory:
    """What the ops in one loop do to buffers."""

    def __init__(self, loop: _Loop, origins: BufferOrigins) -> None:
        self._loop, self._by_buffer = loop, defaultdict[Value | None, list[_Access]](list)
        for access in _accesses_in(loop.body):
            self._by_buffer[access.buffer].append(access)
        self._buffers = [buffer for buffer in self._by_buffer if buffer is not None]
        self._index = origins.index(self._buffers)

    def _accesses_to(self, buffer: Value) -> Iterator[_Access]:
        root = viewed_buffer(buffer)
        if None in self._by_buffer and not _is_private(root):
            yield from self._by_buffer[None]
        for position in set(self._index.aliases_of(buffer)):
            if not are_distinct_arguments(root, viewed_buffer(self._buffers[position])):
                yield from self._by_buffer[self._buffers[position]]

    def hoistable(self, read: vector.TransferReadOp) -> _Hoistable | None:
        """Either nothing in the loop changes what it reads, or one later write does and nothing else sees that."""
        subset = SubsetExtractionOpInterface.of(read)
        if subset is None or not isinstance(read.base.type, MemRefType) or not _is_invariant(read.operands, self._loop):
            return None
        rivals = []
        for access in self._accesses_to(read.base):
            other = SubsetOpInterface.of(access.op) if access.buffer is read.base else None
            if access.op is not read and (other is None or not subset.is_disjoint_from(other)):
                rivals.append((access, other))
        if all(access.only_reads for access, _ in rivals):
            return _Hoistable(read, subset, None)
        write, written = rivals[0][0].op, rivals[0][1]
        if len(rivals) > 1 or not isinstance(write, vector.TransferWriteOp) or write.block is not read.block:
            return None
        is_same = written is not None and subset.has_same_subset(written)
        if is_same and read.is_before_in_block(write) and _is_invariant(write.operands[1:], self._loop):
            return _Hoistable(read, subset, write)
        return None


def _is_harmless_alone(found: _Hoistable) -> bool:
    """Whether it may run although the loop has no iterations."""
    part = found.subset.subset
    return found.write is None and part is not None and is_inside(part, found.read.base)


def _hoist_transfers(loop: _Loop, found: Sequence[_Hoistable]) -> None:
    for read, _, _ in found:
        read.move_before(loop)
    pairs = [(read, subset, write) for read, subset, write in found if write is not None]
    if not pairs:
        return
    end, count = last_op(loop.body), len(loop.results)
    for read, _, _ in pairs:
        read.vector.replace_all_uses_with(loop.body.add_argument(read.vector.type, read.location))
    with InsertionPoint(end), loop.location:
        end.set_operands([*end.operands, *[subset.read_back(write.valueToStore) for _, subset, write in pairs]])
    _set_inits(loop, [*inits_of(loop), *[read.vector for read, _, _ in pairs]])
    loop = _replace_loop(loop, end.operands.types)
    for (_, _, write), result in zip(pairs, loop.results[count:], strict=True):
        write.valueToStore = result
        write.move_after(loop)


def hoist_redundant_transfers(root: Operation, *, only_from_sure_loops: bool = False) -> None:
    """Moves reads of a fixed part of a memref out of the loops inside `root`, and the writes back to it after them.

    An `scf.for` that may have no iterations is put in an `scf.if` for that. With `only_from_sure_loops` it stays as it
    is. Other loop-invariant ops are hoisted too, since indices and views must be.
    """
    hoist_loop_invariants(root)
    origins = BufferOrigins(root)
    for loop in _loops_inside_out(root):
        reads = [op for op in loop.body if isinstance(op, vector.TransferReadOp)]
        if not reads:
            continue
        found = list(filter(None, map(_Memory(loop, origins).hoistable, reads)))
        if found and not _runs(loop):
            if only_from_sure_loops:
                continue
            if isinstance(loop, AffineForOp):
                found = list(filter(_is_harmless_alone, found))
            elif not all(map(_is_harmless_alone, found)):
                skip_if_empty(loop)
        _hoist_transfers(loop, found)


class _Repacking(NamedTuple):
    """A carried vector that each iteration takes one part of, and ends by broadcasting a new part to."""

    position: int
    extract: vector.ExtractOp
    broadcast: vector.BroadcastOp


def _repackings(loop: _Loop) -> Iterator[_Repacking]:
    yielded = last_op(loop.body).operands
    for position, (carried, following) in enumerate(zip(loop.body.arguments[1:], yielded, strict=True)):
        extract, broadcast = next(iter(carried.users), None), following.owner
        if not (carried.has_one_use and isinstance(extract, vector.ExtractOp) and extract.block is loop.body):
            continue
        if isinstance(broadcast, vector.BroadcastOp) and broadcast.source.type is extract.result.type:
            if extract.has_exact_type and _is_invariant(extract.dynamic_position, loop):
                yield _Repacking(position, extract, broadcast)


def _hoist_broadcasts(loop: _Loop, found: Sequence[_Repacking]) -> None:
    end, inits, types = last_op(loop.body), inits_of(loop), loop.results.types
    for position, extract, broadcast in found:
        carried = loop.body.arguments[1 + position]
        extract.source, inits[position] = inits[position], extract.result
        extract.move_before(loop)
        carried.set_type(extract.result.type)
        extract.result.replace_all_uses_with(carried)
        end.operands[position] = broadcast.source
    _set_inits(loop, inits)
    with loop.location:
        new = with_result_types(loop, end.operands.types)
        results: list[Value] = list(new.results)
        for position, _, broadcast in found:
            whole = vector.BroadcastOp(
                types[position], results[position], loc=broadcast.location, ip=InsertionPoint(loop)
            )
            results[position] = whole.vector
    loop.replace_with(results)
    for broadcast in {repacking.broadcast for repacking in found if not repacking.broadcast.vector.has_uses}:
        broadcast.erase()


def hoist_redundant_broadcasts(root: Operation) -> None:
    """Where a loop extracts from a carried vector and yields a broadcast of the same type, it carries just that part.

    An `scf.for` that may have no iterations is put in an `scf.if`, since it then gives its whole initial vector.
    """
    hoist_loop_invariants(root)
    for loop in _loops_inside_out(root):
        found = list(_repackings(loop))
        if found and not _runs(loop):
            if isinstance(loop, AffineForOp):
                continue
            skip_if_empty(loop)
        if found:
            _hoist_broadcasts(loop, found)
