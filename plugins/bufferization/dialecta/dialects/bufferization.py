"""The bufferization dialect."""

from dialect_bufferization import (
    AllocTensorOp as AllocTensorOp,
    Bufferization as Bufferization,
    CloneOp as CloneOp,
    DeallocOp as DeallocOp,
    DeallocTensorOp as DeallocTensorOp,
    MaterializeInDestinationOp as MaterializeInDestinationOp,
    ToBufferOp as ToBufferOp,
    ToTensorOp as ToTensorOp,
)
from dialecta.dialects.ext import function_builder

_Dialect = Bufferization

alloc_tensor = function_builder(AllocTensorOp)
clone = function_builder(CloneOp)
dealloc = function_builder(DeallocOp)
dealloc_tensor = function_builder(DeallocTensorOp)
materialize_in_destination = function_builder(MaterializeInDestinationOp)
to_buffer = function_builder(ToBufferOp)
to_tensor = function_builder(ToTensorOp)
