"""The dialect and its types."""

from __future__ import annotations

from typing import Annotated

from dialecta.dialects import ext
from dialecta.ir import Context, Type


class PDL(ext.Dialect, name="pdl"):
    """Rewrite patterns, written as IR."""


class PDLType(ext.Type, dialect=PDL):
    """The base of this dialect's types. A value of one stands for a part of the IR that is matched or made."""

    summary = "pdl type"


class AttributeType(PDLType, name="attribute"):
    """A handle to an attribute."""

    summary = "PDL handle to an `mlir::Attribute`"


class OperationType(PDLType, name="operation"):
    """A handle to an op."""

    summary = "PDL handle to an `mlir::Operation *`"


class TypeType(PDLType, name="type"):
    """A handle to a type."""

    summary = "PDL handle to an `mlir::Type`"


class ValueType(PDLType, name="value"):
    """A handle to a value."""

    summary = "PDL handle for an `mlir::Value`"


_ELEMENTS = {kind.mnemonic: kind for kind in (AttributeType, OperationType, TypeType, ValueType)}


class RangeType(PDLType, name="range"):
    """Any number of attributes, ops, types or values."""

    element_type: Type

    def verify(self) -> None:
        if not PDLType.isinstance(self.element_type) or RangeType.isinstance(self.element_type):
            raise ValueError(
                "expected element of pdl.range to be one of [!pdl.attribute, !pdl.operation, !pdl.type, !pdl.value], "
                f"but got '{self.element_type}'"
            )

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> RangeType:
        parser.expect("<")
        start, mnemonic = parser.position, parser.parse_keyword()
        if mnemonic == cls.mnemonic:
            parser.expect("<")  # not parsed as a type, since ranges of ranges may nest without end
            inner = f"!pdl.range<{parser.parse_keyword()}>"
            raise parser.error(f"element of pdl.range cannot be another range, but got'{inner}'", start)
        if mnemonic not in _ELEMENTS:
            raise parser.error(f"invalid 'pdl' type: `{mnemonic}'", start)
        parser.expect(">")
        return range_type(_ELEMENTS[mnemonic], parser.context)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        printer.write(f"<{PDLType(self.element_type).mnemonic}>")


def range_type(element: type[PDLType], context: Context) -> RangeType:
    return RangeType.get(element.get(context=context))


def element_or_self(type: Type) -> Type:
    return RangeType(type).element_type if RangeType.isinstance(type) else type


def range_of(element: type[PDLType]) -> ext.Constraint:
    return ext.Constraint(
        f"range of {element.summary} values",
        lambda type: RangeType.isinstance(type) and element.isinstance(RangeType(type).element_type),
        type=lambda context: range_type(element, context),
    )


def _one_or_range_of(element: type[PDLType]) -> ext.Constraint:
    summary = f"single element or range of {element.summary}"
    return ext.Constraint(summary, lambda type: element.isinstance(element_or_self(type)))


AnyPDL = Annotated[Type, ext.instance_of(PDLType, "pdl type")]
TypeRange = Annotated[Type, range_of(TypeType)]
ValueRange = Annotated[Type, range_of(ValueType)]
TypeOrRange = Annotated[Type, _one_or_range_of(TypeType)]
ValueOrRange = Annotated[Type, _one_or_range_of(ValueType)]
