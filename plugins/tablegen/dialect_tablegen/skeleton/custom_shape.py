"""The syntax of shape that only C++ says. This file is yours: `dialecta import-td` never changes it."""

from typing import Any

from dialecta import ir
from dialecta.dialects import ext

from . import pieces


class ShapeDialect:
    allows_unknown_operations = True


class Extents(ext.Directive):
    """`[1, 2]`, which is stored as a tensor of indices."""

    @staticmethod
    def parse(parser: ext.OpParser) -> ir.Attribute:
        extents = parser.parse_list(parser.parse_integer, "[]")
        type = ir.RankedTensorType.get([len(extents)], ir.IndexType.get(parser.context))
        return ir.DenseElementsAttr.from_words(type, [ext.to_unsigned(each, 64) for each in extents])

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, extents: Any) -> None:
        printer.write(str(list(extents)))


class ConstShapeOp:
    format = "` ` attr-dict `` custom<Extents>($shape) `:` type($result)"


ConstSizeOp = pieces.result_named(lambda op: f"c{op.value.value}")


class AssumingOp:
    format = "$witness `` custom<ArrowTypes>(type($results)) $doRegion attr-dict"


class ReduceOp(pieces.Members):
    """`(%shape, %initial) : !shape.shape -> !shape.size {...}`"""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        parser.expect("(")
        operands = [parser.parse_operand(), *(parser.parse_operands() if parser.accept(",") else ())]
        parser.expect(")")
        shape = parser.parse_colon_type()
        state.types += parser.parse_optional_arrow_types()
        state.operands += parser.resolve_all(operands, [shape, *state.types])
        pieces.parse_body(cls, parser, state)
        state.attributes |= parser.parse_attribute_dict()

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print("(", self.shape, ", ", printer.names(self.initVals), ") : ", self.shape.type)
        printer.print_optional_arrow_types([each.type for each in self.results])
        printer.write(" ")
        printer.print_region(self.regions[0])
        printer.print_attribute_dict(pieces.attributes_of(self))


class FunctionLibraryOp:
    format = "$sym_name attr-dict-with-keyword $body `mapping` $mapping"
