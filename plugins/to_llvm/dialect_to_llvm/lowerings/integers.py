"""Integer operations that LLVM lacks, for the arith and index dialects."""

from dialect_to_llvm import emit
from dialecta.ir import IntegerType, Type, Value, element_type_or_self


def width_of(type: Type) -> int:
    return IntegerType(element_type_or_self(type)).width


def resize(value: Value, type: Type, *, is_signed: bool) -> Value:
    before, after = width_of(value.type), width_of(type)
    if before == after:
        return value
    return emit.value("trunc" if after < before else "sext" if is_signed else "zext", type, value)


def _rounded_quotient(type: Type, lhs: Value, rhs: Value, *, is_up: bool) -> Value:
    """Division rounds toward zero: an inexact quotient is one too low if positive, and one too high if negative."""
    quotient = emit.binary("sdiv", lhs, rhs)
    is_inexact, zero = emit.compare("ne", lhs, emit.binary("mul", quotient, rhs)), emit.number(type, 0)
    has_sign = emit.compare("eq" if is_up else "ne", emit.compare("slt", lhs, zero), emit.compare("slt", rhs, zero))
    is_off = emit.binary("and", is_inexact, has_sign)
    return emit.select(is_off, emit.binary("add", quotient, emit.number(type, 1 if is_up else -1)), quotient)


def ceil_divide_signed(type: Type, lhs: Value, rhs: Value) -> Value:
    return _rounded_quotient(type, lhs, rhs, is_up=True)


def floor_divide_signed(type: Type, lhs: Value, rhs: Value) -> Value:
    return _rounded_quotient(type, lhs, rhs, is_up=False)


def ceil_divide_unsigned(type: Type, lhs: Value, rhs: Value) -> Value:
    """x == 0 ? 0 : (x - 1) / y + 1"""
    zero = emit.number(type, 0)
    is_zero, one = emit.compare("eq", lhs, zero), emit.number(type, 1)
    quotient = emit.binary("add", emit.binary("udiv", emit.binary("sub", lhs, one), rhs), one)
    return emit.select(is_zero, zero, quotient)
