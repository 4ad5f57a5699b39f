"""Signs, rounding and classification of floats; clamping and fused multiplication."""

from collections.abc import Callable
from typing import Annotated

from dialect_arith import float_of, scalar_or_splat
from dialect_arith.float_ops import format_of
from dialect_math.dialect import FASTMATH, Float, FloatBinaryOp, FloatOp, FoldingUnaryOp
from dialect_math.evaluation import is_native
from dialecta.dialects import ext
from dialecta.dialects.ext import Folded, Operand, Result
from dialecta.ir import FloatFormat, Type


def _with_sign(format: FloatFormat, bits: int, is_negative: bool) -> int:
    return bits if format.is_negative(bits) == is_negative else format.negate(bits)


class AbsFOp(FoldingUnaryOp, name="absf"):
    """The absolute value of a float."""

    def compute(self, format: FloatFormat, bits: int) -> int:
        return _with_sign(format, bits, False)


class CopySignOp(FloatBinaryOp, name="copysign"):
    """The magnitude of lhs, with the sign of rhs."""

    def compute(self, format: FloatFormat, a: int, b: int) -> int:
        return _with_sign(format, a, format.is_negative(b))


def _to_integer(format: FloatFormat, bits: int, divide: Callable[[int, int], int]) -> int | None:
    """Rounds as `divide` does, if the format has that integer. A zero keeps the sign."""
    if not format.is_finite(bits):
        return format.quiet(bits) if format.is_nan(bits) else bits
    whole = divide(*format.ratio(bits))
    rounded, is_exact = format.round(whole)
    return None if not is_exact else rounded if whole else format.zero(format.is_negative(bits))


def _nearest_even(numerator: int, denominator: int) -> int:
    whole, rest = divmod(numerator, denominator)
    return whole + (2 * rest + whole % 2 > denominator)


def _nearest_away(numerator: int, denominator: int) -> int:
    return ext.divide_toward_zero(2 * numerator + (denominator if numerator > 0 else -denominator), 2 * denominator)


class CeilOp(FoldingUnaryOp, name="ceil"):
    """Rounds up to an integer."""

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        return _to_integer(format, bits, lambda a, b: -(-a // b))


class FloorOp(FoldingUnaryOp, name="floor"):
    """Rounds down to an integer."""

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        return _to_integer(format, bits, lambda a, b: a // b)


class RoundEvenOp(FoldingUnaryOp, name="roundeven"):
    """Rounds to the nearest integer, and a tie to the even one."""

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        return _to_integer(format, bits, _nearest_even)


class RoundOp(FoldingUnaryOp, name="round"):
    """Rounds to the nearest integer, and a tie away from zero."""

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        return _to_integer(format, bits, _nearest_away) if is_native(format) else None


class TruncOp(FoldingUnaryOp, name="trunc"):
    """Rounds toward zero to an integer."""

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        return _to_integer(format, bits, ext.divide_toward_zero) if is_native(format) else None


Outcome = Annotated[
    Type,
    ext.bool_like,
    ext.TypeFrom("operand", ext.with_i1_elements, "result type has i1 element type and same shape as operands"),
]


class ClassificationOp(FloatOp, format="$operand attr-dict `:` type($operand)"):
    """A subclass gives the `test` of bits."""

    operand: Operand[Annotated[Type, ext.float_like]]
    result: Result[Outcome] = ext.result(infer_type=True)

    def test(self, format: FloatFormat, bits: int) -> bool:
        raise NotImplementedError

    def fold(self) -> Folded:
        known = float_of(self.operand.constant)
        return (
            None if known is None else scalar_or_splat(self.result.type, self.test(format_of(self.operand), known.bits))
        )


class IsFiniteOp(ClassificationOp, name="isfinite"):
    """Whether a float is neither infinite nor NaN."""

    def test(self, format: FloatFormat, bits: int) -> bool:
        return format.is_finite(bits)


class IsInfOp(ClassificationOp, name="isinf"):
    """Whether a float is infinite."""

    def test(self, format: FloatFormat, bits: int) -> bool:
        return format.is_infinite(bits)


class IsNaNOp(ClassificationOp, name="isnan"):
    """Whether a float is NaN."""

    def test(self, format: FloatFormat, bits: int) -> bool:
        return format.is_nan(bits)


class IsNormalOp(ClassificationOp, name="isnormal"):
    """Whether a float is finite, and neither zero nor subnormal."""

    def test(self, format: FloatFormat, bits: int) -> bool:
        return format.is_finite(bits) and format.decompose(bits)[0].bit_length() == format.precision


class FmaOp(FloatOp, name="fma", format=f"$a `,` $b `,` $c {FASTMATH} attr-dict `:` type($result)"):
    """a * b + c, rounded once."""

    a: Operand[Float]
    b: Operand[Float]
    c: Operand[Float]
    result: Result[Float] = ext.result(infer_type=True)


class ClampFOp(
    FloatOp, name="clampf", format=f"$value `to` ` ` `[` $min `,` $max `]` {FASTMATH} attr-dict `:` type($result)"
):
    """The value, or the bound that it lies beyond."""

    value: Operand[Float]
    min: Operand[Float]
    max: Operand[Float]
    result: Result[Float] = ext.result(infer_type=True)
