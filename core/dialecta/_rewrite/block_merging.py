"""The aggressive simplifications of a control-flow graph: merging blocks, and dropping needless arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dialecta._declare.interfaces.branches import BranchOpInterface
from dialecta._ir.block import Block
from dialecta._ir.edit import set_location
from dialecta._ir.locations import Location
from dialecta._ir.region import Region
from dialecta._ir.signature import signature_of
from dialecta._ir.uses import set_operand
from dialecta._ir.values import Value
from dialecta._rewrite.regions import erase_block_arguments


def _incoming(block: Block) -> list[tuple[Any, int]] | None:
    """None unless every edge into the block can be edited."""
    edges = [(BranchOpInterface.of(op), index) for op, index in block.incoming_edges]
    return edges if all(branch is not None for branch, _ in edges) else None


def _shape(block: Block) -> tuple[object, ...] | None:
    """Equal for blocks that differ only in the values that they use from outside."""
    numbers: dict[Value, int] = {argument: argument._index for argument in block._arguments}
    parts: list[object] = [tuple(block.arguments.types)]
    for op in block._iterate():
        if any(region._first for region in op._regions):
            return None
        parts.append((signature_of(op), op._successors, *[numbers.get(operand) for operand in op._operands]))
        numbers.update({result: len(numbers) + result._index for result in op._results})
    is_used_outside = any(user._block is not block for value in numbers for user in value._uses)
    return None if is_used_outside else tuple(parts)


def _merge(blocks: Sequence[Block]) -> bool:
    """The first block takes an argument for each operand in which they differ."""
    leader = blocks[0]
    differing: dict[tuple[Value, ...], list[tuple[Any, int]]] = {}
    for ops in zip(*[block._listing() for block in blocks], strict=True):
        for number, values in enumerate(zip(*[op._operands for op in ops], strict=True)):
            if values[0].parent_block is not leader and len(set(values)) > 1:
                differing.setdefault(values, []).append((ops[0], number))
    edges = [_incoming(block) for block in blocks] if differing else []
    if None in edges or any(getattr(value._owner, "_successors", ()) for values in differing for value in values):
        return False
    for position, incoming in enumerate(edges):
        for branch, index in incoming or ():
            branch.set_successor_operands(index, [*branch.successor_operands(index), *[v[position] for v in differing]])
    for values, places in differing.items():
        argument = leader.add_argument(values[0]._type, values[0].location)
        for op, number in places:
            set_operand(op, number, argument)
    for block in blocks[1:]:
        for kept, merged in zip(leader._listing(), block._listing(), strict=True):
            set_location(kept, Location.fused([kept._location(), merged._location()]))
        block.replace_all_uses_with(leader)
        block.erase()
    return True


def merge_identical_blocks(regions: Sequence[Region]) -> bool:
    """Merges blocks that differ only in the values that they use. Returns whether any were merged."""
    changed = False
    for region in regions:
        is_merging = type(region) is Region
        while is_merging:
            clusters: dict[object, list[Block]] = {}
            for block in region._listing()[1:]:
                if (shape := _shape(block)) is not None:
                    clusters.setdefault(shape, []).append(block)
            is_merging = any(_merge(blocks) for blocks in clusters.values() if len(blocks) > 1)
            changed |= is_merging
    return changed


def drop_redundant_arguments(regions: Sequence[Region]) -> bool:
    """An argument to which every predecessor passes the same value is that value."""
    changed = False
    for block in [block for region in regions if type(region) is Region for block in region._listing()[1:]]:
        edges, doomed = _incoming(block), []
        for argument in block._arguments if edges else ():
            passed = {
                branch.successor_operands(index)[number] if number >= 0 else argument
                for branch, index in edges or ()
                for number in [argument._index - branch.produced_operand_count(index)]
            }
            if len(passed) == 1 and argument not in passed:
                argument.replace_all_uses_with(passed.pop())
                doomed.append(argument._index)
        if doomed:
            erase_block_arguments(block, doomed)
            block.erase_arguments(doomed)
            changed = True
    return changed
