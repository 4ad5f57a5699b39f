"""Computing in a wider float type than an op's own."""

from collections.abc import Callable

import dialect_arith as arith
from dialecta.ir import (
    BF16Type,
    Context,
    FloatType,
    MLIRError,
    Operation,
    Type,
    Value,
    element_type_or_self,
    with_element_type,
)


def is_narrow(type: Type) -> bool:
    """Whether it is a float type that processors do not compute with."""
    return isinstance(type, FloatType) and (type.width <= 8 or isinstance(type, BF16Type))


def float_type_named(name: str, context: Context) -> FloatType:
    """For the option of a pass."""
    try:
        type = Type.parse(name, context)
    except MLIRError:
        type = None
    if not isinstance(type, FloatType):
        raise ValueError(f"'{name}' is not a float type")
    return type


def widen(op: Operation, is_source: Callable[[Type], bool], target: Type) -> list[Value] | None:
    """Builds the op on `target` in place of the source types, between conversions. None if it has no such type."""

    def widened(value: Value) -> Type:
        return with_element_type(value.type, target) if is_source(element_type_or_self(value.type)) else value.type

    if all(widened(value) is value.type for value in (*op.operands, *op.results)):
        return None
    operands = [
        value if widened(value) is value.type else arith.ExtFOp(widened(value), value).out for value in op.operands
    ]
    wide = Operation.create(op.OPERATION_NAME, list(map(widened, op.results)), operands, dict(op.attributes.items()))
    return [
        new if new.type is old.type else arith.TruncFOp(old.type, new).out
        for old, new in zip(op.results, wide.results, strict=True)
    ]
