"""What the expansions share."""

from dialect_arith.cast_ops import BitcastOp, width
from dialect_arith.dialect import constant
from dialecta.ir import IntegerType, ShapedType, Type, Value, with_element_type


class CannotExpandError(Exception):
    """Says why an op has no expansion."""


def number(type: Type, value: int) -> Value:
    if isinstance(type, ShapedType) and not type.has_static_shape:
        raise CannotExpandError(f"it needs a constant of '{type}', whose shape is not static")
    return constant(type, value)


def constants(type: Type, *values: int) -> list[Value]:
    return [number(type, value) for value in values]


def integers(like: Value, bits: int) -> Type:
    """The integer type with the shape of a value."""
    return with_element_type(like.type, IntegerType.get_signless(bits))


def bits_of(value: Value) -> Value:
    return BitcastOp(integers(value, width(value)), value).out
