"""Moves allocations and deallocations to where they cost less."""

from collections.abc import Callable

import dialect_memref as memref
from dialect_bufferization.lifetimes.aliases import BufferAliases, latest_uses
from dialect_memref.passes.stack import move_to_stack
from dialecta.dialects import ext
from dialecta.ir import (
    Block,
    Operation,
    Region,
    Value,
)
from dialecta.rewrite import DominanceInfo, effects_of, reachable_blocks


def _has_cycle(region: Region) -> bool:
    order = {block: number for number, block in enumerate(reachable_blocks(region))}
    return any(order[successor] <= order[block] for block in order for successor in block.successors)


class Placement:
    """The blocks of a function as a tree, in which each hangs below the closest one that always runs before it."""

    def __init__(self, function: Operation) -> None:
        self._function, self.aliases = function.opview, BufferAliases(function)
        self._parents: dict[Block, Block] = {}
        self._depths: dict[Block | None, int] = {}
        self._repeated: set[Block] = set()  # those that branches may run more than once
        dominance = DominanceInfo()
        for region in dict.fromkeys(block.region for block in self.aliases.blocks):
            entry, *others = reachable_blocks(region)
            if region.owner is self._function:
                self._depths[entry] = 0
            elif region.owner.block in self._depths:
                self._hang(entry, region.owner.block)
            else:
                continue
            for block in others:
                self._hang(block, dominance.tree(region).parents[block])
            if others and _has_cycle(region):
                self._repeated.update(others)
        self._homes = self._find_homes()
        self._pinned = self.aliases.upstream([*self.aliases.freed, *self.aliases.stored])

    def _hang(self, block: Block, parent: Block) -> None:
        self._parents[block], self._depths[block] = parent, self._depths[parent] + 1

    def _find_homes(self) -> dict[Value, Block]:
        """For a buffer that flows out of the part of the tree below its block: the block above all its aliases."""
        homes: dict[Value, Block] = {}
        sources, depths = self.aliases.sources, self._depths
        pending = sorted(sources, key=lambda value: -depths.get(value.parent_block, 0))
        while pending:
            target = pending.pop()
            for source in sources.get(target, ()):
                old = first = homes.get(source, source.parent_block)
                second = homes.get(target, target.parent_block)
                if first is None or second is None or first not in depths or second not in depths:
                    continue
                while first is not second:
                    first, second = (
                        (first, self._parents[second])
                        if depths[first] < depths[second]
                        else (self._parents[first], second)
                    )
                if first is not old:
                    homes[source] = first
                    pending.append(source)
        return homes

    def _allocations(self, candidates: dict[Value, Operation]) -> list[tuple[Value, Operation]]:
        """Those that can be reached and do nothing else, and whose buffers the program neither frees nor stores."""
        return [
            (buffer, op)
            for buffer, op in candidates.items()
            if op.block in self._depths and buffer not in self._pinned and len(effects_of(op) or ()) == 1
        ]

    def _home_depth(self, buffer: Value) -> int:
        """Its allocation may have been hoisted since the homes were found."""
        return min(self._depths[self._homes.get(buffer, buffer.parent_block)], self._depths[buffer.parent_block])

    def _hoist(self, op: Operation, top: int, may_leave: Callable[[Operation], bool], to_dominators: bool) -> None:
        """Moves an op up the tree, at most to the depth `top`."""
        top = max([top, *[self._depths[operand.parent_block] for operand in op.operands]])
        block, anchor = op.block, None
        while self._depths[block] > top and block not in self._repeated:
            parent, owner = self._parents[block], block.owner
            if not block.is_entry:
                anchor = parent.last_op if to_dominators else anchor
            elif may_leave(owner) and not owner.has_trait(ext.IsolatedFromAbove):
                anchor = owner
            else:
                break
            block = parent
        if anchor is not None:
            op.move_before(anchor)

    def hoist_to_dominators(self) -> None:
        """Moves each allocation above the branches and conditionals out of which its buffer flows."""

        def is_conditional(op: Operation) -> bool:
            return ext.RegionBranchOpInterface.of(op) is not None and ext.LoopLikeOpInterface.of(op) is None

        for buffer, op in self._allocations(self.aliases.heap):
            self._hoist(op, self._home_depth(buffer), is_conditional, True)

    def hoist_out_of_loops(self, is_wanted: Callable[[Operation], bool] = lambda op: True) -> None:
        """Moves each allocation out of the sequential loops whose trips do not pass its buffer on."""
        for buffer, op in self._allocations(self.aliases.heap | self.aliases.stack):
            home = self._home_depth(buffer)

            def is_local_loop(owner: Operation, home: int = home) -> bool:
                loop = ext.LoopLikeOpInterface.of(owner)
                return loop is not None and not loop.is_parallel and home > self._depths[owner.block]

            if is_wanted(op):
                self._hoist(op, 0, is_local_loop, False)

    def _stays_in_scope(self, buffer: Value, block: Block) -> bool:
        """Whether the block runs at most once in its allocation scope, which the buffer does not outlive."""
        while block not in self._repeated:
            owner = block.owner
            if owner.has_trait(ext.AutomaticAllocationScope):
                return self._home_depth(buffer) >= self._depths[block.region.entry]
            if ext.LoopLikeOpInterface.of(owner) is not None or ext.RegionBranchOpInterface.of(owner) is None:
                break
            block = owner.block
        return False

    def promote_to_stack(self, is_wanted: Callable[[memref.AllocOp], bool]) -> None:
        """Makes an `alloca` of each `alloc` that is wanted, where that is safe. The placement is then outdated."""
        leaving = self.aliases.upstream([value for values in self.aliases.leaving.values() for value in values])
        for buffer, op in self._allocations(self.aliases.heap):
            is_safe = buffer not in leaving and self._stays_in_scope(buffer, op.block)
            if is_safe and isinstance(op, memref.AllocOp) and is_wanted(op):
                move_to_stack(op)


def free_after_last_use(function: Operation) -> None:
    """Moves the deallocation of each buffer that its own block frees to just after the last use of any alias."""
    aliases = BufferAliases(function)
    ops = list(function.walk())  # an op comes after those inside it
    numbers = {op.opview: number for number, op in enumerate(ops)}
    positions = {
        value: max([numbers[user] for user in value.users if user not in aliases.freed.get(value, ())], default=-1)
        for value in (*aliases.heap, *aliases.sources)
    }
    latest = latest_uses(positions, aliases.sources)
    untracked = aliases.upstream([*aliases.stored, *aliases.exposed])
    for buffer, allocation in aliases.heap.items():
        frees = aliases.freed.get(buffer, [])
        if len(frees) != 1 or len(frees[0].operands) != 1 or frees[0].block is not allocation.block:
            continue
        if 0 <= latest[buffer] < numbers[frees[0]] and buffer not in untracked:
            user = ops[latest[buffer]]
            while user.block is not allocation.block and user.block.owner is not function.opview:
                user = user.block.owner
            if user.block is allocation.block:
                frees[0].move_after(user)
