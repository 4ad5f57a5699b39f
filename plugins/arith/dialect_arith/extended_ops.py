"""Addition and multiplication that keep what overflows."""

from collections.abc import Callable
from typing import Annotated

from dialect_arith.folding import constant_like, fold_elementwise, int_of, is_one
from dialect_arith.integer_ops import ArithOp, Int
from dialecta.dialects import ext
from dialecta.dialects.ext import AlwaysSpeculatable, Commutative, Folded, Operand, Result
from dialecta.ir import Attribute, IntegerAttr, Type, Value


class ExtendedOp(ArithOp, traits=[AlwaysSpeculatable, Commutative]):
    def _fold_wide(self, compute: Callable[[IntegerAttr, IntegerAttr], int]) -> Folded:
        """The first result is the low half of what `compute` gives, and the second is the rest."""
        constants, (low_type, high_type) = [operand.constant for operand in self.operands], self.results.types
        low = fold_elementwise(low_type, compute, *constants)
        high = fold_elementwise(high_type, lambda a, b: compute(a, b) >> a.width, *constants)
        return _pair(low, high)


def _pair(first: Value | Attribute | None, second: Attribute | None) -> Folded:
    return None if first is None or second is None else [first, second]


class AddUIExtendedOp(
    ExtendedOp, name="addui_extended", format="$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)"
):
    """Unsigned addition, with its carry."""

    sum: Result[Int]
    overflow: Result[Annotated[Type, ext.bool_like]]
    lhs: Operand[Int]
    rhs: Operand[Int]

    def fold(self) -> Folded:
        if int_of(self.rhs.constant) == 0:
            return _pair(self.lhs, constant_like(self.overflow, 0))
        return self._fold_wide(lambda a, b: a.unsigned + b.unsigned)


class MulExtendedOp(ExtendedOp, format="$lhs `,` $rhs attr-dict `:` type($lhs)"):
    lhs: Operand[Int]
    rhs: Operand[Int]
    low: Result[Int] = ext.result(infer_type=True)
    high: Result[Int] = ext.result(infer_type=True)


class MulSIExtendedOp(MulExtendedOp, name="mulsi_extended"):
    """Signed multiplication, with both halves of the product."""

    def fold(self) -> Folded:
        if int_of(zero := self.rhs.constant) == 0:
            return _pair(zero, zero)
        return self._fold_wide(lambda a, b: a.signed * b.signed)


class MulUIExtendedOp(MulExtendedOp, name="mului_extended"):
    """Unsigned multiplication, with both halves of the product."""

    def fold(self) -> Folded:
        factor = self.rhs.constant
        if int_of(factor) == 0:
            return _pair(factor, factor)
        if is_one(factor):
            return _pair(self.lhs, constant_like(self.high, 0))
        return self._fold_wide(lambda a, b: a.unsigned * b.unsigned)
