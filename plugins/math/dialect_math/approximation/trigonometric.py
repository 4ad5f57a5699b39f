"""The trigonometric functions of floats, and their inverses."""

import math
from collections.abc import Mapping, Sequence

from dialect_arith.terms import Term
from dialect_math.approximation import coefficients
from dialect_math.terms import absf, copysign, fma, polynomial, shifter, sqrt

REACH = 2.0**16
"""Up to this size, three floats hold enough digits of π for `sin`, `cos` and `tan`."""

_HALF_PI = (1.5707963705062866, -4.371138828673793e-08, -1.7151245100058819e-15)


def _odd(x: Term, square: Term, fitted: Mapping[int, Sequence[float]]) -> Term:
    return fma(x * square, polynomial(square, fitted[x.width]), x)


def _less_quarter_turns(x: Term, n: Term, times: int = 1) -> Term:
    for part in _HALF_PI:
        x = fma(n, -times * part, x)
    return x


def _flipped(x: Term, sign_bits: Term) -> Term:
    return (x.bits() ^ sign_bits).as_float(x)


def _sign_bit(x: Term) -> Term:
    return x.bits() & (1 << 31)


def _sine_of_reduced(r: Term) -> Term:
    """Rounding could take it past 1, which a later square root or arcsine would not forgive."""
    return _odd(r, r * r, coefficients.SIN).at_most(1).at_least(-1)


def sin(x: Term) -> Term:
    a = absf(x)
    shifted = fma(a, 1 / math.pi, shifter(x))
    r = _less_quarter_turns(a, shifted - shifter(x), 2)
    return _flipped(_sine_of_reduced(r), (shifted.bits() << 31) ^ _sign_bit(x))


def cos(x: Term) -> Term:
    """cos(x) = -(-1)^n sin(x - (2n + 1) π / 2)"""
    a = absf(x)
    shifted = fma(a, 1 / math.pi, -0.5) + shifter(x)
    r = _less_quarter_turns(a, fma(shifted - shifter(x), 2, 1))
    return _flipped(_sine_of_reduced(-r), shifted.bits() << 31)


def tan(x: Term) -> Term:
    a = absf(x)
    shifted = fma(a, 2 / math.pi, shifter(x))
    r = _less_quarter_turns(a, shifted - shifter(x))
    t = _odd(r, r * r, coefficients.TAN)
    return _flipped((shifted.bits() & 1).equals(0).choose(t, -1 / t), _sign_bit(x))


def _from_quarter_turns(count: int, angle: Term) -> Term:
    """count * π / 2 - angle"""
    return count * _HALF_PI[0] - (angle - count * _HALF_PI[1])


def _angle(ratio: Term, is_steep: Term) -> Term:
    angle = _odd(ratio, ratio * ratio, coefficients.ATAN)
    return is_steep.choose(_from_quarter_turns(1, angle), angle)


def atan(x: Term) -> Term:
    a = absf(x)
    is_steep = a > 1
    return copysign(_angle(is_steep.choose(1 / a, a), is_steep), x)


def atan2(y: Term, x: Term) -> Term:
    run, rise = absf(x), absf(y)
    is_steep = rise > run
    ratio = is_steep.choose(run, rise) / is_steep.choose(rise, run)
    ratio = run.equals(rise).choose(run.equals(0).choose(0, x.like(1)), ratio)
    angle = _angle(ratio, is_steep)
    return copysign((x.bits() < 0).choose(_from_quarter_turns(2, angle), angle), y)


def _arcsine_parts(x: Term) -> tuple[Term, Term]:
    """Whether |x| > 1/2, and then half of acos(|x|); otherwise asin(|x|)."""
    a = absf(x)
    is_large = a > 0.5
    square = is_large.choose(fma(a, -0.5, 0.5), a * a)
    return is_large, _odd(is_large.choose(sqrt(square), a), square, coefficients.ASIN)


def asin(x: Term) -> Term:
    is_large, angle = _arcsine_parts(x)
    return copysign(is_large.choose(_from_quarter_turns(1, angle + angle), angle), x)


def acos(x: Term) -> Term:
    is_large, angle = _arcsine_parts(x)
    double = angle + angle
    outer = (x < 0).choose(_from_quarter_turns(2, double), double)
    return is_large.choose(outer, _from_quarter_turns(1, copysign(angle, x)))
