"""`--mem2reg`

All slots of a region are promoted together, with sets of slots as the bits of an integer. So the work does not grow
as the number of slots times the number of blocks.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dialecta.dialects.ext import (
    BranchOpInterface,
    MemorySlot,
    PromotableAllocationOpInterface,
    PromotableMemOpInterface,
)
from dialecta.ir import Block, InsertionPoint, Operation, Region, Value
from dialecta.passmanager import Pass, option
from dialecta.rewrite import DominanceInfo, DominatorTree, PausedCollector, has_ssa_dominance, is_trivially_dead


class Mem2Reg(Pass, name="mem2reg"):
    """Turn memory slots that are only loaded and stored into values"""

    region_simplify: bool = option(default=True, help="Has no effect, as in mlir-opt")

    def run(self, op: Operation) -> None:
        allocations: defaultdict[Region, list[PromotableAllocationOpInterface]] = defaultdict(list)
        for inner in op.walk():
            if inner != op and (allocation := PromotableAllocationOpInterface.of(inner)) is not None:
                allocations[inner.block.region].append(allocation)
        dominance = self.get_analysis(DominanceInfo)
        with PausedCollector():
            for region, remaining in allocations.items():
                # A slot whose pointer is kept in another slot can follow once that one has gone.
                while has_ssa_dominance(region) and (slots := _candidates(remaining, region)):
                    promoted = _Promotion(region, dominance.tree(region), slots).run()
                    if not promoted:
                        break
                    self.count("promoted slots", len(promoted))
                    emptied = {slot.allocation for slot in promoted if not slot.allocation.this_op.has_uses}
                    remaining = [allocation for allocation in remaining if allocation not in emptied]
                    for allocation in emptied:
                        allocation.this_op.erase()
        self.preserve(DominanceInfo)


class _Slot(NamedTuple):
    allocation: PromotableAllocationOpInterface
    memory: MemorySlot
    accesses: list[PromotableMemOpInterface]


def _candidates(allocations: Sequence[PromotableAllocationOpInterface], region: Region) -> list[_Slot]:
    """The slots that are used, and only by loads and stores directly in `region`."""
    slots = []
    for allocation in allocations:
        for memory in allocation.promotable_slots():
            users = memory.pointer.users
            accesses = [
                access
                for user in users
                if (access := PromotableMemOpInterface.of(user)) is not None
                and user.block.region is region
                and access.is_promotable(memory)
            ]
            if users and len(accesses) == len(users):
                slots.append(_Slot(allocation, memory, accesses))
    return slots


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class _Promotion:
    """Pruned SSA construction. Slots go by their numbers, and allocating one stores its default value."""

    def __init__(self, region: Region, tree: DominatorTree, slots: Sequence[_Slot]) -> None:
        self._region, self._tree, self._slots = region, tree, slots
        accesses = {access.this_op: (number, access) for number, slot in enumerate(slots) for access in slot.accesses}
        self._accesses = {block: [accesses[op] for op in block if op in accesses] for block in region}
        self._defaults: dict[int, Value] = {}
        self._merged: dict[Block, list[int]] = {}  # the slots for which a block gets an argument

    def run(self) -> list[_Slot]:
        """Returns the slots that it has promoted."""
        merged = {} if self._region.has_one_block else self._merge_points()
        refused = 0
        for block, mask in merged.items():
            if any(BranchOpInterface.of(branch) is None for branch, _ in block.incoming_edges):
                refused |= mask
        self._merged = {block: list(_bits(mask & ~refused)) for block, mask in merged.items() if mask & ~refused}
        for number in sorted(set(range(len(self._slots))).difference(_bits(refused))):
            allocation, memory, _ = self._slots[number]
            with InsertionPoint.at_block_begin(allocation.this_op.block), allocation.this_op.location:
                self._defaults[number] = allocation.default_value(memory)
        self._rename()
        for default in self._defaults.values():
            if isinstance(default.owner, Operation) and is_trivially_dead(default.owner):
                default.owner.erase()
        return [self._slots[number] for number in self._defaults]

    def _merge_points(self) -> dict[Block, int]:
        """For each block, the slots that are live into it and whose value depends on the way there."""
        written, live = dict.fromkeys(self._region, 0), dict.fromkeys(self._region, 0)
        for number, slot in enumerate(self._slots):
            written[slot.allocation.this_op.block] |= 1 << number
        for block, accesses in self._accesses.items():
            for number, access in accesses:
                if access.stored_value(self._slots[number].memory) is not None:
                    written[block] |= 1 << number
                elif access.this_op.results:
                    live[block] |= 1 << number & ~written[block]
        reachable = self._tree.children
        pending = dict.fromkeys(reachable)
        while pending:
            block = pending.popitem()[0]
            for source in block.predecessors:
                if source in reachable and (added := live[block] & ~written[source] & ~live[source]):
                    live[source] |= added
                    pending[source] = None
        frontiers, merged = _dominance_frontiers(self._tree), dict.fromkeys(reachable, 0)
        pending = dict.fromkeys(reversed(reachable))
        while pending:
            block = pending.popitem()[0]
            for meeting in frontiers[block]:
                if added := (written[block] | merged[block]) & live[meeting] & ~merged[meeting]:
                    merged[meeting] |= added
                    pending[meeting] = None
        return merged

    def _rename(self) -> None:
        """Walks the dominator tree with the value of each slot. A block that is never reached sees the defaults."""
        current, children = dict(self._defaults), self._tree.children
        overwritten: list[tuple[int, Value]] = []
        pending = [(block, 0) for block in self._region if block.is_entry or block not in children]
        while pending:
            block, size = pending.pop()
            while len(overwritten) > size:
                number, earlier = overwritten.pop()
                current[number] = earlier
            for number in self._merged.get(block, ()):
                pointer, type = self._slots[number].memory
                overwritten.append((number, current[number]))
                current[number] = block.add_argument(type, pointer.location)
            for number, access in self._accesses[block]:
                if number not in current:
                    continue
                op, stored = access.this_op, access.stored_value(self._slots[number].memory)
                if stored is not None and block in children:
                    overwritten.append((number, current[number]))
                    current[number] = stored
                op.replace_with([current[number]] * len(op.results))
            self._pass_on(block, current)
            pending += [(child, len(overwritten)) for child in children.get(block, ())]

    def _pass_on(self, block: Block, current: dict[int, Value]) -> None:
        branch = BranchOpInterface.of(block.last_op)
        for index, successor in enumerate(block.successors):
            if branch is not None and successor in self._merged:
                added = [current[number] for number in self._merged[successor]]
                branch.set_successor_operands(index, [*branch.successor_operands(index), *added])


def _dominance_frontiers(tree: DominatorTree) -> dict[Block, set[Block]]:
    frontiers: dict[Block, set[Block]] = {block: set() for block in tree.children}
    for block, dominator in tree.parents.items():
        for source in block.predecessors:
            while source in frontiers and source is not dominator and block not in frontiers[source]:
                frontiers[source].add(block)
                source = tree.parents[source]
    return frontiers
