"""What has become of the ops inside one op since an earlier moment."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from dialecta._ir.block import Block
from dialecta._ir.operation import Operation
from dialecta._ir.walk import pre_order
from dialecta._passes.ir_printing import standalone_text
from dialecta._syntax.options import PrintOptions
from dialecta._syntax.writing import AsmState

# With no aliases, whose numbers would shift as those of values do.
_OPTIONS = PrintOptions(large_elements_limit=64, use_local_scope=True)


class _State(NamedTuple):
    """All of an op but the ops inside it."""

    references: tuple[Any, ...]  # its operands and successors
    rest: tuple[Any, ...]


def _states(root: Operation) -> dict[Operation, _State]:
    states = {}
    for op in pre_order(root):
        arguments = [[each._type for each in region._first._arguments] for region in op._regions if region._first]
        rest = (type(op), op._attrs, op._parent_op(), [result._type for result in op._results], arguments)
        states[op] = _State((*op._operands, *op._successors), rest)
    return states


def _defined_by(op: Operation) -> list[Any]:
    blocks = [block for region in op._regions for block in region._listing()]
    return [*op._results, *blocks, *[argument for block in blocks for argument in block._arguments]]


class Baseline:
    """An op as it is now. Later texts give values and blocks the names that they have in this `text`."""

    def __init__(self, op: Operation) -> None:
        self._op, self._states = op, _states(op)
        names = AsmState(op, **_OPTIONS._asdict())._names
        self._names: dict[Any, str] = {**names.values}
        self._names.update(names.blocks)
        self.text = standalone_text(op, _OPTIONS)

    def compare(self) -> tuple[str, Counter[str]]:
        """The text by now, and how many ops were "added", "removed" and "changed"."""
        before, now = self._states, _states(self._op)
        survivors = [op for op in now if op in before]
        names, present = dict(self._names), {each for op in now for each in _defined_by(op)}
        for op in survivors:  # what replaces a value takes its name, so that the users look as they did
            for old, new in zip(before[op].references, now[op].references, strict=False):
                is_replaced = old in names and old not in present and new not in names
                if is_replaced and isinstance(old, Block) == isinstance(new, Block):
                    names[new] = names.pop(old)
        with self._printing_as(names):
            text = standalone_text(self._op, _OPTIONS)

        def has_changed(op: Operation) -> bool:
            old, new = before[op], now[op]
            return old.rest != new.rest or [*map(self._names.get, old.references)] != [*map(names.get, new.references)]

        kept = len(survivors)
        return text, Counter(
            added=len(now) - kept, removed=len(before) - kept, changed=sum(map(has_changed, survivors))
        )

    @contextlib.contextmanager
    def _printing_as(self, names: dict[Any, str]) -> Iterator[None]:
        context = self._op._attrs.context
        own, context._kept_names = context._kept_names, names
        try:
            yield
        finally:
            context._kept_names = own
