"""How formats read and write one attribute or type of a known kind."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from dialecta._declare.fields import Field
from dialecta._ir.attributes import Attribute, StringAttr, SymbolRefAttr
from dialecta._ir.dense_arrays import DenseArrayAttr
from dialecta._ir.types import FloatType, NoneType, Type
from dialecta._syntax.attribute_parser import AttributeParser
from dialecta._syntax.attribute_printer import AttributePrinter

Reader = Callable[[AttributeParser], Any]
Writer = Callable[[AttributePrinter, Any], object]

_FIRST_CHARACTERS = {"StringAttr": '"', "ArrayAttr": "[", "DictAttr": "{"}


def is_dialect_class(kind: Any) -> bool:
    return isinstance(kind, type) and hasattr(kind, "mnemonic")


def _is_dense_array(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, DenseArrayAttr) and kind is not DenseArrayAttr


def _read_dense_array(parser: AttributeParser, kind: Any) -> Attribute:
    if parser.next_character != "[":
        return parser.parse_attribute_of(kind)  # type: ignore[no-any-return]
    scalar = kind.get([], parser.context).element_type
    if isinstance(scalar, FloatType):
        return DenseArrayAttr.from_words(scalar, parser.parse_list(lambda: parser.parse_float(scalar), "[]"))
    return DenseArrayAttr.from_words(
        scalar, parser.parse_list(lambda: parser.parse_integer(max(scalar.width, 8)), "[]")
    )


def _write_dense_array(printer: AttributePrinter, array: DenseArrayAttr) -> None:
    printer.write(f"[{str(array).partition(': ')[2][:-1]}]")


def class_codec(kind: Any, is_qualified: bool = False, value_type: Any = None) -> tuple[Reader, Reader, Writer]:
    """For a class of types or attributes: how to read one, how to read one if it is there, how to write one."""
    is_class = isinstance(kind, type)
    is_type = is_class and issubclass(kind, Type)
    is_dense_array, is_of_dialect = _is_dense_array(kind), is_dialect_class(kind)
    is_symbol = is_class and issubclass(kind, SymbolRefAttr)
    first = "@" if is_symbol else "[" if is_dense_array else _FIRST_CHARACTERS.get(getattr(kind, "__name__", ""))

    def read(parser: AttributeParser) -> Any:
        type = value_type and value_type(parser.context)
        if not is_class:
            return parser.parse_attribute(type)
        if is_dense_array:
            return _read_dense_array(parser, kind)
        return (parser.parse_type_of(kind) if is_type else parser.parse_attribute_of(kind, type))._raw

    def read_optional(parser: AttributeParser) -> Any:
        if first:
            return read(parser) if parser.next_character == first else None
        if is_of_dialect and kind._starts_here(parser):
            return read(parser)
        start = parser.position
        found = (
            parser.parse_optional_type()
            if is_type
            else parser.parse_optional_attribute(value_type and value_type(parser.context))
        )
        if found is not None and is_class and not kind.isinstance(found):
            raise parser.error(f"invalid kind of {'type' if is_type else 'attribute'} specified", start)
        return found

    def write(printer: AttributePrinter, item: Any) -> None:
        if is_dense_array and not is_qualified:
            _write_dense_array(printer, item)
        elif is_of_dialect and not is_qualified:
            printer.write(printer.stripped_text(item))
        else:
            printer.write(printer.untyped_text(item) if value_type else printer.text(item))

    return read, read_optional, write


def attribute_codec(field: Field, is_qualified: bool = False) -> tuple[Reader, Reader, Writer]:
    syntax = field.syntax
    if syntax is None:
        value_type = NoneType.get if field.kind is StringAttr else field.constraint.type  # no `: type` follows a string
        return class_codec(field.kind, is_qualified, value_type)

    def read(parser: AttributeParser) -> Any:
        found = syntax.parse(parser)
        if found is None:
            raise parser.error(f"expected {syntax.expected}")
        return found

    return read, syntax.parse, syntax.print
