"""The dialect, and the shapes that its ops share."""

from typing import Annotated

from dialect_arith import Arith, FastMathFlags, FastMathFlagsAttr, fold_elementwise
from dialect_arith.float_ops import format_of
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Folded, Operand, Result, Same
from dialecta.ir import Attribute, FloatFormat, Operation, Type

Float = Annotated[Type, ext.float_like, Same("T")]

FASTMATH = "(`fastmath` `` $fastmath^)?"


class Math(ext.Dialect, name="math"):
    """Mathematical functions, on scalars and elementwise on vectors and tensors."""

    dependent_dialects = ("arith",)
    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        return Arith.materialize_constant(value, type)


class MathOp(ext.Operation, dialect=Math, traits=[ext.Pure, ext.Elementwise]):
    pass


class FloatOp(MathOp):
    fastmath: Attr[FastMathFlagsAttr] = ext.attribute(default=FastMathFlags.none, kw_only=True)


class FloatUnaryOp(FloatOp, format=f"$operand {FASTMATH} attr-dict `:` type($result)"):
    operand: Operand[Float]
    result: Result[Float] = ext.result(infer_type=True)


class FoldingUnaryOp(FloatUnaryOp):
    """A subclass gives `compute`, from bits to bits."""

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        raise NotImplementedError

    def fold(self) -> Folded:
        x = self.operand
        return fold_elementwise(x.type, lambda a: self.compute(format_of(x), a.bits), x.constant)


class FloatBinaryOp(FloatOp, format=f"$lhs `,` $rhs {FASTMATH} attr-dict `:` type($result)"):
    """A subclass gives `compute`, from bits to bits."""

    lhs: Operand[Float]
    rhs: Operand[Float]
    result: Result[Float] = ext.result(infer_type=True)

    def compute(self, format: FloatFormat, a: int, b: int) -> int | None:
        raise NotImplementedError

    def fold(self) -> Folded:
        x, y = self.lhs, self.rhs
        return fold_elementwise(x.type, lambda a, b: self.compute(format_of(x), a.bits, b.bits), x.constant, y.constant)
