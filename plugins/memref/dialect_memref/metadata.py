"""Ops that ask about a memref, or promise something of it, without touching its elements."""

from collections.abc import Sequence
from typing import Annotated

from dialect_memref.allocations import AllocLike
from dialect_memref.casts import fold_memref_casts
from dialect_memref.dialect import MemRef, NamesResult, Strided, is_power_of_two, positive
from dialect_memref.layouts import strided_layout, view_type
from dialect_memref.reshapes import ViewOp
from dialect_memref.slices import ReinterpretCastOp, SubViewOp, known_metadata
from dialect_shaping import (
    ReifyRankedShapedTypeOpInterface,
    ShapedDimOpInterface,
    Slice,
    ViewLikeOpInterface,
    dynamic_position,
    index_value,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Index, Operand, Operands, Result, Results, Same
from dialecta.ir import DYNAMIC, BaseMemRefType, IndexType, IntegerAttr, MemRefType, Type, Value
from dialecta.rewrite import folded

_has_dimensions = ext.Constraint(
    "unranked.memref of any type values or non-0-ranked.memref of any type values",
    lambda type: not type.has_rank or type.rank,
)
_base_buffer = ext.Constraint(
    "strided memref of any type values of rank 0", lambda type: not type.rank and strided_layout(type)
)


class DimOp(
    NamesResult,
    ShapedDimOpInterface,
    name="dim",
    traits=[ext.NoMemoryEffect],
    format="attr-dict $source `,` $index `:` type($source)",
):
    """The size of one dimension."""

    source: Operand[Annotated[BaseMemRefType, _has_dimensions]]
    index: Operand[IndexType]
    result: Result[IndexType] = ext.result(infer_type=True)

    @property
    def known_dimension(self) -> int | None:
        """The index, if it is a constant that is known to be in range."""
        dimension, type = ext.constant_index(self.index), self.source.type
        return dimension if dimension is not None and type.has_rank and 0 <= dimension < type.rank else None

    def is_speculatable(self) -> bool:
        return self.known_dimension is not None

    def fold(self) -> ext.Folded:
        dimension = self.known_dimension
        if dimension is None:
            return None
        size = _known_size(self.source, dimension)
        if size is None:
            return fold_memref_casts(self)
        return IntegerAttr.get(self.result.type, size) if isinstance(size, int) else size


def _known_size(memref: Value[BaseMemRefType], dimension: int) -> Index | None:
    shape, owner = memref.type.shape, memref.owner
    if shape[dimension] != DYNAMIC:
        return shape[dimension]
    if isinstance(owner, ReinterpretCastOp):
        return owner.mixed_sizes[dimension]
    if isinstance(owner, AllocLike):
        return owner.dynamicSizes[dynamic_position(shape, dimension)]
    return owner.sizes[dynamic_position(shape, dimension)] if isinstance(owner, ViewOp | SubViewOp) else None


def mixed_sizes(memref: Value[MemRefType]) -> list[Index]:
    """Builds the size of each dimension: a number where the type has one."""
    return [
        folded(DimOp(memref, index_value(dimension)))[0] if size == DYNAMIC else size
        for dimension, size in enumerate(memref.type.shape)
    ]


class RankOp(
    ext.Operation, dialect=MemRef, name="rank", traits=[ext.Pure], format="$memref attr-dict `:` type($memref)"
):
    """The number of dimensions."""

    memref: Operand[BaseMemRefType]
    result: Result[IndexType] = ext.result(infer_type=True)

    def fold(self) -> ext.Folded:
        type = self.memref.type
        return IntegerAttr.get(self.result.type, type.rank) if type.has_rank else None


class _Extraction(
    ext.Operation, dialect=MemRef, traits=[ext.Pure], format="$source `:` type($source) `->` type(results) attr-dict"
):
    pass


class ExtractAlignedPointerAsIndexOp(_Extraction, name="extract_aligned_pointer_as_index"):
    """The address of the allocation, to which the offset has not been added."""

    source: Operand[BaseMemRefType]
    aligned_pointer: Result[IndexType] = ext.result(infer_type=True)

    def result_names(self) -> Sequence[str]:
        return ["intptr"]


class ExtractStridedMetadataOp(
    _Extraction, ViewLikeOpInterface, name="extract_strided_metadata", traits=[ext.SameVariadicResultSize]
):
    """Takes a memref apart into what `reinterpret_cast` puts together."""

    source: Operand[Strided]
    base_buffer: Result[Annotated[MemRefType, _base_buffer]] = ext.result(infer_type=True)
    offset: Result[IndexType] = ext.result(infer_type=True)
    sizes: Results[IndexType] = ext.result(infer_type=True)
    strides: Results[IndexType] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        type = MemRefType(self.source.type)
        return [view_type(type, []), *[IndexType.get(type.context)] * (1 + 2 * type.rank)]

    @property
    def known_slice(self) -> Slice:
        return known_metadata(self.source.type, Slice([self.offset], list(self.sizes), list(self.strides)))


class AssumeAlignmentOp(
    ext.Operation,
    ViewLikeOpInterface,
    ReifyRankedShapedTypeOpInterface,
    dialect=MemRef,
    name="assume_alignment",
    traits=[ext.Pure],
    format="$memref `,` $alignment attr-dict `:` type($memref)",
):
    """The memref, with a promise that its address is a multiple of so many bytes."""

    memref: Operand[Annotated[MemRefType, Same("T")]]
    alignment: Attr[Annotated[ext.I32Attr, positive]]
    result: Result[Annotated[MemRefType, Same("T")]] = ext.result(infer_type=True)

    def result_names(self) -> Sequence[str]:
        return ["assume_align"]

    def reify_result_shapes(self) -> Sequence[Sequence[Index]]:
        return [mixed_sizes(self.memref)]

    def verify_signature(self) -> None:
        if not is_power_of_two(self.alignment.value):
            raise self.error("alignment must be power of 2")

    def fold(self) -> ext.Folded:
        inner = self.memref.owner
        return self.memref if isinstance(inner, AssumeAlignmentOp) and inner.alignment is self.alignment else None


class DistinctObjectsOp(
    ext.Operation,
    dialect=MemRef,
    name="distinct_objects",
    traits=[ext.Pure],
    format="$operands attr-dict `:` type($operands)",
):
    """The memrefs, with a promise that no two of them overlap."""

    operands_: Operands[MemRefType]
    results_: Results[MemRefType] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        return self.operands.types

    def verify_signature(self) -> None:
        if self.operands.types != self.results.types:
            raise self.error("operand types and result types must match")
        if not self.operands:
            raise self.error("expected at least one operand")
