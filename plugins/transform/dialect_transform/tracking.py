"""Keeps lists of payload up to date while the payload is edited."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from dialecta.dialects import ext
from dialecta.ir import Attribute, Operation, Value
from dialecta.rewrite import Listener


def values_defined_by(op: Operation) -> list[Value]:
    """Its results, and the arguments of its blocks."""
    return [*op.results, *[argument for region in op.regions for block in region for argument in block.arguments]]


class TrackedList:
    """Payload in which an op or a value gives way to what replaces it, and drops out when it is erased."""

    __slots__ = ("_holders", "handle", "slots")

    def __init__(self, tracker: Tracker, items: Iterable[Any] = (), handle: Value | None = None) -> None:
        self._holders = tracker.holders
        self.handle = handle
        self.slots: list[Any] = []
        """The items, with None in the place of each that is gone."""
        self.extend(items)

    def extend(self, items: Iterable[Any]) -> None:
        for item in items:
            self.slots.append(None)
            self.put(len(self.slots) - 1, item)

    def put(self, index: int, item: Any) -> None:
        self.slots[index] = item.opview if isinstance(item, Operation) else item
        if item is not None and not isinstance(item, Attribute):
            self._holders.setdefault(self.slots[index], {}).setdefault(self, []).append(index)

    def release(self) -> None:
        """Ends the tracking. The items stay as they are."""
        for item in self.slots:
            holders = self._holders.get(item)
            if holders is not None:
                holders.pop(self, None)
                if not holders:
                    del self._holders[item]

    def __iter__(self) -> Iterator[Any]:
        """Sees the edits that are made on the way."""
        return (item for item in self.slots if item is not None)


class Tracker(Listener):
    """`on_lost` is called with a replaced op that has no successor, what replaces its results, and its handles."""

    def __init__(self, on_lost: Callable[[Operation, Sequence[Value], list[Value]], None]) -> None:
        self.holders: dict[Any, dict[TrackedList, list[int]]] = {}
        self._on_lost = on_lost

    def handles_to(self, item: Operation | Value) -> list[Value]:
        return [holder.handle for holder in self.holders.get(item, ()) if holder.handle is not None]

    def replace(self, old: Operation | Value, new: Operation | Value | None) -> None:
        for holder, indices in self.holders.pop(old, {}).items():
            for index in indices:
                holder.put(index, new)

    def inserted(self, op: Operation) -> None:
        if self.outer is not None:
            self.outer.inserted(op)

    def modified(self, op: Operation) -> None:
        if self.outer is not None:
            self.outer.modified(op)

    def replacing(self, op: Operation, values: Sequence[Value]) -> None:
        for result, value in zip(op.results, values, strict=True):
            self.replace(result, value)
        if op in self.holders:
            successor = _successor(op, values)
            if successor is None:
                self._on_lost(op, values, self.handles_to(op))
            self.replace(op, successor)
        if self.outer is not None:
            self.outer.replacing(op, values)

    def erasing(self, op: Operation) -> None:
        for value in values_defined_by(op):
            self.replace(value, None)
        self.replace(op, None)
        if self.outer is not None:
            self.outer.erasing(op)


def _successor(op: Operation, values: Sequence[Value]) -> Operation | None:
    """The one op that defines `values`, behind any casts, if it has the name of `op` or is a constant."""
    seen: set[Operation] = {op}
    while len(owners := {value.owner for value in values}) == 1:
        owner = owners.pop()
        if not isinstance(owner, Operation) or owner in seen:
            break
        if owner.OPERATION_NAME == op.OPERATION_NAME or owner.has_trait(ext.ConstantLike):
            return owner
        if ext.CastOpInterface.of(owner) is None:
            break
        seen.add(owner)
        values = owner.operands
    return None
