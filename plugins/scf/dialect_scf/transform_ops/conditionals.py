"""The `transform.scf` ops."""

from dialect_scf.conditionals import IfOp
from dialect_scf.editing import inline_body
from dialect_scf.extensions import CONDITIONAL_OPS
from dialect_transform import FUNCTIONAL, OpHandle, TransformEachOp, TransformState
from dialecta.dialects.ext import Operand


class TakeAssumedBranchOp(
    TransformEachOp,
    name="scf.take_assumed_branch",
    extension=CONDITIONAL_OPS,
    format="$target (`take_else_branch` $take_else_branch^)?" + FUNCTIONAL,
):
    """Replaces each `scf.if` with the branch that the script's author knows it to take."""

    target_class = IfOp

    target: Operand[OpHandle]
    take_else_branch: bool = False

    def apply_to_one(self, target: IfOp, state: TransformState) -> None:
        region = target.elseRegion if self.take_else_branch else target.thenRegion
        if region.is_empty:
            raise self.definite("requires an scf.if op with a single-block `else` region")
        target.replace_with(inline_body(region.entry, target))
