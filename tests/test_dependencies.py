"""Each plugin declares the siblings that it imports."""

import ast
import functools
import importlib
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from dialecta.dialects.ext import Extension
from dialecta.ir import Context

ROOT = Path(__file__).parents[1]
FOLDERS = [ROOT, *sorted(path.parent for path in ROOT.glob("plugins/*/pyproject.toml"))]
PROJECTS = {folder: tomllib.loads((folder / "pyproject.toml").read_text())["project"] for folder in FOLDERS}
BY_NAME = {project["name"]: folder for folder, project in PROJECTS.items()}
MODULES = {
    ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): (folder, path)
    for folder in FOLDERS[1:]
    for path in folder.glob("dialect*/**/*.py")
}


def entry_points(folder, kind):
    entries = PROJECTS[folder].get("entry-points", {}).get(f"dialecta.{kind}", {})
    return {name: target.partition(":")[0] for name, target in entries.items()}


PROVIDERS = {
    name: folder for folder in FOLDERS for kind in ("dialects", "passes") for name in entry_points(folder, kind)
}


def reachable(starts, successors):
    found, pending = set(), list(starts)
    while pending:
        if (item := pending.pop()) not in found:
            found.add(item)
            pending += successors(item)
    return found


def siblings_in(requirements):
    return [BY_NAME[name] for each in requirements if (name := Requirement(each).name) in BY_NAME]


def installed_with(*folders):
    return reachable(folders, lambda folder: siblings_in(PROJECTS[folder]["dependencies"]))


@functools.cache
def imports_of(module):
    names = [module.rpartition(".")[0]]
    for node in ast.walk(ast.parse(MODULES[module][1].read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [node.module, *[f"{node.module}.{alias.name}" for alias in node.names]]
    return [name for name in names if name in MODULES]


def strays(modules, installed):
    """The imports that fail if only the `installed` plugins are there."""
    present = reachable(modules, lambda module: [name for name in imports_of(module) if MODULES[name][0] in installed])
    return sorted((module, name) for module in present for name in imports_of(module) if name not in present)


@pytest.mark.parametrize("plugin", FOLDERS[1:], ids=lambda plugin: plugin.name)
def test_a_plugin_declares_the_siblings_that_it_imports(plugin):
    own = {module for module, (folder, _) in MODULES.items() if folder == plugin}
    dialects, extension_lists = entry_points(plugin, "dialects"), set(entry_points(plugin, "extensions").values())
    for_users = own & {f"dialecta.dialects.{name}" for name in dialects}
    always = {*dialects.values(), *extension_lists, *entry_points(plugin, "stages").values(), *for_users}
    always |= own & {Context()._dialect(name).patterns_module for name in dialects}
    assert strays(always, installed_with(plugin)) == []

    # An extension is imported only where what it extends and requires is installed.
    extending = set()
    for module in extension_lists:
        for extension in vars(importlib.import_module(module)).values():
            if isinstance(extension, Extension) and extension.module:
                needs = [part for name in (*extension.extends, *extension.requires) for part in name.split(".")]
                providers = [PROVIDERS[name] for name in needs if name in PROVIDERS]
                assert strays([extension.module], installed_with(plugin, *providers)) == []
                extending |= reachable([extension.module], imports_of)

    extras = [each for extra in PROJECTS[plugin].get("optional-dependencies", {}).values() for each in extra]
    passes = entry_points(plugin, "passes").values()
    assert strays({*passes, *(own - extending)}, installed_with(plugin, *siblings_in(extras))) == []
