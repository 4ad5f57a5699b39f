"""The tables of a file that is written. A string, type or attribute gets its number when it is first used."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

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
            table += [varints[size + size + is_custom] for size in sizes[start:end]]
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

    def add_places(self, raw: Sequence[RawLocation]) -> dict[RawLocation, bytes]:
        """Gives the encoded number of each location that is still an offset into a text, or the text of a place.

        Tuned: they are encoded in bulk, and never become objects.
        """
        varints, table = self.varints, self.attributes
        offsets = sorted({loc for loc in raw if type(loc) is int and loc >= 0})
        entries = list[bytes]()
        while len(entries) < len(offsets):
            start = len(entries)
            source, first = self.context._source_at(offsets[start])
            base, prefix = offsets[start] - first, self._place_prefix(source.name)
            end = bisect_left(offsets, base + len(source.text) + 1, start)
            places = source.lines_and_columns([offset - base for offset in offsets[start:end]])
            entries += [prefix + varints[line] + varints[column] for line, column in places]
        texts = {loc: loc.rsplit(":", 2) for loc in raw if type(loc) is str}
        prefixes = {name: self._place_prefix(name[1:-1]) for name in dict.fromkeys(map(itemgetter(0), texts.values()))}
        entries += [prefixes[name] + varints[int(line)] + varints[int(column)] for name, line, column in texts.values()]
        numbers = range(len(table.heads), len(table.heads) + len(entries))
        table.heads += entries
        table.forms += [_IS_CUSTOM] * len(entries)
        return dict(zip([*offsets, *texts], map(varints.__getitem__, numbers), strict=True))

    def _place_prefix(self, file_name: str) -> bytes:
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
