"""The approximations of sin, cos and tan, which leave huge arguments to the function of doubles."""

import dialect_math as math
import dialect_vector as vector
from dialect_arith.terms import Term
from dialect_math.approximation import trigonometric
from dialect_math.passes.approximate import PERIODIC_APPROXIMATIONS, fits_in_floats
from dialect_math.terms import absf, evaluate
from dialect_scf import IfOp, YieldOp
from dialecta.ir import F32Type, F64Type, InsertionPoint, IntegerType, Operation, Value, VectorType
from dialecta.rewrite import pattern

_FORMULAS = {math.SinOp: trigonometric.sin, math.CosOp: trigonometric.cos, math.TanOp: trigonometric.tan}


def _is_any_set(mask: Value) -> Value:
    type = mask.type
    if not isinstance(type, VectorType):
        return mask
    if type.rank > 1:
        mask = vector.ShapeCastOp(VectorType.get([type.num_elements], type.element_type), mask).result
    return vector.ReductionOp(IntegerType.get_signless(1), vector.CombiningKind.OR, mask).dest


def _is_approximated(op: Operation) -> bool:
    type = op.operands[0].type
    return fits_in_floats(op) and not (isinstance(type, VectorType) and type.scalable and type.rank > 1)


@pattern(group=PERIODIC_APPROXIMATIONS)
def approximate_periodic(op: math.SinOp | math.CosOp | math.TanOp) -> Value | None:
    """An element's result does not depend on its neighbours, even if one of them takes the slow path."""

    def formula(x: Term) -> Term:
        usual, is_huge = _FORMULAS[type(op)](x), absf(x) > trigonometric.REACH
        branch = IfOp(_is_any_set(is_huge.value), [x.value.type], has_else=True)
        with InsertionPoint(branch.thenRegion.entry):
            exact = x.resized(F64Type.get()).apply(type(op)).resized(F32Type.get())
            YieldOp([is_huge.choose(exact, usual).value])
        with InsertionPoint(branch.elseRegion.entry):
            YieldOp([usual.value])
        return Term(branch.result)

    return evaluate(formula, op) if _is_approximated(op) else None


@pattern(group=PERIODIC_APPROXIMATIONS)
def split_sincos(op: math.SincosOp) -> list[Value] | None:
    return [math.SinOp(op.operand).result, math.CosOp(op.operand).result] if _is_approximated(op) else None
