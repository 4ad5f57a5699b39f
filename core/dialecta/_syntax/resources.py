"""The `{-# ... #-}` section at the end of a file, in and out."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from dialecta._support.diagnostics import Diagnostic, DiagnosticSeverity
from dialecta._support.strings import quote, quote_if_needed
from dialecta._syntax.read_elements import read_hex_string

if TYPE_CHECKING:
    from dialecta._syntax.attribute_parser import AttributeParser
    from dialecta._syntax.attribute_printer import AttributePrinter

ExternalResources = dict[str, dict[str, str | bool]]
"""Entries that belong to a tool and not to a dialect, by group and key."""


def read_metadata(parser: AttributeParser, external: ExternalResources | None) -> None:
    def section() -> None:
        start, key = parser.position, parser.parse_optional_keyword()
        if key is None:
            raise parser._error("expected identifier key in file metadata dictionary")
        parser.expect(":")
        if key not in ("dialect_resources", "external_resources"):
            raise parser._error(f"unknown key '{key}' in file metadata dictionary", start)
        parser.expect("{")
        parser._parse_until("}", lambda: group(dialect_group if key == "dialect_resources" else external_group))

    def group(read_entries: Callable[[str, int], None]) -> None:
        start, name = parser.position, parser.parse_optional_keyword()
        if name is None:
            raise parser._error("expected identifier key for 'resource' entry")
        parser.expect(":")
        parser.expect("{")
        read_entries(name, start)

    def dialect_group(name: str, start: int) -> None:
        if parser.context._dialect(name) is None:
            raise parser._error(f"dialect '{name}' is unknown", start)
        if name != "builtin":
            raise parser._error(f"unexpected 'resource' section for dialect '{name}'")
        parser._parse_until("}", lambda: _read_blob(parser))

    def external_group(name: str, start: int) -> None:
        entries = dict(parser._parse_until("}", lambda: _read_external_entry(parser)))
        if external is not None:
            external.setdefault(name, {}).update(entries)
        else:
            message = f"ignoring unknown external resources for '{name}'"
            parser.context._emit(Diagnostic(DiagnosticSeverity.WARNING, parser.location_at(start), message))

    parser._parse_until("#-}", section)


def _read_blob(parser: AttributeParser) -> None:
    resource = parser._parse_resource()
    parser.expect(":")
    start, data = parser.position, read_hex_string(parser)
    expected = f"expected hex string blob for key '{resource.name}'"
    if data is None:
        raise parser._error(expected, start)
    if len(data) < 4:
        raise parser._error(f"{expected} to encode alignment in first 4 bytes", start)
    alignment = int.from_bytes(data[:4], "little")
    if alignment & (alignment - 1):
        problem = f"to encode alignment in first 4 bytes, but got non-power-of-2 value: {alignment}"
        raise parser._error(f"{expected} {problem}", start)
    resource.alignment, resource.data = alignment, memoryview(data)[4:]


def _read_external_entry(parser: AttributeParser) -> tuple[str, str | bool]:
    key = parser.parse_optional_keyword() or parser.parse_optional_string()
    if key is None:
        raise parser._error("expected identifier key for 'external_resources' entry")
    parser.expect(":")
    keyword = parser.parse_optional_keyword(("true", "false"))
    value = keyword == "true" if keyword else parser.parse_optional_string()
    if value is None:
        raise parser._error(f"expected string value for key '{key}'")
    return key, value


def metadata_text(printer: AttributePrinter, external: ExternalResources) -> str:
    resources, size_limit = printer._resources, printer.options.large_resource_limit

    def literal(value: str | bool) -> str:
        return str(value).lower() if isinstance(value, bool) else quote(value)

    blobs = {
        resource.name: f'"0x{resource.alignment.to_bytes(4, "little").hex().upper()}{printer._hex_text(resource.data)}"'
        for resource in resources
        if resource.data is not None and (size_limit is None or 2 * len(resource.data) + 12 <= size_limit)
    }
    tools = {name: {key: literal(value) for key, value in entries.items()} for name, entries in external.items()}
    sections = []
    for title, groups in (("dialect_resources", {"builtin": blobs}), ("external_resources", tools)):
        texts = []
        for name, entries in groups.items():
            lines = [
                f"      {quote_if_needed(key)}: {text}"
                for key, text in entries.items()
                if size_limit is None or len(text) <= size_limit
            ]
            if lines:
                texts.append(f"    {name}: {{\n" + ",\n".join(lines) + "\n    }")
        if texts:
            sections.append(f"  {title}: {{\n" + ",\n".join(texts) + "\n  }")
    has_entries = any(resource.data is not None for resource in resources) or any(external.values())
    return "\n{-#\n" + ",\n".join(sections) + "\n#-}\n" if has_entries else ""
