"""The syntax of CIRCT's `seq` that only C++ says. It goes in the plugin that Seq.td is imported as, beside hw's."""

from collections.abc import Sequence
from typing import Any

from dialecta import ir
from dialecta.dialects import ext

from . import pieces
from .pieces import own


def _integer(width: int, context: ir.Context) -> ir.Type:
    return ir.IntegerType.get_signless(width, context)


class HLMemType(pieces.Members):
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


def hl_mem_type_get_element_type(type: ir.Type) -> Any:
    return own.HLMemType(type).elementType


def integer_type_get_get_context_max_1_u_log2(memory: ir.Type) -> ir.Type:
    """The type of an address."""
    return _integer(max(1, (own.FirMemType(memory).depth - 1).bit_length()), memory.context)


def integer_type_get_get_context_max_1_u_fir_mem_type(memory: ir.Type) -> ir.Type:
    """The type of a word."""
    return _integer(max(1, own.FirMemType(memory).width), memory.context)


OptionalImmutableTypeMatch = pieces.derived(lambda type, value: None if value is None else own.ImmutableType.get(type))
Addresses = pieces.derived(
    lambda memory: [_integer((size - 1).bit_length(), memory.context) for size in own.HLMemType(memory).shape]
)
Element = pieces.derived(hl_mem_type_get_element_type)
_MEMORY = (
    "attr-dict `:` qualified(type($memory)) `` custom<Addresses>(ref(type($memory)), type($addresses)) "
    "`` custom<Element>(ref(type($memory)), type({}))"
)


class ReadPortOp:
    format = "$memory `[` $addresses `]` (`rden` $rdEn^)? " + _MEMORY.format("$readData")


class WritePortOp:
    format = "$memory `[` $addresses `]` $inData `wren` $wrEn " + _MEMORY.format("$inData")


def _threshold(keyword: str) -> type[ext.Directive]:
    """`almost_full 14`, which gives a FIFO one more flag among its results."""
    return pieces.directive(
        lambda parser: (parser.parse_integer(), _integer(1, parser.context)) if parser.accept(keyword) else None,
        lambda printer, op, count, type: printer.write("" if count is None else f"{keyword} {count.value}"),
    )


FIFOAFThreshold, FIFOAEThreshold = _threshold("almost_full"), _threshold("almost_empty")


class FirRegOp(pieces.Members):
    """`%next clock %clk sym @s reset async %reset, %value preset 0 : i8`"""

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        context, operands = parser.context, [parser.parse_operand()]
        parser.expect("clock")
        operands.append(parser.parse_operand())
        if parser.accept("sym"):
            state.attributes["inner_sym"] = parser.parse_attribute_of(pieces.definition("#hw.innerSym", context))
        if parser.accept("reset"):
            if not parser.accept("sync"):
                parser.expect("async")
                state.attributes["isAsync"] = ir.UnitAttr.get(context)
            operands += parser.parse_operands()
        start, preset = parser.position, parser.parse_integer(None) if parser.accept("preset") else None
        state.attributes |= {"name": pieces.parse_implicit_name(parser), **parser.parse_attribute_dict()}
        type = parser.parse_colon_type()
        state.types.append(type)
        types = [type, own.ClockType.get(context), _integer(1, context), type]
        state.operands += parser.resolve_all(operands, types[: 4 if len(operands) > 2 else 2])
        if preset is not None:
            width = parser.checked(start, _bit_width, type)
            if preset < 0 or preset.bit_length() > width:
                raise parser.error(f"the preset value must fit {width} bits, and not be negative", start)
            state.attributes["preset"] = ir.IntegerAttr.get(_integer(width, context), ext.to_signed(preset, width))

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" ", self.next, " clock ", self.clk)
        if self.inner_sym is not None:
            printer.print(" sym ", printer.stripped_text(self.inner_sym))
        if self.reset is not None:
            printer.print(" reset async " if self.isAsync else " reset sync ", self.reset, ", ", self.resetValue)
        if self.preset is not None:
            printer.write(f" preset {ext.to_unsigned(int(self.preset.value), self.preset.type.width)}")
        is_implicit = pieces.is_implicit_name(printer, self.data, self.attributes["name"].value)
        elided = ["inner_sym", "preset", *["isAsync"] * (self.reset is not None), *["name"] * is_implicit]
        printer.print_attribute_dict(pieces.attributes_of(self), elided)
        printer.print(" : ", self.data.type)

    def result_names(self) -> list[str | None]:
        return [self.attributes["name"].value or None]


def _bit_width(type: ir.Type) -> int:
    if own.ClockType.isinstance(type):
        return 1
    for name in ("array", "uarray", "struct", "union", "enum", "typealias"):
        kind = pieces.definition(f"!hw.{name}", type.context)
        if kind and kind.isinstance(type):
            return int(kind(type).bit_width(_bit_width))
    return ir.IntegerType(type).width


HLMemOp = pieces.result_named(lambda op: op.attributes["sym_name" if "sym_name" in op.attributes else "name"].value)
