"""Writes a project into a folder, over nothing but what an earlier import left there."""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from dialect_tablegen.project import Project
from dialect_tablegen.records import ImportFailure

_MANIFEST = ".import-td.json"


class Manifest(NamedTuple):
    """What an import leaves for the next one."""

    dialect: str
    files: dict[str, str]
    """The digest of each generated file."""
    hook_names: dict[str, str]


def _digest(content: bytes) -> str:
    """Ignores the line ends, which version control may change."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / _MANIFEST
    if not os.path.lexists(path):
        return None
    try:
        data = json.loads(path.read_bytes())
        files, hook_names = [{key: str(text) for key, text in data[part].items()} for part in ("files", "hook_names")]
        return Manifest(data["dialect"], files, hook_names)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ImportFailure(f"'{path}' is not the record of an earlier import; choose another folder") from None


def _is_in_the_way(folder: Path, path: str, acceptable: set[str | None]) -> bool:
    if any((folder / part).is_symlink() or (folder / part).is_file() for part in Path(path).parents[:-1]):
        return True
    file = folder / path
    return os.path.lexists(file) and (
        file.is_symlink() or not file.is_file() or _digest(file.read_bytes()) not in acceptable
    )


def _replace(file: Path, text: str) -> None:
    """In one step, so that a failure leaves no half of a file that would pass for an edited one."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        draft = Path(scratch, file.name)
        draft.write_bytes(text.encode())
        draft.replace(file)


def write_project(project: Project, folder: Path, earlier: Manifest | None) -> None:
    """Writes nothing if a file of the user's is in the way."""
    if earlier is not None and earlier.dialect != project.namespace:
        raise ImportFailure(f"'{folder}' holds the dialect {earlier.dialect!r}; choose another folder")
    if earlier is not None and earlier.files and f"{project.package}/__init__.py" not in earlier.files:
        raise ImportFailure(f"the package is now '{project.package}', unlike that in '{folder}'; choose another folder")
    files = dict(project.generated)
    for path, text in project.starters.items():
        # Before the first import, a pyproject.toml is that of some other project.
        if not os.path.lexists(folder / path) or (earlier is None and path == "pyproject.toml"):
            files[path] = text
    digests = {path: _digest(text.encode()) for path, text in files.items()}
    left = {} if earlier is None else earlier.files
    blocking = [path for path in files if _is_in_the_way(folder, path, {digests[path], left.get(path)})]
    if blocking:
        raise ImportFailure(
            f"nothing was written, because these files in '{folder}' are not as an import left them:\n"
            + "".join([f"  {path}\n" for path in blocking])
            + "Move your changes to custom.py and remove the files, or choose another folder."
        )
    for path, text in files.items():
        _replace(folder / path, text)
    manifest = Manifest(project.namespace, {path: digests[path] for path in project.generated}, project.hook_names)
    _replace(folder / _MANIFEST, json.dumps(manifest._asdict(), indent=2) + "\n")
