"""The dialect and its constants."""

from collections.abc import Sequence
from typing import Annotated

from dialecta.dialects import ext
from dialecta.dialects.ext import I1, Attr, Result
from dialecta.ir import Attribute, BoolAttr, IndexType, IntegerAttr, Operation, Type

WIDTHS = (64, 32)
"""The widths that an index may have. A fold must be right for both."""


class Index(ext.Dialect, name="index"):
    """Arithmetic on integers that are as wide as the target's pointers."""

    allows_inlining = True

    @classmethod
    def materialize_constant(cls, value: Attribute, type: Type) -> Operation | None:
        if not isinstance(value, IntegerAttr) or value.type is not type:
            return None
        if isinstance(value, BoolAttr):
            return BoolConstantOp(value)
        return ConstantOp(value) if isinstance(type, IndexType) else None


class ConstantOp(
    ext.Operation, dialect=Index, name="constant", traits=[ext.ConstantLike, ext.Pure], format="attr-dict $value"
):
    """An index."""

    value: Attr[ext.IndexAttr]
    result: Result[IndexType] = ext.result(infer_type=True)

    def result_names(self) -> Sequence[str]:
        return [f"idx{self.value.signed}"]


class BoolConstantOp(
    ext.Operation, dialect=Index, name="bool.constant", traits=[ext.ConstantLike, ext.Pure], format="attr-dict $value"
):
    """What a comparison folds to."""

    value: Attr[Annotated[BoolAttr, ext.scalar_attr(ext.signless(1))]]
    result: Result[I1] = ext.result(infer_type=True)

    def result_names(self) -> Sequence[str]:
        return ["true" if self.value.value else "false"]


class SizeOfOp(ext.Operation, dialect=Index, name="sizeof", traits=[ext.Pure], format="attr-dict"):
    """The number of bits in an index."""

    result: Result[IndexType] = ext.result(infer_type=True)
