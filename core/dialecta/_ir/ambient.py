"""Per-thread state: the current context, location and insertion point, and who watches edits."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from dialecta._ir.context import Context
    from dialecta._ir.edit import Listener
    from dialecta._ir.insertion import InsertionPoint
    from dialecta._ir.locations import RawLocation
    from dialecta._ir.tracebacks import Tracebacks
    from dialecta._support.diagnostics import Diagnostic


class Ambient:
    """What is current in one thread."""

    __slots__ = (
        "applied_patterns",
        "casting",
        "context",
        "held_diagnostics",
        "ip",
        "is_loading_plugin",
        "listener",
        "location",
        "memos",
        "open_points",
        "saved",
        "tracebacks",
    )

    def __init__(self) -> None:
        self.context: Context | None = None
        self.location: RawLocation | None = None
        self.ip: InsertionPoint | None = None
        self.open_points = 0  # how many `with InsertionPoint` of a user's are open
        self.listener: Listener | None = None
        self.casting = True
        self.is_loading_plugin = False
        self.memos: dict[object, dict[Any, Any]] | None = None  # only while IR is being verified
        self.tracebacks: Tracebacks | None = None
        # In a parallel worker: the context, how many handlers it had, and what waits to be given to those in order.
        self.held_diagnostics: tuple[Context, int, list[Diagnostic]] | None = None
        self.applied_patterns: Counter[str] | None = None  # where drivers count, when someone wants to know
        self.saved: list[tuple[object, Context | None, RawLocation | None, InsertionPoint | None]] = []

    def push(self, owner: object, context: Context) -> None:
        """Opens a `with` block. The location and insertion point carry over within one context."""
        self.saved.append((owner, self.context, self.location, self.ip))
        if context is not self.context:
            self.context, self.location, self.ip = context, None, None

    def pop(self, owner: object, kind: str) -> None:
        if not self.saved or self.saved[-1][0] is not owner:
            raise RuntimeError(f"Unbalanced {kind} enter/exit")
        _, self.context, self.location, self.ip = self.saved.pop()


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.ambient = Ambient()


thread = _PerThread()


def resolve_context(context: Context | None) -> Context:
    """`context`, or else the current one."""
    found = context or thread.ambient.context
    if found is None:
        raise RuntimeError(
            "An MLIR function requires a Context but none was provided in the call or from the surrounding "
            "environment. Either pass to the function with a 'context=' argument or establish a default using "
            "'with Context():'"
        )
    return found


def check_context(item: Any, context: Context) -> None:
    """Raises unless `item` is a part of the IR that belongs to `context`."""
    if getattr(item, "context", None) is not context:
        if not hasattr(item, "context"):
            raise TypeError(f"expected a part of the IR, but got {item!r}")
        raise_wrong_context(item)


def raise_wrong_context(item: object) -> NoReturn:
    raise ValueError(f"{item!r} belongs to another Context")


def verification_memo(owner: object) -> dict[Any, Any]:
    """Where a verifier may keep facts about the IR until the current verification ends. Outside one, it is new."""
    memos = thread.ambient.memos
    return {} if memos is None else memos.setdefault(owner, {})


@contextmanager
def loading_plugin() -> Iterator[None]:
    """Marks the code inside it as a plugin's own, being imported."""
    ambient = thread.ambient
    outer, ambient.is_loading_plugin = ambient.is_loading_plugin, True
    try:
        yield
    finally:
        ambient.is_loading_plugin = outer


class DefinitionScope:
    """Where dialect definitions run: `context` is current, and casters are suspended."""

    __slots__ = ("_context", "_was_casting")

    def __init__(self, context: Context) -> None:
        self._context = context

    def __enter__(self) -> Ambient:
        ambient = thread.ambient
        ambient.push(self, self._context)
        self._was_casting, ambient.casting = ambient.casting, False
        return ambient

    def __exit__(self, *exception: object) -> None:
        ambient = thread.ambient
        ambient.casting = self._was_casting
        ambient.pop(self, "Context")


class UserScope:
    """Where the engine calls back into a user's function: casters apply again."""

    __slots__ = ("_was_casting",)

    @staticmethod
    def if_current() -> Callable[[], AbstractContextManager[None]]:
        """The scope in which to call back a function that is being handed over now."""
        return UserScope if thread.ambient.casting else nullcontext

    def __enter__(self) -> None:
        ambient = thread.ambient
        self._was_casting, ambient.casting = ambient.casting, True
        ambient.open_points += 1  # the collector is the driver's business, which spares each `with InsertionPoint`

    def __exit__(self, *exception: object) -> None:
        ambient = thread.ambient
        ambient.casting = self._was_casting
        ambient.open_points -= 1
