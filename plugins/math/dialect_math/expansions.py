"""Math functions in terms of more basic ones, right over the whole range and for zeros, infinities and NaN."""

from collections.abc import Callable
from math import log as _host_log

import dialect_arith as arith
from dialect_arith.terms import Term
from dialect_math.terms import (
    INFINITY,
    NAN,
    absf,
    copysign,
    exp,
    expm1,
    is_finite,
    is_infinite,
    log,
    log1p,
    shifter,
    sqrt,
    times_power_of_two,
)
from dialecta.ir import F64Type, element_type_or_self

LN2 = _host_log(2)


def _is_past_one(a: Term) -> Term:
    """Whether 1 is lost beside the square of `a`."""
    return a > 2.0 ** (a.format.precision // 2 + 1)


def _hyperbolic(a: Term, combine: Callable[[Term], Term]) -> Term:
    """Half of `combine(exp(a) - 1)`. Where exp(a) overflows before the result does, it is taken in two steps."""
    is_large = a > a.format.max_exponent * LN2
    grown = expm1(is_large.choose(a * 0.5, a))
    return is_large.choose(grown * 0.5 * grown, combine(grown) * 0.5)


def sinh(x: Term) -> Term:
    return copysign(_hyperbolic(absf(x), lambda t: t + t / (t + 1)), x)


def cosh(x: Term) -> Term:
    return _hyperbolic(absf(x), lambda t: t * (t / (t + 1)) + 2)


def tanh(x: Term) -> Term:
    t = expm1(absf(x) * -2)
    return copysign(t / (t + 2), x)


def _inverse_hyperbolic(a: Term, excess: Term) -> Term:
    """log(1 + excess), which for a large `a` is log(2a)."""
    is_large = _is_past_one(a)
    logarithm = log1p(is_large.choose(a - 1, excess))
    return is_large.choose(logarithm + LN2, logarithm)


def asinh(x: Term) -> Term:
    a = absf(x)
    square = a * a
    return copysign(_inverse_hyperbolic(a, a + square / (sqrt(square + 1) + 1)), x)


def acosh(x: Term) -> Term:
    t = x - 1
    return (x < 1).choose(NAN, _inverse_hyperbolic(x, t + sqrt(t * t + (t + t))))


def atanh(x: Term) -> Term:
    a = absf(x)
    return copysign(log1p((a + a) / (1 - a)) * 0.5, x)


def roundeven(x: Term) -> Term:
    """From `whole` on, floats are integers, so a sum with it is rounded to one."""
    a, whole = absf(x), 2.0 ** (x.format.precision - 1)
    return copysign((a < whole).choose(a + whole - whole, a), x)


def round_away(x: Term) -> Term:
    a = absf(x)
    nearest = roundeven(a)
    return copysign((a - nearest).equals(0.5).choose(nearest + 1, nearest), x)


def ceil(x: Term) -> Term:
    nearest = roundeven(x)
    return copysign((nearest < x).choose(nearest + 1, nearest), x)


def within_exponents(x: Term) -> Term:
    """Clamps an exponent of two where the power has long become zero or infinity."""
    limit = 1.5 * x.format.max_exponent
    return x.at_most(limit).at_least(-limit)


def exp2(x: Term, of_fraction: Callable[[Term], Term] = lambda r: exp(r * LN2)) -> Term:
    """The whole part of x goes into the exponent, exactly."""
    x = within_exponents(x)
    n = x + shifter(x) - shifter(x)
    return times_power_of_two(of_fraction(x - n), n)


def _power_in_doubles(a: Term, y: Term) -> Term:
    """exp multiplies the error of its argument by the size of that, so the argument needs more digits."""
    double = F64Type.get()
    return exp(y.resized(double) * log(a.resized(double))).resized(element_type_or_self(a.value.type))


def powf(x: Term, y: Term, of_magnitude: Callable[[Term, Term], Term] = _power_in_doubles) -> Term:
    """With the special cases of C's `pow`."""
    a, half = absf(x), y * 0.5
    is_whole = roundeven(y).equals(y)
    size = (y.equals(0) | x.equals(1) | (a.equals(1) & is_infinite(y))).choose(1, of_magnitude(a, y))
    signed = (is_whole & (absf(roundeven(half) - half) > 0.25)).choose(copysign(size, x), size)
    return ((x < 0) & is_finite(x) & ~is_whole).choose(NAN, signed)


def fpowi(x: Term, n: Term) -> Term:
    a = absf(x)
    size = n.equals(0).choose(1, _power_in_doubles(a, n.cast(arith.SIToFPOp, F64Type.get())))
    return (n & 1).equals(0).choose(size, copysign(size, x))


def whole_power(x: Term, n: int) -> Term:
    """By squaring. The reciprocal of a negative power comes first, so that a subnormal result is not lost."""
    square, product, remaining = 1 / x if n < 0 else x, None, abs(n)
    while remaining:
        if remaining & 1:
            product = square if product is None else square * product
        remaining >>= 1
        square = square * square if remaining else square
    return x.like(1) if product is None else product


def half_power(x: Term) -> Term:
    """Unlike a square root, it is positive for -0 and for -infinity."""
    return x.equals(-INFINITY).choose(INFINITY, absf(sqrt(x)))


def count_leading_zeros(x: Term) -> Term:
    """A binary search, which shifts out the zeros that it has counted."""
    count, rest = x.like(0), x
    for step in [1 << power for power in reversed(range((x.width - 1).bit_length()))]:
        are_zeros = rest.compare(arith.CmpIPredicate.ule, (1 << (x.width - step)) - 1)
        count, rest = are_zeros.choose(count + step, count), are_zeros.choose(rest << step, rest)
    return x.equals(0).choose(x.width, count)
