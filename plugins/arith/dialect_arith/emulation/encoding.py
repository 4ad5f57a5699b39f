"""Conversions to and from any narrow float format, in ops on integers and wide floats, from the format's parameters."""

import dialect_arith as arith
from dialect_arith import CmpIPredicate, RoundingMode
from dialect_arith.terms import Term
from dialecta.ir import BF16Type, F32Type, F64Type, F128Type, FloatFormat, FloatType, IntegerType

_SINGLE_FRACTION, _SINGLE_BIAS = 23, 127
_SINGLE_INFINITY, _SINGLE_NAN = 0x7F80_0000, 0x7FC0_0000


def _sign_bit(format: FloatFormat) -> int:
    return 0 if format.is_scale else 1 << (format.width - 1)


def _has_negative_zero(format: FloatFormat) -> bool:
    return format.zero(negative=True) != 0


def decode(narrow: Term) -> Term:
    """The f32 that equals a float of 8 bits or fewer."""
    format, single = narrow.format, F32Type.get()
    code, fraction = narrow.bits().resized(IntegerType.get_signless(32)), format.precision - 1
    magnitude = code & (_sign_bit(format) - 1)
    first_normal_code = 0 if format.is_scale else 1
    rebias = format.min_exponent - first_normal_code + _SINGLE_BIAS
    normal = (magnitude << (_SINGLE_FRACTION - fraction)) + (rebias << _SINGLE_FRACTION)
    units = magnitude + 1 if format.is_scale else magnitude
    lowest = units.cast(arith.SIToFPOp, single) * 2.0 ** (format.min_exponent - fraction)
    bits = (magnitude < (1 << fraction)).choose(lowest.bits(), normal)
    if format.is_nan(format.nan()):
        is_nan = magnitude > format.largest() if format.nan() != _sign_bit(format) else code.equals(format.nan())
        bits = is_nan.choose(_SINGLE_NAN, bits)
    if format.is_infinite(format.infinity()):
        bits = magnitude.equals(format.infinity()).choose(_SINGLE_INFINITY, bits)
    if not format.is_scale:
        bits |= (code ^ magnitude) << (32 - format.width)
    return bits.as_float(single)


def _shift_rounding(number: Term, shift: Term, mode: RoundingMode, is_inward: Term | None) -> Term:
    """`is_inward` says, for a directed mode, where it rounds toward zero."""
    dropped_bits = (number.like(1) << shift) - 1
    if is_inward is not None:
        increment = is_inward.choose(0, dropped_bits)
    else:
        increment = (dropped_bits >> 1) + (1 if mode is RoundingMode.to_nearest_away else (number >> shift) & 1)
    return (number + increment) >> shift


def _with_room(wide: Term, format: FloatFormat) -> Term:
    """The same number, in a format that has an implicit leading bit and in which the target's normal numbers are so."""
    if wide.width > 64:
        return wide.resized(F128Type.get())
    return wide.resized(F64Type.get() if wide.width == 64 or format.is_scale else F32Type.get())


def encode(wide: Term, type: FloatType, mode: RoundingMode = RoundingMode.to_nearest_even) -> Term:
    """Rounds a float once. A number that is too large becomes infinity, or else NaN, or else the largest number."""
    format, wide = type.format, _with_room(wide, type.format)
    source, bits = wide.format, wide.bits()
    fraction, magnitude, is_negative = source.precision - 1, bits & (_sign_bit(source) - 1), bits < 0
    if format.is_scale and mode is RoundingMode.to_nearest_even:
        mode = RoundingMode.to_nearest_away  # its one digit is never even
    is_inward = None
    if mode is RoundingMode.toward_zero:
        is_inward = is_negative.like(1)
    elif mode in (RoundingMode.upward, RoundingMode.downward):
        is_inward = is_negative if mode is RoundingMode.upward else ~is_negative

    # Below the target's normal range the exponent leaves the number, and lengthens the shift instead.
    least_normal = format.min_exponent + source.max_exponent
    exponent = (magnitude >> fraction).at_least(1).at_most(least_normal)
    rebased = magnitude - ((exponent - 1) << fraction)
    shift = (least_normal - exponent).at_most(format.precision + 1) + (source.precision - format.precision)
    code = _shift_rounding(rebased, shift, mode, is_inward)
    if format.is_scale:
        code = code.at_least(1) - 1

    overflow = code.like(format.infinity())
    if is_inward is not None:
        overflow = (is_inward & (magnitude < source.infinity())).choose(format.largest(), overflow)
    code = (code > format.largest()).choose(overflow, code)
    code = (magnitude > source.infinity()).choose(format.nan(), code)
    if format.is_scale:
        code = (bits > 0).choose(code, format.nan())
    else:
        has_sign = is_negative if _has_negative_zero(format) else is_negative & (code > 0)
        code = has_sign.choose(code | _sign_bit(format), code)
    return code.resized(IntegerType.get_signless(format.width)).as_float(type)


def encode_bf16(single: Term) -> Term:
    """A third of the ops of `encode`. The choice comes before the shift, or LLVM makes it for one bf16 at a time."""
    bits = single.bits()
    rounded = single.is_nan().choose(bits | _SINGLE_NAN, bits + (((bits >> 16) & 1) + 0x7FFF))
    return (rounded >> 16).resized(IntegerType.get_signless(16)).as_float(BF16Type.get())


def from_integer(number: Term, format: FloatFormat, *, is_signed: bool) -> Term:
    """An f32 or an f64 that rounds to the narrow format as the integer would."""
    kind = arith.SIToFPOp if is_signed else arith.UIToFPOp
    if min(number.width, format.max_exponent + 1) <= 24:
        return number.cast(kind, F32Type.get())
    # Of an integer that an f64 would round, one bit records whether the 32 below it are all zero.
    for limit in range(53, min(number.width, format.max_exponent + 2), 32):
        low_bits = (1 << (limit - 21)) - 1
        odd = (number | ((number & low_bits) + low_bits)) & ~low_bits
        size = number ^ number.apply(arith.ShRSIOp, number.width - 1) if is_signed else number
        number = size.compare(CmpIPredicate.uge, 1 << limit).choose(odd, number)
    return number.cast(kind, F64Type.get())
