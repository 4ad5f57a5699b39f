"""Floating-point arithmetic."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar

from dialect_arith.dialect import FastMathFlagsAttr
from dialect_arith.enums import FastMathFlags
from dialect_arith.folding import float_of, fold_elementwise
from dialect_arith.integer_ops import ArithOp
from dialecta.dialects import ext
from dialecta.dialects.ext import AlwaysSpeculatable, Attr, Commutative, Folded, Operand, Result, Same
from dialecta.ir import FloatFormat, FloatType, Type, Value, element_type_or_self

Float = Annotated[Type, ext.float_like, Same("T")]


def format_of(value: Value) -> FloatFormat:
    return FloatType(element_type_or_self(value.type)).format


class NegFOp(
    ArithOp,
    name="negf",
    traits=[AlwaysSpeculatable],
    format="$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)",
):
    """Flips the sign."""

    operand: Operand[Float]
    fastmath: Attr[FastMathFlagsAttr] = ext.attribute(default=FastMathFlags.none)
    result: Result[Float] = ext.result(infer_type=True)

    def fold(self) -> Folded:
        x = self.operand
        if isinstance(inner := x.owner, NegFOp):
            return inner.operand
        if x.constant is None:
            return None
        format = format_of(x)
        return fold_elementwise(x.type, lambda a: None if format.is_scale else format.negate(a.bits), x.constant)


class FloatBinaryOp(
    ArithOp, traits=[AlwaysSpeculatable], format="$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
):
    """A subclass gives `compute` on bits, and says which right operand leaves the left one as it is."""

    lhs: Operand[Float]
    rhs: Operand[Float]
    fastmath: Attr[FastMathFlagsAttr] = ext.attribute(default=FastMathFlags.none)
    result: Result[Float] = ext.result(infer_type=True)

    compute: ClassVar[Any]  # a function of the format and the bits of both operands

    @staticmethod
    def is_neutral(format: FloatFormat, bits: int) -> bool:
        return False

    def fold(self) -> Folded:
        x, y = self.lhs, self.rhs
        if x.constant is None and y.constant is None:
            return None
        format, right, compute = format_of(x), float_of(y.constant), self.compute
        if right is not None and self.is_neutral(format, right.bits):
            return x
        return fold_elementwise(x.type, lambda a, b: compute(format, a.bits, b.bits), x.constant, y.constant)


def _is_one(format: FloatFormat, bits: int) -> bool:
    return bits == format.from_float(1.0)


class AddFOp(FloatBinaryOp, name="addf", traits=[Commutative]):
    """Floating-point addition."""

    compute = staticmethod(FloatFormat.add)
    is_neutral = staticmethod(lambda format, bits: format.is_zero(bits) and format.is_negative(bits))


class SubFOp(FloatBinaryOp, name="subf"):
    """Floating-point subtraction."""

    compute = staticmethod(FloatFormat.subtract)
    is_neutral = staticmethod(lambda format, bits: format.is_zero(bits) and not format.is_negative(bits))


class MulFOp(FloatBinaryOp, name="mulf", traits=[Commutative]):
    """Floating-point multiplication."""

    compute = staticmethod(FloatFormat.multiply)
    is_neutral = staticmethod(_is_one)

    def fold(self) -> Folded:
        """x * 0 → 0, where NaNs and the sign of zero do not count"""
        factor = float_of(self.rhs.constant)
        if factor is not None and format_of(self.rhs).is_zero(factor.bits):
            if FastMathFlags.nnan | FastMathFlags.nsz in FastMathFlagsAttr(self.fastmath).value:
                return self.rhs
        return super().fold()


class DivFOp(FloatBinaryOp, name="divf"):
    """Floating-point division."""

    compute = staticmethod(FloatFormat.divide)
    is_neutral = staticmethod(_is_one)


class RemFOp(FloatBinaryOp, name="remf"):
    """The remainder of floating-point division, with the sign of the dividend."""

    compute = staticmethod(FloatFormat.remainder)


def _ordered(format: FloatFormat, a: int, b: int) -> list[int]:
    """Two numbers, least first. Negative zero is less than zero."""
    order = format.compare(a, b) or format.is_negative(b) - format.is_negative(a)
    return [b, a] if order > 0 else [a, b]


def _extremum(pick: int, *, keeps_nan: bool) -> Callable[[FloatFormat, int, int], int]:
    def compute(format: FloatFormat, a: int, b: int) -> int:
        nans = [bits for bits in (a, b) if format.is_nan(bits)]
        if not nans:
            return _ordered(format, a, b)[pick]
        signaling = [bits for bits in nans if format.quiet(bits) != bits]
        return format.quiet(nans[0] if keeps_nan else signaling[0]) if keeps_nan or signaling else b if a in nans else a

    return compute


class FloatExtremumOp(FloatBinaryOp, traits=[Commutative]):
    def fold(self) -> Folded:
        return self.rhs if self.lhs is self.rhs else super().fold()


class MaximumFOp(FloatExtremumOp, name="maximumf"):
    """The greater of two floats, or NaN if either is."""

    compute = staticmethod(_extremum(1, keeps_nan=True))
    is_neutral = staticmethod(lambda format, bits: format.is_infinite(bits) and format.is_negative(bits))


class MinimumFOp(FloatExtremumOp, name="minimumf"):
    """The lesser of two floats, or NaN if either is."""

    compute = staticmethod(_extremum(0, keeps_nan=True))
    is_neutral = staticmethod(lambda format, bits: format.is_infinite(bits) and not format.is_negative(bits))


class MaxNumFOp(FloatExtremumOp, name="maxnumf"):
    """The greater of two floats, or the other if one is NaN."""

    compute = staticmethod(_extremum(1, keeps_nan=False))
    is_neutral = staticmethod(lambda format, bits: format.is_nan(bits))


class MinNumFOp(FloatExtremumOp, name="minnumf"):
    """The lesser of two floats, or the other if one is NaN."""

    compute = staticmethod(_extremum(0, keeps_nan=False))
    is_neutral = staticmethod(lambda format, bits: format.is_nan(bits))
