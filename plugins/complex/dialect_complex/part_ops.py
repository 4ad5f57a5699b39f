"""Complex numbers from their parts or their bits, and the reverse."""

from typing import Annotated, ClassVar

from dialect_arith import FastMathFlags, FastMathFlagsAttr
from dialect_complex.dialect import Complex
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Folded, Operand, Result, Same, TypeFrom
from dialecta.ir import ArrayAttr, ComplexType, FloatType, IntegerType, Type

FASTMATH = "(`fastmath` `` $fastmath^)?"

of_floats = ext.Constraint(
    "complex type with floating-point elements",
    lambda type: isinstance(type, ComplexType) and isinstance(type.element_type, FloatType),
)


def _element_type(role: str) -> TypeFrom:
    return TypeFrom("complex", lambda type: type.element_type, f"complex element type matches {role} type")


Real = Annotated[FloatType, _element_type("result")]


class ComplexOp(ext.Operation, dialect=Complex, traits=[ext.Pure]):
    pass


class CreateOp(ComplexOp, name="create", format="$real `,` $imaginary attr-dict `:` type($complex)"):
    """A complex number from its two parts."""

    complex: Result[Annotated[ComplexType, of_floats]]
    real: Operand[Annotated[FloatType, Same("T"), _element_type("real operand")]]
    imaginary: Operand[Annotated[FloatType, Same("T"), _element_type("imaginary operand")]]

    def fold(self) -> Folded:
        """create(re(z), im(z)) → z"""
        match self.real.owner, self.imaginary.owner:
            case ReOp(z), ImOp(other) if z is other:
                return z
        return None


class UnaryOp(ComplexOp, traits=[ext.Elementwise], format=f"$complex {FASTMATH} attr-dict `:` type($complex)"):
    complex: Operand[Annotated[ComplexType, of_floats, Same("T")]]
    fastmath: Attr[FastMathFlagsAttr] = ext.attribute(default=FastMathFlags.none)


class PartOp(UnaryOp):
    position: ClassVar[int]

    def fold(self) -> Folded:
        """re(create(x, y)) → x, and im(create(x, y)) → y"""
        z = self.complex
        if isinstance(z.constant, ArrayAttr) and len(z.constant) == 2:
            return z.constant[self.position]
        return z.owner.operands[self.position] if isinstance(z.owner, CreateOp) else None


class ReOp(PartOp, name="re"):
    """The real part."""

    real: Result[Real] = ext.result(infer_type=True)

    position = 0


class ImOp(PartOp, name="im"):
    """The imaginary part."""

    imaginary: Result[Real] = ext.result(infer_type=True)

    position = 1


class AbsOp(UnaryOp, name="abs"):
    """The distance from zero."""

    result: Result[Real] = ext.result(infer_type=True)


class AngleOp(UnaryOp, name="angle"):
    """The angle to the positive real axis."""

    result: Result[Real] = ext.result(infer_type=True)


def _width(type: Type) -> int | None:
    count, part = (2, type.element_type) if isinstance(type, ComplexType) else (1, type)
    return count * part.width if isinstance(part, IntegerType | FloatType) else None


class BitcastOp(ComplexOp, name="bitcast", format="$operand attr-dict `:` type($operand) `to` type($result)"):
    """The bits of a complex number as an integer or a float, or the reverse."""

    result: Result[Type]
    operand: Operand[Type]

    def verify_signature(self) -> None:
        source, target = self.operand.type, self.result.type
        if source is target:
            return
        for role, type in (("operand", source), ("result", target)):
            if _width(type) is None:
                raise self.error(f"{role} must be int/float/complex")
        if isinstance(source, ComplexType) == isinstance(target, ComplexType):
            raise self.error("requires that either input or output has a complex type")
        if _width(source) != _width(target):
            raise self.error("casting bitwidths do not match")

    def fold(self) -> Folded:
        return self.operand if self.operand.type is self.result.type else None
