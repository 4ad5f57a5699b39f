"""The grammar of locations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dialecta._ir.locations import Location, LocationAttr

if TYPE_CHECKING:
    from dialecta._syntax.attribute_parser import AttributeParser


def read_location(parser: AttributeParser) -> Location:
    if parser.next_character == "#":
        attribute = parser.parse_attribute()
        if not isinstance(attribute, LocationAttr):
            raise parser._error(f"expected location attribute, but got{attribute}")
        return attribute.value
    if parser.next_character == '"':
        return _name_or_file(parser, parser.parse_string())
    if parser.accept("unknown"):
        return Location.unknown(parser.context)
    if parser.accept("callsite"):
        parser._require("(", "expected '(' in callsite location")
        callee = parser._parse_location()
        parser._require("at", "expected 'at' in callsite location")
        caller = parser._parse_location()
        parser._require(")", "expected ')' in callsite location")
        return Location.callsite(callee, [caller])
    parser._require("fused", "expected location instance")
    metadata = None
    if parser.accept("<"):
        metadata = parser.parse_attribute()
        parser._require(">", "expected '>' after fused location metadata")
    parts = parser.parse_list(parser._parse_location, "[]", where=" in fused location")
    return Location.fused(parts, metadata, parser.context)


def _name_or_file(parser: AttributeParser, name: str) -> Location:
    def number(what: str) -> int:
        value = parser._optional_natural()
        if value is None or value >> 32:
            raise parser.wrong_token(f"expected integer {what} number in FileLineColRange")
        return value

    if not parser.accept(":"):
        child = None
        if parser.accept("("):
            child = parser._parse_location()
            parser._require(")", "expected ')' after child location of NameLoc")
        return Location.name(name, child, parser.context)
    line = number("line")
    if not parser.accept(":"):
        return Location.file(name, line, 0, parser.context)
    column = number("column")
    if not parser.accept("to"):
        return Location.file(name, line, column, parser.context)
    end_line = number("line") if parser.next_character.isdigit() else line
    parser._require(":", "expected either integer or `:` post `to` in FileLineColRange")
    return Location.file(name, line, column, end_line, number("column"), parser.context)
