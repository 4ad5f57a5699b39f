"""Reductions, scans, and the fused multiply-add."""

from typing import Annotated

from dialect_arith import FastMathFlags, FastMathFlagsAttr
from dialect_vector.dialect import CombiningKindAttr, MaskableOpInterface, VectorOp
from dialect_vector.shapes import AnyVector, NonZeroRankVector, dims_of, mask_type, vector_or_scalar
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, OptionalOperand, Pure, Result, Same, TypeFrom
from dialecta.ir import BoolAttr, DenseI64ArrayAttr, Type, VectorType

_Floats = Annotated[VectorType, ext.vector_of(ext.any_float), Same("T")]
_Accumulator = Annotated[Type, TypeFrom("dest", lambda type: type, "dest and acc have the same type")]


class FMAOp(
    VectorOp, name="fma", traits=[Pure, ext.Elementwise], format="$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)"
):
    """lhs * rhs + acc, rounded once."""

    lhs: Operand[_Floats]
    rhs: Operand[_Floats]
    acc: Operand[_Floats]
    result: Result[_Floats] = ext.result(infer_type=True)


class ReductionOp(
    VectorOp,
    MaskableOpInterface,
    name="reduction",
    traits=[Pure],
    format="$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($vector) `into` type($dest)",
):
    """Combines the elements of a vector of rank 0 or 1 into a scalar."""

    dest: Result[Type]
    kind: Attr[CombiningKindAttr]
    vector: Operand[AnyVector]
    acc: OptionalOperand[_Accumulator] = ext.operand(default=None)
    fastmath: Attr[FastMathFlagsAttr] = ext.attribute(default=FastMathFlags.none)

    def expected_mask_type(self) -> VectorType:
        return mask_type(dims_of(self.vector.type), self.vector.type)

    def verify_signature(self) -> None:
        self.require_same_elements("source operand and result", self.vector, self.dest)
        if self.vector.type.rank > 1:
            raise self.error(f"unsupported reduction rank: {self.vector.type.rank}")
        if not (kind := CombiningKindAttr(self.kind).value).supports(self.dest.type):
            raise self.error(f"unsupported reduction type ''{self.dest.type}'' for kind '{kind}'")


class MultiDimReductionOp(
    VectorOp,
    MaskableOpInterface,
    name="multi_reduction",
    traits=[Pure],
    format="$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)",
):
    """Combines elements along some dimensions, and then with an accumulator."""

    kind: Attr[CombiningKindAttr]
    source: Operand[NonZeroRankVector]
    acc: Operand[Annotated[Type, Same("T")]]
    reduction_dims: Attr[DenseI64ArrayAttr]
    dest: Result[Annotated[Type, Same("T")]] = ext.result(infer_type=True)

    def expected_mask_type(self) -> VectorType:
        return mask_type(dims_of(self.source.type), self.source.type)

    def verify_signature(self) -> None:
        self.require_same_elements("source operand and result", self.source, self.dest)
        source, reduced = self.source.type, self.reduction_dims.values
        kept = [dim for index, dim in enumerate(dims_of(source)) if index not in reduced]
        if self.dest.type != vector_or_scalar(kept, source.element_type):
            raise self.error(f"destination type '{self.dest.type}' is incompatible with source type '{source}'")


class ScanOp(
    VectorOp,
    name="scan",
    traits=[Pure],
    format="$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
):
    """The running reduction along one dimension, and its last value."""

    kind: Attr[CombiningKindAttr]
    source: Operand[Annotated[NonZeroRankVector, Same("T")]]
    initial_value: Operand[Annotated[AnyVector, Same("U")]]
    reduction_dim: Attr[ext.I64Attr]
    inclusive: Attr[BoolAttr]
    dest: Result[Annotated[NonZeroRankVector, Same("T")]] = ext.result(infer_type=True)
    accumulated_value: Result[Annotated[AnyVector, Same("U")]] = ext.result(infer_type=True)

    def verify_signature(self) -> None:
        source, initial, dim = self.source.type, self.initial_value.type, self.reduction_dim.value
        if not 0 <= dim < source.rank:
            raise self.error(f"reduction dimension {dim} has to be less than {source.rank}")
        if initial.rank != source.rank - 1:
            raise self.error(f"initial value rank {initial.rank} has to be equal to {source.rank - 1}")
        if initial.shape != source.shape[:dim] + source.shape[dim + 1 :]:
            raise self.error("incompatible input/initial value shapes")
        if not (kind := CombiningKindAttr(self.kind).value).supports(source.element_type):
            raise self.error(f"unsupported reduction type '{source.element_type}' for kind '{kind}'")
