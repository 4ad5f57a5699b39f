"""Ops on strided, rectangular parts of tensors."""

from collections.abc import Sequence
from typing import Annotated, Self

from dialect_shaping import (
    SLICE_FORMAT,
    DestinationStyleOpInterface,
    OffsetSizeAndStrideOpInterface,
    ParallelCombiningOpInterface,
    ReifyRankedShapedTypeOpInterface,
    Slice,
    rank_reduction_mismatch,
    static_indices,
    with_shape,
)
from dialect_tensor.cast_ops import KeepsCastOperands
from dialect_tensor.dialect import Index, Ranked, TensorOp, resized_splat
from dialect_tensor.query_ops import sizes_of
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Folded, Operand, Operands, Pure, Result, TypeFrom
from dialecta.ir import DenseI64ArrayAttr, InsertionPoint, RankedTensorType, Type, Value


class SliceOp(TensorOp, OffsetSizeAndStrideOpInterface, directives=[ext.DynamicIndexList]):
    """An op on a `part` of a `whole` tensor. The part's type may leave out dimensions of size 1."""

    @property
    def whole_type(self) -> RankedTensorType:
        raise NotImplementedError

    @property
    def part_type(self) -> RankedTensorType:
        raise NotImplementedError

    @property
    def slice_ranks(self) -> tuple[int, int, int]:
        rank = self.whole_type.rank
        return rank, rank, rank

    @property
    def kept_dims(self) -> list[int]:
        """For each dimension of the part, that of the whole. Among unit dimensions, the first are left out."""
        shape, kept = self.part_type.shape, list[int]()
        for dim, size in reversed(list(enumerate(self.static_sizes))):
            if len(kept) < len(shape) and size == shape[-1 - len(kept)]:
                kept.append(dim)
        return kept[::-1]

    def part_type_for(self, sizes: Sequence[ext.Index]) -> RankedTensorType:
        """The type that the part has with other sizes, and the same dimensions left out."""
        shape = static_indices(sizes)
        return with_shape(self.part_type, [shape[dim] for dim in self.kept_dims])

    def verify_signature(self) -> None:
        expected = with_shape(self.whole_type, self.static_sizes.values)
        if mismatch := rank_reduction_mismatch(expected, self.part_type):
            problems = {
                "rank": "expected rank to be smaller or equal to the other rank. ",
                "size": f"expected type to be '{expected}' or a rank-reduced version. (size mismatch) ",
                "element type": f"expected element type to be '{expected.element_type}'",
            }
            raise self.error(problems[mismatch], prefix=False)
        self.verify_in_bounds(self.whole_type.shape)

    def is_speculatable(self) -> bool:
        return self.slice.is_known_to_fit(self.whole_type.shape)

    @property
    def is_identity(self) -> bool:
        return self.part_type is self.whole_type and self.slice.covers(self.whole_type.shape)


class ExtractSliceOp(
    SliceOp,
    ReifyRankedShapedTypeOpInterface,
    name="extract_slice",
    traits=[Pure],
    format=f"$source {SLICE_FORMAT} attr-dict `:` type($source) `to` type($result)",
):
    """A part of a tensor."""

    result: Result[Ranked]
    source: Operand[Ranked]
    offsets: Operands[Index]
    sizes: Operands[Index]
    strides: Operands[Index]
    static_offsets: Attr[DenseI64ArrayAttr]
    static_sizes: Attr[DenseI64ArrayAttr]
    static_strides: Attr[DenseI64ArrayAttr]

    @classmethod
    def of_slice(cls, source: Value, slice: Slice, type: Type | None = None) -> Self:
        """Builds the op. With no `type`, the result has the rank of the source."""
        if type is None:
            type = with_shape(RankedTensorType(source.type), static_indices(slice.sizes))
        return cls(type, source, **slice.fields())

    @property
    def whole_type(self) -> RankedTensorType:
        return self.source.type

    @property
    def part_type(self) -> RankedTensorType:
        return self.result.type

    def result_names(self) -> Sequence[str]:
        return ["extracted_slice"]

    def reify_result_shapes(self) -> Sequence[Sequence[ext.Index]]:
        sizes = self.mixed_sizes
        return [[sizes[dim] for dim in self.kept_dims]]

    def fold(self) -> Folded:
        """Folds a slice of a splat, all of a tensor, and the slice that was just inserted."""
        if (splat := resized_splat(self.source, self.result.type)) is not None:
            return splat
        if self.is_identity:
            return self.source
        insert = self.source.owner
        if isinstance(insert, InsertSliceOp) and insert.part_type is self.part_type and insert.slice == self.slice:
            return insert.source
        return None


class InsertSliceBase(
    SliceOp, format=f"$source `into` $dest {SLICE_FORMAT} attr-dict `:` type($source) `into` type($dest)"
):
    """An op that puts `source` in the place of a part of `dest`."""

    source: Operand[Ranked]
    dest: Operand[Ranked]
    offsets: Operands[Index]
    sizes: Operands[Index]
    strides: Operands[Index]
    static_offsets: Attr[DenseI64ArrayAttr]
    static_sizes: Attr[DenseI64ArrayAttr]
    static_strides: Attr[DenseI64ArrayAttr]

    @classmethod
    def of_slice(cls, source: Value, dest: Value, slice: Slice) -> Self:
        """Builds the op."""
        return cls(source, dest, **slice.fields())

    @property
    def point_for_operands(self) -> InsertionPoint:
        """Where to build what the op is to use. The parent of a parallel insertion can hold nothing else."""
        return InsertionPoint(self if self.results else self.block.owner)

    @property
    def whole_type(self) -> RankedTensorType:
        return self.dest.type

    @property
    def part_type(self) -> RankedTensorType:
        return self.source.type


_Updated = Annotated[Ranked, TypeFrom("dest", lambda type: type, "expected result type to match dest type")]


class InsertSliceOp(
    InsertSliceBase,
    KeepsCastOperands,
    DestinationStyleOpInterface,
    ReifyRankedShapedTypeOpInterface,
    name="insert_slice",
    traits=[Pure],
):
    """A tensor with a part replaced."""

    result: Result[_Updated] = ext.result(infer_type=True)

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def result_names(self) -> Sequence[str]:
        return ["inserted_slice"]

    def reify_result_shapes(self) -> Sequence[Sequence[ext.Index]]:
        return [sizes_of(self.dest)]

    def fold(self) -> Folded:
        """Folds an insertion of everything, of nothing, or of what is there; and skips one that this overwrites."""
        if self.is_identity:
            return self.source
        earlier, extract, slice = self.dest.owner, self.source.owner, self.slice
        if isinstance(earlier, InsertSliceOp) and earlier.part_type is self.part_type and earlier.slice == slice:
            self.dest = earlier.dest
            return True
        if isinstance(extract, ExtractSliceOp) and extract.source is self.dest and extract.slice == slice:
            return self.dest
        return self.dest if 0 in map(ext.constant_index, slice.sizes) else None


class ParallelInsertSliceOp(InsertSliceBase, ParallelCombiningOpInterface, name="parallel_insert_slice"):
    """Writes one iteration's part of a tensor that the iterations of a parallel loop share."""

    def build_update(self, destination: Value) -> Value:
        return InsertSliceOp.of_slice(self.source, destination, self.slice).result

    @property
    def updated_destinations(self) -> Sequence[Value]:
        return [self.dest]

    def verify_invariants(self) -> None:
        parent = self.parent
        if parent is None or parent.name != "scf.forall.in_parallel":
            got = "no parent" if parent is None else parent.name
            raise self.error(f"expected InParallelOpInterface parent, got:{got}", prefix=False)
