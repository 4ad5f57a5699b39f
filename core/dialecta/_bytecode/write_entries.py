"""The tables of a file that is written. A string, type or attribute gets its number when it is first used."""

from __future__ import annotations

import functools
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import groupby, repeat

from dialecta._bytecode.builtin import FILE_LOCATION_CODE, BuiltinEncoding
from dialecta._bytecode.encodings import BytecodeEncoding, encoding_for
from dialecta._bytecode.format import LARGE_BLOB, Data, Varints, varint
from dialecta._ir.attributes import Attribute, StringAttr
from dialecta._ir.context import Context
from dialecta._ir.elements import Resource
from dialecta._ir.locations import Location, LocationAttr, RawLocation
from dialecta._ir.types import Type
from dialecta._ir.uniqued import Uniqued
from dialecta._support.limits import MAX_NESTING, Nesting, TooDeepError
from dialecta._support.strings import to_bytes
from dialecta._syntax.attribute_printer import AttributePrinter
from dialecta._syntax.options import PrintOptions

BLOB_ALIGNMENT = 64
_FILLER = b"unit\0"
_IS_CUSTOM = 1


class _EntryTable:
    """The attributes or the types."""

    def __init__(self) -> None:
        self.known: dict[Uniqued, tuple[int, int]] = {}  # the number and the depth of each
        self.heads: list[Data] = []  # each entry, up to its first large blob
        self.tails: dict[int, list[Data]] = {}  # what follows that
        self.forms: list[int] = []  # the number of its dialect, and whether it is in that one's own encoding

    def add(self, pieces: Sequence[Data], form: int) -> int:
        if len(pieces) > 1:
            self.add([_FILLER], 0)
            self.tails[len(self.heads)] = list(pieces[1:])
        self.heads.append(pieces[0])
        self.forms.append(form)
        return len(self.heads) - 1

    def lay_out(self, offset: int, varints: Varints) -> tuple[list[Data], list[bytes]]:
        """The entries, for `offset` in the file, and their sizes.

        The format does not align an entry, so an unused attribute before each large blob is stretched to do that.
        """
        heads, pieces, start = self.heads, list[Data](), 0
        sizes = list(map(len, heads))
        for number, tail in self.tails.items():
            spaces = b" " * (-(offset + sum(sizes[start : number + 1])) % BLOB_ALIGNMENT)
            heads[number - 1] = spaces + _FILLER
            sizes[number - 1] += len(spaces)
            sizes[number] += sum(map(len, tail))
            pieces += [b"".join(heads[start : number + 1]), *tail]
            offset, start = offset + sum(sizes[start : number + 1]), number + 1
        pieces.append(b"".join(heads[start:]))
        table, start = [], 0
        for form, run in groupby(self.forms):
            end, is_custom = start + len(list(run)), form & _IS_CUSTOM
            table += [varints[form >> 1], varints[end - start]]
            flagged = {size: varints[size + size + is_custom] for size in set(sizes[start:end])}
            table += map(flagged.__getitem__, sizes[start:end])
            start = end
        return pieces, table


class Tables:
    """What the ops of a file refer to by number."""

    def __init__(self, context: Context, version: int, encodings: Sequence[BytecodeEncoding]) -> None:
        self.context, self.version, self.nesting = context, version, Nesting()
        self.varints = Varints(0)
        self.strings: dict[str, int] = {}
        self.dialects: dict[str, tuple[int, BytecodeEncoding]] = {"builtin": (0, BuiltinEncoding())}
        self.attributes, self.types = _EntryTable(), _EntryTable()
        self.resources: dict[Resource, int] = {}
        self._chosen = {encoding._dialect.DIALECT_NAMESPACE: encoding for encoding in encodings}
        self._printer = AttributePrinter(PrintOptions(), {})
        self._printer._nesting = self.nesting
        self._place_prefix = functools.cache(self._encode_place_prefix)

    def string(self, text: str) -> int:
        return self.strings.setdefault(text, len(self.strings))

    def dialect(self, namespace: str) -> tuple[int, BytecodeEncoding]:
        if namespace not in self.dialects:
            encoding = self._chosen.get(namespace) or encoding_for(self.context, namespace)
            self.dialects[namespace] = (len(self.dialects), encoding)
        return self.dialects[namespace]

    def resource(self, resource: Resource) -> int:
        return self.resources.setdefault(resource, len(self.resources))

    def attribute(self, item: Attribute | Location) -> int:
        return (self.attributes.known.get(item) or self.add(self.attributes, item))[0]

    def type(self, type: Type) -> int:
        return (self.types.known.get(type) or self.add(self.types, type))[0]

    def add(self, table: _EntryTable, item: Uniqued) -> tuple[int, int]:
        """Gives its number and its depth."""
        if isinstance(item, LocationAttr):
            return table.known.get(item.value) or self.add(table, item.value)
        owner = getattr(item._definition, "_dialect", None)
        dialect, encoding = self.dialect("builtin" if owner is None else owner.DIALECT_NAMESPACE)
        writer = BytecodeWriter(self, encoding)
        self.nesting.enter()
        if isinstance(item, Type):
            is_custom = encoding.write_type(writer, item)
        else:
            is_custom = encoding.write_attribute(writer, item)  # type: ignore[arg-type]
        self.nesting.leave()
        if writer._depth > MAX_NESTING:
            raise TooDeepError
        pieces = writer._finish() if is_custom else [self._text(item)]
        if table is self.types and len(pieces) > 1:
            pieces = [b"".join(pieces)]
        known = table.known[item._raw] = (table.add(pieces, dialect << 1 | is_custom), writer._depth + 1)
        return known

    def _text(self, item: Uniqued) -> bytes:
        text = self._printer.text(item)
        while self._printer._resources:
            self.resource(self._printer._resources.popitem()[0])
        return to_bytes(text) + b"\0"

    def add_places(self, raw: Iterable[RawLocation]) -> dict[RawLocation, bytes]:
        """Gives the encoded number of each location that is a place in a file, and is still in a raw form.

        Tuned: they are encoded in bulk, and never become objects.
        """
        distinct = dict.fromkeys([loc for loc in raw if type(loc) is int or type(loc) is str])
        numbers = sorted([loc for loc in distinct if type(loc) is int])
        stored = bisect_left(numbers, 0)
        entries = self._stored_places([~number for number in reversed(numbers[:stored])])
        entries.update(zip(numbers[stored:], self._source_places(numbers[stored:]), strict=True))
        for text in [loc for loc in distinct if type(loc) is str] if len(numbers) < len(distinct) else ():
            name, line, column = text.rsplit(":", 2)
            entries[text] = self._place_prefix(name[1:-1]) + self.varints[int(line)] + self.varints[int(column)]
        table, first = self.attributes, len(self.attributes.heads)
        table.heads += entries.values()
        table.forms += [_IS_CUSTOM] * len(entries)
        return dict(zip(entries, map(self.varints.__getitem__, range(first, len(table.heads))), strict=True))

    def _source_places(self, offsets: Sequence[int]) -> list[bytes]:
        """For offsets into the context's texts, in order."""
        entries: list[bytes] = []
        encode = self.varints.__getitem__
        while (start := len(entries)) < len(offsets):
            source, first = self.context._source_at(offsets[start])
            base = offsets[start] - first
            end = bisect_left(offsets, base + len(source.text) + 1, start)
            lines, columns = source.lines_and_columns([offset - base for offset in offsets[start:end]])
            prefixes = repeat(self._place_prefix(source.name))
            entries += map(b"".join, zip(prefixes, map(encode, lines), map(encode, columns), strict=False))
        return entries

    def _stored_places(self, numbers: Sequence[int]) -> dict[RawLocation, bytes]:
        """For locations that are still in files of bytecode, in order. Their lines and columns are copied."""
        entries: dict[RawLocation, bytes] = {}
        for first, file in self.context._stored_locations if numbers else ():
            own = numbers[bisect_left(numbers, first) : bisect_left(numbers, first + len(file.attributes.decoded))]
            places = file.places([number - first for number in own])
            entries.update({~(first + n): self._place_prefix(name) + tail for n, (name, tail) in places.items()})
        return entries

    def _encode_place_prefix(self, file_name: str) -> bytes:
        return varint(FILE_LOCATION_CODE) + varint(self.attribute(StringAttr.get(file_name, self.context)))


class BytecodeWriter:
    """Writes one type, attribute or version, or the properties of an op. It mirrors `BytecodeReader`."""

    __slots__ = ("_depth", "_out", "_pieces", "_tables", "encoding")

    def __init__(self, tables: Tables, encoding: BytecodeEncoding) -> None:
        self.encoding = encoding
        """That of the dialect whose data this is."""
        self._tables, self._out, self._depth = tables, bytearray(), 0
        self._pieces: list[Data] = []

    @property
    def context(self) -> Context:
        return self._tables.context

    def _finish(self) -> list[Data]:
        return [*self._pieces, self._out]

    def _number(self, table: _EntryTable, item: Uniqued) -> int:
        number, depth = table.known.get(item._raw) or self._tables.add(table, item._raw)
        if depth > self._depth:
            self._depth = depth
        return number

    def write_varint(self, number: int) -> None:
        """An unsigned number of up to 64 bits."""
        if number >> 64:
            raise ValueError(f"{number} is not an unsigned 64-bit number")
        self._out += self._tables.varints[number]

    def write_signed(self, number: int) -> None:
        """A signed number of up to 64 bits."""
        self.write_varint(number << 1 if number >= 0 else ~(number << 1))

    def write_bool(self, flag: bool) -> None:
        """One byte."""
        self._out.append(flag)

    def write_attribute(self, attribute: Attribute) -> None:
        """An attribute of any dialect."""
        self._out += self._tables.varints[self._number(self._tables.attributes, attribute)]

    def write_optional_attribute(self, attribute: Attribute | None) -> None:
        """An attribute, or None."""
        self.write_varint(0 if attribute is None else self._number(self._tables.attributes, attribute) << 1 | 1)

    def write_type(self, type: Type) -> None:
        """A type of any dialect."""
        self._out += self._tables.varints[self._number(self._tables.types, type)]

    def write_string(self, text: str) -> None:
        """A string, which the file holds once however often it is used."""
        self.write_varint(self._tables.string(text))

    def write_blob(self, data: Data) -> None:
        """A size, and that many bytes. Large data is not copied, so it must not change."""
        self.write_varint(len(data))
        if len(data) < LARGE_BLOB:
            self._out += data
        else:
            self._pieces += [self._out, data]
            self._out = bytearray()

    def write_bits(self, bits: int, width: int) -> None:
        """An integer that is not negative, or the bits of a float, whose width the reader knows."""
        if width <= 8:
            self._out.append(bits)
            return
        count = (bits.bit_length() + 63) // 64 or 1
        if width > 64:
            self.write_varint(count)
        data = bits.to_bytes(8 * count, "little")
        for start in range(0, len(data), 8):
            self.write_signed(int.from_bytes(data[start : start + 8], "little", signed=True))

    def _write_location(self, location: Location) -> None:
        self.write_varint(self._number(self._tables.attributes, location))

    def _write_resource(self, resource: Resource) -> None:
        self.write_varint(self._tables.resource(resource))
