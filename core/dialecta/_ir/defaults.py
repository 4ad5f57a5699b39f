"""What a new context starts with: for the process, or for a site."""

from __future__ import annotations

import contextlib
import contextvars
import functools
from collections.abc import Iterator

from dialecta._ir.late import late
from dialecta._ir.registry import DialectRegistry


class Defaults:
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
    return _current().registry


def get_load_on_create_dialects() -> list[str]:
    return _current().load_on_create


def append_load_on_create_dialect(dialect: str) -> None:
    _current().load_on_create.append(dialect)
