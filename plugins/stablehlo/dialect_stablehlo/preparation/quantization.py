"""`--stablehlo-legalize-quant-to-math`"""

from collections.abc import Sequence

import dialect_stablehlo as hlo
from dialect_quant import ScaledType
from dialect_stablehlo.base import HloOp
from dialect_stablehlo.lowering.formulas import broadcast, constant, extents
from dialect_stablehlo.preparation.structures import legal_by_types, retyped
from dialect_stablehlo.shapes import element_of, expressed, is_quantized
from dialecta.ir import (
    Context,
    DenseElementsAttr,
    F32Type,
    IntegerType,
    Operation,
    RankedTensorType,
    Type,
    Value,
)
from dialecta.passmanager import ConversionPass
from dialecta.rewrite import (
    ConversionPatternRewriter,
    PatternGroup,
    TypeConverter,
    conversion,
    populate_function_conversions,
)

QUANTIZATION = PatternGroup("stablehlo-quantized-to-integers")


def _stored_type(type: Type) -> Type:
    if not isinstance(type, RankedTensorType) or not is_quantized(type.element_type):
        return type
    element = ScaledType(type.element_type)
    kind = IntegerType.get_signless if element.is_signed else IntegerType.get_unsigned
    return type.with_element_type(kind(element.storage_type.width, type.context))


def _as(element: Type, value: Value) -> Value:
    type = RankedTensorType(value.type).with_element_type(element)
    return value if type is value.type else hlo.ConvertOp(type, value).result


def _scales_and_zeros(element: ScaledType, like: Value) -> list[Value]:
    """In the shape of `like`, and in at least single precision."""
    real = element.expressed_type if element.expressed_type.width >= 32 else F32Type.get()
    axes = [] if element.quantized_dimension is None else [element.quantized_dimension]

    def spread(numbers: Sequence[float]) -> Value:
        type = RankedTensorType.get([len(numbers)] * len(axes), real)
        table = DenseElementsAttr.from_words(type, [real.format.from_float(number) for number in numbers])
        return broadcast(hlo.ConstantOp(table).output, extents(like), axes)

    return [spread(element.scales), spread(element.zero_points)]


def _dequantized(stored: Value, type: Type) -> Value:
    if not is_quantized(element_of(type)):
        return stored
    element = ScaledType(element_of(type))
    scales, zeros = _scales_and_zeros(element, stored)
    return _as(element.expressed_type, hlo.MulOp(hlo.SubtractOp(_as(element_of(zeros), stored), zeros), scales).result)


def _quantized(value: Value, type: Type) -> Value:
    if not is_quantized(element_of(type)):
        return _as(element_of(type), value)
    element = ScaledType(element_of(type))
    scales, zeros = _scales_and_zeros(element, value)
    low, high = (constant(element_of(zeros), end) for end in (element.storage_type_min, element.storage_type_max))
    steps = hlo.AddOp(hlo.DivOp(_as(element_of(zeros), value), scales), zeros)
    return _as(element_of(_stored_type(type)), hlo.RoundNearestEvenOp(hlo.ClampOp(low, steps, high)).result)


@conversion(QUANTIZATION, benefit=2)
def stored_constant(op: hlo.ConstantOp, new: Operation, rewriter: ConversionPatternRewriter) -> Operation:
    return hlo.ConstantOp(DenseElementsAttr(op.value).reshape(_stored_type(op.output.type)))


@conversion(QUANTIZATION, benefit=2)
def requantize(
    op: hlo.UniformQuantizeOp | hlo.UniformDequantizeOp, new: Operation, rewriter: ConversionPatternRewriter
) -> Value:
    return _quantized(_dequantized(new.operands[0], op.operand.type), op.result.type)


@conversion(QUANTIZATION, benefit=2)
def on_integers(
    op: hlo.BitcastConvertOp
    | hlo.BroadcastInDimOp
    | hlo.ReshapeOp
    | hlo.TransposeOp
    | hlo.GetDimensionSizeOp
    | hlo.WhileOp
    | hlo.IfOp
    | hlo.CaseOp
    | hlo.ReturnOp
    | hlo.CustomCallOp,
    new: Operation,
    rewriter: ConversionPatternRewriter,
) -> Operation:
    """These keep the meaning of each stored integer."""
    return retyped(op, list(new.operands), list(map(_stored_type, op.results.types)), rewriter)


@conversion(QUANTIZATION)
def on_floats(op: HloOp, new: Operation, rewriter: ConversionPatternRewriter) -> list[Value]:
    """Dequantizes, computes and quantizes, as the specification defines most ops."""
    if op.regions:
        raise op.error("cannot be lowered on quantized types")
    operands = list(map(_dequantized, new.operands, op.operands.types))
    types = [RankedTensorType(type).with_element_type(expressed(element_of(type))) for type in op.results.types]
    return list(map(_quantized, retyped(op, operands, types, rewriter).results, op.results.types))


class QuantToMath(ConversionPass, name="stablehlo-legalize-quant-to-math"):
    """Replace quantized tensors by the integers that store them, and compute with those in floats"""

    groups = (QUANTIZATION, legal_by_types, populate_function_conversions)

    def type_converter(self, context: Context) -> TypeConverter:
        converter = TypeConverter()
        converter.add_conversion(_stored_type)
        return converter
