"""Which blocks, ops and values come before others on every path."""

from __future__ import annotations

from functools import cached_property

from dialecta._ir.block import Block
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.values import BlockArgument, Value


def has_ssa_dominance(region: Region) -> bool:
    """False for a graph region, and for one that may be: a single block in an unregistered op."""
    owner = region._owner
    if region._first is not region._last or owner is None:
        return True
    return owner._dialect is not None and not owner._has_graph_regions


def reachable_blocks(region: Region) -> list[Block]:
    """The blocks that can be reached from the entry, in reverse post-order."""
    entry = region._first
    if entry is None or entry is region._last:
        return [] if entry is None else [entry]
    order, seen, stack = [], {entry}, [(entry, iter(entry.successors))]
    while stack:
        for successor in stack[-1][1]:
            if successor not in seen and successor._region is region:
                seen.add(successor)
                stack.append((successor, iter(successor.successors)))
                break
        else:
            order.append(stack.pop()[0])
    return order[::-1]


class DominatorTree:
    """Of one region, by the iterative algorithm of Cooper, Harvey and Kennedy. Unreachable blocks are not in it."""

    def __init__(self, region: Region) -> None:
        blocks = reachable_blocks(region)
        number = {block: index for index, block in enumerate(blocks)}
        sources = [sorted([number[op._block] for op in block._uses if op._block in number])[::-1] for block in blocks]
        parents = [0] + [-1] * (len(blocks) - 1)
        changed = True
        while changed:
            changed = False
            for index in range(1, len(blocks)):
                common = -1
                for source in sources[index]:
                    if parents[source] < 0:
                        continue
                    while common not in (-1, source):
                        common, source = (parents[common], source) if common > source else (common, parents[source])
                    common = source
                if parents[index] != common:
                    parents[index], changed = common, True
        self.parents = {block: blocks[parents[index]] for index, block in enumerate(blocks) if index}
        self.children: dict[Block, list[Block]] = {block: [] for block in blocks}
        for block, parent in self.parents.items():
            self.children[parent].append(block)

    @cached_property
    def _spans(self) -> dict[Block, range]:
        """For each block, the positions that it and those it dominates have in a walk of the tree."""
        sizes = dict.fromkeys(self.children, 1)
        for block, parent in reversed(self.parents.items()):
            sizes[parent] += sizes[block]
        spans: dict[Block, range] = {}
        for block, children in self.children.items():
            start = spans.setdefault(block, range(sizes[block])).start + 1
            for child in children:
                spans[child] = range(start, start + sizes[child])
                start += sizes[child]
        return spans

    def dominates(self, a: Block, b: Block) -> bool:
        """Everything dominates an unreachable block."""
        spans = self._spans
        return b not in spans or (a in spans and spans[b].start in spans[a])


class DominanceInfo:
    """An analysis. It holds while no block or edge changes."""

    def __init__(self, op: Operation | None = None) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        """The dominator tree of `region`, built when first asked for."""
        if region not in self._trees:
            self._trees[region] = DominatorTree(region)
        return self._trees[region]

    def block_dominates(self, a: Block, b: Block | None) -> bool:
        """`b` may be in a nested region."""
        while b is not None and b._region is not a._region:
            owner = b._parent_op()
            b = None if owner is None else owner._block
        return b is a or (b is not None and a._region is not None and self.tree(a._region).dominates(a, b))

    def properly_dominates(self, definition: Value | Operation, user: Operation) -> bool:
        """An op dominates the ops inside it; its results do not."""
        source, target = definition._raw, user._raw
        if isinstance(source, BlockArgument):
            return self.block_dominates(source._owner, target._block)
        op: Operation = source._owner if isinstance(source, Value) else source
        block, ancestor = op._block, target
        if block is None:
            return False
        while ancestor._block is not None and ancestor._block._region is not block._region:
            parent = ancestor._parent_op()
            if parent is None:
                return False
            ancestor = parent
        if ancestor._block is not block:
            return self.block_dominates(block, ancestor._block)
        if block._region is not None and not has_ssa_dominance(block._region):
            return True
        if ancestor is op:
            return target is not op and source is op
        order = block._order()
        return order[op] < order[ancestor]

    def dominates(self, definition: Value | Operation, user: Operation) -> bool:
        """As `properly_dominates`, but an op and its results also dominate that op itself."""
        source = definition._raw
        definer = source._owner if isinstance(source, Value) else source
        return definer is user._raw or self.properly_dominates(source, user)
