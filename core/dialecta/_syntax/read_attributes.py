"""The grammar of the builtin attributes, apart from elements, affine objects and locations."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from dialecta._ir.affine_map import AffineMapAttr, IntegerSetAttr
from dialecta._ir.attributes import (
    ArrayAttr,
    Attribute,
    BoolAttr,
    DictAttr,
    DistinctAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    UnitAttr,
)
from dialecta._ir.shaped import DYNAMIC, StridedLayoutAttr
from dialecta._ir.types import F64Type, FloatType, IndexType, IntegerType, NoneType, Type
from dialecta._syntax import read_elements
from dialecta._syntax.literals import float_bits, integer_value
from dialecta._syntax.read_dialect_symbols import read_dialect_attribute
from dialecta._syntax.read_types import starts_type

if TYPE_CHECKING:
    from dialecta._syntax.attribute_parser import AttributeParser

__all__ = ["float_bits", "read_attribute", "read_entries", "starts_attribute"]


def starts_attribute(parser: AttributeParser) -> bool:
    first = parser.next_character
    if first.isdigit() or first in ('"', "#", "@", "[") or parser.peek("-") or parser.peek("{"):
        return True
    return parser.peek_keyword() in _BY_KEYWORD or starts_type(parser)


def read_attribute(parser: AttributeParser, type: Type | None) -> Attribute:
    first, context = parser.next_character, parser.context
    if first.isdigit() or parser.peek("-"):
        return _number(parser, type)
    if first == '"':
        text = parser.parse_string()
        return StringAttr.get_typed(
            type or (parser.parse_type() if parser.accept(":") else NoneType.get(context)), text
        )
    if first == "#":
        return read_dialect_attribute(parser, type)
    if first == "@":
        return _symbol_reference(parser)
    if parser.accept("["):
        return ArrayAttr.get(parser._parse_until("]", parser.parse_attribute), context)
    if parser.peek("{"):
        return DictAttr.get(read_entries(parser), context)
    if keyword := parser.parse_optional_keyword(_BY_KEYWORD):
        return _BY_KEYWORD[keyword](parser, type)
    if not starts_type(parser):
        raise parser.wrong_token("expected attribute value")
    return TypeAttr.get(parser.parse_type())


def _number(parser: AttributeParser, type: Type | None) -> Attribute:
    negative = parser.accept("-")
    start, number = parser.position, parser._optional_number()
    if number is None:
        raise parser.wrong_token("expected constant integer or floating point value")
    digits, is_float = number
    if type is None:
        if parser.accept(":"):
            type = parser.parse_type()
        else:
            type = F64Type.get(parser.context) if is_float else IntegerType.get_signless(64, parser.context)
    if isinstance(type, FloatType):
        return FloatAttr.from_bits(type, float_bits(parser, type, digits, is_float, negative, start))
    if is_float:
        raise parser._error("floating point value not valid for specified type")
    if not isinstance(type, IntegerType | IndexType):
        raise parser._error("integer literal not valid for specified type", start)
    if negative and isinstance(type, IntegerType) and type.is_unsigned:
        raise parser._error("negative integer literal not valid for unsigned integer type", start)
    value = integer_value(type, digits, negative)
    if value is None:
        raise parser._error("integer constant out of range for attribute", start)
    return IntegerAttr.get(type, value)


def _symbol_reference(parser: AttributeParser) -> Attribute:
    path = [parser.parse_symbol_name()]
    while parser.peek(":"):
        end = parser._previous_end
        if not (parser.accept(":") and parser.accept(":")):
            parser._advance(end)
            break
        if parser.next_character != "@":
            raise parser._error("expected nested symbol reference identifier")
        path.append(parser.parse_symbol_name())
    return SymbolRefAttr.get(path, parser.context)


def read_entries(parser: AttributeParser) -> dict[str, Attribute]:
    entries: dict[str, Attribute] = {}

    def entry() -> None:
        start, name = parser.position, parser.parse_optional_keyword() or parser.parse_optional_string()
        if name is None:
            raise parser.wrong_token("expected attribute name")
        if not name:
            raise parser._error("expected valid attribute name", start)
        if name in entries:
            raise parser._error(f"duplicate key '{name}' in dictionary attribute", start)
        if "." in name:
            parser.context._dialect(name.partition(".")[0])
        entries[name] = parser.parse_attribute() if parser.accept("=") else UnitAttr.get(parser.context)

    parser.parse_list(entry, "{}", where=" in attribute dictionary")
    return entries


def _affine_map(parser: AttributeParser, type: Type | None) -> Attribute:
    parser._require("<", "expected '<' in affine map")
    map = parser.parse_affine_map()
    parser._require(">", "expected '>' in affine map")
    return AffineMapAttr.get(map)


def _integer_set(parser: AttributeParser, type: Type | None) -> Attribute:
    parser._require("<", "expected '<' in integer set")
    set = parser.parse_integer_set()
    parser._require(">", "expected '>' in integer set")
    return IntegerSetAttr.get(set)


def _location(parser: AttributeParser, type: Type | None) -> Attribute:
    parser._require("(", "expected '(' in inline location")
    location = parser._parse_location()
    parser._require(")", "expected ')' in inline location")
    return location.attr


def _strided(parser: AttributeParser, type: Type | None) -> Attribute:
    def stride() -> int:
        if parser.accept("?"):
            return DYNAMIC
        start, negative, value = parser.position, parser.accept("-"), parser._optional_natural()
        if value is None or value >> 63:
            raise parser._error("expected a 64-bit signed integer or '?'", start)
        return -value if negative else value

    parser._require("<", "expected '<' after 'strided'")
    strides, offset = parser.parse_list(stride, "[]"), 0
    if not parser.accept(">"):
        parser._require(",", "expected ','")
        parser._require("offset", "expected 'offset' after comma")
        parser._require(":", "expected ':' after 'offset'")
        offset = stride()
        parser._require(">", "expected '>'")
    return StridedLayoutAttr.get(offset, strides, parser.context)


def _distinct(parser: AttributeParser, type: Type | None) -> Attribute:
    start = parser._previous_end
    parser._require("[", "expected '[' after 'distinct'")
    number = parser._optional_natural()
    if number is None:
        raise parser.wrong_token("expected distinct ID")
    if number >> 64:
        raise parser._error("expected an unsigned 64-bit integer")
    parser._require("]", "expected ']' to close distinct ID")
    parser._require("<", "expected '<' after distinct ID")
    referenced = UnitAttr.get(parser.context) if parser.peek(">") else parser.parse_attribute(type)
    parser._require(">", "expected '>' to close distinct attribute")
    if number not in parser._distinct:
        parser._distinct[number] = DistinctAttr.create(referenced)
    known = parser._distinct[number]
    if known._referenced is not referenced:
        raise parser._error(f"referenced attribute does not match previous definition: {known._referenced}", start)
    return known


_BY_KEYWORD: dict[str, Callable[[AttributeParser, Type | None], Attribute]] = {
    "true": lambda parser, _: BoolAttr.get(True, parser.context),
    "false": lambda parser, _: BoolAttr.get(False, parser.context),
    "unit": lambda parser, _: UnitAttr.get(parser.context),
    "affine_map": _affine_map,
    "affine_set": _integer_set,
    "loc": _location,
    "strided": _strided,
    "distinct": _distinct,
    "array": read_elements.read_dense_array,
    "dense": read_elements.read_dense,
    "dense_resource": read_elements.read_dense_resource,
    "sparse": read_elements.read_sparse,
}
