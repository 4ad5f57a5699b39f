"""How linalg's ops come to work on buffers, which they accept as they are."""

from dialect_linalg.aggregate_ops import SoftmaxOp
from dialect_linalg.enums import IteratorType
from dialect_linalg.extensions import BUFFERIZATION, SUBSETS
from dialect_linalg.indexing import shape_of
from dialect_linalg.named_ops import CopyOp
from dialect_linalg.structured import StructuredOp
from dialect_shaping.bufferizable import Access, Analysis, BufferizableOpInterface
from dialect_shaping.subsets import SubsetInsertionOpInterface
from dialecta.dialects import ext
from dialecta.ir import AffineDimExpr, ShapedType, Value


def _writes_everywhere(op: StructuredOp, position: int) -> bool:
    """Whether no old element of an output is left, as one is beside a diagonal or by a loop that never runs."""
    map = op.maps()[position]
    if map.is_permutation:
        return True
    loops = set()
    for expr, size in zip(map.results, shape_of(op.operands[position].type), strict=True):
        if isinstance(expr, AffineDimExpr) and expr.position not in loops:
            loops.add(expr.position)
        elif size != 1:
            return False
    return all(size > 0 for loop, size in enumerate(op.static_loop_sizes()) if loop not in loops)


def needs_old_elements(op: StructuredOp, position: int) -> bool:
    """Whether the results depend on the elements of that operand."""
    return op.reads_operand(position) or (position in op.init_positions and not _writes_everywhere(op, position))


@BUFFERIZATION.implements(BufferizableOpInterface, StructuredOp)
class Structured(ext.Model[StructuredOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        op, inits = self.op, self.op.init_positions
        aliases = [op.results[position - inits.start]] if position in inits else []
        return Access(needs_old_elements(op, position), position in inits, aliases)

    def is_elementwise(self, read: int, written: int) -> bool:
        maps = self.op.maps()
        is_parallel = all(iterator == IteratorType.parallel for iterator in self.op.iterators())
        return is_parallel and maps[read].is_identity and maps[written].is_identity


@BUFFERIZATION.implements(BufferizableOpInterface, SoftmaxOp)
class Softmax(ext.Model[SoftmaxOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        return super().access(position, analysis)._replace(reads=position == 0)


@SUBSETS.implements(SubsetInsertionOpInterface, CopyOp)
class WholeInsertion(ext.Model[CopyOp], SubsetInsertionOpInterface):
    container_position = 1
    subset = None

    @property
    def has_extraction(self) -> bool:
        source, target = self.op.operands.types
        return isinstance(source, ShapedType) and source.element_type == ShapedType(target).element_type

    def build_extraction(self) -> Value:
        return self.container
