"""Polynomials as values."""

from typing import Annotated

from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Result, Same
from dialecta.ir import DenseF64ArrayAttr, F64Type, Type


class Poly(ext.Dialect, name="poly"):
    """Polynomials in one variable, over `f64`."""


class PolynomialType(ext.Type, dialect=Poly, name="of_degree"):
    """A polynomial of at most this degree."""

    degree: int

    def verify(self) -> None:
        if not 0 <= self.degree <= 100:
            raise ValueError("the degree must be between 0 and 100")


class PolyOp(ext.Operation, dialect=Poly, traits=[ext.Pure]):
    pass


class ConstantOp(PolyOp, name="constant", format="$coefficients attr-dict"):
    """The polynomial with these coefficients, the constant one first."""

    coefficients: Attr[DenseF64ArrayAttr]
    result: Result[PolynomialType] = ext.result(infer_type=True)

    def infer_result_types(self) -> list[Type]:
        return [PolynomialType.get(len(self.coefficients) - 1, context=self.context)]


class AddOp(
    PolyOp, name="add", traits=[ext.Commutative], format="$lhs `,` $rhs attr-dict `:` qualified(type($result))"
):
    """The sum of two polynomials."""

    lhs: Operand[Annotated[PolynomialType, Same("T")]]
    rhs: Operand[Annotated[PolynomialType, Same("T")]]
    result: Result[Annotated[PolynomialType, Same("T")]] = ext.result(infer_type=True)


@ext.pattern
def add_constants(op: AddOp, lhs: ConstantOp, rhs: ConstantOp) -> ConstantOp:
    return ConstantOp([a + b for a, b in zip(lhs.coefficients, rhs.coefficients, strict=True)])


class EvaluateOp(PolyOp, name="evaluate", format="$polynomial `at` $x attr-dict `:` qualified(type($polynomial))"):
    """The value of a polynomial at a point."""

    polynomial: Operand[PolynomialType]
    x: Operand[F64Type]
    result: Result[F64Type] = ext.result(infer_type=True)
