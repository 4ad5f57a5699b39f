"""The dialect, its type and its ops."""

from typing import Annotated

from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Folded, Operand, Result, Same
from dialecta.ir import Attribute, IntegerAttr, Operation, Type


class ToyDialect(ext.Dialect, name="toy"):
    """Arithmetic on whole numbers that have a unit."""

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        return ConstantOp(type, value)


class NumberType(ext.Type, dialect=ToyDialect, name="number"):
    """A 64-bit integer with a unit, such as `!toy.number<"m">`."""

    unit: str

    def verify(self) -> None:
        if not self.unit:
            raise ValueError("a number needs a unit")


Number = Annotated[NumberType, Same("T")]


class ConstantOp(
    ext.Operation,
    dialect=ToyDialect,
    name="constant",
    traits=[ext.ConstantLike, ext.Pure],
    format="$value attr-dict `:` qualified(type($result))",
):
    """A number that is known."""

    result: Result[NumberType]
    value: Attr[ext.I64Attr]


class AddOp(
    ext.Operation,
    dialect=ToyDialect,
    name="add",
    traits=[ext.Pure, ext.Commutative],
    format="$lhs `,` $rhs attr-dict `:` qualified(type($result))",
):
    """The sum of two numbers of one unit."""

    lhs: Operand[Number]
    rhs: Operand[Number]
    result: Result[Number] = ext.result(infer_type=True)

    def fold(self) -> Folded:
        """x + 0 → x, and the sum of two constants"""
        a, b = self.lhs.constant, self.rhs.constant
        if not isinstance(b, IntegerAttr):
            return None
        if isinstance(a, IntegerAttr):
            return IntegerAttr.get(a.type, a.value + b.value)
        return self.lhs if b.value == 0 else None


class DoubleOp(
    ext.Operation,
    dialect=ToyDialect,
    name="double",
    traits=[ext.Pure],
    format="$input attr-dict `:` qualified(type($result))",
):
    """Twice a number."""

    input: Operand[Number]
    result: Result[Number] = ext.result(infer_type=True)


class PrintOp(ext.Operation, dialect=ToyDialect, name="print", format="$input attr-dict `:` qualified(type($input))"):
    """Shows a number. It declares no effects, so it may have any, and is never removed."""

    input: Operand[NumberType]
