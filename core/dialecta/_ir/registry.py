"""What a context may load."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dialecta._support.diagnostics import PluginError

if TYPE_CHECKING:
    from dialecta._ir.context import Context
    from dialecta._ir.dialect import Dialect

# The kinds of definitions. Each is also the name of a group of entry points, after "dialecta.".
DIALECTS, PASSES, FLAGS, EXTENSIONS, STAGES = "dialects", "passes", "flags", "extensions", "stages"
NOUNS = {DIALECTS: "dialect", PASSES: "pass", FLAGS: "flag", EXTENSIONS: "extension of", STAGES: "stage for"}
SHARED_NAMES = (EXTENSIONS, STAGES)
"""The kinds of which any number may have one name."""


class Definitions:
    """Counts what may change the meaning of a text in any context: declarations, and additions to registries."""

    changes = 0


class DialectRegistry:
    """Dialects, passes, extensions, stages and flags by name. Adding one here loads nothing into any context."""

    def __init__(self) -> None:
        self.is_closed = False
        """Whether the builders of other dialects' ops refuse to load them into a context of this registry."""
        self._definitions: dict[str, dict[str, list[Any]]] = {kind: {} for kind in NOUNS}
        self._from_entry_points: set[object] = set()  # those of them that another process finds by itself

    def add(self, *definitions: Any) -> None:
        """Takes `Dialect` and `Pass` classes, named pipelines, extensions, stages and flags."""
        for definition in definitions:
            if not hasattr(definition, "_registered_as"):
                raise TypeError(f"{definition!r} is not a dialect, a pass, an extension, a stage or a flag")
            kind, names = definition._registered_as()
            for name in names:
                known = self._definitions[kind].setdefault(name, [])
                if definition in known:
                    continue
                if known and kind not in SHARED_NAMES:
                    raise PluginError(
                        f"the {NOUNS[kind]} '{name}' is registered twice: as {known[0]!r} and as {definition!r}"
                    )
                known.append(definition)
                Definitions.changes += 1

    add_dialect = add_pass = add_extension = add

    def find_dialect(self, namespace: str) -> type[Dialect] | None:
        """The dialect's class, imported now if need be."""
        return next(iter(self._find(DIALECTS, namespace)), None)

    def find_pass(self, name: str) -> Any:
        """The pass's class or the named pipeline, imported now if need be."""
        return next(iter(self._find(PASSES, name)), None)

    def dialect_names(self) -> list[str]:
        return self._names(DIALECTS)

    def pass_names(self) -> list[str]:
        return self._names(PASSES)

    def _find(self, kind: str, name: str) -> Sequence[Any]:
        return self._definitions[kind].get(name, ())

    def _names(self, kind: str) -> list[str]:
        return sorted(self._definitions[kind])

    def _all(self) -> list[Any]:
        return [item for table in self._definitions.values() for group in table.values() for item in group]

    def _dialect_loaded(self, namespace: str, context: Context) -> None:
        """Lets the plugin behind a dialect set up a context that has just loaded it."""

    def _instrumentations(self, manager: Any) -> Sequence[Any]:
        """What plugins add to a run of a pass manager."""
        return ()
