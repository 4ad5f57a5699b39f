"""`--convert-complex-to-standard`"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Literal

import dialect_complex as complex
from dialect_arith import CmpFPredicate
from dialect_arith.terms import Builder, Term
from dialect_complex.lowering import arithmetic, functions
from dialect_complex.lowering.arithmetic import Parts
from dialect_math.terms import atan2
from dialecta.ir import ComplexType, Context, F32Type, F64Type, Operation, Value
from dialecta.passmanager import ConversionPass, option
from dialecta.rewrite import Pattern, PatternGroup

Formulas = Mapping[type[Operation], Callable[..., Parts | Term]]

SIMPLE_FORMULAS: Formulas = {
    complex.AddOp: lambda a, b, c, d: (a + c, b + d),
    complex.ConjOp: lambda a, b: (a, -b),
    complex.EqualOp: lambda a, b, c, d: a.equals(c) & b.equals(d),
    complex.MulOp: arithmetic.product,
    complex.NegOp: lambda a, b: (-a, -b),
    complex.NotEqualOp: lambda a, b, c, d: a.compare(CmpFPredicate.UNE, c) | b.compare(CmpFPredicate.UNE, d),
    complex.SubOp: lambda a, b, c, d: (a - c, b - d),
}
_FUNCTIONS: Formulas = {
    complex.CosOp: functions.cos,
    complex.Expm1Op: functions.expm1,
    complex.ExpOp: functions.exp,
    complex.Log1pOp: functions.log1p,
    complex.LogOp: functions.log,
    complex.RsqrtOp: functions.rsqrt,
    complex.SignOp: functions.sign,
    complex.SinOp: functions.sin,
    complex.SqrtOp: functions.sqrt,
    complex.TanhOp: functions.tanh,
    complex.TanOp: functions.tan,
}
# The logarithm in these needs more digits than their result.
_POWERS: Formulas = {complex.Atan2Op: functions.atan2, complex.PowOp: functions.pow, complex.PowiOp: functions.powi}


def _rewrite(formula: Callable[..., Parts | Term], least_width: int, has_flags: bool, op: Operation) -> Value:
    builder = Builder(getattr(op, "fastmath", None) if has_flags else None)
    element = ComplexType(op.operands[0].type).element_type
    terms: list[Term] = []
    for operand in op.operands:
        if not isinstance(operand.type, ComplexType):
            terms.append(Term(operand, builder))
            continue
        for kind in (complex.ReOp, complex.ImOp):
            part = Term(kind(operand).result, builder)
            is_narrow = part.width < least_width
            terms.append(part.resized(F64Type.get() if least_width == 64 else F32Type.get()) if is_narrow else part)
    result = formula(*terms)
    if isinstance(result, Term):
        return (result.resized(element) if result.is_float else result).value
    return complex.CreateOp(op.result.type, *[part.resized(element).value for part in result]).result


def _rules(formulas: Formulas, *, least_width: int = 0, has_flags: bool = True) -> list[Pattern]:
    return [
        Pattern(f"expand {kind.OPERATION_NAME}", kind, partial(_rewrite, formula, least_width, has_flags))
        for kind, formula in formulas.items()
    ]


TO_STANDARD = PatternGroup(
    "complex-to-standard",
    _rules(SIMPLE_FORMULAS),
    _rules({complex.AngleOp: lambda a, b: atan2(b, a)}),
    _rules({complex.AbsOp: arithmetic.size}, least_width=32),
    _rules(_FUNCTIONS, least_width=32, has_flags=False),
    _rules(_POWERS, least_width=64, has_flags=False),
)
IMPROVED_DIVISION = PatternGroup(
    "improved-complex-division", _rules({complex.DivOp: arithmetic.quotient}, least_width=32)
)
BASIC_DIVISION = PatternGroup("basic-complex-division", _rules({complex.DivOp: arithmetic.basic_quotient}))


class ConvertComplexToStandard(ConversionPass, name="convert-complex-to-standard"):
    """Rewrite complex arithmetic and functions as arith and math ops on the two parts"""

    title = "ConvertComplexToStandardPass"
    dependent_dialects = ("arith", "math")
    legal = ("arith", "math", complex.CreateOp, complex.ReOp, complex.ImOp)

    complex_range: Literal["improved", "basic", "none"] = option(
        default="improved", help="Only with `improved` does div avoid overflow and handle zeros and infinities"
    )

    def pattern_groups(self, context: Context) -> Iterable[PatternGroup]:
        return [TO_STANDARD, IMPROVED_DIVISION if self.complex_range == "improved" else BASIC_DIVISION]
