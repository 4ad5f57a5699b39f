"""Ops that repeat, reorder or reinterpret the elements of vectors."""

from collections.abc import Sequence
from typing import Annotated

from dialect_vector.dialect import POISON_INDEX, FoldedByRules, VectorOp
from dialect_vector.shapes import (
    UNIT,
    AnyVector,
    FixedVector,
    NonZeroRankVector,
    broadcast_problem,
    dims_of,
    vector_type,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Pure, Result, Same, TypeFrom
from dialecta.ir import ComplexType, DenseI64ArrayAttr, Type, Value, VectorType


class BroadcastOp(
    FoldedByRules, name="broadcast", traits=[Pure], format="$source attr-dict `:` type($source) `to` type($vector)"
):
    """Repeats a scalar or a vector along new leading dimensions, and along those of size 1."""

    vector: Result[AnyVector]
    source: Operand[Type]

    def verify_signature(self) -> None:
        self.require_same_elements("source operand and result", self.source, self.vector)
        if problem := broadcast_problem(self.source.type, self.vector.type):
            raise self.error(problem)


class ShuffleOp(FoldedByRules, name="shuffle", traits=[Pure], format="operands $mask attr-dict `:` type(operands)"):
    """Picks along the leading dimension of two vectors, which are numbered one after the other."""

    v1: Operand[FixedVector]
    v2: Operand[FixedVector]
    mask: Attr[DenseI64ArrayAttr]
    vector: Result[NonZeroRankVector] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        if not len(self.mask):
            raise ValueError("'vector.shuffle' op invalid mask length")
        return [VectorType.get([len(self.mask), *self.v1.type.shape[1:]], self.v1.type.element_type)]

    def verify_signature(self) -> None:
        self.require_same_elements("first operand v1 and result", self.v1, self.vector)
        self.require_same_elements("second operand v2 and result", self.v2, self.vector)
        first, second, result = (value.type.shape for value in (self.v1, self.v2, self.vector))
        if len(first) != len(second) or max(len(first), 1) != len(result):
            raise self.error("rank mismatch")
        if not first[1:] == second[1:] == result[1:]:
            raise self.error("dimension mismatch")
        if len(self.mask) != result[0]:
            raise self.error("mask length mismatch" if len(self.mask) else "invalid mask length")
        for number, index in enumerate(self.mask, 1):
            if not POISON_INDEX <= index < (first[0] + second[0] if first else 2):
                raise self.error(f"mask index #{number} out of range")


def _doubled(type: VectorType) -> VectorType:
    *leading, last = dims_of(type) or [UNIT]
    return vector_type([*leading, last._replace(size=last.size * 2)], type.element_type)


def _halved(type: VectorType) -> VectorType:
    *leading, last = dims_of(type)
    return vector_type([*leading, last._replace(size=max(last.size // 2, 1))], type.element_type)


_double = TypeFrom("lhs", _doubled, "type of 'result' is double the width of the inputs")
_half = TypeFrom(
    "source", _halved, "the trailing dimension of the results is half the width of source trailing dimension"
)
_same_half = TypeFrom("res1", lambda type: type, "all of {res1, res2} have same type")


class InterleaveOp(
    VectorOp, name="interleave", traits=[Pure], format="$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"
):
    """Alternates the elements of two vectors along their last dimension."""

    lhs: Operand[Annotated[AnyVector, Same("T")]]
    rhs: Operand[Annotated[AnyVector, Same("T")]]
    result: Result[Annotated[NonZeroRankVector, _double]] = ext.result(infer_type=True)


class DeinterleaveOp(
    VectorOp, name="deinterleave", traits=[Pure], format="$source attr-dict `:` type($source) `->` type($res1)"
):
    """The even and the odd elements along the last dimension."""

    source: Operand[NonZeroRankVector]
    res1: Result[Annotated[NonZeroRankVector, _half]] = ext.result(infer_type=True)
    res2: Result[Annotated[NonZeroRankVector, _same_half]] = ext.result(infer_type=True)

    def verify_signature(self) -> None:
        if self.source.type.shape[-1] % 2:
            raise self.error(
                "failed to verify that the trailing dimension of the source vector has an even number of elements"
            )


class ConversionOp(FoldedByRules, traits=[Pure], format="$source attr-dict `:` type($source) `to` type($result)"):
    """The same bits under another type."""

    result: Result[AnyVector]
    source: Operand[AnyVector]


class ShapeCastOp(ConversionOp, name="shape_cast"):
    """The same elements, in row-major order, in another shape."""

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        if source.element_type != result.element_type:
            raise self.error("has different source and result element types")
        for noun, before, after in (
            ("elements", source.num_elements, result.num_elements),
            ("scalable dims", sum(source.scalable_dims), sum(result.scalable_dims)),
        ):
            if before != after:
                raise self.error(f"has different number of {noun} at source ({before}) and result ({after})")


def bit_width(element: Type) -> int:
    """The width under the default data layout, in which an index or a pointer has 64 bits."""
    if isinstance(element, ComplexType):
        return 2 * element.element_type.width
    return getattr(element, "width", 64)


class BitCastOp(ConversionOp, name="bitcast"):
    """The same bits as other elements, which changes the size of the last dimension."""

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        if source.rank != result.rank:
            raise self.error("failed to verify that all of {source, result} have same rank")
        for dim in range(source.rank - 1):
            if source.shape[dim] != result.shape[dim]:
                raise self.error(f"dimension size mismatch at: {dim}")
        before, after = (bit_width(type.element_type) * (type.shape or [1])[-1] for type in (source, result))
        if before != after:
            parts = "minor 1-D vectors" if source.rank else "0-D vector element types"
            raise self.error(f"source/result bitwidth of the {parts} must be equal")


class TransposeOp(
    FoldedByRules,
    name="transpose",
    traits=[Pure],
    format="$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
):
    """Permutes dimensions: dimension i of the result is dimension `permutation[i]` of the operand."""

    result: Result[AnyVector]
    vector: Operand[AnyVector]
    permutation: Attr[DenseI64ArrayAttr]

    @classmethod
    def by(cls, vector: Value, permutation: Sequence[int]) -> "TransposeOp":
        """Builds one, and infers its type."""
        type, dims = VectorType(vector.type), dims_of(vector.type)
        return cls(vector_type([dims[dim] for dim in permutation], type.element_type), vector, permutation)

    def verify_signature(self) -> None:
        self.require_same_elements("operand and result", self.vector, self.result)
        source, result, seen = self.vector.type.shape, self.result.type.shape, set()
        if len(source) != len(result):
            raise self.error(f"vector result rank mismatch: {len(result)}")
        if len(self.permutation) != len(result):
            raise self.error(f"transposition length mismatch: {len(self.permutation)}")
        for size, dim in zip(result, self.permutation, strict=True):
            if not 0 <= dim < len(source):
                raise self.error(f"transposition index out of range: {dim}")
            if dim in seen:
                raise self.error(f"duplicate position index: {dim}")
            seen.add(dim)
            if size != source[dim]:
                raise self.error(f"dimension size mismatch at: {dim}")
