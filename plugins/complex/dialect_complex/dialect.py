"""The dialect, its attribute and its constants."""

from collections.abc import Sequence
from typing import Annotated, Self

from dialect_arith import Arith
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Result
from dialecta.ir import ArrayAttr, Attribute, ComplexType, FloatAttr, FloatType, IntegerAttr, Operation, Type


class Complex(ext.Dialect, name="complex"):
    """Complex numbers."""

    dependent_dialects = ("arith",)
    patterns_module = "dialect_complex.patterns"
    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        if isinstance(value, ArrayAttr) and isinstance(type, ComplexType):
            return None if _mismatch(value, type) else ConstantOp(type, value)
        return Arith.materialize_constant(value, type)


class NumberAttr(ext.Attribute, dialect=Complex, name="number"):
    """A complex number, as in `#complex.number<:f32 1.0, 2.0>`."""

    real: FloatAttr
    imag: FloatAttr
    type_: ext.SelfType

    @classmethod
    def of(cls, type: ComplexType, value: complex) -> Self:
        """From a Python number."""
        parts = [FloatAttr.get(type.element_type, part) for part in (value.real, value.imag)]
        return cls.get(*parts, type)

    def verify(self) -> None:
        if not isinstance(self.type_, ComplexType):
            raise ValueError("complex attribute must be a complex type.")
        for name, part in (("real", self.real), ("imaginary", self.imag)):
            if part.type is not self.type_.element_type:
                raise ValueError(f"type doesn't match the type implied by its `{name}` value")

    @classmethod
    def parse_custom(cls, parser: ext.AttributeParser, type: Type | None) -> Self:
        parser.expect("<")
        element = parser.parse_colon_type()
        if not isinstance(element, FloatType):
            raise ValueError("element type of the complex attribute must be float like type.")
        real = FloatAttr.from_bits(element, parser.parse_float(element))
        parser.expect(",")
        imag = FloatAttr.from_bits(element, parser.parse_float(element))
        parser.expect(">")
        return cls.get(real, imag, ComplexType.get(element))

    def print_custom(self, printer: ext.AttributePrinter) -> None:
        real, imag = printer.untyped_text(self.real), printer.untyped_text(self.imag)
        printer.print("<:", self.real.type, f" {real}, {imag}>")


def _mismatch(value: ArrayAttr, type: ComplexType) -> str | None:
    """Why the array is not a constant of the type."""
    if len(value) != 2:
        return "requires 'value' to be a complex constant, represented as array of two values"
    if not all(isinstance(part, FloatAttr | IntegerAttr) for part in value):
        return "requires attribute's elements to be float or integer attributes"
    real, imaginary, expected = value[0].type, value[1].type, type.element_type
    if real is not expected or imaginary is not expected:
        return (
            f"requires attribute's element types ('{real}', '{imaginary}') "
            f"to match the element type of the op's return type ('{expected}')"
        )
    return None


class ConstantOp(
    ext.Operation,
    dialect=Complex,
    name="constant",
    traits=[ext.ConstantLike, ext.Pure],
    format="$value attr-dict `:` type($complex)",
):
    """A complex number, as the array of its two parts."""

    complex: Result[Annotated[ComplexType, ext.any_complex]]
    value: Attr[ArrayAttr]

    def result_names(self) -> Sequence[str]:
        return ["cst"]

    def verify_signature(self) -> None:
        if message := _mismatch(self.value, self.complex.type):
            raise self.error(message)
