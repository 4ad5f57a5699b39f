"""The `transform.loop` ops."""

from dialect_scf.transform_ops.loop import LoopUnrollOp
from dialecta.dialects.ext import op_builder

__all__ = ["LoopUnrollOp", "loop_unroll"]

loop_unroll = op_builder(LoopUnrollOp)
