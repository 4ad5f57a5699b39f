"""How the dialect's own ops take part in bufferization."""

from collections.abc import Iterable, Sequence

import dialect_memref as memref
from dialect_bufferization.buffer_ops import CloneOp
from dialect_bufferization.conversions import ToBufferOp, ToTensorOp
from dialect_bufferization.extensions import BUFFERIZATION, SUBSETS
from dialect_bufferization.one_shot.options import is_return
from dialect_bufferization.tensor_ops import AllocTensorOp, DeallocTensorOp, MaterializeInDestinationOp
from dialect_shaping.bufferizable import (
    Access,
    Analysis,
    BufferBuilder,
    BufferizableOpInterface,
    BufferTypes,
    Contents,
)
from dialect_shaping.subsets import SubsetInsertionOpInterface
from dialecta.dialects import ext
from dialecta.ir import BaseMemRefType, MemRefType, OpOperand, RankedTensorType, UnrankedTensorType, Value


@BUFFERIZATION.implements(BufferizableOpInterface, AllocTensorOp)
class Allocation(ext.Model[AllocTensorOp], BufferizableOpInterface):
    def contents(self, tensor: Value, analysis: Analysis) -> Contents:
        return Contents.UNDEFINED if self.op.copy is None else Contents.WRITABLE

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        op, type = self.op, self.op.result.type
        if op.memory_space is None or not type.has_rank:
            return types.contiguous(tensor, op.copy)
        return MemRefType.get(type.shape, type.element_type, None, op.memory_space)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op = self.op
        if not op.has_uses:
            return []
        type = builder.types.of(op.result)
        if op.copy is None:
            return [builder.allocate(type, list(op.dynamic_sizes))]
        if not type.has_rank and all(map(is_return, op.result.users)):  # a clone must not be written to
            return [CloneOp(type, op.copy).output]
        return [builder.duplicate(op.copy, type)]


@BUFFERIZATION.implements(BufferizableOpInterface, DeallocTensorOp)
class Deallocation(ext.Model[DeallocTensorOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(reads=False)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        memref.DeallocOp(self.op.tensor)
        return []


@BUFFERIZATION.implements(BufferizableOpInterface, MaterializeInDestinationOp)
class Materialization(ext.Model[MaterializeInDestinationOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        if position == 0:
            return Access(must_be_in_place=True)
        is_forced = not self.op.results or analysis.has_binding_destinations
        return Access(reads=False, writes=True, aliases=list(self.op.results), must_be_in_place=is_forced)

    def is_elementwise(self, read: int, written: int) -> bool:
        return True

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        builder.copy(self.op.source, self.op.dest)
        return [self.op.dest] * len(self.op.results)


@SUBSETS.implements(SubsetInsertionOpInterface, MaterializeInDestinationOp)
class WholeInsertion(ext.Model[MaterializeInDestinationOp], SubsetInsertionOpInterface):
    container_position = 1
    subset = None

    def build_extraction(self) -> Value:
        """Only one tensor may stand for a buffer, so the op's promise that there is none passes to that tensor."""
        op, type = self.op, self.op.dest.type
        if not isinstance(type, BaseMemRefType):
            return op.dest
        element = type.element_type
        tensor = RankedTensorType.get(type.shape, element) if type.has_rank else UnrankedTensorType.get(element)
        op.restrict = False
        return ToTensorOp(tensor, op.dest, restrict=True, writable=True).result

    @property
    def has_extraction(self) -> bool:
        return self.op.restrict or not isinstance(self.op.dest.type, BaseMemRefType)


@BUFFERIZATION.implements(BufferizableOpInterface, ToTensorOp)
class FromBuffer(ext.Model[ToTensorOp], BufferizableOpInterface):
    def contents(self, tensor: Value, analysis: Analysis) -> Contents:
        return Contents.WRITABLE if self.op.writable else Contents.READ_ONLY

    def extra_copies(self, analysis: Analysis) -> Iterable[OpOperand]:
        if self.op.has_uses and not self.op.restrict:
            raise self.op.error("to_tensor ops without `restrict` are not supported by One-Shot Analysis")
        return ()


@BUFFERIZATION.implements(BufferizableOpInterface, ToBufferOp)
class IntoBuffer(ext.Model[ToBufferOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(writes=not self.op.read_only)
