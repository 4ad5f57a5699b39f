"""What the parser has read before: types, attributes, subscripts and whole lines, by their text."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import Any

from dialecta._ir.context import Context
from dialecta._ir.registry import Definitions
from dialecta._syntax.scanner import SUFFIX_ID

MOST_ENTRIES = 30_000

# A result number is part of a name where the parser makes it so. `#0`, which it drops, stays in the text.
_NAME = rf"{SUFFIX_ID}(?:#[1-9]\d{{0,8}}+(?![\d#]|[ \t]+#))?+"
split_at_values = re.compile(f"(%{_NAME})", re.ASCII).split
"""Gives text and names in turns."""
split_at_values_and_blocks = re.compile(f"([%^]{_NAME})", re.ASCII).split

_depends_on_file = re.compile(r"[#!][\w$-]++(?![.<])|distinct|dense_resource").search


def repeats(pieces: list[str]) -> tuple[int, ...]:
    """Which of the names among the pieces are equal."""
    names = pieces[1::2]
    return tuple(map(names.index, names))


def context_memory(context: Context) -> dict[Hashable, Any]:
    """What holds in any file. It is forgotten when something that gives text its meaning changes."""
    stamp = (Definitions.changes, context._generation, len(context._registries), context.allow_unregistered_dialects)
    known: tuple[object, dict[Hashable, Any]] | None = context._caches.get(context_memory)
    if known is None or known[0] != stamp:
        known = context._caches[context_memory] = stamp, {}
    return known[1]


class Memory:
    """Look a key up in `shared`, which the context keeps, and then in `own`, which holds only in this file."""

    __slots__ = ("counts_aliases", "own", "shared")

    def __init__(self, context: Context) -> None:
        self.shared = context_memory(context)
        self.own: dict[Hashable, Any] = {}
        self.counts_aliases = False  # then no use of one may be skipped

    def get(self, key: Hashable) -> Any:
        found = self.shared.get(key)
        return self.own.get(key) if found is None else found

    def keep(self, key: Hashable, text: str, meaning: Any) -> None:
        """`text` is what has been read."""
        table = self.own if _depends_on_file(text) else self.shared
        if len(table) >= MOST_ENTRIES:  # then little of the input is alike
            table.clear()
        if table is self.shared or not self.counts_aliases:
            table[key] = meaning
