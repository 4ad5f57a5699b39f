"""Addition, subtraction, multiplication, minimum and maximum of integers."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from dialect_arith.dialect import Arith, IntegerOverflowFlagsAttr
from dialect_arith.enums import IntegerOverflowFlags
from dialect_arith.folding import constant_like, fold_elementwise, int_of, is_one, scalar
from dialecta.dialects import ext
from dialecta.dialects.ext import AlwaysSpeculatable, Attr, Commutative, Folded, Operand, Result, Same
from dialecta.ir import Attribute, IndexType, IntegerAttr, Operation, Type, Value

Int = Annotated[Type, ext.signless_int_like, Same("T")]


class IsVectorScale(ext.OpTrait):
    """The op gives the machine's factor for scalable vectors. Its constant multiples are named after it."""


class ArithOp(ext.Operation, dialect=Arith, traits=[ext.NoMemoryEffect, ext.Elementwise]):
    pass


class IntBinaryOp(ArithOp, format="$lhs `,` $rhs attr-dict `:` type($result)"):
    """A subclass gives `compute` for constants, and `simplify` for identities."""

    lhs: Operand[Int]
    rhs: Operand[Int]
    result: Result[Int] = ext.result(infer_type=True)

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int | None:
        raise NotImplementedError

    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        """`constant` is the value of `y`, if that is known."""
        return None

    def fold(self) -> Folded:
        x, y = self.operands
        a, b = x.constant, y.constant
        simpler = self.simplify(x, y, b)
        # Tuned: nearly every op has an operand that is not constant, and another that is at most a plain integer.
        if simpler is not None or (a is None and (b is None or type(b) is IntegerAttr)):
            return simpler
        if type(a) is not IntegerAttr or type(b) is not IntegerAttr:
            return None if b is None and type(a) is IntegerAttr else fold_elementwise(x.type, self.compute, a, b)
        number = self.compute(a, b)
        return None if number is None else IntegerAttr.get(x.type, number)


class OverflowingOp(
    IntBinaryOp,
    traits=[AlwaysSpeculatable],
    format="$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($result)",
):
    overflowFlags: Attr[IntegerOverflowFlagsAttr] = ext.attribute(default=IntegerOverflowFlags.none)

    @property
    def flags(self) -> IntegerOverflowFlags:
        return IntegerOverflowFlagsAttr(self.overflowFlags).value


class AddIOp(OverflowingOp, name="addi", traits=[Commutative]):
    """Integer addition."""

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int:
        return a.signed + b.signed

    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        """x + 0 → x, and (a - b) + b → a"""
        if constant is not None and int_of(constant) == 0:
            return x
        left, right = x.owner, y.owner
        if isinstance(left, SubIOp) and left.rhs is y:
            return left.lhs
        return right.lhs if isinstance(right, SubIOp) and right.rhs is x else None


class SubIOp(OverflowingOp, name="subi"):
    """Integer subtraction."""

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int:
        return a.signed - b.signed

    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        """x - x → 0, x - 0 → x, and (a + b) - b → a"""
        if x is y:
            return constant_like(x, 0)
        if constant is not None and int_of(constant) == 0:
            return x
        if isinstance(total := x.owner, AddIOp):
            return total.lhs if total.rhs is y else total.rhs if total.lhs is y else None
        return None


class MulIOp(OverflowingOp, name="muli", traits=[Commutative]):
    """Integer multiplication."""

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int:
        return a.signed * b.signed

    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        """x * 0 → 0, and x * 1 → x"""
        if constant is None:
            return None
        return y if int_of(constant) == 0 else x if is_one(constant) else None

    def result_names(self) -> Sequence[str]:
        if isinstance(self.lhs.type, IndexType):
            for factor, other in ((self.lhs, self.rhs), (self.rhs, self.lhs)):
                is_vscale = isinstance(other.owner, Operation) and other.owner.has_trait(IsVectorScale)
                if is_vscale and isinstance(factor.constant, IntegerAttr):
                    return [f"c{factor.constant.signed}_vscale"]
        return ()


class ExtremumOp(IntBinaryOp, traits=[AlwaysSpeculatable, Commutative]):
    is_signed: ClassVar[bool]
    is_maximum: ClassVar[bool]

    def simplify(self, x: Value, y: Value, constant: Attribute | None) -> Folded:
        """f(x, x) → x; the extremes of the type always win, or never do"""
        bound = None if constant is None else scalar(constant)
        if not isinstance(bound, IntegerAttr):
            return y if x is y else None
        if x is y or not bound.width:
            return y
        half = 1 << (bound.width - 1)
        rank = bound.signed + half if self.is_signed else bound.unsigned
        if rank not in (0, 2 * half - 1):
            return None
        return y if bool(rank) == self.is_maximum else x


class MaxSIOp(ExtremumOp, name="maxsi"):
    """The greater of two signed integers."""

    is_signed, is_maximum = True, True

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int:
        return max(a.signed, b.signed)


class MaxUIOp(ExtremumOp, name="maxui"):
    """The greater of two unsigned integers."""

    is_signed, is_maximum = False, True

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int:
        return max(a.unsigned, b.unsigned)


class MinSIOp(ExtremumOp, name="minsi"):
    """The lesser of two signed integers."""

    is_signed, is_maximum = True, False

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int:
        return min(a.signed, b.signed)


class MinUIOp(ExtremumOp, name="minui"):
    """The lesser of two unsigned integers."""

    is_signed, is_maximum = False, False

    def compute(self, a: IntegerAttr, b: IntegerAttr) -> int:
        return min(a.unsigned, b.unsigned)
