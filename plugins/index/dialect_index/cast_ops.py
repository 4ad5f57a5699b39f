"""Conversions between indices and integers."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from dialect_index.dialect import WIDTHS, Index
from dialecta.dialects import ext
from dialecta.dialects.ext import Folded, Operand, Result
from dialecta.ir import IndexType, IntegerAttr, Type

IntOrIndex = Annotated[Type, ext.any_integer | ext.index]


class CastOp(
    ext.Operation,
    ext.CastOpInterface,
    dialect=Index,
    traits=[ext.Pure],
    format="$input attr-dict `:` type($input) `to` type($output)",
):
    output: Result[IntOrIndex]
    input: Operand[IntOrIndex]

    is_signed: ClassVar[bool]

    @classmethod
    def are_cast_compatible(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        return isinstance(inputs[0], IndexType) != isinstance(outputs[0], IndexType)

    def fold(self) -> Folded:
        """An index folds only if it gives the same integer at every width."""
        constant, type = self.input.constant, self.output.type
        if not isinstance(constant, IntegerAttr):
            return None
        read = ext.to_signed if self.is_signed else ext.to_unsigned
        widths = [constant.width] if isinstance(type, IndexType) else WIDTHS
        results = {IntegerAttr.get(type, read(constant.signed, width)) for width in widths}
        return results.pop() if len(results) == 1 else None


class CastSOp(CastOp, name="casts"):
    """Between an index and an integer, read as signed."""

    is_signed = True


class CastUOp(CastOp, name="castu"):
    """Between an index and an integer, read as unsigned."""

    is_signed = False
