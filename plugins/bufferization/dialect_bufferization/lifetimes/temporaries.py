"""Manages the buffers that bufferization allocates, in a module that may also manage some by hand."""

from collections import defaultdict
from collections.abc import Iterable

import dialect_memref as memref
from dialect_bufferization.lifetimes.aliases import MANUAL, BufferAliases, buffers, closure, functions_in
from dialect_bufferization.lifetimes.early_frees import free_early
from dialect_bufferization.lifetimes.placement import Placement
from dialect_bufferization.lifetimes.signatures import set_signature_attributes, signature_attributes
from dialect_memref.passes.stack import allocated_bytes
from dialect_shaping import ShapedDimOpInterface
from dialecta.dialects import ext
from dialecta.ir import BaseMemRefType, Operation, UnitAttr, Value

_SMALL_BYTES = 1024
_FRAME_BYTES = 32 * 1024  # of the small buffers that one function puts on the stack
_ALIGNMENT_BYTES = 64


def mark_manual_buffers(root: Operation) -> None:
    """Marks the allocations, and the results of functions, that are memrefs before bufferization."""
    for op in BufferAliases(root).heap.values():
        op.attributes[MANUAL] = UnitAttr.get()
    for function in functions_in(root):
        entries = signature_attributes(function, "res_attrs")
        for type, attributes in zip(function.result_types, entries, strict=True):
            if isinstance(type, BaseMemRefType):
                attributes[MANUAL] = UnitAttr.get()
        set_signature_attributes(function, "res_attrs", entries)


def _take_owned_results(function: ext.FunctionOpInterface) -> set[int]:
    """The positions of the buffers that the function returns with no mark. It removes the marks."""
    entries = signature_attributes(function, "res_attrs")
    unmarked = {position for position, attributes in enumerate(entries) if attributes.pop(MANUAL, None) is None}
    set_signature_attributes(function, "res_attrs", entries)
    return {position for position in unmarked if isinstance(function.result_types[position], BaseMemRefType)}


def _temporaries(aliases: BufferAliases, owned_results: dict[Operation | None, set[int]]) -> dict[Value, None]:
    """The results of unmarked allocations and calls, less those that the program frees, stores or returns by hand."""
    fresh = dict.fromkeys([buffer for buffer, op in aliases.heap.items() if MANUAL not in op.attributes])
    given: dict[Value, list[Value]] = defaultdict(list)
    for call in aliases.calls:
        callee = ext.FunctionOpInterface.of(call.resolve_callee())
        if callee is not None:
            fresh.update(dict.fromkeys([call.this_op.results[at] for at in sorted(owned_results[callee.this_op])]))
        if callee is not None and callee.callable_region is not None:
            for argument, operand in zip(callee.callable_region.entry.arguments, call.call_arguments, strict=True):
                given[argument].append(operand)
    escaping = [*aliases.freed, *aliases.stored]
    for end, values in aliases.leaving.items():
        positions = owned_results.get(end.block.owner)
        escaping += (
            values
            if positions is None
            else buffers([each for at, each in enumerate(end.operands) if at not in positions])
        )

    def sources(value: Value) -> Iterable[Value]:
        return () if value in fresh else (*aliases.sources.get(value, ()), *given.get(value, ()))

    escaped = closure(escaping, sources)
    return {value: None for value in fresh if value not in escaped}


def _place(function: Operation, owned: dict[Value, None], may_recurse: bool) -> None:
    """Hoists the owned allocations out of loops, and takes the small ones out of `owned` and onto the stack."""
    room = 0.0 if may_recurse else _FRAME_BYTES

    def is_worth_hoisting(op: Operation) -> bool:
        # Any other size may be nonsense when the loop has no trips.
        return op.results[0] in owned and all(ShapedDimOpInterface.of(size.owner) for size in op.operands)

    def fits(op: memref.AllocOp) -> bool:
        nonlocal room
        size, type = allocated_bytes(op), op.memref.type
        if op.memref not in owned or not size <= min(_SMALL_BYTES, room) or type.memory_space is not None:
            return False
        room -= size + _ALIGNMENT_BYTES
        del owned[op.memref]
        return True

    placement = Placement(function)
    placement.hoist_out_of_loops(is_worth_hoisting)
    placement.promote_to_stack(fits)


def _sink_allocations(owned: Iterable[Value]) -> None:
    """An allocation that waits for its first use can take the memory of the buffers that are freed until then."""
    for buffer in owned:
        allocation, first = buffer.owner, None
        if isinstance(allocation, memref.AllocOp):
            for user in buffer.users:
                while user.block.region is not allocation.block.region:
                    user = user.block.owner
                user = user if user.block is allocation.block else allocation.block.terminator
                first = user if first is None or user.is_before_in_block(first) else first
            if first is not None and first is not allocation.next_op:
                allocation.move_before(first)


def manage_temporaries(root: Operation) -> None:
    """Places and frees the buffers that `mark_manual_buffers` has not marked, and removes its marks."""
    functions, aliases = functions_in(root), BufferAliases(root)
    owned_results: dict[Operation | None, set[int]] = {each.this_op: _take_owned_results(each) for each in functions}
    homes: dict[object, Operation] = {}
    for block in aliases.blocks:
        owner = block.owner  # `scf.forall.in_parallel` has a `block` of its own
        homes[block] = owner if owner in owned_results or owner is root.opview else homes[owner.operation.block]
    owned: dict[Operation, dict[Value, None]] = defaultdict(dict)
    for buffer in _temporaries(aliases, owned_results):
        owned[homes[buffer.parent_block]][buffer] = None
    for op in aliases.heap.values():
        if MANUAL in op.attributes:
            del op.attributes[MANUAL]
    calls = [(homes[block], call) for block in aliases.blocks for op in block if (call := ext.CallOpInterface.of(op))]
    callees = {each.this_op for _, call in calls if (each := ext.FunctionOpInterface.of(call.resolve_callee()))}
    callers = {caller for caller, _ in calls}
    for function in functions:
        op = function.this_op
        if not function.is_declaration and (owned[op] or owned_results[op]):
            _place(op, owned[op], may_recurse=op in callers and op in callees)
            _sink_allocations(owned[op])
            free_early(op, owned[op], owned_results[op])
