"""What the ops on vectors require while a program runs. A lane that a mask turns off requires nothing."""

from collections.abc import Sequence
from typing import Any

import dialect_arith as arith
import dialect_memref as memref
import dialect_tensor as tensor
import dialect_vector as vector
from dialect_shaping import (
    Conditions,
    Slice,
    index_product,
    index_sum,
    index_value,
    require_at_least,
    require_inside,
    require_slice_inside,
)
from dialect_vector.extensions import CHECKS
from dialecta.dialects.ext import Index, Model, RuntimeChecks, RuntimeVerifiableOpInterface as Verifiable
from dialecta.ir import IndexType, MemRefType, Operation, Value, VectorType

_OUTSIDE = "is out of bounds in a lane of its mask"


def _sizes(base: Value[Any]) -> list[Index]:
    return memref.mixed_sizes(base) if isinstance(base.type, MemRefType) else tensor.sizes_of(base)


def _of_indices(type: VectorType) -> VectorType:
    return VectorType.get(type.shape, IndexType.get(), scalable=type.scalable_dims)


def _positions(mask: VectorType, axis: int) -> Value:
    """For each lane, its position along one axis."""
    order = [*range(axis), *range(axis + 1, mask.rank), axis]
    turned = VectorType.get([mask.shape[at] for at in order], IndexType.get())
    steps = vector.BroadcastOp(turned, vector.StepOp(VectorType.get([mask.shape[axis]], IndexType.get()))).result
    if axis == mask.rank - 1:
        return steps
    return vector.TransposeOp(_of_indices(mask), steps, [order.index(at) for at in range(mask.rank)]).result


def _are_inside(mask: Value[Any], start: Index, distances: Value, end: Index) -> Value:
    starts, ends = (vector.BroadcastOp(distances.type, index_value(index)) for index in (start, end))
    are_below = arith.CmpIOp(arith.CmpIPredicate.ult, arith.AddIOp(starts, distances), ends)
    return arith.CmpIOp(arith.CmpIPredicate.ule, mask, are_below).result


def _require_block(
    op: Any, lengths: dict[int, int], mask: Value[Any] | None, clipped: Sequence[int] = ()
) -> Conditions:
    """For an access of these `lengths` along some dimensions of its base. It stops at the end of the `clipped` ones."""
    indices, sizes = list(op.indices), _sizes(op.base)
    yield from require_at_least([indices[at] for at in clipped], 0, "starts at a negative index")
    unchecked = list(clipped)
    if mask is not None:
        for axis, dimension in enumerate(sorted(lengths)):
            if dimension not in clipped:
                yield _are_inside(mask, indices[dimension], _positions(mask.type, axis), sizes[dimension]), _OUTSIDE
                unchecked.append(dimension)
    starts = [0 if at in unchecked else index for at, index in enumerate(indices)]
    counts = [1 if at in unchecked else lengths.get(at, 1) for at in range(len(sizes))]
    yield from require_slice_inside(
        Slice.at(starts, counts), [1 if at in unchecked else size for at, size in enumerate(sizes)]
    )


class _Access(Model[Any], Verifiable):
    @property
    def checked_before(self) -> Operation:
        return self.op.parent if isinstance(self.op.parent, vector.MaskOp) else self.op

    def mask(self) -> Value[Any] | None:
        masks = [getattr(op, "mask", None) for op in dict.fromkeys([self.op, self.checked_before])]
        given = [mask for mask in masks if mask is not None]
        return arith.AndIOp(*given).result if len(given) == 2 else next(iter(given), None)

    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        types = [type for type in (*self.op.operands.types, *self.op.results.types) if isinstance(type, VectorType)]
        if checks is RuntimeChecks.ALL and not any(type.scalable for type in types):
            yield from self.bounds(types[-1])

    def bounds(self, type: VectorType) -> Conditions:
        """`type` is that of a vector with the shape of the access."""
        raise NotImplementedError


@CHECKS.implements(Verifiable, vector.LoadOp, vector.StoreOp, vector.MaskedLoadOp, vector.MaskedStoreOp)
class _Contiguous(_Access):
    def bounds(self, type: VectorType) -> Conditions:
        base = self.op.base.type
        shape = [] if isinstance(base.element_type, VectorType) else type.shape[max(type.rank - base.rank, 0) :]
        return _require_block(self.op, dict(enumerate(shape, base.rank - len(shape))), self.mask())


@CHECKS.implements(Verifiable, vector.TransferOp)
class _Transfer(_Access):
    def bounds(self, type: VectorType) -> Conditions:
        op = self.op
        dimensions = list(zip(op.base_dims, op.vector_type.shape, op.in_bounds_flags, strict=False))
        lengths = {at: length for at, length, _ in dimensions if at is not None}
        clipped = [at for at, _, is_inside in dimensions if at is not None and not is_inside]
        return _require_block(op, lengths, self.mask(), clipped)


@CHECKS.implements(Verifiable, vector.ExpandLoadOp, vector.CompressStoreOp)
class _Packed(_Access):
    def bounds(self, type: VectorType) -> Conditions:
        op, flat = self.op, VectorType.get([type.num_elements], IndexType.get())
        ones = vector.ShapeCastOp(flat, arith.IndexCastUIOp(_of_indices(type), op.mask))
        count = vector.ReductionOp(IndexType.get(), vector.CombiningKind.ADD, ones).result
        return require_slice_inside(Slice.at(op.indices, [*[1] * (len(op.indices) - 1), count]), _sizes(op.base))


@CHECKS.implements(Verifiable, vector.GatherOp, vector.ScatterOp)
class _Scattered(_Access):
    def bounds(self, type: VectorType) -> Conditions:
        """An index counts elements in row-major order, and may go past the end of a row."""
        op, sizes, mask = self.op, _sizes(self.op.base), self.mask()
        start = index_sum(*[index_product(offset, *sizes[at + 1 :]) for at, offset in enumerate(op.offsets)])
        wide = _of_indices(type)
        distances = op.indices if op.indices.type == wide else arith.IndexCastOp(wide, op.indices).result
        assert mask is not None
        yield _are_inside(mask, start, distances, index_product(*sizes)), _OUTSIDE


@CHECKS.implements(Verifiable, vector.ExtractOp, vector.InsertOp)
class _Position(Model[vector.ExtractOp | vector.InsertOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        """A static position is verified, or is the one that stands for poison."""
        op = self.op
        whole = (op.source if isinstance(op, vector.ExtractOp) else op.dest).type
        if checks is RuntimeChecks.ALL and not whole.scalable:
            position = [0 if isinstance(index, int) else index for index in op.position]
            yield from require_inside(position, whole.shape[: len(position)])
