"""Truncation of floats in a given direction.

To LLVM, the rounding mode of a constrained intrinsic only says what the processor is set to, so it rounds to nearest.
"""

import dialect_llvm as llvm
from dialect_arith import RoundingMode
from dialect_llvm import FCmpPredicate as FCmp, ICmpPredicate as ICmp
from dialect_llvm.constraints import bit_width
from dialect_to_llvm import emit
from dialecta.ir import IntegerType, Type, Value, element_type_or_self, with_element_type


def _step_f80(bits: Value, step: Value) -> Value:
    """An f80 stores the leading bit of its significand, bit 63, which a carry must pass over."""

    def number(value: int) -> Value:
        return emit.number(bits.type, value)

    fraction, leading, zero = (1 << 63) - 1, number(1 << 63), number(0)
    packed = llvm.OrOp(llvm.ShlOp(llvm.LShrOp(bits, number(64)), number(63)), llvm.AndOp(bits, number(fraction)))
    stepped = llvm.AddOp(packed, step)
    high = llvm.LShrOp(stepped, number(63))
    is_normal = llvm.ICmpOp(ICmp.ne, llvm.AndOp(high, number(0x7FFF)), zero)
    significand = llvm.OrOp(llvm.SelectOp(is_normal, leading, zero), llvm.AndOp(stepped, number(fraction)))
    return llvm.OrOp(llvm.ShlOp(high, number(64)), significand).res


def _neighbour(number: Value, is_toward_zero: Value) -> Value:
    """Adding 1 to a float's bits moves it away from 0."""
    width = bit_width(element_type_or_self(number.type))
    bits = llvm.BitcastOp(with_element_type(number.type, IntegerType.get_signless(width)), number).res
    step = llvm.SelectOp(is_toward_zero, emit.number(bits.type, -1), emit.number(bits.type, 1)).res
    return llvm.BitcastOp(number.type, _step_f80(bits, step) if width == 80 else llvm.AddOp(bits, step).res).res


def truncate(type: Type, exact: Value, mode: RoundingMode) -> Value:
    """The nearest value of the type, or its neighbour if the mode wants that."""
    if mode is RoundingMode.to_nearest_even:
        assumed = llvm.RoundingMode.NearestTiesToEven
        return llvm.ConstrainedFPTruncIntr(type, exact, assumed, llvm.FPExceptionBehavior.Ignore).res
    nearest = llvm.FPTruncOp(type, exact).res
    back = llvm.FPExtOp(exact.type, nearest).res
    has_grown = llvm.FCmpOp(FCmp.ogt, *[llvm.FAbsOp(each).res for each in (back, exact)]).res
    other = _neighbour(nearest, has_grown)
    if mode is RoundingMode.toward_zero:
        is_wrong = has_grown
    elif mode is RoundingMode.to_nearest_away:
        gaps = llvm.FSubOp(exact, back).res, llvm.FSubOp(llvm.FPExtOp(exact.type, other), exact).res
        is_wrong = llvm.SelectOp(has_grown, emit.number(has_grown.type, 0), llvm.FCmpOp(FCmp.oeq, *gaps)).res
    else:
        is_wrong = llvm.FCmpOp(FCmp.olt if mode is RoundingMode.upward else FCmp.ogt, back, exact).res
    return llvm.SelectOp(is_wrong, other, nearest).res
