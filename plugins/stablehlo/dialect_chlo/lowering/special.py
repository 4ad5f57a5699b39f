"""Special functions of real numbers, from their series. The formulas build scalar ops or StableHLO's."""

import functools
import math
from collections.abc import Sequence

import dialect_math
from dialect_arith.terms import Term
from dialect_chlo.lowering.coefficients import ERF_INV_CENTRE, ERF_INV_TAIL
from dialect_math.terms import (
    INFINITY,
    NAN,
    absf,
    copysign,
    exp,
    is_infinite,
    log,
    powf,
    roundeven,
    sin,
    sqrt,
    tan,
)

_SHIFT = 10  # from here on, the asymptotic series of the gamma functions reach double precision
_BERNOULLI = [1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510, 43867 / 798, -174611 / 330]
"""B₂, B₄, and so on."""


def _horner(x: Term, coefficients: Sequence[float]) -> Term:
    """The constant coefficient comes first."""
    total = x.like(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _is_whole(x: Term) -> Term:
    return x.equals(roundeven(x))


def _is_even(x: Term) -> Term:
    return _is_whole(x * 0.5)


def lgamma(x: Term) -> Term:
    """Stirling's series, after Γ(z + 1) = z Γ(z) for small z, and Γ(x) Γ(1 - x) = π / sin(πx) for negative x."""
    z = (x < 0).choose(1 - x, x)
    is_small = z < _SHIFT
    product = functools.reduce(lambda product, step: product * (z + step), range(1, _SHIFT), z)
    z = is_small.choose(z + _SHIFT, z)
    series = _horner(1 / (z * z), [b / (2 * k * (2 * k - 1)) for k, b in enumerate(_BERNOULLI[:8], 1)]) / z
    direct = (z - 0.5) * (log(z) - 1) + (math.log(math.tau) - 1) / 2 + series - log(is_small.choose(product, 1))
    reflected = math.log(math.pi) - log(absf(sin((x - roundeven(x)) * math.pi))) - direct
    result = (x.equals(1) | x.equals(2)).choose(0, (x < 0).choose(reflected, direct))
    return (is_infinite(x) | ((x < 0) & _is_whole(x))).choose(INFINITY, result)


def digamma(x: Term) -> Term:
    """The derivative of what `lgamma` computes."""
    z = (x < 0).choose(1 - x, x)
    skipped = functools.reduce(lambda total, step: total + 1 / (z + step), range(1, _SHIFT), 1 / z)
    z += _SHIFT
    inverse_square = 1 / (z * z)
    series = _horner(inverse_square, [b / (2 * k) for k, b in enumerate(_BERNOULLI[:8], 1)]) * inverse_square
    direct = log(z) - 0.5 / z - series - skipped
    result = (x < 0).choose(direct - math.pi / tan((x - roundeven(x)) * math.pi), direct)
    return ((x <= 0) & _is_whole(x)).choose(NAN, result)


def _zeta_of_positive(s: Term, q: Term) -> Term:
    """The first terms, and the Euler-Maclaurin formula for the rest."""
    minus_s = -s
    total = functools.reduce(lambda total, step: total + powf(q + step, minus_s), range(1, _SHIFT), powf(q, minus_s))
    a = q + _SHIFT
    power, inverse_square, series = powf(a, minus_s), 1 / (a * a), a.like(0)
    for k, bernoulli in reversed(list(enumerate(_BERNOULLI, 1))):
        series = series * (s + (2 * k - 1)) * (s + 2 * k) * inverse_square + bernoulli / math.factorial(2 * k)
    return total + power.equals(0).choose(0, power * (a / (s - 1) + 0.5 + series * s / a))


def zeta(s: Term, q: Term) -> Term:
    """For a negative q, the terms with negative bases are a difference of two sums with positive ones."""
    fraction = q - q.apply(dialect_math.FloorOp)
    is_negative = q < 0
    below = _zeta_of_positive(s, 1 - fraction) - _zeta_of_positive(s, 1 - q)
    below = _is_whole(s).choose(_is_even(s).choose(below, -below), NAN)
    result = _zeta_of_positive(s, is_negative.choose(fraction, q)) + is_negative.choose(below, 0)
    result = ((q <= 0) & _is_whole(q)).choose(_is_even(s).choose(s.like(INFINITY), NAN), result)
    return s.equals(1).choose(INFINITY, (s < 1).choose(NAN, result))


def polygamma(n: Term, x: Term) -> Term:
    size = exp(lgamma(n + 1)) * zeta(n + 1, x)
    result = n.equals(0).choose(digamma(x), _is_even(n).choose(-size, size))
    return ((n >= 0) & _is_whole(n)).choose(result, NAN)


def bessel_i1e(x: Term) -> Term:
    """The power series, whose terms are all positive, and past a limit the asymptotic one."""
    a, (limit, count) = absf(x), (10, 18) if x.width == 32 else (20, 36)
    rising = [(limit / 2) ** (2 * k) / (2 * math.factorial(k) * math.factorial(k + 1)) for k in range(count)]
    falling = [math.prod([((2 * j - 1) ** 2 - 4) / (8 * j) for j in range(1, k + 1)]) for k in range(limit + 1)]
    near = _horner(a * a / limit**2, rising) * a * exp(-a)
    far = _horner(1 / a, falling) / (sqrt(a) * math.sqrt(math.tau))
    return copysign((a < limit).choose(near, far), x)


def erf_and_erfc(x: Term) -> tuple[Term, Term]:
    """A series with positive terms gives erf near 0, and a continued fraction gives erfc further out."""
    limit, count = (1.25, 13) if x.width == 32 else (2, 32)
    a = absf(x).at_most(30)
    square = a * a
    weight, fraction = a * exp(-square) / math.sqrt(math.pi), square + (2 * count + 0.5)
    near = weight * _horner(square, [2 / math.prod([j + 0.5 for j in range(1, k + 1)]) for k in range(count)])
    for k in range(count, 0, -1):
        fraction = square + (2 * k - 1.5) - k * (k - 0.5) / fraction
    far = weight / fraction
    tail = (a < limit).choose(1 - near, far)
    return copysign((a < limit).choose(near, 1 - far), x), (x < 0).choose(2 - tail, tail)


def erf_inv(x: Term) -> Term:
    """erfinv(x) / x is smooth in w = -log(1 - x²), and for a large w nearly linear in its root."""
    w = -log((1 - x) * (1 + x))
    reach = 1 if x.width == 32 else 2.0625  # half the range of the root, which starts at 2
    centre = _horner(w * 0.5 - 1, ERF_INV_CENTRE[x.width])
    tail = _horner(sqrt(w) * (1 / reach) - (2 / reach + 1), ERF_INV_TAIL[x.width])
    return absf(x).equals(1).choose(INFINITY, (w < 4).choose(centre, tail)) * x
