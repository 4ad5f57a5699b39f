"""`--math-expand-ops`"""

from collections.abc import Iterable
from functools import partial

import dialect_arith as arith
import dialect_math as math
from dialect_arith import FastMathFlags, FastMathFlagsAttr
from dialect_arith.cast_ops import width
from dialect_arith.expand.building import require_static
from dialect_arith.terms import Builder, Term
from dialect_math import expansions
from dialect_math.terms import Formula, cos, evaluate, sin, sqrt
from dialecta.ir import Context, IndexType, Operation, Value, element_type_or_self
from dialecta.passmanager import GreedyPass, option
from dialecta.rewrite import Pattern, PatternGroup, pattern

_MOST_FACTORS = 8  # the error of a product grows with their number

_FORMULAS: dict[type[Operation], Formula] = {
    math.AcoshOp: expansions.acosh,
    math.AsinhOp: expansions.asinh,
    math.AtanhOp: expansions.atanh,
    math.CeilOp: expansions.ceil,
    math.CoshOp: expansions.cosh,
    math.RoundEvenOp: expansions.roundeven,
    math.RoundOp: expansions.round_away,
    math.SinhOp: expansions.sinh,
    math.TanhOp: expansions.tanh,
}
EXPANSIONS = PatternGroup(
    "math-expand-ops",
    [Pattern(formula.__name__, kind, partial(evaluate, formula)) for kind, formula in _FORMULAS.items()],
)


def _operands(op: math.FloatOp) -> list[Term]:
    """For a formula in which the op's flags hold at each step."""
    return [Term(operand, Builder(op.fastmath)) for operand in op.operands]


def _allows(op: math.FloatOp, flags: FastMathFlags) -> bool:
    return bool(flags & FastMathFlagsAttr(op.fastmath).value)


@pattern(group=EXPANSIONS)
def expand_tan(op: math.TanOp) -> Value:
    (x,) = _operands(op)
    return (sin(x) / cos(x)).value


@pattern(group=EXPANSIONS)
def expand_rsqrt(op: math.RsqrtOp) -> Value:
    require_static(op.result.type)
    return (1 / sqrt(Term(op.operand))).value


@pattern(group=EXPANSIONS)
def expand_clamp(op: math.ClampFOp) -> Value:
    x, low, high = _operands(op)
    return x.apply(arith.MinimumFOp, high).apply(arith.MaximumFOp, low).value


@pattern(group=EXPANSIONS)
def expand_fma(op: math.FmaOp) -> Value | None:
    """The product is then rounded, which a flag must allow."""
    if not _allows(op, FastMathFlags.contract | FastMathFlags.afn | FastMathFlags.reassoc):
        return None
    a, b, c = _operands(op)
    return (a * b + c).value


@pattern(group=EXPANSIONS)
def expand_exp2(op: math.Exp2Op) -> Value | None:
    return evaluate(expansions.exp2, op) if width(op.result) <= 64 else None


@pattern(group=EXPANSIONS)
def expand_power(op: math.PowFOp | math.FPowIOp) -> Value | None:
    require_static(op.result.type)
    known = arith.float_of(op.rhs.constant)
    exponent = arith.int_of(op.rhs.constant) if known is None else known.value
    if exponent is not None and abs(exponent) <= _MOST_FACTORS and exponent == int(exponent):
        return expansions.whole_power(_operands(op)[0], int(exponent)).value
    if exponent in (0.5, -0.5):
        return evaluate(lambda x, _: expansions.whole_power(expansions.half_power(x), int(2 * exponent)), op)
    if width(op.result) > 32 or isinstance(element_type_or_self(op.rhs.type), IndexType):
        return None
    return evaluate(expansions.powf if isinstance(op, math.PowFOp) else expansions.fpowi, op)


@pattern(group=EXPANSIONS)
def expand_leading_zeros(op: math.CountLeadingZerosOp) -> Value | None:
    if isinstance(element_type_or_self(op.result.type), IndexType):
        return None
    return evaluate(expansions.count_leading_zeros, op)


class ExpandOps(GreedyPass, name="math-expand-ops"):
    """Rewrite math ops in terms of more basic ones"""

    title = "MathExpandOpsPass"
    dependent_dialects = ("arith", "math")
    ops: list[str] = option(default=[], help="Expand only these, such as `sinh,acosh`")

    def pattern_groups(self, context: Context) -> Iterable[Iterable[Pattern]]:
        by_name = {
            kind.OPERATION_NAME.removeprefix("math."): made
            for made in EXPANSIONS
            if isinstance(kind := made.root, type) and issubclass(kind, Operation)
        }
        if unknown := [name for name in self.ops if name not in by_name]:
            raise ValueError(f"'{unknown[0]}' has no expansion; these have one: {', '.join(sorted(by_name))}")
        return [[by_name[name] for name in self.ops or by_name]]
