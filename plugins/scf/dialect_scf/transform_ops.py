"""Transform ops for loops."""

from typing import Annotated

from dialect_scf.extensions import LOOP_OPS
from dialect_scf.loops import ForOp
from dialect_scf.unrolling import UnrollableOpInterface, unroll_by_factor
from dialect_transform import OpHandle, TransformEachOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand
from dialecta.ir import Operation

Positive = Annotated[ext.I64Attr, ext.Constraint("whose value is positive", lambda number: number.value > 0)]


class LoopUnrollOp(
    TransformEachOp, name="loop.unroll", extension=LOOP_OPS, format="$target attr-dict `:` type($target)"
):
    """Unrolls each loop by a factor."""

    consumes = ("target",)

    target: Operand[OpHandle]
    factor: Attr[Positive]

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        loop = target.opview
        try:
            if isinstance(loop, ForOp):
                unroll_by_factor(loop, self.factor.value)
            elif (unrollable := UnrollableOpInterface.of(loop)) is not None:
                unrollable.unroll(self.factor.value)
            else:
                raise self.silenceable("failed to unroll, incorrect type of payload")
        except ValueError as error:
            raise self.silenceable("failed to unroll").note(str(error), target.location) from None
