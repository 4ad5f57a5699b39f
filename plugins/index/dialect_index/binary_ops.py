"""Arithmetic, logic and shifts."""

import operator
from typing import Any, ClassVar

from dialect_index.dialect import WIDTHS, ConstantOp, Index
from dialecta.dialects import ext
from dialecta.dialects.ext import AlwaysSpeculatable, Commutative, Folded, Operand, Result, divide_toward_zero, pattern
from dialecta.ir import IndexType, IntegerAttr

_NARROW = min(WIDTHS)


class BinaryOp(ext.Operation, dialect=Index, traits=[ext.NoMemoryEffect], format="$lhs `,` $rhs attr-dict"):
    """A subclass gives `compute`, and says how it reads its operands and which right one changes nothing."""

    lhs: Operand[IndexType]
    rhs: Operand[IndexType]
    result: Result[IndexType] = ext.result(infer_type=True)

    compute: ClassVar[Any]  # a function of two integers
    is_signed: ClassVar[bool] = False
    neutral: ClassVar[int | None] = None

    @staticmethod
    def is_defined(rhs: int) -> bool:
        return True

    @classmethod
    def evaluate(cls, a: IntegerAttr, b: IntegerAttr) -> IntegerAttr | None:
        """The result, if it is defined, and its low half is what a narrow index would give."""
        read, results = ext.to_signed if cls.is_signed else ext.to_unsigned, []
        for width in WIDTHS:
            x, y = read(a.signed, width), read(b.signed, width)
            if not cls.is_defined(y):
                return None
            results.append(cls.compute(x, y))
        wide, narrow = results
        return None if ext.to_unsigned(wide - narrow, _NARROW) else IntegerAttr.get(a.type, wide)

    def fold(self) -> Folded:
        a, b = self.lhs.constant, self.rhs.constant
        if not isinstance(b, IntegerAttr):
            return None
        if isinstance(a, IntegerAttr):
            return self.evaluate(a, b)
        return self.lhs if b.signed == self.neutral else None


class AssociativeOp(BinaryOp, traits=[AlwaysSpeculatable, Commutative]):
    pass


class DivisionOp(BinaryOp):
    @staticmethod
    def is_defined(rhs: int) -> bool:
        return rhs != 0


class ShiftOp(BinaryOp, traits=[AlwaysSpeculatable]):
    @staticmethod
    def is_defined(rhs: int) -> bool:
        return 0 <= rhs < _NARROW


def _divide_up(a: int, b: int) -> int:
    return -(-a // b)


def _signed_remainder(a: int, b: int) -> int:
    return a - divide_toward_zero(a, b) * b


class AddOp(AssociativeOp, name="add"):
    """Addition."""

    compute = staticmethod(operator.add)
    neutral = 0


class SubOp(BinaryOp, name="sub", traits=[AlwaysSpeculatable]):
    """Subtraction."""

    compute = staticmethod(operator.sub)
    neutral = 0


class MulOp(AssociativeOp, name="mul"):
    """Multiplication."""

    compute = staticmethod(operator.mul)
    neutral = 1

    def fold(self) -> Folded:
        """x * 0 → 0"""
        factor = self.rhs.constant
        return factor if isinstance(factor, IntegerAttr) and not factor.signed else super().fold()


class DivSOp(DivisionOp, name="divs"):
    """Signed division, rounded toward zero."""

    compute = staticmethod(divide_toward_zero)
    is_signed = True


class DivUOp(DivisionOp, name="divu"):
    """Unsigned division, rounded toward zero."""

    compute = staticmethod(operator.floordiv)


class CeilDivSOp(DivisionOp, name="ceildivs"):
    """Signed division, rounded up."""

    compute = staticmethod(_divide_up)
    is_signed = True


class CeilDivUOp(DivisionOp, name="ceildivu"):
    """Unsigned division, rounded up."""

    compute = staticmethod(_divide_up)


class FloorDivSOp(DivisionOp, name="floordivs"):
    """Signed division, rounded down."""

    compute = staticmethod(operator.floordiv)
    is_signed = True


class RemSOp(DivisionOp, name="rems"):
    """The remainder of signed division, with the sign of the dividend."""

    compute = staticmethod(_signed_remainder)
    is_signed = True


class RemUOp(DivisionOp, name="remu"):
    """The remainder of unsigned division."""

    compute = staticmethod(operator.mod)


class MaxSOp(AssociativeOp, name="maxs"):
    """The greater of two signed indices."""

    compute = staticmethod(max)
    is_signed = True


class MaxUOp(AssociativeOp, name="maxu"):
    """The greater of two unsigned indices."""

    compute = staticmethod(max)


class MinSOp(AssociativeOp, name="mins"):
    """The lesser of two signed indices."""

    compute = staticmethod(min)
    is_signed = True


class MinUOp(AssociativeOp, name="minu"):
    """The lesser of two unsigned indices."""

    compute = staticmethod(min)


class ShlOp(ShiftOp, name="shl"):
    """Shift left."""

    compute = staticmethod(operator.lshift)


class ShrSOp(ShiftOp, name="shrs"):
    """Shift right, filling with the sign."""

    compute = staticmethod(operator.rshift)
    is_signed = True


class ShrUOp(ShiftOp, name="shru"):
    """Shift right, filling with zeros."""

    compute = staticmethod(operator.rshift)


class AndOp(AssociativeOp, name="and"):
    """Bitwise and."""

    compute = staticmethod(operator.and_)


class OrOp(AssociativeOp, name="or"):
    """Bitwise or."""

    compute = staticmethod(operator.or_)


class XOrOp(AssociativeOp, name="xor"):
    """Bitwise exclusive or."""

    compute = staticmethod(operator.xor)


@pattern(group=Index)
def merge_constants(op: AssociativeOp) -> AssociativeOp | None:
    """f(f(x, a), b) → f(x, f(a, b))"""
    inner, b = op.lhs.owner, op.rhs.constant
    if not (isinstance(inner, type(op)) and isinstance(b, IntegerAttr)):
        return None
    merged = op.evaluate(a, b) if isinstance(a := inner.rhs.constant, IntegerAttr) else None
    return None if merged is None else type(op)(inner.lhs, ConstantOp(merged))
