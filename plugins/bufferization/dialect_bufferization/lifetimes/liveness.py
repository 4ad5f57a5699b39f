"""Where buffers are still needed."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from dialect_bufferization.lifetimes.aliases import buffers
from dialecta.ir import Block, Operation, Region, Value
from dialecta.rewrite import reachable_blocks


def in_dominance_order(region: Region) -> list[Block]:
    """Each block comes after those that dominate it, and the unreachable ones come last."""
    return list(dict.fromkeys([*reachable_blocks(region), *region]))


class BufferLiveness:
    """The uses of buffers in blocks, which are given outer ones first.

    `stand_ins` gives the values that a list of buffers count as: it may leave some out, or put others in their place.
    """

    def __init__(self, blocks: Sequence[Block], stand_ins: Callable[[list[Value]], list[Value]] = list) -> None:
        self.captured: dict[Operation, dict[Value, None]] = defaultdict(dict)
        """What the regions of an op use from outside."""
        self.used: dict[Operation, list[Value]] = {}
        """What an op that uses any has as operands, or captures."""
        self.live_in: dict[Block, dict[Value, None]] = {block: {} for block in blocks}
        for block in reversed(blocks):
            needed: dict[Value, None] = {}
            for op in block:
                used = stand_ins(buffers(op.operands))
                if op.regions:
                    used += self.captured[op]
                if used:
                    self.used[op] = used
                    needed.update(dict.fromkeys(used))
            for value in needed:
                self._need(value, block)

    def _need(self, value: Value, block: Block) -> None:
        home = value.parent_block
        if home is block:
            return
        if value.parent_region is not block.region:
            self.captured[block.owner][value] = None
        pending = [block]
        while pending:
            block = pending.pop()
            if block is not home and value not in self.live_in[block]:
                self.live_in[block][value] = None
                pending += block.predecessors

    def live_out(self, block: Block) -> dict[Value, None]:
        """What the successors of a block need, besides their arguments."""
        return {value: None for successor in block.successors for value in self.live_in[successor]}
