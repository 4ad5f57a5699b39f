"""Writes Python source. Text from a `.td` file enters it only through `Names`, `literal` and `docstring`."""

from __future__ import annotations

import inspect
import keyword
import re
import textwrap
from collections.abc import Iterable, Sequence

WIDTH = 120
INDENT = "    "


class Names:
    """Hands out identifiers that differ from each other and from the reserved ones."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self.taken = set(reserved)

    def claim(self, wanted: str, fallback: str = "unnamed") -> str:
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", wanted).strip("_") or fallback
        stem = stem if stem[0].isalpha() else f"{fallback}_{stem}"
        name, count = stem + "_" * (keyword.iskeyword(stem) or stem in self.taken), 1
        while name in self.taken:
            count += 1
            name = f"{stem}_{count}"
        self.taken.add(name)
        return name


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def camel_case(name: str) -> str:
    return "".join([word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", name)])


def _escaped(text: str) -> str:
    return "".join([each if each.isprintable() and each != "\\" else repr(each)[1:-1] for each in text])


def literal(text: str) -> str:
    if '"' in text and "'" not in text:
        return f"'{_escaped(text)}'"
    return '"' + _escaped(text).replace('"', '\\"') + '"'


def long_literal(text: str, width: int) -> str:
    """Adjacent literals, one to a line."""
    pieces = textwrap.wrap(
        text,
        width,
        expand_tabs=False,
        replace_whitespace=False,
        drop_whitespace=False,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "\n".join(map(literal, pieces or [""]))


def docstring(summary: str, description: str = "") -> list[str]:
    """Its lines; none if there is nothing to say."""
    paragraphs = [textwrap.fill(" ".join(summary.split()), WIDTH - 10), inspect.cleandoc(description).strip()]
    text = "\n\n".join(filter(None, paragraphs))
    lines = [re.sub(r'"(?=""|\Z)', r'\\"', _escaped(line.rstrip())) for line in text.split("\n")]
    if len(lines) == 1:
        return [f'"""{lines[0]}"""'] if text else []
    return [f'"""{lines[0]}', *lines[1:], '"""']


def indented(text: str) -> str:
    return "\n".join([line and INDENT + line for line in text.split("\n")])


def bracketed(opening: str, items: Sequence[str], closing: str, width: int = WIDTH) -> str:
    """On one line if that fits, and else with a line for each item."""
    line = opening + ", ".join(items) + closing
    if len(line) <= width and "\n" not in line:
        return line
    return "\n".join([opening, *[indented(item + ",") for item in items], closing])


def class_source(name: str, arguments: Sequence[str], *sections: Sequence[str]) -> str:
    body = "\n\n".join(["\n".join(section) for section in sections if section]) or "pass"
    return bracketed(f"class {name}(", arguments, "):") + "\n" + indented(body)


def tuple_source(items: Sequence[str]) -> str:
    return f"({', '.join(items)}{',' * (len(items) == 1)})"
