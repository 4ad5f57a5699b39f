"""Replacing payload ops with one that the script spells out."""

from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_transform import OpHandle, Produced, TransformOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Operand, Result
from dialecta.ir import InsertionPoint, Operation, Region


def _may_capture(op: Operation) -> bool:
    return bool(op.regions) and not op.has_trait(ext.IsolatedFromAbove)


class ReplaceOp(
    TransformOp,
    name="structured.replace",
    extension=STRUCTURED_OPS,
    traits=[ext.IsolatedFromAbove, ext.GraphRegions, ext.NoTerminator, ext.SingleBlock],
    format="$target attr-dict-with-keyword $bodyRegion `:` functional-type(operands, results)",
):
    """Replaces each target with a copy of the one op in the region. Neither may use a value from outside itself."""

    consumes = ("target",)
    reports_tracking_failures = True

    replacement: Result[OpHandle]
    target: Operand[OpHandle]
    bodyRegion: Region = ext.region(blocks=1)

    def verify_invariants(self) -> None:
        if len(ops := self.bodyRegion.entry.operations) != 1:
            raise self.error("expected one operation in block")
        if ops[0].operands:
            raise ops[0].error("expected replacement without operands")
        if _may_capture(ops[0]):
            raise ops[0].error("expect op that is isolated from above")

    def apply(self, state: TransformState) -> Produced:
        model = self.bodyRegion.entry.operations[0]
        targets = [op for op in state.ops(self.target) if not self.is_ancestor_of(op)]
        for target in targets:
            if target.operands:
                raise self.definite("expected target without operands")
            if _may_capture(target):
                raise self.definite("expected target that is isolated from above")
            if target.results.types != model.results.types or target.is_ancestor_of(self):
                failure = self.silenceable(
                    "expected a target outside the script, with the result types of its replacement"
                )
                raise failure.note("target op", target.location)
        copies = state.track()
        for target in state.track(targets):
            copies.extend([copy := model.clone(ip=InsertionPoint(target))])
            target.replace_with(copy)
        return [copies]
