"""Functions of integers."""

from dialect_arith import fold_elementwise, int_of
from dialect_arith.integer_ops import Int
from dialect_math.dialect import MathOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Folded, Operand, Result
from dialecta.ir import IntegerAttr

_MAX_POWER_WIDTH = 1024  # the time for a power grows with the cube of the width


class IntUnaryOp(MathOp, format="$operand attr-dict `:` type($result)"):
    """A subclass gives `compute` for constants."""

    operand: Operand[Int]
    result: Result[Int] = ext.result(infer_type=True)

    def compute(self, a: IntegerAttr) -> int:
        raise NotImplementedError

    def fold(self) -> Folded:
        return fold_elementwise(self.result.type, self.compute, self.operand.constant)


class AbsIOp(IntUnaryOp, name="absi"):
    """The absolute value of a signed integer."""

    def compute(self, a: IntegerAttr) -> int:
        return abs(a.signed)


class CountLeadingZerosOp(IntUnaryOp, name="ctlz"):
    """How many zeros stand above the highest set bit."""

    def compute(self, a: IntegerAttr) -> int:
        return a.width - a.unsigned.bit_length()


class CountTrailingZerosOp(IntUnaryOp, name="cttz"):
    """How many zeros stand below the lowest set bit."""

    def compute(self, a: IntegerAttr) -> int:
        return (a.signed & -a.signed).bit_length() - 1 if a.signed else a.width


class CtPopOp(IntUnaryOp, name="ctpop"):
    """How many bits are set."""

    def compute(self, a: IntegerAttr) -> int:
        return a.unsigned.bit_count()


def _power(base: IntegerAttr, exponent: IntegerAttr) -> int | None:
    if exponent.signed < 0 and abs(base.signed) != 1:
        return 0 if base.signed else None
    if base.width > _MAX_POWER_WIDTH:
        return None
    return pow(base.signed, abs(exponent.signed), 1 << base.width)


class IPowIOp(MathOp, name="ipowi", format="$lhs `,` $rhs attr-dict `:` type($result)"):
    """A signed integer to the power of another, rounded toward zero."""

    lhs: Operand[Int]
    rhs: Operand[Int]
    result: Result[Int] = ext.result(infer_type=True)

    def is_speculatable(self) -> bool:
        """0 to a negative power is a division by zero."""
        exponent = int_of(self.rhs.constant)
        return bool(int_of(self.lhs.constant)) or (exponent is not None and exponent >= 0)

    def fold(self) -> Folded:
        return fold_elementwise(self.result.type, _power, self.lhs.constant, self.rhs.constant)
