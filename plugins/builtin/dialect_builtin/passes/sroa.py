"""`--sroa`"""

from dialecta.dialects.ext import DestructurableAccessorOpInterface, DestructurableAllocationOpInterface, MemorySlot
from dialecta.ir import Operation, Value
from dialecta.passmanager import Pass
from dialecta.rewrite import BeforeOp


def split_slot(allocation: DestructurableAllocationOpInterface, slot: MemorySlot) -> list[Value]:
    """If each user of a slot keeps to one part, gives those parts slots of their own, and returns the pointers."""
    accesses = []
    for user in slot.pointer.users:
        accessor = DestructurableAccessorOpInterface.of(user)
        part = None if accessor is None else accessor.accessed_part(slot)
        if accessor is None or part is None:
            return []
        accesses.append((accessor, part))
    with BeforeOp(allocation.this_op):
        pointers = {part: allocation.allocate_part(slot, part) for part in sorted({part for _, part in accesses})}
    for accessor, part in accesses:
        with BeforeOp(accessor.this_op):
            accessor.use_part(slot, pointers[part])
    return list(pointers.values())


class SROA(Pass, name="sroa"):
    """Split aggregates in memory into their parts, which mem2reg can then promote"""

    def run(self, op: Operation) -> None:
        pending = [found for inner in op.walk() if (found := DestructurableAllocationOpInterface.of(inner))]
        for allocation in pending:
            parts = [split_slot(allocation, slot) for slot in allocation.destructurable_slots()]
            self.count("destructured slots", sum(map(bool, parts)))
            owners = dict.fromkeys([pointer.owner for pointers in parts for pointer in pointers])
            pending += [found for owner in owners if (found := DestructurableAllocationOpInterface.of(owner))]
            if owners and not allocation.this_op.has_uses:
                allocation.this_op.erase()
