"""Whole files, out: the header, the sections and the resources."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from dialecta._bytecode import format
from dialecta._bytecode.encodings import BytecodeEncoding
from dialecta._bytecode.format import NEWEST_VERSION, PRODUCER, Data, Section, section, varint
from dialecta._bytecode.write_entries import BytecodeWriter, Tables
from dialecta._bytecode.write_operations import OperationWriter
from dialecta._ir.ambient import DefinitionScope
from dialecta._ir.operation import Operation
from dialecta._support.collector import PausedCollector
from dialecta._support.source import BYTECODE_MAGIC, check_still_mapped
from dialecta._support.strings import to_bytes
from dialecta._syntax.resources import ExternalResources

_Blob = tuple[int, Data]
"""An alignment, and the data."""
_is_hexadecimal = re.compile(r"0x(?:[0-9A-Fa-f]{2}){4,}+").fullmatch
_LARGEST_ALIGNMENT = 1 << 16


def to_bytecode(
    op: Operation, version: int | None = None, *, producer: str = PRODUCER, encodings: Sequence[BytecodeEncoding] = ()
) -> bytes:
    """The bytecode of an op, in a `version` of the format from 0 to 6. Raises `ValueError` if it cannot be stored.

    `producer` goes into the header. Each of the `encodings` takes the place of its dialect's default one.
    """
    return b"".join(bytecode_pieces(op._raw, version, None, producer, encodings))


def bytecode_pieces(
    op: Operation,
    version: int | None = None,
    external: ExternalResources | None = None,
    producer: str = PRODUCER,
    encodings: Sequence[BytecodeEncoding] = (),
) -> list[Data]:
    """Weights are pieces of their own, and are not copied."""
    version, context = NEWEST_VERSION if version is None else version, op._attrs.context
    if not 0 <= version <= NEWEST_VERSION:
        raise ValueError(f"Unable to honor desired bytecode version {version}: it must be from 0 to {NEWEST_VERSION}")
    if "\0" in producer:
        raise ValueError("the name of a producer cannot hold a null character")
    check_still_mapped([stored.source for _, stored in context._stored_locations])
    tables = Tables(context, version, encodings)
    with DefinitionScope(context), PausedCollector(), tables.nesting:
        writer = OperationWriter(tables, op)
        ops = writer.write()
        dialects = _dialects(tables, writer.names)
    file: list[Data] = [BYTECODE_MAGIC + varint(version) + to_bytes(producer) + b"\0"]
    _add_entries(file, tables)
    file += section(Section.DIALECTS, dialects) + section(Section.IR, [ops])
    _add_resources(file, tables, external or {})
    strings = [to_bytes(text) + b"\0" for text in tables.strings]
    sizes = [tables.varints[len(text)] for text in reversed(strings)]
    file += section(Section.STRINGS, [b"".join([varint(len(strings)), *sizes, *strings])])
    if version >= format.PROPERTIES_SECTION:
        properties = [tables.varints[len(encoded)] + encoded for encoded in writer.properties]
        file += section(Section.PROPERTIES, [b"".join([varint(len(properties)), *properties])])
    return file


def _dialects(tables: Tables, names: Sequence[tuple[int, str, bool]]) -> list[Data]:
    version, pieces, written = tables.version, list[Data](), 0
    while written < len(tables.dialects):  # a version may bring in the attributes of another dialect
        namespace, (_, encoding) = list(tables.dialects.items())[written]
        name, codec, written = tables.string(namespace), encoding.version_codec, written + 1
        if codec is None or encoding.version is None:
            pieces.append(varint(name << (version >= format.DIALECT_VERSIONS)))
            continue
        if version < format.DIALECT_VERSIONS:
            raise ValueError(f"the version of the dialect '{namespace}' needs version 1 of the format or a later one")
        writer = BytecodeWriter(tables, encoding)
        codec.write(writer, encoding.version)
        pieces += [varint(name << 1 | 1), *section(Section.DIALECT_VERSION, writer._finish())]
    if version >= format.OPTIONAL_LOCATIONS:
        pieces.append(varint(len(names)))
    for dialect, run in groupby(names, itemgetter(0)):
        numbers = [(tables.string(name), is_declared) for _, name, is_declared in run]
        pieces += [varint(dialect), varint(len(numbers))]
        has_flags = version >= format.PROPERTIES_SECTION
        pieces += [varint(name << 1 | is_declared if has_flags else name) for name, is_declared in numbers]
    return [varint(written) + b"".join(pieces)]


def _add_entries(file: list[Data], tables: Tables) -> None:
    """The size of their section takes its longest form, so that where they lie is known before it is."""
    offset = sum(map(len, file)) + 10
    attributes, attribute_sizes = tables.attributes.lay_out(offset, tables.varints)
    types, type_sizes = tables.types.lay_out(0, tables.varints)
    size = sum(map(len, attributes + types))
    file += [bytes([Section.ENTRIES, 0]) + size.to_bytes(8, "little"), *attributes, *types]
    counts = varint(len(tables.attributes.heads)), varint(len(tables.types.heads))
    file += section(Section.ENTRY_SIZES, [b"".join([*counts, *attribute_sizes, *type_sizes])])


def _external_value(value: str | bool) -> str | bool | _Blob:
    """The text has a blob as a string: its alignment and its data, in hexadecimal."""
    if isinstance(value, str) and _is_hexadecimal(value):
        data = bytes.fromhex(value[2:])
        alignment = int.from_bytes(data[:4], "little")
        if alignment.bit_count() == 1 and alignment <= _LARGEST_ALIGNMENT:
            return alignment, data[4:]
    return value


def _add_resources(file: list[Data], tables: Tables, external: ExternalResources) -> None:
    groups: list[tuple[int, Mapping[str, str | bool | _Blob | None]]] = [
        (tables.string(name), {key: _external_value(value) for key, value in entries.items()})
        for name, entries in external.items()
    ]
    if tables.resources:
        blobs = {
            item.name: None if item.data is None else (item.alignment or 1, item.data) for item in tables.resources
        }
        groups.append((tables.dialects["builtin"][0], blobs))
    if not groups:
        return
    sizes, pieces, offset, largest = [varint(len(external))], list[Data](), 0, 1
    for owner, entries in groups:
        sizes += [varint(owner), varint(len(entries))]
        for key, value in entries.items():
            kind, stored = format.BLOB_RESOURCE, list[Data]()
            if isinstance(value, bool):
                kind, stored = format.BOOL_RESOURCE, [bytes([value])]
            elif isinstance(value, str):
                kind, stored = format.STRING_RESOURCE, [varint(tables.string(value))]
            elif value is not None:
                alignment, data = value
                if alignment.bit_count() != 1 or alignment > _LARGEST_ALIGNMENT:
                    raise ValueError(f"the alignment of '{key}' is not a power of two up to {_LARGEST_ALIGNMENT}")
                header, largest = varint(alignment) + varint(len(data)), max(largest, alignment)
                stored = [header + format.padding(offset + len(header), alignment), data]
            size = sum(map(len, stored))
            sizes += [varint(tables.string(key)), varint(size), bytes([kind])]
            pieces += stored
            offset += size
    file += section(Section.RESOURCE_SIZES, [b"".join(sizes)])
    file += section(Section.RESOURCES, pieces, sum(map(len, file)), largest)
