"""`--math-approximate`"""

from collections.abc import Iterable
from functools import partial

import dialect_math as math
from dialect_math import expansions
from dialect_math.approximation import exponential, trigonometric
from dialect_math.terms import Formula, evaluate, sqrt
from dialecta.ir import Context, F64Type, FloatType, Operation, Value, VectorType, element_type_or_self
from dialecta.passmanager import ConversionPass, option
from dialecta.rewrite import DialectConversionFoldingMode, Pattern, PatternGroup

_FOR_DOUBLES_TOO: dict[type[Operation], Formula] = {
    math.ErfOp: exponential.erf,
    math.ExpOp: exponential.exp,
    math.Log10Op: exponential.log10,
    math.Log1pOp: exponential.log1p,
    math.Log2Op: exponential.log2,
    math.LogOp: exponential.log,
    math.RsqrtOp: lambda x: 1 / sqrt(x),
    math.TanhOp: exponential.tanh,
}
_FOR_FLOATS: dict[type[Operation], Formula] = {
    math.AcoshOp: expansions.acosh,
    math.AcosOp: trigonometric.acos,
    math.AsinhOp: expansions.asinh,
    math.AsinOp: trigonometric.asin,
    math.Atan2Op: trigonometric.atan2,
    math.AtanhOp: expansions.atanh,
    math.AtanOp: trigonometric.atan,
    math.CbrtOp: exponential.cbrt,
    math.CoshOp: expansions.cosh,
    math.ErfcOp: exponential.erfc,
    math.Exp2Op: exponential.exp2,
    math.ExpM1Op: exponential.expm1,
    math.PowFOp: exponential.powf,
    math.SinhOp: expansions.sinh,
}


def fits_in_floats(op: Operation) -> bool:
    return FloatType(element_type_or_self(op.operands[0].type)).width <= 32


def _approximate(formula: Formula, op: Operation) -> Value | None:
    has_double_form = type(op) in _FOR_DOUBLES_TOO and isinstance(element_type_or_self(op.result.type), F64Type)
    return evaluate(formula, op) if has_double_form or fits_in_floats(op) else None


APPROXIMATIONS = PatternGroup(
    "math-approximate",
    [
        Pattern(f"approximate {kind.OPERATION_NAME}", kind, partial(_approximate, formula))
        for kind, formula in (_FOR_DOUBLES_TOO | _FOR_FLOATS).items()
    ],
)
PERIODIC_APPROXIMATIONS = PatternGroup("math-approximate-periodic")
"""An extension fills this, since huge arguments take a branch."""


class Approximate(ConversionPass, name="math-approximate"):
    """Rewrite elementary functions of vectors as arithmetic, within 4 units in the last place"""

    dependent_dialects = ("arith", "math")
    folding_mode = DialectConversionFoldingMode.NEVER

    scalars: bool = option(
        default=False, help="Rewrite functions of scalars too, so that LLVM can vectorize their loops"
    )

    def pattern_groups(self, context: Context) -> Iterable[Iterable[Pattern]]:
        def restricted(made: Pattern) -> Pattern:
            return Pattern(made.name, made.root, lambda op: made.function(op) if is_wanted(op) else None)

        def is_wanted(op: Operation) -> bool:
            type = op.operands[0].type
            return isinstance(type, VectorType) or (self.scalars and isinstance(type, FloatType))

        return [map(restricted, APPROXIMATIONS + PERIODIC_APPROXIMATIONS)]
