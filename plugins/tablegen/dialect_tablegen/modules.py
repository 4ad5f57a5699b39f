"""Makes a module out of declarations: its header, and the imports that they need."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from dialect_tablegen.catalog import BUILDER_MAKERS, FIELD_KINDS
from dialect_tablegen.source import WIDTH, bracketed, docstring

# A file that a formatter has changed would pass for an edited one, and stop the next import.
NOTICE = "# Written by `dialecta import-td`. Your own code goes in custom.py.\n# fmt: off\n"

_STANDARD_IMPORTS = {"collections.abc": ["Sequence"], "typing": ["Annotated", "Any"]}
_CORE_IMPORTS = {
    "dialecta": ["ir"],
    "dialecta.dialects": ["ext"],
    "dialecta.dialects.ext": [*FIELD_KINDS, *BUILDER_MAKERS, "export"],
    "dialecta.rewrite": ["PatternGroup"],
}


def _sorted(names: Iterable[str], fold: Callable[[str], str] = str) -> list[str]:
    """As linters want them: constants, classes and the rest, with numbers by value."""

    def key(name: str) -> tuple[int, list[str | int], str]:
        kind = 0 if len(name) > 1 and name.isupper() else 1 if name[0].isupper() else 2
        pieces = re.split(r"([0-9]+)", fold(name))
        # The "0" stands for the number that follows, which sorts before a letter.
        spelled: list[str | int] = [int(piece) if piece.isdigit() else piece + "0" for piece in pieces[:-1]]
        return kind, [*spelled, pieces[-1]], name

    return sorted(names, key=key)


def _import_lines(imports: Mapping[str, Sequence[str]], used: set[str]) -> str:
    lines = []
    for module in sorted(imports):
        if names := _sorted(used.intersection(imports[module]), str.lower):
            line = f"from {module} import {', '.join(names)}"
            lines.append(line if len(line) <= WIDTH else bracketed(f"from {module} import (", names, ")"))
    return "\n".join(lines)


def _exemptions(body: str, names: set[str]) -> str:
    """For what must stay as the `.td` file has it: a wide table in a description, or a field called `l`."""
    wide = [line.split() for line in body.split("\n") if len(line) > WIDTH]
    is_wide = any(len(words) > 1 and "://" not in words[-1] for words in wide)  # ruff excuses the others
    codes = ["E501"] * is_wide + ["E741"] * bool(names & {"l", "I", "O"})
    return f"# ruff: noqa: {', '.join(codes)}\n" if codes else ""


def module_source(about: str, blocks: Sequence[str], local: Mapping[str, Sequence[str]]) -> str:
    """Imports what the blocks use of the standard names, and of the `local` ones, where `*` is always used."""
    body = "\n\n\n".join(blocks)
    nodes = list(ast.walk(ast.parse(body)))
    used = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)} | {"*"}
    defined = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    relative = {module: names for module, names in local.items() if module.startswith(".")}
    absolute = {**_CORE_IMPORTS, **{module: local[module] for module in local.keys() - relative.keys()}}
    sections = [NOTICE + _exemptions(body, defined) + "\n".join(docstring(about))]
    sections += [_import_lines(imports, used) for imports in (_STANDARD_IMPORTS, absolute, relative)]
    gap = "\n\n\n" if body.startswith(("class ", "def ", "@")) else "\n\n"
    return gap.join(filter(None, ["\n\n".join(filter(None, sections)), body])) + "\n"


def defined_in(blocks: Sequence[str]) -> list[str]:
    statements = ast.parse("\n".join(blocks)).body
    classes = [each.name for each in statements if isinstance(each, ast.ClassDef)]
    return classes + [ast.unparse(each.targets[0]) for each in statements if isinstance(each, ast.Assign)]
