"""Products, quotients and sizes. The lowering to the llvm dialect builds these formulas too."""

import dialect_arith as arith
from dialect_arith import FastMathFlags, FastMathFlagsAttr
from dialect_arith.terms import Term
from dialect_math import IsNormalOp
from dialect_math.terms import INFINITY, absf, copysign, is_finite, is_infinite, sqrt
from dialecta.ir import Attribute

Parts = tuple[Term, Term]

_PLAIN_NUMBERS = FastMathFlags.nnan | FastMathFlags.ninf


def _flags(x: Term) -> FastMathFlags:
    return FastMathFlags.none if x.builder.fastmath is None else FastMathFlagsAttr(x.builder.fastmath).value


def keeping(flags: FastMathFlags, *terms: Term) -> list[Term]:
    """The terms with only these of their flags. What an op promises of its result need not hold on the way there."""
    kept: Attribute = FastMathFlagsAttr.get(_flags(terms[0]) & flags)
    builder = type(terms[0].builder)(kept)
    return [Term(term.value, builder) for term in terms]


def product(a: Term, b: Term, c: Term, d: Term) -> Parts:
    return a * c - b * d, b * c + a * d


def _times_conjugate(a: Term, b: Term, c: Term, d: Term) -> Parts:
    return a * c + b * d, b * c - a * d


def basic_size(a: Term, b: Term) -> Term:
    return sqrt(a * a + b * b)


def basic_quotient(a: Term, b: Term, c: Term, d: Term) -> Parts:
    norm, (real, imaginary) = c * c + d * d, _times_conjugate(a, b, c, d)
    return real / norm, imaginary / norm


def by_size(a: Term, b: Term) -> Parts:
    """The smaller and the larger magnitude, which are both NaN if either part is."""
    a, b = absf(a), absf(b)
    return a.apply(arith.MinimumFOp, b), a.apply(arith.MaximumFOp, b)


def has_infinity(a: Term, b: Term) -> Term:
    return is_infinite(a) | is_infinite(b)


def size(a: Term, b: Term) -> Term:
    """large * sqrt(1 + (small / large)^2), which overflows only if the result does."""
    small, large = keeping(~_PLAIN_NUMBERS, *by_size(a, b))
    ratio = small / large
    scaled = large * sqrt(ratio * ratio + 1)
    result = scaled.is_nan().choose(small, scaled)  # of two zeros or two infinities
    return result if _flags(a) & _PLAIN_NUMBERS else has_infinity(a, b).choose(INFINITY, result)


def range_factor(a: Term, b: Term) -> Term:
    """An even power of two that moves a number away from both ends of the range."""
    large, boost = absf(a).at_least(absf(b)), 4.0 ** ((a.format.precision + 1) // 2)
    return is_infinite(large * 4).choose(0.25, (large * 0.25).apply(IsNormalOp).choose(1, a.like(boost)))


def quotient(a: Term, b: Term, c: Term, d: Term) -> Parts:
    """Smith's method: the conjugate that both sides are multiplied by is first divided by its larger part."""
    are_finite = _PLAIN_NUMBERS in _flags(a)
    a, b, c, d = keeping(FastMathFlags.none, a, b, c, d)
    above, below = range_factor(a, b), range_factor(c, d)
    a, b, c, d = a * above, b * above, c * below, d * below
    is_steep = absf(c) < absf(d)
    ratio = is_steep.choose(c, d) / is_steep.choose(d, c)
    x, y = is_steep.choose(ratio, 1), is_steep.choose(1, ratio)
    (real, imaginary), denominator, unscale = _times_conjugate(a, b, x, y), c * x + d * y, below / above
    parts = real / denominator * unscale, imaginary / denominator * unscale
    return parts if are_finite else _recover(parts, a, b, c, d)


def _direction(part: Term) -> Term:
    """±1 for an infinity, and ±0 for anything else."""
    return copysign(is_infinite(part).choose(1, part.like(0)), part)


def _recover(parts: Parts, a: Term, b: Term, c: Term, d: Term) -> Parts:
    """As in C's Annex G, where both parts are NaN: x / 0 and infinite / finite are infinite, finite / infinite is 0."""
    grows = has_infinity(a, b) & is_finite(c) & is_finite(d)
    vanishes = has_infinity(c, d) & is_finite(a) & is_finite(b)
    infinity = a.like(INFINITY)
    cases = [
        (grows, infinity, _times_conjugate(_direction(a), _direction(b), c, d)),
        (vanishes, a.like(0), _times_conjugate(a, b, _direction(c), _direction(d))),
        (c.equals(0) & d.equals(0), copysign(infinity, c), (a, b)),
    ]
    real, imaginary = parts
    is_lost = real.is_nan() & imaginary.is_nan()
    for condition, factor, (x, y) in cases:
        applies = is_lost & condition
        real, imaginary = applies.choose(factor * x, real), applies.choose(factor * y, imaginary)
    return real, imaginary
