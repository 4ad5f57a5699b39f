"""Formulas in Python's notation that build arith ops, on scalars, vectors or tensors of a static shape."""

from __future__ import annotations

from collections.abc import Callable

import dialect_arith as arith
from dialect_arith import CmpFPredicate as CmpF, CmpIPredicate as CmpI
from dialect_arith.cast_ops import width
from dialect_arith.float_ops import format_of
from dialecta.ir import (
    Attribute,
    FloatFormat,
    FloatType,
    IntegerType,
    Operation,
    Type,
    Value,
    element_type_or_self,
    with_element_type,
)

Kind = Callable[..., Operation]


class Builder:
    """Makes the ops of a formula, and gives `fastmath` to those on floats. A subclass may make another dialect's."""

    def __init__(self, fastmath: Attribute | None = None) -> None:
        self.fastmath = fastmath

    def constant(self, type: Type, number: float) -> Value:
        return arith.constant(type, number)

    def build(self, kind: Kind, *arguments: object, takes_flags: bool) -> Value:
        flags = {"fastmath": self.fastmath} if takes_flags and self.fastmath is not None else {}
        return kind(*arguments, **flags).result

    def cast(self, kind: Kind, type: Type, value: Value) -> Value:
        return kind(type, value).result


_WITHOUT_FLAGS = Builder()


class Term:
    """A value with operators. A Python number beside it becomes a constant of its type.

    Comparisons are false for NaN, and take integers as signed. `>>`, `//` and `%` take them as unsigned.
    """

    __slots__ = ("builder", "is_float", "value")

    def __init__(self, value: Value, builder: Builder = _WITHOUT_FLAGS) -> None:
        self.value, self.builder = value, builder
        self.is_float = isinstance(element_type_or_self(value.type), FloatType)

    @property
    def format(self) -> FloatFormat:
        return format_of(self.value)

    @property
    def width(self) -> int:
        return width(self.value)

    def like(self, other: Term | float) -> Term:
        """A number as a constant of this term's type. A term stays as it is."""
        if isinstance(other, Term):
            return other
        return Term(self.builder.constant(self.value.type, other), self.builder)

    def apply(self, kind: Kind, *others: Term | float) -> Term:
        """The result of an op whose first operand is this term."""
        operands = [self.like(other).value for other in (self, *others)]
        return Term(self.builder.build(kind, *operands, takes_flags=self.is_float), self.builder)

    def cast(self, kind: Kind, element: Type) -> Term:
        """The result of a conversion to another type of elements."""
        return Term(self.builder.cast(kind, with_element_type(self.value.type, element), self.value), self.builder)

    def resized(self, element: Type) -> Term:
        """A float in a format of another width, or an unsigned integer in another width."""
        if width(element) == self.width:
            return self
        kinds = (arith.TruncFOp, arith.ExtFOp) if self.is_float else (arith.TruncIOp, arith.ExtUIOp)
        return self.cast(kinds[width(element) > self.width], element)

    def bits(self) -> Term:
        return self.cast(arith.BitcastOp, IntegerType.get_signless(self.width))

    def as_float(self, like: Term | Type) -> Term:
        """The float that has these bits."""
        return self.cast(arith.BitcastOp, element_type_or_self(like.value.type) if isinstance(like, Term) else like)

    def compare(self, predicate: CmpF | CmpI, other: Term | float) -> Term:
        kind, operands = arith.CmpFOp if self.is_float else arith.CmpIOp, (self.value, self.like(other).value)
        return Term(self.builder.build(kind, predicate, *operands, takes_flags=self.is_float), self.builder)

    def equals(self, other: Term | float) -> Term:
        return self.compare(CmpF.OEQ if self.is_float else CmpI.eq, other)

    def is_nan(self) -> Term:
        return self.compare(CmpF.UNO, self)

    def choose(self, if_true: Term | float, if_false: Term | float) -> Term:
        """Selects by this condition. At least one choice is a term."""
        model = if_true if isinstance(if_true, Term) else if_false
        assert isinstance(model, Term)
        choices = model.like(if_true).value, model.like(if_false).value
        return Term(self.builder.build(arith.SelectOp, self.value, *choices, takes_flags=False), model.builder)

    def at_most(self, limit: Term | float) -> Term:
        """The minimum, which keeps this term's NaN, in the form that processors have one instruction for."""
        limit = self.like(limit)
        return (limit < self).choose(limit, self)

    def at_least(self, limit: Term | float) -> Term:
        limit = self.like(limit)
        return (limit > self).choose(limit, self)

    def __bool__(self) -> bool:
        raise TypeError("a term is known only at run time; use `choose`")

    def __lt__(self, other: Term | float) -> Term:
        return self.compare(CmpF.OLT if self.is_float else CmpI.slt, other)

    def __gt__(self, other: Term | float) -> Term:
        return self.compare(CmpF.OGT if self.is_float else CmpI.sgt, other)

    def __le__(self, other: Term | float) -> Term:
        return self.compare(CmpF.OLE if self.is_float else CmpI.sle, other)

    def __ge__(self, other: Term | float) -> Term:
        return self.compare(CmpF.OGE if self.is_float else CmpI.sge, other)

    def __neg__(self) -> Term:
        return self.apply(arith.NegFOp)

    def __add__(self, other: Term | float) -> Term:
        return self.apply(arith.AddFOp if self.is_float else arith.AddIOp, other)

    def __sub__(self, other: Term | float) -> Term:
        return self.apply(arith.SubFOp if self.is_float else arith.SubIOp, other)

    def __rsub__(self, other: float) -> Term:
        return self.like(other) - self

    def __mul__(self, other: Term | float) -> Term:
        return self.apply(arith.MulFOp if self.is_float else arith.MulIOp, other)

    __radd__, __rmul__ = __add__, __mul__

    def __floordiv__(self, other: Term | int) -> Term:
        return self.apply(arith.DivUIOp, other)

    def __mod__(self, other: Term | int) -> Term:
        return self.apply(arith.RemUIOp, other)

    def __truediv__(self, other: Term | float) -> Term:
        return self.apply(arith.DivFOp, other)

    def __rtruediv__(self, other: float) -> Term:
        return self.like(other) / self

    def __and__(self, other: Term | int) -> Term:
        return self.apply(arith.AndIOp, other)

    def __or__(self, other: Term | int) -> Term:
        return self.apply(arith.OrIOp, other)

    def __xor__(self, other: Term | int) -> Term:
        return self.apply(arith.XOrIOp, other)

    def __invert__(self) -> Term:
        return self ^ -1

    def __lshift__(self, other: Term | int) -> Term:
        return self.apply(arith.ShLIOp, other)

    def __rshift__(self, other: Term | int) -> Term:
        return self.apply(arith.ShRUIOp, other)
