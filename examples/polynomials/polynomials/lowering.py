"""Lowers each polynomial to its coefficients: one type becomes many."""

from dialect_arith import AddFOp, MulFOp, constant
from dialect_func import FuncOp, ReturnOp
from dialecta.ir import Context, F64Type, Operation, Type, Value
from dialecta.passmanager import Pass
from dialecta.rewrite import (
    ConversionPatternRewriter,
    ConversionTarget,
    PatternGroup,
    RewritePatternSet,
    TypeConverter,
    conversion,
    convert,
)
from polynomials.dialect import AddOp, ConstantOp, EvaluateOp, Poly, PolynomialType

PATTERNS = PatternGroup()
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


@conversion(PATTERNS, one_to_many=True)
def lower_function(op: FuncOp, operands: Groups, rewriter: ConversionPatternRewriter) -> bool:
    rewriter.convert_function_signature(op)
    return True


@conversion(PATTERNS, one_to_many=True)
def lower_return(op: ReturnOp, operands: Groups, rewriter: ConversionPatternRewriter) -> ReturnOp:
    return ReturnOp([value for group in operands for value in group])


class LowerPoly(Pass, name="lower-poly"):
    """Lower polynomials to arithmetic on their coefficients"""

    dependent_dialects = ("arith",)

    def initialize(self, context: Context) -> None:
        converter, patterns = TypeConverter(), RewritePatternSet()
        converter.add_conversion(_converted)
        patterns.extend(PATTERNS, converter)
        self._patterns, self._target = patterns.freeze(), ConversionTarget()
        self._target.add_illegal_dialect(Poly)
        self._target.add_legal_dialect("arith")
        self._target.add_dynamically_legal_op(FuncOp, lambda op: converter.is_signature_legal(op.type))
        self._target.add_dynamically_legal_op(ReturnOp, converter.is_legal)

    def run(self, op: Operation) -> None:
        convert(op, self._target, self._patterns)
