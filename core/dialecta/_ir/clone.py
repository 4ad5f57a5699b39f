"""Deep copies of ops and regions."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, TypeVar

from dialecta._ir import edit
from dialecta._ir.block import Block
from dialecta._ir.creation import add_regions, append_copies, create_op
from dialecta._ir.locations import Inlined, is_unknown, materialize
from dialecta._ir.region import Region, new_regions
from dialecta._ir.uses import copy_references
from dialecta._support.collector import PausedCollector

if TYPE_CHECKING:
    from dialecta._ir.operation import Operation
    from dialecta._ir.values import BlockArgument

_Op = TypeVar("_Op", bound="Operation")

IRMapping = dict[Any, Any]
"""From the values, blocks and ops of an original to those of its copy."""


class _Cloner:
    """Copies the structure first and the references last, because a use may come before its definition."""

    def __init__(self, mapping: IRMapping) -> None:
        self.mapping = mapping
        self.copies: list[Operation] = []  # each original, then its copy
        self._pending: list[tuple[Operation | None, Block]] = []  # where to go on, and the block to copy into

    def op(self, original: _Op, with_regions: bool) -> _Op:
        types = [result._type for result in original._results]
        copy = self.mapping[original] = create_op(type(original), (), types, original._attrs, original._loc)
        self.mapping.update(zip(original._results, copy._results, strict=True))
        self.copies += (original, copy)
        if original._regions:
            self._regions(original, with_regions)
        return copy

    def _regions(self, original: Operation, with_blocks: bool = True) -> None:
        regions = new_regions(original._attrs.context, len(original._regions))
        add_regions(self.mapping[original], regions)
        for index in reversed(range(len(regions) if with_blocks else 0)):
            self.blocks(original._regions[index], regions[index], None)

    def blocks(self, source: Region, target: Region, before: Block | None) -> None:
        """An argument that the mapping replaces already is left out of the copy."""
        mapping, work = self.mapping, []
        for block in source._listing():
            copy = mapping[block] = Block(block._context)
            for argument in block._arguments:
                if argument not in mapping:
                    mapping[argument] = copy._append_argument(argument._type, argument._loc)
            copy._link(target, before)
            work.append((block._first, copy))
        self._pending += reversed(work)

    def finish(self) -> None:
        while self._pending:
            first, block = self._pending.pop()
            parent = append_copies(first, block, self.mapping, self.copies)
            if parent is not None:
                self._pending.append((parent._next, block))
                self._regions(parent)
        copy_references(self.copies, self.mapping)


def clone_op(op: _Op, mapping: IRMapping, with_regions: bool = True) -> _Op:
    """A copy of `op` that is in no block. `mapping` replaces what it uses, and learns what it defines."""
    cloner = _Cloner(mapping)
    copy = cloner.op(op, with_regions)
    with PausedCollector() if op._regions else nullcontext():
        cloner.finish()
    return copy


def clone_region(source: Region, target: Region, before: Block | None = None, mapping: IRMapping | None = None) -> None:
    """Copies the blocks of `source` into `target`: before one of its blocks, or at its end."""
    cloner = _Cloner({} if mapping is None else mapping)
    with PausedCollector():
        cloner.blocks(source, target, before)
        cloner.finish()
    edit.notify_inserted(cloner.copies[1::2])


def add_call_site(region: Region, call: Operation) -> None:
    """For a region that is being inlined: puts the location of `call` at the bottom of each call stack in it."""
    context = region._context
    if is_unknown(call._loc, context):
        return
    site, regions = call._location() if isinstance(call._loc, tuple) else call._loc, [region]
    for each in regions:
        for block in each._listing():
            holders: list[Operation | BlockArgument] = [*block._arguments]
            for op in block._iterate():
                holders.append(op)
                regions += op._regions
            for holder in holders:
                own = holder._loc
                holder._loc = Inlined(materialize(own, context) if isinstance(own, tuple) else own, site)
