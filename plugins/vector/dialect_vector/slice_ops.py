"""Ops on rectangular parts of vectors."""

from collections.abc import Sequence
from typing import Annotated

from dialect_vector.dialect import FoldedByRules
from dialect_vector.shapes import Dim, NonZeroRankVector, dims_of, numbers, vector_type
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Pure, Result, Same
from dialecta.ir import Value, VectorType


class StridedSliceOp(FoldedByRules, traits=[Pure]):
    """The checks that both slicing ops make."""

    def require_within(self, noun: str, values: Sequence[int], limits: Sequence[int], least: int) -> None:
        """`least` is 0 for offsets, which are below their limit, and 1 for sizes, which may reach it."""
        for dim, (value, limit) in enumerate(zip(values, limits, strict=False)):
            if not least <= value < limit + least:
                raise self.error(f"expected {noun} dimension {dim} to be confined to [{least}, {limit + least})")

    def require_unit_strides(self, strides: Sequence[int]) -> None:
        if any(stride != 1 for stride in strides):
            raise self.error("expected strides to be confined to [1, 2)")

    def require_whole_scalable_dims(self, sizes: Sequence[int], dims: Sequence[Dim]) -> None:
        for index, (size, dim) in enumerate(zip(sizes, dims, strict=False)):
            if dim.is_scalable and size != dim.size:
                raise self.error(
                    f"expected size at idx={index} to match the corresponding base size from the input vector "
                    f"({size} vs {dim.size})"
                )


def slice_type(source: VectorType, sizes: Sequence[int]) -> VectorType:
    """`source` with other sizes in its leading dimensions."""
    dims = dims_of(source)
    leading = [dim._replace(size=size) for dim, size in zip(dims, sizes, strict=False)]
    return vector_type(leading + dims[len(sizes) :], source.element_type)


class ExtractStridedSliceOp(
    StridedSliceOp, name="extract_strided_slice", format="$source attr-dict `:` type($source) `to` type(results)"
):
    """A part of a vector, of the same rank. Trailing dimensions that are not listed are taken whole."""

    result: Result[NonZeroRankVector]
    source: Operand[NonZeroRankVector]
    offsets: Attr[ext.I64ArrayAttr]
    sizes: Attr[ext.I64ArrayAttr]
    strides: Attr[ext.I64ArrayAttr]

    @classmethod
    def at(cls, source: Value, offsets: Sequence[int], sizes: Sequence[int]) -> "ExtractStridedSliceOp":
        """Builds one, and infers its type."""
        return cls(slice_type(VectorType(source.type), sizes), source, offsets, sizes, [1] * len(sizes))

    @property
    def origin(self) -> list[int]:
        """The offset in every dimension."""
        return numbers(self.offsets) + [0] * (self.source.type.rank - len(self.offsets))

    def verify_signature(self) -> None:
        self.require_same_elements("operand and result", self.source, self.result)
        source, offsets, sizes = self.source.type, numbers(self.offsets), numbers(self.sizes)
        if not len(offsets) == len(sizes) == len(self.strides):
            raise self.error("expected offsets, sizes and strides attributes of same size")
        if len(offsets) > source.rank:
            raise self.error("expected offsets attribute of rank no greater than vector rank")
        self.require_within("offsets", offsets, source.shape, 0)
        self.require_within("sizes", sizes, source.shape, 1)
        self.require_unit_strides(numbers(self.strides))
        self.require_within("sum(offsets, sizes)", list(map(int.__add__, offsets, sizes)), source.shape, 1)
        if self.result.type is not (expected := slice_type(source, sizes)):
            raise self.error(f"expected result type to be '{expected}'")
        self.require_whole_scalable_dims(sizes, dims_of(source))


class InsertStridedSliceOp(
    StridedSliceOp,
    name="insert_strided_slice",
    format="$valueToStore `,` $dest attr-dict `:` type($valueToStore) `into` type($dest)",
):
    """A vector with a part replaced by another, of the same or a lower rank."""

    valueToStore: Operand[NonZeroRankVector]
    dest: Operand[Annotated[NonZeroRankVector, Same("T")]]
    offsets: Attr[ext.I64ArrayAttr]
    strides: Attr[ext.I64ArrayAttr]
    result: Result[Annotated[NonZeroRankVector, Same("T")]] = ext.result(infer_type=True)

    @property
    def extent(self) -> list[int]:
        """The size of what is replaced, in every dimension of the destination."""
        shape = self.valueToStore.type.shape
        return [1] * (self.dest.type.rank - len(shape)) + shape

    def verify_signature(self) -> None:
        self.require_same_elements("operand #0 and result", self.valueToStore, self.result)
        stored, dest, offsets = self.valueToStore.type, self.dest.type, numbers(self.offsets)
        if len(offsets) != dest.rank:
            raise self.error("expected offsets of same size as destination vector rank")
        if len(self.strides) != stored.rank:
            raise self.error("expected strides of same size as source vector rank")
        if stored.rank > dest.rank:
            raise self.error("expected source rank to be no greater than destination rank")
        self.require_within("offsets", offsets, dest.shape, 0)
        self.require_unit_strides(numbers(self.strides))
        ends = list(map(int.__add__, offsets, self.extent))
        self.require_within("sum(offsets, source vector shape)", ends, dest.shape, 1)
        trailing = dims_of(dest)[-stored.rank :]
        for index, (is_scalable, dim) in enumerate(zip(stored.scalable_dims, trailing, strict=True)):
            if is_scalable != dim.is_scalable:
                raise self.error(f"mismatching scalable flags (at source vector idx={index})")
        self.require_whole_scalable_dims(stored.shape, trailing)
