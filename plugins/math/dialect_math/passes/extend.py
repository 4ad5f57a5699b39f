"""`--math-extend-to-supported-types`"""

from collections.abc import Iterable

import dialect_math as math
from dialect_arith import CmpFPredicate
from dialect_arith.emulation.widening import float_type_named, is_narrow, widen
from dialect_arith.expand.building import require_static
from dialect_arith.terms import Term
from dialect_math.terms import absf, is_finite
from dialecta.ir import Context, F64Type, FloatType, Operation, Type, Value, element_type_or_self
from dialecta.passmanager import ConversionPass, option
from dialecta.rewrite import DialectConversionFoldingMode, Pattern


def _narrow_fma(op: math.FmaOp) -> Value:
    """In an f64 the product is exact. Only an addend that the sum loses whole could leave it on a tie by mistake."""
    require_static(op.result.type)
    a, b, c = (Term(operand).resized(F64Type.get()) for operand in op.operands)
    product = a * b
    total, direction = product + c, product * c
    nudged = product * (direction > 0).choose(a.like(1 + 2.0**-40), 1 - 2.0**-40)
    is_lost = total.equals(product) & (absf(direction) > 0)
    return is_lost.choose(nudged, total).resized(element_type_or_self(op.result.type)).value


def _is_normal(op: math.IsNormalOp, target: Type) -> Value:
    """A subnormal number may be a normal one of the wider type."""
    require_static(op.result.type)
    x = Term(op.operand)
    size = absf(x.resized(target))
    return (is_finite(size) & size.compare(CmpFPredicate.OGE, 2.0**x.format.min_exponent)).value


class ExtendToSupportedTypes(ConversionPass, name="math-extend-to-supported-types"):
    """Compute math ops on floats of low precision in a wider type, between conversions"""

    title = "MathExtendToSupportedTypes"
    dependent_dialects = ("arith", "math")
    folding_mode = DialectConversionFoldingMode.NEVER

    extra_types: list[str] = option(default=[], help="The types besides f32 and f64 that the target supports")
    target_type: str = option(default="f32", help="The type to compute in")
    fma: bool = option(default=False, help="Extend math.fma on bf16 and below too")

    def pattern_groups(self, context: Context) -> Iterable[Iterable[Pattern]]:
        supported = {float_type_named(name, context) for name in ("f32", "f64", *self.extra_types)}
        target = float_type_named(self.target_type, context)

        def is_source(type: Type) -> bool:
            return isinstance(type, FloatType) and type not in supported and type.width < target.width

        def extend(op: Operation) -> list[Value] | Value | None:
            element = element_type_or_self(op.operands[0].type)
            if not is_source(element):
                return None
            if isinstance(op, math.FmaOp):
                return _narrow_fma(op) if self.fma and is_narrow(element) else None
            if isinstance(op, math.IsNormalOp):
                return _is_normal(op, target)
            return widen(op, is_source, target)

        return [[Pattern("extend", math.FloatOp, extend)]]
