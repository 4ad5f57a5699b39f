"""Deep copies of ops and regions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from dialecta._ir import edit
from dialecta._ir.block import Block
from dialecta._ir.creation import create_op
from dialecta._ir.region import Region, new_regions
from dialecta._ir.uses import add_references

if TYPE_CHECKING:
    from dialecta._ir.operation import Operation

_Op = TypeVar("_Op", bound="Operation")

IRMapping = dict[Any, Any]
"""From the values, blocks and ops of an original to those of its copy."""


class _Cloner:
    """Copies the structure first and the references last, because a use may come before its definition."""

    def __init__(self, mapping: IRMapping) -> None:
        self.mapping = mapping
        self.copies: list[tuple[Operation, Operation]] = []
        self.pending: list[tuple[Operation, Block]] = []

    def op(self, original: _Op, with_regions: bool = True) -> _Op:
        regions = new_regions(original._attrs.context, len(original._regions)) if original._regions else ()
        types = [result._type for result in original._results]
        copy = create_op(type(original), (), types, original._attrs, original._loc, (), regions)
        self.mapping.update(zip(original._results, copy._results, strict=True))
        self.mapping[original] = copy
        self.copies.append((original, copy))
        if with_regions and regions:
            for source, target in reversed(list(zip(original._regions, regions, strict=True))):
                self.blocks(source, target, None)
        return copy

    def blocks(self, source: Region, target: Region, before: Block | None) -> None:
        """An argument that the mapping replaces already is left out of the copy."""
        mapping, work = self.mapping, []
        for block in source._listing():
            copy = mapping[block] = Block(block._context)
            for argument in block._arguments:
                if argument not in mapping:
                    mapping[argument] = copy._append_argument(argument._type, argument._loc)
            copy._link(target, before)
            work += [(op, copy) for op in block._iterate()]
        self.pending += reversed(work)

    def finish(self) -> None:
        while self.pending:
            original, block = self.pending.pop()
            edit.link(self.op(original), block, None)
        find = self.mapping.get
        for original, copy in self.copies:
            operands = [find(operand, operand)._raw for operand in original._operands]
            successors = [find(block, block) for block in original._successors] if original._successors else ()
            add_references(copy, operands, successors)


def clone_op(op: _Op, mapping: IRMapping, with_regions: bool = True) -> _Op:
    """A copy of `op` that is in no block. `mapping` replaces what it uses, and learns what it defines."""
    cloner = _Cloner(mapping)
    copy = cloner.op(op, with_regions)
    cloner.finish()
    return copy


def clone_region(source: Region, target: Region, before: Block | None = None, mapping: IRMapping | None = None) -> None:
    """Copies the blocks of `source` into `target`: before one of its blocks, or at its end."""
    cloner = _Cloner({} if mapping is None else mapping)
    cloner.blocks(source, target, before)
    cloner.finish()
    edit.notify_inserted([copy for _, copy in cloner.copies])
