"""A `tensor.extract` in a body becomes a gather, or a transfer if the lanes read one element or neighbouring ones."""

from collections.abc import Sequence

import dialect_arith as arith
import dialect_vector as vector
from dialect_linalg.structured import IndexOp
from dialect_linalg.values import size_of
from dialect_linalg.vectorization.lanes import Lanes
from dialect_shaping import index_value
from dialect_tensor import ExtractOp
from dialect_vector.lowering.building import extract, filled, poison, reshape
from dialect_vector.lowering.transfers import read
from dialect_vector.shapes import UNIT, dims_of, mask_type, vector_type
from dialect_vector.whole_transfers import read_under_mask, under_mask
from dialecta.dialects import ext
from dialecta.ir import DYNAMIC, Operation, Value, VectorType


class Slopes:
    """By how much each value of a body grows from one lane to the next, where only one loop has several lanes."""

    def __init__(self, lanes: Lanes) -> None:
        self._known: dict[Value, int | None] = dict.fromkeys(lanes.op.body.arguments)
        for op in lanes.op.body.operations:
            slope = int(lanes.dims[op.dim.value] != UNIT) if isinstance(op, IndexOp) else self._of_result(op)
            self._known.update(dict.fromkeys(op.results, slope))

    def of(self, value: Value) -> int | None:
        """None if that is not one known number."""
        return self._known.get(value, 0)

    def _of_result(self, op: Operation) -> int | None:
        slopes = [slope for slope in map(self.of, op.operands) if slope is not None]
        if len(slopes) < len(op.operands):
            return None
        if not any(slopes):
            return 0
        if isinstance(op, arith.AddIOp | arith.SubIOp):
            return slopes[0] + slopes[1] if isinstance(op, arith.AddIOp) else slopes[0] - slopes[1]
        if isinstance(op, arith.MulIOp):
            for slope, factor in zip(slopes, map(ext.constant_index, reversed(op.operands)), strict=True):
                if factor is not None:
                    return slope * factor
        return None


def _first_lane(index: Value) -> Value:
    type = index.type
    if not isinstance(type, VectorType):
        return index
    return extract(reshape(index, [max(dims_of(type), key=lambda dim: dim != UNIT)]), 0)


def _dims_read_along(op: ExtractOp, lanes: Lanes, slopes: Slopes) -> list[int | None] | None:
    """The tensor's dimension for each loop, if a transfer can do the reading."""
    shape, count = op.tensor.type.shape, len(lanes.dims)
    if not shape:
        return [None] * count
    # The only valid index into a dimension of size 1 is 0.
    *leading, last = [0 if size == 1 else slopes.of(index) for index, size in zip(op.indices, shape, strict=True)]
    if lanes.dims.count(UNIT) != count - 1 or any(slope != 0 for slope in leading):
        return None
    if last == 0 and DYNAMIC not in lanes.sizes:  # with no iterations, the element need not exist
        return [None] * count
    if last == 1 and lanes.dims[-1] != UNIT and (count <= len(shape) or not lanes.has_spare_lanes):
        return [None if dim < 0 else dim for dim in range(len(shape) - count, len(shape))]
    return None


def _gather(op: ExtractOp, indices: Sequence[Value], lanes: Lanes) -> Value:
    offsets = lanes.spread(indices[0])
    for dim, index in enumerate(indices[1:], 1):
        rows = arith.MulIOp(offsets, lanes.spread(index_value(size_of(op.tensor, dim))))
        offsets = arith.AddIOp(lanes.spread(index), rows).result
    type, mask = vector_type(lanes.dims, op.result.type), lanes.mask(lanes.loops)
    every_lane = filled(mask_type(lanes.dims, type), 1)
    gather = vector.GatherOp(type, op.tensor, [index_value(0)] * len(indices), offsets, every_lane, filled(type))
    return under_mask(gather, mask)[0]


def extract_lanes(op: ExtractOp, indices: Sequence[Value], lanes: Lanes, slopes: Slopes) -> Value:
    """Builds what the op reads in every lane. Each of `indices` is a scalar or a vector."""
    if not lanes.dims:
        return ExtractOp(op.tensor, indices).result
    along = _dims_read_along(op, lanes, slopes)
    if along is None:
        return _gather(op, indices, lanes)
    mask = None if along[-1] is None else lanes.mask(lanes.loops)
    start = list(map(_first_lane, indices))
    return read_under_mask(
        read(op.tensor, start, along, [True] * len(along), None, lanes.dims, poison(op.result.type)), mask
    )
