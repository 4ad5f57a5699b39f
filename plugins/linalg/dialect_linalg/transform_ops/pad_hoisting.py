"""Moves pads out of loops."""

from dialect_linalg.extensions import STRUCTURED_OPS
from dialect_linalg.indexing import is_permutation
from dialect_linalg.transform_ops.base import FUNCTIONAL, RewriteEachOp
from dialect_linalg.transform_ops.sizes import silenceably
from dialect_linalg.transforms.pad_hoisting import build_packing, hoist_pad
from dialect_tensor import PadOp as _TensorPadOp
from dialect_transform import OpHandle, Produced, TransformOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Result
from dialecta.ir import DenseI64ArrayAttr, Operation

_TRANSPOSE = " (`,` `transpose` `by` $transpose^)?" + FUNCTIONAL


def _verify_transpose(op: Operation, transpose: DenseI64ArrayAttr) -> None:
    if not is_permutation(transpose.values):
        raise op.error(f"expects transpose to be a permutation, found {', '.join(map(str, transpose))}")


class HoistPadOp(RewriteEachOp, name="structured.hoist_pad", format="$target `by` $num_loops `loops`" + _TRANSPOSE):
    """Moves each `tensor.pad` out of at most that many loops. The tiles that it makes are then stored in a row."""

    reports_tracking_failures = False
    target_class = _TensorPadOp

    num_loops: Attr[ext.I64Attr]
    transpose: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), kw_only=True)

    def verify_signature(self) -> None:
        _verify_transpose(self, self.transpose)

    def apply_to_one(self, target: _TensorPadOp, state: TransformState) -> Operation:
        return hoist_pad(target, self.num_loops.value, list(self.transpose))


class HoistPadBuildPackingLoopNestOp(
    TransformOp,
    name="structured.hoist_pad.build_packing_loop_nest",
    extension=STRUCTURED_OPS,
    format="$target `above` $loop" + _TRANSPOSE,
):
    """Builds the loops with which `hoist_pad` would make the tiles, and leaves the pad where it is."""

    reports_tracking_failures = True

    packing_loop: Result[OpHandle]
    target: Operand[OpHandle]
    loop: Operand[OpHandle]
    transpose: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), kw_only=True)

    def verify_signature(self) -> None:
        _verify_transpose(self, self.transpose)

    def apply(self, state: TransformState) -> Produced:
        pads, loops = state.ops(self.target), state.ops(self.loop)
        if len(pads) != 1 or len(loops) != 1:
            raise self.silenceable(
                f"requires exactly one target and one loop handle (got {len(pads)} and {len(loops)})"
            )
        if not isinstance(pads[0], _TensorPadOp):
            raise self.silenceable("requires a tensor.pad").note("target op", pads[0].location)
        with silenceably(self, pads[0]):
            return [[build_packing(pads[0], loops[0], list(self.transpose)).outermost]]
