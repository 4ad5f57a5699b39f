"""How a dialect describes its own encoding: a table of records, each a row of codecs."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from dialecta._ir.attributes import Attribute
from dialecta._ir.context import Context
from dialecta._ir.dialect import Dialect
from dialecta._ir.operation import Operation
from dialecta._ir.types import F64Type, Type
from dialecta._ir.uniqued import Uniqued

if TYPE_CHECKING:
    from dialecta._bytecode.read_entries import BytecodeReader
    from dialecta._bytecode.write_entries import BytecodeWriter


class Codec(NamedTuple):
    """How one value is read and written."""

    read: Callable[[BytecodeReader], Any]
    write: Callable[[BytecodeWriter, Any], object]

    def mapped(self, decode: Callable[[Any], Any], encode: Callable[[Any], Any]) -> Codec:
        """The codec for values that `encode` turns into those of this one."""
        read, write = self
        return Codec(lambda reader: decode(read(reader)), lambda writer, value: write(writer, encode(value)))


VARINT = Codec(lambda reader: reader.read_varint(), lambda writer, value: writer.write_varint(value))
SIGNED = Codec(lambda reader: reader.read_signed(), lambda writer, value: writer.write_signed(value))
BOOL = Codec(lambda reader: reader.read_bool(), lambda writer, value: writer.write_bool(value))
STRING = Codec(lambda reader: reader.read_string(), lambda writer, value: writer.write_string(value))
TYPE = Codec(lambda reader: reader.read_type(), lambda writer, value: writer.write_type(value))
ATTRIBUTE = Codec(lambda reader: reader.read_attribute(), lambda writer, value: writer.write_attribute(value))
OPTIONAL_ATTRIBUTE = Codec(
    lambda reader: reader.read_optional_attribute(), lambda writer, value: writer.write_optional_attribute(value)
)
DOUBLE = Codec(lambda reader: reader.read_bits(64), lambda writer, bits: writer.write_bits(bits, 64)).mapped(
    F64Type.format.to_float, F64Type.format.from_float
)


def list_of(item: Codec) -> Codec:
    """A count, and that many items."""

    def write(writer: BytecodeWriter, items: Sequence[Any]) -> None:
        writer.write_varint(len(items))
        for value in items:
            item.write(writer, value)

    return Codec(lambda reader: [item.read(reader) for _ in range(reader.read_count())], write)


def tuple_of(*parts: Codec) -> Codec:
    """One value of each codec in turn."""

    def write(writer: BytecodeWriter, values: Sequence[Any]) -> None:
        for part, value in zip(parts, values, strict=True):
            part.write(writer, value)

    return Codec(lambda reader: [part.read(reader) for part in parts], write)


def optional(item: Codec, flag: Codec = BOOL) -> Codec:
    """A flag, and then the item unless it is None."""

    def write(writer: BytecodeWriter, value: Any) -> None:
        flag.write(writer, value is not None)
        if value is not None:
            item.write(writer, value)

    return Codec(lambda reader: item.read(reader) if flag.read(reader) else None, write)


def one_of(cases: Mapping[int, Any]) -> Codec:
    """A value that is stored as its key in `cases`."""

    def decode(number: int) -> Any:
        if number not in cases:
            raise ValueError(f"{number} is not a known case of an enumeration")
        return cases[number]

    return VARINT.mapped(decode, {case: number for number, case in cases.items()}.__getitem__)


class Record:
    """How a class of types or attributes is stored: one value for each of the `fields`.

    The values are the parameters of `kind`, unless `build` makes the object from them and `parts` takes it apart.
    `parts` gives None for an object that this record cannot hold.
    """

    def __init__(
        self,
        kind: type[Any],
        *fields: Codec,
        build: Callable[..., Any] | None = None,
        parts: Callable[[Any], Sequence[Any] | None] = lambda item: item._params,
    ) -> None:
        self.kind, self.fields, self.parts = kind, tuple_of(*fields), parts
        self.build: Callable[..., Any] = build or kind.get


class BytecodeEncoding:
    """A dialect's own encodings, versions and upgrades: `class ToyEncoding(BytecodeEncoding, dialect=Toy)`.

    Each file that is read or written gets an instance. Its methods raise `ValueError` for what they refuse.
    """

    attributes: ClassVar[Mapping[int, Record]] = {}
    """The records of its attributes, by the number that comes first in each. All others are stored as text."""
    types: ClassVar[Mapping[int, Record]] = {}
    """The same for its types."""
    version_codec: ClassVar[Codec | None] = None
    """How `version` is stored, if the dialect has versions."""
    version: Any = None
    """The version to write; while a file is read, the one that it has, or None."""
    _dialect: ClassVar[type[Dialect]]

    def __init_subclass__(cls, dialect: type[Dialect] | None = None) -> None:
        if dialect is not None:
            cls._dialect, dialect._bytecode_encoding = dialect, cls

    def read_attribute(self, reader: BytecodeReader) -> Attribute:
        """Reads what `write_attribute` wrote."""
        return _read(self.attributes, reader, "an attribute")  # type: ignore[no-any-return]

    def read_type(self, reader: BytecodeReader) -> Type:
        """Reads what `write_type` wrote."""
        return _read(self.types, reader, "a type")  # type: ignore[no-any-return]

    def write_attribute(self, writer: BytecodeWriter, attribute: Attribute) -> bool:
        """Returns False, having written nothing, for an attribute that is to be stored as text."""
        return _write(type(self), writer, attribute)

    def write_type(self, writer: BytecodeWriter, type: Type) -> bool:
        """The same for a type."""
        return _write(self.__class__, writer, type)

    def stored_properties(self, name: str) -> Sequence[str] | None:
        """For an op that is not declared as the file has it: the attributes that it stores, none of them optional."""
        return None

    def upgrade_operation(self, name: str, attributes: dict[str, Attribute]) -> str:
        """Gives today's name of a stored op, and may change its attributes. Runs once for ops that are alike."""
        return name

    def upgrade(self, root: Operation) -> None:
        """May change all that was read, before it is verified."""


def encoding_for(context: Context, namespace: str) -> BytecodeEncoding:
    """Loads the dialect, if it is installed."""
    dialect = context._dialect(namespace)
    context._extend("bytecode")
    kind: type[BytecodeEncoding] = (dialect and dialect._bytecode_encoding) or BytecodeEncoding
    return kind()


def _read(records: Mapping[int, Record], reader: BytecodeReader, noun: str) -> Any:
    code = reader.read_varint()
    record = records.get(code)
    if record is None:
        raise ValueError(f"{noun} has the unknown code {code}")
    return record.build(*record.fields.read(reader))


@functools.cache
def _records_for(encoding: Any, definition: Any) -> list[tuple[int, Record]]:
    """Those of the most specific class come first."""
    records = encoding.types if issubclass(definition, Type) else encoding.attributes
    return [(code, record) for base in definition.__mro__ for code, record in records.items() if record.kind is base]


def _write(encoding: Any, writer: BytecodeWriter, item: Uniqued) -> bool:
    definition: Any = item._definition
    for code, record in _records_for(encoding, definition):
        parts = record.parts(getattr(item._raw, "_view", item))
        if parts is not None:
            writer.write_varint(code)
            record.fields.write(writer, parts)
            return True
    return False
