"""Powers, logarithms, and the circular, hyperbolic and error functions."""

import math
from typing import Annotated, ClassVar

from dialect_math import evaluation
from dialect_math.dialect import FASTMATH, Float, FloatBinaryOp, FloatOp, FloatUnaryOp, FoldingUnaryOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Operand, Result
from dialecta.ir import FloatFormat, Type


class ElementaryOp(FoldingUnaryOp):
    """A subclass gives the `function` of doubles."""

    function: ClassVar[evaluation.Function]
    folds_below_zero: ClassVar[bool] = True

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        if not self.folds_below_zero and format.is_negative(bits):
            return None
        return evaluation.evaluate(type(self).function, format, bits)


class AcosOp(ElementaryOp, name="acos"):
    """The inverse cosine."""

    function = math.acos


class AcoshOp(ElementaryOp, name="acosh"):
    """The inverse hyperbolic cosine."""

    function = math.acosh


class AsinOp(ElementaryOp, name="asin"):
    """The inverse sine."""

    function = math.asin


class AsinhOp(ElementaryOp, name="asinh"):
    """The inverse hyperbolic sine."""

    function = math.asinh


class AtanOp(ElementaryOp, name="atan"):
    """The inverse tangent."""

    function = math.atan


class AtanhOp(ElementaryOp, name="atanh"):
    """The inverse hyperbolic tangent."""

    function = evaluation.atanh


class CosOp(ElementaryOp, name="cos"):
    """The cosine."""

    function = math.cos


class CoshOp(ElementaryOp, name="cosh"):
    """The hyperbolic cosine."""

    function = math.cosh


class SinOp(ElementaryOp, name="sin"):
    """The sine."""

    function = math.sin


class SinhOp(ElementaryOp, name="sinh"):
    """The hyperbolic sine."""

    function = evaluation.sinh


class TanOp(ElementaryOp, name="tan"):
    """The tangent."""

    function = math.tan


class TanhOp(ElementaryOp, name="tanh"):
    """The hyperbolic tangent."""

    function = math.tanh


class ErfOp(ElementaryOp, name="erf"):
    """The error function."""

    function = math.erf


class ErfcOp(ElementaryOp, name="erfc"):
    """1 - erf(x)"""

    function = math.erfc


class ExpOp(ElementaryOp, name="exp"):
    """e to the power x."""

    function = math.exp


class Exp2Op(ElementaryOp, name="exp2"):
    """2 to the power x."""

    function = math.exp2


class ExpM1Op(ElementaryOp, name="expm1"):
    """exp(x) - 1"""

    function = math.expm1


class LogOp(ElementaryOp, name="log"):
    """The natural logarithm."""

    function = evaluation.with_pole(math.log, 0)
    folds_below_zero = False


class Log2Op(ElementaryOp, name="log2"):
    """The logarithm to base 2."""

    function = evaluation.with_pole(math.log2, 0)
    folds_below_zero = False


class Log10Op(ElementaryOp, name="log10"):
    """The logarithm to base 10."""

    function = evaluation.with_pole(math.log10, 0)
    folds_below_zero = False


class Log1pOp(ElementaryOp, name="log1p"):
    """log(1 + x)"""

    function = evaluation.with_pole(math.log1p, -1)

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        is_outside = format.is_negative(bits) and not format.to_float(bits) >= -1
        return None if is_outside else super().compute(format, bits)


class SqrtOp(ElementaryOp, name="sqrt"):
    """The square root."""

    function = math.sqrt
    folds_below_zero = False


class RsqrtOp(FloatUnaryOp, name="rsqrt"):
    """1 / sqrt(x)"""


class CbrtOp(FloatUnaryOp, name="cbrt"):
    """The cube root."""


class SincosOp(
    FloatOp,
    name="sincos",
    traits=[ext.SameOperandsAndResultShape],
    format=f"$operand {FASTMATH} attr-dict `:` type($operand)",
):
    """The sine and the cosine."""

    operand: Operand[Float]
    sin: Result[Float] = ext.result(infer_type=True)
    cos: Result[Float] = ext.result(infer_type=True)


class Atan2Op(FloatBinaryOp, name="atan2"):
    """The angle of the point (rhs, lhs). The origin has none, and folds to NaN."""

    def compute(self, format: FloatFormat, a: int, b: int) -> int | None:
        is_origin = format.is_zero(a) and format.is_zero(b)
        if is_origin and format.is_nan(format.nan()):
            return format.nan()
        return evaluation.evaluate(math.atan2, format, a, b)


class PowFOp(FloatBinaryOp, name="powf"):
    """A float to the power of a float."""

    def compute(self, format: FloatFormat, a: int, b: int) -> int | None:
        return evaluation.evaluate(evaluation.power, format, a, b)


class FPowIOp(
    FloatOp,
    name="fpowi",
    traits=[ext.SameOperandsAndResultShape],
    format=f"$lhs `,` $rhs {FASTMATH} attr-dict `:` type($lhs) `,` type($rhs)",
):
    """A float to the power of a signed integer."""

    lhs: Operand[Float]
    rhs: Operand[Annotated[Type, ext.signless_int_like]]
    result: Result[Float] = ext.result(infer_type=True)
