"""Views that are given by offsets, sizes and strides."""

from collections.abc import Sequence

from dialect_memref.casts import CastOp
from dialect_memref.dialect import NamesResult, Strided, verify_same_element_type, verify_same_memory_space
from dialect_memref.layouts import dropped_dimensions, layout_of, strided_layout, subview_type
from dialect_shaping import (
    SLICE_FORMAT,
    OffsetSizeAndStrideOpInterface,
    Slice,
    ViewLikeOpInterface,
    fold_index,
    rank_reduction_mismatch,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Index, Operand, Operands, Result
from dialecta.ir import DYNAMIC, BaseMemRefType, DenseI64ArrayAttr, IndexType, MemRefType, Value


class _StridedView(
    NamesResult,
    OffsetSizeAndStrideOpInterface,
    ViewLikeOpInterface,
    traits=[ext.Pure],
    directives=[ext.DynamicIndexList],
):
    result: Result[MemRefType]
    source: Operand[BaseMemRefType]
    offsets: Operands[IndexType]
    sizes: Operands[IndexType]
    strides: Operands[IndexType]
    static_offsets: Attr[DenseI64ArrayAttr]
    static_sizes: Attr[DenseI64ArrayAttr]
    static_strides: Attr[DenseI64ArrayAttr]


class SubViewOp(
    _StridedView, name="subview", format=f"$source {SLICE_FORMAT} attr-dict `:` type($source) `to` type($result)"
):
    """A part of a memref, in that memref's own coordinates. The result may leave out dimensions of size 1."""

    source: Operand[MemRefType]

    @property
    def slice_ranks(self) -> tuple[int, int, int]:
        rank = self.source.type.rank
        return rank, rank, rank

    @property
    def dropped_dims(self) -> set[int]:
        """The dimensions of the source that the result lacks."""
        source, result = self.source.type, self.result.type
        if source.rank == result.rank:
            return set()
        return dropped_dimensions(subview_type(source, self.slice), result) or set()

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        verify_same_memory_space(self, source, result, "base memref", "subview")
        if strided_layout(source) is None:
            raise self.error(f"base type '{source}' is not strided", prefix=False)
        full = subview_type(source, self.slice)
        mismatch = rank_reduction_mismatch(full, result)
        if mismatch == "rank":
            message = f"expected result rank to be smaller or equal to the source rank, but got '{result}'"
            raise self.error(message, prefix=False)
        if mismatch == "element type":
            message = f"expected result element type to be '{source.element_type}', but got '{result}'"
            raise self.error(message, prefix=False)
        if mismatch or dropped_dimensions(full, result) is None or layout_of(full).offset != layout_of(result).offset:
            raise self.error(
                f"expected result type to be '{full}' or a rank-reduced version. "
                f"(mismatch of result {'sizes' if mismatch else 'layout'}), but got '{result}'",
                prefix=False,
            )
        self.verify_in_bounds(source.shape)

    def fold(self) -> ext.Folded:
        """A subview of everything is its source."""
        type, inner = self.result.type, self.source.owner
        if type is not self.source.type:
            return None
        strides, offset = layout_of(type)
        if DYNAMIC not in (*type.shape, *strides, offset):
            return self.source
        own = self.slice
        is_repeat = isinstance(inner, SubViewOp) and own.sizes == inner.mixed_sizes
        return self.source if is_repeat and own.has_zero_offsets and own.has_unit_strides else None


class ReinterpretCastOp(
    _StridedView,
    name="reinterpret_cast",
    format="""
        $source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets)
        `` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes)
        `` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides)
        attr-dict `:` type($source) `to` type($result)
    """,
):
    """A view of the source's whole allocation with a new offset, sizes and strides. The source's own are ignored."""

    result: Result[Strided]

    @property
    def slice_ranks(self) -> tuple[int, int, int]:
        rank = self.result.type.rank
        return 1, rank, rank

    @property
    def known_slice(self) -> Slice:
        return known_metadata(self.result.type, self.slice)

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        verify_same_memory_space(self, source, result, "source", "result")
        verify_same_element_type(self, source, result, "source", "result")
        strides, offset = layout_of(result)
        for noun, in_type, given in (
            ("size", result.shape, self.static_sizes),
            ("offset", [offset], self.static_offsets),
            ("stride", strides, self.static_strides),
        ):
            for dimension, (actual, expected) in enumerate(zip(in_type, given.values, strict=True)):
                if actual not in (DYNAMIC, expected):
                    raise self.error(
                        f"expected result type with {noun} = {'dynamic' if expected == DYNAMIC else expected} "
                        f"instead of {actual}" + f" in dim = {dimension}" * (noun != "offset"),
                        prefix=False,
                    )

    def fold(self) -> ext.Folded:
        """Looks through other views of the same allocation, and drops a cast that changes nothing."""
        inner, type = self.source.owner, self.result.type
        if isinstance(inner, ReinterpretCastOp | CastOp) or (
            isinstance(inner, SubViewOp) and inner.slice.has_zero_offsets
        ):
            self.source = inner.source
            return True
        if type is not self.source.type or self.static_offsets.values[0] != 0:
            return None
        strides, offset = layout_of(type)
        return None if DYNAMIC in (*type.shape, *strides, offset) else self.source


def known_metadata(type: MemRefType, metadata: Slice) -> Slice:
    """The offset, sizes and strides of a memref, with a number for each that is in its type or is a constant."""

    def known(numbers: Sequence[int], indices: Sequence[Index]) -> list[Index]:
        pairs = zip(numbers, indices, strict=True)
        return [fold_index(index) if number == DYNAMIC else number for number, index in pairs]

    strides, offset = layout_of(type)
    return Slice(*map(known, ([offset], type.shape, strides), metadata))


def subview_of(source: Value[MemRefType], slice: Slice, dropped: set[int] | None = None) -> SubViewOp:
    """Builds a subview whose type is inferred."""
    return SubViewOp(subview_type(source.type, slice, dropped or ()), source, **slice.fields())
