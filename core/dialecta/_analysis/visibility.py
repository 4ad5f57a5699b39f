"""Checks that each operand is visible where it is used: dominance, and isolation from above."""

from __future__ import annotations

from dialecta._analysis.dominance import DominanceInfo, has_ssa_dominance
from dialecta._ir.block import Block
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.values import BlockArgument, Value
from dialecta._support.diagnostics import DiagnosticError
from dialecta._support.limits import Nesting


def verify_visibility(root: Operation, nesting: Nesting) -> None:
    """Skips the insides of isolated ops, which are checked on their own."""
    checker = _Checker(root, nesting)
    for region in root._regions:
        checker.region(region)
    if checker.suspects:
        checker.examine_suspects()


class _Checker:
    """Walks the dominator tree with the set of ops and blocks whose values are visible.

    Only an op that uses anything else needs a closer look, so valid IR costs one look-up for each operand.
    """

    def __init__(self, root: Operation, nesting: Nesting) -> None:
        self._root, self._nesting = root, nesting
        self._dominance = DominanceInfo()
        self._visible: dict[object, None] = {}
        self.suspects: dict[Operation, None] = {}

    def region(self, region: Region) -> None:
        entry, visible = region._first, self._visible
        if entry is None:
            return
        self._nesting.enter()
        outer = len(visible)
        if entry is region._last:
            if not has_ssa_dominance(region):
                visible.update(dict.fromkeys(entry._iterate()))
            self._block(entry)
        else:
            children = self._dominance.tree(region).children
            pending = [(block, outer) for block in region._listing() if block is entry or block not in children]
            while pending:
                block, depth = pending.pop()
                self._forget_after(depth)
                self._block(block)
                pending += [(child, len(visible)) for child in children.get(block, ())]
        self._forget_after(outer)
        self._nesting.depth -= 1

    def _forget_after(self, count: int) -> None:
        visible = self._visible
        if not count:
            visible.clear()
        for _ in range(len(visible) - count):
            visible.popitem()

    def _block(self, block: Block) -> None:
        visible, op = self._visible, block._first
        visible[block] = None
        while op is not None:
            for operand in op._operands:
                if operand._owner not in visible:
                    self.suspects[op] = None
            if op._regions and not op._is_isolated:
                for region in op._regions:
                    self.region(region)
            visible[op] = None
            op = op._next

    def examine_suspects(self) -> None:
        root = self._root
        for op in self.suspects if root._is_isolated else ():
            for operand in op._operands:
                # The parser leaves an operand with no owner if it is defined only inside its user.
                if operand._owner is None or operand.parent_region is None:
                    raise op.error("operation's operand is unlinked", prefix=False)
                if not any(
                    region.defines(operand) and region.is_ancestor_of(op.block._region) for region in root._regions
                ):
                    error = op.error("using value defined outside the region")
                    raise error.note("required by region isolation constraints", root._location())
        for op in sorted(self.suspects, key=self._position):
            block = op._attached_block()
            if block._prev is None or block in self._dominance.tree(block.region).children:
                for number, operand in enumerate(op._operands):
                    if not self._dominance.properly_dominates(operand, op):
                        raise _not_dominated(op, number, operand)

    def _position(self, op: Operation | None) -> list[tuple[int, int]]:
        """Orders ops as the text does."""
        path = []
        while op is not self._root and op is not None:
            block = op._attached_block()
            path.append((block.region._listing().index(block), block._order()[op]))
            op = op._parent_op()
        return path[::-1]


def _not_dominated(op: Operation, number: int, operand: Value) -> DiagnosticError:
    error = op.error(f"operand #{number} does not dominate this use", prefix=False)
    use_block, home = op._attached_block(), operand.parent_block
    use_region, region = use_block._region, operand.parent_region
    if home is use_block or region is use_region:
        relation = "in the same block" if home is use_block else "in the same region"
    elif region is not None and region.is_ancestor_of(use_region):
        relation = "in a parent region"
    elif use_region is not None and use_region.is_ancestor_of(region):
        relation = "in a child region"
    else:
        relation = "neither in a parent nor in a child region"
    if not isinstance(operand, BlockArgument):
        return error.note(f"operand defined here (op {relation})", operand.location)
    block_number = 0 if region is None else region._listing().index(operand._owner)
    owner = operand._owner._parent_op()
    place = operand.location if owner is None else owner._location()
    return error.note(f"operand defined as a block argument (block #{block_number} {relation})", place)
