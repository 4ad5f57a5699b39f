"""Finds what a plugin's module offers, and runs its hooks."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import sys
import threading
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import pluggy

from dialecta._ir.ambient import loading_plugin
from dialecta._ir.context import Context
from dialecta._ir.registry import DIALECTS, DialectRegistry
from dialecta._plugins.hooks import Hooks
from dialecta._support.diagnostics import PluginError, describe_with_line

API_VERSION = 1
_HOOKS = [name for name in vars(Hooks) if name.startswith("dialecta_")]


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


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: Any, name: str) -> Any:
        """A dialect's module has hundreds of classes and bare functions, which pluggy is slow to rule out."""
        if isinstance(plugin, ModuleType):
            member = vars(plugin).get(name)
            if not inspect.isroutine(member) or not getattr(member, "__dict__", None):
                return None
        return super().parse_hookimpl_opts(plugin, name)


def _hooks_of(module: object) -> dict[str, pluggy.HookCaller]:
    """The hooks that the module implements, under whatever names its functions have."""
    manager = _Manager("dialecta")
    manager.add_hookspecs(Hooks)
    manager.register(module)
    manager.check_pending()
    for name in _HOOKS:
        if hasattr(module, name) and manager.parse_hookimpl_opts(module, name) is None:
            code = getattr(getattr(module, name), "__code__", None)
            place = "" if code is None else f" at {code.co_filename}:{code.co_firstlineno}"
            raise PluginError(f"{name}{place} lacks the decorator @hookimpl")
    callers = {name: getattr(manager.hook, name) for name in _HOOKS}
    return {name: caller for name, caller in callers.items() if caller.get_hookimpls()}


def package_of(item: object) -> str:
    """The top-level package of a module, or of what one declares."""
    return (item.__name__ if isinstance(item, ModuleType) else item.__module__).partition(".")[0]


class Plugin:
    """A module with its hooks. It offers what those register, or else what it holds of its own package."""

    def __init__(self, module: object) -> None:
        _check_manifest(getattr(module, "dialecta_manifest", {"api_version": API_VERSION}))
        self.module, self.hooks, self.offered = module, _hooks_of(module), DialectRegistry()
        registrars = [caller for name, caller in self.hooks.items() if name.startswith("dialecta_register_")]
        for register in registrars:
            register(registry=self.offered)
        if not registrars:
            self.offered.add(*filter(self._is_offered, vars(module).values()))

    def _is_offered(self, item: object) -> bool:
        if not isinstance(item, type):
            return hasattr(type(item), "_registered_as")
        return bool(vars(item).get("_is_named")) and package_of(item) == package_of(self.module)


class PluginRegistry(DialectRegistry):
    """A registry that takes whole plugins."""

    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.RLock()
        self._plugins: dict[object, Plugin] = {}  # by module
        self._providers: dict[object, Plugin] = {}  # by definition

    def _plugin(self, module: object) -> Plugin:
        """If one of the module's hooks fails, nothing of it is kept."""
        with self._lock:
            if module not in self._plugins:
                self._plugins[module] = Plugin(module)
            return self._plugins[module]

    def _add_from(self, plugin: Plugin, definitions: Sequence[Any]) -> None:
        self.add(*definitions)
        self._providers.update(dict.fromkeys(definitions, plugin))

    def add_plugin(self, *plugins: ModuleType | str) -> None:
        """Adds what these modules, such as "dialect_arith", and the module `extensions` of their packages offer.

        It needs no entry-point metadata.
        """
        modules = [importlib.import_module(given) if isinstance(given, str) else given for given in plugins]
        for package in dict.fromkeys(map(package_of, modules)):
            if hasattr(sys.modules.get(package), "__path__") and importlib.util.find_spec(f"{package}.extensions"):
                modules.append(importlib.import_module(f"{package}.extensions"))
        for plugin in map(self._plugin, modules):
            self._add_from(plugin, plugin.offered._all())

    @loading_plugin()
    def _add_needed_dialects(self) -> None:
        """Adds each dialect that a plugin's dialects or passes depend on, from the module `dialect_NAME`."""
        seen: set[str] = set()
        while needed := {name for item in self._providers for name in getattr(item, "dependent_dialects", ())} - seen:
            seen |= needed
            for name in sorted(needed):
                if not self._find(DIALECTS, name) and importlib.util.find_spec(f"dialect_{name}"):
                    self.add_plugin(f"dialect_{name}")

    def _dialect_loaded(self, namespace: str, context: Context) -> None:
        plugin = self._providers.get(context._dialects[namespace])
        if plugin is not None and "dialecta_setup_context" in plugin.hooks:
            if context._caches.setdefault(plugin, namespace) == namespace:  # once, however many dialects it has
                self._call_hook(plugin, "dialecta_setup_context", context=context)

    def _instrumentations(self, manager: Any) -> Sequence[Any]:
        plugins = [plugin for plugin in list(self._plugins.values()) if "dialecta_instrumentations" in plugin.hooks]
        involved = [plugin for plugin in plugins if self._takes_part(plugin, manager)]
        answers = [self._call_hook(plugin, "dialecta_instrumentations", manager=manager) for plugin in involved]
        return [item for answer in answers for items in answer for item in items]

    def _takes_part(self, plugin: Plugin, manager: Any) -> bool:
        """Whether the plugin may watch a run. One that was added by hand watches all."""
        return True

    def _call_hook(self, plugin: Plugin, hook: str, **arguments: object) -> Any:
        try:
            return plugin.hooks[hook](**arguments)
        except Exception as error:
            problem = f"the hook {hook} of {self._origin_of(plugin)} failed: {describe_with_line(error)}"
            raise PluginError(problem) from error

    def _origin_of(self, plugin: Plugin) -> str:
        return str(getattr(plugin.module, "__name__", plugin.module))
