"""Logic and shifts."""

from dialect_arith.division_ops import EXACT_FORMAT
from dialect_arith.folding import constant_like, int_of
from dialect_arith.integer_ops import IntBinaryOp, OverflowingOp
from dialect_ub import is_poison
from dialecta.dialects.ext import AlwaysSpeculatable, Commutative, Folded, Idempotent
from dialecta.ir import Attribute, IntegerAttr, Value


def _ones_of_complement(x: Value, y: Value) -> Value | None:
    """The constant of all ones, if one value is the other's `xori` with it."""
    for plain, other in ((x, y.owner), (y, x.owner)):
        if isinstance(other, XOrIOp) and other.lhs is plain and int_of(other.rhs.constant) == -1:
            return other.rhs
    return None


class LogicOp(IntBinaryOp, traits=[AlwaysSpeculatable, Commutative]):
    pass


class AndIOp(LogicOp, name="andi", traits=[Idempotent]):
    """Bitwise and."""

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int:
        return a.signed & b.signed

    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        """x & 0 → 0, x & ~0 → x, x & ~x → 0, and a & (a & b) → a & b"""
        if constant is not None and (mask := int_of(constant)) in (0, -1):
            return x if mask else y
        if _ones_of_complement(x, y):
            return constant_like(x, 0)
        for inner, other in ((x, y), (y, x)):
            if isinstance(both := inner.owner, AndIOp) and (both.lhs is other or both.rhs is other):
                return inner
        return None


class OrIOp(LogicOp, name="ori", traits=[Idempotent]):
    """Bitwise or."""

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int:
        return a.signed | b.signed

    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        """x | 0 → x, x | ~0 → ~0, and x | ~x → ~0"""
        if constant is not None and (mask := int_of(constant)) in (0, -1):
            return constant if mask else x
        return _ones_of_complement(x, y)


class XOrIOp(LogicOp, name="xori"):
    """Bitwise exclusive or."""

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int:
        return a.signed ^ b.signed

    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        """x ^ 0 → x, x ^ x → 0, and (a ^ b) ^ b → a"""
        if constant is not None and int_of(constant) == 0:
            return x
        if x is y:
            return constant_like(x, 0)
        for inner, other in ((x.owner, y), (y.owner, x)):
            if isinstance(inner, XOrIOp) and (inner.rhs is other or inner.lhs is other):
                return inner.lhs if inner.rhs is other else inner.rhs
        return None


class ShiftOp(IntBinaryOp, traits=[AlwaysSpeculatable]):
    """A shift by the width or more gives poison, and does not fold. Nor does a shift of poison."""

    def fold(self) -> Folded:
        x, y = self.lhs, self.rhs
        if y.constant is None:
            return None
        return self.simplify(x, y, y.constant) if is_poison(x.constant) or is_poison(y.constant) else super().fold()

    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        return x if constant is not None and int_of(constant) == 0 else None


class ShLIOp(OverflowingOp, ShiftOp, name="shli"):
    """Shift left."""

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int | None:
        return a.signed << b.unsigned if b.unsigned < b.width else None


class RightShiftOp(ShiftOp, format=EXACT_FORMAT):
    isExact: bool = False


class ShRUIOp(RightShiftOp, name="shrui"):
    """Shift right, filling with zeros."""

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int | None:
        return a.unsigned >> b.unsigned if b.unsigned < b.width else None


class ShRSIOp(RightShiftOp, name="shrsi"):
    """Shift right, filling with the sign."""

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int | None:
        return a.signed >> b.unsigned if b.unsigned < b.width else None
