"""What the ops of arith, math, complex and index compute, written apart from their folds.

An integer is an unsigned Python int, a float is a Python float, and a complex number is a pair of floats.
None is poison, or a result that the op's flags leave open: a rewrite may put anything in its place.
"""

import math
import operator
import struct
from fractions import Fraction

import numpy as np

FORMATS = {"f16": (11, 15), "bf16": (8, 127), "f32": (24, 127), "f64": (53, 1023)}  # precision, greatest exponent


class UndefinedError(Exception):
    """The program has undefined behaviour for this input."""


def signed(word, width):
    return word - (word >> (width - 1) << width)


def rounded(number, type, mode="to_nearest_even"):
    """An int or a float as the nearest float of a type."""
    if not number or not math.isfinite(number):
        return float(number)
    precision, greatest = FORMATS[type]
    exponent = math.frexp(number)[1] if isinstance(number, float) else abs(number).bit_length()
    unit = Fraction(2) ** (max(exponent, 2 - greatest) - precision)
    result = {"to_nearest_even": round, "toward_zero": math.trunc}[mode](Fraction(number) / unit) * unit
    if abs(result) >= 2 ** (greatest + 1):
        result = math.inf if mode == "to_nearest_even" else (2 - 2.0 ** (1 - precision)) * 2.0**greatest
    return math.copysign(result, number)


_CODES = {"f16": ("<e", 0), "bf16": ("<f", 16), "f32": ("<f", 0), "f64": ("<d", 0)}


def to_bits(number, type):
    code, shift = _CODES[type]
    return int.from_bytes(struct.pack(code, number), "little") >> shift


def from_bits(word, type):
    code, shift = _CODES[type]
    return struct.unpack(code, (word << shift).to_bytes(struct.calcsize(code), "little"))[0]


def _truncated(a, b):
    return math.trunc(Fraction(a, b))


def _power(base, exponent):
    if exponent < 0 and not base:
        raise UndefinedError
    return 0 if exponent < 0 and abs(base) > 1 else pow(base, abs(exponent), 1 << 64)


# By the name without its dialect, and without the letters that tell how the operands are read.
DIVISIONS = {
    "div": _truncated,
    "ceildiv": lambda a, b: -(-a // b),
    "floordiv": operator.floordiv,
    "rem": lambda a, b: a - b * _truncated(a, b),
}
INTEGER_OPS = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "xor")},
    "and": operator.and_,
    "or": operator.or_,
    "shl": operator.lshift,
    "shr": operator.rshift,
    "max": max,
    "min": min,
    **DIVISIONS,
}
BIT_COUNTS = {
    "ctlz": lambda word, width: len(f"{word:0{width}b}".partition("1")[0]),
    "cttz": lambda word, width: len(f"{word:0{width}b}".rpartition("1")[2]),
    "ctpop": lambda word, width: f"{word:b}".count("1"),
    "absi": lambda word, width: abs(signed(word, width)),
}


def integer_arithmetic(name, a, b, width, flags):
    """`name` is that of the index dialect, such as `add` or `divs`."""
    stem = name if name in INTEGER_OPS else name[:-1]
    is_signed, compute = name == stem + "s", INTEGER_OPS[stem]
    if stem in DIVISIONS and (not b or (is_signed and signed(b, width) == -1 and a in (None, 1 << width - 1))):
        raise UndefinedError
    is_shift = stem in ("shl", "shr")
    if a is None or b is None or (is_shift and b >= width):
        return None
    as_signed = (signed(a, width), b if is_shift else signed(b, width))
    operands = as_signed if is_signed else (a, b)
    if "nsw" in flags and not -(1 << width - 1) <= compute(*as_signed) < 1 << width - 1:
        return None
    if "nuw" in flags and not 0 <= compute(a, b) < 1 << width:
        return None
    if "exact" in flags and operands[0] % (1 << b if is_shift else operands[1]):
        return None
    return compute(*operands) % (1 << width)


def integer_power(a, b, width):
    return _power(signed(a, width), signed(b, width)) % (1 << width)


def compare_integers(predicate, a, b, width):
    operands = (signed(a, width), signed(b, width)) if predicate[0] == "s" else (a, b)
    return int(getattr(operator, predicate[-2:])(*operands))


def compare_floats(predicate, a, b):
    if predicate in ("true", "false"):
        return int(predicate == "true")
    if math.isnan(a) or math.isnan(b):
        return int(predicate[0] == "u")
    return int(predicate == "ord" or (predicate != "uno" and getattr(operator, predicate[1:])(a, b)))


def _extremum(pick, keeps_nan):
    def compute(a, b):
        numbers = [each for each in (a, b) if not math.isnan(each)]
        if len(numbers) < 1 + keeps_nan:
            return math.nan
        if not keeps_nan and a == b == 0 and repr(a) != repr(b):
            return None  # either zero
        return pick(numbers, key=lambda each: (each, math.copysign(1, each)))

    return compute


def _round_away(x):
    return math.copysign(math.floor(abs(Fraction(x)) + Fraction(1, 2)), x) if math.isfinite(x) else x


FLOAT_OPS = {
    "addf": np.add,
    "subf": np.subtract,
    "mulf": np.multiply,
    "divf": np.divide,
    "remf": np.fmod,
    "maximumf": _extremum(max, True),
    "minimumf": _extremum(min, True),
    "maxnumf": _extremum(max, False),
    "minnumf": _extremum(min, False),
    "negf": operator.neg,
    "absf": abs,
    "copysign": lambda a, b: None if math.isnan(b) else math.copysign(a, b),
    "ceil": np.ceil,
    "floor": np.floor,
    "trunc": np.trunc,
    "roundeven": np.rint,
    "round": _round_away,
}
ELEMENTARY_OPS = {
    **{
        name: getattr(np, name)
        for name in "cos cosh sin sinh tan tanh exp exp2 expm1 log log2 log10 log1p sqrt".split()
    },
    **{f"a{name}": getattr(np, f"arc{name}") for name in "cos cosh sin sinh tan tanh tan2".split()},
    "erf": math.erf,
    "erfc": math.erfc,
    "powf": np.power,
}
CLASSIFICATIONS = {
    "isnan": lambda x, type: math.isnan(x),
    "isinf": lambda x, type: math.isinf(x),
    "isfinite": lambda x, type: math.isfinite(x),
    "isnormal": lambda x, type: 2.0 ** (1 - FORMATS[type][1]) <= abs(x) < math.inf,
}


def _complex_function(function):
    def compute(z):
        result = function(complex(*z))
        return result.real, result.imag

    return compute


def _product(z, w):
    return z[0] * w[0] - z[1] * w[1], z[0] * w[1] + z[1] * w[0]


COMPLEX_OPS = {
    "add": lambda z, w: (z[0] + w[0], z[1] + w[1]),
    "sub": lambda z, w: (z[0] - w[0], z[1] - w[1]),
    "mul": _product,
    "div": lambda z, w: [np.divide(part, w[0] * w[0] + w[1] * w[1]) for part in _product(z, (w[0], -w[1]))],
    "neg": lambda z: (-z[0], -z[1]),
    "conj": lambda z: (z[0], -z[1]),
    "exp": _complex_function(np.exp),
    "log": _complex_function(np.log),
}


def under_fast_math(flags, operands, result):
    """The result, unless the flags make it poison or leave it open."""
    given, made = (
        [part for each in group for part in (each if isinstance(each, tuple) else [each]) if isinstance(part, float)]
        for group in (operands, [result])
    )
    is_open = (
        ("nnan" in flags and any(map(math.isnan, given + made)))
        or ("ninf" in flags and any(map(math.isinf, given + made)))
        or ("nsz" in flags and 0 in made)
        or not flags.isdisjoint({"reassoc", "contract"})
    )
    return None if is_open else result
