"""Canonicalizations of sums and products."""

from dialect_arith.cast_ops import ExtSIOp, width
from dialect_arith.comparison_ops import CmpIOp
from dialect_arith.dialect import constant
from dialect_arith.enums import CmpIPredicate, IntegerOverflowFlags
from dialect_arith.extended_ops import AddUIExtendedOp, MulSIExtendedOp, MulUIExtendedOp
from dialect_arith.float_ops import DivFOp, MulFOp, NegFOp
from dialect_arith.folding import constant_like, int_of
from dialect_arith.integer_ops import AddIOp, MulIOp, OverflowingOp, SubIOp
from dialecta.dialects.ext import pattern, signless_fixed_width_int_like, to_signed
from dialecta.ir import Attribute, IntegerAttr, Value

_Merged = tuple[Value, IntegerOverflowFlags]


def _merged(outer: OverflowingOp, inner: OverflowingOp, signed: int, unsigned: int, *, same_way: bool) -> _Merged:
    """The constant that two are merged into, given in both readings, and the promises that still hold.

    A promise holds if both ops made it, and merging the constants did not itself overflow. If both steps push
    the result the `same_way`, an unsigned overflow meant poison before too, and `nuw` stays.
    """
    flags = outer.flags
    if flags:
        flags, bits = flags & inner.flags, width(outer.result)
        if to_signed(signed, bits) != signed:
            flags &= ~IntegerOverflowFlags.nsw
        if not (same_way or 0 <= unsigned < 1 << bits):
            flags &= ~IntegerOverflowFlags.nuw
    return constant(outer.result.type, signed), flags


def _sum(outer: OverflowingOp, inner: OverflowingOp, a: IntegerAttr, b: IntegerAttr, same_way: bool = False) -> _Merged:
    return _merged(outer, inner, a.signed + b.signed, a.unsigned + b.unsigned, same_way=same_way)


def _difference(
    outer: OverflowingOp, inner: OverflowingOp, a: IntegerAttr, b: IntegerAttr, same_way: bool = False
) -> _Merged:
    return _merged(outer, inner, a.signed - b.signed, a.unsigned - b.unsigned, same_way=same_way)


@pattern
def add_constant_to_sum(op: AddIOp, lhs: AddIOp, rhs: IntegerAttr) -> AddIOp | None:
    """(x + a) + b → x + (a + b)"""
    a = lhs.rhs.constant
    return AddIOp(lhs.lhs, *_sum(op, lhs, a, rhs, same_way=True)) if isinstance(a, IntegerAttr) else None


@pattern
def add_constant_to_difference(op: AddIOp, lhs: SubIOp, rhs: IntegerAttr) -> AddIOp | SubIOp | None:
    """(x - a) + b → x + (b - a), and (a - x) + b → (a + b) - x"""
    if isinstance(a := lhs.rhs.constant, IntegerAttr):
        return AddIOp(lhs.lhs, *_difference(op, lhs, rhs, a))
    if isinstance(a := lhs.lhs.constant, IntegerAttr):
        total, flags = _sum(op, lhs, a, rhs)
        return SubIOp(total, lhs.rhs, flags)
    return None


@pattern(commuted=True)
def add_negation(op: AddIOp, lhs: Value, rhs: MulIOp) -> SubIOp | None:
    """x + y * -1 → x - y"""
    return SubIOp(lhs, rhs.lhs) if int_of(rhs.rhs.constant) == -1 else None


@pattern
def subtract_constant(op: SubIOp, lhs: AddIOp | SubIOp, rhs: IntegerAttr) -> AddIOp | SubIOp | None:
    """(x + a) - b → x + (a - b), (x - a) - b → x - (a + b), and (a - x) - b → (a - b) - x"""
    if isinstance(a := lhs.rhs.constant, IntegerAttr):
        if isinstance(lhs, AddIOp):
            return AddIOp(lhs.lhs, *_difference(op, lhs, a, rhs))
        return SubIOp(lhs.lhs, *_sum(op, lhs, a, rhs, same_way=True))
    if isinstance(lhs, SubIOp) and isinstance(a := lhs.lhs.constant, IntegerAttr):
        rest, flags = _difference(op, lhs, a, rhs, same_way=True)
        return SubIOp(rest, lhs.rhs, flags)
    return None


@pattern
def subtract_from_constant(op: SubIOp, lhs: IntegerAttr, rhs: AddIOp | SubIOp) -> AddIOp | SubIOp | None:
    """b - (x + a) → (b - a) - x, b - (x - a) → (a + b) - x, and b - (a - x) → x + (b - a)"""
    if isinstance(a := rhs.rhs.constant, IntegerAttr):
        is_sum = isinstance(rhs, AddIOp)
        merged, flags = _difference(op, rhs, lhs, a, same_way=True) if is_sum else _sum(op, rhs, a, lhs)
        return SubIOp(merged, rhs.lhs, flags)
    if isinstance(rhs, SubIOp) and isinstance(a := rhs.lhs.constant, IntegerAttr):
        return AddIOp(rhs.rhs, *_difference(op, rhs, lhs, a))
    return None


@pattern
def subtract_minuend(op: SubIOp, lhs: SubIOp, rhs: Value) -> SubIOp | None:
    """(x - y) - x → 0 - y"""
    if lhs.lhs is not rhs or constant_like(rhs, 0) is None:
        return None
    return SubIOp(constant(rhs.type, 0), lhs.rhs, op.flags & lhs.flags)


@pattern
def multiply_product_by_constant(op: MulIOp, lhs: MulIOp, rhs: IntegerAttr) -> MulIOp | None:
    """(x * a) * b → x * (a * b)"""
    if not isinstance(a := lhs.rhs.constant, IntegerAttr):
        return None
    product, flags = a.signed * rhs.signed, op.flags & lhs.flags
    # If a * b overflows, only x = 0 was free of poison; or x = -1, where a * b is one past the greatest integer.
    if 2 * product == 1 << a.width:
        flags &= ~IntegerOverflowFlags.nsw
    return MulIOp(lhs.lhs, constant(op.result.type, product), flags)


@pattern
def unused_carry(op: AddUIExtendedOp) -> list[Value] | None:
    return None if op.overflow.has_uses else [AddIOp(op.lhs, op.rhs).result, op.lhs]


@pattern
def unused_high_half(op: MulSIExtendedOp | MulUIExtendedOp) -> list[Value] | None:
    return None if op.high.has_uses else [MulIOp(op.lhs, op.rhs).result, op.lhs]


@pattern
def extended_product_with_one(op: MulSIExtendedOp, lhs: Value, rhs: Attribute) -> list[Value] | None:
    """x * 1 → x, with the sign of x in the high half"""
    if int_of(rhs) != 1 or not signless_fixed_width_int_like(lhs.type):
        return None
    return [lhs, ExtSIOp(lhs.type, CmpIOp(CmpIPredicate.slt, lhs, constant(lhs.type, 0))).out]


@pattern
def negations_cancel(op: MulFOp | DivFOp, lhs: NegFOp, rhs: NegFOp) -> MulFOp | DivFOp:
    """-x * -y → x * y, and -x / -y → x / y"""
    return type(op)(lhs.operand, rhs.operand, op.fastmath)
