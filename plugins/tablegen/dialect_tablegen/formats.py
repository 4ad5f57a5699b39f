"""Reads what an assembly format mentions, and adapts it."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping

from dialect_tablegen.source import WIDTH, long_literal

_QUOTED = r'`[^`]*`|"[^"]*"'
_tokens = re.compile(rf"{_QUOTED}|custom ?< ?\w+ ?> ?\(|[\w-]+ ?\(|\$?[\w-]+|.", re.DOTALL).finditer


def tidied(format: str) -> str:
    """On one line."""
    return re.sub(rf"({_QUOTED})|\s+", lambda match: match[1] or " ", format).strip()


def format_keyword(format: str) -> str:
    return "format=" + long_literal(format, WIDTH - 16)


def _words(format: str) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each token, with the directives that it is inside."""
    inside: list[str] = []
    for match in _tokens(format):
        yield match, inside
        if match[0].endswith("("):
            inside = [*inside, match[0][:-1].replace(" ", "")]
        elif match[0] == ")":
            inside = inside[:-1]


def directives_in(format: str) -> list[tuple[str, list[str]]]:
    """The name and the arguments of each call. An index list is ready made, unless it has options or starts a group."""
    format = re.sub(r"(?<!\()(?<!\( )custom<DynamicIndexList>\( ?\$\w+ ?, ?\$\w+ ?\)", "", format)
    calls: list[tuple[str, list[str]]] = []
    for match, inside in _words(format):
        if name := re.match(r"custom ?< ?(\w+)", match[0]):
            calls.append((name[1], [""]))
        elif inside and inside[-1].startswith("custom<") and match[0] in ",)":
            calls[-1][1].extend([""] * (match[0] == ","))
        elif any(each.startswith("custom<") for each in inside):
            calls[-1][1][-1] += match[0].replace(" ", "")
    return calls


def mentioned_in(format: str) -> set[str]:
    return {match[0][1:] for match in _tokens(format) if match[0].startswith("$")}


def may_precede_colon(format: str, name: str) -> bool:
    """Whether a colon can come right after the field. It errs towards yes."""
    words = itertools.dropwhile(lambda word: word[0][0] != f"${name}", _words(format))
    for match, inside in itertools.islice(words, 1, None):
        if match[0] == "`:`":
            return True
        if not inside and re.match(r"`[^` \\]|\$", match[0]):
            return False
    return False


def typed_in(format: str) -> set[str]:
    """What the format gives a type: each field as `$name`, and `operands` and `results`."""
    return {
        match[0]
        for match, inside in _words(format)
        if {"type", "functional-type"} & set(inside) and "ref" not in inside
    }


def with_directives(format: str, attributes: Mapping[str, str], types: Mapping[str, str]) -> str:
    """Wraps `$name` for the `attributes`, and `type($name)` for the `types`, in the given start of a directive."""
    for match, inside in reversed(list(_words(format))):
        if not set(inside) <= {"", "oilist"}:
            continue
        found = re.compile(r"\$(\w+)|type ?\( ?\$(\w+) ?\)").match(format, match.start())
        if found and (opening := attributes.get(found[1]) or types.get(found[2])):
            format = f"{format[: found.start()]}{opening}{found[0]}){format[found.end() :]}"
    return format
