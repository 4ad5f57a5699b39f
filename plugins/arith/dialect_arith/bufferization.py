"""How constants, selections and index casts of tensors become those of buffers."""

from collections.abc import Sequence

from dialect_arith import ConstantOp, IndexCastOp, SelectOp
from dialect_arith.extensions import BUFFERIZATION
from dialect_shaping.bufferizable import (
    Access,
    Analysis,
    BufferBuilder,
    BufferizableOpInterface,
    BufferTypes,
    Contents,
    Relation,
)
from dialecta.dialects import ext
from dialecta.ir import BaseMemRefType, ShapedType, TensorType, Value


@BUFFERIZATION.implements(BufferizableOpInterface, ConstantOp)
class Constant(ext.Model[ConstantOp], BufferizableOpInterface):
    def contents(self, tensor: Value, analysis: Analysis) -> Contents:
        return Contents.READ_ONLY

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        return [builder.constant(self.op.attributes["value"], builder.types.of(self.op.result))]


@BUFFERIZATION.implements(BufferizableOpInterface, SelectOp)
class Select(ext.Model[SelectOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        if isinstance(self.op.condition.type, TensorType):
            return Access(aliases=[self.op.result], relation=Relation.MAYBE)
        return Access(reads=False, aliases=[self.op.result], relation=Relation.EITHER)

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        if isinstance(self.op.condition.type, TensorType):
            raise self.op.error("only i1 condition values are supported")
        return types.common(tensor, self.op.operands[1:])

    def bufferize(self, builder: BufferBuilder) -> None:
        operands, type = self.op.operands, builder.types.of(self.op.result)
        for number in (1, 2):
            operands[number] = builder.convert(operands[number], type)


@BUFFERIZATION.implements(BufferizableOpInterface, IndexCastOp)
class IndexCast(ext.Model[IndexCastOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(reads=False, aliases=list(self.op.results))

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        return types.of(self.op.operands[0]).with_element_type(ShapedType(tensor.type).element_type)
