"""Tells whether IR has been edited, with no work but one store for each edit: it wipes the stamp of a block."""

from __future__ import annotations

from collections.abc import Callable

from dialecta._ir.block import Block
from dialecta._ir.operation import Operation
from dialecta._ir.signature import signature_of


class Snapshot:
    """Stamps the blocks inside an op. A later snapshot of any of them ends this one, as an edit does."""

    def __init__(self, root: Operation, descend: Callable[[Operation], bool]) -> None:
        self._root, self._outline, self._mark = root, _outline(root), object()
        self._blocks: list[Block] = []
        self.left_out: list[Operation] = []
        """The ops into which it was not to `descend`."""
        self.symbol_users: list[Operation] = []
        regions = list(root._regions)
        for region in regions:
            self._blocks += region._listing()
            for block in region._listing():
                block._stamp, op = self._mark, block._first
                while op is not None:
                    if op._uses_symbols:
                        self.symbol_users.append(op)
                    if op._regions and descend(op):
                        regions += op._regions
                    elif op._regions:
                        self.left_out.append(op)
                    op = op._next

    def is_current(self) -> bool:
        """Whether nothing has been edited since."""
        is_stamped = all(type(block) is Block and block._stamp is self._mark for block in self._blocks)
        return is_stamped and self._outline == _outline(self._root)


def _outline(root: Operation) -> list[object]:
    """What can change with no edit of a block inside the op."""
    context = root._attrs.context
    entries = [region._first for region in root._regions]
    return [context._generation, context.allow_unregistered_dialects, signature_of(root), root._block, *entries]
