"""TableGen's records, as `llvm-tblgen --dump-json` gives them."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple


class ImportFailure(Exception):
    """Something that the user can put right, with a message that says what."""


class Dag(NamedTuple):
    """A tree such as `(AddOp:$sum $x, (NegOp $y))`. Each argument is a value, or None, and its name."""

    operator: Record
    name: str
    arguments: Sequence[tuple[object, str]]


class Record:
    """A field that is absent or unset reads as empty."""

    def __init__(self, records: Records, name: str, fields: dict[str, Any]) -> None:
        self._records, self._fields = records, fields
        self.name = name
        self.is_anonymous = bool(fields.get("!anonymous"))
        self.classes = [str(each) for each in self._field("!superclasses", list) or ()]

    def _field(self, field: str, kind: type) -> Any:
        value = self._fields.get(field)
        if value is not None and not isinstance(value, kind):
            raise ImportFailure(f"the field {field!r} of the record {self.name!r} is not what MLIR's classes declare")
        return value

    def is_a(self, *classes: str) -> bool:
        return any(each in self.classes for each in classes)

    def text(self, field: str) -> str:
        return str(self._field(field, str) or "")

    def has(self, field: str) -> bool:
        return self._fields.get(field) is not None

    def number(self, field: str) -> int:
        return int(self._field(field, int) or 0)

    def texts(self, field: str) -> list[str]:
        return [str(each) for each in self._field(field, list) or ()]

    def optional(self, field: str) -> Record | None:
        return self._records.resolve(self._fields[field]) if self.has(field) else None

    def record(self, field: str) -> Record:
        found = self.optional(field)
        if found is None:
            raise ImportFailure(f"the record {self.name!r} has no {field!r}")
        return found

    def records(self, field: str) -> list[Record]:
        return [self._records.resolve(each) for each in self._field(field, list) or ()]

    def arguments(self, field: str) -> list[tuple[Record | str, str]]:
        """The values of a dag such as `(ins I32:$x, "int":$y)`, each with its name."""
        pairs = self._pairs(field, self._field(field, dict) or {})
        return [(value if isinstance(value, str) else self._records.resolve(value), name) for value, name in pairs]

    def _pairs(self, field: str, dag: object) -> list[tuple[Any, str]]:
        pairs = dag.get("args", []) if isinstance(dag, dict) else None
        if not (isinstance(pairs, list) and all(isinstance(pair, list) and len(pair) == 2 for pair in pairs)):
            raise ImportFailure(f"the field {field!r} of the record {self.name!r} is not a dag")
        return [(value, str(name or "")) for value, name in pairs]

    def _dag(self, field: str, dag: Any) -> Dag:
        def argument(value: object) -> object:
            if not isinstance(value, dict):
                return value
            return self._dag(field, value) if "operator" in value else self._records.resolve(value)

        arguments = [(argument(value), name) for value, name in self._pairs(field, dag)]
        return Dag(self._records.resolve(dag.get("operator")), str(dag.get("name") or ""), arguments)

    def dag(self, field: str) -> Dag:
        return self._dag(field, self._fields.get(field))

    def dags(self, field: str) -> list[Dag]:
        return [self._dag(field, each) for each in self._field(field, list) or ()]

    @property
    def position(self) -> tuple[str, int]:
        """The file's name and the line. Old versions of `llvm-tblgen` give neither."""
        match = re.fullmatch(r"(.*):([0-9]{1,9})", (self.texts("!locs") or [""])[-1])
        return (Path(match[1]).name, int(match[2])) if match else ("", 0)


class Records:
    def __init__(self, dump: str) -> None:
        try:
            data = json.loads(dump)
        except ValueError as error:
            raise ImportFailure(f"the records are not valid JSON: {error}") from None
        if not isinstance(data, dict) or "!instanceof" not in data:
            raise ImportFailure("this JSON is not the output of `llvm-tblgen --dump-json`")
        self._by_name = {
            name: Record(self, name, fields)
            for name, fields in data.items()
            if isinstance(fields, dict) and not name.startswith("!")
        }

    def resolve(self, reference: object) -> Record:
        found = self._by_name.get(str(reference.get("def"))) if isinstance(reference, dict) else None
        if found is None:
            raise ImportFailure(f"expected a record, but found {str(reference)[:100]!r}")
        return found

    def of_class(self, name: str) -> list[Record]:
        """In the order of the source."""
        found = [record for record in self._by_name.values() if record.is_a(name)]
        return sorted(found, key=lambda record: record.position)


def find_tblgen() -> str | None:
    """The one with the highest version suffix on PATH, since old ones cannot read new files; else the plain name."""
    versions = {
        int(match[1])
        for folder in os.get_exec_path()
        for path in Path(folder).glob("llvm-tblgen-*")
        if (match := re.fullmatch(r"llvm-tblgen-([0-9]+)", path.name))
    }
    plain = shutil.which("llvm-tblgen")
    newest = next(filter(None, [shutil.which(f"llvm-tblgen-{each}") for each in sorted(versions, reverse=True)]), None)
    if plain is None or newest is None:
        return plain or newest
    banner = subprocess.run([plain, "--version"], capture_output=True, check=False).stdout
    version = re.search(rb"version ([0-9]+)", banner)
    return plain if version and int(version[1]) >= max(versions) else newest


def read_records(file: Path, includes: Sequence[Path], tblgen: str | None) -> Records:
    content = file.read_bytes()
    encoding = json.detect_encoding(content)
    text = content.decode(encoding, errors="replace")  # PowerShell writes UTF-16
    if file.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        return Records(text)
    tblgen = tblgen or find_tblgen()
    if tblgen is None:
        raise ImportFailure(
            "llvm-tblgen is not on PATH; name it with --tblgen, or give its --dump-json output as a .json file"
        )
    flags = [f"-I{folder.absolute()}" for folder in (*includes, file.parent)]
    with tempfile.TemporaryDirectory() as scratch:
        source = file.absolute()
        if encoding != "utf-8" or not file.is_file():  # TableGen refuses a byte-order mark, and a pipe is spent
            source = Path(scratch, file.name)
            source.write_bytes(text.encode())
        run = subprocess.run([tblgen, "--dump-json", *flags, source], capture_output=True, check=False)
    if run.returncode != 0:
        errors = run.stderr.decode(errors="replace").rstrip().replace(str(source), str(file))
        hint = "\nGive the folder of each included file with -I." * ("could not find include file" in errors)
        raise ImportFailure(f"{tblgen} failed:\n{errors}{hint}")
    return Records(run.stdout.decode(errors="replace"))
