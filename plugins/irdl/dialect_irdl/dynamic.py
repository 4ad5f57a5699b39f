"""The base classes of what is loaded at run time. Each loaded definition is a subclass, which one context knows."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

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


class _HasParams:
    """The syntax and the check that loaded types and attributes share."""

    __slots__ = ()

    check_params: ClassVar[ParameterCheck]

    @classmethod
    def parse_custom(cls: Any, parser: ext.AttributeParser, type: Type | None) -> Any:
        start, params = parser.previous_end - len(cls.mnemonic), list[Attribute]()
        if parser.accept("<"):
            while not parser.accept(">"):
                if params:
                    parser.expect(",")
                params.append(parser.parse_attribute())
        return parser.checked(start, cls.get, params, context=parser.context)

    def print_custom(self: Any, printer: ext.AttributePrinter) -> None:
        if self.params:
            printer.write(f"<{printer.list_text(self.params)}>")

    def verify(self: Any) -> None:
        type(self).check_params(self.params)


class DynamicType(_HasParams, ext.Type):
    """A type that an `irdl.type` defines. Cast one to this class to read its `params`."""

    params: Sequence[Attribute]


class DynamicAttr(_HasParams, ext.Attribute):
    """An attribute that an `irdl.attribute` defines. Cast one to this class to read its `params`."""

    params: Sequence[Attribute]
