"""Whether ops may trade places without changing what is in memory. It needs dialect-affine and dialect-memref."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dialect_affine.memory_ops import AffineLoadOp, AffineStoreOp
from dialect_memref import LoadOp, StoreOp
from dialect_shaping import are_distinct_arguments, viewed_buffer
from dialecta.dialects import ext
from dialecta.dialects.ext import EffectKind
from dialecta.ir import Block, Operation, Value
from dialecta.rewrite import effects_of


class Access(NamedTuple):
    """An effect on memory."""

    is_write: bool
    buffer: Value | None
    """None for any memory."""
    subscripts: Sequence[Value | None] = ()
    """Those of the one element, if it is one. None stands for a computed one."""


def _subscripts(op: Operation) -> Sequence[Value | None]:
    if isinstance(op, AffineLoadOp | AffineStoreOp):
        return [op.bound_map.operand_for(expr) for expr in op.bound_map.map.results]
    return list(op.indices) if isinstance(op, LoadOp | StoreOp) else ()


def accesses_of(ops: Iterable[Operation]) -> list[Access]:
    """What these ops, and those inside them, read and write. Each is listed once."""
    found: dict[Access, None] = {}
    pending = list(ops)
    for op in pending:
        if op.has_trait(ext.RecursiveMemoryEffects) and ext.RegionBranchOpInterface.of(op) is not None:
            pending += [inner for region in op.regions for block in region for inner in block]
        elif (effects := effects_of(op)) is None:
            found[Access(True, None)] = None
        else:
            for kind, value, _ in effects:
                if kind is not EffectKind.ALLOCATE:
                    found[Access(kind is not EffectKind.READ, value, tuple(_subscripts(op)))] = None
    return list(found)


def _own_memory(buffer: Value | None) -> Value | None:
    """The allocation or the function's argument that a buffer is a view of, if it is known to be one."""
    if buffer is None:
        return None
    base = viewed_buffer(buffer)
    if isinstance(base.owner, Block):
        return base if base.owner.is_entry and ext.FunctionOpInterface.of(base.owner.owner) else None
    effects = () if base.owner.regions else effects_of(base.owner) or ()
    return base if any(kind is EffectKind.ALLOCATE and value is base for kind, value, _ in effects) else None


def _may_overlap(first: Value | None, second: Value | None) -> bool:
    """For what `_own_memory` gives. A caller may pass one buffer as two arguments."""
    if first is None or second is None or first is second:
        return True
    are_arguments = isinstance(first.owner, Block) and isinstance(second.owner, Block)
    return are_arguments and not are_distinct_arguments(first, second)


def conflicts(first: Sequence[Access], second: Sequence[Access], loop: Operation) -> Iterable[tuple[Access, Access]]:
    """The pairs whose order may matter. What an iteration of `loop` allocates is its own."""
    memories = {access.buffer: _own_memory(access.buffer) for access in (*first, *second)}
    for own in first:
        memory = memories[own.buffer]
        if memory is None or not loop.regions[0].defines(memory):
            for other in second:
                if (own.is_write or other.is_write) and _may_overlap(memory, memories[other.buffer]):
                    yield own, other


def stay_in_iteration(pair: tuple[Access, Access], counters: Iterable[tuple[Value, Value]]) -> bool:
    """Whether two accesses meet only when the counters in each pair are equal, since those are their subscripts."""
    own, other = pair
    if own.buffer is None or own.buffer is not other.buffer:
        return False
    aligned = set(zip(own.subscripts, other.subscripts, strict=False))
    return all(both in aligned for both in counters)
