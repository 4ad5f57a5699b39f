"""A compiler that is shipped on top of Dialecta, with only the dialects and passes that it chooses."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import itertools
import sys
from collections.abc import Callable
from typing import Any

from dialecta._ir.ambient import loading_plugin
from dialecta._ir.context import Context
from dialecta._ir.defaults import Defaults, initializing
from dialecta._plugins.loading import PluginRegistry
from dialecta._support.diagnostics import PluginError, describe

_SETTINGS = ("disable_multithreading", "casters", "allow_unregistered_dialects", "load_on_create_dialects")
_BUILTIN = "dialect_builtin"


class ContextSite:
    """A site without its command. Runs `package._site_initialize_0`, `_site_initialize_1` and so on.

    Each may define `register_dialects(registry)`, `register_passes(registry)`, `context_init_hook(context)` and
    the settings `disable_multithreading`, `casters`, `allow_unregistered_dialects` and `load_on_create_dialects`.
    """

    def __init__(self, package: str) -> None:
        self.package = package
        self.registry = PluginRegistry()
        self.registry.add_plugin(_BUILTIN)
        self.registry.is_closed = True
        self._defaults = Defaults(self.registry)
        self._hooks: list[Callable[[Context], None]] = []
        self._settings: dict[str, Any] = {}
        with initializing(self._defaults):
            for number in itertools.count():
                if not self._initialize(f"{package}._site_initialize_{number}"):
                    break
            self.registry._add_needed_dialects()
        for namespace in set(self._defaults.load_on_create) - set(self.registry.dialect_names()):
            raise PluginError(
                f"the site {package} loads the dialect '{namespace}' on creation, but has not registered it"
            )
        site = self

        class SiteContext(Context):
            def __init__(self, *arguments: Any, casters: bool = True, **keywords: Any) -> None:
                casters = casters and site._settings.get("casters", True)
                super().__init__(*arguments, casters=casters, _defaults=site._defaults, **keywords)

            def _set_up(self) -> None:
                self.allow_unregistered_dialects = site._settings.get("allow_unregistered_dialects", False)
                self._multithreading = not site._settings.get("disable_multithreading", False)
                for hook in site._hooks:
                    try:
                        hook(self)
                    except Exception as error:
                        raise PluginError(
                            f"the context_init_hook of {hook.__module__} failed: {describe(error)}"
                        ) from error

            def _maker(self) -> Callable[..., Context]:
                return functools.partial(_new_context, package)

        SiteContext.__name__ = SiteContext.__qualname__ = "Context"
        self.Context: type[Context] = SiteContext
        _sites[package] = self

    @loading_plugin()
    def _initialize(self, name: str) -> bool:
        try:
            if name not in sys.modules and importlib.util.find_spec(name) is None:
                return False
            module = importlib.import_module(name)
            for hook in ("register_dialects", "register_passes"):
                if hasattr(module, hook):
                    getattr(module, hook)(self.registry)
            if hasattr(module, "context_init_hook"):
                self._hooks.append(module.context_init_hook)
            if given := {setting: getattr(module, setting) for setting in _SETTINGS if hasattr(module, setting)}:
                settings = importlib.import_module("dialecta._plugins.manifest").site_settings(given)
                self._defaults.load_on_create += settings.pop("load_on_create_dialects", [])
                settings["disable_multithreading"] |= self._settings.get("disable_multithreading", False)
                self._settings.update(settings)
        except (Exception, SystemExit) as error:
            raise PluginError(f"the site initializer {name} failed: {type(error).__name__}: {error}") from error
        return True


_sites: dict[str, ContextSite] = {}


def _new_context(package: str, **keywords: Any) -> Context:
    """For a context that is unpickled in another process."""
    importlib.import_module(package)
    return (_sites.get(package) or ContextSite(package)).Context(**keywords)
