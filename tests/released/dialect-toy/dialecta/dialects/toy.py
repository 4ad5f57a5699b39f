"""The toy dialect for Python users. Importing this registers its casters."""

from dialect_toy import AddOp, ConstantOp, DoubleOp, NumberType, PrintOp, ToyDialect
from dialecta.dialects.ext import op_builder, value_builder
from dialecta.ir import Value, register_value_caster

__all__ = ["AddOp", "ConstantOp", "DoubleOp", "Number", "NumberType", "PrintOp", "add", "constant", "double", "print_"]

ToyDialect.register_casters()

add = value_builder(AddOp)
constant = value_builder(ConstantOp)
double = value_builder(DoubleOp)
print_ = op_builder(PrintOp)


@register_value_caster(NumberType.static_typeid)
class Number(Value):
    """A value of a `NumberType`, which `+` works on."""

    def __add__(self, other: Value) -> Value:
        return AddOp(self, other).result
