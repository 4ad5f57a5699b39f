"""Integers of any width."""

from dialecta._support.limits import MAX_LITERAL_DIGITS

# `int` and `str` refuse more decimal digits than a setting allows, which is never below 640.
_SAFE_DIGITS = 600
_SAFE_BITS = 1990


def to_signed(value: int, width: int) -> int:
    """The low `width` bits of `value`, read as two's complement."""
    if value.bit_length() < width:
        return value
    value &= (1 << width) - 1
    return value - (1 << width) if width and value >> (width - 1) else value


def to_unsigned(value: int, width: int) -> int:
    """The low `width` bits of `value`."""
    return value if value >= 0 and value.bit_length() <= width else value & ((1 << width) - 1)


def from_decimal(digits: str) -> int:
    """As `int`, for any number of digits."""
    if len(digits) <= _SAFE_DIGITS:
        return int(digits)
    low = len(digits) // 2
    scale: int = 10**low
    return from_decimal(digits[:-low]) * scale + from_decimal(digits[-low:])


def to_decimal(value: int) -> str:
    """As `str`, for any number of digits."""
    if value.bit_length() <= _SAFE_BITS:
        return str(value)
    if value < 0:
        return "-" + to_decimal(-value)
    low = value.bit_length() * 3 // 20
    high, rest = divmod(value, 10**low)
    return to_decimal(high) + to_decimal(rest).zfill(low)


def to_literal(value: int) -> str:
    """In decimal, unless that would have more digits than may be read."""
    return to_decimal(value) if value.bit_length() < MAX_LITERAL_DIGITS * 3.32 else hex(value)


def divide_toward_zero(dividend: int, divisor: int) -> int:
    """The quotient as C rounds it, where `//` rounds down."""
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient
