"""`tensor.cast`, known by its name, so that loops over scalars never load the tensor dialect."""

from dialect_shaping import is_as_static
from dialecta.ir import Operation, RankedTensorType, Type, Value


def before_widening_cast(value: Value) -> Value | None:
    """The operand of the cast that defines `value`, if the cast only forgets sizes."""
    cast = value.owner
    if not isinstance(cast, Operation) or cast.OPERATION_NAME != "tensor.cast":
        return None
    source = cast.operands[0]
    precise, vague = source.type, value.type
    if not isinstance(precise, RankedTensorType) or not isinstance(vague, RankedTensorType) or precise is vague:
        return None
    return source if precise.encoding == vague.encoding and is_as_static(precise.shape, vague.shape) else None


def cast_to(type: Type, value: Value) -> Value:
    return Operation.create("tensor.cast", [type], [value]).result


def retype(value: Value, type: Type) -> None:
    """Gives a value another type. Its users see it through a cast, built at the insertion point, to the old one."""
    uses, old = list(value.uses), value.type
    value.set_type(type)
    cast = cast_to(old, value)
    for use in uses:
        use.set(cast)
