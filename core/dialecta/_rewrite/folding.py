"""Folding: simplifying an op to values that exist already, or to constants."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dialecta._ir import edit
from dialecta._ir.ambient import DefinitionScope, thread
from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block
from dialecta._ir.insertion import InsertionPoint
from dialecta._ir.lists import OpResultList
from dialecta._ir.operation import Operation
from dialecta._ir.types import Type
from dialecta._ir.values import Value

IN_PLACE: Sequence[Value | Attribute] = ()


def fold_results(op: Operation, folded: Any) -> Sequence[Value | Attribute] | None:
    """What a `fold` returned, as one item for each result, or `IN_PLACE`, or None."""
    if folded is None or folded is False:
        return None
    items = [] if folded is True else list(folded) if isinstance(folded, Sequence) else [folded]
    if not all(isinstance(item, Value | Attribute) for item in items):
        raise op.error(f"folded to {folded!r}, which is neither a value nor an attribute")
    if not items or (len(items) == 1 and op._results and items[0] is op._results[0]):
        return IN_PLACE
    if len(items) != len(op._results):
        raise op.error(f"folded to {len(items)} values, but has {len(op._results)} results")
    return items


def fold(op: Operation) -> Sequence[Value | Attribute] | None:
    """One value or constant for each result; nothing if the op changed in place; None if it does not fold."""
    op = op._raw
    if op._is_constant:
        return [op._constant_of(op._attrs, op._results[0]._type)]
    with DefinitionScope(op._attrs.context):
        return run_folds(op)


def run_folds(op: Operation) -> Sequence[Value | Attribute] | None:
    """`fold` for a driver, which is in a `DefinitionScope` already and has a raw op that is no constant."""
    for hook in () if op._spec is None else op._spec.folds:
        if (folded := hook(op)) is not None and (items := fold_results(op, folded)) is not None:
            return items
    return None


def materialize_constant(near: Operation, value: Attribute, type: Type) -> Value | None:
    """Builds a constant at the current insertion point, as the dialect of `near` does."""
    made = None if near._dialect is None else near._dialect.materialize_constant(value._raw, type)
    return None if made is None else made._results[0]


def materialize(op: Operation, folded: Sequence[Value | Attribute]) -> list[Value] | None:
    """The values for what `op` folded to, at the current insertion point. On failure nothing is left behind."""
    values: list[Value] = []
    made: list[Operation] = []
    for item, result in zip(folded, op._results, strict=True):
        value = item._raw if isinstance(item, Value) else materialize_constant(op, item, result._type)
        if value is None:
            for constant in made:
                edit.erase(constant)
            return None
        if not isinstance(item, Value):
            made.append(value._owner)
        values.append(value)
    return values


def folded(op: Operation) -> OpResultList | list[Value]:
    """The results of an op that has just been built, or what they fold to. In that case the op is erased."""
    op = op._raw
    items = None if op._is_constant else fold(op)
    if items:
        with InsertionPoint(op), op._location():
            values = materialize(op, items)
        if values is not None:
            edit.replace(op, values)
            return values
    return OpResultList(op._results)


class ConstantPool:
    """Keeps one copy of each constant, at the start of its region."""

    def __init__(self) -> None:
        self._homes: dict[Block | None, tuple[Block, dict[object, Operation]]] = {}
        self._members: set[Operation] = set()

    def _find_home(self, block: Block) -> tuple[Block, dict[object, Operation]]:
        """The block at whose start the constants used in `block` belong, and those that it has.

        The blocks on the way remember it too, which keeps a deep nest linear.
        """
        passed = []
        while block not in self._homes:
            passed.append(block)
            owner: Any = block.region._owner
            if owner._is_isolated or owner._dialect is None or owner._block is None or owner.holds_constants:
                block = block.region.entry
                self._homes.setdefault(block, (block, {}))
            else:
                block = owner._block
        self._homes.update(dict.fromkeys(passed, self._homes[block]))
        return self._homes[block]

    def representative(self, op: Operation) -> Operation:
        """The constant that is kept for the value of `op`. If that is `op`, it has been moved into place."""
        block, result = op._block, op._results[0]
        home, known = self._homes.get(block) or self._find_home(op._attached_block())
        key = (op._dialect, op._attrs.get("value", result.constant), result._type)
        kept = known.get(key)
        if kept is not None and kept is not op and not type(kept)._is_erased:
            edit.set_location(kept, ())
            return kept
        if home._prev is not None:  # its head has been split off
            home = home.region.entry
        if block is not home or (op._prev is not None and op._prev not in self._members):
            edit.unlink(op)
            edit.link(op, home, home._first)
            if block is not home:
                edit.set_location(op, ())
        known[key] = op
        self._members.add(op)
        return op

    def adopt(self, op: Operation) -> Operation:
        """The constant that stands for `op` from now on. If that is another, `op` has been replaced by it."""
        kept = self.representative(op)
        if kept is not op:
            edit.replace(op, kept._results)
        return kept

    def get(self, near: Operation, block: Block, value: Attribute, type: Type) -> Value | None:
        """A constant that can be used in `block`, built as the dialect of `near` does."""
        with InsertionPoint.at_block_begin(self._find_home(block)[0]):
            thread.ambient.location = ()
            made = materialize_constant(near, value, type)
        return None if made is None else self.adopt(made._owner)._results[0]
