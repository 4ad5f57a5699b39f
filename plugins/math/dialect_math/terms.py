"""The math ops as functions of terms, and rules that replace an op by a formula."""

from collections.abc import Callable, Sequence

import dialect_math as math
from dialect_arith.expand.building import require_static
from dialect_arith.terms import Kind, Term
from dialecta.ir import F32Type, Operation, Value, element_type_or_self

INFINITY, NAN = float("inf"), float("nan")

Formula = Callable[..., Term]


def _function(kind: Kind) -> Formula:
    return lambda first, *others: first.apply(kind, *others)


absf, copysign, fma = _function(math.AbsFOp), _function(math.CopySignOp), _function(math.FmaOp)
sqrt, powf, roundeven = _function(math.SqrtOp), _function(math.PowFOp), _function(math.RoundEvenOp)
exp, expm1 = _function(math.ExpOp), _function(math.ExpM1Op)
log, log1p = _function(math.LogOp), _function(math.Log1pOp)
sin, cos, tan = _function(math.SinOp), _function(math.CosOp), _function(math.TanOp)
sinh, cosh, atan2 = _function(math.SinhOp), _function(math.CoshOp), _function(math.Atan2Op)


def is_infinite(x: Term) -> Term:
    return absf(x).equals(INFINITY)


def is_finite(x: Term) -> Term:
    return absf(x) < INFINITY


def polynomial(x: Term, coefficients: Sequence[float]) -> Term:
    """The constant coefficient comes first."""
    total = x.like(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = fma(total, x, coefficient)
    return total


def shifter(x: Term) -> float:
    """Added to a small number of this type, it rounds that to an integer, which is then in the low bits of the sum."""
    return 1.5 * 2.0 ** (x.format.precision - 1)


def times_power_of_two(x: Term, n: Term) -> Term:
    """x * 2^n, for a whole float n of up to twice the range of exponents. Only the last product rounds."""
    fraction = x.format.precision - 1
    twice_biased = (n + (shifter(x) + 2 * x.format.max_exponent)).bits()
    half = twice_biased >> 1
    return x * (half << fraction).as_float(x) * ((twice_biased - half) << fraction).as_float(x)


def evaluate(formula: Formula, op: Operation) -> Value:
    """Builds a formula of the op's operands, without its fast-math flags and in no less than f32."""
    require_static(op.result.type)
    terms = [Term(operand) for operand in op.operands]
    result = formula(*[term.resized(F32Type.get()) if term.is_float and term.width < 32 else term for term in terms])
    return result.resized(element_type_or_self(op.result.type)).value
