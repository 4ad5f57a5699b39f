"""What the ops on tensors require while a program runs."""

import dialect_arith as arith
import dialect_tensor as tensor
from dialect_shaping import (
    Conditions,
    index_product,
    index_sum,
    index_value,
    require_at_least,
    require_below,
    require_equal,
    require_expansion,
    require_inside,
    require_sizes,
    require_slice_inside,
)
from dialect_tensor import size_of, sizes_of
from dialect_tensor.extensions import CHECKS
from dialecta.dialects.ext import Index, Model, RuntimeChecks, RuntimeVerifiableOpInterface as Verifiable
from dialecta.ir import DYNAMIC, IndexType, Operation, RankedTensorType, Value

_NOT_NEGATIVE = "requires sizes that are not negative"


def _rank(value: Value) -> Index:
    return value.type.rank if isinstance(value.type, RankedTensorType) else tensor.RankOp(value).result


def _require_static_sizes(sizes: list[Index], type: RankedTensorType) -> Conditions:
    wanted = [size if static == DYNAMIC else static for size, static in zip(sizes, type.shape, strict=True)]
    return require_sizes(sizes, wanted, "the result")


@CHECKS.implements(Verifiable, tensor.ExtractOp, tensor.InsertOp)
class _Access(Model[tensor.ExtractOp | tensor.InsertOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        if checks is RuntimeChecks.ALL:
            whole = self.op.tensor if isinstance(self.op, tensor.ExtractOp) else self.op.dest
            yield from require_inside(self.op.indices, sizes_of(whole))


@CHECKS.implements(Verifiable, tensor.DimOp)
class _Dim(Model[tensor.DimOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        if checks is RuntimeChecks.ALL:
            yield from require_below(self.op.index, _rank(self.op.source), "requires an index below the rank")


@CHECKS.implements(Verifiable, tensor.SizedOp)
class _Creation(Model[tensor.SizedOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        if checks is RuntimeChecks.ALL:
            yield from require_at_least(self.op.mixed_sizes, 0, _NOT_NEGATIVE)


@CHECKS.implements(Verifiable, tensor.CastOp)
class _Cast(Model[tensor.CastOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        source, type = self.op.source, self.op.dest.type
        if isinstance(type, RankedTensorType):
            yield from require_equal(_rank(source), type.rank, "requires the rank of the result")
            known = source.type.shape if isinstance(source.type, RankedTensorType) else [DYNAMIC] * type.rank
            sizes: list[Index] = [
                tensor.DimOp(source, index_value(dimension)).result if size == DYNAMIC != wanted else size
                for dimension, (size, wanted) in enumerate(zip(known, type.shape, strict=True))
            ]
            yield from _require_static_sizes(sizes, type)


@CHECKS.implements(Verifiable, tensor.ExtractSliceOp)
class _Extraction(Model[tensor.ExtractSliceOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        if checks is RuntimeChecks.ALL:
            yield from require_slice_inside(self.op.slice, sizes_of(self.op.source))


@CHECKS.implements(Verifiable, tensor.InsertSliceBase)
class _Insertion(Model[tensor.InsertSliceBase], Verifiable):
    @property
    def checked_before(self) -> Operation:
        parent = self.op.parent
        return parent if parent is not None and isinstance(self.op, tensor.ParallelInsertSliceOp) else self.op

    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        op, sizes = self.op, self.op.mixed_sizes
        yield from require_sizes(sizes_of(op.source), [sizes[dimension] for dimension in op.kept_dims], "the slice")
        if checks is RuntimeChecks.ALL:
            yield from require_slice_inside(op.slice, sizes_of(op.dest))


@CHECKS.implements(Verifiable, tensor.ExpandShapeOp)
class _Expansion(Model[tensor.ExpandShapeOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        return require_expansion(sizes_of(self.op.src), self.op.groups, self.op.mixed_output_shape)


@CHECKS.implements(Verifiable, tensor.ReshapeOp)
class _Reshape(Model[tensor.ReshapeOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        op, type = self.op, self.op.result.type
        if isinstance(type, RankedTensorType) and isinstance(op.source.type, RankedTensorType):
            sizes = [self._listed(at) if size == DYNAMIC else size for at, size in enumerate(type.shape)]
            yield from require_at_least(sizes, 0, _NOT_NEGATIVE)
            count = index_product(*sizes_of(op.source))
            yield from require_equal(count, index_product(*sizes), "requires as many elements as the source has")

    def _listed(self, dimension: int) -> Index:
        size = tensor.ExtractOp(self.op.shape, [index_value(dimension)]).result
        return size if isinstance(size.type, IndexType) else arith.IndexCastOp(IndexType.get(), size).result


@CHECKS.implements(Verifiable, tensor.ConcatOp)
class _Concatenation(Model[tensor.ConcatOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        axis, shapes = self.op.dim.value, [sizes_of(value) for value in self.op.inputs]
        first = shapes[0]
        for sizes in shapes[1:]:
            yield from require_sizes([*sizes[:axis], first[axis], *sizes[axis + 1 :]], first, "the first input")
        if self.op.result.type.shape[axis] != DYNAMIC:
            first[axis] = index_sum(*[sizes[axis] for sizes in shapes])
        yield from _require_static_sizes(first, self.op.result.type)


@CHECKS.implements(Verifiable, tensor.PadOp)
class _Pad(Model[tensor.PadOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        op, type = self.op, self.op.result.type
        if checks is RuntimeChecks.ALL:
            yield from require_at_least([*op.mixed_low, *op.mixed_high], 0, "requires padding that is not negative")
        amounts = enumerate(zip(type.shape, op.mixed_low, op.mixed_high, strict=True))
        sizes = [
            0 if size == DYNAMIC else index_sum(size_of(op.source, at), low, high) for at, (size, low, high) in amounts
        ]
        yield from _require_static_sizes(sizes, type)
