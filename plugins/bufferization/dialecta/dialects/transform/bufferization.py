"""The `transform.bufferization` ops. This module needs dialect-transform."""

from dialect_bufferization.transform_ops import *
from dialecta import ir
from dialecta.dialects.ext import export, op_builder, value_builder

bufferization_buffer_loop_hoisting = op_builder(BufferLoopHoistingOp)
bufferization_eliminate_empty_tensors = op_builder(EliminateEmptyTensorsOp)
bufferization_empty_tensor_to_alloc_tensor = value_builder(EmptyTensorToAllocTensorOp)
bufferization_one_shot_bufferize = value_builder(OneShotBufferizeOp)

export(__name__, "dialect_bufferization.transform_ops", also=[ir])
