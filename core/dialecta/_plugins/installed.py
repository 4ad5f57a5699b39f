"""The registry of installed plugins. It imports a plugin when something that it provides is first needed."""

from __future__ import annotations

import functools
import importlib
import os
import re
import threading
from collections.abc import Sequence
from typing import Any

import importlib_metadata
import pluggy

from dialecta._ir.context import Context
from dialecta._ir.dialect import Dialect
from dialecta._ir.registry import DialectRegistry
from dialecta._plugins.hooks import Hooks
from dialecta._support.diagnostics import PluginError

API_VERSION = 1
DIALECTS, PASSES, EXTENSIONS = GROUPS = ("dialecta.dialects", "dialecta.passes", "dialecta.extensions")
PREFER = "DIALECTA_PREFER"

_NOUNS = {DIALECTS: "dialect", PASSES: "pass", EXTENSIONS: "extension of"}


def _normalized(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution.strip()).lower()


def distribution_of(entry: importlib_metadata.EntryPoint) -> tuple[str, str]:
    return ("?", "?") if entry.dist is None else (entry.dist.name, entry.dist.version)


def describe(entry: importlib_metadata.EntryPoint) -> str:
    return " ".join(distribution_of(entry))


class InstalledRegistry(DialectRegistry):
    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.RLock()
        self._hooks = pluggy.PluginManager("dialecta")
        self._hooks.add_hookspecs(Hooks)
        self._offered: dict[str, DialectRegistry] = {}  # what each loaded module registered
        self._plugins: dict[str, object] = {}  # the module behind each dialect

    @functools.cached_property
    def entries(self) -> dict[str, dict[str, list[importlib_metadata.EntryPoint]]]:
        """The entry points, by group and name."""
        found: dict[str, dict[str, list[importlib_metadata.EntryPoint]]] = {group: {} for group in GROUPS}
        for entry in importlib_metadata.entry_points():
            if entry.group in found:
                found[entry.group].setdefault(entry.name, []).append(entry)
        return found

    def refresh(self) -> None:
        with self._lock:
            importlib.invalidate_caches()
            vars(self).pop("entries", None)
            self._extensions.clear()

    def chosen_entry(self, group: str, name: str) -> importlib_metadata.EntryPoint | None:
        claims = self.entries[group].get(name, [])
        if len(claims) < 2:
            return claims[0] if claims else None
        for preferred in os.environ.get(PREFER, "").split(","):
            for entry in claims:
                if _normalized(distribution_of(entry)[0]) == _normalized(preferred):
                    return entry
        raise PluginError(
            f"the {_NOUNS[group]} '{name}' is provided by {' and by '.join(sorted(map(describe, claims)))}. "
            f"Uninstall one, or choose with {PREFER}={min(distribution_of(entry)[0] for entry in claims)}"
        )

    def load(self, entry: importlib_metadata.EntryPoint) -> Any:
        """What the entry point promises. A plugin that fails leaves nothing registered."""
        with self._lock:
            try:
                offered = self._offered.get(entry.value) or self._import(entry)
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
    def _broken(entry: importlib_metadata.EntryPoint, cause: str) -> PluginError:
        return PluginError(
            f"cannot load the {_NOUNS[entry.group]} '{entry.name}' from {describe(entry)}: {cause}. "
            f"Upgrade, reinstall or uninstall {distribution_of(entry)[0]}"
        )

    def _import(self, entry: importlib_metadata.EntryPoint) -> DialectRegistry:
        plugin, offered = entry.load(), DialectRegistry()
        _check_manifest(getattr(plugin, "dialecta_manifest", {"api_version": API_VERSION}))
        alone = _manager_of(plugin)
        alone.check_pending()
        alone.hook.dialecta_register_dialects(registry=offered)
        alone.hook.dialecta_register_passes(registry=offered)
        alone.hook.dialecta_register_extensions(registry=offered)
        if not self._hooks.is_registered(plugin):
            self._hooks.register(plugin, entry.value)
        self._offered[entry.value] = offered
        return offered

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
        if extended not in self._extensions and extended in self.entries[EXTENSIONS]:
            entries = sorted(self.entries[EXTENSIONS][extended], key=lambda entry: entry.value)
            self._extensions[extended] = [extension for entry in entries for extension in self.load(entry)]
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
        if self._dialects.get(namespace) is context._dialects[namespace]:
            plugin = self._plugins.get(namespace)
            if hasattr(plugin, "dialecta_setup_context") and context._caches.setdefault(plugin, namespace) == namespace:
                _manager_of(plugin).hook.dialecta_setup_context(context=context)

    def _instrumentations(self, manager: Any) -> Sequence[Any]:
        return [item for items in self._hooks.hook.dialecta_instrumentations(manager=manager) for item in items]


def _manager_of(plugin: object) -> pluggy.PluginManager:
    """Calls the hooks of this plugin alone."""
    manager = pluggy.PluginManager("dialecta")
    manager.add_hookspecs(Hooks)
    manager.register(plugin, "plugin")
    return manager


def _check_manifest(manifest: object) -> None:
    # The usual manifest is known to be valid, which saves importing pydantic.
    if manifest == {"api_version": API_VERSION}:
        return
    try:
        version = importlib.import_module("dialecta._plugins.manifest").api_version_of(manifest)
    except ValueError as error:
        raise PluginError(str(error)) from None
    if version != API_VERSION:
        raise PluginError(
            f"it is written for plugin API version {version}, and this Dialecta has version {API_VERSION}"
        )


@functools.cache
def installed_registry() -> InstalledRegistry:
    return InstalledRegistry()


def refresh() -> None:
    """Reads the entry points again, to find plugins that were installed while this process ran."""
    installed_registry().refresh()
