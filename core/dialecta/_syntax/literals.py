"""The values of number literals in a given type."""

from __future__ import annotations

from dialecta._ir.types import FloatType, IndexType, IntegerType
from dialecta._support.float_text import parse_float
from dialecta._syntax.scanner import Scanner, natural


def integer_value(type: IntegerType | IndexType, digits: str, negative: bool) -> int | None:
    """None if it is out of range."""
    value, width = natural(digits), type.width
    if value.bit_length() > width:
        return None
    if negative:
        return -value if width and value and (value - 1).bit_length() < width else None
    is_signed = isinstance(type, IndexType) or type.is_signed
    return None if is_signed and width and value.bit_length() == width else value


def float_bits(parser: Scanner, type: FloatType, digits: str, is_float: bool, negative: bool, position: int) -> int:
    if negative and type.format.is_scale:
        raise parser._error(f"'{type}' has no negative numbers", position)
    if is_float:
        return parse_float(type.format, "-" + digits if negative else digits)
    if not digits.startswith("0x"):
        error = parser._error("unexpected decimal integer literal for a floating point value", position)
        raise error.note("add a trailing dot to make the literal a float")
    if negative:
        raise parser._error("hexadecimal float literal should not have a leading minus", position)
    if natural(digits) >> type.width:
        raise parser._error("hexadecimal float constant out of range for type", position)
    return natural(digits)
