"""The grammar of the builtin types."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from dialecta._ir.affine_map import AffineMapAttr
from dialecta._ir.attributes import Attribute
from dialecta._ir.shaped import (
    DYNAMIC,
    MemRefType,
    RankedTensorType,
    StridedLayoutAttr,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)
from dialecta._ir.types import (
    FLOAT_TYPES,
    ComplexType,
    FunctionType,
    IndexType,
    IntegerType,
    NoneType,
    Signedness,
    TupleType,
    Type,
)
from dialecta._ir.uniqued import intern
from dialecta._support.limits import MAX_INTEGER_WIDTH
from dialecta._syntax.read_dialect_symbols import read_dialect_type
from dialecta._syntax.scanner import matcher

if TYPE_CHECKING:
    from dialecta._syntax.attribute_parser import AttributeParser

_integer_type = matcher(r"([su]?)i(\d++)(?![\w$.])")
_digits = matcher(r"\d++")
_plain_sizes = matcher(r"(?:(?:\d{1,18}|\?)x)++(?=[a-z!])")
_SIGNEDNESS = {"": Signedness.SIGNLESS, "s": Signedness.SIGNED, "u": Signedness.UNSIGNED}
_SINGLETONS: dict[str, Callable[..., Type]] = {"index": IndexType.get, "none": NoneType.get}
_SINGLETONS |= {name: kind.get for name, kind in FLOAT_TYPES.items()}


def starts_type(parser: AttributeParser) -> bool:
    keyword = parser.peek_keyword()
    if keyword is None:
        return parser.next_character in ("(", "!")
    return keyword in _SINGLETONS or keyword in _CONTAINERS or _integer_type(keyword, 0) is not None


def is_integer_type(keyword: str) -> bool:
    return (match := _integer_type(keyword, 0)) is not None and match.end() == len(keyword)


def read_type(parser: AttributeParser) -> Type:
    start, first = parser.position, parser.next_character
    if first == "!":
        return read_dialect_type(parser)
    if first == "(":
        inputs = read_type_list(parser)
        parser._require("->", "expected '->' in function type")
        return FunctionType.get(inputs, parser.parse_result_types(), parser.context)
    if match := _integer_type(parser._text, parser.position):
        if len(match[2]) > 20 or int(match[2]) > MAX_INTEGER_WIDTH:
            raise parser._error(f"integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits")
        parser._advance(match.end())
        return IntegerType.get(int(match[2]), _SIGNEDNESS[match[1]], parser.context)
    if keyword := parser.parse_optional_keyword(_CONTAINERS):
        parser._require("<", f"expected '<' in {keyword} type")
        return _CONTAINERS[keyword](parser, start)
    if keyword := parser.parse_optional_keyword(_SINGLETONS):
        return _SINGLETONS[keyword](parser.context)
    raise parser.wrong_token("expected non-function type")


def read_type_list(parser: AttributeParser) -> list[Type]:
    return parser.parse_list(parser.parse_type, "()")


def _size(parser: AttributeParser) -> int | None:
    match = _digits(parser._text, parser.position)
    if match is None:
        return None
    if len(match[0].lstrip("0")) > 19 or int(match[0][-19:]) >> 63:
        raise parser._error("invalid dimension")
    parser._advance(match.end())
    return int(match[0][-19:])


def _accept_x(parser: AttributeParser) -> bool:
    if parser.next_character != "x":
        return False
    parser._advance(parser.position + 1)
    return True


def _expect_x(parser: AttributeParser) -> None:
    if not _accept_x(parser):
        raise parser.wrong_token("expected 'x' in dimension list")


def read_dimensions(parser: AttributeParser, dynamic: bool, trailing_x: bool) -> list[int]:
    if dynamic and trailing_x and (match := _plain_sizes(parser._text, parser.position)):
        parser._advance(match.end())
        return [DYNAMIC if size == "?" else int(size) for size in match[0][:-1].split("x")]
    sizes: list[int] = []
    while True:
        if parser.peek("?") and not dynamic:
            raise parser._error("expected static shape")
        size = DYNAMIC if parser.accept("?") else _size(parser)
        if size is None:
            if sizes and not trailing_x:
                raise parser._error("invalid dimension")
            return sizes
        sizes.append(size)
        if trailing_x:
            _expect_x(parser)
        elif not _accept_x(parser):
            return sizes


def _shape(parser: AttributeParser) -> list[int] | None:
    if not parser.accept("*"):
        return read_dimensions(parser, dynamic=True, trailing_x=True)
    _expect_x(parser)
    return None


def _complex(parser: AttributeParser, start: int) -> Type:
    position, element_type = parser.position, parser.parse_type()
    parser._require(">", "expected '>' in complex type")
    made: Type = parser.checked(position, intern, ComplexType, parser.context, element_type._raw)
    return made


def _tuple(parser: AttributeParser, start: int) -> Type:
    types = [] if parser.peek(">") else parser.parse_types()
    parser._require(">", "expected '>' in tuple type")
    return TupleType.get_tuple(types, parser.context)


def _vector(parser: AttributeParser, start: int) -> Type:
    shape, scalable = [], []
    while parser.next_character.isdigit() or parser.peek("["):
        scalable.append(parser.accept("["))
        size = _size(parser)
        if size is None:
            raise parser._error("invalid dimension")
        shape.append(size)
        if scalable[-1]:
            parser._require("]", "missing ']' closing scalable dimension")
        _expect_x(parser)
    element_type = parser.parse_type()
    parser._require(">", "expected '>' in vector type")
    return parser.checked(start, VectorType.get, shape, element_type, scalable=scalable)


def _tensor(parser: AttributeParser, start: int) -> Type:
    shape = _shape(parser)
    position, element_type = parser.position, parser.parse_type()
    encoding = parser.parse_optional_attribute() if parser.accept(",") else None
    parser._require(">", "expected '>' in tensor type")
    if shape is not None:
        return parser.checked(position, RankedTensorType.get, shape, element_type, encoding)
    if encoding is not None:
        raise parser._error("cannot apply encoding to unranked tensor")
    return parser.checked(position, UnrankedTensorType.get, element_type)


def _memref(parser: AttributeParser, start: int) -> Type:
    shape = _shape(parser)
    position, element_type = parser.position, parser.parse_type()
    parser.checked(position, UnrankedMemRefType.get, element_type)
    layout: Attribute | None = None
    space: Attribute | None = None
    if not parser.accept(">"):
        parser._require(",", "expected ',' or '>' in memref type")
        for attribute in parser._parse_until(">", parser.parse_attribute, may_be_empty=False):
            if not isinstance(attribute, AffineMapAttr | StridedLayoutAttr):
                if space is not None:
                    raise parser._error("multiple memory spaces specified in memref type", parser._previous_end - 1)
                space = attribute
            elif shape is None:
                raise parser._error("cannot have affine map for unranked memref type", parser._previous_end - 1)
            elif space is not None:
                raise parser._error("expected memory space to be last in memref type", parser._previous_end - 1)
            else:
                layout = attribute
    if shape is None:
        return parser.checked(start, UnrankedMemRefType.get, element_type, space)
    return parser.checked(start, MemRefType.get, shape, element_type, layout, space)


_CONTAINERS = {"complex": _complex, "tuple": _tuple, "vector": _vector, "tensor": _tensor, "memref": _memref}
