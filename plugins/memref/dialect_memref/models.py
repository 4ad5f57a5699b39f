"""What the memref ops say of their sizes, and of the elements that they touch."""

from collections.abc import Hashable, Mapping, Sequence

from dialect_memref.accesses import AtomicRMWOp, GenericAtomicRMWOp, LoadOp, PrefetchOp, StoreOp
from dialect_memref.allocations import AllocaOp, AllocOp, ReallocOp
from dialect_memref.casts import CastOp, MemorySpaceCastOp
from dialect_memref.extensions import ACCESSES, SLOT_PARTS, VALUE_BOUNDS
from dialect_memref.layouts import view_type
from dialect_memref.metadata import AssumeAlignmentOp, ExtractStridedMetadataOp, RankOp
from dialect_memref.reshapes import CollapseShapeOp, ExpandShapeOp, TransposeOp, ViewOp
from dialect_memref.slices import ReinterpretCastOp, SubViewOp
from dialect_shaping import dynamic_position
from dialect_shaping.accesses import IndexedAccessOpInterface
from dialect_shaping.value_bounds import Facts, Quantity, Size, ValueBoundsOpInterface
from dialecta.dialects import ext
from dialecta.ir import AffineDimExpr, MemRefType, Operation, Value

_Access = LoadOp | StoreOp | AtomicRMWOp | GenericAtomicRMWOp | PrefetchOp


@ACCESSES.implements(IndexedAccessOpInterface, LoadOp, StoreOp, AtomicRMWOp, GenericAtomicRMWOp, PrefetchOp)
class _ElementAccess(ext.Model[_Access], IndexedAccessOpInterface):
    @property
    def buffer_position(self) -> int:
        return int(isinstance(self.op, StoreOp | AtomicRMWOp))

    @property
    def footprint(self) -> Hashable | None:
        return () if isinstance(self.op, LoadOp | StoreOp) else None

    @property
    def written_value(self) -> Value | None:
        return self.op.value if isinstance(self.op, StoreOp) else None

    def redirect(self, buffer: Value, indices: Sequence[Value], dims: Mapping[int, int]) -> None:
        self.op.set_operands([*self.op.operands[: self.buffer_position], buffer, *indices])


@SLOT_PARTS.implements(ext.DestructurableAllocationOpInterface, AllocaOp)
class _Elements(ext.Model[AllocaOp], ext.DestructurableAllocationOpInterface):
    def destructurable_slots(self) -> Sequence[ext.MemorySlot]:
        type = self.op.memref.type
        has_parts = type.has_static_shape and type.has_identity_layout and type.num_elements > 1
        return [ext.MemorySlot(self.op.memref, type)] if has_parts else []

    def allocate_part(self, slot: ext.MemorySlot, part: int) -> Value:
        return AllocaOp(view_type(self.op.memref.type, []), [], []).memref


@SLOT_PARTS.implements(ext.DestructurableAccessorOpInterface, LoadOp, StoreOp)
class _ElementOfSlot(ext.Model[LoadOp | StoreOp], ext.DestructurableAccessorOpInterface):
    def accessed_part(self, slot: ext.MemorySlot) -> int | None:
        if self.op.memref is not slot.pointer:
            return None
        part = 0
        for index, size in zip(map(ext.constant_index, self.op.indices), self.op.memref.type.shape, strict=True):
            if index is None or not 0 <= index < size:
                return None
            part = part * size + index
        return part

    def use_part(self, slot: ext.MemorySlot, pointer: Value) -> None:
        self.op.set_operands([self.op.value, pointer] if isinstance(self.op, StoreOp) else [pointer])


def _size(op: Operation, dimension: int, facts: Facts) -> Quantity | None:
    """Of the op's result, in a dimension that its type leaves open."""
    type = MemRefType(op.results[0].type)
    match op:
        case AllocOp() | AllocaOp():
            return op.dynamicSizes[dynamic_position(type.shape, dimension)]
        case ViewOp() | SubViewOp():
            return op.sizes[dynamic_position(type.shape, dimension)]
        case ReallocOp():
            return op.dynamicResultSize
        case ReinterpretCastOp():
            return op.mixed_sizes[dimension]
        case ExpandShapeOp():
            return op.mixed_output_shape[dimension]
        case CollapseShapeOp():
            product = facts.of(1)
            for each in op.groups[dimension]:
                product = facts.product(product, Size(op.src, each))
            return product
        case TransposeOp():
            return Size(op.in_, AffineDimExpr(op.permutation.value.results[dimension]).position)
    return Size(op.operands[0], dimension) if isinstance(op.operands[0].type, MemRefType) else None


@VALUE_BOUNDS.implements(ValueBoundsOpInterface, AllocOp, AllocaOp, ReallocOp, ViewOp, SubViewOp, ReinterpretCastOp)
@VALUE_BOUNDS.implements(ValueBoundsOpInterface, ExpandShapeOp, CollapseShapeOp, TransposeOp)
@VALUE_BOUNDS.implements(ValueBoundsOpInterface, CastOp, MemorySpaceCastOp, AssumeAlignmentOp)
class _SizeBounds(ext.Model[Operation], ValueBoundsOpInterface):
    def bound_size(self, size: Size, facts: Facts) -> None:
        if (known := _size(self.op, size.dimension, facts)) is not None:
            facts.equal(size, known)


@VALUE_BOUNDS.implements(ValueBoundsOpInterface, RankOp, ExtractStridedMetadataOp)
class _QueryBounds(ext.Model[RankOp | ExtractStridedMetadataOp], ValueBoundsOpInterface):
    def bound_index(self, value: Value, facts: Facts) -> None:
        op = self.op
        if isinstance(op, RankOp):
            if op.memref.type.has_rank:
                facts.equal(value, op.memref.type.rank)
        elif value in op.sizes:
            facts.equal(value, Size(op.source, ext.as_values(op.sizes).index(value)))
