"""Integer operations that LLVM lacks, for the arith and index dialects."""

import dialect_llvm as llvm
from dialect_llvm import ICmpPredicate as ICmp
from dialect_to_llvm import emit
from dialecta.ir import IntegerType, Type, Value, element_type_or_self


def width_of(type: Type) -> int:
    return IntegerType(element_type_or_self(type)).width


def resize(value: Value, type: Type, *, is_signed: bool) -> Value:
    before, after = width_of(value.type), width_of(type)
    if before == after:
        return value
    return (llvm.TruncOp if after < before else llvm.SExtOp if is_signed else llvm.ZExtOp)(type, value).res


def _rounded_quotient(type: Type, lhs: Value, rhs: Value, *, is_up: bool) -> Value:
    """Division rounds toward zero: an inexact quotient is one too low if positive, and one too high if negative."""
    quotient = llvm.SDivOp(lhs, rhs).res
    is_inexact, zero = llvm.ICmpOp(ICmp.ne, lhs, llvm.MulOp(quotient, rhs)).res, emit.number(type, 0)
    has_sign = llvm.ICmpOp(ICmp.eq if is_up else ICmp.ne, *[llvm.ICmpOp(ICmp.slt, side, zero) for side in (lhs, rhs)])
    is_off = llvm.AndOp(is_inexact, has_sign).res
    return llvm.SelectOp(is_off, llvm.AddOp(quotient, emit.number(type, 1 if is_up else -1)), quotient).res


def ceil_divide_signed(type: Type, lhs: Value, rhs: Value) -> Value:
    return _rounded_quotient(type, lhs, rhs, is_up=True)


def floor_divide_signed(type: Type, lhs: Value, rhs: Value) -> Value:
    return _rounded_quotient(type, lhs, rhs, is_up=False)


def ceil_divide_unsigned(type: Type, lhs: Value, rhs: Value) -> Value:
    """x == 0 ? 0 : (x - 1) / y + 1"""
    zero = emit.number(type, 0)
    is_zero, one = llvm.ICmpOp(ICmp.eq, lhs, zero).res, emit.number(type, 1)
    quotient = llvm.AddOp(llvm.UDivOp(llvm.SubOp(lhs, one), rhs), one).res
    return llvm.SelectOp(is_zero, zero, quotient).res
