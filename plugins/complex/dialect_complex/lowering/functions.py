"""Elementary functions of a + bi. They overflow only if the result does, and keep their precision near their zeros."""

import math

import dialect_arith as arith
from dialect_arith.terms import Term
from dialect_complex.lowering.arithmetic import Parts, by_size, has_infinity, product, range_factor, size
from dialect_math import terms as real
from dialect_math.terms import INFINITY, NAN, absf, copysign, fma, is_finite, is_infinite
from dialecta.ir import element_type_or_self


def _where(condition: Term, special: tuple[Term | float, Term | float], usual: Parts) -> Parts:
    return condition.choose(special[0], usual[0]), condition.choose(special[1], usual[1])


def _is_zero(a: Term, b: Term) -> Term:
    return a.equals(0) & b.equals(0)


def exp(a: Term, b: Term) -> Parts:
    """Where exp(a) overflows its product with a sine need not, so it is applied in two halves."""
    is_large = a > a.format.max_exponent / 2
    growth = real.exp(is_large.choose(a * 0.5, a))
    rest = is_large.choose(growth, 1)
    x, y = real.cos(b) * growth * rest, real.sin(b) * growth * rest
    x, y = _where(is_infinite(a) & ~is_finite(b), (growth, growth * 0), (x, y))
    return x, b.equals(0).choose(b, y)


def expm1(a: Term, b: Term) -> Parts:
    """exp(a) cos(b) - 1 = expm1(a) cos(b) - 2 sin(b / 2)^2"""
    (x, y), half_sine = exp(a, b), real.sin(b * 0.5)
    near = real.expm1(a) * real.cos(b) - half_sine * half_sine * 2
    return (absf(a) < 1).choose(near, x - 1), y


def _sum_of_squares(addend: Term, x: Term, y: Term) -> Term:
    """addend + x^2 + y^2, with the rounding errors of the steps added back, since the terms may cancel."""
    total, error = addend, addend.like(0)
    for part in (x, y):
        square = part * part
        next_total = total + square
        taken = next_total - total
        error += fma(part, part, -square) + ((total - (next_total - taken)) + (square - taken))
        total = next_total
    return total + error


def _log_size(a: Term, b: Term, is_near_one: Term, norm_less_one: Term) -> Term:
    small, large = by_size(a, b)
    ratio = small.equals(large).choose(1, small / large)
    correction = real.log1p(is_near_one.choose(norm_less_one, ratio * ratio)) * 0.5
    return has_infinity(a, b).choose(INFINITY, is_near_one.choose(correction, real.log(large) + correction))


def _is_near_unit_circle(a: Term, b: Term) -> Term:
    return absf(a * a + b * b - 1.25) < 0.75


def log(a: Term, b: Term) -> Parts:
    return _log_size(a, b, _is_near_unit_circle(a, b), _sum_of_squares(a.like(-1), a, b)), real.atan2(b, a)


def log1p(a: Term, b: Term) -> Parts:
    x = a + 1
    return _log_size(x, b, _is_near_unit_circle(x, b), _sum_of_squares(a + a, a, b)), real.atan2(b, x)


def sqrt(a: Term, b: Term) -> Parts:
    """The larger part is sqrt((|a| + |z|) / 2), in which nothing cancels, and the product of both is b / 2."""
    factor = range_factor(a, b)
    x, y = a * factor, b * factor
    larger = real.sqrt((absf(x) + size(x, y)) * 0.5) / real.sqrt(factor)
    smaller = larger.equals(0).choose(0, absf(b) / (larger + larger))
    p, q = _where(a < 0, (smaller, larger), (larger, smaller))
    p, q = _where(is_infinite(b), (INFINITY, INFINITY), (p, q))
    return p, copysign(q, b)


def rsqrt(a: Term, b: Term) -> Parts:
    p, q = sqrt(a, b)
    length = size(p, q)
    parts = _where(has_infinity(a, b), (0, -copysign(a.like(0), b)), (p / length / length, -q / length / length))
    return _where(_is_zero(a, b), (INFINITY, NAN), parts)


def sign(a: Term, b: Term) -> Parts:
    factor = range_factor(a, b)
    x, y = a * factor, b * factor
    length = size(x, y)
    return _where(_is_zero(a, b), (a, b), (x / length, y / length))


def _times_hyperbolic(of_cosh: Term, of_sinh: Term, x: Term) -> Parts:
    """The products with cosh(x) and sinh(x). A factor of 0 wins over infinity and NaN, and infinity over NaN."""
    is_large = absf(x) > x.format.max_exponent / 2
    rest = is_large.choose(real.exp(absf(x) * 0.5), 1)
    cosh, sinh = _where(is_large, (rest * 0.5, copysign(rest * 0.5, x)), (real.cosh(x), real.sinh(x)))
    even = of_cosh.equals(0).choose(of_cosh, of_cosh * cosh * rest)
    odd = of_sinh.equals(0).choose(of_sinh * copysign(x.like(1), x), of_sinh * sinh * rest)
    return even, (x.equals(0) & of_sinh.is_nan()).choose(x, odd)


def sin(a: Term, b: Term) -> Parts:
    x, y = _times_hyperbolic(real.sin(a), real.cos(a), b)
    return x, (is_infinite(b) & ~is_finite(a)).choose(b, y)


def cos(a: Term, b: Term) -> Parts:
    x, y = _times_hyperbolic(real.cos(a), -real.sin(a), b)
    return (is_infinite(b) & ~is_finite(a)).choose(INFINITY, x), y


def tanh(a: Term, b: Term) -> Parts:
    """(sinh(a) cosh(a) + i sin(b) cos(b)) / (sinh(a)^2 + cos(b)^2). Far out, sinh(a) is exp(|a|) / 2."""
    sinh, cosine = real.sinh(a), real.cos(b)
    turn, denominator = real.sin(b) * cosine, sinh * sinh + cosine * cosine
    near = sinh * real.cosh(a) / denominator, turn / denominator
    decay = real.exp(-absf(a))
    far = copysign(a.like(1), a), turn * 4 * decay * decay
    x, y = _where((absf(a) > a.format.precision / 2) & is_finite(b), far, near)
    x, y = _where(is_infinite(a) & ~is_finite(b), (far[0], 0), (x, y))
    return a.equals(0).choose(a, x), b.equals(0).choose(b, y)


def tan(a: Term, b: Term) -> Parts:
    y, x = tanh(b, a)
    return x, y


def pow(a: Term, b: Term, c: Term, d: Term) -> Parts:
    """exp(w log z), except that a real power of a number that is not negative is the real one."""
    parts = exp(*product(*log(a, b), c, d))
    is_real = b.equals(0) & d.equals(0) & ((a > 0) | a.equals(0))
    parts = _where(is_real, (real.powf(absf(a), c), 0), parts)
    parts = _where(_is_zero(a, b) & (c > 0), (0, 0), parts)
    return _where(_is_zero(c, d) | (a.equals(1) & b.equals(0)), (1, 0), parts)


def powi(a: Term, b: Term, n: Term) -> Parts:
    return pow(a, b, n.cast(arith.SIToFPOp, element_type_or_self(a.value.type)), a.like(0))


def atan2(a: Term, b: Term, c: Term, d: Term) -> Parts:
    """-i log((x + iy) / sqrt(x^2 + y^2)) for y = a + bi and x = c + di, where x^2 + y^2 = (x + iy)(x - iy)."""
    is_real, real_angle = _is_zero(b, d), real.atan2(a, c)
    # A power of two near the largest part scales all four exactly.
    large = by_size(a, b)[1].at_least(by_size(c, d)[1])
    unit = (large.bits() & large.format.infinity()).as_float(large)
    unit = unit.equals(0).choose(2.0 ** max(large.format.min_exponent, -1022), unit)
    a, b, c, d = a / unit, b / unit, c / unit, d / unit
    forward, backward = (c - b, d + a), (c + b, d - a)
    p, q = sqrt((c - b) * (c + b) - (d + a) * (d - a), _sum_of_products(a, b, c, d) * 2)
    x, y = product(*forward, p, -q)
    # That angle is inexact where it is small, so it only picks the half turn for the half of a better one.
    half = real.atan2(_sum_of_products(a, c, b, d) * 2, (c - a) * (c + a) + (d - b) * (d + b)) * 0.5
    angle = fma(real.roundeven((real.atan2(y, x) - half) / math.pi), math.pi, half)
    # The squares of the two sizes differ by 4 (ad - bc).
    gap, smaller = _sum_of_products(a, d, -b, c), size(*forward).at_most(size(*backward))
    imaginary = copysign(real.log1p(absf(gap) * 4 / smaller / smaller) * 0.25, -gap)
    return _where(is_real, (real_angle, 0), (angle, imaginary))


def _sum_of_products(a: Term, b: Term, c: Term, d: Term) -> Term:
    """ab + cd, accurate even where they cancel."""
    rounded = c * d
    return fma(a, b, rounded) + fma(c, d, -rounded)
