"""CHLO's elementwise functions as formulas, which serve both the lowering to linalg and that to StableHLO."""

import math as python_math
from collections.abc import Callable
from typing import Any, NamedTuple

import dialect_chlo as chlo
import dialect_complex as complex
import dialect_math as math
from dialect_arith.terms import Kind, Term
from dialect_chlo.lowering import special
from dialect_math.terms import INFINITY, absf, atan2, copysign, cos, cosh, exp, expm1, log, log1p, sin, sinh, sqrt
from dialect_stablehlo.lowering.scalars import Formula, from_parts, imag, is_complex, real, widened
from dialecta.ir import F32Type, F64Type, Operation, Type, element_type_or_self

Parts = tuple[Term, Term]
_LN2 = python_math.log(2)


def _function(kind: Kind) -> Formula:
    return lambda x: x.apply(kind)


_asinh = _function(math.AsinhOp)


def _applied(kind: Kind, x: Term, y: Term) -> Parts:
    result = from_parts(x, y).apply(kind)
    return real(result), imag(result)


def _arcsine_parts(x: Term, y: Term) -> tuple[Term, Term, Term, Term]:
    """Kahan's way from the roots of 1 - z and 1 + z: their real parts, the cosine's, and the arcsine's imaginary."""
    (a, b), (c, d) = _applied(complex.SqrtOp, 1 - x, -y), _applied(complex.SqrtOp, 1 + x, y)
    return a, c, a * c - b * d, _asinh(a * d - b * c)


def _asin(x: Term, y: Term) -> Parts:
    _, _, cosine, height = _arcsine_parts(x, y)
    return atan2(x, cosine), height


def _acos(x: Term, y: Term) -> Parts:
    a, c, _, height = _arcsine_parts(x, y)
    return atan2(a, c) * 2, -height


def _kernel(x: Term, y: Term) -> Parts:
    _, _, cosine, height = _arcsine_parts(x, y)
    return cosine, absf(height)


def _acosh(x: Term, y: Term) -> Parts:
    angle, height = _acos(x, y)
    return absf(height), copysign(angle, y)


def _atanh(x: Term, y: Term) -> Parts:
    a = absf(x)
    size = log1p(a * 4 / ((1 - a) * (1 - a) + y * y)) * 0.25
    return copysign(a.equals(INFINITY).choose(0, size), x), atan2(y * 2, (1 - a) * (1 + a) - y * y) * 0.5


def _turned(function: Callable[[Term, Term], Parts]) -> Callable[[Term, Term], Parts]:
    """-i f(iz), for an odd function that is real on the real axis."""
    return lambda x, y: function(y, x)[::-1]


def _next_after(x: Term, y: Term) -> Term:
    """The bits of a float count its magnitude, so this adds or takes 1."""
    bits, sign = x.bits(), -(1 << (x.width - 1))
    wide_x, wide_y = widened(x), widened(y)
    is_growing = (wide_x < wide_y) ^ (bits < 0)
    moved = wide_x.equals(0).choose((y.bits() & sign) | 1, is_growing.choose(bits + 1, bits - 1))
    if x.format.from_float(-0.0) != -sign:  # such a format has its NaN there
        moved = moved.equals(sign).choose(0, moved)
    result = (wide_x.equals(wide_y) | wide_y.is_nan()).choose(y, moved.as_float(x))
    return wide_x.is_nan().choose(x, result)


class _Row(NamedTuple):
    real: Formula | None
    complex: Callable[[Term, Term], Parts] | None = None
    least_width: int = 32
    """The floats that it computes in."""


FUNCTIONS: dict[type[Operation], _Row] = {
    chlo.AcoshOp: _Row(_function(math.AcoshOp), _acosh),
    chlo.AcosOp: _Row(_function(math.AcosOp), _acos),
    chlo.AsinAcosKernelOp: _Row(None, _kernel),
    chlo.AsinhOp: _Row(_asinh, _turned(_asin)),
    chlo.AsinOp: _Row(_function(math.AsinOp), _asin),
    chlo.AtanhOp: _Row(_function(math.AtanhOp), _atanh),
    chlo.AtanOp: _Row(_function(math.AtanOp), _turned(_atanh)),
    chlo.BesselI1eOp: _Row(special.bessel_i1e),
    chlo.ConjOp: _Row(lambda x: x, lambda x, y: (x, -y), 0),
    chlo.CoshOp: _Row(cosh, lambda x, y: (cosh(x) * cos(y), sinh(x) * sin(y))),
    chlo.DigammaOp: _Row(special.digamma, None, 64),
    chlo.ErfcOp: _Row(_function(math.ErfcOp)),
    chlo.ErfInvOp: _Row(special.erf_inv),
    chlo.ErfOp: _Row(_function(math.ErfOp)),
    chlo.IsInfOp: _Row(lambda x: absf(x).equals(INFINITY)),
    chlo.IsNegInfOp: _Row(lambda x: x.equals(-INFINITY)),
    chlo.IsPosInfOp: _Row(lambda x: x.equals(INFINITY)),
    chlo.LgammaOp: _Row(special.lgamma, None, 64),
    chlo.NextAfterOp: _Row(_next_after, None, 0),
    chlo.PolygammaOp: _Row(special.polygamma, None, 64),
    chlo.SinhOp: _Row(sinh, lambda x, y: (sinh(x) * cos(y), cosh(x) * sin(y))),
    chlo.SquareOp: _Row(lambda x: x * x, lambda x, y: ((x - y) * (x + y), x * y * 2), 0),
    chlo.TanOp: _Row(_function(math.TanOp), lambda x, y: _applied(complex.TanOp, x, y)),
    chlo.ZetaOp: _Row(special.zeta, None, 64),
}


def evaluate(op: Operation, *operands: Term) -> Term:
    """The op's function of these elements, or of these tensors."""
    row, is_pair = FUNCTIONS[type(op)], is_complex(operands[0])
    formula: Any = row.complex if is_pair else row.real
    if formula is None:
        raise op.error(f"is not defined on elements of type '{element_type_or_self(op.operands[0].type)}'")
    parts = [real(operands[0]), imag(operands[0])] if is_pair else list(operands)
    element: Type = element_type_or_self(parts[0].value.type)
    wide = element if parts[0].width >= row.least_width else F64Type.get() if row.least_width == 64 else F32Type.get()
    result = formula(*[part.resized(wide) for part in parts])
    if is_pair:
        return from_parts(*[part.resized(element) for part in result])
    return result.resized(element) if result.is_float else result  # type: ignore[no-any-return]


def _copysign(x: Term, y: Term) -> Term:
    return (y.bits() < 0).choose(-absf(x), absf(x))


def _halved_exp(x: Term) -> Term:
    """exp(|x|) / 2, which is finite a little further than exp is."""
    root = exp(absf(x) * 0.5)
    return root * 0.5 * root


def _real_sinh(x: Term) -> Term:
    grown = expm1(absf(x))
    return copysign((absf(x) < 20).choose((grown + grown / (grown + 1)) * 0.5, _halved_exp(x)), x)


def _real_asinh(x: Term) -> Term:
    a = absf(x)
    return copysign((a < 2.0**28).choose(log1p(a + a * a / (sqrt(a * a + 1) + 1)), log(a) + _LN2), x)


def _real_acosh(x: Term) -> Term:
    return (x < 2.0**28).choose(log1p(x - 1 + sqrt(x - 1) * sqrt(x + 1)), log(x) + _LN2)


EXPANSIONS: dict[Any, Formula] = {
    math.AcoshOp: _real_acosh,
    math.AcosOp: lambda x: atan2(sqrt((1 - x) * (1 + x)), x),
    math.AsinhOp: _real_asinh,
    math.AsinOp: lambda x: atan2(x, sqrt((1 - x) * (1 + x))),
    math.AtanhOp: lambda x: (log1p(x) - log1p(-x)) * 0.5,
    math.AtanOp: lambda x: atan2(x, 1),
    math.CopySignOp: _copysign,
    math.CoshOp: lambda x: _halved_exp(x) + exp(-absf(x)) * 0.5,
    math.ErfcOp: lambda x: special.erf_and_erfc(x)[1],
    math.ErfOp: lambda x: special.erf_and_erfc(x)[0],
    math.SinhOp: _real_sinh,
}
"""The math dialect's ops that StableHLO lacks, in terms of those that it has."""
