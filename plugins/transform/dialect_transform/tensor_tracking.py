"""The tensor ops that keep every element, and only change the shape."""

from collections.abc import Sequence

from dialect_tensor import CollapseShapeOp, DimOp, ExpandShapeOp, ExtractSliceOp, InsertSliceOp, ReshapeOp
from dialect_transform.extensions import TENSOR_TRACKING
from dialect_transform.tracking import FindPayloadReplacementOpInterface
from dialecta.dialects import ext
from dialecta.ir import Operation, RankedTensorType, Value


@TENSOR_TRACKING.implements(FindPayloadReplacementOpInterface, CollapseShapeOp, ExpandShapeOp, ReshapeOp)
class Reshaping(ext.Model[Operation], FindPayloadReplacementOpInterface):
    def next_operands(self) -> Sequence[Value]:
        return [self.op.operands[0]]


@TENSOR_TRACKING.implements(FindPayloadReplacementOpInterface, ExtractSliceOp, InsertSliceOp)
class WholeSlice(ext.Model[ExtractSliceOp | InsertSliceOp], FindPayloadReplacementOpInterface):
    def next_operands(self) -> Sequence[Value]:
        whole = self.op.dest if isinstance(self.op, InsertSliceOp) else self.op.source
        covers_all = all(_is_size_of(whole, dim, size) for dim, size in enumerate(self.op.mixed_sizes))
        return [self.op.source] if covers_all else []


def _is_size_of(tensor: Value[RankedTensorType], dim: int, size: ext.Index) -> bool:
    if isinstance(size, Value) and isinstance(query := size.owner, DimOp):
        return query.source is tensor and ext.constant_index(query.index) == dim
    return ext.constant_index(size) == tensor.type.shape[dim]
