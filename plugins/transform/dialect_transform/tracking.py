"""Keeps lists of payload up to date while the payload is edited."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from dialecta.dialects import ext
from dialecta.ir import Attribute, Location, Operation, Value
from dialecta.rewrite import Listener


def values_defined_by(op: Operation) -> list[Value]:
    """Its results, and the arguments of its blocks."""
    return [*op.results, *[argument for region in op.regions for block in region for argument in block.arguments]]


def _contents(root: Operation) -> list[Operation | Value]:
    ops = [op.opview for op in root.walk()]
    return [*ops, *[value for op in ops for value in values_defined_by(op)]]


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
    """`successor` is given a replaced op and what replaces its results, and says which op its handles follow to."""

    def __init__(self, successor: Callable[[Operation, Sequence[Value]], Operation | None]) -> None:
        self.holders: dict[Any, dict[TrackedList, list[int]]] = {}
        self._successor = successor

    def handles_to(self, item: Operation | Value) -> list[Value]:
        return [holder.handle for holder in self.holders.get(item, ()) if holder.handle is not None]

    def replace(self, old: Operation | Value, new: Operation | Value | None) -> None:
        for holder, indices in self.holders.pop(old, {}).items():
            for index in indices:
                holder.put(index, new)

    def checkpoint(self, root: Operation) -> Callable[[], None]:
        """A function to call once `root` holds a copy of what it holds now. It points the lists at the copy."""
        places = [
            (position, holder, index)
            for position, item in enumerate(_contents(root))
            for holder, indices in self.holders.get(item, {}).items()
            for index in indices
        ]

        def restore() -> None:
            items = _contents(root) if places else []
            for position, holder, index in places:
                if holder.slots[index] is not items[position]:
                    holder.put(index, items[position])

        return restore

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
            self.replace(op, self._successor(op, values))
        if self.outer is not None:
            self.outer.replacing(op, values)

    def erasing(self, op: Operation) -> None:
        for value in values_defined_by(op):
            self.replace(value, None)
        self.replace(op, None)
        if self.outer is not None:
            self.outer.erasing(op)


class FindPayloadReplacementOpInterface(ext.OpInterface):
    """An op that only repackages a value, so that the search for a replaced op's successor goes on behind it.

    Models for the ops of the dialect `x` belong in an `Extension(["x", "FindPayloadReplacementOpInterface"])`.
    """

    def next_operands(self) -> Sequence[Value]:
        """The values at which the search goes on."""
        raise NotImplementedError


class Search(NamedTuple):
    """The op that takes a replaced op's place in its handles, if any, and the notes that tell why there is none."""

    successor: Operation | None
    notes: Sequence[tuple[str, Location | None]] = ()


def find_successor(op: Operation, values: Sequence[Value], *, of_any_name: bool) -> Search:
    """The one op that defines `values`, behind any casts, if it has the name of `op` or is a constant."""
    seen: set[Operation] = {op}
    notes: list[tuple[str, Location | None]] = []
    while True:
        owners = {value.owner for value in values}
        owner = owners.pop() if len(owners) == 1 else None
        if not isinstance(owner, Operation):
            return Search(None, [*notes, ("replacement values belong to different ops", None)])
        if owner in seen:
            break
        seen.add(owner)
        if ext.CastOpInterface.of(owner) is not None:
            values, source = owner.operands, "output of 'CastOpInterface' op"
        elif of_any_name or owner.OPERATION_NAME == op.OPERATION_NAME or owner.has_trait(ext.ConstantLike):
            return Search(owner)
        else:
            if (wrapper := FindPayloadReplacementOpInterface.of(owner)) is None:
                break
            values, source = wrapper.next_operands(), "operands provided by 'FindPayloadReplacementOpInterface'"
        notes.append((f"using {source}", owner.location))
        if not values:
            break
    return Search(None, [*notes, ("ran out of suitable replacement values", None)])
