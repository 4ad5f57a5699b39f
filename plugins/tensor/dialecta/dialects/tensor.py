"""The tensor dialect. Importing this registers its casters."""

from dialect_tensor import *
from dialecta import ir
from dialecta.dialects.ext import export, op_builder, value_builder
from dialecta.extras.meta import region_op

_Dialect = Tensor
Tensor.register_casters()

bitcast = value_builder(BitcastOp)
cast = value_builder(CastOp)
collapse_shape = value_builder(CollapseShapeOp)
concat = value_builder(ConcatOp)
dim = value_builder(DimOp)
empty = value_builder(EmptyOp)
expand_shape = value_builder(ExpandShapeOp)
extract = value_builder(ExtractOp)
extract_slice = value_builder(ExtractSliceOp)
from_elements = value_builder(FromElementsOp)
gather = value_builder(GatherOp)
generate = region_op(
    lambda result, dynamic_extents, **where: GenerateOp(result, dynamic_extents, **where),
    terminator=lambda values: YieldOp(values[0]),
)
insert = value_builder(InsertOp)
insert_slice = value_builder(InsertSliceOp)
pad = value_builder(PadOp)
parallel_insert_slice = op_builder(ParallelInsertSliceOp)
rank = value_builder(RankOp)
reshape = value_builder(ReshapeOp)
scatter = value_builder(ScatterOp)
splat = value_builder(SplatOp)
yield_ = op_builder(YieldOp)

export(__name__, "dialect_tensor", ["region_op"], also=[ir])
