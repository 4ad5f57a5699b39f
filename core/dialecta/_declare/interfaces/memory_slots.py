"""Interfaces through which values that are kept in memory become SSA values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dialecta._declare.interfaces.base import OpInterface
from dialecta._ir.types import Type
from dialecta._ir.values import Value


class MemorySlot(NamedTuple):
    """Memory that holds one value, and the pointer through which it is reached."""

    pointer: Value
    element_type: Type


class PromotableAllocationOpInterface(OpInterface):
    """An op that allocates slots which `--mem2reg` may replace by values."""

    def promotable_slots(self) -> Sequence[MemorySlot]:
        """The slots that it allocates; none if they cannot be promoted."""
        raise NotImplementedError

    def default_value(self, slot: MemorySlot) -> Value:
        """Builds what is read from the slot before anything has been stored in it."""
        raise NotImplementedError


class PromotableMemOpInterface(OpInterface):
    """A user of a slot that loads all of it, as its one result, or stores all of it."""

    def is_promotable(self, slot: MemorySlot) -> bool:
        """Whether the op uses the pointer in no other way."""
        raise NotImplementedError

    def stored_value(self, slot: MemorySlot) -> Value | None:
        """None for a load."""
        return None


class DestructurableAllocationOpInterface(OpInterface):
    """Allocates aggregates, whose parts have numbers and may each get an allocation of their own."""

    def destructurable_slots(self) -> Sequence[MemorySlot]:
        """The `element_type` of each is that of the whole aggregate."""
        raise NotImplementedError

    def allocate_part(self, slot: MemorySlot, part: int) -> Value:
        """Builds a slot for one part, and gives the pointer to it."""
        raise NotImplementedError


class DestructurableAccessorOpInterface(OpInterface):
    """A user of an aggregate's slot that may concern only one of its parts."""

    def accessed_part(self, slot: MemorySlot) -> int | None:
        """None unless the op, and all that follows from it, is known to stay inside that part."""
        raise NotImplementedError

    def use_part(self, slot: MemorySlot, pointer: Value) -> None:
        """Changes or replaces the op, now that its part is at `pointer`."""
        raise NotImplementedError
