"""C's mathematical functions.

Folds call the host's C library, as upstream's do: its `float` functions are not always the `double` ones rounded.
"""

import ctypes
import functools
import math
import sys
from collections.abc import Callable

from dialecta.ir import FloatFormat


def is_native(format: FloatFormat) -> bool:
    """Whether the format is C's `float` or `double`."""
    return format.width in (32, 64)


@functools.cache
def c_function(name: str, width: int, arity: int) -> Callable[..., float] | None:
    symbol, number = (f"{name}f", ctypes.c_float) if width == 32 else (name, ctypes.c_double)
    try:
        library = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
        return ctypes.CFUNCTYPE(number, *[number] * arity)((symbol, library))
    except (OSError, AttributeError):
        return None


def evaluate(name: str, format: FloatFormat, *operands: int) -> int | None:
    """The bits of the result. Where the C library is out of reach, Python's function of doubles stands in."""
    if not is_native(format):
        return None
    function = c_function(name, format.width, len(operands)) or getattr(math, name)
    try:
        return format.from_float(function(*map(format.to_float, operands)))
    except (OverflowError, ValueError):
        return None
