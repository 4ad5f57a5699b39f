"""Constants, and the ops that compute each element by itself."""

import dialect_arith as arith
import dialect_complex as complex
import dialect_stablehlo as hlo
from dialect_arith.terms import Term
from dialect_stablehlo.lowering import scalars
from dialect_stablehlo.lowering.movement import result_sizes
from dialect_stablehlo.lowering.rules import (
    Rewriter,
    apply_region,
    lowered_element,
    lowered_type,
    lowering,
    lowering_of,
)
from dialect_stablehlo.lowering.scalars import Formula, convert, from_parts, imag, is_complex, real
from dialect_stablehlo.lowering.tensors import loop_index, mapped, pointwise, rank, read, sizes, splat, tabulated
from dialect_stablehlo.shapes import bit_width, element_of
from dialecta.ir import (
    ArrayAttr,
    ComplexType,
    DenseElementsAttr,
    DenseResourceElementsAttr,
    FloatType,
    IntegerType,
    Operation,
    RankedTensorType,
    Type,
    Value,
)
from dialecta.rewrite import PatternGroup


def _formula(op: Operation, kind: type[Operation]) -> Formula:
    element = element_of(op.operands[0])
    if (found := scalars.formula(kind, element)) is None:
        raise op.error(f"is not defined on elements of type '{element}'")
    return found


def by_formula(op: Operation, new: Operation, rewriter: Rewriter) -> Value:
    return mapped(new.operands, lowered_element(op.result), _formula(op, type(op)))


ELEMENTWISE = PatternGroup("stablehlo-elementwise-to-linalg", [lowering_of(op, by_formula) for op in scalars.FORMULAS])


@lowering(ELEMENTWISE)
def constant(op: hlo.ConstantOp, new: hlo.ConstantOp, rewriter: Rewriter) -> Value:
    type, value = RankedTensorType(lowered_type(op.output.type)), op.value
    if isinstance(value, DenseResourceElementsAttr) and value.type is not type and value.resource.data is not None:
        value = DenseElementsAttr.from_bytes(type, bytes(value.resource.data))
    if not isinstance(value, DenseElementsAttr):
        return arith.ConstantOp(value).result
    value = value if value.type is type else value.reshape(type)
    if not value.is_splat:
        return arith.ConstantOp(value).result
    element = value.get_splat_value()
    made = (
        complex.ConstantOp(type.element_type, element) if isinstance(element, ArrayAttr) else arith.ConstantOp(element)
    )
    return splat(Term(made.result), type.shape)


@lowering(ELEMENTWISE)
def iota(op: hlo.IotaOp | hlo.DynamicIotaOp, new: Operation, rewriter: Rewriter) -> Value:
    shape, element = result_sizes(op, new, 0), element_of(op.results[0])

    def count() -> Term:
        return scalars.from_index(loop_index(op.iota_dimension.value), element)

    return pointwise([], shape, lowered_element(op.results[0]), count)


@lowering(ELEMENTWISE)
def compare(op: hlo.CompareOp, new: hlo.CompareOp, rewriter: Rewriter) -> Value:
    direction, element = hlo.ComparisonDirectionAttr(op.comparison_direction).value, element_of(op.lhs)
    is_total = op.compare_type is not None and hlo.ComparisonTypeAttr(op.compare_type).value == "TOTALORDER"

    def test(x: Term, y: Term) -> Term:
        return scalars.compare(direction, element, x, y, is_total=is_total)

    return mapped(new.operands, element_of(op.result), test)


@lowering(ELEMENTWISE)
def select(op: hlo.SelectOp, new: hlo.SelectOp, rewriter: Rewriter) -> Value:
    return mapped(new.operands, lowered_element(op.result), Term.choose)


@lowering(ELEMENTWISE)
def clamp(op: hlo.ClampOp, new: hlo.ClampOp, rewriter: Rewriter) -> Value:
    maximum, minimum = _formula(op, hlo.MaxOp), _formula(op, hlo.MinOp)
    return mapped(new.operands, lowered_element(op.result), lambda low, x, high: minimum(maximum(x, low), high))


def converted(value: Value, source: Type, target: Type) -> Value:
    """A lowered tensor, whose elements stand for `source`, with elements that stand for `target`."""
    if source is target:
        return value
    element = element_of(lowered_type(RankedTensorType.get([], target)))
    return mapped([value], element, lambda x: convert(x, source, target))


@lowering(ELEMENTWISE)
def convert_elements(op: hlo.ConvertOp, new: hlo.ConvertOp, rewriter: Rewriter) -> Value:
    if lowered_element(op.operand) is lowered_element(op.result):
        return new.operand
    return converted(new.operand, element_of(op.operand), element_of(op.result))


@lowering(ELEMENTWISE)
def reduce_precision(op: hlo.ReducePrecisionOp, new: hlo.ReducePrecisionOp, rewriter: Rewriter) -> Value:
    widths = op.exponent_bits.value, op.mantissa_bits.value
    return mapped(new.operands, element_of(op.output), lambda x: scalars.reduce_precision(x, *widths))


@lowering(ELEMENTWISE)
def map_region(op: hlo.MapOp, new: hlo.MapOp, rewriter: Rewriter) -> Value:
    return mapped(new.operands, lowered_element(op.result), lambda *xs: apply_region(op.computation, xs, rewriter)[0])


def joined(pieces: list[Term]) -> Term:
    """The first piece gives the lowest bits."""
    width = pieces[0].width
    whole, *others = [piece.resized(IntegerType.get_signless(width * len(pieces))) for piece in pieces]
    for position, piece in enumerate(others, 1):
        whole |= piece << position * width
    return whole


def _to_bits(x: Term) -> Term:
    return joined([real(x).bits(), imag(x).bits()]) if is_complex(x) else x.bits() if x.is_float else x


def from_bits(bits: Term, element: Type) -> Term:
    """The element that the lowest bits make."""
    if isinstance(element, ComplexType):
        return from_parts(*[from_bits(half, element.element_type) for half in (bits, bits >> bit_width(element) // 2)])
    bits = bits.resized(IntegerType.get_signless(bit_width(element)))
    return bits.as_float(element) if isinstance(element, FloatType) else bits


@lowering(ELEMENTWISE)
def bitcast(op: hlo.BitcastConvertOp, new: hlo.BitcastConvertOp, rewriter: Rewriter) -> Value:
    """Between widths, the narrow side has one more dimension, in little-endian order."""
    source, element, shape = new.operand, lowered_element(op.result), sizes(new.operand)
    old_width, width = bit_width(element_of(source)), bit_width(element)
    if element is element_of(source):
        return source
    if width == old_width:
        return mapped([source], element, lambda x: from_bits(_to_bits(x), element))

    def piece(x: Term) -> Term:
        bits = _to_bits(x)
        return from_bits(bits >> scalars.from_index(loop_index(len(shape)) * width, bits.value.type), element)

    def whole(position: list[Term]) -> Term:
        pieces = [_to_bits(read(source, [*position, at])) for at in range(width // old_width)]
        return from_bits(joined(pieces), element)

    if width < old_width:
        return pointwise([(source, range(rank(source)))], [*shape, old_width // width], element, piece)
    return tabulated(shape[:-1], element, whole)
