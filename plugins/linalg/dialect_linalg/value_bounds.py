"""What the linalg ops say of the bounds of their indices."""

from dialect_linalg.extensions import VALUE_BOUNDS
from dialect_linalg.indexing import loop_sources
from dialect_linalg.structured import IndexOp, StructuredOp
from dialect_shaping.value_bounds import Facts, Size, ValueBoundsOpInterface
from dialecta.dialects import ext
from dialecta.ir import Value


@VALUE_BOUNDS.implements(ValueBoundsOpInterface, IndexOp)
class IndexBounds(ext.Model[IndexOp], ValueBoundsOpInterface):
    def bound_index(self, value: Value, facts: Facts) -> None:
        parent = self.op.parent_of_type(StructuredOp)
        if parent is not None:
            operand, dimension = loop_sources(parent.maps())[self.op.dim.value]
            facts.ordered(0, value, facts.of(Size(parent.operands[operand], dimension)) - 1)
