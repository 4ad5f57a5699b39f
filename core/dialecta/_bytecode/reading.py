"""Whole files, in: the header, the sections and the resources."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from dialecta._bytecode import format
from dialecta._bytecode.format import Cursor, Section
from dialecta._bytecode.read_entries import EntryTable, Tables
from dialecta._bytecode.read_operations import OperationReader
from dialecta._ir.ambient import DefinitionScope
from dialecta._ir.block import Block
from dialecta._ir.context import Context
from dialecta._ir.elements import Resource
from dialecta._ir.locations import Location
from dialecta._ir.walk import pre_order
from dialecta._support.collector import PausedCollector
from dialecta._support.diagnostics import Diagnostic, DiagnosticSeverity
from dialecta._support.limits import MAX_ALIAS_EXPANSION, MAX_SPELLED_OUT
from dialecta._support.source import BYTECODE_MAGIC, BinarySource
from dialecta._support.strings import from_bytes
from dialecta._syntax.resources import ExternalResources

_LONGEST_PRODUCER = 1 << 16
_REQUIRED = (Section.STRINGS, Section.DIALECTS, Section.ENTRIES, Section.ENTRY_SIZES, Section.IR)


def read_bytecode(context: Context, source: BinarySource, external: ExternalResources | None) -> Block:
    """The top-level ops, in a block of their own. Resources of no dialect go into `external`."""
    tables = Tables(context, source)
    with DefinitionScope(context) as ambient, PausedCollector(), tables.reporting():
        ambient.ip = None
        listener, ambient.listener = ambient.listener, None
        try:
            return _read_file(tables, external)
        finally:
            ambient.listener = listener


def _read_file(tables: Tables, external: ExternalResources | None) -> Block:
    sections = _read_sections(tables)
    _read_strings(tables, sections[Section.STRINGS])
    names = _read_dialects(tables, sections[Section.DIALECTS])
    _read_entry_sizes(tables, sections[Section.ENTRY_SIZES], sections[Section.ENTRIES])
    if (Section.RESOURCES in sections) != (Section.RESOURCE_SIZES in sections):
        raise ValueError("it has only one of the two sections of resources")
    if Section.RESOURCES in sections:
        _read_resources(tables, sections[Section.RESOURCE_SIZES], sections[Section.RESOURCES], external)
    properties, stored = [], sections.get(Section.PROPERTIES)
    if stored is not None and stored.remaining:
        properties = [stored._read_part(stored.read_varint()) for _ in range(stored.read_count())]
    block = OperationReader(tables, names, properties, sections[Section.IR]).read()
    if tables.large:
        _check_expansion(block, tables.large)
    for encoding in list(tables.encodings.values()):
        for op in list(block._iterate()):
            encoding.upgrade(op)
    return block


def _check_expansion(block: Block, sizes: dict[object, int]) -> None:
    """As for the aliases of a text, a small file must not stand for an output without end."""
    total = 0
    for op in [op for top in block._iterate() for op in pre_order(top)]:
        arguments = [value for region in op._regions for inner in region._listing() for value in inner._arguments]
        types = [value._type for value in (*op._operands, *op._results, *arguments)]
        total += sum([sizes.get(item, 0) for item in (*op._attrs.values(), *types)])
    if total > MAX_SPELLED_OUT:
        raise ValueError(f"the uses of its types and attributes expand to more than {MAX_SPELLED_OUT} characters")


def _read_sections(tables: Tables) -> dict[int, Cursor]:
    file = Cursor(tables.data, len(BYTECODE_MAGIC), len(tables.data))
    tables.version = file.read_varint()
    producer, ends, _ = bytes(tables.data[file._position : file._position + _LONGEST_PRODUCER]).partition(b"\0")
    if ends:
        tables.producer = from_bytes(producer)
    if tables.version > format.NEWEST_VERSION:
        raise ValueError(f"its version {tables.version} is newer than the current version {format.NEWEST_VERSION}")
    file.read_bytes(len(producer) + 1)
    sections: dict[int, Cursor] = {}
    while file.remaining:
        kind, size = file._read_section_header()
        if kind in sections or kind > max(Section):
            raise ValueError(f"section {kind} is {'repeated' if kind in sections else 'unknown'}")
        sections[kind] = file._read_part(size)
    for kind in (*_REQUIRED, *[Section.PROPERTIES] * (tables.version >= format.PROPERTIES_SECTION)):
        if kind not in sections:
            raise ValueError(f"the data ends too early: it has no section of {kind.name.lower().replace('_', ' ')}")
    return sections


def _read_strings(tables: Tables, section: Cursor) -> None:
    sizes = section._read_varints(section.read_varint())
    tables.strings = [
        from_bytes(bytes(section.read_bytes(size)[:-1])) for size in reversed(sizes)
    ]  # each ends in a zero
    section._expect_end("the strings")


def _read_dialects(tables: Tables, section: Cursor) -> list[tuple[str, str, bool]]:
    """Gives the dialect and the full name of each kind of op, and whether its writer had declared it."""

    def read_name(has_flag: bool) -> tuple[str, int]:
        number, flag = section._read_flagged() if has_flag else (section.read_varint(), 0)
        return tables.strings[number], flag

    for _ in range(section.read_count()):
        namespace, has_version = read_name(tables.version >= format.DIALECT_VERSIONS)
        tables.dialects.append(namespace)
        if has_version:
            tables.dialect_versions[namespace] = section._read_part(section._expect_section(Section.DIALECT_VERSION))
    if tables.version >= format.OPTIONAL_LOCATIONS:
        section.read_count()  # of all the names
    names, room = [], MAX_ALIAS_EXPANSION + len(tables.data)
    while section.remaining:
        namespace = tables.dialects[section.read_varint()]
        for _ in range(section.read_count()):
            own_name, was_declared = read_name(tables.version >= format.PROPERTIES_SECTION)
            name = f"{namespace}.{own_name}" if own_name else namespace
            room -= len(name)
            if not name or "\0" in name or room < 0:
                raise ValueError("the names of its ops are damaged")
            names.append((namespace, name, bool(was_declared)))
    return names


def _read_entry_sizes(tables: Tables, sizes: Cursor, entries: Cursor) -> None:
    attribute_count, type_count = sizes.read_count(), sizes.read_count()
    tables.attributes = EntryTable(sizes, attribute_count, entries._position, "attribute")
    tables.types = EntryTable(sizes, type_count, tables.attributes.starts[-1], "type")
    sizes._expect_end("the sizes of the types")
    if tables.types.starts[-1] > entries._end:
        raise ValueError("the types and attributes exceed their section")


def _resource_group(tables: Tables, sizes: Cursor, section: Cursor) -> Iterator[tuple[str, Any]]:
    """Each key with a bool, a string, an alignment and a blob, or None for one that has no value."""
    for _ in range(sizes.read_count()):
        key, stored = tables.strings[sizes.read_varint()], section._read_part(sizes.read_varint())
        kind = sizes.read_bytes(1)[0]
        if not stored.remaining:
            yield key, None
        elif kind == format.BLOB_RESOURCE:
            alignment, size = stored.read_varint(), stored.read_count()
            stored._align(alignment)
            yield key, (alignment, stored.read_bytes(size))
        elif kind in (format.BOOL_RESOURCE, format.STRING_RESOURCE):
            yield key, stored.read_bool() if kind == format.BOOL_RESOURCE else tables.strings[stored.read_varint()]
        else:
            raise ValueError(f"the resource '{key}' is of the unknown kind {kind}")


def _read_resources(tables: Tables, sizes: Cursor, section: Cursor, external: ExternalResources | None) -> None:
    context = tables.context
    for _ in range(sizes.read_count()):
        group = tables.strings[sizes.read_varint()]
        entries = list(_resource_group(tables, sizes, section))
        if external is None:
            message = f"ignoring unknown external resources for '{group}'"
            context._emit(Diagnostic(DiagnosticSeverity.WARNING, Location.file(tables.name, 0, 0, context), message))
            continue
        for key, value in entries:
            if isinstance(value, tuple):  # as the text has it
                value = "0x" + (value[0].to_bytes(4, "little").hex() + value[1].hex()).upper()
            if value is not None:
                external.setdefault(group, {})[key] = value
    while sizes.remaining:
        namespace = tables.dialects[sizes.read_varint()]
        for key, value in _resource_group(tables, sizes, section):
            if namespace != "builtin" or not isinstance(value, tuple | None) or key in tables.resources_by_key:
                raise ValueError(f"unexpected resource '{key}' of the dialect '{namespace}'")
            resource = tables.resources_by_key[key] = Resource(key, context)
            tables.resources.append(resource)
            if value is not None:
                resource.alignment, resource.data = value
