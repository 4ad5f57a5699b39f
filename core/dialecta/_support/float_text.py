"""Floating-point literals, read and written as `mlir-opt` does."""

import math

from dialecta._support.floats import F64, FloatFormat
from dialecta._support.integers import from_decimal, to_decimal

_DOUBLE_DIGITS = 17
_SHORT_DIGITS = 6
_MAX_ZERO_PADDING = 3
_LARGEST_DECIMAL_EXPONENT = 5000  # beyond the range of every format


def parse_float(format: FloatFormat, literal: str) -> int:
    """The bits of a decimal literal.

    A literal is read as a double first, as `mlir-opt` reads it. In a wider format, one that a double
    cannot hold is read exactly, so that printing and parsing again loses nothing.
    """
    value = float(literal)
    if format.precision > F64.precision:
        digits, _ = _split(literal)
        if len(digits.strip("0")) > _DOUBLE_DIGITS or (digits.strip("0") and not 1e-307 < abs(value) < math.inf):
            return _parse_exactly(format, literal)
    return format.from_float(value)


def _split(literal: str) -> tuple[str, int]:
    mantissa, _, exponent = literal.lstrip("-").lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    power = from_decimal(exponent.lstrip("+-") or "0")
    return whole + fraction, (-power if exponent.startswith("-") else power) - len(fraction)


def _parse_exactly(format: FloatFormat, literal: str) -> int:
    digits, power = _split(literal)
    power = max(-_LARGEST_DECIMAL_EXPONENT - len(digits), min(power, _LARGEST_DECIMAL_EXPONENT))
    number = -from_decimal(digits) if literal.startswith("-") else from_decimal(digits)
    return format.round(number * 10 ** max(power, 0), 10 ** max(-power, 0))[0]


def format_float(format: FloatFormat, bits: int) -> str:
    """Six digits if they give the number back, else all its digits, else its bits in hexadecimal."""
    if format.is_finite(bits):
        sign = "-" if format.is_negative(bits) else ""
        if format.is_zero(bits):
            return sign + "0.000000e+00"
        digits, power = _leading_digits(format, bits, _SHORT_DIGITS)
        text = f"{sign}{digits[0]}.{digits[1:]:0<{_SHORT_DIGITS}}e{power + len(digits) - 1:+03d}"
        is_wide = format.precision > F64.precision
        if parse_float(format, text) == bits and (not is_wide or _parse_exactly(format, text) == bits):
            return text
        text = sign + _natural(format, bits)
        if "." in text and (not is_wide or parse_float(format, text) == bits):
            return text
    return f"0x{bits:X}"


def _natural(format: FloatFormat, bits: int) -> str:
    precision = 2 + format.precision * 59 // 196
    digits, power = _leading_digits(format, bits, precision)
    point = power + len(digits)
    if power >= 0:
        if power <= _MAX_ZERO_PADDING and point <= precision:
            return digits + "0" * power
    elif point > 0:
        return f"{digits[:point]}.{digits[point:]}"
    elif 1 - point <= _MAX_ZERO_PADDING:
        return f"0.{'0' * -point}{digits}"
    return f"{digits[0]}.{digits[1:] or '0'}E{point - 1:+d}"


def _leading_digits(format: FloatFormat, bits: int, count: int) -> tuple[str, int]:
    """At most `count` digits and a power of ten.

    LLVM truncates to about `count` digits before it rounds, so the last digit is sometimes one lower
    than the nearest. 59/196 is its estimate of log10(2).
    """
    number, exponent = format.decompose(bits)
    zeros = (number & -number).bit_length() - 1
    number, exponent = number >> zeros, exponent + zeros
    number, power = (number << exponent, 0) if exponent >= 0 else (number * 5**-exponent, exponent)
    surplus = max(number.bit_length() - (count * 196 + 58) // 59, 0) * 59 // 196
    digits, power = to_decimal(number // 10**surplus), power + surplus
    if len(digits) > count:
        power += len(digits) - count
        digits = str(int(digits[:count]) + (digits[count] >= "5"))
    stripped = digits.rstrip("0")
    return stripped, power + len(digits) - len(stripped)
