"""`dialecta list` and `dialecta doctor`."""

from __future__ import annotations

import contextlib
import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from importlib_metadata import EntryPoint

from dialecta._ir.context import Context
from dialecta._ir.registry import DIALECTS, EXTENSIONS, PASSES
from dialecta._passes.manager import PassManager
from dialecta._plugins.installed import (
    COMMANDS,
    EXPORTS,
    NOUNS,
    MissingExtraError,
    distribution_of,
    extra_for,
    installed_registry,
    kind_of,
)
from dialecta._rewrite.patterns import CANONICALIZATION
from dialecta._support.diagnostics import PluginError, describe_with_line


def _entries() -> Iterator[tuple[EntryPoint, dict[str, Any]]]:
    for group, by_name in installed_registry().entries.items():
        for name in sorted(by_name):
            for entry in sorted(by_name[name], key=distribution_of):
                distribution, version = distribution_of(entry)
                kind = NOUNS[group].split()[0]
                yield entry, {"kind": kind, "name": name, "distribution": distribution, "version": version}


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join(["  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows])


def listing(as_json: bool) -> str:
    records = [record for _, record in _entries()]
    if as_json:
        return json.dumps(records, indent=2) + "\n"
    return _table([("KIND", "NAME", "DISTRIBUTION", "VERSION"), *[list(record.values()) for record in records]])


def _is_no_dialect(extended: str) -> bool:
    """Whether an extension waits for something other than a dialect, so that it could apply here."""
    return extended in installed_registry().pass_names() or extended[0].isupper() or extended == CANONICALIZATION


def _check(entry: EntryPoint) -> None:
    registry, kind, context = installed_registry(), kind_of(entry), Context()
    if kind in (COMMANDS, EXPORTS):
        registry.find_object(kind, entry.name)
        return
    registry.chosen_entries(kind, entry.name)
    plugin, definitions = registry.load(entry)
    needed: set[str] = set()
    if kind == DIALECTS:
        needed = set(definitions[0].dependent_dialects)
        definitions[0].check()
        context._extended.add(entry.name)  # a fault in an extension is reported against that
        context._load(definitions[0])
    elif kind == PASSES:
        manager = PassManager(context=context)
        manager.add(entry.name)
        needed = {name for pass_ in manager._passes() for name in pass_.dependent_dialects}
    elif kind == EXTENSIONS:
        for name in [name for extension in definitions for name in extension.extends]:
            if context._dialect(name.partition(".")[0]) or _is_no_dialect(name):
                context._extend(name)
    for name in sorted(needed.difference(registry.dialect_names())):
        if not extra_for(entry, f"dialect-{name}"):
            problem = f"it needs the dialect '{name}', which no installed plugin provides"
            raise PluginError(f"{problem}. Install one that does")
    if "dialecta_instrumentations" in plugin.hooks:
        registry._call_hook(plugin, "dialecta_instrumentations", manager=PassManager(context=context))


def _problem(entry: EntryPoint) -> str | None:
    try:
        _check(entry)
    except MissingExtraError:
        return None  # the user chose to go without that part
    except PluginError as error:
        return str(error)
    except Exception as error:
        return f"{describe_with_line(error)}. Upgrade {distribution_of(entry)[0]}, or report this to its authors"
    return None


def diagnosis(as_json: bool) -> tuple[str, bool]:
    """The report, and whether all is well."""
    with contextlib.redirect_stdout(sys.stderr):  # a plugin that prints must not spoil the JSON
        records = [{**record, "problem": _problem(entry)} for entry, record in _entries()]
    broken = [record for record in records if record["problem"]]
    if as_json:
        return json.dumps(records, indent=2) + "\n", not broken
    lines = ["{kind} '{name}' ({distribution} {version}): {problem}\n".format(**record) for record in broken]
    return "".join(lines) + f"{len(records) - len(broken)} of {len(records)} entry points are in order.\n", not broken
