"""Following a value back through the ops that it comes from."""

import itertools
from collections.abc import Callable, Iterator
from typing import TypeVar

from dialecta.ir import Value

_Op = TypeVar("_Op")

LOOK_BACK = 64
"""How many ops a rewrite looks past. If each op of a chain looked past all the others, the time would be quadratic."""


def producers(value: Value, kind: type[_Op], earlier: Callable[[_Op], Value]) -> Iterator[_Op]:
    """The op that gives `value`, then the one that gives `earlier(op)`, and so on while they are of this kind.

    Each comes once: in a graph region, and in IR that is not verified yet, the chain may be a cycle.
    """
    seen = set()
    while isinstance(op := value.owner, kind) and op not in seen:
        seen.add(op)
        yield op
        value = earlier(op)


def recent_producers(value: Value, kind: type[_Op], earlier: Callable[[_Op], Value]) -> Iterator[_Op]:
    """The first `LOOK_BACK` of `producers`."""
    return itertools.islice(producers(value, kind, earlier), LOOK_BACK)
