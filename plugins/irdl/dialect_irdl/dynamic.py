"""The base classes of what is loaded at run time. Each loaded definition is a subclass, which one context knows."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

from dialecta.dialects import ext
from dialecta.ir import Attribute, Type

ParameterCheck = Callable[[Sequence[Attribute]], None]


class DynamicDialect(ext.Dialect):
    is_defined_in_ir = True

    @classmethod
    def parse_type(cls, parser: ext.AttributeParser) -> Type:
        raise parser.error("expected dynamic type")

    @classmethod
    def parse_attribute(cls, parser: ext.AttributeParser, type: Type | None) -> Attribute:
        raise parser.error("expected dynamic attribute")


def _parse(kind: Any, parser: ext.AttributeParser) -> Any:
    start, params = parser.previous_end - len(kind.mnemonic), list[Attribute]()
    if parser.accept("<"):
        while not parser.accept(">"):
            if params:
                parser.expect(",")
            params.append(parser.parse_attribute())
    return parser.checked(start, kind.get, params, context=parser.context)


def _print(params: Sequence[Attribute], printer: ext.AttributePrinter) -> None:
    if params:
        printer.write(f"<{printer.list_text(params)}>")


class DynamicType(ext.Type):
    """A type that an `irdl.type` defines. Cast one to this class to read its `params`."""

    check_params: ClassVar[ParameterCheck]

    params: Sequence[Attribute]

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> Self:
        return cls(_parse(cls, parser))

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        _print(self.params, printer)

    def verify(self) -> None:
        type(self).check_params(self.params)


class DynamicAttr(ext.Attribute):
    """An attribute that an `irdl.attribute` defines. Cast one to this class to read its `params`."""

    check_params: ClassVar[ParameterCheck]

    params: Sequence[Attribute]

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> Self:
        return cls(_parse(cls, parser))

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        _print(self.params, printer)

    def verify(self) -> None:
        type(self).check_params(self.params)
