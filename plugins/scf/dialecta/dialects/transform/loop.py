"""The `transform.loop` ops."""

from dialect_scf.transform_ops import *
from dialecta.dialects.ext import export, op_builder

loop_unroll = op_builder(LoopUnrollOp)

export(__name__, "dialect_scf.transform_ops")
