"""Compiles generated functions. Their source comes from declarations, never from the text of an input."""

import linecache
from collections.abc import Callable
from typing import Any


def define(title: str, source: str, **names: Any) -> Callable[..., Any]:
    """The one function that `source` defines. Tracebacks show its lines under `title`."""
    filename = f"<dialecta: {title}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    defined: dict[str, Callable[..., Any]] = {}
    exec(compile(source, filename, "exec"), names, defined)
    (function,) = defined.values()
    return function
