"""The `transform.loop` ops."""

from dialect_scf.transform_ops.loop import LoopUnrollOp
from dialecta.dialects.ext import function_builder

__all__ = ["LoopUnrollOp", "loop_unroll"]

loop_unroll = function_builder(LoopUnrollOp)
