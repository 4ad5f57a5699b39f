"""Loads a plugin before it is written, so that a format which does not compile is reported instead of shipped."""

from __future__ import annotations

import importlib.util
import re
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from dialect_tablegen.catalog import Catalog
from dialect_tablegen.project import Project, build_project
from dialect_tablegen.records import ImportFailure, Records
from dialecta.dialects import ext

_PACKAGE = "_dialecta_trial"


def load(project: Project) -> None:
    """Runs our code alone: the user's `custom.py` is not part of it."""
    with tempfile.TemporaryDirectory() as folder:
        for path, text in (project.generated | project.starters).items():
            if path.startswith(f"{project.package}/"):
                Path(folder, Path(path).name).write_text(text, "utf-8")
        spec = importlib.util.spec_from_file_location(_PACKAGE, Path(folder, "__init__.py"))
        assert spec is not None and spec.loader is not None
        try:
            package = sys.modules[_PACKAGE] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(package)
            getattr(package, project.class_name).check()
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == _PACKAGE]:
                del sys.modules[name]


def working_project(records: Records, dialect: str | None, file_name: str, earlier_names: Mapping[str, str]) -> Project:
    """A piece of C++ that an earlier import has named keeps that name. One that is gone gives its name up."""
    refused: dict[str, str] = {}
    present = build_project(Catalog(records, dialect, file_name, {}, {})).hook_names if earlier_names else {}
    kept_names = {code: name for code, name in earlier_names.items() if code in present}
    while True:
        project = build_project(Catalog(records, dialect, file_name, refused, kept_names))
        try:
            load(project)
        except ext.DeclarationError as error:
            owner, _, problem = re.sub(rf"^{_PACKAGE}\.\w+\.", "", str(error)).partition(": ")
            if owner in refused or not problem.startswith("in its format"):
                raise ImportFailure(f"cannot declare {owner}: {problem}") from None
            refused[owner] = problem[0].upper() + problem[1:]
        except (TypeError, ValueError) as error:  # as for an enumeration that Python's cannot hold
            raise ImportFailure(f"cannot declare the dialect: {error}") from None
        else:
            return project
