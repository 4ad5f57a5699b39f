"""`dialecta list` and `dialecta doctor`."""

from __future__ import annotations

import contextlib
import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from importlib_metadata import EntryPoint

from dialecta._ir.context import Context
from dialecta._passes.manager import PassManager
from dialecta._plugins.installed import DIALECTS, EXTENSIONS, NOUNS, PASSES, distribution_of, installed_registry
from dialecta._support.diagnostics import PluginError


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


def _problem(entry: EntryPoint) -> str | None:
    registry = installed_registry()
    try:
        if entry.group != EXTENSIONS:
            registry.chosen_entry(entry.group, entry.name)
        provided = registry.load(entry)
        needed: set[str] = set()
        if entry.group == DIALECTS:
            needed = set(provided.dependent_dialects)
            provided.check()
            Context()._load(provided)
        elif entry.group == PASSES:
            manager = PassManager(context=Context())
            manager.add(entry.name)
            needed = {name for pass_ in manager._passes() for name in pass_.dependent_dialects}
        if missing := needed.difference(registry.dialect_names()):
            return f"it needs the dialect '{min(missing)}', which no installed plugin provides. Install one that does"
        if hasattr(entry.load(), "dialecta_instrumentations"):
            registry._call_hook(entry.load(), "dialecta_instrumentations", manager=PassManager(context=Context()))
    except PluginError as error:
        return str(error)
    except Exception as error:
        return f"{type(error).__name__}: {error}. Upgrade {distribution_of(entry)[0]}, or report this to its authors"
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
