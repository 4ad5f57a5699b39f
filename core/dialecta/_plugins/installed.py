"""The registry of installed plugins. It imports a plugin when something that it provides is first needed."""

from __future__ import annotations

import functools
import importlib
import os
import re
from collections.abc import Sequence
from typing import Any

import importlib_metadata
from importlib_metadata import EntryPoint

from dialecta._ir.ambient import loading_plugin
from dialecta._ir.context import Context
from dialecta._ir.dialect import Dialect
from dialecta._plugins.loading import PluginRegistry
from dialecta._support.diagnostics import PluginError

DIALECTS, PASSES, EXTENSIONS, COMMANDS = (
    f"dialecta.{name}" for name in ("dialects", "passes", "extensions", "commands")
)
NOUNS = {DIALECTS: "dialect", PASSES: "pass", EXTENSIONS: "extension of", COMMANDS: "command"}
PREFER = "DIALECTA_PREFER"


def _normalized(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution.strip()).lower()


def distribution_of(entry: EntryPoint) -> tuple[str, str]:
    try:
        return ("?", "?") if entry.dist is None else (entry.dist.name, entry.dist.version)
    except (OSError, KeyError, ValueError):  # its metadata is damaged
        return entry.module, "?"


def _is_same_claim(first: EntryPoint, second: EntryPoint) -> bool:
    """One distribution may be on the path twice. Names are slow to read, so only those of likely twins are."""
    if first.group == EXTENSIONS and first.module.partition(".")[0] != second.module.partition(".")[0]:
        return False
    return distribution_of(first)[0] == distribution_of(second)[0]


def _describe(entry: EntryPoint) -> str:
    return " ".join(distribution_of(entry))


class InstalledRegistry(PluginRegistry):
    def __init__(self) -> None:
        super().__init__()
        self._searched: set[str] = set()  # for extensions

    @functools.cached_property
    def entries(self) -> dict[str, dict[str, list[EntryPoint]]]:
        """The entry points, by group and name."""
        found: dict[str, dict[str, list[EntryPoint]]] = {group: {} for group in NOUNS}
        for distribution in importlib_metadata.distributions():
            # Most have nothing for us, and one whose metadata is damaged must not harm the others.
            try:
                if "[dialecta." not in (distribution.read_text("entry_points.txt") or ""):
                    continue
                entries = distribution.entry_points
            except (OSError, ValueError, TypeError):
                continue
            for entry in entries:
                if entry.group in found:
                    claims = found[entry.group].setdefault(entry.name, [])
                    if not any(_is_same_claim(claim, entry) for claim in claims):
                        claims.append(entry)
        return found

    def refresh(self) -> None:
        with self._lock:
            importlib.invalidate_caches()
            vars(self).pop("entries", None)
            self._searched.clear()

    def chosen_entry(self, group: str, name: str) -> EntryPoint | None:
        claims = self.entries[group].get(name, [])
        if len(claims) < 2:
            return claims[0] if claims else None
        for preferred in os.environ.get(PREFER, "").split(","):
            for entry in claims:
                if _normalized(distribution_of(entry)[0]) == _normalized(preferred):
                    return entry
        raise PluginError(
            f"the {NOUNS[group]} '{name}' is provided by {' and by '.join(sorted(map(_describe, claims)))}. "
            f"Uninstall one, or choose with {PREFER}={min(distribution_of(entry)[0] for entry in claims)}"
        )

    def load(self, entry: EntryPoint) -> Any:
        """What the entry point promises."""
        try:
            if entry.group == COMMANDS:
                return entry.load()
            with loading_plugin():
                offered = self._offer_of(entry.load())
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, PluginError) else f"{type(error).__name__}: {error}"
            raise self._broken(entry, cause) from error
        table: Any = {DIALECTS: offered._dialects, PASSES: offered._passes, EXTENSIONS: offered._extensions}[
            entry.group
        ]
        if entry.name not in table:
            raise self._broken(entry, f"{entry.value} does not register it, so its metadata is stale")
        return table[entry.name]

    @staticmethod
    def _broken(entry: EntryPoint, cause: str) -> PluginError:
        return PluginError(
            f"cannot load the {NOUNS[entry.group]} '{entry.name}' from {_describe(entry)}: {cause}. "
            f"Upgrade, reinstall or uninstall {distribution_of(entry)[0]}"
        )

    def _origin_of(self, plugin: object) -> str:
        module = super()._origin_of(plugin)
        entries = [entry for group in self.entries.values() for claims in group.values() for entry in claims]
        return next((_describe(entry) for entry in entries if entry.module == module), module)

    def find_dialect(self, namespace: str) -> type[Dialect] | None:
        if namespace not in self._dialects and (entry := self.chosen_entry(DIALECTS, namespace)):
            self._dialects[namespace] = self.load(entry)
            self._plugins[namespace] = entry.load()
        return self._dialects.get(namespace)

    def find_pass(self, name: str) -> Any:
        if name not in self._passes and (entry := self.chosen_entry(PASSES, name)):
            self._passes[name] = self.load(entry)
        return self._passes.get(name)

    def find_extensions(self, extended: str) -> Sequence[Any]:
        if extended not in self._searched and extended in self.entries[EXTENSIONS]:
            entries = sorted(self.entries[EXTENSIONS][extended], key=lambda entry: entry.value)
            self.add_extension(*[extension for entry in entries for extension in self.load(entry)])
            self._searched.add(extended)
        return self._extensions.get(extended, ())

    def dialect_names(self) -> list[str]:
        return sorted({*self._dialects, *self.entries[DIALECTS]})

    def pass_names(self) -> list[str]:
        return sorted({*self._passes, *self.entries[PASSES]})

    def _dialect_loaded(self, namespace: str, context: Context) -> None:
        if namespace not in self._plugins and namespace in self.entries[DIALECTS]:
            # Code has imported the dialect itself. If it is the installed one, its plugin's hooks apply all the same.
            package = context._dialects[namespace].__module__.partition(".")[0]
            if any(entry.module.partition(".")[0] == package for entry in self.entries[DIALECTS][namespace]):
                self.find_dialect(namespace)
        super()._dialect_loaded(namespace, context)


@functools.cache
def installed_registry() -> InstalledRegistry:
    return InstalledRegistry()


def refresh() -> None:
    """Reads the entry points again, to find plugins that were installed while this process ran."""
    installed_registry().refresh()
