"""The syntax of torch-mlir's `torch` that only C++ says. It goes in the plugin that TorchOps.td is imported as."""

from collections.abc import Sequence
from typing import Any

from dialecta import ir
from dialecta.dialects import ext

from . import pieces
from .pieces import own

DefaultTorchOp = OnnxVariantRotaryEmbeddingOp = pieces.OperandsAndTypes
Bare = pieces.bare_type("torch")


class NnModuleType:
    className: str
    format = "`<` $className `>`"


class ListType:
    containedType: ir.Type
    format = "`<` custom<Bare>($containedType) `>`"


class DictType:
    keyType: ir.Type
    valueType: ir.Type
    format = "`<` custom<Bare>($keyType) `,` custom<Bare>($valueType) `>`"


BareList = pieces.directive(
    lambda parser: parser.parse_list(lambda: Bare.parse(parser), "<>"),
    lambda printer, types: printer.write(f"<{', '.join(pieces.bare_type_text(printer, 'torch', t) for t in types)}>"),
)


class TupleType:
    containedTypes: Sequence[ir.Type]
    format = "`` custom<BareList>($containedTypes)"


class ValueTensorType(pieces.Members):
    """`<[2,?],f32>`, with `*` for an unknown rank and `unk` for an unknown dtype; or nothing, if neither is known."""

    optionalSizes: Sequence[int] | None = None
    optionalDtype: ir.Type | None = None
    optionalSparsity: ir.Attribute | None = None

    @classmethod
    def parse_custom(cls: Any, parser: ext.AttributeParser, type: None) -> Any:
        sizes = dtype = sparsity = None
        if parser.accept("<"):
            if not parser.accept("*"):
                sizes = parser.parse_list(lambda: -1 if parser.accept("?") else parser.parse_integer(), "[]")
            parser.expect(",")
            dtype = None if parser.accept("unk") else parser.parse_type()
            sparsity = parser.parse_attribute() if parser.accept(",") else None
            parser.expect(">")
        return cls.get(sizes, dtype, sparsity, context=parser.context)

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        sizes, dtype, sparsity = self.optionalSizes, self.optionalDtype, self.optionalSparsity
        shape = "*" if sizes is None else f"[{','.join('?' if size == -1 else str(size) for size in sizes)}]"
        parts = [shape, "unk" if dtype is None else printer.text(dtype)]
        parts += [] if sparsity is None else [printer.text(sparsity)]
        printer.write("" if parts == ["*", "unk"] else f"<{','.join(parts)}>")


OptionalType, UnionType, NonValueTensorType = ListType, TupleType, ValueTensorType


def is_base_tensor_type(type: ir.Type) -> bool:
    return bool(own.ValueTensorType.isinstance(type) or own.NonValueTensorType.isinstance(type))


def _as_other_kind(tensor: Any, kind: Any) -> Any:
    return kind.get(tensor.optionalSizes, tensor.optionalDtype, tensor.optionalSparsity, context=tensor.context)


def non_value_tensor_type_get_with_value_semantics(type: ir.Type) -> Any:
    return _as_other_kind(own.NonValueTensorType(type), own.ValueTensorType)


def value_tensor_type_get_without_value_semantics(type: ir.Type) -> Any:
    return _as_other_kind(own.ValueTensorType(type), own.NonValueTensorType)


ConstantNoneOp = pieces.result_named(lambda op: "none")
ConstantStrOp = pieces.result_named(lambda op: "str")
ConstantDeviceOp = pieces.result_named(lambda op: op.value.value)
ConstantBoolOp = pieces.result_named(lambda op: str(op.value))
ConstantIntOp = pieces.result_named(lambda op: f"int{op.value.value}")
ConstantFloatOp = pieces.result_named(
    lambda op: f"float{op.value.value:e}".replace("+", "").replace("nan", "NaN").replace("inf", "Inf")
)


class PrimIfOp:
    format = "$condition `->` ` ` `(` type($results) `)` $thenRegion `else` $elseRegion attr-dict"


class BindSymbolicShapeOp:
    format = "$operand `,` `[` $shape_symbols `]` `,` custom<FullMap>($shape_expressions) attr-dict `:` type($operand)"


FullMap = pieces.directive(
    lambda parser: parser.parse_attribute(), lambda printer, op, map: printer.write(f"affine_map<{map.value}>")
)


class Slots(ext.Directive):
    """`[ @slot(%value : type) ... ]`, each on a line of its own."""

    @staticmethod
    def parse(parser: ext.OpParser) -> object:
        names, values, types = [], [], []
        parser.expect("[")
        while not parser.accept("]"):
            names.append(ir.FlatSymbolRefAttr.get(parser.parse_symbol_name(), parser.context))
            parser.expect("(")
            values.append(parser.parse_operand())
            types.append(parser.parse_colon_type())
            parser.expect(")")
        return ir.ArrayAttr.get(names, parser.context), values, types

    @staticmethod
    def print(printer: ext.OpPrinter, op: ir.Operation, names: Any, values: Sequence[ir.Value], types: object) -> None:
        printer.write("[")
        for name, value in zip(names, values, strict=True):
            printer.print_newline()
            printer.print("  ", name, "(", value, " : ", value.type, ")")
        printer.print_newline()
        printer.write("]")


class InitializeGlobalSlotsOp:
    format = "attr-dict custom<Slots>($slotSymNames, $initialValues, type($initialValues))"
