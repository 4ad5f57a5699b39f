"""What the ops on buffers require while a program runs."""

from collections.abc import Callable, Sequence

import dialect_arith as arith
import dialect_memref as memref
import dialect_scf as scf
from dialect_memref.extensions import CHECKS
from dialect_shaping import (
    Conditions,
    Slice,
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
    viewed_buffer,
)
from dialecta.dialects.ext import Index, Model, RuntimeChecks, RuntimeVerifiableOpInterface as Verifiable
from dialecta.ir import DYNAMIC, FloatType, IndexType, IntegerType, MemRefType, Operation, StridedLayoutAttr, Value


def _size(buffer: Value, dimension: int) -> Index:
    size = buffer.type.shape[dimension] if isinstance(buffer.type, MemRefType) else DYNAMIC
    return memref.DimOp(buffer, index_value(dimension)).result if size == DYNAMIC else size


def _rank(buffer: Value) -> Index:
    return buffer.type.rank if isinstance(buffer.type, MemRefType) else memref.RankOp(buffer).result


def _require_shape(buffer: Value, shape: Sequence[Index | None], whose: str) -> Conditions:
    """None stands for any size."""
    yield from require_equal(_rank(buffer), len(shape), f"requires the rank of {whose}")
    found = [0 if size is None else _size(buffer, dimension) for dimension, size in enumerate(shape)]
    yield from require_sizes(found, [0 if size is None else size for size in shape], whose)


def _over_dimensions(buffer: Value, start: Value, step: Callable[..., Operation | Value]) -> Value:
    """`step(so_far, dimension)` for each dimension of an unranked buffer."""
    bounds = [index_value(0)], [index_value(_rank(buffer))], [index_value(1)]
    return scf.build_loop_nest(*bounds, [start], lambda indices, carried: [step(*carried, *indices)])[1][0]


@CHECKS.implements(Verifiable, memref.LoadOp, memref.StoreOp, memref.AtomicRMWOp, memref.GenericAtomicRMWOp)
class _Access(Model[memref.LoadOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        if checks is RuntimeChecks.ALL:
            yield from require_inside(self.op.indices, memref.mixed_sizes(self.op.memref))


@CHECKS.implements(Verifiable, memref.AllocLike)
class _Allocation(Model[memref.AllocLike], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        if checks is RuntimeChecks.ALL:
            yield from require_at_least(self.op.dynamicSizes, 0, "requires sizes that are not negative")


@CHECKS.implements(Verifiable, memref.DimOp)
class _Dim(Model[memref.DimOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        if checks is RuntimeChecks.ALL:
            yield from require_below(self.op.index, _rank(self.op.source), "requires an index below the rank")


@CHECKS.implements(Verifiable, memref.CopyOp)
class _Copy(Model[memref.CopyOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        source, target = self.op.source, self.op.target
        for known, other, whose in ((source, target, "the source"), (target, source, "the target")):
            if isinstance(known.type, MemRefType):
                yield from _require_shape(other, [_size(known, at) for at in range(known.type.rank)], whose)
                return

        def compare(so_far: Value, dimension: Value) -> Value:
            sizes = [memref.DimOp(buffer, dimension) for buffer in (source, target)]
            return arith.AndIOp(so_far, arith.CmpIOp(arith.CmpIPredicate.eq, *sizes)).result

        yield from require_equal(_rank(source), _rank(target), "requires the rank of the source")
        true = arith.constant(IntegerType.get_signless(1), 1)
        yield _over_dimensions(source, true, compare), "requires the shape of the source"


@CHECKS.implements(Verifiable, memref.CastOp)
class _Cast(Model[memref.CastOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        source, type = self.op.source, self.op.dest.type
        if not isinstance(type, MemRefType) or self.op.only_forgets:
            return
        yield from _require_shape(source, [None if size == DYNAMIC else size for size in type.shape], "the result")
        keeps_layout = isinstance(source.type, MemRefType) and source.type.layout is type.layout
        if checks is RuntimeChecks.ALL and not keeps_layout:
            yield from self._require_layout(type)

    def _require_layout(self, type: MemRefType) -> Conditions:
        """No address depends on the stride of a dimension that has less than two elements."""
        unknown = [DYNAMIC] * type.rank
        general = MemRefType.get(unknown, type.element_type, StridedLayoutAttr.get(DYNAMIC, unknown), type.memory_space)
        found = memref.ExtractStridedMetadataOp(memref.CastOp(general, self.op.source))
        static_strides, offset = type.get_strides_and_offset()
        if offset != DYNAMIC:
            yield from require_equal(found.offset, offset, "requires the offset of the result")
        for dimension, (size, stride) in enumerate(zip(found.sizes, found.strides, strict=True)):
            wanted: Index = static_strides[dimension]
            if type.has_identity_layout:
                wanted = index_product(*found.sizes[dimension + 1 :])
            elif wanted == DYNAMIC:
                continue
            is_short = arith.CmpIOp(arith.CmpIPredicate.ule, size, index_value(1))
            is_same = arith.CmpIOp(arith.CmpIPredicate.eq, stride, index_value(wanted))
            yield arith.OrIOp(is_short, is_same).result, f"requires the stride of the result in dimension #{dimension}"


@CHECKS.implements(Verifiable, memref.SubViewOp)
class _SubView(Model[memref.SubViewOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        if checks is RuntimeChecks.ALL:
            yield from require_slice_inside(self.op.slice, memref.mixed_sizes(self.op.source))


@CHECKS.implements(Verifiable, memref.ExpandShapeOp)
class _Expansion(Model[memref.ExpandShapeOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        return require_expansion(memref.mixed_sizes(self.op.src), self.op.groups, self.op.mixed_output_shape)


@CHECKS.implements(Verifiable, memref.ReshapeOp)
class _Reshape(Model[memref.ReshapeOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        op, one = self.op, index_value(1)

        def count(buffer: Value) -> Index:
            if isinstance(buffer.type, MemRefType):
                return index_product(*[_size(buffer, at) for at in range(buffer.type.rank)])
            return _over_dimensions(buffer, one, lambda so_far, at: arith.MulIOp(so_far, memref.DimOp(buffer, at)))

        if checks is RuntimeChecks.ALL:
            view = op.clone().result  # which touches no element
            yield from require_equal(count(op.source), count(view), "requires as many elements as the source has")


@CHECKS.implements(Verifiable, memref.ViewOp)
class _View(Model[memref.ViewOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        op, element = self.op, self.op.result.type.element_type
        if checks is RuntimeChecks.ALL and isinstance(element, IntegerType | IndexType | FloatType):
            yield from require_at_least(op.sizes, 0, "requires sizes that are not negative")
            dynamic, each = iter(op.sizes), 1 << ((element.width + 7) // 8 - 1).bit_length()
            length = index_product(each, *[next(dynamic) if size == DYNAMIC else size for size in op.result.type.shape])
            yield from require_slice_inside(Slice([op.byte_shift], [length], [1]), [_size(op.source, 0)])


@CHECKS.implements(Verifiable, memref.ReinterpretCastOp)
class _Reinterpretation(Model[memref.ReinterpretCastOp], Verifiable):
    def runtime_conditions(self, checks: RuntimeChecks) -> Conditions:
        """Only of a source that is all of its buffer. A view may be widened again, to what is not known."""
        op, type = self.op, self.op.source.type
        is_whole = isinstance(type, MemRefType) and type.has_identity_layout and type.rank
        if checks is not RuntimeChecks.ALL or not is_whole or viewed_buffer(op.source) is not op.source:
            return
        (offset,), sizes, strides = op.slice
        yield from require_at_least(sizes, 0, "requires sizes that are not negative")
        count, zero = index_product(*[_size(op.source, at) for at in range(op.source.type.rank)]), index_value(0)
        reaches = [
            index_value(index_product(index_sum(size, -1), stride)) for size, stride in zip(sizes, strides, strict=True)
        ]
        is_empty = arith.CmpIOp(arith.CmpIPredicate.eq, index_value(index_product(*sizes)), zero)
        for extreme in (arith.MinSIOp, arith.MaxSIOp):
            position = index_sum(offset, *[extreme(reach, zero).result for reach in reaches])
            for is_inside, problem in require_below(position, count, "is out of the bounds of its source"):
                yield arith.OrIOp(is_empty, is_inside).result, problem
