"""What a new context starts with: for the process, or for a site."""

from __future__ import annotations

import contextlib
import contextvars
import functools
from collections.abc import Iterator

from dialecta._ir.late import late
from dialecta._ir.registry import DialectRegistry


class Defaults:
    """The registry of new contexts, and the dialects that they load at once."""

    def __init__(self, registry: DialectRegistry) -> None:
        self.registry = registry
        self.load_on_create: list[str] = []


@functools.cache
def process_defaults() -> Defaults:
    return Defaults(late.installed_registry())


_initializing = contextvars.ContextVar[Defaults | None]("initializing", default=None)


@contextlib.contextmanager
def initializing(defaults: Defaults) -> Iterator[None]:
    """Directs the functions below to a site, while its initializers run."""
    token = _initializing.set(defaults)
    try:
        yield
    finally:
        _initializing.reset(token)


def _current() -> Defaults:
    return _initializing.get() or process_defaults()


def get_dialect_registry() -> DialectRegistry:
    """The registry that new contexts start with. In a site's initializer, it is the site's."""
    return _current().registry


def get_load_on_create_dialects() -> list[str]:
    """The namespaces of the dialects that a new context loads at once."""
    return _current().load_on_create


def append_load_on_create_dialect(dialect: str) -> None:
    """Makes each new context load this dialect at once."""
    _current().load_on_create.append(dialect)
