"""The syntax of tosa that only C++ says. This file is yours: `dialecta import-td` never changes it."""

from typing import Any

from dialecta import ir
from dialecta.dialects import ext

from . import pieces
from .pieces import own

# The attributes whose cases are written bare, with the name of their enumeration.
_ENUMS = {
    "block_size": "BlockSize",
    "mode": "ResizeMode",
    "nan_mode": "NanPropagationMode",
    "rounding_mode": "RoundingMode",
}


class _BareCases(pieces.Members):
    """`%a, %b {nan_mode = IGNORE} : (types) -> results`"""

    prints_from_signature = True

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        def entry() -> None:
            start, name = parser.position, parser.parse_keyword_or_string()
            if not name or name in state.attributes:
                raise parser.error(f"empty or duplicate key '{name}' in dictionary attribute", start)
            parser.expect("=")
            case = getattr(own, _ENUMS[name]).parse_optional(parser) if name in _ENUMS else None
            if case is None:
                state.attributes[name] = parser.parse_attribute()
            else:
                state.attributes[name] = getattr(own, f"{_ENUMS[name]}Attr").get(case, parser.context)

        operands = parser.parse_operands()
        parser.parse_list(entry, "{}", optional=True)
        parser.expect(":")
        type = parser.parse_function_type()
        state.operands += parser.resolve_all(operands, type.inputs)
        state.types += type.results

    def print_custom(self: Any, printer: ext.OpPrinter) -> None:
        entries = []
        for name, value in sorted(pieces.attributes_of(self).items()):
            kind = getattr(own, f"{_ENUMS[name]}Attr") if name in _ENUMS else None
            text = str(kind(value).value) if kind and kind.isinstance(value) else printer.text(value)
            if (name, text) != ("nan_mode", "PROPAGATE"):
                entries.append(f"{printer.capture(printer.print_keyword_or_string, name)} = {text}")
        printer.write(f" {printer.names(self.operands)}" + f" {{{', '.join(entries)}}}" * bool(entries) + " : ")
        printer.print_functional_type(self)


ArgMaxOp = MaxPool2dOp = ClampOp = MaximumOp = MinimumOp = ReduceMaxOp = ReduceMinOp = _BareCases
ResizeOp = RescaleOp = ApplyScaleOp = MatmulTBlockScaledOp = CastFromBlockScaledOp = CastToBlockScaledOp = _BareCases


class VariableOpTypeOrInitialValue(ext.Directive):
    """`= dense<1> : tensor<2xi32>`, or `: tensor<2xi32>`. The shape and the element type are stored apart."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[ir.Attribute, ir.Attribute, ir.Attribute | None]:
        start, value = parser.position, parser.parse_attribute() if parser.accept("=") else None
        type = parser.parse_colon_type() if value is None else value.type if value.is_typed else None
        if not (isinstance(type, ir.ShapedType) and type.has_rank):
            raise parser.error("expected ranked type", start)
        sizes = [ext.to_unsigned(-1 if size == ir.DYNAMIC else size, 64) for size in type.shape]
        shape = ir.RankedTensorType.get([type.rank], ir.IndexType.get(parser.context))
        return ir.DenseElementsAttr.from_words(shape, sizes), ir.TypeAttr.get(type.element_type), value

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, shape: Any, element: Any, value: ir.Attribute | None) -> None:
        if value is None:
            sizes = [ir.DYNAMIC if size == -1 else size for size in shape]
            printer.print(": ", ir.RankedTensorType.get(sizes, element.value))
        else:
            printer.print("= ", value)


class IfOp(pieces.Members):
    """`%condition (%inner = %value) : tensor<i1> (types) -> results {...} else {...}`"""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        condition = parser.parse_operand()

        def condition_type() -> None:
            state.operands.append(parser.resolve(condition, parser.parse_type()))

        if parser.peek("("):
            pieces.parse_bound_arguments(parser, state, condition_type)  # each region names its arguments again
        else:
            parser.expect(":")
            condition_type()
            state.types += parser.parse_optional_arrow_types()
        pieces.parse_body(cls, parser, state)
        parser.expect("else")
        pieces.parse_body(cls, parser, state)
        state.attributes |= parser.parse_attribute_dict()

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" ", self.condition)
        pieces.print_assignments(printer, self.then_graph, self.input_list)
        inputs = f" ({printer.list_text([each.type for each in self.input_list])})" if self.input_list else ""
        results = printer.result_types_text([each.type for each in self.results])
        printer.print(" : ", self.condition.type, f"{inputs} -> {results} ")
        printer.print_region(self.then_graph)
        printer.write(" else ")
        printer.print_region(self.else_graph)
        printer.print_attribute_dict(pieces.attributes_of(self))


class WhileOp(pieces.Members):
    """`(%inner = %value) : (types) -> results {...} do {...}`"""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        pieces.parse_body(cls, parser, state, pieces.parse_bound_arguments(parser, state))
        parser.expect("do")
        pieces.parse_body(cls, parser, state)
        state.attributes |= parser.parse_attribute_dict_with_keyword()

    def print_custom(self: Any, printer: ext.OpPrinter) -> None:
        pieces.print_assignments(printer, self.cond_graph, self.input_list)
        printer.write(" : ")
        printer.print_functional_type(self)
        pieces.print_body(printer, self, self.cond_graph)
        printer.write(" do ")
        printer.print_region(self.body_graph)
        printer.print_attribute_dict(pieces.attributes_of(self), keyword=True)
