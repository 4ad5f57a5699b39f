"""C's mathematical functions. Where Python's raise an error, these give an infinity or a NaN."""

import math
from collections.abc import Callable

from dialecta.ir import FloatFormat

Function = Callable[..., float]


def is_native(format: FloatFormat) -> bool:
    """Whether the format is C's `float` or `double`."""
    return format.width in (32, 64)


def evaluate(function: Function, format: FloatFormat, *operands: int) -> int | None:
    """The bits of the result, computed in doubles and then rounded. Only native formats have one."""
    if not is_native(format):
        return None
    try:
        result = function(*map(format.to_float, operands))
    except OverflowError:
        return format.infinity()
    except ValueError:
        result = math.nan
    if math.isnan(result):
        return format.quiet(next(filter(format.is_nan, operands), format.nan()))
    return format.from_float(result)


def with_pole(function: Function, pole: float) -> Function:
    """A logarithm that reaches minus infinity."""
    return lambda x: -math.inf if x == pole else function(x)


def atanh(x: float) -> float:
    return x * math.inf if abs(x) == 1 else math.atanh(x)


def sinh(x: float) -> float:
    try:
        return math.sinh(x)
    except OverflowError:
        return x * math.inf


def power(base: float, exponent: float) -> float:
    infinity = math.copysign(math.inf, base) if exponent % 2 == 1 else math.inf
    try:
        return infinity if base == 0 and exponent < 0 else math.pow(base, exponent)
    except OverflowError:
        return infinity
