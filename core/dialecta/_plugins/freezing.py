"""Which modules a site can come to import by name, where a freezer such as PyInstaller cannot see it."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from dialecta._ir.registry import DIALECTS, EXTENSIONS
from dialecta._plugins.loading import PluginRegistry

_CORE = Path(__file__).parents[1]
_GENERAL_NEEDS = ("canonicalization", "bytecode")


def _core_modules() -> Iterator[str]:
    for path in _CORE.glob("_*/**/[!_]*.py"):
        parts = path.relative_to(_CORE).with_suffix("").parts
        if parts[0] != "_testing":  # it would bring pytest along
            yield ".".join(("dialecta", *parts))


def _can_apply(extension: Any, registry: PluginRegistry) -> bool:
    """Whether the registry has all that the extension waits for. Any code may ask for an interface."""
    offered = {*registry.dialect_names(), *registry.pass_names(), *_GENERAL_NEEDS}
    needs = [*extension.extends, *extension.requires]
    return all(name[0].isupper() or name.partition(".")[0] in offered for name in needs)


def _definitions(registry: PluginRegistry, kind: str) -> list[Any]:
    return [definition for name in registry._names(kind) for definition in registry._find(kind, name)]


def modules_of(package: str, registry: PluginRegistry) -> list[str]:
    names = {
        *[name for name in sys.modules if name.startswith(f"{package}._site_initialize_")],
        *[plugin.__name__ for plugin in registry._plugins if isinstance(plugin, ModuleType)],
        *[dialect.patterns_module for dialect in _definitions(registry, DIALECTS)],
        *[extension.module for extension in _definitions(registry, EXTENSIONS) if _can_apply(extension, registry)],
    } - {""}
    return sorted({*names, *[name.partition(".")[0] for name in names], *_core_modules()})
