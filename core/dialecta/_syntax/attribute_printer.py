"""The printer that a dialect's types and attributes are given."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from dialecta._ir.attributes import Attribute, DistinctAttr, UnitAttr, sorted_entries
from dialecta._ir.elements import Resource
from dialecta._ir.locations import FileLineColLoc, Location, LocationAttr
from dialecta._ir.signature import PROPERTIES, AttributeSet
from dialecta._ir.types import FunctionType, Type
from dialecta._ir.uniqued import Uniqued
from dialecta._support.limits import Nesting
from dialecta._support.strings import quote, quote_if_needed
from dialecta._syntax import write_builtin
from dialecta._syntax.options import PrintOptions

_T = TypeVar("_T")
_BLOB = "\ud800"  # no text has this: it is neither a character nor an escaped byte
_CHUNK = 1 << 16
_is_pretty = re.compile(r"[A-Za-z][\w.]*+(?:<.*>)?", re.ASCII | re.DOTALL).fullmatch

AliasKey = Uniqued | str
"""A place in a file goes by its text, so that an op that holds it as text need not make it an object."""
Aliases = Mapping[AliasKey, str]


class AliasesNeededError(Exception):
    """Most IR has no aliases, so printing starts without looking for them, and starts over if it meets one.

    So it does for what else is numbered in the order of printing: distinct attributes and resources.
    """


class AttributePrinter:
    """`write` adds text; each `print_x` adds the text of an x, which `x_text` returns instead."""

    def __init__(self, options: PrintOptions, aliases: Aliases | None = None) -> None:
        self.options: PrintOptions = options
        self._pieces: list[str] = []
        self.write: Callable[[str], None] = self._pieces.append
        self._aliases = aliases  # None while it is not known whether there are any
        self._texts: dict[Uniqued, str] = {}
        self._packs_booleans = True
        self._other_texts: dict[Uniqued, str] = {}  # for the other setting of `_packs_booleans`
        self._distinct_numbers: dict[DistinctAttr, int] = {}
        self._resources: dict[Resource, None] = {}
        self._nesting = Nesting()
        self._blobs: list[bytes | memoryview] | None = None  # if a list, where large data waits to be written

    def _hex_text(self, data: bytes | memoryview) -> str:
        """Tuned: for large data this is a stand-in, so that weights are not copied with each line that holds them."""
        if self._blobs is None or len(data) < _CHUNK:
            return data.hex().upper()
        self._blobs.append(data)
        return f"{_BLOB}{len(self._blobs) - 1}{_BLOB}"

    def _switch_packing(self) -> None:
        self._packs_booleans = not self._packs_booleans
        self._texts, self._other_texts = self._other_texts, self._texts

    def _chunks(self) -> Iterator[str]:
        """All that has been written."""
        text, blobs = "".join(self._pieces), self._blobs or []
        self._pieces.clear()
        for index, part in enumerate(text.split(_BLOB) if blobs else [text]):
            if index % 2:
                data = memoryview(blobs[int(part)])
                yield from (data[start : start + _CHUNK].hex().upper() for start in range(0, len(data), _CHUNK))
            else:
                yield part

    def capture(self, emit: Callable[..., object], *arguments: Any) -> str:
        """What `emit` would write."""
        start = len(self._pieces)
        emit(*arguments)
        text = "".join(self._pieces[start:])
        del self._pieces[start:]
        return text

    def text(self, item: Uniqued) -> str:
        """A type or an attribute, or its alias."""
        text = self._texts.get(item)
        if text is None:
            raw = item._raw
            text = self._texts[raw] = self._alias(raw) or self._spell(raw)
        return text

    def _alias(self, item: Uniqued) -> str | None:
        key = item.value if isinstance(item, LocationAttr) else item
        if self._aliases is not None:
            return self._aliases.get(self._alias_key(key))
        if write_builtin.alias_name(key):
            raise AliasesNeededError
        return None

    def _alias_key(self, item: Uniqued) -> AliasKey:
        is_place = type(item) is FileLineColLoc and not self.options.pretty_debug_info
        return write_builtin.spell(self, item) if is_place else item

    def _require_order(self) -> None:
        """Until the aliases are known, texts are made out of order."""
        if self._aliases is None:
            raise AliasesNeededError

    def _spell(self, item: Uniqued, with_type: bool = True) -> str:
        self._nesting.enter()
        definition = item._definition
        if hasattr(definition, "_print"):
            text = self._dialect_text(item, definition.mnemonic + self.capture(definition._print, item, self))
        else:
            text = write_builtin.spell(self, item)
        if with_type and isinstance(item, Attribute) and write_builtin.shows_type(item):
            text += " : " + self.text(item.type)
        self._nesting.leave()
        return text

    @staticmethod
    def _dialect_text(item: Uniqued, body: str, namespace: str | None = None) -> str:
        prefix = ("!" if isinstance(item, Type) else "#") + (namespace or item._definition._dialect.DIALECT_NAMESPACE)
        return f"{prefix}.{body}" if _is_pretty(body) else f"{prefix}<{body}>"

    def untyped_text(self, attribute: Attribute) -> str:
        """An attribute without its ` : type`."""
        return self._alias(attribute._raw) or self._spell(attribute._raw, with_type=False)

    def stripped_text(self, item: Uniqued) -> str:
        """A dialect's type or attribute without its name, where the reader knows what to expect."""
        raw = item._raw
        if not hasattr(raw._definition, "_print"):
            return self.text(raw)
        return self._alias(raw) or self.capture(raw._definition._print, raw, self) or self.text(raw)

    def list_text(self, items: Iterable[Uniqued]) -> str:
        """Types or attributes between commas."""
        known = self._texts.get
        return ", ".join([known(item) or self.text(item) for item in items])

    def result_types_text(self, types: Sequence[Type]) -> str:
        """What follows an arrow."""
        is_bare = len(types) == 1 and not isinstance(types[0], FunctionType)
        return self.text(types[0]) if is_bare else f"({self.list_text(types)})"

    def functional_type_text(self, inputs: Iterable[Type], results: Sequence[Type]) -> str:
        """`(inputs) -> results`"""
        return f"({self.list_text(inputs)}) -> {self.result_types_text(results)}"

    def entries_text(self, entries: Iterable[tuple[str, Attribute]]) -> str:
        """`{name = value, flag}`, in the order given."""
        texts = []
        for name, value in entries:
            texts.append(quote_if_needed(name) + ("" if isinstance(value, UnitAttr) else " = " + self.text(value)))
        return "{" + ", ".join(texts) + "}"

    def location_text(self, location: Location, allow_alias: bool = True) -> str:
        """`loc(...)`"""
        if self.options.pretty_debug_info:
            return self._spell(location)
        return f"loc({self.text(location) if allow_alias else self._spell(location)})"

    def print(self, *items: str | Uniqued) -> None:
        """Writes text, types and attributes, in order."""
        for item in items:
            self.write(item if isinstance(item, str) else self.text(item))

    def print_list(self, items: Iterable[_T], print_item: Callable[[_T], object]) -> None:
        """Calls `print_item` with each item, and writes commas between them."""
        for index, item in enumerate(items):
            if index:
                self.write(", ")
            print_item(item)

    def print_types(self, types: Iterable[Type]) -> None:
        """Types between commas."""
        self.write(self.list_text(types))

    def print_optional_arrow_types(self, types: Sequence[Type]) -> None:
        """` -> results`, or nothing if there are none."""
        if types:
            self.write(" -> " + self.result_types_text(types))

    def print_string(self, text: str) -> None:
        """`text` in quotes, with escapes."""
        self.write(quote(text))

    def print_keyword_or_string(self, text: str) -> None:
        """`text`, in quotes unless it is an identifier."""
        self.write(quote_if_needed(text))

    def print_symbol_name(self, name: str) -> None:
        """`@name`, in quotes if need be."""
        self.write("@" + quote_if_needed(name))

    def print_dimensions(self, sizes: Iterable[int]) -> None:
        """`4x?`"""
        self.write("x".join(map(write_builtin.size_text, sizes)))

    def print_attribute_dict(
        self, attributes: Mapping[str, Attribute], elided: Container[str] = (), *, keyword: bool = False
    ) -> None:
        """` {name = value}`, or nothing when none is left. With `keyword`, ` attributes` comes first."""
        if not attributes:
            return
        shown = {name: value for name, value in attributes.items() if name not in elided and name != PROPERTIES}
        if shown:
            entries = shown.items() if type(attributes) is AttributeSet else sorted_entries(shown)
            self.write((" attributes " if keyword else " ") + self.entries_text(entries))
