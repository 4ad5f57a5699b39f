"""What a context may load."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dialecta._support.diagnostics import PluginError

if TYPE_CHECKING:
    from dialecta._ir.context import Context
    from dialecta._ir.dialect import Dialect


class DialectRegistry:
    """Dialects, passes and extensions by name. Adding one here loads nothing into any context."""

    def __init__(self) -> None:
        self.is_closed = False
        """Whether the builders of other dialects' ops refuse to load them into a context of this registry."""
        self._dialects: dict[str, type[Dialect]] = {}
        self._passes: dict[str, Any] = {}
        self._extensions: dict[str, list[Any]] = {}

    def add_dialect(self, *dialects: type[Dialect]) -> None:
        """Takes dialect classes. Raises `PluginError` if another has the same namespace."""
        for dialect in dialects:
            _claim(self._dialects, "dialect", dialect.DIALECT_NAMESPACE, dialect)

    def add_pass(self, *passes: Any) -> None:
        """Takes `Pass` classes and named pipelines."""
        for definition in passes:
            _claim(self._passes, "pass", definition.name, definition)

    def add_extension(self, *extensions: Any) -> None:
        """Takes extensions, each of which is applied when what it extends is first needed."""
        for extension in extensions:
            known = self._extensions.setdefault(extension.extends, [])
            if extension not in known:
                known.append(extension)

    def find_dialect(self, namespace: str) -> type[Dialect] | None:
        """The class of the dialect with this namespace, or None."""
        return self._dialects.get(namespace)

    def find_pass(self, name: str) -> Any:
        """The pass or pipeline of this name, or None."""
        return self._passes.get(name)

    def find_extensions(self, extended: str) -> Sequence[Any]:
        """The extensions of the dialect or pass with this name."""
        return self._extensions.get(extended, ())

    def dialect_names(self) -> list[str]:
        return sorted(self._dialects)

    def pass_names(self) -> list[str]:
        return sorted(self._passes)

    def _dialect_loaded(self, namespace: str, context: Context) -> None:
        """Lets the plugin behind a dialect set up a context that has just loaded it."""

    def _instrumentations(self, manager: Any) -> Sequence[Any]:
        """What plugins add to a run of a pass manager."""
        return ()


def _claim(table: dict[str, Any], what: str, name: str, definition: object) -> None:
    if table.setdefault(name, definition) is not definition:
        raise PluginError(f"the {what} '{name}' is registered twice: as {table[name]!r} and as {definition!r}")
