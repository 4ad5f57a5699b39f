"""Exponentials, logarithms and what is made of them. Models spend their time here, so each op counts."""

import math

import dialect_arith as arith
from dialect_arith.terms import Term
from dialect_math import expansions
from dialect_math.approximation import coefficients
from dialect_math.expansions import LN2
from dialect_math.terms import INFINITY, NAN, absf, copysign, fma, polynomial, shifter, times_power_of_two
from dialecta.ir import F32Type, F64Type, IntegerType

# What rounding takes from ln(2), by the width of the float.
_REST_OF_LN2 = {32: -1.904654299957768e-09, 64: 2.3190468138462996e-17}


def _nearest_multiple(x: Term, step: float, bias: int) -> tuple[Term, Term]:
    """The n for which n * step is nearest to x, and the float whose exponent's bits are n + bias."""
    offset = x.like(shifter(x) + bias)
    shifted = fma(x, 1 / step, offset)
    return shifted - offset, (shifted.bits() << (x.format.precision - 1)).as_float(x)


def _less_logarithms(x: Term, n: Term, times: int = 1) -> Term:
    """x - n * times * ln(2)"""
    return fma(n, -times * _REST_OF_LN2[x.width], fma(n, -times * LN2, x))


def _root_of_exp(x: Term) -> Term:
    """exp(x / 2), which is a normal number wherever exp(x) is neither zero nor infinite."""
    n, power = _nearest_multiple(x, 2 * LN2, x.format.max_exponent)
    return polynomial(_less_logarithms(x, n, 2), (1, *coefficients.ROOT_OF_EXP[x.width])) * power


def exp(x: Term) -> Term:
    """The square overflows and underflows as it should, which saves handling either."""
    root = _root_of_exp(x.at_most(x.format.max_exponent).at_least(-x.format.max_exponent))
    return root * root


def _exp2_of_fraction(r: Term) -> Term:
    return polynomial(r, (1, *coefficients.EXP2[r.width]))


def exp2(x: Term) -> Term:
    return expansions.exp2(x, _exp2_of_fraction)


def _expm1_near_zero(r: Term) -> Term:
    return fma(r * r, polynomial(r, coefficients.EXPM1[r.width]), r)


def expm1(x: Term) -> Term:
    """2^n expm1(r) + (2^n - 1), of which half is computed, since 2^n may overflow where the result does not."""
    clamped = x.at_most(89).at_least(-20)
    n, half_power = _nearest_multiple(clamped, LN2, x.format.max_exponent - 1)
    half = fma(_expm1_near_zero(_less_logarithms(clamped, n)), half_power, half_power - 0.5)
    return (absf(x) < 2.0**-25).choose(x, half + half)


def tanh(x: Term) -> Term:
    """The addition formula for x = r + n ln(2) / 2, where the tanh of the second term is (2^n - 1) / (2^n + 1)."""
    limit = x.format.precision * 0.4
    x = x.at_most(limit).at_least(-limit)
    n, power = _nearest_multiple(x, LN2 / 2, x.format.max_exponent)
    r = fma(n, -LN2 / 2, x)
    t = r * polynomial(r * r, (1, *coefficients.TANH[x.width]))
    above, below = power + 1, -(1 - power)  # the negation gives -0 for n = 0, which keeps the sign of a zero
    return fma(above, t, below) / fma(below, t, above)


def erf(x: Term) -> Term:
    """The eighth root of erfc is close to a polynomial. Each step squares it, with no cancellation near 0."""
    limit, fitted = (4, coefficients.ERF_OF_FLOAT[32]) if x.width == 32 else (6, coefficients.ERF_OF_DOUBLE[64])
    a = absf(x).at_most(limit)
    v = fma(polynomial(a, fitted), a, a)
    for root in (8, 4, 2):
        v = fma(v * (-0.5 / root), v, v)
    return copysign(v, x)


def erfc(x: Term) -> Term:
    a = absf(x).at_most(10.25)
    p = polynomial((a - 2) / (a + 2), coefficients.ERFC[x.width])
    square = a * a
    n = fma(square, -1 / LN2, shifter(x)) - shifter(x)
    e = _expm1_near_zero(_less_logarithms(-square, n) - fma(a, a, -square))
    tail = times_power_of_two(fma(fma(p, e, e) + p, 0.5, 0.5) / (a + 0.5), n)
    return (x < 0).choose(2 - tail, tail)


def _split(x: Term, *, may_be_subnormal: bool = True) -> tuple[Term, Term]:
    """e and f for which x = 2^e (1 + f), with 1 + f between the square roots of 1/2 and 2."""
    fraction, least = x.format.precision - 1, x.format.from_float(math.sqrt(0.5))
    is_tiny = x < 2.0**x.format.min_exponent if may_be_subnormal else None
    bits = (x if is_tiny is None else is_tiny.choose(x * 2.0**fraction, x)).bits()
    exponent = (bits - least).apply(arith.ShRSIOp, fraction)
    f = (bits - (exponent << fraction)).as_float(x) - 1
    e = exponent.cast(arith.SIToFPOp, F32Type.get() if x.width == 32 else F64Type.get())
    return e if is_tiny is None else is_tiny.choose(e - fraction, e), f


def _log1p_near_zero(f: Term) -> Term:
    if f.width == 32:
        return fma(f * f, polynomial(f, coefficients.LOG1P[32]), f)
    s = f / (f + 2)
    z = s * s
    return fma(s, fma(z, polynomial(z, coefficients.LOG_OF_RATIO[64]), -f), f)


def _logarithm_of(x: Term, usual: Term) -> Term:
    """Adds the results for zero, infinity, NaN and negative numbers."""
    return (x > 0).choose((x < INFINITY).choose(usual, x), x.equals(0).choose(-INFINITY, x.like(NAN)))


def log(x: Term) -> Term:
    e, f = _split(x)
    return _logarithm_of(x, fma(e, LN2, _log1p_near_zero(f)))


def log2(x: Term) -> Term:
    e, f = _split(x)
    return _logarithm_of(x, fma(_log1p_near_zero(f), 1 / LN2, e))


def log10(x: Term) -> Term:
    e, f = _split(x)
    return _logarithm_of(x, fma(e, math.log10(2), _log1p_near_zero(f) * math.log10(math.e)))


def log1p(x: Term) -> Term:
    """The logarithm of the rounded sum, plus the effect of that rounding."""
    u = x + 1
    e, f = _split(u, may_be_subnormal=False)
    usual = fma(e, LN2, _log1p_near_zero(f) + (x - (u - 1)) / u)
    return u.equals(1).choose(x, _logarithm_of(u, usual))


def _power_of_magnitude(a: Term, y: Term) -> Term:
    """y log2(a) is computed in doubles, since its whole part takes up to 8 of its digits."""
    single, double = F32Type.get(), F64Type.get()
    e, f = _split(a)
    e, f = _logarithm_of(a, e).resized(double), f.resized(double)
    s = f / (f + 2)
    t = y.resized(double) * fma(s, polynomial(s * s, coefficients.LOG2_OF_RATIO[64]), e)
    t = t.at_most(200).at_least(-200)
    n = t + shifter(t) - shifter(t)
    return times_power_of_two(_exp2_of_fraction((t - n).resized(single)), n.resized(single))


def powf(x: Term, y: Term) -> Term:
    return expansions.powf(x, y, _power_of_magnitude)


def cbrt(x: Term) -> Term:
    """A third of the bits is within 4% of the root, and three of Newton's steps follow."""
    a = absf(x)
    is_tiny, one = a < 2.0**x.format.min_exponent, x.format.from_float(1)
    bits = is_tiny.choose(a * 2.0**24, a).bits().cast(arith.SIToFPOp, F32Type.get())
    root = fma(bits, 1 / 3, one * 2 / 3 - 2**18).cast(arith.FPToSIOp, IntegerType.get_signless(32)).as_float(x)
    root = is_tiny.choose(root * 2.0**-8, root)
    for _ in range(3):
        root = fma(a / (root * root) - root, 1 / 3, root)
    return ((a > 0) & (a < INFINITY)).choose(copysign(root, x), x)
