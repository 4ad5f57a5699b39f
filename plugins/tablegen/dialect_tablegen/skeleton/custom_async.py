"""The syntax of async that only C++ says. This file is yours: `dialecta import-td` never changes it."""

from typing import Any

from dialecta import ir
from dialecta.dialects import ext

from . import pieces
from .pieces import own


class ValueType:
    valueType: ir.Type
    format = "`<` $valueType `>`"


def value_type_get_value_type(type: ir.Type) -> Any:
    return own.ValueType(type).valueType


def _parse_awaited(parser: ext.OpParser) -> tuple[ir.Type, ir.Type | None]:
    type = parser.parse_type()
    return type, value_type_get_value_type(type) if own.ValueType.isinstance(type) else None


AwaitResultType = pieces.directive(_parse_awaited, lambda printer, op, awaited, result: printer.print(awaited))


class ExecuteOp(pieces.Members):
    """`[%token] (%value as %inner: !async.value<f32>) -> !async.value<f32> attributes {...} {...}`"""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        def binding() -> ext.Argument:
            operand = parser.parse_operand()
            parser.expect("as")
            argument, type = parser.parse_argument(), parser.parse_colon_type()
            state.operands.append(parser.resolve(operand, type))
            argument.type = parser.checked(operand.position, value_type_get_value_type, type)
            return argument

        token = own.TokenType.get(parser.context)
        state.operands += parser.resolve_all(parser.parse_operands("[]", optional=True), token)
        arguments = parser.parse_list(binding, "()", optional=True)
        state.types += [token, *parser.parse_optional_arrow_types()]
        sizes = ir.DenseI32ArrayAttr.get([len(state.operands) - len(arguments), len(arguments)], parser.context)
        state.attributes |= {**parser.parse_attribute_dict_with_keyword(), "operandSegmentSizes": sizes}
        state.regions.append(parser.parse_region(arguments))
        own.ExecuteOp.complete_region(state.regions[0], state.location)

    def print_custom(self, printer: ext.OpPrinter) -> None:
        if self.dependencies:
            printer.write(f" [{printer.names(self.dependencies)}]")
        if self.bodyOperands:
            printer.write(" (")
            pairs = zip(self.bodyOperands, self.bodyRegion.entry.arguments, strict=True)
            printer.print_list(pairs, lambda pair: printer.print(pair[0], " as ", pair[1], ": ", pair[0].type))
            printer.write(")")
        printer.print_optional_arrow_types([each.type for each in self.bodyResults])
        printer.print_attribute_dict(pieces.attributes_of(self), ["operandSegmentSizes"], keyword=True)
        printer.write(" ")
        printer.print_region(self.bodyRegion, entry_arguments=False)
