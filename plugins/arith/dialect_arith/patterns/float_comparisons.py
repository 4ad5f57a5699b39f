"""Turns the comparison of a converted integer with a constant into a comparison of integers."""

from dialect_arith.cast_ops import SIToFPOp, UIToFPOp, width
from dialect_arith.comparison_ops import CmpFOp, CmpIOp, compare_floats
from dialect_arith.dialect import constant
from dialect_arith.enums import CmpIPredicate
from dialect_arith.float_ops import format_of
from dialecta.dialects.ext import divide_toward_zero, pattern
from dialecta.ir import FloatAttr, Value

# By the outcomes for an integer that is below, at and above the bound.
_RELATIONS = {
    (False, True, False): "eq",
    (True, False, True): "ne",
    (True, False, False): "lt",
    (True, True, False): "le",
    (False, False, True): "gt",
    (False, True, True): "ge",
}


@pattern
def comparison_of_converted_integer(op: CmpFOp, lhs: SIToFPOp | UIToFPOp, rhs: FloatAttr) -> Value | None:
    """sitofp(x) < 4.5 → x <= 4"""
    format, x = format_of(lhs.out), lhs.in_
    magnitude_bits = width(x) - lhs.is_signed
    least, greatest = -(1 << magnitude_bits) * lhs.is_signed, (1 << magnitude_bits) - 1
    if format.is_nan(rhs.bits) or format.is_scale:
        return None
    if magnitude_bits > format.max_exponent and format.is_nan(format.infinity()):
        return None  # the conversion may overflow to NaN
    if format.is_infinite(rhs.bits):
        if magnitude_bits > format.max_exponent:  # the conversion may overflow
            return None
        numerator, denominator = (least - 1 if format.is_negative(rhs.bits) else greatest + 1), 1
    else:
        numerator, denominator = format.ratio(rhs.bits)
        exponent = (abs(numerator) // denominator).bit_length() - 1
        if magnitude_bits > format.precision and format.precision <= exponent <= magnitude_bits:
            return None  # rounding may move an integer across the constant
    below, at, above = (compare_floats(op.predicate.value, order) for order in (-1, 0, 1))
    bound = divide_toward_zero(numerator, denominator)
    if numerator % denominator:
        at = below if numerator > 0 else above
    if numerator < least * denominator or numerator > greatest * denominator:
        return constant(op.result.type, above if numerator < 0 else below)
    if below == at == above:
        return constant(op.result.type, at)
    relation = _RELATIONS[below, at, above]
    prefix = "" if relation in ("eq", "ne") else "s" if lhs.is_signed else "u"
    return CmpIOp(CmpIPredicate[prefix + relation], x, constant(x.type, bound)).result
