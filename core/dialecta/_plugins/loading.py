"""Runs the hooks of plugin modules."""

from __future__ import annotations

import importlib
import threading
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import pluggy

from dialecta._ir.context import Context
from dialecta._ir.registry import DialectRegistry
from dialecta._plugins.hooks import Hooks
from dialecta._support.diagnostics import PluginError, describe

API_VERSION = 1


def _hook_manager(*plugins: object) -> pluggy.PluginManager:
    manager = pluggy.PluginManager("dialecta")
    manager.add_hookspecs(Hooks)
    for plugin in plugins:
        manager.register(plugin)
    return manager


def _check_manifest(manifest: object) -> None:
    # The usual manifest is known to be valid, which saves importing pydantic.
    if manifest == {"api_version": API_VERSION}:
        return
    # The version comes first, since another one may have other fields.
    version = manifest.get("api_version") if isinstance(manifest, dict) else None
    if type(version) is not int or version == API_VERSION:
        try:
            version = importlib.import_module("dialecta._plugins.manifest").api_version_of(manifest)
        except ValueError as error:
            raise PluginError(str(error)) from None
    if version != API_VERSION:
        raise PluginError(
            f"it is written for plugin API version {version}, and this Dialecta has version {API_VERSION}"
        )


class PluginRegistry(DialectRegistry):
    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.RLock()
        self._offered: dict[object, DialectRegistry] = {}
        self._plugins: dict[str, object] = {}  # the module behind each dialect

    def _offer_of(self, plugin: object) -> DialectRegistry:
        """What the plugin's hooks register. If one of them fails, nothing of the plugin is kept."""
        with self._lock:
            if plugin not in self._offered:
                _check_manifest(getattr(plugin, "dialecta_manifest", {"api_version": API_VERSION}))
                alone, offered = _hook_manager(plugin), DialectRegistry()
                alone.check_pending()
                alone.hook.dialecta_register_dialects(registry=offered)
                alone.hook.dialecta_register_passes(registry=offered)
                alone.hook.dialecta_register_extensions(registry=offered)
                self._offered[plugin] = offered
            return self._offered[plugin]

    def add_plugin(self, *plugins: ModuleType | str) -> None:
        """Adds all that these modules, such as "dialect_arith", register. It needs no entry-point metadata."""
        for given in plugins:
            plugin = importlib.import_module(given) if isinstance(given, str) else given
            offered = self._offer_of(plugin)
            self.add_dialect(*offered._dialects.values())
            self.add_pass(*offered._passes.values())
            self.add_extension(*[extension for group in offered._extensions.values() for extension in group])
            self._plugins.update(dict.fromkeys(offered._dialects, plugin))

    def _dialect_loaded(self, namespace: str, context: Context) -> None:
        plugin = self._plugins.get(namespace)
        if self._dialects.get(namespace) is context._dialects[namespace] and hasattr(plugin, "dialecta_setup_context"):
            if context._caches.setdefault(plugin, namespace) == namespace:  # once, however many dialects it has
                self._call_hook(plugin, "dialecta_setup_context", context=context)

    def _instrumentations(self, manager: Any) -> Sequence[Any]:
        plugins = [plugin for plugin in list(self._offered) if hasattr(plugin, "dialecta_instrumentations")]
        answers = [self._call_hook(plugin, "dialecta_instrumentations", manager=manager) for plugin in plugins]
        return [item for answer in answers for items in answer for item in items]

    def _call_hook(self, plugin: object, hook: str, **arguments: object) -> Any:
        try:
            return getattr(_hook_manager(plugin).hook, hook)(**arguments)
        except Exception as error:
            raise PluginError(f"the hook {hook} of {self._origin_of(plugin)} failed: {describe(error)}") from error

    def _origin_of(self, plugin: object) -> str:
        return str(getattr(plugin, "__name__", plugin))
