"""Frees each buffer just after its last use.

Exactly one value owns an allocation at any time, so two buffers to be freed are never compared. The other values
borrow it, and it lives as long as they do. An owner that dies in a loop or a conditional moves into it, and one that a
terminator passes on moves along. Addresses are compared only where an owner dies and a value that may borrow from it is
passed on.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Sequence

import dialect_memref as memref
from dialect_arith import AndIOp, CmpIOp, CmpIPredicate, OrIOp, XOrIOp
from dialect_bufferization.buffer_ops import CloneOp
from dialect_bufferization.lifetimes.aliases import BufferAliases, buffers, closure, latest_uses
from dialect_bufferization.lifetimes.flags import (
    FlagSlots,
    base_buffer,
    boolean,
    clone_unless,
    entry_buffers,
    free_if,
    pass_flags,
    passed_buffers,
)
from dialect_bufferization.lifetimes.liveness import BufferLiveness, in_dominance_order
from dialect_bufferization.lifetimes.lowering import address
from dialecta.dialects import ext
from dialecta.ir import Block, BlockArgument, InsertionPoint, IntegerType, Operation, Value

_Flag = Value | bool
_Owners = dict[Value, _Flag]


def _value(flag: _Flag) -> Value:
    return boolean(flag) if isinstance(flag, bool) else flag


def _both(flag: _Flag, condition: Value) -> Value:
    return condition if flag is True else AndIOp(_value(flag), condition).result


def _either(first: _Flag, second: _Flag) -> _Flag:
    return second if first is False else OrIOp(_value(first), _value(second)).result


def _runs_one_block(op: Operation) -> bool:
    """Whether exactly one of the op's regions runs, once, and each is a single block."""
    branch = ext.RegionBranchOpInterface.of(op)
    return (
        branch is not None
        and all(region.has_one_block for region in op.regions)
        and all(successor.region is not None for successor in branch.successor_regions(None))
        and all(each.region is None for region in op.regions for each in branch.successor_regions(region))
    )


class _EarlyFrees:
    """For one function. A view counts as the buffer that it views, and what cannot be owned is left out."""

    def __init__(self, aliases: BufferAliases, function: Operation, owned: Collection[Value]) -> None:
        self._function, self._owned, self._slots = function, owned, FlagSlots()
        if self._add_flags(aliases):
            aliases = BufferAliases(function)
        self._aliases, self._relevant = aliases, aliases.downstream(owned)
        self._liveness = BufferLiveness(aliases.blocks, self._roots)
        self._exposed = aliases.upstream(aliases.exposed)
        self._arriving: dict[Block, _Owners] = defaultdict(dict)
        self._lenders: dict[Value, list[Value]] = {}
        """For a result: the buffers around its op from which it may borrow."""
        self._tied: set[Operation] = set()
        """The ops in whose regions two values that are received together may be one allocation."""
        for block in reversed(aliases.blocks):
            for op in block:
                self._find_lenders(op)
            if block.last_op is not None and self._passes_one_buffer_twice(block):
                self._tied.add(block.owner)

    def _add_flags(self, aliases: BufferAliases) -> bool:
        relevant, slots = aliases.downstream(self._owned), self._slots
        branching = [block for block in aliases.blocks if not block.region.has_one_block]
        for op in [op for block in aliases.blocks for op in block if op.regions]:
            slots.add_to_op(op, relevant)
        for block in branching:
            if not block.is_entry:
                slots.add_to_block(block)
            if len(block.successors) > 1:
                slots.split_edges(block.terminator)
        return bool(branching or slots.carriers)

    def _roots(self, values: Sequence[Value]) -> list[Value]:
        return [root for root in map(self._aliases.viewed, values) if root in self._relevant]

    def _find_lenders(self, op: Operation) -> None:
        def sources(value: Value) -> list[Value]:
            return self._roots(self._aliases.sources.get(value, ()))

        def is_inside(value: Value) -> bool:
            region = value.parent_region
            return region is not None and region.owner is op

        def step(value: Value) -> Sequence[Value] | None:
            if not is_inside(value):
                return None
            return sources(value) if isinstance(value, BlockArgument) else self._lenders.get(value)

        results = [result for result in op.results if result in self._relevant and result not in self._owned]
        for result in results:
            self._lenders[result] = [value for value in closure(sources(result), step) if not is_inside(value)]
        if op in self._tied:
            _tie(results, self._lenders)

    def _carried(self, block: Block) -> list[Value]:
        """The buffers from other blocks of the region whose owners arrive in this one."""
        liveness = self._liveness
        live = liveness.live_out(block.predecessors[0]) if block in self._slots.edge_blocks else liveness.live_in[block]
        return [value for value in live if value.parent_region is block.region]

    def _leaving(self, block: Block) -> list[Value]:
        """What the block passes on: by its terminator, and then by being used later."""
        end, later = block.last_op, self._carried(block.successors[0]) if block.successors else []
        return [*map(self._aliases.viewed, passed_buffers(end) if end and end.is_terminator else []), *later]

    def _local_lenders(self, block: Block) -> dict[Value, list[Value]]:
        return {result: self._lenders[result] for op in block for result in op.results if result in self._lenders}

    def _passes_one_buffer_twice(self, block: Block) -> bool:
        leaving = [value for value in self._leaving(block) if value in self._relevant]
        if len(leaving) < 2 or (block.owner is self._function and not block.successors):
            return False
        lenders, seen = self._local_lenders(block), set[Value]()
        for value in leaving:
            origins = closure([value], lenders.get)
            if not seen.isdisjoint(origins):
                return True
            seen.update(origins)
        return False

    def run(self, owned_results: Container[int]) -> None:
        blocks = [
            each
            for region in dict.fromkeys(block.region for block in self._aliases.blocks)
            for each in in_dominance_order(region)
        ]
        for block in blocks:
            if not block.is_entry and block not in self._slots.edge_blocks:
                for value in self._carried(block):
                    self._arriving[block][value] = block.add_argument(IntegerType.get_signless(1), value.location)
        for block in blocks:
            if block.last_op is not None:
                self._visit(block, owned_results)

    def _visit(self, block: Block, owned_results: Container[int]) -> None:
        ops, used, flag_of = list(block), self._liveness.used, self._slots.of
        end, arguments = len(ops) - 1, self._roots(buffers(block.arguments))
        owners = self._arriving.pop(block, {}) | {value: flag_of[value] for value in arguments if value in flag_of}
        lenders, leaving = self._local_lenders(block), self._leaving(block)
        if block.owner in self._tied:
            _tie([*arguments, *self._carried(block)], lenders)
        last = dict.fromkeys(owners, -1)
        for position, op in enumerate(ops):
            last.update(dict.fromkeys([*used.get(op, ()), *self._roots(op.results)], position))
        last.update({value: end for value in (*last, *leaving) if value in self._exposed})
        last.update(dict.fromkeys(leaving, end))
        until, dying, borrowers = latest_uses(last, lenders), defaultdict(list), defaultdict(list)
        for value, position in until.items():
            dying[position].append(value)
        for borrower, values in lenders.items():
            for value in values:
                borrowers[value].append(borrower)

        for position, op in enumerate(ops):
            with InsertionPoint(op), op.operation.location:
                for value in dying.get(position - 1, ()):
                    self._free(value, owners.pop(value, False))
            if op in self._slots.carriers:
                ending = [value for value in used.get(op, ()) if value in owners and last[value] == position]
                for value in dict.fromkeys(ending):
                    if all(each.owner is op or until.get(each, -1) < position for each in borrowers[value]):
                        self._move_into(op, value, owners)
            for result in op.results:
                if result in self._owned or (result in flag_of and result in self._relevant):
                    owners[result] = flag_of.get(result, True)
        for value in closure(self._liveness.captured.get(ops[end], ()), lenders.get):
            owners.pop(value, None)  # nothing runs after the regions of a terminator
        with InsertionPoint(ops[end]), ops[end].operation.location:
            self._leave(ops[end], self._hand_over(owners, leaving, lenders), owned_results)

    def _free(self, buffer: Value, flag: _Flag) -> None:
        if flag is not False:
            whole = buffer if buffer in self._aliases.heap else base_buffer(buffer)
            if flag is True:
                memref.DeallocOp(whole)
            else:
                free_if(flag, whole)

    def _move_into(self, op: Operation, owner: Value, owners: _Owners) -> None:
        """Hands an owner that dies in an op to its regions, if they can take it."""
        operands, entering = self._roots(buffers(op.operands)), [*map(self._aliases.viewed, entry_buffers(op))]
        if owner in self._liveness.captured[op]:
            if owner not in operands and _runs_one_block(op):
                flag = owners.pop(owner)
                for region in op.regions:
                    self._arriving[region.entry][owner] = flag
        elif operands.count(owner) == 1 and owner in entering:
            with InsertionPoint(op), op.operation.location:
                op.operands[entering.index(owner) - len(entering)] = _value(owners.pop(owner))

    def _hand_over(self, owners: _Owners, leaving: list[Value], lenders: dict[Value, list[Value]]) -> list[_Flag]:
        """Frees the owners that are none of the buffers that leave. Gives the flags of those."""
        flags: list[_Flag] = [owners.pop(value, False) for value in leaving]
        heirs = defaultdict(list)
        for position, value in enumerate(leaving):
            for lender in closure([value], lenders.get) if owners and flags[position] is not True else ():
                heirs[lender].append(position)
        for owner, flag in owners.items():
            for position in heirs[owner]:
                is_same = CmpIOp(CmpIPredicate.eq, address(owner), address(leaving[position])).result
                flags[position] = _either(flags[position], _both(flag, is_same))
                flag = _both(flag, XOrIOp(is_same, boolean(True)).result)
            self._free(owner, flag)
        return flags

    def _leave(self, end: Operation, flags: list[_Flag], owned_results: Container[int]) -> None:
        block = end.block
        if len(block.successors) > 1:
            for successor in block.successors:
                self._arriving[successor] = dict(zip(self._carried(successor), flags, strict=True))
        elif block.successors or block.owner in self._slots.carriers:
            pass_flags(end, [*map(_value, flags)])
        elif block.owner is self._function:
            returned = [use for use in end.op_operands if buffers([use.value])]
            for use, flag in zip(returned, flags, strict=True):
                if flag is not True and use.operand_number in owned_results:
                    value = use.value
                    use.set(CloneOp(value.type, value).output if flag is False else clone_unless(flag, value))


def _tie(values: Sequence[Value], lenders: dict[Value, list[Value]]) -> None:
    """Makes each value borrow from the next, in a ring, and so from all the others."""
    for value, following in zip(values, [*values[1:], *values[:1]], strict=True):
        lenders[value] = [*lenders.get(value, ()), following]


def free_early(function: Operation, owned: Collection[Value], owned_results: Container[int]) -> None:
    """Frees the `owned` results of allocations and calls in a function, and no others.

    The caller comes to own the results at the positions `owned_results`, which are distinct allocations: one that the
    function does not own is copied.
    """
    _EarlyFrees(BufferAliases(function), function.opview, owned).run(owned_results)
