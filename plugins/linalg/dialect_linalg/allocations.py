"""Rewrites that choose a tensor's buffer before the rest is bufferized. This module needs dialect-bufferization."""

from dataclasses import dataclass
from typing import NamedTuple

import dialect_memref as memref
import dialect_tensor as tensor
from dialect_bufferization import AllocTensorOp, MaterializeInDestinationOp, ToBufferOp, ToTensorOp
from dialect_bufferization.one_shot.copies import dynamic_sizes
from dialect_bufferization.one_shot.options import COPY_OPS
from dialect_bufferization.one_shot.rewriting import after_definition
from dialect_bufferization.one_shot.single_op import SingleOp
from dialect_linalg.bufferization import needs_old_elements
from dialect_linalg.destination_style import fill_with_padding
from dialect_linalg.named_ops import CopyOp
from dialect_linalg.structured import StructuredOp
from dialect_linalg.values import sizes_of
from dialect_shaping import Slice
from dialect_tensor.padded_sizes import padded_sizes
from dialecta.ir import Attribute, InsertionPoint, MemRefType, Operation, RankedTensorType, StridedLayoutAttr, Value

COPY_OPS["linalg.copy"] = lambda source, target: CopyOp.complete([source], [target])


@dataclass(frozen=True, kw_only=True)
class AllocationOptions:
    """The settings of `bufferize_to_allocation`."""

    memory_space: Attribute | None = None
    copy_op: str | None = None
    """"memref.copy" or "linalg.copy". By default the copy is left to a later bufferization."""
    is_on_stack: bool = False
    is_freed: bool = False
    """Whether a buffer on the heap is freed at the end of its block."""
    is_destination_only: bool = False
    """Whether the op stays on tensors."""


class Allocation(NamedTuple):
    buffer: Value
    new_ops: list[Operation]


def _allocate(type: RankedTensorType, sizes: list[Value], options: AllocationOptions) -> Value:
    kind = memref.AllocaOp if options.is_on_stack else memref.AllocOp
    return kind(MemRefType.get(type.shape, type.element_type, None, options.memory_space), sizes, []).memref


def _copy(source: Value, target: Value, options: AllocationOptions) -> None:
    if options.copy_op is None:
        MaterializeInDestinationOp(None, source, target, writable=True)
        return
    type = RankedTensorType(source.type)
    strided = MemRefType.get(type.shape, type.element_type, StridedLayoutAttr.get_fully_dynamic(type.rank))
    COPY_OPS[options.copy_op](ToBufferOp(strided, source, read_only=True).buffer, target)


def _allocate_pad(op: tensor.PadOp, options: AllocationOptions) -> Value:
    buffer = _allocate(op.result.type, [size for size in padded_sizes(op) if not isinstance(size, int)], options)
    if op.padded_dims:
        fill_with_padding(op, buffer)
    _copy(op.source, memref.subview_of(buffer, Slice.at(op.mixed_low, sizes_of(op.source))).result, options)  # type: ignore[arg-type]
    return buffer


def _allocate_destination(op: Operation, options: AllocationOptions) -> tuple[Value, list[Operation]]:
    """Also gives the conversions that were made, some of which lie far from the op."""
    single = SingleOp(op, stays_on_tensors=options.is_destination_only)
    old = single.destination.value
    buffer = _allocate(RankedTensorType(old.type), dynamic_sizes(old), options)
    if not single.starts_undefined:
        _copy(old, buffer, options)
    new = ToTensorOp(old.type, buffer, restrict=True, writable=True)
    single.destination.set(new.result)
    if options.is_destination_only:
        return buffer, []
    conversions = single.bufferize()
    new.erase()
    return buffer, conversions


def bufferize_to_allocation(op: Operation, options: AllocationOptions) -> Allocation:
    """Gives the result of the op a new buffer. Raises `ValueError`, with the reason and no change, if it cannot."""
    if not op.attached or op.is_terminator or op.next_op is None:
        raise ValueError("it gives no tensor to the ops after it")
    block, previous, following, others = op.operation.block, op.previous_op, op.next_op, list[Operation]()
    with InsertionPoint(following), op.location:
        with InsertionPoint(op):
            if isinstance(op, tensor.PadOp):
                buffer = _allocate_pad(op, options)
            elif isinstance(op, AllocTensorOp) and isinstance(op.result.type, RankedTensorType):
                buffer = _allocate(op.result.type, dynamic_sizes(op.result), options)
                if op.copy is not None:
                    _copy(op.copy, buffer, options)
            else:
                buffer, others = _allocate_destination(op, options)
        if isinstance(op, tensor.PadOp | AllocTensorOp):
            op.replace_with(ToTensorOp(op.result.type, buffer, restrict=True, writable=True))
        if options.is_freed and not options.is_on_stack:
            is_ended = block.last_op is not None and block.last_op.is_terminator
            others.append(memref.DeallocOp(buffer, ip=InsertionPoint(block.terminator if is_ended else block)))
    made, current = list[Operation](), block.first_op if previous is None else previous.next_op
    while current is not None and current is not following:
        made += [] if current is op else [each.opview for each in current.walk()]
        current = current.next_op
    return Allocation(buffer, list(dict.fromkeys(made + others)))


def promote_tensor(value: Value, memory_space: Attribute | None = None) -> Value:
    """Makes the users of a ranked tensor use one that will have a buffer of its own, and returns that."""
    uses = list(value.uses)
    is_read = any(
        not isinstance(use.owner, StructuredOp) or needs_old_elements(use.owner, use.operand_number) for use in uses
    )
    with after_definition(value), value.location:
        sizes = [size for size in sizes_of(value) if not isinstance(size, int)]
        promoted: Value = AllocTensorOp(value.type, sizes, memory_space=memory_space).result
        if is_read:
            promoted = MaterializeInDestinationOp(value.type, value, promoted).results[0]
    for use in uses:
        use.set(promoted)
    return promoted
