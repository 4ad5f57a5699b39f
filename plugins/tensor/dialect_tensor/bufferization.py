"""How the tensor ops that need only memref ops become those."""

import itertools
from collections.abc import Sequence

import dialect_memref as memref
from dialect_shaping import (
    OffsetSizeAndStrideOpInterface,
    has_identity_layout,
    index_value,
    rank_reduction_mask,
    static_indices,
    with_shape,
)
from dialect_shaping.bufferizable import (
    Access,
    Analysis,
    BufferBuilder,
    BufferizableOpInterface,
    BufferTypes,
    Contents,
    Relation,
)
from dialect_shaping.value_bounds import Size, are_equal
from dialect_tensor.cast_ops import CastOp
from dialect_tensor.creation_ops import EmptyOp, FromElementsOp
from dialect_tensor.element_ops import ExtractOp, InsertOp
from dialect_tensor.extensions import BUFFERIZATION
from dialect_tensor.query_ops import DimOp, RankOp
from dialect_tensor.reshape_ops import CollapseShapeOp, ExpandShapeOp, ReshapeOp
from dialect_tensor.slice_ops import ExtractSliceOp, InsertSliceBase, InsertSliceOp, ParallelInsertSliceOp
from dialecta.dialects import ext
from dialecta.ir import DYNAMIC, BaseMemRefType, InsertionPoint, MemRefType, Operation, ShapedType, Value


def _strided(type: BaseMemRefType, op: Operation) -> MemRefType:
    if not isinstance(type, MemRefType) or memref.strided_layout(type) is None:
        raise op.error(f"cannot be bufferized to a view of '{type}', which is not strided")
    return type


def _part_type(op: ExtractSliceOp | InsertSliceBase, whole: BaseMemRefType, part: Value) -> MemRefType:
    slice = op.slice
    dropped = rank_reduction_mask(static_indices(slice.sizes), ShapedType(part.type).shape)
    return memref.subview_type(_strided(whole, op), slice, dropped or ())


def _subview(op: OffsetSizeAndStrideOpInterface, type: BaseMemRefType, whole: Value) -> Value:
    numbers = (op.static_offsets, op.static_sizes, op.static_strides)
    return memref.SubViewOp(type, whole, op.offsets, op.sizes, op.strides, *numbers).result


@BUFFERIZATION.implements(BufferizableOpInterface, DimOp, RankOp)
class ShapeQuery(ext.Model[Operation], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(reads=False)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op = self.op
        return [(memref.DimOp(op.source, op.index) if isinstance(op, DimOp) else memref.RankOp(op.operands[0])).result]


@BUFFERIZATION.implements(BufferizableOpInterface, EmptyOp)
class Empty(ext.Model[EmptyOp], BufferizableOpInterface):
    def contents(self, tensor: Value, analysis: Analysis) -> Contents:
        return Contents.UNDEFINED

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op = self.op
        return [builder.allocate(builder.types.of(op.result), list(op.dynamicSizes))] if op.has_uses else []


@BUFFERIZATION.implements(BufferizableOpInterface, FromElementsOp)
class FromElements(ext.Model[FromElementsOp], BufferizableOpInterface):
    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op, shape = self.op, self.op.result.type.shape
        buffer = builder.allocate(builder.types.of(op.result), [])
        if op.elements:
            numbers = [index_value(number) for number in range(max(shape, default=0))]
            for element, at in zip(op.elements, itertools.product(*[numbers[:size] for size in shape]), strict=True):
                memref.StoreOp(element, buffer, at)
        return [buffer]


@BUFFERIZATION.implements(BufferizableOpInterface, ExtractOp)
class Extract(ext.Model[ExtractOp], BufferizableOpInterface):
    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        return [memref.LoadOp(self.op.tensor, self.op.indices).result]


@BUFFERIZATION.implements(BufferizableOpInterface, InsertOp)
class Insert(ext.Model[InsertOp], BufferizableOpInterface):
    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        scalar, buffer, *indices = self.op.operands
        memref.StoreOp(scalar, buffer, indices)
        return [buffer]


class _View(BufferizableOpInterface):
    """The result is all of the first operand's buffer."""

    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(reads=False, aliases=list(self.this_op.results)) if position == 0 else Access()


@BUFFERIZATION.implements(BufferizableOpInterface, CastOp)
class Cast(ext.Model[CastOp], _View):
    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        source, type = types.of(self.op.source), self.op.dest.type
        if isinstance(source, MemRefType) and type.has_rank:
            return with_shape(source, type.shape)
        return types.strided(tensor, self.op.source)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        return [memref.cast_to(builder.types.of(self.op.dest), self.op.source)]


@BUFFERIZATION.implements(BufferizableOpInterface, ExpandShapeOp)
class Expand(ext.Model[ExpandShapeOp], _View):
    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        op = self.op
        return memref.expanded_type(_strided(types.of(op.src), op), op.result.type.shape, op.groups)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op = self.op
        type = builder.types.of(op.result)
        sizes = [
            size if static == DYNAMIC else static
            for size, static in zip(op.mixed_output_shape, type.shape, strict=True)
        ]
        return [memref.ExpandShapeOp.of_sizes(type, op.src, op.groups, sizes).result]


@BUFFERIZATION.implements(BufferizableOpInterface, CollapseShapeOp)
class Collapse(ext.Model[CollapseShapeOp], _View):
    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(aliases=[self.op.result])  # it may have to copy

    def _can_view(self, source: MemRefType) -> bool:
        """Whether the dimensions of each group are known to be contiguous."""
        if has_identity_layout(source):
            return True
        if (layout := memref.strided_layout(source)) is None:
            return False
        shape = source.shape
        for group in self.op.groups:
            merged = list(itertools.dropwhile(lambda dimension: shape[dimension] == 1, group))
            numbers = [layout.strides[each] for each in merged if shape[each] != 1] + [
                shape[each] for each in merged[1:]
            ]
            if len(merged) > 1 and DYNAMIC in numbers:
                return False
        return memref.collapsed_type(source, self.op.groups) is not None

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        source = MemRefType(types.of(self.op.src))
        viewed = memref.collapsed_type(source, self.op.groups) if self._can_view(source) else None
        return viewed or types.contiguous(tensor, self.op.src)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op = self.op
        source = op.src if self._can_view(MemRefType(op.src.type)) else builder.duplicate(op.src)
        return [memref.CollapseShapeOp(builder.types.of(op.result), source, op.reassociation).result]


@BUFFERIZATION.implements(BufferizableOpInterface, ReshapeOp)
class Reshape(ext.Model[ReshapeOp], _View):
    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        return types.contiguous(tensor, self.op.source)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op = self.op
        source = op.source if has_identity_layout(op.source.type) else builder.duplicate(op.source)
        return [memref.ReshapeOp(builder.types.of(op.result), source, op.shape).result]


@BUFFERIZATION.implements(BufferizableOpInterface, ExtractSliceOp)
class ExtractSlice(ext.Model[ExtractSliceOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(reads=False, aliases=[self.op.result], relation=Relation.PART)

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        return _part_type(self.op, types.of(self.op.source), tensor)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        return [_subview(self.op, builder.types.of(self.op.result), self.op.source)]


def _copy_into_slice(op: InsertSliceBase, builder: BufferBuilder) -> None:
    """If the source lies there already, the copy folds away once the two views are merged."""
    builder.copy(op.source, _subview(op, _part_type(op, BaseMemRefType(op.dest.type), op.source), op.dest))


@BUFFERIZATION.implements(BufferizableOpInterface, InsertSliceOp)
class InsertSlice(ext.Model[InsertSliceOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        op = self.op
        if position == 0:
            return Access()
        is_whole = op.source.type is op.dest.type and op.slice.covers(op.dest.type.shape)
        return Access(reads=not is_whole, writes=True, aliases=[op.result])

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        _copy_into_slice(self.op, builder)
        return [self.op.dest]


@BUFFERIZATION.implements(BufferizableOpInterface, ParallelInsertSliceOp)
class ParallelInsertSlice(ext.Model[ParallelInsertSliceOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        if position == 0:
            return Access()
        slice = self.op.slice
        is_whole = slice.has_zero_offsets and slice.has_unit_strides
        is_whole = is_whole and all(are_equal(size, Size(self.op.dest, each)) for each, size in enumerate(slice.sizes))
        return Access(reads=not is_whole, writes=True, must_be_in_place=True)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        with InsertionPoint(self.op.block.owner):
            _copy_into_slice(self.op, builder)
        return []
