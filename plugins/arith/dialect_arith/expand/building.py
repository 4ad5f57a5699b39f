"""What the expansions share."""

from dialect_arith.cast_ops import BitcastOp, width
from dialect_arith.dialect import constant
from dialecta.ir import IntegerType, ShapedType, Type, Value, with_element_type
from dialecta.rewrite import NoMatchError


def require_static(type: Type) -> None:
    """For an expansion that needs constants."""
    if isinstance(type, ShapedType) and not type.has_static_shape:
        raise NoMatchError(f"it needs a constant of '{type}', whose shape is not static")


def constants(type: Type, *values: int) -> list[Value]:
    return [constant(type, value) for value in values]


def integers(like: Value, bits: int) -> Type:
    """The integer type with the shape of a value."""
    return with_element_type(like.type, IntegerType.get_signless(bits))


def bits_of(value: Value) -> Value:
    return BitcastOp(integers(value, width(value)), value).out
