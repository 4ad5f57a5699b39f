"""The structs that stand for memrefs."""

from __future__ import annotations

from collections.abc import Sequence

import dialect_llvm as llvm
from dialect_llvm import GEPNoWrapFlags, ICmpPredicate as ICmp, IntegerOverflowFlags
from dialect_to_llvm import emit
from dialect_to_llvm.indices import Index, IndexArithmetic
from dialect_to_llvm.type_converter import LLVMTypeConverter
from dialecta.ir import DYNAMIC, BaseMemRefType, IntegerType, MemRefType, Type, Value

GLOBAL_ALLOCATION = 0xDEADBEEF
"""The allocated pointer of a global, which must never be freed."""

_ALLOCATED, _ALIGNED, _OFFSET, _SIZES, _STRIDES = range(5)
_FORWARD = (IntegerOverflowFlags.nsw | IntegerOverflowFlags.nuw, GEPNoWrapFlags.inbounds | GEPNoWrapFlags.nuw)


def descriptor_fields(converter: LLVMTypeConverter, type: BaseMemRefType) -> list[tuple[Type, tuple[int, ...]]]:
    """The type and the position of each scalar in a descriptor, in the order in which a call passes them."""
    index = converter.index_type
    if not isinstance(type, MemRefType):
        return [(index, (0,)), (converter.pointer_type(), (1,))]
    pointer = converter.pointer_type(type)
    extents = [(index, (array, dimension)) for array in (_SIZES, _STRIDES) for dimension in range(type.rank)]
    return [(pointer, (_ALLOCATED,)), (pointer, (_ALIGNED,)), (index, (_OFFSET,)), *extents]


def pack(converter: LLVMTypeConverter, type: BaseMemRefType, fields: Sequence[Index]) -> Value:
    """Builds the descriptor of a memref from its fields."""
    indices = IndexArithmetic(converter.index_type)
    packed: Value = llvm.PoisonOp(converter.lowered(type)).res
    for field, (_, position) in zip(fields, descriptor_fields(converter, type), strict=True):
        packed = emit.insert(packed, indices.value(field), *position)
    return packed


def unpack(converter: LLVMTypeConverter, type: BaseMemRefType, descriptor: Value) -> list[Value]:
    """Builds the reads of each field of a descriptor, in the order that `pack` takes."""
    return [emit.extract(descriptor, *position) for _, position in descriptor_fields(converter, type)]


class MemRefDescriptor:
    """`{allocated, aligned, offset, sizes[rank], strides[rank]}`. What the type fixes is read from the type."""

    def __init__(self, converter: LLVMTypeConverter, type: MemRefType, value: Value) -> None:
        self.converter, self.type, self.value = converter, type, value
        self.indices = IndexArithmetic(converter.index_type)
        self.element_type = converter.lowered(type.element_type)
        self._strides, self._offset = type.get_strides_and_offset()

    @classmethod
    def build(
        cls,
        converter: LLVMTypeConverter,
        type: MemRefType,
        allocated: Value,
        aligned: Value,
        offset: Index,
        sizes: Sequence[Index],
        strides: Sequence[Index],
    ) -> MemRefDescriptor:
        return cls(converter, type, pack(converter, type, [allocated, aligned, offset, *sizes, *strides]))

    def _field(self, known: int, *position: int) -> Index:
        return emit.extract(self.value, *position) if known == DYNAMIC else known

    def allocated(self) -> Value:
        return emit.extract(self.value, _ALLOCATED)

    def aligned(self) -> Value:
        return emit.extract(self.value, _ALIGNED)

    def offset(self) -> Index:
        return self._field(self._offset, _OFFSET)

    def size(self, dimension: int) -> Index:
        return self._field(self.type.shape[dimension], _SIZES, dimension)

    def sizes(self) -> list[Index]:
        return [self.size(dimension) for dimension in range(self.type.rank)]

    def strides(self) -> list[Index]:
        return [self._field(known, _STRIDES, dimension) for dimension, known in enumerate(self._strides)]

    def size_at(self, dimension: Value) -> Value:
        """For a dimension that is known only at run time. It uses no stack, since it may be in a loop."""
        size = self.indices.value(self.size(0))
        for other in range(1, self.type.rank):
            is_chosen = llvm.ICmpOp(ICmp.eq, dimension, self.indices.value(other)).res
            size = llvm.SelectOp(is_chosen, self.indices.value(self.size(other)), size).res
        return size

    def first_element(self) -> Value:
        aligned, offset = self.aligned(), self.offset()
        return aligned if offset == 0 else llvm.GEPOp.into(aligned, self.element_type, self.indices.value(offset)).res

    def address(self, indices: Sequence[Value]) -> Value:
        """The address of a position, which need not be in bounds."""
        first = self.first_element()
        if not indices:
            return first
        return llvm.GEPOp.into(
            first, self.element_type, self.indices.value(self.indices.dot(indices, self.strides()))
        ).res

    def element(self, indices: Sequence[Value]) -> Value:
        """The address of an element, which must be in bounds."""
        first = self.first_element()
        if not indices:
            return first
        # An unknown stride of a view may be negative, and then unsigned arithmetic does wrap.
        is_forward = self.type.has_identity_layout or min(self._strides) >= 0
        overflow, no_wrap = _FORWARD if is_forward else (IntegerOverflowFlags.nsw, GEPNoWrapFlags.inbounds)
        distance = self.indices.value(self.indices.dot(indices, self.strides(), overflow))
        return llvm.GEPOp.into(first, self.element_type, distance, no_wrap=no_wrap).res

    def unranked(self, type: BaseMemRefType) -> Value:
        """An unranked descriptor that points to a copy of this one on the stack."""
        one = IndexArithmetic(IntegerType.get_signless(64)).value(1)
        return pack(self.converter, type, [self.type.rank, emit.spill(self.value, one)])


class UnrankedMemRefDescriptor:
    """`{rank, pointer to a ranked descriptor}`"""

    def __init__(self, converter: LLVMTypeConverter, type: BaseMemRefType, value: Value) -> None:
        self.converter, self.type, self.value = converter, type, value
        self.indices = IndexArithmetic(converter.index_type)
        self._pointer = converter.pointer_type(type)

    def rank(self) -> Value:
        return emit.extract(self.value, 0)

    def ranked(self) -> Value:
        return emit.extract(self.value, 1)

    def allocated(self) -> Value:
        return llvm.LoadOp(self._pointer, self.ranked()).res

    def aligned(self) -> Value:
        return llvm.LoadOp(self._pointer, self.pointer_address(_ALIGNED)).res

    def pointer_address(self, position: int) -> Value:
        return llvm.GEPOp.into(self.ranked(), self._pointer, position).res

    def index_address(self, position: Index) -> Value:
        """The address of an entry in the run of the offset, the sizes and the strides."""
        return llvm.GEPOp.into(self.pointer_address(_OFFSET), self.indices.type, position).res

    def size_at(self, dimension: Value) -> Value:
        header = self.converter.lowered(MemRefType.get([], self.type.element_type, memory_space=self.type.memory_space))
        offset = llvm.GEPOp.into(self.ranked(), header, 0, _OFFSET).res
        address = llvm.GEPOp.into(offset, self.indices.type, self.indices.add(1, dimension)).res
        return llvm.LoadOp(self.indices.type, address).res

    def ranked_bytes(self, rank: Value) -> Value:
        """The size of a ranked descriptor of this type."""
        indices = self.indices
        entries = indices.add(indices.multiply(2, rank), 1)
        return indices.apply(
            llvm.AddOp, indices.size_in_bytes(self._pointer, 2), indices.size_in_bytes(indices.type, entries)
        )
