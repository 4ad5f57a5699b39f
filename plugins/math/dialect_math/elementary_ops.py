"""Powers, logarithms, and the circular, hyperbolic and error functions."""

from typing import Annotated, ClassVar

from dialect_math.dialect import FASTMATH, Float, FloatBinaryOp, FloatOp, FloatUnaryOp, FoldingUnaryOp
from dialect_math.evaluation import evaluate
from dialecta.dialects import ext
from dialecta.dialects.ext import Operand, Result
from dialecta.ir import FloatFormat, Type


class ElementaryOp(FoldingUnaryOp):
    """Folds with the C function that has the op's name."""

    folds_below_zero: ClassVar[bool] = True

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        if not self.folds_below_zero and format.is_negative(bits):
            return None
        return evaluate(self.OPERATION_NAME.removeprefix("math."), format, bits)


class AcosOp(ElementaryOp, name="acos"):
    """The inverse cosine."""


class AcoshOp(ElementaryOp, name="acosh"):
    """The inverse hyperbolic cosine."""


class AsinOp(ElementaryOp, name="asin"):
    """The inverse sine."""


class AsinhOp(ElementaryOp, name="asinh"):
    """The inverse hyperbolic sine."""


class AtanOp(ElementaryOp, name="atan"):
    """The inverse tangent."""


class AtanhOp(ElementaryOp, name="atanh"):
    """The inverse hyperbolic tangent."""


class CosOp(ElementaryOp, name="cos"):
    """The cosine."""


class CoshOp(ElementaryOp, name="cosh"):
    """The hyperbolic cosine."""


class SinOp(ElementaryOp, name="sin"):
    """The sine."""


class SinhOp(ElementaryOp, name="sinh"):
    """The hyperbolic sine."""


class TanOp(ElementaryOp, name="tan"):
    """The tangent."""


class TanhOp(ElementaryOp, name="tanh"):
    """The hyperbolic tangent."""


class ErfOp(ElementaryOp, name="erf"):
    """The error function."""


class ErfcOp(ElementaryOp, name="erfc"):
    """1 - erf(x)"""


class ExpOp(ElementaryOp, name="exp"):
    """e to the power x."""


class Exp2Op(ElementaryOp, name="exp2"):
    """2 to the power x."""


class ExpM1Op(ElementaryOp, name="expm1"):
    """exp(x) - 1"""


class LogOp(ElementaryOp, name="log"):
    """The natural logarithm."""

    folds_below_zero = False


class Log2Op(ElementaryOp, name="log2"):
    """The logarithm to base 2."""

    folds_below_zero = False


class Log10Op(ElementaryOp, name="log10"):
    """The logarithm to base 10."""

    folds_below_zero = False


class Log1pOp(ElementaryOp, name="log1p"):
    """log(1 + x)"""

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        is_outside = format.is_negative(bits) and not format.to_float(bits) >= -1
        return None if is_outside else super().compute(format, bits)


class SqrtOp(ElementaryOp, name="sqrt"):
    """The square root."""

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
    """The angle of the point (rhs, lhs)."""

    def compute(self, format: FloatFormat, a: int, b: int) -> int | None:
        return evaluate("atan2", format, a, b)


class PowFOp(FloatBinaryOp, name="powf"):
    """A float to the power of a float."""

    def compute(self, format: FloatFormat, a: int, b: int) -> int | None:
        # C's answer may depend on whether a NaN signals, and the call would make it quiet.
        is_signalling = any(format.is_nan(bits) and format.quiet(bits) != bits for bits in (a, b))
        return None if is_signalling else evaluate("pow", format, a, b)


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
