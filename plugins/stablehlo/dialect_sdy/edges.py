"""Shardy's record, for debugging, of how each axis spread among an op's operands and results."""

from collections.abc import Sequence
from typing import Annotated

from dialect_sdy.dialect import Sdy, listed
from dialect_sdy.meshes import AxisRefAttr
from dialect_stablehlo.attribute_kinds import list_text
from dialect_stablehlo.shapes import require
from dialecta.dialects import ext
from dialecta.dialects.ext import AttributeParser, AttributePrinter
from dialecta.ir import Attribute, Type


def _parse_numbered(parser: AttributeParser, *words: str) -> tuple[str, int]:
    """`step-1`"""
    word = parser.parse_optional_keyword(words)
    if word is None:
        raise parser.error(f"expected {' or '.join(map(repr, words))}")
    parser.expect("-")
    return word, parser.parse_integer()


class EdgeValueRefAttr(ext.Attribute, dialect=Sdy, name="edge_value_ref"):
    """An operand or a result, as in `operand-0`."""

    kind: str
    index: int

    def verify(self) -> None:
        require(self.kind in ("operand", "result"), "expected 'operand' or 'result'")

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Attribute:
        return cls.get(*_parse_numbered(parser, "operand", "result"), context=parser.context)

    def print_custom(self, printer: AttributePrinter) -> None:
        printer.write(" " + _value_text(self))


def _parse_value(parser: AttributeParser) -> Attribute:
    return parser.parse_attribute_of(EdgeValueRefAttr)


def _value_text(value: Attribute) -> str:
    return f"{EdgeValueRefAttr(value).kind}-{EdgeValueRefAttr(value).index}"


_value = ext.Syntax(_parse_value, lambda printer, value: printer.write(_value_text(value)))
_values = ext.Syntax(
    listed(EdgeValueRefAttr, "[]").parse, lambda printer, values: printer.write(list_text(map(_value_text, values)))
)


class AxisToPropagationDetailsAttr(
    ext.Attribute,
    dialect=Sdy,
    name="axis_to_propagation_details",
    format="`{` $axis_name `=` $source `->` $targets `}`",
):
    """Where an axis came from, and where it went."""

    axis_name: AxisRefAttr
    source: Annotated[EdgeValueRefAttr, _value]
    targets: Annotated[Sequence[EdgeValueRefAttr], _values]


class PropagationOneStepAttr(
    ext.Attribute, dialect=Sdy, name="propagation_one_step", format="`{` $step_index `=` $axis_entries `}`"
):
    """The axes that spread in one step."""

    step_index: Annotated[
        int,
        ext.Syntax(lambda parser: _parse_numbered(parser, "step")[1], lambda printer, n: printer.write(f"step-{n}")),
    ]
    axis_entries: Annotated[Sequence[AxisToPropagationDetailsAttr], listed(AxisToPropagationDetailsAttr, "[]")]


class PropagationEdgesAttr(ext.Attribute, dialect=Sdy, name="propagation_edges", format="`<` $value `>`"):
    """All the steps in which something spread through an op."""

    value: Annotated[Sequence[PropagationOneStepAttr], listed(PropagationOneStepAttr, "[]")]
