"""How the vector ops that read and write tensors come to work on buffers, which they accept as they are."""

from collections.abc import Sequence

from dialect_shaping import has_identity_layout
from dialect_shaping.bufferizable import (
    Access,
    Analysis,
    BufferBuilder,
    BufferizableOpInterface,
    BufferTypes,
    Repetition,
    without_tensor_results,
)
from dialect_vector.dialect import MaskableOpInterface
from dialect_vector.extensions import BUFFERIZATION
from dialect_vector.mask_ops import MaskOp, YieldOp
from dialect_vector.memory_ops import GatherOp, ScatterOp
from dialect_vector.transfer_ops import TransferReadOp, TransferWriteOp
from dialecta.dialects import ext
from dialecta.ir import BaseMemRefType, InsertionPoint, Operation, OpResult, Region, Value, VectorType


@BUFFERIZATION.implements(BufferizableOpInterface, TransferReadOp)
class Read(ext.Model[Operation], BufferizableOpInterface):
    pass


@BUFFERIZATION.implements(BufferizableOpInterface, GatherOp)
class Gather(ext.Model[GatherOp], BufferizableOpInterface):
    def bufferize(self, builder: BufferBuilder) -> None:
        """An index may go past the end of a row, so the rows must follow each other in the buffer too."""
        op, masking = self.op, self.op.masking_op
        if op.base.type.rank > 1 and not has_identity_layout(op.base.type):
            with InsertionPoint(op if masking is None else masking.this_op):
                op.base = builder.duplicate(op.base)


@BUFFERIZATION.implements(BufferizableOpInterface, TransferWriteOp)
class TransferWrite(ext.Model[TransferWriteOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(reads=not self._writes_everywhere(), writes=True, aliases=list(self.op.results))

    def _writes_everywhere(self) -> bool:
        op, type = self.op, self.op.base.type
        if (
            op.mask is not None
            or op.is_masked
            or not type.has_static_shape
            or isinstance(type.element_type, VectorType)
        ):
            return False
        extents = dict(zip(op.base_dims, op.vector_type.shape, strict=True))
        is_large = all(extents.get(dimension, 1) >= size for dimension, size in enumerate(type.shape))
        return is_large and all(ext.constant_index(index) == 0 for index in op.indices)


@BUFFERIZATION.implements(BufferizableOpInterface, ScatterOp)
class Scatter(ext.Model[ScatterOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(writes=True, aliases=list(self.op.results))

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        return types.of(self.op.base)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        without_tensor_results(self.op)
        return [self.op.base] * len(self.op.results)


@BUFFERIZATION.implements(BufferizableOpInterface, MaskOp)
class Mask(ext.Model[MaskOp], BufferizableOpInterface):
    """The op is rebuilt by its terminator, whose turn comes after that of the masked op."""

    def repetition(self, region: Region) -> Repetition:
        return Repetition.ONCE

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        return types.of(self.op.maskRegion.entry.terminator.operands[OpResult(tensor).result_number])


@BUFFERIZATION.implements(BufferizableOpInterface, YieldOp)
class Yield(ext.Model[YieldOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(aliases=[self.op.block.owner.results[position]], must_be_in_place=True)

    def bufferize(self, builder: BufferBuilder) -> None:
        """A masked write to a buffer has no result, and the copies that it needed go before the mask."""
        end, mask = self.op, self.op.block.owner
        buffers = list(end.operands)
        for op in list(end.block)[:-2]:
            op.move_before(mask)
        if MaskableOpInterface.of(end.previous_op) is not None:
            end.set_operands([])
            with InsertionPoint(mask):
                made = MaskOp([], mask.operands[0])
            mask.regions[0].move_blocks_to(made.maskRegion)
            mask.replace_with(buffers)
