"""The dialect, with its types and attributes."""

from collections.abc import Sequence
from typing import Self

from dialecta.dialects import ext
from dialecta.ir import Type


class IRDL(ext.Dialect, name="irdl"):
    """Definitions of dialects, written as IR."""


class AttributeType(ext.Type, dialect=IRDL, name="attribute"):
    """The type of a constraint on a type or an attribute."""

    summary = "IRDL handle to an `mlir::Attribute`"


class RegionType(ext.Type, dialect=IRDL, name="region"):
    """The type of a constraint on a region."""

    summary = "IRDL handle to a region definition"


class Variadicity(ext.Enum, summary="variadicity kind"):
    """How many values an operand or a result stands for."""

    single = 0
    optional = 1
    variadic = 2


class VariadicityAttr(ext.Attribute, dialect=IRDL, name="variadicity", format="$value"):
    """One variadicity."""

    value: Variadicity


class VariadicityArrayAttr(ext.Attribute, dialect=IRDL, name="variadicity_array"):
    """The variadicity of each operand, or of each result."""

    value: Sequence[Variadicity]

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> Self:
        cases = parser.parse_list(lambda: parser.parse_attribute_of(VariadicityAttr), "[]")
        return cls.get([VariadicityAttr(case).value for case in cases], context=parser.context)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        printer.write("[" + ", ".join([f" {case}" for case in self.value]) + "]")
