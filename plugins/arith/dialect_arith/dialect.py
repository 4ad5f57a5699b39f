"""The dialect, its attributes and its constants."""

import array
from collections.abc import Sequence
from typing import Annotated

from dialect_arith.enums import FastMathFlags, IntegerOverflowFlags
from dialect_ub import UB
from dialecta import ir
from dialecta.dialects import ext
from dialecta.dialects.ext import Result, Same
from dialecta.ir import (
    Attribute,
    BoolAttr,
    DenseElementsAttr,
    ElementsAttr,
    FloatAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    Location,
    ShapedType,
    Type,
    VectorType,
    element_type_or_self,
)


class Arith(ext.Dialect, name="arith"):
    """Integer and floating-point arithmetic, on scalars and elementwise on vectors and tensors."""

    dependent_dialects = ("ub",)
    patterns_module = "dialect_arith.patterns"
    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> ir.Operation | None:
        if not isinstance(value, (IntegerAttr, FloatAttr, ElementsAttr)):
            return UB.materialize_constant(value, type)
        return ConstantOp(None, value) if value.type is type and _is_signless(type) else None


class FastMathFlagsAttr(ext.Attribute, dialect=Arith, name="fastmath"):
    """What a floating-point op may assume."""

    summary = "Floating point fast math flags"
    value: FastMathFlags


class IntegerOverflowFlagsAttr(ext.Attribute, dialect=Arith, name="overflow"):
    """The kinds of overflow that make an integer op's result poison."""

    summary = "Integer overflow arith flags"
    value: IntegerOverflowFlags


def scalar_or_splat(type: Type, value: float) -> Attribute:
    """`value` as a constant of `type`."""
    element = element_type_or_self(type)
    scalar = FloatAttr.get(element, value) if isinstance(element, FloatType) else IntegerAttr.get(element, value)  # type: ignore[arg-type]
    return scalar if element is type else DenseElementsAttr.get_splat(type, scalar)


def _is_signless(type: Type) -> bool:
    element = element_type_or_self(type)
    return not isinstance(element, IntegerType) or element.is_signless


class ConstantOp(
    ext.Operation, dialect=Arith, name="constant", traits=[ext.ConstantLike, ext.Pure], format="attr-dict $value"
):
    """An integer, a float, or a vector or tensor of them."""

    value: Annotated[ext.TypedAttr, Same("T")]
    result: Result[Annotated[Type, Same("T")]] = ext.result(infer_type=True)

    def __init__(
        self,
        result: Type | Attribute | None,
        value: "float | Attribute | array.array[int] | array.array[float] | None" = None,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        """`ConstantOp(attribute)`, or `ConstantOp(type, value)`, where an attribute needs no type."""
        if type(value) is int and isinstance(result, (IntegerType, IndexType)):
            value = IntegerAttr.get(result, value)
        elif type(value) is float and isinstance(result, FloatType):
            value = FloatAttr.get(result, value)
        elif value is None and isinstance(result, Attribute):
            value = result
        elif not isinstance(value, Attribute):
            if value is None or not isinstance(result, Type):
                raise ValueError("a constant needs an attribute, or a type and a Python value")
            is_number = isinstance(value, int | float)
            value = scalar_or_splat(result, value) if is_number else DenseElementsAttr.get(value, type=result)  # type: ignore[arg-type]
        self.build(value, loc=loc, ip=ip)

    @classmethod
    def create_index(cls, value: int, *, loc: Location | None = None, ip: ext.Where = None) -> "ConstantOp":
        return cls(IndexType.get(None if loc is None else loc.context), value, loc=loc, ip=ip)

    @property
    def type(self) -> Type:
        return self.result.type

    @property
    def literal_value(self) -> int | float:
        if not isinstance(self.value, IntegerAttr | FloatAttr):
            raise ValueError("only integer and float constants have literal values")
        return self.value.value

    def result_names(self) -> Sequence[str]:
        value = self.value
        if not isinstance(value, IntegerAttr):
            return ["cst"]
        if isinstance(value, BoolAttr):
            return ["true" if value.value else "false"]
        return [f"c{ext.to_decimal(value.signed)}" + ("" if isinstance(self.type, IndexType) else f"_{self.type}")]

    def verify_signature(self) -> None:
        value, type = self.value, self.type
        if not _is_signless(type) and not isinstance(type, ShapedType):
            raise self.error("integer return type must be signless")
        if not isinstance(value, IntegerAttr | FloatAttr | ElementsAttr):
            raise self.error("value must be an integer, float, or elements attribute")
        if (
            isinstance(type, VectorType)
            and type.scalable
            and not (isinstance(value, DenseElementsAttr) and value.is_splat)
        ):
            # The misspelling is upstream's, and `expected-error` lines match it.
            raise self.error(
                "intializing scalable vectors with elements attribute is not supported unless it's a vector splat"
            )


constant = ext.value_builder(ConstantOp)
