"""Printing, and the ops that have no operands."""

from collections.abc import Sequence
from typing import Annotated

from dialect_arith.integer_ops import IsVectorScale
from dialect_vector.dialect import PrintPunctuation, PrintPunctuationAttr, VectorOp
from dialect_vector.shapes import FlatIndexVector, Index
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, OptionalOperand, Pure, Result
from dialecta.ir import StringAttr, Type

_Printable = Annotated[Type, ext.vector_of(ext.any_type) | ext.any_integer | ext.index | ext.any_float]


class PrintOp(
    VectorOp,
    name="print",
    traits=[ext.HasEffects(ext.EffectKind.WRITE)],
    format="($source^ `:` type($source))? oilist(`str` $stringLiteral | `punctuation` $punctuation) attr-dict",
):
    """Writes a number, a vector or a string to standard output."""

    source: OptionalOperand[_Printable] = ext.operand(default=None)
    punctuation: Attr[PrintPunctuationAttr] = ext.attribute(default=PrintPunctuation.NewLine)
    stringLiteral: Attr[StringAttr | None] = ext.attribute(default=None)

    def verify_signature(self) -> None:
        is_plain = self.source is None and PrintPunctuationAttr(self.punctuation).value is PrintPunctuation.NewLine
        if self.stringLiteral is not None and not is_plain:
            raise self.error("failed to verify that `source` or `punctuation` are not set when printing strings")


class VectorScaleOp(VectorOp, name="vscale", traits=[Pure, IsVectorScale], format="attr-dict"):
    """The factor by which the machine multiplies a scalable size."""

    res: Result[Index] = ext.result(infer_type=True)

    def result_names(self) -> Sequence[str]:
        return ["vscale"]


class StepOp(VectorOp, name="step", traits=[Pure], format="attr-dict `:` type($result)"):
    """The vector 0, 1, 2, ..."""

    result: Result[FlatIndexVector]
