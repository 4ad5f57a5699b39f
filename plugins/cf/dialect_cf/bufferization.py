"""How branches come to pass buffers."""

from dialect_cf.branches import Branch
from dialect_cf.extensions import BUFFERIZATION
from dialect_shaping.bufferizable import Access, Analysis, BufferBuilder, BufferizableOpInterface, Relation
from dialecta.dialects import ext
from dialecta.ir import Value


@BUFFERIZATION.implements(BufferizableOpInterface, Branch)
class Branching(ext.Model[Branch], BufferizableOpInterface):
    def _receivers(self) -> dict[int, Value]:
        """By the number of the operand. Those for the successors come last, in their order."""
        arguments = [argument for block in self.op.successors for argument in block.arguments]
        return dict(enumerate(arguments, len(self.op.operands) - len(arguments)))

    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(reads=False, aliases=[self._receivers()[position]], relation=Relation.EITHER)

    def bufferize(self, builder: BufferBuilder) -> None:
        operands = self.op.operands
        for number, argument in self._receivers().items():
            operands[number] = builder.convert(operands[number], argument.type)
