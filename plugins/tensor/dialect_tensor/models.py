"""What the tensor ops say of their sizes, and of the parts that they touch."""

from dialect_shaping import Slice, dynamic_position
from dialect_shaping.subsets import SubsetExtractionOpInterface, SubsetInsertionOpInterface
from dialect_shaping.value_bounds import Facts, Size, ValueBoundsOpInterface
from dialect_tensor.cast_ops import CastOp
from dialect_tensor.creation_ops import EmptyOp, GenerateOp, SplatOp
from dialect_tensor.extensions import SUBSETS, VALUE_BOUNDS
from dialect_tensor.growth_ops import PadOp
from dialect_tensor.reshape_ops import ExpandShapeOp
from dialect_tensor.slice_ops import ExtractSliceOp, InsertSliceBase
from dialecta.dialects import ext
from dialecta.ir import Operation, RankedTensorType, Value


@VALUE_BOUNDS.implements(
    ValueBoundsOpInterface, CastOp, EmptyOp, ExpandShapeOp, ExtractSliceOp, GenerateOp, PadOp, SplatOp
)
class SizeBounds(ext.Model[Operation], ValueBoundsOpInterface):
    def bound_size(self, size: Size, facts: Facts) -> None:
        op, dimension = self.op, size.dimension
        match op:
            case CastOp() if isinstance(op.source.type, RankedTensorType):
                facts.equal(size, Size(op.source, dimension))
            case EmptyOp() | GenerateOp() | SplatOp():
                sizes = op.operands[1:] if isinstance(op, SplatOp) else op.operands[:]
                facts.equal(size, sizes[dynamic_position(RankedTensorType(size.value.type).shape, dimension)])
            case ExpandShapeOp():
                facts.equal(size, ext.merge_indices(op.static_output_shape.values, op.output_shape)[dimension])
            case ExtractSliceOp():
                facts.equal(size, op.mixed_sizes[op.kept_dims[dimension]])
            case PadOp():
                parts = (Size(op.source, dimension), op.mixed_low[dimension], op.mixed_high[dimension])
                facts.equal(size, sum(map(facts.of, parts), facts.of(0)))


@SUBSETS.implements(SubsetExtractionOpInterface, ExtractSliceOp)
class SliceExtraction(ext.Model[ExtractSliceOp], SubsetExtractionOpInterface):
    container_position = 0

    @property
    def subset(self) -> Slice:
        return self.op.slice


@SUBSETS.implements(SubsetInsertionOpInterface, InsertSliceBase)
class SliceInsertion(ext.Model[InsertSliceBase], SubsetInsertionOpInterface):
    container_position = 1

    @property
    def subset(self) -> Slice:
        return self.op.slice

    def build_extraction(self) -> Value:
        return ExtractSliceOp.of_slice(self.op.dest, self.op.slice, self.op.source.type).result
