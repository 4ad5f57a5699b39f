"""The parameters of a dialect's types and attributes: how each is stored, read and written."""

from __future__ import annotations

import operator
import typing
from typing import Annotated, Any

from dialecta._declare.annotations import constraint_of, take_apart
from dialecta._declare.constraints import Syntax
from dialecta._declare.enums import Enum, Flags, check_own_case, expectation, source_text
from dialecta._declare.fields import REQUIRED, Options, default_value
from dialecta._declare.format_values import Reader, Writer, class_codec
from dialecta._ir.affine_map import AffineMap
from dialecta._ir.attributes import Attribute
from dialecta._ir.context import Context
from dialecta._ir.types import Type
from dialecta._ir.uniqued import Uniqued
from dialecta._support.integers import to_literal
from dialecta._syntax.attribute_parser import AttributeParser
from dialecta._syntax.attribute_printer import AttributePrinter

_SELF_TYPE = object()
SelfType = Annotated[Type, _SELF_TYPE]
"""The parameter that is an attribute's own type, written after it as ` : type`."""


def _optional_bool(parser: AttributeParser) -> bool | None:
    value = parser.parse_optional_integer()
    return None if value is None else bool(value)


_PLAIN: dict[object, Syntax] = {
    bool: Syntax(_optional_bool, lambda printer, value: printer.write("true" if value else "false"), "true or false"),
    int: Syntax(
        lambda parser: parser.parse_optional_integer(None),
        lambda printer, value: printer.write(to_literal(value)),
        "integer value",
    ),
    str: Syntax(lambda parser: parser.parse_optional_string(), AttributePrinter.print_string, "string"),
    AffineMap: Syntax(
        lambda parser: parser.parse_affine_map() if parser.peek("(") else None, AttributePrinter.print, "affine map"
    ),
}


class Parameter:
    def __init__(self, python_name: str, annotation: Any, given: Any) -> None:
        options = given if isinstance(given, Options) else Options(default=given)
        parts = take_apart(annotation)
        self.python_name, self.name = python_name, options.name or python_name.removesuffix("_")
        self.kind, self.is_sequence = parts.core, parts.is_sequence
        self.is_self_type = _SELF_TYPE in parts.markers
        self.default = None if parts.is_optional and options.default is REQUIRED else options.default
        self.is_optional = self.default is not REQUIRED
        self.is_enum = isinstance(self.kind, type) and issubclass(self.kind, Enum | Flags)
        self.syntax = parts.marker(Syntax)
        self._has_own_syntax = self.syntax is not None
        if self.syntax is None and self.is_enum:
            self.syntax = Syntax(
                self.kind.parse_optional, lambda printer, case: printer.write(source_text(case)), expectation(self.kind)
            )
        self.syntax = self.syntax or _PLAIN.get(self.kind)
        is_plain = self.is_enum or self.kind in _PLAIN or (self._has_own_syntax and not _is_ir_class(self.kind))
        self.constraint = None if is_plain else constraint_of(parts)

    def normalize(self, value: Any, context: Context) -> Any:
        """The raw, hashable form of a value."""
        if value is None and self.is_optional:
            if self.default is None:
                return None
            value = default_value(self.default, context)
        return tuple([self._one(item, context) for item in value]) if self.is_sequence else self._one(value, context)

    def _one(self, value: Any, context: Context) -> Any:
        if self.constraint is None:
            if self.kind is str and not isinstance(value, str):
                raise TypeError(f"'{self.python_name}' must be a str, but got {value!r}")
            if self.is_enum:
                check_own_case(self.kind, value)
            convert = operator.index if self.kind is int else self.kind if self.is_enum or self.kind is bool else None
            return value if convert is None else convert(value)
        if not isinstance(value, Uniqued) and self.constraint.convert is not None:
            value = self.constraint.convert(value, context)
        if not isinstance(value, Uniqued):
            raise TypeError(f"'{self.python_name}' must be a type or an attribute, but got {value!r}")
        if not self.constraint(value):
            raise ValueError(f"failed to verify '{self.name}': {self.constraint.summary}")
        return value._raw

    def is_set(self, value: Any, context: Context) -> bool:
        return not self.is_optional or bool(value != self.normalize(None, context))

    def codec(self, is_qualified: bool = False) -> tuple[Reader, Reader, Writer]:
        """How to read the parameter, how to read it if it is there, and how to write it."""
        syntax = self.syntax
        if syntax is None:
            kind = self.kind if _is_ir_class(self.kind) else _common_base(self.kind)
            read, if_there, write = class_codec(kind, is_qualified)
        else:
            if_there, write = syntax.parse, syntax.print

            def read(parser: AttributeParser, /) -> Any:
                value = syntax.parse(parser)
                if value is None:
                    raise parser.error(f"expected {syntax.expected}")
                return value

        if not self.is_sequence or self._has_own_syntax:
            return read, if_there, write

        def read_list(parser: AttributeParser) -> Any:
            first = if_there(parser)
            return (
                None
                if first is None
                else [first, *(parser.parse_list(lambda: read(parser)) if parser.accept(",") else ())]
            )

        def write_list(printer: AttributePrinter, items: Any) -> None:
            printer.print_list(items, lambda item: write(printer, item))

        return lambda parser: read_list(parser) or [], read_list, write_list


def _is_ir_class(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Uniqued)


def _common_base(kind: Any) -> type:
    """For a union, or for a class with parameters such as `IntegerType[32]`."""
    while not _is_ir_class(typing.get_origin(kind) or kind):
        kind = take_apart(typing.get_args(kind)[0]).core
    return Type if issubclass(typing.get_origin(kind) or kind, Type) else Attribute
