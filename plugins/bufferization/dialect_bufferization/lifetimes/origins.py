"""Whether two buffers are the same allocation, as far as that is known before the program runs."""

import enum
import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from dialect_bufferization.lifetimes.aliases import BufferAliases, closure
from dialecta.dialects import ext
from dialecta.ir import BlockArgument, Operation, Value

_MOST_ORIGINS = 64  # beyond these, the buffers that flow into each other count as one, which keeps long chains linear


class _Kind(enum.IntEnum):
    """The least known of the places that a buffer may come from."""

    ALLOCATION = 0
    ARGUMENT = 1
    UNKNOWN = 2

    def may_meet(self, other: "_Kind") -> bool:
        """Whether buffers from different origins of these kinds may be one. An argument is older than an allocation."""
        return self + other > _Kind.ALLOCATION + _Kind.ARGUMENT


class _Origins(NamedTuple):
    keys: frozenset[Hashable]
    kind: _Kind


class BufferOrigins:
    """The allocations, arguments and unknown ops from which each buffer inside an op may come."""

    def __init__(self, root: Operation) -> None:
        self._aliases = aliases = BufferAliases(root)
        self._origins: dict[Value, _Origins] = {}
        self._targets: dict[Value, list[Value]] = defaultdict(list)
        for target, sources in aliases.sources.items():
            for source in sources:
                self._targets[source].append(target)
        self._merged: set[Value] = set()
        self._propagate()

    def _own(self, value: Value) -> _Origins:
        aliases = self._aliases
        if value in aliases.heap or value in aliases.stack:
            kind = _Kind.ALLOCATION
        elif value in aliases.sources and value not in aliases.opaque:
            return _Origins(frozenset(), _Kind.ALLOCATION)
        else:
            block = value.owner if isinstance(value, BlockArgument) else None
            is_argument = block is not None and block.is_entry and ext.FunctionOpInterface.of(block.owner) is not None
            kind = _Kind.ARGUMENT if is_argument else _Kind.UNKNOWN
        return _Origins(frozenset([value]), kind)

    def _of(self, value: Value) -> _Origins:
        if value not in self._origins:
            self._origins[value] = self._own(value)
        return self._origins[value]

    def _propagate(self) -> None:
        pending = list(self._targets)[::-1]
        while pending:
            source = pending.pop()
            for target in self._targets.get(source, ()):
                old, given = self._of(target), self._of(source)
                new = _Origins(old.keys | given.keys, max(old.kind, given.kind))
                if new != old:
                    self._origins[target] = new
                    pending.append(target)
                    if len(new.keys) > _MOST_ORIGINS:
                        pending += self._merge(target)

    def _merge(self, start: Value) -> Iterable[Value]:
        members = closure([start], lambda each: [*self._aliases.sources.get(each, ()), *self._targets.get(each, ())])
        for member in members:
            self._origins[member] = _Origins(frozenset([start]), self._of(member).kind)
        self._merged.update(members)
        return members

    def identity(self, value: Value) -> Hashable:
        """Is equal for two buffers only if they are the same allocation for certain."""
        keys = self._of(value).keys
        return next(iter(keys)) if len(keys) == 1 and value not in self._merged else self._aliases.viewed(value)

    def _is_fresh_beside(self, allocation: Value, argument: Value) -> bool:
        """What a block allocates is none of its arguments, even if the last trip of a loop has made those."""
        allocation, argument = self._aliases.viewed(allocation), self._aliases.viewed(argument)
        is_allocation = allocation in self._aliases.heap or allocation in self._aliases.stack
        return is_allocation and argument.owner is allocation.parent_block

    def index(self, values: Iterable[Value]) -> "AliasIndex":
        """Prepares for questions about which of these buffers another may be."""
        return AliasIndex(self, values)


class AliasIndex:
    """A list of buffers, in which those that may alias a buffer are found without looking at the others."""

    def __init__(self, origins: BufferOrigins, values: Iterable[Value]) -> None:
        self._origins, self._values = origins, list(values)
        self._positions: dict[Hashable, list[int]] = defaultdict(list)
        for position, value in enumerate(self._values):
            keys, kind = origins._of(value)
            for key in (*keys, kind):
                self._positions[key].append(position)

    def aliases_of(self, value: Value) -> Iterator[int]:
        """The positions of the buffers that may be the same allocation as this one. Some may be repeated."""
        origins = self._origins
        keys, kind = origins._of(value)
        groups = [self._positions.get(key, ()) for key in (*keys, *filter(kind.may_meet, _Kind))]
        for position in itertools.chain(*groups):
            other = self._values[position]
            if not (origins._is_fresh_beside(value, other) or origins._is_fresh_beside(other, value)):
                yield position
