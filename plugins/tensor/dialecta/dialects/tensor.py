"""The tensor dialect. Importing this registers its casters."""

from dialect_tensor import (
    BitcastOp as BitcastOp,
    CastOp as CastOp,
    CollapseShapeOp as CollapseShapeOp,
    ConcatOp as ConcatOp,
    DimOp as DimOp,
    EmptyOp as EmptyOp,
    ExpandShapeOp as ExpandShapeOp,
    ExtractOp as ExtractOp,
    ExtractSliceOp as ExtractSliceOp,
    FromElementsOp as FromElementsOp,
    GatherOp as GatherOp,
    GenerateOp as GenerateOp,
    InsertOp as InsertOp,
    InsertSliceOp as InsertSliceOp,
    PadOp as PadOp,
    ParallelInsertSliceOp as ParallelInsertSliceOp,
    RankOp as RankOp,
    ReshapeOp as ReshapeOp,
    ScatterOp as ScatterOp,
    SplatOp as SplatOp,
    Tensor as Tensor,
    YieldOp as YieldOp,
)
from dialecta.dialects.ext import function_builder
from dialecta.extras.meta import region_op

_Dialect = Tensor
Tensor.register_casters()

bitcast = function_builder(BitcastOp)
cast = function_builder(CastOp)
collapse_shape = function_builder(CollapseShapeOp)
concat = function_builder(ConcatOp)
dim = function_builder(DimOp)
empty = function_builder(EmptyOp)
expand_shape = function_builder(ExpandShapeOp)
extract = function_builder(ExtractOp)
extract_slice = function_builder(ExtractSliceOp)
from_elements = function_builder(FromElementsOp)
gather = function_builder(GatherOp)
generate = region_op(
    lambda result, dynamic_extents, **where: GenerateOp(result, dynamic_extents, **where),
    terminator=lambda values: YieldOp(values[0]),
)
insert = function_builder(InsertOp)
insert_slice = function_builder(InsertSliceOp)
pad = function_builder(PadOp)
parallel_insert_slice = function_builder(ParallelInsertSliceOp)
rank = function_builder(RankOp)
reshape = function_builder(ReshapeOp)
scatter = function_builder(ScatterOp)
splat = function_builder(SplatOp)
yield_ = function_builder(YieldOp)
