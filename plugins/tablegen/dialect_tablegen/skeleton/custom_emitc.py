"""The syntax of emitc that only C++ says. This file is yours: `dialecta import-td` never changes it."""

from collections.abc import Sequence
from typing import Any

from dialecta import ir
from dialecta.dialects import ext

from . import pieces
from .pieces import own


class ArrayType(pieces.Members):
    shape: Sequence[int]
    elementType: ir.Type

    @classmethod
    def parse_custom(cls: Any, parser: ext.AttributeParser, type: None) -> Any:
        parser.expect("<")
        shape, element = parser.parse_dimensions(dynamic=False), parser.parse_type()
        parser.expect(">")
        return cls.get(shape, element)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        printer.print("<", *[f"{size}x" for size in self.shape], self.elementType, ">")

    def verify(self) -> None:
        if not self.shape:
            raise ValueError("shape must not be empty")


class TypeAndInitialValue(ext.Directive):
    """`!emitc.array<2xi32> = dense<1>`, where the value is optional. That of an array is a tensor."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[ir.TypeAttr, ir.Attribute | None]:
        type = value_type = parser.parse_type()
        if not parser.accept("="):
            return ir.TypeAttr.get(type), None
        if own.ArrayType.isinstance(type):
            array = own.ArrayType(type)
            value_type = parser.checked(parser.position, ir.RankedTensorType.get, array.shape, array.elementType)
        return ir.TypeAttr.get(type), parser.parse_attribute(value_type)

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, type: ir.TypeAttr, value: ir.Attribute | None) -> None:
        printer.print(type, "" if value is None else f" = {printer.untyped_text(value)}")


EmitCGlobalOpTypeAndInitialValue = EmitCFieldOpTypeAndInitialValue = TypeAndInitialValue


class Header(ext.Directive):
    """`"mine.h"`, or `<"stdio.h">` for a standard one."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[str, bool]:
        is_standard, name = parser.accept("<"), parser.parse_string()
        if is_standard:
            parser.expect(">")
        return name, is_standard

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, name: ir.StringAttr, is_standard: bool) -> None:
        printer.print("<" * is_standard, name, ">" * is_standard)


class IncludeOp:
    format = "custom<Header>($include, $is_standard_include) attr-dict"


class IfOp:
    format = "$condition $thenRegion (`else` $elseRegion^)? attr-dict"


class DoOp:
    format = "$bodyRegion `while` $conditionRegion attr-dict-with-keyword"


class ForOp(pieces.Members):
    """`%i = %lower to %upper step %step : i32 {...}`, with no type for `index`."""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        counter, bounds = parser.parse_argument(), []
        for word in ("=", "to", "step"):
            parser.expect(word)
            bounds.append(parser.parse_operand())
        counter.type = parser.parse_type() if parser.accept(":") else ir.IndexType.get(parser.context)
        state.operands += parser.resolve_all(bounds, counter.type)
        pieces.parse_body(cls, parser, state, [counter])
        state.attributes |= parser.parse_attribute_dict()

    def print_custom(self, printer: ext.OpPrinter) -> None:
        counter = self.regions[0].entry.arguments[0]
        printer.print(" ", counter, " = ", self.lowerBound, " to ", self.upperBound, " step ", self.step)
        if not isinstance(counter.type, ir.IndexType):
            printer.print("  : ", counter.type)  # two spaces, as upstream has
        pieces.print_body(printer, self, self.regions[0])
        printer.print_attribute_dict(pieces.attributes_of(self))


class ExpressionOp(pieces.Members):
    """`%a, %b noinline : (i32, i32) -> i32 {...}`. Inside, the arguments go by the names of the operands."""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        operands = parser.parse_operands()
        if parser.accept("noinline"):
            state.attributes["do_not_inline"] = ir.UnitAttr.get(parser.context)
        state.attributes |= parser.parse_attribute_dict()
        parser.expect(":")
        type = parser.parse_function_type()
        state.operands += parser.resolve_all(operands, type.inputs)
        state.types += type.results
        arguments = [ext.Argument(*pair) for pair in zip(operands, type.inputs, strict=True)]
        is_labelled = len({each.name for each in operands}) < len(operands)
        state.regions.append(parser.parse_region(() if is_labelled else arguments, hide_outer_names=True))

    def print_custom(self: Any, printer: ext.OpPrinter) -> None:
        printer.write(f" {printer.names(self.defs)}" + " noinline" * self.do_not_inline)
        printer.print_attribute_dict(pieces.attributes_of(self), ["do_not_inline"])
        printer.write(" : ")
        printer.print_functional_type(self)
        is_labelled = len(set(self.defs)) < len(self.defs)  # two arguments cannot share a name
        for argument, operand in zip(self.regions[0].entry.arguments, () if is_labelled else self.defs, strict=False):
            printer.name_like(argument, operand)
        printer.write(" ")
        printer.print_region(self.regions[0], entry_arguments=is_labelled)
