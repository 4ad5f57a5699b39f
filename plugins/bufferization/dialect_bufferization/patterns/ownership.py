"""Canonicalizations of `clone` and `dealloc`."""

from collections.abc import Iterable

import dialect_memref as memref
from dialect_arith import ConstantOp, OrIOp
from dialect_bufferization.buffer_ops import CloneOp, DeallocOp
from dialect_bufferization.dialect import has_effect
from dialect_shaping import viewed_buffer
from dialecta.dialects.ext import EffectKind, Rewritten, constant_index, pattern
from dialecta.ir import BoolAttr, Operation, Value
from dialecta.rewrite import effects_of

_MAX_SEARCHED_OPS = 256  # for each clone, so that a block of clones does not take quadratic time


def _freeing_users(buffer: Value) -> list[Operation]:
    return [
        user
        for user in buffer.users
        if any(effect.kind is EffectKind.FREE and effect.value is buffer for effect in effects_of(user) or ())
    ]


def _next_to_free(op: Operation) -> Operation | None:
    """The first op after this one in its block that frees anything, if it is near."""
    later = op.next_op
    for _ in range(_MAX_SEARCHED_OPS):
        if later is None or isinstance(later, DeallocOp) or has_effect(later, EffectKind.FREE):
            return later
        later = later.next_op
    return None


@pattern
def clone_freed_in_block(op: CloneOp) -> Rewritten:
    """y = clone(x); dealloc(x or y) → x, if nothing else is freed in between"""
    source, type = op.input, op.output.type
    if source.type is not type and not memref.CastOp.are_cast_compatible([source.type], [type]):
        return None
    buffer = viewed_buffer(source)
    if len(buffer.users) > _MAX_SEARCHED_OPS:
        return None
    of_clone, of_source = _freeing_users(op.output), _freeing_users(buffer)
    nearby = [user for user in of_clone + of_source if user.block is op.block]
    if len(of_clone) > 1 or len(of_source) > 1 or len(nearby) != 1 or nearby[0].results:
        return None
    if _next_to_free(op) is not nearby[0]:
        return None
    nearby[0].erase()
    return memref.cast_to(type, source)


def _entries(op: DeallocOp) -> list[tuple[Value, Value]]:
    return list(zip(op.memrefs, op.conditions, strict=True))


def _set_entries(op: DeallocOp, entries: Iterable[tuple[Value, Value]]) -> bool | None:
    listed = list(entries)
    if listed == _entries(op):
        return None
    op.memrefs, op.conditions = [buffer for buffer, _ in listed], [condition for _, condition in listed]
    return True


@pattern
def merge_repeated_memrefs(op: DeallocOp) -> Rewritten:
    """dealloc (x, x) if (a, b) → dealloc (x) if (a | b)"""
    merged: dict[Value, Value] = {}
    for buffer, condition in _entries(op):
        earlier = merged.get(buffer, condition)
        merged[buffer] = condition if earlier is condition else OrIOp(earlier, condition).result
    return _set_entries(op, merged.items())


@pattern
def merge_repeated_retained(op: DeallocOp) -> Rewritten:
    """dealloc retain (x, x) → dealloc retain (x)"""
    distinct = list(dict.fromkeys(op.retained))
    if len(distinct) == len(op.retained):
        return None
    results = dict(zip(distinct, DeallocOp(op.memrefs, op.conditions, distinct).results, strict=True))
    return [results[buffer] for buffer in op.retained]


@pattern
def dealloc_of_nothing(op: DeallocOp) -> Rewritten:
    """dealloc retain (x) → false"""
    if op.memrefs:
        return None
    op.replace_with([ConstantOp(None, BoolAttr.get(False, op.context)).result for _ in op.retained])
    return True


@pattern
def drop_false_conditions(op: DeallocOp) -> Rewritten:
    """dealloc (x, y) if (false, a) → dealloc (y) if (a)"""
    return _set_entries(op, [entry for entry in _entries(op) if constant_index(entry[1]) != 0])


@pattern
def dealloc_of_base_buffer(op: DeallocOp) -> Rewritten:
    """dealloc (base of alloc) → dealloc (alloc)"""

    def allocation(buffer: Value) -> Value:
        metadata = buffer.owner
        if isinstance(metadata, memref.ExtractStridedMetadataOp) and isinstance(metadata.source.owner, memref.AllocOp):
            return metadata.source
        return buffer

    return _set_entries(op, [(allocation(buffer), condition) for buffer, condition in _entries(op)])


@pattern
def dealloc_of_unused(op: DeallocOp) -> Rewritten:
    """dealloc (alloc, y) → dealloc (y), if nothing else uses the allocation"""

    def is_only_allocated(buffer: Value) -> bool:
        effects = effects_of(buffer.owner) if isinstance(buffer.owner, Operation) and buffer.has_one_use else None
        return [effect[:2] for effect in effects or ()] == [(EffectKind.ALLOCATE, buffer)]

    return _set_entries(op, [entry for entry in _entries(op) if not is_only_allocated(entry[0])])
