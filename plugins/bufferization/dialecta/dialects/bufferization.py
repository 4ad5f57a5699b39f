"""The bufferization dialect."""

from dialect_bufferization import *
from dialecta.dialects.ext import export, function_builder, op_builder, value_builder

_Dialect = Bufferization

alloc_tensor = value_builder(AllocTensorOp)
clone = value_builder(CloneOp)
dealloc = function_builder(DeallocOp)
dealloc_tensor = op_builder(DeallocTensorOp)
materialize_in_destination = function_builder(MaterializeInDestinationOp)
to_buffer = value_builder(ToBufferOp)
to_tensor = value_builder(ToTensorOp)

export(__name__, "dialect_bufferization")
