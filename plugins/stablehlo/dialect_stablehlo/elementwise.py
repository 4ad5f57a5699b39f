"""Ops that work on each element by itself."""

import re
from collections.abc import Sequence
from typing import Annotated

from dialect_stablehlo.attributes import ComparisonDirectionAttr, ComparisonTypeAttr, ResultAccuracyAttr
from dialect_stablehlo.base import SIGNATURE, PureOp, one_type, parse_types_or_signature, reported
from dialect_stablehlo.constraints import (
    AnyTensor,
    BoolTensor,
    FloatTensor,
    Takes,
    Tensor,
    UnquantizedTensor,
    boolean,
    complex_,
    f32_or_f64,
    floating,
    integer,
    per_axis,
    quantized,
    signed,
    tensor_of,
)
from dialect_stablehlo.quantization import check_sum
from dialect_stablehlo.shapes import (
    Dim,
    bit_width,
    check_shape,
    common_shape,
    element_of,
    elements_fit,
    expressed,
    is_quantized,
    real_part,
    require,
    shape_of,
    shapes_fit,
    tensor,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Commutative, Operand, OpParser, OpPrinter, Result
from dialecta.ir import ComplexType, IntegerAttr, IntegerType, Operation, RankedTensorType, ShapedType, Type

_Quantized = Annotated[RankedTensorType, tensor_of(quantized | per_axis)]
FLOATS = Takes(floating | quantized)
INEXACT = Takes(floating | complex_ | quantized)
INTEGERS = Takes(integer)
BITS = Takes(boolean | integer)
NUMBERS = Takes(integer | floating | complex_ | quantized)
SIGNED = Takes(signed | floating | complex_ | quantized)


class ElementwiseOp(PureOp):
    """The operands have one shape and one element type. The result has that shape."""

    def result_element(self, element: Type) -> Type:
        return element

    def takes_together(self, element: Type, other: Type) -> bool:
        return elements_fit(element, other)

    def infer_result_types(self) -> Sequence[Type]:
        first, *others = types = self.operands.types
        element = self.result_element(element_of(first))
        if all(other is first for other in others):
            return [ShapedType(first).with_element_type(element)]
        problem = f"'{self.OPERATION_NAME}' op requires compatible types for all operands and results"
        require(all(self.takes_together(element_of(first), element_of(other)) for other in others), problem)
        return [tensor(common_shape(types, problem), element)]


class UnaryOp(ElementwiseOp, format="$operand" + one_type("operand")):
    """The base of the elementwise ops with one operand."""

    operand: Operand[Tensor]
    result: Result[Tensor] = ext.result(infer_type=True)


class BinaryOp(ElementwiseOp, format="$lhs `,` $rhs" + one_type("lhs", "rhs")):
    """The base of the elementwise ops with two operands."""

    lhs: Operand[Tensor]
    rhs: Operand[Tensor]
    result: Result[Tensor] = ext.result(infer_type=True)


class ApproximatedOp(UnaryOp, traits=[INEXACT]):
    result_accuracy: Attr[ResultAccuracyAttr] = ext.attribute(
        default=lambda context: ResultAccuracyAttr.get(mode="DEFAULT", context=context), stored=False
    )


class RealValuedOp(UnaryOp):
    def result_element(self, element: Type) -> Type:
        return real_part(element)


class AbsOp(RealValuedOp, name="abs", traits=[SIGNED]):
    """The absolute value, or the modulus."""


class RealOp(RealValuedOp, name="real", traits=[Takes(floating | complex_)]):
    """The real part."""


class ImagOp(RealValuedOp, name="imag", traits=[Takes(floating | complex_)]):
    """The imaginary part."""


class CbrtOp(ApproximatedOp, name="cbrt"):
    """The cube root."""


class CosineOp(ApproximatedOp, name="cosine"):
    """The cosine."""


class ExpOp(ApproximatedOp, name="exponential"):
    """eˣ"""


class Expm1Op(ApproximatedOp, name="exponential_minus_one"):
    """eˣ − 1"""


class LogOp(ApproximatedOp, name="log"):
    """The natural logarithm."""


class Log1pOp(ApproximatedOp, name="log_plus_one"):
    """log(1 + x)"""


class LogisticOp(ApproximatedOp, name="logistic"):
    """1 / (1 + e⁻ˣ)"""


class RsqrtOp(ApproximatedOp, name="rsqrt"):
    """1 / √x"""


class SineOp(ApproximatedOp, name="sine"):
    """The sine."""


class SqrtOp(ApproximatedOp, name="sqrt"):
    """The square root."""


class TanOp(ApproximatedOp, name="tan"):
    """The tangent."""


class TanhOp(ApproximatedOp, name="tanh"):
    """The hyperbolic tangent."""


class CeilOp(UnaryOp, name="ceil", traits=[FLOATS]):
    """Rounds up."""


class FloorOp(UnaryOp, name="floor", traits=[FLOATS]):
    """Rounds down."""


class RoundOp(UnaryOp, name="round_nearest_afz", traits=[FLOATS]):
    """Rounds to the nearest integer, and ties away from zero."""


class RoundNearestEvenOp(UnaryOp, name="round_nearest_even", traits=[FLOATS]):
    """Rounds to the nearest integer, and ties to the even one."""


class ClzOp(UnaryOp, name="count_leading_zeros", traits=[INTEGERS]):
    """Counts the zero bits above the highest one."""


class PopulationCountOp(UnaryOp, name="popcnt", traits=[INTEGERS]):
    """Counts the bits that are set."""


class NegOp(UnaryOp, name="negate", traits=[NUMBERS]):
    """−x"""


class NotOp(UnaryOp, name="not", traits=[BITS]):
    """Flips every bit."""


class SignOp(UnaryOp, name="sign", traits=[SIGNED]):
    """x / |x|, with zeros and NaNs kept."""


class AddOp(BinaryOp, name="add", traits=[Commutative]):
    """The sum; for booleans, or."""

    lhs: Operand[AnyTensor]
    rhs: Operand[AnyTensor]
    result: Result[AnyTensor] = ext.result(infer_type=True)

    def takes_together(self, element: Type, other: Type) -> bool:
        return element is other or (is_quantized(element) and is_quantized(other))

    @reported
    def verify_signature(self) -> None:
        check_sum(element_of(self.lhs), element_of(self.rhs), element_of(self.result))


class MulOp(BinaryOp, name="multiply", traits=[Commutative]):
    """The product; for booleans, and."""


class MaxOp(BinaryOp, name="maximum", traits=[Commutative]):
    """The greater operand, or NaN if either is."""


class MinOp(BinaryOp, name="minimum", traits=[Commutative]):
    """The lesser operand, or NaN if either is."""


class SubtractOp(BinaryOp, name="subtract", traits=[NUMBERS]):
    """The difference."""


class DivOp(BinaryOp, name="divide", traits=[NUMBERS]):
    """The quotient. That of integers is rounded toward zero."""


class RemOp(BinaryOp, name="remainder", traits=[NUMBERS]):
    """The remainder, with the sign of the dividend."""


class PowOp(BinaryOp, name="power", traits=[NUMBERS]):
    """`lhs` to the power of `rhs`."""


class Atan2Op(BinaryOp, name="atan2", traits=[INEXACT]):
    """The angle of the point (`rhs`, `lhs`)."""


class AndOp(BinaryOp, name="and", traits=[BITS, Commutative]):
    """Bitwise and."""


class OrOp(BinaryOp, name="or", traits=[BITS, Commutative]):
    """Bitwise or."""


class XorOp(BinaryOp, name="xor", traits=[BITS, Commutative]):
    """Bitwise exclusive or."""


class ShiftLeftOp(BinaryOp, name="shift_left", traits=[INTEGERS]):
    """Shifts left."""


class ShiftRightArithmeticOp(BinaryOp, name="shift_right_arithmetic", traits=[INTEGERS]):
    """Shifts right, and fills with the sign bit."""


class ShiftRightLogicalOp(BinaryOp, name="shift_right_logical", traits=[INTEGERS]):
    """Shifts right, and fills with zeros."""


class IsFiniteOp(ElementwiseOp, name="is_finite", format="$x" + SIGNATURE):
    """Whether an element is neither infinite nor NaN."""

    x: Operand[FloatTensor]
    y: Result[BoolTensor] = ext.result(infer_type=True)

    def result_element(self, element: Type) -> Type:
        return IntegerType.get_signless(1, element.context)


class CompareOp(
    ElementwiseOp, name="compare", format="$comparison_direction `,` $lhs `,` $rhs (`,` $compare_type^)?" + SIGNATURE
):
    """Compares elements."""

    lhs: Operand[Tensor]
    rhs: Operand[Tensor]
    comparison_direction: Attr[Annotated[ComparisonDirectionAttr, ComparisonDirectionAttr.bare()]]
    compare_type: Attr[Annotated[ComparisonTypeAttr, ComparisonTypeAttr.bare()] | None] = ext.attribute(default=None)
    result: Result[BoolTensor] = ext.result(infer_type=True)

    def result_element(self, element: Type) -> Type:
        return IntegerType.get_signless(1, element.context)


def _parts_type(type: Type) -> Type | None:
    if isinstance(type, ShapedType) and isinstance(type.element_type, ComplexType):
        return type.with_element_type(type.element_type.element_type)
    return None


class ComplexTypes(ext.Directive):
    """The result's type, where the operands' follow from it."""

    @staticmethod
    def parse(parser: OpParser) -> tuple[Type, ...]:
        start = parser.position
        types, is_signature = parse_types_or_signature(parser, 2)
        if is_signature:
            return tuple(types)
        part = _parts_type(types[0])
        if part is None or len(types) > 1:
            raise parser.error("expected tensor with complex element type", start)
        return part, part, types[0]

    @staticmethod
    def print(printer: OpPrinter, op: Operation, lhs: Type, rhs: Type, result: Type) -> None:
        if lhs == rhs == _parts_type(result):
            printer.print(result)
        else:
            printer.print_functional_type(op)


class ComplexOp(
    BinaryOp,
    name="complex",
    traits=[Takes(f32_or_f64)],
    format="$lhs `,` $rhs attr-dict `:` custom<ComplexTypes>(type($lhs), type($rhs), type($result))",
    directives=[ComplexTypes],
):
    """Makes complex numbers from real and imaginary parts."""

    def result_element(self, element: Type) -> Type:
        return ComplexType.get(element)


class UniformDequantizeOp(UnaryOp, name="uniform_dequantize"):
    """The floats that quantized elements stand for."""

    operand: Operand[_Quantized]

    def result_element(self, element: Type) -> Type:
        return expressed(element)


class _Conversion(PureOp, traits=[ext.SameOperandsAndResultShape], format="$operand" + one_type("operand")):
    pass


class ConvertOp(_Conversion, name="convert"):
    """Converts each element to another type."""

    result: Result[UnquantizedTensor]
    operand: Operand[UnquantizedTensor]


class UniformQuantizeOp(_Conversion, name="uniform_quantize"):
    """Quantizes floats, or quantizes again with other parameters."""

    result: Result[_Quantized]
    operand: Operand[Annotated[RankedTensorType, tensor_of(floating | quantized | per_axis)]]

    def verify_signature(self) -> None:
        given, made = expressed(element_of(self.operand)), expressed(element_of(self.result))
        if given is not made:
            raise self.error(f"Expressed type of result expected to be '{given}', but got '{made}'")


class BitcastConvertOp(PureOp, name="bitcast_convert", format="$operand" + SIGNATURE):
    """Reads the same bits as another type. A last dimension holds the parts of a wider element."""

    result: Result[AnyTensor]
    operand: Operand[AnyTensor]

    @reported
    def verify_signature(self) -> None:
        narrow, wide = sorted([self.operand.type, self.result.type], key=lambda type: bit_width(type.element_type))
        require(
            isinstance(narrow.element_type, ComplexType) == isinstance(wide.element_type, ComplexType),
            f"cannot convert between real and complex types, but got: '{self.operand.type}' and '{self.result.type}'",
        )
        parts, rest = divmod(bit_width(wide.element_type), bit_width(narrow.element_type))
        require(not rest, f"requires compatible bit widths. Got: '{self.operand.type}' and '{self.result.type}'")
        check_shape("the narrower type", shape_of(wide) + [Dim(parts)] * (parts > 1), narrow)


class SelectTypes(ext.Directive):
    """The types of the predicate and of the rest, where the rest have one type."""

    @staticmethod
    def parse(parser: OpParser) -> tuple[Type, ...]:
        start = parser.position
        types, is_signature = parse_types_or_signature(parser, 3)
        if not is_signature and len(types) != 2:
            raise parser.error("expected functional type or list of two types", start)
        return tuple(types) if is_signature else (types[0], *[types[1]] * 3)

    @staticmethod
    def print(printer: OpPrinter, op: Operation, pred: Type, on_true: Type, on_false: Type, result: Type) -> None:
        if on_true == on_false == result:
            printer.print_types([pred, result])
        else:
            printer.print_functional_type(op)


class SelectOp(
    PureOp,
    name="select",
    format="""$pred `,` $on_true `,` $on_false attr-dict `:`
        custom<SelectTypes>(type($pred), type($on_true), type($on_false), type($result))""",
    directives=[SelectTypes],
):
    """Takes each element from one of two tensors. The predicate may be a scalar."""

    pred: Operand[BoolTensor]
    on_true: Operand[Tensor]
    on_false: Operand[Tensor]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        problem = "requires compatible types for non-predicate operands"
        require(elements_fit(element_of(self.on_true), element_of(self.on_false)), problem)
        shape, pred = common_shape([self.on_true, self.on_false], problem), shape_of(self.pred)
        require(not pred or shapes_fit(pred, shape_of(self.on_true)), "requires the same shape for all operands")
        return [tensor(shape, element_of(self.on_true))]


class ClampOp(PureOp, name="clamp", format="$min `,` $operand `,` $max" + one_type("min", "operand", "max")):
    """Keeps each element between two limits, which may be scalars."""

    min: Operand[Tensor]
    operand: Operand[Tensor]
    max: Operand[Tensor]
    result: Result[Tensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        for name, limit in (("min", self.min), ("max", self.max)):
            require(
                elements_fit(element_of(limit), element_of(self.operand)),
                "requires compatible element types for all operands and results",
            )
            require(
                not shape_of(limit) or shapes_fit(shape_of(limit), shape_of(self.operand)),
                f"{name} shape is not scalar and is not compatible to operand shape",
            )
        return [self.operand.type]


class FloatFormat(ext.Directive):
    """`e5m10`"""

    @staticmethod
    def parse(parser: OpParser) -> tuple[int, int]:
        start, keyword = parser.position, parser.parse_keyword()
        match = re.fullmatch(r"e([0-9]{1,9})m([0-9]{1,9})", keyword)
        if match is None:
            raise parser.error(f"expected exponent mantissa in format e#m#, saw {keyword}", start)
        return int(match[1]), int(match[2])

    @staticmethod
    def print(printer: OpPrinter, op: Operation, exponent: IntegerAttr, mantissa: IntegerAttr) -> None:
        printer.write(f"e{exponent.value}m{mantissa.value}")


class ReducePrecisionOp(
    ElementwiseOp,
    name="reduce_precision",
    format="$operand `,` `format` `=` custom<FloatFormat>($exponent_bits, $mantissa_bits)"
    + one_type("operand", result="output"),
    directives=[FloatFormat],
):
    """Rounds to a narrower float format, and keeps the type."""

    operand: Operand[FloatTensor]
    exponent_bits: Attr[Annotated[ext.I32Attr, ext.at_least(1)]]
    mantissa_bits: Attr[Annotated[ext.I32Attr, ext.at_least(0)]]
    output: Result[FloatTensor] = ext.result(infer_type=True)
