"""Transfers on memrefs: a read takes the vector that was just written, and a write that nothing reads is erased."""

from collections import deque
from collections.abc import Collection, Iterable

import dialect_memref as memref
from dialect_shaping import viewed_buffer
from dialect_vector.analysis import access_same_lanes, are_disjoint
from dialect_vector.transfer_ops import TransferOp, TransferReadOp, TransferWriteOp
from dialecta.dialects import ext
from dialecta.dialects.ext import EffectKind
from dialecta.ir import Block, MemRefType, Operation, Value
from dialecta.rewrite import effects_of

_REMEMBERED = 64  # writes, which keeps a long block linear


def _is_fresh(buffer: Value) -> bool:
    return isinstance(buffer.owner, memref.AllocOp | memref.AllocaOp)


def _is_from_outside(buffer: Value) -> bool:
    owner = buffer.owner
    if isinstance(owner, Block):
        return owner is owner.region.entry and owner.owner.has_trait(ext.IsolatedFromAbove)
    return isinstance(owner, memref.GetGlobalOp)


def _may_overlap(first: Value, second: Value) -> bool:
    """Two arguments may be one buffer. Only an allocation is known to be apart from others."""
    roots = {viewed_buffer(first), viewed_buffer(second)}
    is_known = all(_is_fresh(root) or _is_from_outside(root) for root in roots)
    return len(roots) == 1 or not is_known or not any(map(_is_fresh, roots))


def _untouched(
    writes: Iterable[TransferWriteOp], op: Operation, kinds: Collection[EffectKind]
) -> deque[TransferWriteOp]:
    """The writes on whose elements `op` has no effect of these kinds."""
    effects = effects_of(op)
    touched = [None] if effects is None else [effect.value for effect in effects if effect.kind in kinds]

    def is_apart(write: TransferWriteOp) -> bool:
        if isinstance(op, TransferOp) and op.base is write.base and are_disjoint(op, write):
            return True
        return not any(buffer is None or _may_overlap(buffer, write.base) for buffer in touched)

    return deque(filter(is_apart, writes) if touched else writes, _REMEMBERED)


def _on_same_lanes(writes: Iterable[TransferWriteOp], op: TransferOp) -> list[TransferWriteOp]:
    return [write for write in writes if write.base is op.base and access_same_lanes(write, op)]


def _writes_memref(op: Operation) -> bool:
    return isinstance(op, TransferWriteOp) and isinstance(op.base.type, MemRefType) and op.masking_op is None


def forward_stores_to_loads(root: Operation) -> None:
    """Replaces each unmasked `transfer_read` in `root` of what a write before it is known to have left in a memref."""
    pending = [(block, deque[TransferWriteOp]()) for region in root.regions for block in region]
    while pending:
        block, intact = pending.pop()
        for op in list(block.operations):
            if isinstance(op, TransferReadOp) and not op.is_masked and (same := _on_same_lanes(intact, op)):
                op.replace_with(same[-1].valueToStore)
                continue
            intact = (
                _untouched(intact, op, (EffectKind.WRITE, EffectKind.FREE)) if intact else deque(maxlen=_REMEMBERED)
            )
            pending += [(inner, intact.copy()) for region in op.regions for inner in region]
            if isinstance(op, TransferWriteOp) and _writes_memref(op) and op.mask is None and all(op.in_bounds_flags):
                intact.append(op)


def erase_dead_writes(root: Operation) -> None:
    """Erases each write to a memref in `root` that a later one in its block covers, with no read between."""
    for block in [block for op in root.walk() for region in op.regions for block in region]:
        unread = deque[TransferWriteOp](maxlen=_REMEMBERED)
        for op in list(block.operations):
            if isinstance(op, TransferWriteOp) and _writes_memref(op):
                for earlier in _on_same_lanes(unread, op):
                    if op.mask in (None, earlier.mask):
                        unread.remove(earlier)
                        earlier.erase()
                unread.append(op)
            elif unread:
                unread = _untouched(unread, op, (EffectKind.READ,))


def optimize_transfers(root: Operation) -> None:
    """Forwards first, since a write whose reads are gone may then be dead."""
    forward_stores_to_loads(root)
    erase_dead_writes(root)
