"""The bufferization dialect."""

from dialect_bufferization import patterns
from dialect_bufferization.buffer_ops import CloneOp, DeallocOp
from dialect_bufferization.conversions import ToBufferOp, ToTensorOp
from dialect_bufferization.dialect import Bufferization
from dialect_bufferization.tensor_ops import AllocTensorOp, DeallocTensorOp, MaterializeInDestinationOp

__all__ = [
    "AllocTensorOp",
    "Bufferization",
    "CloneOp",
    "DeallocOp",
    "DeallocTensorOp",
    "MaterializeInDestinationOp",
    "ToBufferOp",
    "ToTensorOp",
    "patterns",
]
