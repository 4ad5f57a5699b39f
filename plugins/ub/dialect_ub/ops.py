"""Poison values and unreachable code."""

from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Result
from dialecta.ir import Attribute, Operation, Type


class UB(ext.Dialect, name="ub"):
    """Undefined behaviour."""

    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        return PoisonOp(type, value) if is_poison(value) else None


class PoisonAttr(ext.Attribute, dialect=UB, name="poison"):
    """The constant of a value that is poison."""


def is_poison(constant: Attribute | None) -> bool:
    return constant is not None and PoisonAttr.isinstance(constant)


class PoisonOp(
    ext.Operation,
    dialect=UB,
    name="poison",
    traits=[ext.ConstantLike, ext.Pure],
    format="attr-dict (`<` qualified($value)^ `>`)? `:` type($result)",
):
    """A value that stands for deferred undefined behaviour."""

    result: Result[Type]
    value: Attr[PoisonAttr] = ext.attribute(default=lambda context: PoisonAttr.get(context=context))


class UnreachableOp(ext.Operation, dialect=UB, name="unreachable", traits=[ext.IsTerminator], format="attr-dict"):
    """Ends a block that control never reaches."""
