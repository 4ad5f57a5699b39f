"""Derives the polynomials of `--math-approximate`, and prints `coefficients.py`. It needs NumPy and mpmath.

Each polynomial minimizes the greatest weighted error on a grid, by Lawson's reweighted least squares. Its coefficients
are rounded to the float format one by one, from the lowest, and the others are fitted again to make up for each.
"""

from collections.abc import Callable
from typing import NamedTuple

import mpmath as mp
import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

mp.mp.prec = 200
POINTS, ROUNDS = 400, 60
LN2 = mp.log(2)


class Fit(NamedTuple):
    """`weight` turns an error of the polynomial into the relative error of the function that uses it."""

    doc: str
    target: Callable
    weight: Callable
    low: float
    high: float
    sizes: dict[int, int]  # the number of coefficients, by the width of the float


def lawson(basis, wanted):
    emphasis = np.ones(len(wanted))
    for _ in range(ROUNDS):
        root = np.sqrt(emphasis / emphasis.sum())
        solution = np.linalg.lstsq(basis * root[:, None], wanted * root, rcond=1e-15)[0]
        emphasis = root**2 * (abs(basis @ solution - wanted) + 1e-300)
    return solution


def derive(fit, size, width):
    """The coefficients, and the greatest relative error."""
    grid = (fit.low + fit.high) / 2 + (fit.high - fit.low) / 2 * np.cos(np.pi * (np.arange(POINTS) + 0.5) / POINTS)
    points = [(x, fit.target(x), fit.weight(x)) for x in map(mp.mpf, grid)]
    weights, coefficients = np.array([float(weight) for _, _, weight in points]), [mp.mpf(0)] * size

    def errors():
        return np.array([float((y - mp.polyval(coefficients[::-1], x)) * weight) for x, y, weight in points])

    for first in [0, 0, *range(size)]:  # the early rounds add the digits that one fit in doubles lacks
        terms = [Chebyshev.basis(degree, [fit.low, fit.high]) for degree in range(size - first)]
        basis = np.array([term(grid) * grid**first * weights for term in terms]).T
        for amount, term in zip(lawson(basis, errors()), terms, strict=True):
            for power, factor in enumerate(term.convert(kind=Polynomial).coef, first):
                coefficients[power] += mp.mpf(amount) * factor
        coefficients[first] = mp.mpf(float(np.dtype(f"float{width}").type(coefficients[first])))
    return [float(coefficient) for coefficient in coefficients], abs(errors()).max()


def odd(name, reach, sizes):
    """f(x) = x + x^3 p(x^2)"""

    def over_x(z):
        return getattr(mp, name)(mp.sqrt(z)) / mp.sqrt(z)

    doc = f"{name}(x) = x + x^3 p(x^2)"
    return Fit(doc, lambda z: (over_x(z) - 1) / z, lambda z: z / over_x(z), 0, reach**2, sizes)


def erf_fit(reach, sizes):
    return Fit(
        "erfc(x) = (1 - v / 8)^8 for v = x + x p(x)",
        lambda x: 8 * (1 - mp.root(mp.erfc(x), 8)) / x - 1,
        lambda x: x * mp.root(mp.erfc(x), 8) ** 7 / mp.erf(x),
        0,
        reach,
        sizes,
    )


def scaled_erfc(q):
    x = 2 * (1 + q) / (1 - q)
    return mp.erfc(x) * mp.exp(x * x) * (1 + 2 * x)


def atanh_ratio(z):
    return 2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z)


FITS = {
    "ROOT_OF_EXP": Fit(
        "exp(x / 2) = 1 + x p(x)",
        lambda x: mp.expm1(x / 2) / x,
        lambda x: abs(x) / mp.exp(x / 2),
        -0.6933,
        0.6933,
        {32: 6, 64: 11},
    ),
    "EXP2": Fit("2^x = 1 + x p(x)", lambda x: mp.expm1(x * LN2) / x, lambda x: abs(x) / 2**x, -0.5, 0.5, {32: 6}),
    "EXPM1": Fit(
        "expm1(x) = x + x^2 p(x)",
        lambda x: (mp.expm1(x) - x) / x**2,
        lambda x: abs(x**2 / mp.expm1(x)),
        -0.3467,
        0.3467,
        {32: 5},
    ),
    "LOG1P": Fit(
        "log1p(x) = x + x^2 p(x)",
        lambda x: (mp.log1p(x) - x) / x**2,
        lambda x: abs(x**2 / mp.log1p(x)),
        -0.293,
        0.4143,
        {32: 8},
    ),
    "LOG_OF_RATIO": Fit(
        "log((1 + x) / (1 - x)) = 2x + x^3 p(x^2)",
        lambda z: (atanh_ratio(z) - 2) / z,
        lambda z: z / atanh_ratio(z),
        0,
        0.1716**2,
        {64: 7},
    ),
    "LOG2_OF_RATIO": Fit(
        "log2((1 + x) / (1 - x)) = x p(x^2), with the digits that powf of floats needs",
        lambda z: atanh_ratio(z) / LN2,
        lambda z: LN2 / atanh_ratio(z),
        0,
        0.1716**2,
        {64: 5},
    ),
    "TANH": odd("tanh", 0.1733, {32: 2, 64: 6}),
    "ERF_OF_FLOAT": erf_fit(4, {32: 8}),
    "ERF_OF_DOUBLE": erf_fit(6, {64: 25}),
    "ERFC": Fit(
        "erfc(x) exp(x^2) (1 + 2x) = 1 + p((x - 2) / (x + 2))",
        lambda q: scaled_erfc(q) - 1,
        lambda q: 1 / scaled_erfc(q),
        -1,
        0.675,
        {32: 10},
    ),
    "SIN": odd("sin", 1.59, {32: 4}),
    "TAN": odd("tan", 0.8, {32: 6}),
    "ATAN": odd("atan", 1, {32: 8}),
    "ASIN": odd("asin", 0.5, {32: 5}),
}

if __name__ == "__main__":
    print('"""Polynomials, by the width of the float, with the constant first. `tools/fit.py` writes this file."""')
    for name, fit in FITS.items():
        print(f"\n# {fit.doc}, for an argument of p in [{fit.low:.4g}, {fit.high:.4g}]\n{name} = {{")
        for width, size in fit.sizes.items():
            coefficients, error = derive(fit, size, width)
            texts = [f"{np.dtype(f'float{width}').type(coefficient)!s}," for coefficient in coefficients]
            rows = [" ".join(texts[start : start + 4]) for start in range(0, size, 4)]
            print(f"    {width}: (  # relative error {error:.1e}", *rows, sep="\n        ", end="\n    ),\n")
        print("}  # fmt: skip")
