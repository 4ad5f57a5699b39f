"""Simplifications of whole regions: unreachable blocks and dead code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dialecta._analysis.dominance import has_ssa_dominance, reachable_blocks
from dialecta._analysis.effects import is_removable_if_unused, is_trivially_dead
from dialecta._declare.interfaces.branches import BranchOpInterface
from dialecta._declare.traits import SingleBlock
from dialecta._ir import edit
from dialecta._ir.block import Block
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.values import BlockArgument, Value


def contents(regions: Sequence[Region]) -> tuple[list[Region], list[Operation]]:
    """These regions with all that are inside them, outer ones first, and all their ops."""
    found, ops = list(regions), []
    for region in found:
        block = region._first
        while block is not None:
            op = block._first
            while op is not None:
                ops.append(op)
                if op._regions:
                    found += op._regions
                op = op._next
            block = block._next
    return found, ops


def takes_many_blocks(region: Region) -> bool:
    """Whether the declaration of the op that holds `region` lets it have any number of blocks."""
    owner = region._owner_op()
    if owner._spec is None or owner._has_graph_regions or owner.has_trait(SingleBlock):
        return False
    layout = owner._spec.regions
    wanted = next(field.options.blocks for field in layout.fields if region in layout.split(owner)[field.name])
    return wanted is None or (isinstance(wanted, range) and wanted.stop > 1 << 16)


def erase_unreachable_blocks(regions: Sequence[Region]) -> bool:
    """In exactly these regions, and not in nested ones."""
    changed = False
    for region in regions:
        if type(region) is Region and region._first is not region._last:
            reachable = set(reachable_blocks(region))
            if dead := [block for block in region._listing() if block not in reachable]:
                edit.erase_together([], dead)
                changed = True
    return changed


def erase_block_arguments(block: Block, doomed: Sequence[int]) -> None:
    """Drops what each predecessor passes for these arguments. The arguments themselves stay."""
    for op, index in block.incoming_edges:
        branch: Any = BranchOpInterface.of(op)
        passed = enumerate(branch.successor_operands(index), branch.produced_operand_count(index))
        branch.set_successor_operands(index, [value for number, value in passed if number not in doomed])


def _live_values(ops: Sequence[Operation]) -> tuple[set[Value], list[Operation]]:
    """The values that some effect depends on, and the ops that may go if their results are not among them."""
    optional, pending, needed = [], list[Value](), set[Operation]()
    sources: dict[Value, list[Value]] = {}  # what is passed to each block argument
    for op in ops:
        if op._is_removable or (not op._is_never_dead and is_removable_if_unused(op, needed)):
            optional.append(op)
        elif not op._successors:
            pending += op._operands
        elif (branch := BranchOpInterface.of(op)) is None:
            pending += [*op._operands, *[argument for block in op._successors for argument in block._arguments]]
        else:
            own = list(op._operands)
            for index, block in enumerate(op._successors):
                produced = branch.produced_operand_count(index)
                pending += block._arguments[:produced]
                for argument, value in zip(block._arguments[produced:], branch.successor_operands(index), strict=True):
                    sources.setdefault(argument, []).append(value)
                    own.remove(value)
            pending += own
    live: set[Value] = set()
    for value in pending:
        if value not in live:
            live.add(value)
            if type(value) is BlockArgument:
                pending += sources.get(value, ())
            elif not value._owner._successors:
                pending += value._owner._operands
    return live, optional


def _may_have_dead_code(regions: Sequence[Region], ops: Sequence[Operation]) -> bool:
    """Where values cannot form a cycle, there is dead code only if some op is unused."""
    for region in regions:
        if region._first is not region._last:
            if any(block._arguments for block in region._listing()[1:]):
                return True
        elif not has_ssa_dominance(region) and any(op._results for block in region for op in block._iterate()):
            return True
    needed = set[Operation]()
    unused = [op for op in ops if not (op._results[0]._uses if op._results else op._is_never_dead)]
    return any(is_trivially_dead(op, needed) for op in reversed(unused))  # inner ones first, which settle the outer


def erase_dead_code(regions: Sequence[Region], ops: Sequence[Operation]) -> bool:
    """Takes what `contents` gives. Also finds cycles of values that only feed each other through block arguments."""
    if not _may_have_dead_code(regions, ops):
        return False
    live, optional = _live_values(ops)
    dead_ops = [op for op in optional if live.isdisjoint(op._results)]
    dead_arguments = []
    for block in [block for region in regions for block in region._listing()[1:]]:
        numbers = [argument._index for argument in block._arguments if argument not in live]
        if numbers:
            dead_arguments.append((block, numbers))
    for block, numbers in dead_arguments:
        erase_block_arguments(block, numbers)
    if dead_ops:
        edit.erase_together(dead_ops, [])
    for block, numbers in dead_arguments:
        if type(block) is Block:
            block.erase_arguments(numbers)
    return bool(dead_ops)  # as upstream: dead arguments alone start no further round
