"""The registry of installed plugins. It imports a plugin when something that it provides is first needed."""

from __future__ import annotations

import functools
import importlib
import re
from collections.abc import Sequence
from typing import Any

import importlib_metadata
from importlib_metadata import EntryPoint

from dialecta._ir.ambient import loading_plugin
from dialecta._ir.context import Context
from dialecta._ir.registry import DIALECTS, EXTENSIONS, NOUNS as DEFINITION_NOUNS, SHARED_NAMES, Definitions
from dialecta._plugins.loading import Plugin, PluginRegistry, package_of
from dialecta._support.diagnostics import PluginError, describe_with_line
from dialecta._support.preferences import PREFER, normalized, preferred

# The entry points of these two kinds name any object, which no registry holds.
COMMANDS, EXPORTS = "commands", "exports"
NOUNS = {**DEFINITION_NOUNS, COMMANDS: "command", EXPORTS: "export"}
_PREFIX = "dialecta."


def kind_of(entry: EntryPoint) -> str:
    return entry.group.removeprefix(_PREFIX)


def distribution_of(entry: EntryPoint) -> tuple[str, str]:
    try:
        return ("?", "?") if entry.dist is None else (entry.dist.name, entry.dist.version)
    except (OSError, KeyError, ValueError):  # its metadata is damaged
        return entry.module, "?"


def extra_for(entry: EntryPoint, module: str) -> str | None:
    """The extra of the entry's distribution that would install a module such as `dialect_scf`, if it has one."""
    for requirement in (entry.dist and entry.dist.requires) or ():
        parts = re.match(r"""([\w.-]+).*;.*\bextra == ["']([\w.-]+)""", requirement)
        if parts and normalized(parts[1]) == normalized(module):
            return f"{distribution_of(entry)[0]}[{parts[2]}]"
    return None


def _identity(distribution: Any) -> str:
    """What importlib-metadata tells distributions apart by. Its own form comes from the folder, and is much faster."""
    return normalized(getattr(distribution, "_normalized_name", None) or distribution.name)


def _describe(entry: EntryPoint) -> str:
    return " ".join(distribution_of(entry))


class MissingExtraError(PluginError):
    """An optional part of a plugin cannot be used, because the extra that it needs is not installed."""


class InstalledRegistry(PluginRegistry):
    def __init__(self) -> None:
        super().__init__()
        self._searched: set[tuple[str, str]] = set()
        self._origins: dict[Plugin, EntryPoint] = {}

    @functools.cached_property
    def entries(self) -> dict[str, dict[str, list[EntryPoint]]]:
        """The entry points, by kind and name."""
        found: dict[str, dict[str, list[EntryPoint]]] = {kind: {} for kind in NOUNS}
        seen: set[str] = set()
        for distribution in importlib_metadata.distributions():
            # Most have nothing for us, and one whose metadata is damaged must not harm the others.
            try:
                identity = _identity(distribution)
                is_shadowed = identity in seen
                seen.add(identity)
                if is_shadowed or f"[{_PREFIX}" not in (distribution.read_text("entry_points.txt") or ""):
                    continue
                entries = distribution.entry_points
            except (OSError, KeyError, ValueError, TypeError):
                continue
            for entry in entries:
                if entry.group.startswith(_PREFIX) and kind_of(entry) in found:
                    found[kind_of(entry)].setdefault(entry.name, []).append(entry)
        return found

    def refresh(self) -> None:
        with self._lock:
            importlib.invalidate_caches()
            vars(self).pop("entries", None)
            self._searched.clear()
            Definitions.changes += 1

    def chosen_entries(self, kind: str, name: str) -> list[EntryPoint]:
        """Those that apply: one at most, unless the kind lets many have one name."""
        claims = self.entries[kind].get(name, [])
        if len(claims) < 2 or kind in SHARED_NAMES:
            return sorted(claims, key=lambda entry: entry.value)
        rivals = {distribution_of(entry)[0]: entry for entry in claims}
        if (chosen := preferred(list(rivals))) is not None:
            return [rivals[chosen]]
        raise PluginError(
            f"the {NOUNS[kind]} '{name}' is provided by {' and by '.join(sorted(map(_describe, claims)))}. "
            f"Uninstall one, or choose with {PREFER}={min(rivals)}"
        )

    def find_object(self, kind: str, name: str) -> Any:
        """The command or the export of this name, or None."""
        for entry in self.chosen_entries(kind, name):
            try:
                return entry.load()
            except (Exception, SystemExit) as error:
                raise self._broken(entry, error) from error
        return None

    def load(self, entry: EntryPoint) -> tuple[Plugin, Sequence[Any]]:
        """The entry point's module, and the definitions that it promises."""
        try:
            with loading_plugin():
                named = entry.load()
                is_definition = hasattr(named, "_registered_as")
                plugin = self._plugin(importlib.import_module(entry.module) if is_definition else named)
                if is_definition:
                    plugin.offered.add(named)
        except (Exception, SystemExit) as error:
            raise self._broken(entry, error) from error
        definitions = plugin.offered._find(kind_of(entry), entry.name)
        if not definitions or (is_definition and named not in definitions):
            raise self._broken(entry, PluginError(f"{entry.value} does not register it, so its metadata is stale"))
        self._origins.setdefault(plugin, entry)
        for extension in definitions if kind_of(entry) == EXTENSIONS else ():
            extension._distribution = lambda: distribution_of(entry)[0]
        return plugin, [named] if is_definition else definitions

    @staticmethod
    def _broken(entry: EntryPoint, error: BaseException) -> PluginError:
        subject = f"cannot load the {NOUNS[kind_of(entry)]} '{entry.name}' from {_describe(entry)}"
        if isinstance(error, ModuleNotFoundError) and (extra := extra_for(entry, error.name or "")):
            return MissingExtraError(f"{subject}: it needs {error.name}. Install {extra}")
        name = distribution_of(entry)[0]
        is_editable = getattr(getattr(entry.dist and entry.dist.origin, "dir_info", None), "editable", False)
        if is_editable:
            advice = f"Mend {name}, and install it again if its entry points have changed"
        else:
            advice = f"Upgrade, reinstall or uninstall {name}"
        return PluginError(f"{subject}: {describe_with_line(error)}. {advice}")

    def _origin_of(self, plugin: Plugin) -> str:
        return _describe(self._origins[plugin]) if plugin in self._origins else super()._origin_of(plugin)

    def _find(self, kind: str, name: str) -> Sequence[Any]:
        is_settled = (kind, name) in self._searched or (kind not in SHARED_NAMES and name in self._definitions[kind])
        if not is_settled and name in self.entries[kind]:
            for plugin, definitions in [self.load(entry) for entry in self.chosen_entries(kind, name)]:
                self._add_from(plugin, definitions)
                self._from_entry_points.update(definitions)
            self._searched.add((kind, name))
        return super()._find(kind, name)

    def _names(self, kind: str) -> list[str]:
        return sorted({*self._definitions[kind], *self.entries[kind]})

    def _dialect_loaded(self, namespace: str, context: Context) -> None:
        # Code may have imported the dialect itself. If it is the installed one, its plugin's hooks apply all the same.
        package = package_of(context._dialects[namespace])
        if any(entry.module.partition(".")[0] == package for entry in self.entries[DIALECTS].get(namespace, ())):
            self.find_dialect(namespace)
        super()._dialect_loaded(namespace, context)

    def _takes_part(self, plugin: Plugin, manager: Any) -> bool:
        """An installed plugin watches only the runs that use it, so it cannot harm the others."""
        context = manager._context
        used = [*context._dialects.values(), *context._extensions, *manager._definitions()]
        return plugin not in self._origins or any(item in used for item in plugin.offered._all())


@functools.cache
def installed_registry() -> InstalledRegistry:
    return InstalledRegistry()


def refresh() -> None:
    """Reads the entry points again, to find plugins that were installed while this process ran."""
    installed_registry().refresh()


def exported_names(module: str) -> list[str]:
    """The names that plugins add to a public module."""
    parts = [name.rpartition(".") for name in installed_registry().entries[EXPORTS]]
    return [name for owner, _, name in parts if owner == module]


def exported(module: str, name: str) -> Any:
    """For the `__getattr__` of a public module: what a plugin adds to it, imported only now."""
    found = None if name.startswith("_") else installed_registry().find_object(EXPORTS, f"{module}.{name}")
    if found is None:
        hint = "" if name.startswith("_") else ", and no installed plugin adds one"
        raise AttributeError(f"module '{module}' has no attribute '{name}'{hint}")
    return found
