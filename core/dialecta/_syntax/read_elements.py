"""The grammar of `dense`, `sparse`, `dense_resource` and `array`."""

from __future__ import annotations

import binascii
from typing import TYPE_CHECKING, NamedTuple

from dialecta._ir.attributes import Attribute
from dialecta._ir.dense_arrays import DenseArrayAttr
from dialecta._ir.elements import (
    DenseElementsAttr,
    DenseResourceElementsAttr,
    DenseStringElementsAttr,
    SparseElementsAttr,
)
from dialecta._ir.shaped import RankedTensorType, ShapedType
from dialecta._ir.storage import Scalar, scalar_of, unpack_bits
from dialecta._ir.types import ComplexType, FloatType, IntegerType, Type
from dialecta._ir.uniqued import intern
from dialecta._support.limits import MAX_SPELLED_OUT
from dialecta._syntax.literals import float_bits, integer_value

if TYPE_CHECKING:
    from dialecta._syntax.attribute_parser import AttributeParser

_CHUNK = 1 << 20


class _Element(NamedTuple):
    kind: str  # "integer", "float", "bool" or "string"
    text: str
    negative: bool
    position: int


def _read_element(parser: AttributeParser) -> _Element:
    negative = parser.accept("-")
    start = parser.position
    if number := parser._optional_number():
        return _Element("float" if number[1] else "integer", number[0], negative, start)
    if negative:
        raise parser._error("expected integer or floating point literal")
    if keyword := parser.parse_optional_keyword(("true", "false")):
        return _Element("bool", keyword, False, start)
    string = parser.parse_optional_string()
    if string is None:
        raise parser._error("expected element literal of primitive type")
    return _Element("string", string, False, start)


def _word(parser: AttributeParser, element: _Element, scalar: Scalar) -> int:
    kind, text, negative, position = element
    if isinstance(scalar, FloatType):
        if kind not in ("float", "integer"):
            raise parser._error("expected floating point literal", position)
        return float_bits(parser, scalar, text, kind == "float", negative, position)
    if negative and isinstance(scalar, IntegerType) and scalar.is_unsigned:
        raise parser._error("expected unsigned integer elements, but parsed negative value", position)
    if kind == "bool":
        if scalar.width != 1:
            raise parser._error("expected i1 type for 'true' or 'false' values", position)
        return int(text == "true")
    if kind != "integer":
        raise parser._error(
            f"expected integer elements, but parsed {kind.replace('float', 'floating-point')}", position
        )
    value = integer_value(scalar, text, negative)
    if value is None:
        raise parser._error("integer constant out of range for type", position)
    return value


def read_hex_string(parser: AttributeParser) -> bytes | None:
    """The bytes of the `"0x..."` that is next, if one is. Tuned: weights come this way, so their text is not copied."""
    text, start = parser._text, parser.position + 3
    end = text.find('"', start) if text.startswith('"0x', parser.position) else -1
    if end < 0:
        return None
    try:
        data = b"".join([binascii.unhexlify(text[at : min(at + _CHUNK, end)]) for at in range(start, end, _CHUNK)])
    except ValueError:
        return None
    parser._advance(end + 1)
    return data


class _Literal:
    """Nested lists of elements, whose type comes later in the text."""

    def __init__(self, parser: AttributeParser, is_empty: bool = False) -> None:
        self.parser = parser
        self.elements: list[_Element] = []
        self._start, self._data = parser.position, read_hex_string(parser)
        self._end = parser._previous_end
        self.shape = [] if is_empty or self._data is not None else self._read()

    def _read(self) -> list[int]:
        parser = self.parser
        if parser.accept("("):
            self.elements.append(_read_element(parser))
            parser._require(",", "expected ',' between complex elements")
            self.elements.append(_read_element(parser))
            parser._require(")", "expected ')' after complex elements")
            return []
        if not parser.peek("["):
            self.elements.append(_read_element(parser))
            return []
        parser._nesting.enter()
        shapes = parser.parse_list(self._read, "[]")
        parser._nesting.leave()
        if shapes and shapes.count(shapes[0]) != len(shapes):
            raise parser._error(
                "tensor literal is invalid; ranks are not consistent between elements", parser._previous_end
            )
        return [len(shapes), *(shapes[0] if shapes else ())]

    def as_attribute(self, shaped: ShapedType, position: int) -> DenseElementsAttr:
        parser, elements = self.parser, self.elements
        scalar = scalar_of(shaped._element_type)
        if self._data is not None:
            if scalar is None:
                return DenseStringElementsAttr.from_strings(shaped, [parser._text[self._start + 1 : self._end - 1]])
            return self._from_hex(self._data, shaped, scalar, position)
        if scalar is not None and not self.shape and len(elements) == 1 and elements[0].kind == "string":
            raise parser._error("expected string containing hex digits starting with `0x`", self._start)
        if self.shape and self.shape != shaped.shape:
            raise parser._error(
                f"inferred shape of elements literal ({self.shape}) does not match type ({shaped.shape})", position
            )
        if not elements and shaped.num_elements:
            raise parser._error(f"parsed zero elements, but type ('{shaped}') expected at least 1", position)
        if scalar is None:
            for element in elements:
                if element.kind != "string":
                    raise parser._error(f"expected string token, got {element.text}", position)
            return DenseStringElementsAttr.from_strings(shaped, [element.text for element in elements])
        per_element = 2 if isinstance(shaped._element_type, ComplexType) else 1
        expected = per_element * (shaped.num_elements if self.shape else 1)
        if elements and len(elements) != expected:
            type = shaped if self.shape else shaped._element_type
            raise parser._error(
                f"parsed {len(elements)} elements, but type ('{type}') expected {expected} elements", position
            )
        if len(elements) * (scalar.width // 8) > max(MAX_SPELLED_OUT, 16 * len(parser._text)):
            raise parser._error(f"the elements would take more than the limit of {MAX_SPELLED_OUT} bytes", position)
        return DenseElementsAttr.from_words(shaped, [_word(parser, element, scalar) for element in elements])

    def _from_hex(self, data: bytes, shaped: ShapedType, scalar: Scalar, position: int) -> DenseElementsAttr:
        try:
            if scalar.width == 1 and scalar is shaped._element_type:
                data = unpack_bits(data, shaped.num_elements)
            return DenseElementsAttr.from_bytes(shaped, data)
        except ValueError:
            raise self.parser._error(
                f"elements hex data size is invalid for provided type: '{shaped}'", position
            ) from None


def _shaped_type(parser: AttributeParser, type: Type | None, position: int) -> ShapedType:
    if type is None:
        parser._require(":", "expected ':'")
        type = parser.parse_type()
    if not isinstance(type, ShapedType):
        raise parser._error("elements literal must be a shaped type", position)
    if not type.has_static_shape:
        raise parser._error("elements literal type must have static shape", position)
    return type


def read_dense(parser: AttributeParser, type: Type | None) -> Attribute:
    start = parser._previous_end - len("dense")
    parser._require("<", "expected '<' after 'dense'")
    literal = _Literal(parser, parser.peek(">"))
    parser._require(">", "expected '>'")
    return literal.as_attribute(_shaped_type(parser, type, start), start)


def read_sparse(parser: AttributeParser, type: Type | None) -> Attribute:
    start = parser._previous_end - len("sparse")
    parser._require("<", "Expected '<' after 'sparse'")
    is_empty = parser.peek(">")
    indices = _Literal(parser, is_empty)
    if not is_empty:
        parser._require(",", "expected ','")
    values = _Literal(parser, is_empty)
    parser._require(">", "expected '>'")
    shaped = _shaped_type(parser, type, start)
    index_shape = indices.shape or [0 if is_empty else 1, shaped.rank]
    index_type = RankedTensorType.get(index_shape, IntegerType.get_signless(64, parser.context))
    value_type = parser.checked(start, RankedTensorType.get, values.shape or index_shape[:1], shaped._element_type)
    return parser.checked(
        start,
        SparseElementsAttr.get,
        shaped,
        indices.as_attribute(index_type, start),
        values.as_attribute(value_type, start),
    )


def read_dense_resource(parser: AttributeParser, type: Type | None) -> Attribute:
    parser._require("<", "expected '<' after 'dense_resource'")
    resource = parser._parse_resource()
    parser._require(">", "expected '>'")
    start = parser.position
    if type is None:
        parser._require(":", "expected ':'")
        type = parser.parse_type()
    if not isinstance(type, ShapedType):
        raise parser._error("`dense_resource` expected a shaped type", start)
    return intern(DenseResourceElementsAttr, parser.context, type, resource)


def read_dense_array(parser: AttributeParser, type: Type | None) -> Attribute:
    parser._require("<", "expected '<' after 'array'")
    start, scalar = parser.position, parser.parse_type()
    if not isinstance(scalar, IntegerType | FloatType):
        raise parser._error(f"expected integer or float type, got: '{scalar}'", start)
    if scalar.width != 1 and scalar.width % 8:
        raise parser._error("element type bitwidth must be a multiple of 8", start)
    elements = []
    if not parser.accept(">"):
        parser._require(":", "expected ':' after dense array type")
        elements = parser.parse_list(lambda: _read_element(parser))
        parser._require(">", "expected '>' to close an array attribute")
    for element in elements:
        if isinstance(scalar, IntegerType) and element.kind != ("bool" if scalar.width == 1 else "integer"):
            if scalar.width == 1:
                raise parser._error("expected 'true' or 'false' values for i1 type", element.position)
            if element.kind != "bool":
                raise parser._error("expected integer literal", element.position)
    return DenseArrayAttr.from_words(scalar, [_word(parser, element, scalar) for element in elements])
