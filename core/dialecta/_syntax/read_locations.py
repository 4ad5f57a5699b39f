"""The grammar of locations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dialecta._ir.locations import FileLineColLoc, Location, LocationAttr, NameLoc
from dialecta._ir.uniqued import intern_own
from dialecta._syntax.scanner import matcher

if TYPE_CHECKING:
    from dialecta._syntax.attribute_parser import AttributeParser

PRINTED_PLACE = r'"[ !#-\[\]-~]*+":(?:0|[1-9]\d{0,8}):(?:0|[1-9]\d{0,8})'

# The usual spellings, each of which is read in one step.
_NUMBER, _ENDS = r"(\d{1,9})", r"(?=[),\]]| at )"
_file_range = matcher(rf'("[^"\\\n\v\f]*+"):{_NUMBER}:{_NUMBER}(?: to {_NUMBER}?:{_NUMBER})?{_ENDS}')
_ALIAS = r"#[A-Za-z_][\w$]*+"
_alias = matcher(rf'(?:"([ !#-\[\]-~]*+)"\((?={_ALIAS}\)))?({_ALIAS})(?(1)\)|{_ENDS})')  # bare, or under a name


def read_location(parser: AttributeParser) -> Location:
    if match := _alias(parser._text, parser.position):
        name, alias = match.groups()
        known = parser._aliases.get(alias)
        if known is not None and isinstance(known.value, LocationAttr):
            parser._use_alias(alias)
            parser._advance(match.end())
            return known.value.value if name is None else intern_own(NameLoc, parser.context, (name, known.value.value))
    elif match := _file_range(parser._text, parser.position):
        name, line, column, end_line, end_column = match.groups()
        parser._advance(match.end())
        numbers = map(int, (line, column, end_line or line, end_column or column))
        return intern_own(FileLineColLoc, parser.context, (name[1:-1], *numbers))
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
