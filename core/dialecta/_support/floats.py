"""Binary floating-point formats. A number is its bits; arithmetic is exact, then rounded once."""

import enum
import math
import operator
import struct
from collections.abc import Callable


class Rounding(enum.Enum):
    """Which neighbour an inexact result becomes. The two `NEAREST` modes differ only for a tie."""

    NEAREST_EVEN = enum.auto()
    DOWNWARD = enum.auto()
    UPWARD = enum.auto()
    TOWARD_ZERO = enum.auto()
    NEAREST_AWAY = enum.auto()


class Specials(enum.Enum):
    """Which bit patterns are not finite numbers."""

    IEEE = enum.auto()
    NAN_IS_ALL_ONES = enum.auto()
    NAN_IS_NEGATIVE_ZERO = enum.auto()
    NONE = enum.auto()


_HOST_CODES = {"f32": ("<f", "<I"), "f64": ("<d", "<Q")}


class FloatFormat:
    """One format, and the operations on numbers held as its bits."""

    def __init__(
        self,
        name: str,
        exponent_bits: int,
        fraction_bits: int,
        specials: Specials = Specials.IEEE,
        *,
        bias: int | None = None,
        explicit_one: bool = False,
    ) -> None:
        self.name = name
        self.specials = specials
        self.precision = fraction_bits + 1
        # A format with no fraction is a bare power of two: it has neither a sign nor a zero.
        self.is_scale = not fraction_bits
        self._stored_bits = fraction_bits + explicit_one
        self._explicit_one = explicit_one
        self.width = exponent_bits + self._stored_bits + (not self.is_scale)
        self._sign = 0 if self.is_scale else 1 << (self.width - 1)
        self._magnitude = (1 << (exponent_bits + self._stored_bits)) - 1
        self._one = 1 << fraction_bits
        self._bias = (1 << (exponent_bits - 1)) - 1 if bias is None else bias
        self.min_exponent = (not self.is_scale) - self._bias
        top = ((1 << exponent_bits) - 1) << self._stored_bits
        self._infinity = top | (self._one if explicit_one else 0)
        if specials is Specials.IEEE:
            self._largest = top - 1
        else:
            self._largest = self._magnitude - (specials is Specials.NAN_IS_ALL_ONES)
        self.max_exponent = (self._largest >> self._stored_bits) - self._bias
        codes = _HOST_CODES.get(name)
        self._host = None if codes is None else (struct.Struct(codes[0]), struct.Struct(codes[1]))

    def __repr__(self) -> str:
        return f"FloatFormat({self.name})"

    def is_nan(self, bits: int) -> bool:
        if self.specials is Specials.NAN_IS_NEGATIVE_ZERO:
            return bits == self._sign
        magnitude = bits & self._magnitude
        if self._explicit_one and magnitude >> self._stored_bits and not magnitude & self._one:
            return True
        return magnitude > self._largest and not self.is_infinite(bits)

    def is_infinite(self, bits: int) -> bool:
        return bits & self._magnitude == self._infinity and self.specials is Specials.IEEE

    def is_finite(self, bits: int) -> bool:
        return not (self.is_nan(bits) or self.is_infinite(bits))

    def is_zero(self, bits: int) -> bool:
        return not (bits & self._magnitude or self.is_scale or self.is_nan(bits))

    def is_negative(self, bits: int) -> bool:
        """Whether the sign bit is set, as it also is in -0.0 and in some NaNs."""
        return bool(bits & self._sign)

    def zero(self, negative: bool = False) -> int:
        """Zero, which is negative only if the format has such a zero."""
        return self._sign if negative and self.specials is not Specials.NAN_IS_NEGATIVE_ZERO else 0

    def nan(self, negative: bool = False) -> int:
        """The quiet NaN; zero in a format that has none."""
        sign = self._sign if negative else 0
        if self.specials is Specials.IEEE:
            return sign | self._infinity | self._one >> 1
        if self.specials is Specials.NAN_IS_ALL_ONES:
            return sign | self._magnitude
        return self._sign if self.specials is Specials.NAN_IS_NEGATIVE_ZERO else 0

    def infinity(self, negative: bool = False) -> int:
        """What an overflow gives: infinity, or else NaN, or else the largest number."""
        if self.specials is Specials.IEEE:
            return self._infinity | (self._sign if negative else 0)
        return self.largest(negative) if self.specials is Specials.NONE else self.nan(negative)

    def largest(self, negative: bool = False) -> int:
        """The finite number of the greatest magnitude."""
        return self._largest | (self._sign if negative else 0)

    def quiet(self, nan: int) -> int:
        """The quiet form of a NaN, with its payload."""
        return nan | self._one >> 1 if self.specials is Specials.IEEE else nan

    def negate(self, bits: int) -> int:
        if self.specials is Specials.NAN_IS_NEGATIVE_ZERO and not bits & self._magnitude:
            return bits
        return bits ^ self._sign

    def decompose(self, bits: int) -> tuple[int, int]:
        """A finite number's magnitude as `(m, e)`, meaning m * 2**e."""
        field, significand = divmod(bits & self._magnitude, 1 << self._stored_bits)
        if field or self.is_scale:
            return significand | self._one, field - self._bias - self.precision + 1
        return significand, self.min_exponent - self.precision + 1

    def ratio(self, bits: int) -> tuple[int, int]:
        """A finite number as a signed numerator and a positive denominator."""
        significand, exponent = self.decompose(bits)
        if bits & self._sign:
            significand = -significand
        return (significand << exponent, 1) if exponent >= 0 else (significand, 1 << -exponent)

    def round(
        self, numerator: int, denominator: int = 1, rounding: Rounding = Rounding.NEAREST_EVEN
    ) -> tuple[int, bool]:
        """The bits for `numerator / denominator`, and whether they are exact."""
        negative = numerator < 0
        numerator = abs(numerator)
        if not numerator:
            return 0, not self.is_scale
        exponent = numerator.bit_length() - denominator.bit_length()
        if numerator << max(-exponent, 0) < denominator << max(exponent, 0):
            exponent -= 1
        exponent = max(exponent, self.min_exponent)
        shift = self.precision - 1 - exponent
        denominator <<= max(-shift, 0)
        significand, rest = divmod(numerator << max(shift, 0), denominator)
        toward_zero = rounding in (Rounding.TOWARD_ZERO, Rounding.UPWARD if negative else Rounding.DOWNWARD)
        if rest and not toward_zero:
            if rounding is Rounding.NEAREST_EVEN:
                significand += 2 * rest + (significand & 1) > denominator
            else:
                significand += rounding is not Rounding.NEAREST_AWAY or 2 * rest >= denominator
        if significand >> self.precision:
            significand, exponent = significand >> 1, exponent + 1
        if not significand:
            return self.zero(negative), False
        field = exponent + self._bias if significand & self._one else 0
        bits = field << self._stored_bits | (significand if self._explicit_one else significand & ~self._one)
        if bits > self._largest:
            return (self.largest(negative) if toward_zero else self.infinity(negative)), False
        return bits | (self._sign if negative else 0), not rest and not (negative and self.is_scale)

    def convert(self, bits: int, source: "FloatFormat", rounding: Rounding = Rounding.NEAREST_EVEN) -> tuple[int, bool]:
        """A number of another format in this one, and whether nothing was lost."""
        negative = source.is_negative(bits)
        if source.is_nan(bits):
            if source.specials is not Specials.IEEE:
                return self.nan(negative and source.specials is Specials.NAN_IS_ALL_ONES), self._has_nan
            if self.specials is not Specials.IEEE:
                return self.nan(negative), False
            payload, shift = bits & (source._one - 1), self.precision - source.precision
            moved = payload << shift if shift >= 0 else payload >> -shift
            exact = source.quiet(bits) == bits and (shift >= 0 or moved << -shift == payload)
            return self.nan(negative) | moved, exact
        if source.is_infinite(bits):
            return self.infinity(negative), self.specials is Specials.IEEE
        if source.is_zero(bits):
            zero = self.zero(negative)
            return zero, self.is_negative(zero) == negative and not self.is_scale
        return self.round(*source.ratio(bits), rounding)

    @property
    def _has_nan(self) -> bool:
        return self.specials is not Specials.NONE

    def from_float(self, value: float) -> int:
        """The bits of the number nearest to `value`."""
        if self._host is not None and -3e38 < value < 3e38:
            real, integer = self._host
            bits: int = integer.unpack(real.pack(value))[0]
            return bits
        bits = int.from_bytes(struct.pack("<d", value), "little")
        return bits if self is F64 else self.convert(bits, F64)[0]

    def to_float(self, bits: int) -> float:
        """The nearest Python float."""
        if self._host is None:
            return F64.to_float(F64.convert(bits, self)[0])
        real, integer = self._host
        value: float = real.unpack(integer.pack(bits))[0]
        return value

    def compare(self, lhs: int, rhs: int) -> int | None:
        """-1, 0 or 1; None when either is a NaN."""
        if self.is_nan(lhs) or self.is_nan(rhs):
            return None
        left = -(lhs & self._magnitude) if lhs & self._sign else lhs
        right = -(rhs & self._magnitude) if rhs & self._sign else rhs
        return (left > right) - (left < right)

    def add(self, lhs: int, rhs: int) -> int:
        """The sum. As in the other operations, it is rounded to the nearest number, with ties to even."""
        return self._arithmetic(lhs, rhs, operator.add, lambda a, b, c, d: (a * d + c * b, b * d))

    def subtract(self, lhs: int, rhs: int) -> int:
        return self._arithmetic(lhs, rhs, operator.sub, lambda a, b, c, d: (a * d - c * b, b * d))

    def multiply(self, lhs: int, rhs: int) -> int:
        return self._arithmetic(lhs, rhs, operator.mul, lambda a, b, c, d: (a * c, b * d))

    def divide(self, lhs: int, rhs: int) -> int:
        return self._arithmetic(lhs, rhs, _divide, lambda a, b, c, d: (a * d if c > 0 else -a * d, b * abs(c)))

    def remainder(self, lhs: int, rhs: int) -> int:
        """C's `fmod`: the result has the sign of `lhs`."""
        if self.is_nan(lhs) or self.is_nan(rhs):
            return self.quiet(lhs if self.is_nan(lhs) else rhs)
        if self.is_infinite(lhs) or self.is_zero(rhs):
            return self.nan()
        if self.is_infinite(rhs):
            return lhs
        (a, b), (c, d) = self.ratio(lhs), self.ratio(rhs)
        rest = abs(a * d) % abs(c * b)
        return self.round(rest if a > 0 else -rest, b * d)[0] if rest else self.zero(self.is_negative(lhs))

    def _arithmetic(
        self,
        lhs: int,
        rhs: int,
        host: Callable[[float, float], float],
        exact: Callable[[int, int, int, int], tuple[int, int]],
    ) -> int:
        if self.is_nan(lhs) or self.is_nan(rhs):
            return self.quiet(lhs if self.is_nan(lhs) else rhs)
        if self._host is not None:
            # A double has over twice a float's precision, so rounding twice gives the right answer.
            result = host(self.to_float(lhs), self.to_float(rhs))
        else:
            if self.is_finite(lhs) and self.is_finite(rhs):
                numerator, denominator = exact(*self.ratio(lhs), *self.ratio(rhs))
                if numerator and denominator:
                    return self.round(numerator, denominator)[0]
            # The answer is a zero, an infinity or a NaN, which the operands' signs and kinds decide.
            result = host(self._sign_and_kind(lhs), self._sign_and_kind(rhs))
        return self.nan() if math.isnan(result) else self.from_float(result)

    def _sign_and_kind(self, bits: int) -> float:
        magnitude = math.inf if self.is_infinite(bits) else float(not self.is_zero(bits))
        return -magnitude if self.is_negative(bits) else magnitude


def _divide(lhs: float, rhs: float) -> float:
    return lhs / rhs if rhs else lhs * math.copysign(math.inf, rhs)


F64 = FloatFormat("f64", 11, 52)

FORMATS = {
    format.name: format
    for format in (
        FloatFormat("f4E2M1FN", 2, 1, Specials.NONE),
        FloatFormat("f6E2M3FN", 2, 3, Specials.NONE),
        FloatFormat("f6E3M2FN", 3, 2, Specials.NONE),
        FloatFormat("f8E3M4", 3, 4),
        FloatFormat("f8E4M3", 4, 3),
        FloatFormat("f8E4M3FN", 4, 3, Specials.NAN_IS_ALL_ONES),
        FloatFormat("f8E4M3FNUZ", 4, 3, Specials.NAN_IS_NEGATIVE_ZERO, bias=8),
        FloatFormat("f8E4M3B11FNUZ", 4, 3, Specials.NAN_IS_NEGATIVE_ZERO, bias=11),
        FloatFormat("f8E5M2", 5, 2),
        FloatFormat("f8E5M2FNUZ", 5, 2, Specials.NAN_IS_NEGATIVE_ZERO, bias=16),
        FloatFormat("f8E8M0FNU", 8, 0, Specials.NAN_IS_ALL_ONES),
        FloatFormat("bf16", 8, 7),
        FloatFormat("f16", 5, 10),
        FloatFormat("tf32", 8, 10),
        FloatFormat("f32", 8, 23),
        F64,
        FloatFormat("f80", 15, 63, explicit_one=True),
        FloatFormat("f128", 15, 112),
    )
}
