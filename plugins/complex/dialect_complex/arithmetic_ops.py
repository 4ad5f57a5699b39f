"""Arithmetic, comparisons and elementary functions. An identity of exact numbers folds only where flags allow it."""

from typing import Annotated

from dialect_arith import FastMathFlags, FastMathFlagsAttr
from dialect_complex.part_ops import FASTMATH, ComplexOp, UnaryOp, of_floats
from dialecta.dialects import ext
from dialecta.dialects.ext import I1, Attr, Folded, Operand, Result, Same
from dialecta.ir import ArrayAttr, ComplexType, FloatAttr, FloatType, IntegerType, Value

Number = Annotated[ComplexType, of_floats, Same("T")]


_REGROUPING = FastMathFlags.reassoc | FastMathFlags.nsz
_PLAIN_NUMBERS = FastMathFlags.nnan | FastMathFlags.ninf | FastMathFlags.nsz


def _allow(needed: FastMathFlags, *ops: "BinaryOp | UnaryOp") -> bool:
    return all(needed in FastMathFlagsAttr(op.fastmath).value for op in ops)


def _is_constant(value: Value, real: float, imaginary: float, *, signs_count: bool) -> bool:
    """Whether the value is that constant. Unless `signs_count`, 0 and -0 are the same."""
    parts = value.constant
    if not isinstance(parts, ArrayAttr):
        return False
    format = FloatType(ComplexType(value.type).element_type).format
    pairs = zip([FloatAttr(part).bits for part in parts], map(format.from_float, (real, imaginary)), strict=True)
    return all(a == b if signs_count else format.compare(a, b) == 0 for a, b in pairs)


class BinaryOp(ComplexOp, traits=[ext.Elementwise], format=f"$lhs `,` $rhs {FASTMATH} attr-dict `:` type($result)"):
    lhs: Operand[Number]
    rhs: Operand[Number]
    fastmath: Attr[FastMathFlagsAttr] = ext.attribute(default=FastMathFlags.none)
    result: Result[Number] = ext.result(infer_type=True)


class AddOp(BinaryOp, name="add"):
    """Addition."""

    def fold(self) -> Folded:
        """(a - b) + b → a, and z + -0 → z"""
        for difference, other in ((self.lhs.owner, self.rhs), (self.rhs.owner, self.lhs)):
            if isinstance(difference, SubOp) and difference.rhs is other and _allow(_REGROUPING, self, difference):
                return difference.lhs
        return self.lhs if _is_constant(self.rhs, -0.0, -0.0, signs_count=not _allow(FastMathFlags.nsz, self)) else None


class SubOp(BinaryOp, name="sub"):
    """Subtraction."""

    def fold(self) -> Folded:
        """(a + b) - b → a, and z - 0 → z"""
        if isinstance(total := self.lhs.owner, AddOp) and total.rhs is self.rhs and _allow(_REGROUPING, self, total):
            return total.lhs
        return self.lhs if _is_constant(self.rhs, 0.0, 0.0, signs_count=not _allow(FastMathFlags.nsz, self)) else None


class ScalingOp(BinaryOp):
    def fold(self) -> Folded:
        """z * 1 → z, and z / 1 → z. Each part times 0 is added to the other, so it must be finite."""
        is_one = _is_constant(self.rhs, 1.0, 0.0, signs_count=False)
        return self.lhs if is_one and _allow(_PLAIN_NUMBERS, self) else None


class MulOp(ScalingOp, name="mul"):
    """Multiplication."""


class DivOp(ScalingOp, name="div"):
    """Division."""


class PowOp(BinaryOp, name="pow"):
    """A complex number to the power of another."""


class Atan2Op(BinaryOp, name="atan2"):
    """The inverse tangent of lhs / rhs."""


class PowiOp(
    ComplexOp,
    name="powi",
    traits=[ext.Elementwise],
    format=f"$lhs `,` $rhs {FASTMATH} attr-dict `:` type($result) `,` type($rhs)",
):
    """A complex number to the power of a signed integer."""

    lhs: Operand[Number]
    rhs: Operand[Annotated[IntegerType, ext.signless_int]]
    fastmath: Attr[FastMathFlagsAttr | None] = ext.attribute(default=None)
    result: Result[Number] = ext.result(infer_type=True)


class ComparisonOp(ComplexOp, traits=[ext.Elementwise], format="$lhs `,` $rhs attr-dict `:` type($lhs)"):
    lhs: Operand[Number]
    rhs: Operand[Number]
    result: Result[I1] = ext.result(infer_type=True)


class EqualOp(ComparisonOp, name="eq"):
    """Whether both parts are equal."""


class NotEqualOp(ComparisonOp, name="neq"):
    """Whether either part differs."""


class FunctionOp(UnaryOp):
    result: Result[Number] = ext.result(infer_type=True)


class NegOp(FunctionOp, name="neg", traits=[ext.Involution]):
    """Flips the sign of both parts."""


class ConjOp(FunctionOp, name="conj", traits=[ext.Involution]):
    """Flips the sign of the imaginary part."""


class ExpOp(FunctionOp, name="exp"):
    """e to the power z."""

    def fold(self) -> Folded:
        """exp(log(z)) → z, if both may be reassociated: each of them rounds"""
        inner = self.complex.owner
        return inner.complex if isinstance(inner, LogOp) and _allow(FastMathFlags.reassoc, self, inner) else None


class LogOp(FunctionOp, name="log"):
    """The natural logarithm, with an imaginary part between -π and π."""

    def fold(self) -> Folded:
        """log(exp(z)) → z, if both may be reassociated: it is off by a multiple of 2πi"""
        inner = self.complex.owner
        return inner.complex if isinstance(inner, ExpOp) and _allow(FastMathFlags.reassoc, self, inner) else None


class Expm1Op(FunctionOp, name="expm1"):
    """exp(z) - 1"""


class Log1pOp(FunctionOp, name="log1p"):
    """log(1 + z)"""


class SqrtOp(FunctionOp, name="sqrt"):
    """The square root."""


class RsqrtOp(FunctionOp, name="rsqrt"):
    """1 / sqrt(z)"""


class SignOp(FunctionOp, name="sign"):
    """z / abs(z), or zero for zero."""


class CosOp(FunctionOp, name="cos"):
    """The cosine."""


class SinOp(FunctionOp, name="sin"):
    """The sine."""


class TanOp(FunctionOp, name="tan"):
    """The tangent."""


class TanhOp(FunctionOp, name="tanh"):
    """The hyperbolic tangent."""
