"""Expansions of conversions to and from bf16, f8E8M0FNU and f4E2M1FN into integer arithmetic."""

import itertools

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
from dialect_arith.dialect import constant
from dialect_arith.expand.building import bits_of, constants, integers, require_static
from dialect_arith.float_ops import format_of
from dialecta.ir import Attribute, F32Type, Type, Value, with_element_type
from dialecta.rewrite import NoMatchError, PatternGroup, pattern

BF16_EXPANSIONS = PatternGroup("expand-bf16")
F8E8M0_EXPANSIONS = PatternGroup("expand-f8e8m0")
F4E2M1_EXPANSIONS = PatternGroup("expand-f4e2m1")

_FRACTION_BITS = 23  # of f32


def _resized(value: Value, type: Type, fastmath: Attribute | None = None) -> Value:
    if width(type) == width(value):
        return value
    resize = ExtFOp if width(type) > width(value) else TruncFOp
    return resize(type, value, fastmath=fastmath).out


def _singles(like: Value) -> Type:
    return with_element_type(like.type, F32Type.get())


def narrow_format(op: ExtFOp | TruncFOp) -> str | None:
    """The name of the narrower format. For bf16, only where the other one is f32."""
    narrow, wide = (op.in_, op.out) if isinstance(op, ExtFOp) else (op.out, op.in_)
    name = format_of(narrow).name
    return None if name == "bf16" and format_of(wide).name != "f32" else name


def _require_format(op: ExtFOp | TruncFOp, name: str) -> None:
    if narrow_format(op) != name:
        raise NoMatchError(f"it is for {name}")
    if isinstance(op, TruncFOp) and op.roundingmode is not None:
        raise NoMatchError("only the default rounding mode has an expansion")
    require_static(op.out.type)


@pattern(group=BF16_EXPANSIONS)
def from_bf16(op: ExtFOp) -> Value:
    """A bf16 is the high half of an f32."""
    _require_format(op, "bf16")
    bits = ExtUIOp(integers(op.in_, 32), bits_of(op.in_)).out
    return BitcastOp(op.out.type, ShLIOp(bits, constant(bits.type, 16))).out


@pattern(group=BF16_EXPANSIONS)
def to_bf16(op: TruncFOp) -> Value:
    """Adding just under half a unit, and one more if the kept part is odd, rounds to nearest even."""
    _require_format(op, "bf16")
    x, i16, i32 = op.in_, integers(op.in_, 16), integers(op.in_, 32)
    is_nan = CmpFOp(CmpFPredicate.UNE, x, x)
    under_half, nan, shift, one = constant(i32, 0x7FFF), constant(i16, 0x7FC0), *constants(i32, 16, 1)
    bits = bits_of(x)
    rounded = AddIOp(bits, AddIOp(AndIOp(ShRUIOp(bits, shift), one), under_half))
    return BitcastOp(op.out.type, SelectOp(is_nan, nan, TruncIOp(i16, ShRUIOp(rounded, shift)))).out


@pattern(group=F8E8M0_EXPANSIONS)
def from_f8e8m0(op: ExtFOp) -> Value:
    """The bits are the exponent of an f32, but for all ones, which is NaN, and zero, which is a subnormal."""
    _require_format(op, "f8E8M0FNU")
    exponent, i32 = bits_of(op.in_), integers(op.in_, 32)
    bits = ShLIOp(ExtUIOp(i32, exponent), constant(i32, _FRACTION_BITS)).result
    for special, meaning in ((-1, -1), (0, 1 << (_FRACTION_BITS - 1))):
        is_special = CmpIOp(CmpIPredicate.eq, exponent, constant(exponent.type, special))
        bits = SelectOp(is_special, constant(i32, meaning), bits).result
    return _resized(BitcastOp(_singles(bits), bits).out, op.out.type, op.fastmath)


@pattern(group=F8E8M0_EXPANSIONS)
def to_f8e8m0(op: TruncFOp) -> Value:
    """Keeps the exponent, and drops the sign and the fraction."""
    _require_format(op, "f8E8M0FNU")
    bits = bits_of(_resized(op.in_, _singles(op.in_), op.fastmath))
    exponent = TruncIOp(integers(bits, 8), ShRUIOp(bits, constant(bits.type, _FRACTION_BITS)))
    return BitcastOp(op.out.type, exponent).out


@pattern(group=F4E2M1_EXPANSIONS)
def from_f4e2m1(op: ExtFOp) -> Value:
    """The f32 is the sum of the bits of 0, 0.5 or 2, of the steps above that, and of the sign."""
    _require_format(op, "f4E2M1FN")
    code, i32 = bits_of(op.in_), integers(op.in_, 32)
    zero, one, two, four, seven = constants(code.type, 0, 1, 2, 4, 7)
    magnitude = AndIOp(code, seven)
    shift = constant(i32, _FRACTION_BITS - 3)
    low_bits = ShLIOp(magnitude, two)
    steps = ShLIOp(ExtUIOp(i32, SelectOp(CmpIOp(CmpIPredicate.eq, magnitude, one), zero, low_bits)), shift)
    nothing, bits_of_two, bits_of_half = constants(i32, 0, 0x4000_0000, 0x3F00_0000)
    base = SelectOp(CmpIOp(CmpIPredicate.uge, magnitude, four), bits_of_two, bits_of_half)
    base = SelectOp(CmpIOp(CmpIPredicate.eq, magnitude, zero), nothing, base)
    minus, eight = constant(i32, 1 << 31), constant(code.type, 8)
    sign = SelectOp(CmpIOp(CmpIPredicate.uge, code, eight), minus, nothing)
    return _resized(BitcastOp(_singles(code), AddIOp(AddIOp(steps, base), sign)).out, op.out.type)


@pattern(group=F4E2M1_EXPANSIONS)
def to_f4e2m1(op: TruncFOp) -> Value:
    """Counts the midpoints that the magnitude has passed. A tie goes to the even code, and NaN to the greatest."""
    _require_format(op, "f4E2M1FN")
    x = op.in_ if width(op.in_) >= 32 else _resized(op.in_, _singles(op.in_))
    bits, i4 = bits_of(x), integers(x, 4)
    magnitude = AndIOp(bits, constant(bits.type, (1 << (width(x) - 1)) - 1))
    is_negative = CmpIOp(CmpIPredicate.ne, bits, magnitude)
    codes, numbers = constants(i4, *range(9)), map(format_of(op.out).to_float, range(8))
    code = codes[0]
    for upper, (low, high) in enumerate(itertools.pairwise(numbers), 1):
        midpoint = constant(bits.type, format_of(x).from_float((low + high) / 2))
        is_past = CmpIOp(CmpIPredicate.ugt if upper % 2 else CmpIPredicate.uge, magnitude, midpoint)
        code = SelectOp(is_past, codes[upper], code).result
    return BitcastOp(op.out.type, OrIOp(code, SelectOp(is_negative, codes[8], codes[0]))).out
