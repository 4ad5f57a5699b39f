"""Intrinsics that tell the optimizer something, or ask it."""

from typing import Annotated, ClassVar

from dialect_llvm.calls import Bundled
from dialect_llvm.constraints import SAME, Compatible, Int, Pointer
from dialect_llvm.intrinsics.base import Intrinsic
from dialecta.dialects import ext
from dialecta.dialects.ext import I1, I32, Attr, F64Attr, Operand, OperandGroups, Result

Text = Annotated[Pointer, ext.Same("text")]


class AssumeOp(Intrinsic, Bundled, name="intr.assume"):
    """Promises that a condition holds."""

    cond: Operand[I1]
    op_bundle_operands: OperandGroups[Compatible] = ext.operand(sizes="op_bundle_sizes", default=None)

    @classmethod
    def parse_custom(cls, parser: ext.OpParser, state: ext.OperationState) -> None:
        condition, bundled = parser.parse_operand(), cls._parse_bundles(parser, state)
        state.operands = [parser.resolve(condition, parser.parse_colon_type()), *bundled]
        state.attributes.update(parser.parse_attribute_dict())

    def print_custom(self, printer: ext.OpPrinter) -> None:
        printer.print(" ", self.cond)
        self._print_bundles(printer)
        printer.print(" : ", self.cond.type)
        printer.print_attribute_dict(dict(self.attributes.items()), ("op_bundle_sizes", "op_bundle_tags"))


class SSACopyOp(Intrinsic, name="intr.ssa.copy", traits=[ext.Pure], format="$operand attr-dict `:` type($operand)"):
    """Its operand, under a new name."""

    res: Result[Annotated[Compatible, SAME]] = ext.result(infer_type=True)
    operand: Operand[Annotated[Compatible, SAME]]


class IsConstantOp(Intrinsic, name="intr.is.constant", traits=[ext.Pure]):
    """Whether the optimizer finds its operand constant."""

    res: Result[I1] = ext.result(infer_type=True)
    val: Operand[Compatible]


class ExpectOp(Intrinsic, name="intr.expect", traits=[ext.Pure], format="$val `,` $expected attr-dict `:` type($val)"):
    """`val`, which is likely to be `expected`."""

    res: Result[Annotated[Int, SAME]] = ext.result(infer_type=True)
    val: Operand[Annotated[Int, SAME]]
    expected: Operand[Annotated[Int, SAME]]


class ExpectWithProbabilityOp(
    Intrinsic,
    name="intr.expect.with.probability",
    traits=[ext.Pure],
    format="$val `,` $expected `,` $prob attr-dict `:` type($val)",
):
    """`val`, which is `expected` with this probability."""

    immediates: ClassVar = {2: "prob"}

    res: Result[Annotated[Int, SAME]] = ext.result(infer_type=True)
    val: Operand[Annotated[Int, SAME]]
    expected: Operand[Annotated[Int, SAME]]
    prob: Attr[F64Attr]


class VarAnnotation(Intrinsic, name="intr.var.annotation"):
    """Attaches a string to a variable."""

    val: Operand[Pointer]
    annotation: Operand[Text]
    fileName: Operand[Text]
    line: Operand[I32]
    attr: Operand[Text]


class PtrAnnotation(Intrinsic, name="intr.ptr.annotation"):
    """Attaches a string to a pointer."""

    res: Result[Annotated[Pointer, SAME]] = ext.result(infer_type=True)
    ptr: Operand[Annotated[Pointer, SAME]]
    annotation: Operand[Text]
    fileName: Operand[Text]
    line: Operand[I32]
    attr: Operand[Text]


class Annotation(Intrinsic, name="intr.annotation"):
    """Attaches a string to an integer."""

    res: Result[Annotated[Int, SAME]] = ext.result(infer_type=True)
    integer: Operand[Annotated[Int, SAME]]
    annotation: Operand[Text]
    fileName: Operand[Text]
    line: Operand[I32]
