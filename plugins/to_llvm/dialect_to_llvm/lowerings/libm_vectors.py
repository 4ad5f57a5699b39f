"""Math ops on vectors as one call to the C library for each element."""

import itertools

import dialect_math as math
from dialect_arith import constant
from dialect_to_llvm.lowerings.libm import OPS, library_function
from dialect_to_llvm.passes import CALLS_FOR_VECTORS, NEEDED_CALLS_FOR_VECTORS
from dialect_vector import ExtractOp, InsertOp
from dialecta.ir import Operation, Value, VectorType
from dialecta.rewrite import Pattern

_MAX_ELEMENTS = 1 << 14
_WITHOUT_INTRINSIC = (
    math.AcoshOp, math.AsinhOp, math.AtanhOp, math.CbrtOp, math.ErfOp, math.ErfcOp, math.ExpM1Op, math.Log1pOp,
)  # fmt: skip


def call_for_each_element(op: Operation) -> Value | None:
    type = op.result.type
    if not isinstance(type, VectorType) or type.scalable or (call := library_function(op, type.element_type)) is None:
        return None
    if type.num_elements > _MAX_ELEMENTS:
        raise op.error(f"would be lowered to {type.num_elements} calls, and the limit is {_MAX_ELEMENTS}")
    result: Value = constant(type, 0)
    for position in itertools.product(*map(range, type.shape)):
        element = call(*[ExtractOp.at(operand, position).result for operand in op.operands])
        result = InsertOp.at(element, result, position).result
    return result


CALLS_FOR_VECTORS.extend(
    [Pattern(call_for_each_element.__name__, kind, call_for_each_element) for kind in (*OPS, math.FmaOp)]
)
NEEDED_CALLS_FOR_VECTORS.extend([made for made in CALLS_FOR_VECTORS if made.root in _WITHOUT_INTRINSIC])
