"""Lowers each polynomial to its coefficients: one type becomes many."""

from dialect_arith import AddFOp, MulFOp, constant
from dialecta.ir import Context, F64Type, Type, Value
from dialecta.passmanager import ConversionPass
from dialecta.rewrite import (
    ConversionPatternRewriter,
    PatternGroup,
    TypeConverter,
    conversion,
    populate_function_conversions,
)
from polynomials.dialect import AddOp, ConstantOp, EvaluateOp, Poly, PolynomialType

PATTERNS = PatternGroup("lower-poly")
Groups = list[list[Value]]


def _converted(type: Type) -> list[Type]:
    return [F64Type.get()] * (PolynomialType(type).degree + 1) if PolynomialType.isinstance(type) else [type]


@conversion(PATTERNS, one_to_many=True)
def lower_constant(op: ConstantOp, operands: Groups, rewriter: ConversionPatternRewriter) -> Groups:
    return [[constant(F64Type.get(), coefficient) for coefficient in op.coefficients]]


@conversion(PATTERNS, one_to_many=True)
def lower_add(op: AddOp, operands: Groups, rewriter: ConversionPatternRewriter) -> Groups:
    return [[AddFOp(a, b).result for a, b in zip(*operands, strict=True)]]


@conversion(PATTERNS, one_to_many=True)
def lower_evaluate(op: EvaluateOp, operands: Groups, rewriter: ConversionPatternRewriter) -> Value:
    """By Horner's rule: (c2 * x + c1) * x + c0"""
    (*lower, total), (x,) = operands
    for coefficient in reversed(lower):
        total = AddFOp(MulFOp(total, x), coefficient).result
    return total


class LowerPoly(ConversionPass, name="lower-poly"):
    """Lower polynomials to arithmetic on their coefficients"""

    dependent_dialects = ("arith",)
    groups = (PATTERNS, populate_function_conversions)
    legal = ("arith",)
    illegal = (Poly,)

    def type_converter(self, context: Context) -> TypeConverter:
        converter = TypeConverter()
        converter.add_conversion(_converted)
        return converter
