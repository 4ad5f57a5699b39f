"""Expansions of conversions to and from bf16, f8E8M0FNU and f4E2M1FN into integer arithmetic."""

import itertools
from collections.abc import Callable
from typing import Any

from dialect_arith import (
    AddIOp,
    AndIOp,
    BitcastOp,
    CmpFOp,
    CmpFPredicate,
    CmpIOp,
    CmpIPredicate,
    ExtFOp,
    ExtUIOp,
    OrIOp,
    SelectOp,
    ShLIOp,
    ShRUIOp,
    TruncFOp,
    TruncIOp,
)
from dialect_arith.cast_ops import width
from dialect_arith.expand.building import CannotExpandError, bits_of, constants, integers, number
from dialect_arith.float_ops import format_of
from dialecta.ir import Attribute, F32Type, Type, Value, with_element_type

_FRACTION_BITS = 23  # of f32


def _resized(value: Value, type: Type, fastmath: Attribute | None = None) -> Value:
    if width(type) == width(value):
        return value
    resize = ExtFOp if width(type) > width(value) else TruncFOp
    return resize(type, value, fastmath=fastmath).out


def _singles(like: Value) -> Type:
    return with_element_type(like.type, F32Type.get())


def _require_default_rounding(op: TruncFOp) -> None:
    if op.roundingmode is not None:
        raise CannotExpandError("only the default rounding mode has an expansion")


def from_bf16(op: ExtFOp) -> Value:
    """A bf16 is the high half of an f32."""
    bits = ExtUIOp(integers(op.in_, 32), bits_of(op.in_)).out
    return BitcastOp(op.out.type, ShLIOp(bits, number(bits.type, 16))).out


def to_bf16(op: TruncFOp) -> Value:
    """Adding just under half a unit, and one more if the kept part is odd, rounds to nearest even."""
    _require_default_rounding(op)
    x, i16, i32 = op.in_, integers(op.in_, 16), integers(op.in_, 32)
    is_nan = CmpFOp(CmpFPredicate.UNE, x, x)
    under_half, nan, shift, one = number(i32, 0x7FFF), number(i16, 0x7FC0), *constants(i32, 16, 1)
    bits = bits_of(x)
    rounded = AddIOp(bits, AddIOp(AndIOp(ShRUIOp(bits, shift), one), under_half))
    return BitcastOp(op.out.type, SelectOp(is_nan, nan, TruncIOp(i16, ShRUIOp(rounded, shift)))).out


def from_f8e8m0(op: ExtFOp) -> Value:
    """The bits are the exponent of an f32, but for all ones, which is NaN, and zero, which is a subnormal."""
    exponent, i32 = bits_of(op.in_), integers(op.in_, 32)
    bits = ShLIOp(ExtUIOp(i32, exponent), number(i32, _FRACTION_BITS)).result
    for special, meaning in ((-1, -1), (0, 1 << (_FRACTION_BITS - 1))):
        is_special = CmpIOp(CmpIPredicate.eq, exponent, number(exponent.type, special))
        bits = SelectOp(is_special, number(i32, meaning), bits).result
    return _resized(BitcastOp(_singles(bits), bits).out, op.out.type, op.fastmath)


def to_f8e8m0(op: TruncFOp) -> Value:
    """Keeps the exponent, and drops the sign and the fraction."""
    _require_default_rounding(op)
    bits = bits_of(_resized(op.in_, _singles(op.in_), op.fastmath))
    exponent = TruncIOp(integers(bits, 8), ShRUIOp(bits, number(bits.type, _FRACTION_BITS)))
    return BitcastOp(op.out.type, exponent).out


def from_f4e2m1(op: ExtFOp) -> Value:
    """The f32 is the sum of the bits of 0, 0.5 or 2, of the steps above that, and of the sign."""
    code, i32 = bits_of(op.in_), integers(op.in_, 32)
    zero, one, two, four, seven = constants(code.type, 0, 1, 2, 4, 7)
    magnitude = AndIOp(code, seven)
    shift = number(i32, _FRACTION_BITS - 3)
    low_bits = ShLIOp(magnitude, two)
    steps = ShLIOp(ExtUIOp(i32, SelectOp(CmpIOp(CmpIPredicate.eq, magnitude, one), zero, low_bits)), shift)
    nothing, bits_of_two, bits_of_half = constants(i32, 0, 0x4000_0000, 0x3F00_0000)
    base = SelectOp(CmpIOp(CmpIPredicate.uge, magnitude, four), bits_of_two, bits_of_half)
    base = SelectOp(CmpIOp(CmpIPredicate.eq, magnitude, zero), nothing, base)
    minus, eight = number(i32, 1 << 31), number(code.type, 8)
    sign = SelectOp(CmpIOp(CmpIPredicate.uge, code, eight), minus, nothing)
    return _resized(BitcastOp(_singles(code), AddIOp(AddIOp(steps, base), sign)).out, op.out.type)


def to_f4e2m1(op: TruncFOp) -> Value:
    """Counts the midpoints that the magnitude has passed. A tie goes to the even code, and NaN to the greatest."""
    _require_default_rounding(op)
    x = op.in_ if width(op.in_) >= 32 else _resized(op.in_, _singles(op.in_))
    bits, i4 = bits_of(x), integers(x, 4)
    magnitude = AndIOp(bits, number(bits.type, (1 << (width(x) - 1)) - 1))
    is_negative = CmpIOp(CmpIPredicate.ne, bits, magnitude)
    codes, numbers = constants(i4, *range(9)), map(format_of(op.out).to_float, range(8))
    code = codes[0]
    for upper, (low, high) in enumerate(itertools.pairwise(numbers), 1):
        midpoint = number(bits.type, format_of(x).from_float((low + high) / 2))
        is_past = CmpIOp(CmpIPredicate.ugt if upper % 2 else CmpIPredicate.uge, magnitude, midpoint)
        code = SelectOp(is_past, codes[upper], code).result
    return BitcastOp(op.out.type, OrIOp(code, SelectOp(is_negative, codes[8], codes[0]))).out


_Table = dict[str, Callable[[Any], Value]]
EXTENSIONS: _Table = {"bf16": from_bf16, "f8E8M0FNU": from_f8e8m0, "f4E2M1FN": from_f4e2m1}
TRUNCATIONS: _Table = {"bf16": to_bf16, "f8E8M0FNU": to_f8e8m0, "f4E2M1FN": to_f4e2m1}
