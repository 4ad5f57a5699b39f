"""The tables of a file that is read. A type, an attribute or a location is decoded when first asked for."""

from __future__ import annotations

import contextlib
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from dialecta._bytecode.builtin import FILE_LOCATION_CODE, BuiltinEncoding
from dialecta._bytecode.encodings import BytecodeEncoding, encoding_for
from dialecta._bytecode.format import PRODUCER, Cursor, varint
from dialecta._ir.ambient import DefinitionScope
from dialecta._ir.attributes import Attribute, DistinctAttr
from dialecta._ir.context import Context
from dialecta._ir.elements import Resource
from dialecta._ir.locations import FileLineColLoc, Location, LocationAttr
from dialecta._ir.types import Type
from dialecta._support.diagnostics import DiagnosticError, MLIRError, describe
from dialecta._support.limits import MAX_ALIAS_EXPANSION, MAX_NESTING, Nesting, TooDeepError
from dialecta._support.source import BinarySource, Source
from dialecta._support.strings import from_bytes
from dialecta._syntax.attribute_parser import LARGE_ALIAS, SPELLED_OUT, AttributeParser

_SHORT_VARINT = b"(?:%s)" % b"|".join(
    [b"[%s].{%d}" % (re.escape(bytes(range(1 << more, 256, 2 << more))), more) for more in range(4)]
)
_match_place = re.compile(
    b"(%s%s)(%s{2})" % (re.escape(varint(FILE_LOCATION_CODE)), _SHORT_VARINT, _SHORT_VARINT), re.DOTALL
).fullmatch
_OWN_SIZE = 16  # what an entry counts for, apart from those that it refers to


class _Decoded(NamedTuple):
    item: Any
    depth: int
    size: int  # with all that it refers to spelled out


class EntryTable:
    """The attributes or the types. They come in runs of one dialect."""

    def __init__(self, sizes: Cursor, count: int, start: int, noun: str) -> None:
        self.noun = noun
        self.flagged_sizes: list[int] = []
        self.run_ends: list[int] = []
        self.run_dialects: list[int] = []
        while len(self.flagged_sizes) < count:
            self.run_dialects.append(sizes.read_varint())
            self.flagged_sizes += sizes._read_varints(sizes.read_varint())
            self.run_ends.append(len(self.flagged_sizes))
        self.starts = list(accumulate([size >> 1 for size in self.flagged_sizes], initial=start))
        self.decoded: list[_Decoded | None] = [None] * len(self.flagged_sizes)


class Tables:
    """What the ops of a file refer to by number. It lives on with the context, to give their locations."""

    attributes: EntryTable
    types: EntryTable

    def __init__(self, context: Context, source: BinarySource) -> None:
        self.context, self.source, self.name, self.data = context, source, source.name, source.data
        self.version, self.producer = 0, ""
        self.strings: list[str] = []
        self.dialects: list[str] = []
        self.dialect_versions: dict[str, Cursor] = {}
        self.encodings: dict[str, BytecodeEncoding] = {"builtin": BuiltinEncoding()}
        self.resources: list[Resource] = []
        self.resources_by_key: dict[str, Resource] = {}
        self.large: dict[object, int] = {}  # the sizes of the entries whose text would dwarf the file
        self._distinct: dict[int, DistinctAttr] = {}

    def encoding(self, namespace: str) -> BytecodeEncoding:
        if namespace not in self.encodings:
            encoding = self.encodings[namespace] = encoding_for(self.context, namespace)
            encoding.version, stored = None, self.dialect_versions.get(namespace)
            if stored is not None and encoding.version_codec is not None:
                encoding.version = encoding.version_codec.read(self.reader(stored, Nesting()))
            elif stored is not None and namespace in self.context._dialects:
                raise ValueError(f"it has a version of the dialect '{namespace}', whose plugin knows no versions")
        return self.encodings[namespace]

    def reader(self, part: Cursor, nesting: Nesting) -> BytecodeReader:
        return BytecodeReader(self, part._position, part._end, nesting)

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Turns whatever a bad file causes into an error at its name."""
        cause = None
        try:
            yield
            return
        except (MemoryError, KeyboardInterrupt):
            raise
        except IndexError:
            problem = "the data ends too early, or refers to something that it does not have"
        except (ValueError, TypeError, DiagnosticError) as error:
            problem = str(error)
        except MLIRError as error:
            problem = error.reason
        except BaseException as error:  # from a plugin: the input must still get a located error
            problem, cause = describe(error), error
        origin = f" from {self.producer[:80]!r}" * bool(self.producer)
        place = Location.file(self.name, 0, 0, self.context)
        raise DiagnosticError(place, f"cannot read the bytecode{origin}: {problem}") from cause

    def location(self, number: int) -> Location:
        """For an op that has kept the number, at any time after the file was read."""
        known = self.attributes.decoded[number]
        if known is not None and isinstance(known.item, Location):
            return known.item
        with DefinitionScope(self.context), Nesting() as nesting, self.reporting():
            return _as_location(self.entry(self.attributes, number, nesting).item)

    def places(self, numbers: Iterable[int]) -> dict[int, tuple[str, bytes]]:
        """For those of the locations that are a plain place: the file's name, and the encoded line and column."""
        table, data, found = self.attributes, self.data, {}
        starts, sizes, names = table.starts, table.flagged_sizes, dict[bytes, str]()
        is_builtin = [self.dialects[dialect] == "builtin" for dialect in table.run_dialects]
        are_all_builtin = all(is_builtin)
        for number in numbers:
            parts = _match_place(data, starts[number], starts[number + 1])
            if parts and sizes[number] & 1 and (are_all_builtin or is_builtin[bisect_right(table.run_ends, number)]):
                head, tail = parts.groups()
                if head not in names:
                    names[head] = FileLineColLoc(self.location(number)).filename
                found[number] = (names[head], tail)
        return found

    def entry(self, table: EntryTable, number: int, nesting: Nesting) -> _Decoded:
        known = table.decoded[number]
        if known is not None:
            return known
        reader = BytecodeReader(self, table.starts[number], table.starts[number + 1], nesting)
        namespace = self.dialects[table.run_dialects[bisect_right(table.run_ends, number)]]
        encoding, is_type = self.encoding(namespace), table is self.types
        item: Any
        nesting.enter()
        if not table.flagged_sizes[number] & 1:
            reader._size = reader.remaining
            item = self._parse(from_bytes(bytes(reader.read_bytes(reader.remaining))), is_type, nesting)
        elif type(encoding) is BytecodeEncoding:
            raise ValueError(f"no installed plugin knows how the dialect '{namespace}' encodes its {table.noun}s")
        else:
            item = encoding.read_type(reader) if is_type else encoding.read_attribute(reader)
            reader._expect_end(f"a {namespace} {table.noun}")
        nesting.leave()
        if reader._depth > MAX_NESTING:
            raise TooDeepError
        if reader._size > max(MAX_ALIAS_EXPANSION, len(self.data)):
            raise ValueError(f"one {table.noun} expands to more than {MAX_ALIAS_EXPANSION} characters")
        item = item.value if isinstance(item, LocationAttr) else item._raw
        if reader._size > max(LARGE_ALIAS, len(self.data)) and isinstance(item, SPELLED_OUT):
            self.large[item] = reader._size
        known = table.decoded[number] = _Decoded(item, reader._depth + 1, reader._size)
        return known

    def _parse(self, text: str, is_type: bool, nesting: Nesting) -> Type | Attribute:
        if not text.endswith("\0"):
            raise ValueError("the text of a type or an attribute has no end")
        parser = AttributeParser(self.context, Source(self.name, text[:-1]))
        parser._nesting, parser._resources = nesting, self.resources_by_key
        if self.producer == PRODUCER:  # others number the distinct attributes of each text from zero
            parser._distinct = self._distinct
        nesting.leave()  # the parser counts this level
        item = parser.parse_type() if is_type else parser.parse_attribute()
        nesting.enter()
        if parser.next_character:
            raise ValueError("the text of a type or an attribute has trailing characters")
        return item


def _as_location(item: object) -> Location:
    if not isinstance(item, Location):
        raise ValueError("an attribute stands where a location should")
    return item


class BytecodeReader(Cursor):
    """Reads one type, attribute or version, or the properties of an op. Bad data raises `ValueError`."""

    __slots__ = ("_depth", "_nesting", "_size", "_tables")

    def __init__(self, tables: Tables, position: int, end: int, nesting: Nesting) -> None:
        self._data, self._position, self._end = tables.data, position, end
        self._tables, self._nesting = tables, nesting
        self._depth, self._size = 0, _OWN_SIZE

    @property
    def context(self) -> Context:
        return self._tables.context

    def _entry(self, table: EntryTable, number: int) -> Any:
        item, depth, size = table.decoded[number] or self._tables.entry(table, number, self._nesting)
        self._size += size
        if depth > self._depth:
            self._depth = depth
        return item

    def _attribute(self, number: int) -> Attribute:
        item: Attribute | Location = self._entry(self._tables.attributes, number)
        return item.attr if isinstance(item, Location) else item

    def read_attribute(self) -> Attribute:
        """An attribute of any dialect."""
        return self._attribute(self.read_varint())

    def read_optional_attribute(self) -> Attribute | None:
        """An attribute, or None."""
        number, is_present = self._read_flagged()
        return self._attribute(number) if is_present else None

    def read_type(self) -> Type:
        """A type of any dialect."""
        return self._entry(self._tables.types, self.read_varint())  # type: ignore[no-any-return]

    def read_string(self) -> str:
        """A string, which the file holds once however often it is used."""
        text = self._tables.strings[self.read_varint()]
        self._size += len(text)
        return text

    def read_blob(self) -> bytes | memoryview:
        """A size, and that many bytes, which are not copied."""
        return self.read_bytes(self.read_count())

    def read_bits(self, width: int) -> int:
        """An integer, or the bits of a float, whose width is known. The result is not negative."""
        if width <= 8:
            bits = self.read_bytes(1)[0]
        elif width <= 64:
            bits = self.read_signed()
        else:
            words = [self.read_signed().to_bytes(8, "little", signed=True) for _ in range(self.read_count())]
            bits = int.from_bytes(b"".join(words), "little")
        return bits & (1 << width) - 1 if bits >> width else bits

    def _read_location(self) -> Location:
        return _as_location(self._entry(self._tables.attributes, self.read_varint()))

    def _read_resource(self) -> Resource:
        return self._tables.resources[self.read_varint()]
