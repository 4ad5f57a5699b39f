"""Integer division and remainder. Division by zero and overflow are undefined, and never fold."""

from typing import ClassVar

from dialect_arith.enums import IntegerOverflowFlags
from dialect_arith.folding import constant_like, int_of, is_one
from dialect_arith.integer_ops import IntBinaryOp, MulIOp
from dialecta.dialects.ext import Folded, divide_toward_zero
from dialecta.ir import Attribute, IntegerAttr, Value

EXACT_FORMAT = "$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($result)"


def _is_defined(a: IntegerAttr, b: IntegerAttr) -> bool:
    """Whether signed division neither is by zero nor overflows."""
    return b.signed != 0 and not (b.signed == -1 and a.signed == -(1 << (a.width - 1)))


class DivisionOp(IntBinaryOp):
    is_signed: ClassVar[bool]

    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        """x / 1 → x"""
        return x if constant is not None and is_one(constant) else None

    def is_speculatable(self) -> bool:
        divisor = int_of(self.rhs.constant)
        return divisor not in (None, 0) and not (self.is_signed and divisor == -1)


class TruncatingDivisionOp(DivisionOp, format=EXACT_FORMAT):
    isExact: bool = False

    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        """(a * b) / b → a, if the product does not overflow"""
        if constant is not None and is_one(constant):
            return x
        product, needed = x.owner, IntegerOverflowFlags.nsw if self.is_signed else IntegerOverflowFlags.nuw
        if isinstance(product, MulIOp) and needed in product.flags:
            return product.rhs if product.lhs is y else product.lhs if product.rhs is y else None
        return None


class DivUIOp(TruncatingDivisionOp, name="divui"):
    """Unsigned division, rounded toward zero."""

    is_signed = False

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int | None:
        return a.unsigned // b.unsigned if b.signed else None


class DivSIOp(TruncatingDivisionOp, name="divsi"):
    """Signed division, rounded toward zero."""

    is_signed = True

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int | None:
        return divide_toward_zero(a.signed, b.signed) if _is_defined(a, b) else None


class CeilDivUIOp(DivisionOp, name="ceildivui"):
    """Unsigned division, rounded up."""

    is_signed = False

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int | None:
        return -(-a.unsigned // b.unsigned) if b.signed else None


class CeilDivSIOp(DivisionOp, name="ceildivsi"):
    """Signed division, rounded up."""

    is_signed = True

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int | None:
        # Upstream negates the operands, and so leaves the least integer alone.
        least = -(1 << a.width) // 2
        return -(-a.signed // b.signed) if b.signed and (not a.signed or least not in (a.signed, b.signed)) else None


class FloorDivSIOp(DivisionOp, name="floordivsi"):
    """Signed division, rounded down."""

    is_signed = True

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int | None:
        return a.signed // b.signed if _is_defined(a, b) else None


class RemainderOp(DivisionOp):
    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        """x % 1 → 0"""
        return constant_like(x, 0) if constant is not None and is_one(constant) else None


class RemUIOp(RemainderOp, name="remui"):
    """The remainder of unsigned division."""

    is_signed = False

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int | None:
        return a.unsigned % b.unsigned if b.signed else None


class RemSIOp(RemainderOp, name="remsi"):
    """The remainder of signed division, with the sign of the dividend."""

    is_signed = True

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int | None:
        return a.signed - divide_toward_zero(a.signed, b.signed) * b.signed if b.signed else None
