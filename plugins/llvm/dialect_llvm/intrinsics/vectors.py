"""Intrinsics on whole vectors, and on matrices that are stored in them by columns."""

from typing import Annotated, ClassVar

from dialect_llvm.arithmetic import Fastmath
from dialect_llvm.calls import WithParameters
from dialect_llvm.constraints import (
    SAME,
    Compatible,
    Float,
    FloatVector,
    I1Attr,
    Int,
    IntVector,
    Mask,
    Pointer,
    PointerVector,
    Vector,
    bit_width,
    lanes,
)
from dialect_llvm.intrinsics.base import CALL_FORMAT, Intrinsic
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, I32Attr, I64Attr, Operand, Operands, OptionalOperand, Result
from dialecta.ir import VectorType

_MAX_BITS = 1 << 17
_MASKED_READ = "operands attr-dict `:` functional-type(operands, results)"
_STRIDED = "$data `,` `<` `stride` `=` $stride `>` attr-dict `:`"


def _verify_addresses(op: Intrinsic, pointers: VectorType, values: VectorType, index: int) -> None:
    if lanes(pointers) != lanes(values):
        raise op.error(f"expected operand #{index} type to be '{values.with_element_type(pointers.element_type)}'")


def _verify_part(op: Intrinsic, part: VectorType, whole: VectorType, problem: str) -> None:
    if max(bit_width(part), bit_width(whole)) > _MAX_BITS:
        raise op.error("failed to verify that vectors are not bigger than 2^17 bits.")
    if part.scalable and not whole.scalable:
        raise op.error(f"failed to verify that it is not {problem} fixed-length vectors.")


class Reduction(Intrinsic, traits=[ext.Pure, ext.SameOperandsAndResultElementType]):
    res: Result[Compatible]


class IntReduction(Reduction):
    """Combines the integers of a vector."""

    in_: Operand[IntVector]


vector_reduce_add = IntReduction.member("vector_reduce_add", "vector.reduce.add")
vector_reduce_and = IntReduction.member("vector_reduce_and", "vector.reduce.and")
vector_reduce_mul = IntReduction.member("vector_reduce_mul", "vector.reduce.mul")
vector_reduce_or = IntReduction.member("vector_reduce_or", "vector.reduce.or")
vector_reduce_smax = IntReduction.member("vector_reduce_smax", "vector.reduce.smax")
vector_reduce_smin = IntReduction.member("vector_reduce_smin", "vector.reduce.smin")
vector_reduce_umax = IntReduction.member("vector_reduce_umax", "vector.reduce.umax")
vector_reduce_umin = IntReduction.member("vector_reduce_umin", "vector.reduce.umin")
vector_reduce_xor = IntReduction.member("vector_reduce_xor", "vector.reduce.xor")


class FloatReduction(Reduction, Fastmath, format=CALL_FORMAT):
    """The least or the greatest float of a vector."""

    in_: Operand[FloatVector]


vector_reduce_fmax = FloatReduction.member("vector_reduce_fmax", "vector.reduce.fmax")
vector_reduce_fmin = FloatReduction.member("vector_reduce_fmin", "vector.reduce.fmin")
vector_reduce_fmaximum = FloatReduction.member("vector_reduce_fmaximum", "vector.reduce.fmaximum")
vector_reduce_fminimum = FloatReduction.member("vector_reduce_fminimum", "vector.reduce.fminimum")


class Accumulation(Reduction, Fastmath):
    """Combines the floats of a vector, in order unless they may be reassociated."""

    start_value: Operand[Float]
    input: Operand[FloatVector]


vector_reduce_fadd = Accumulation.member("vector_reduce_fadd", "vector.reduce.fadd")
vector_reduce_fmul = Accumulation.member("vector_reduce_fmul", "vector.reduce.fmul")


class MatrixColumnMajorLoadOp(
    Intrinsic,
    name="intr.matrix.column.major.load",
    format=f"{_STRIDED} type($res) `from` type($data) `stride` type($stride)",
):
    """Reads a matrix whose columns are `stride` elements apart."""

    immediates: ClassVar = {2: "isVolatile", 3: "rows", 4: "columns"}

    res: Result[Vector]
    data: Operand[Pointer]
    stride: Operand[Int]
    isVolatile: Attr[I1Attr]
    rows: Attr[I32Attr]
    columns: Attr[I32Attr]


class MatrixColumnMajorStoreOp(
    Intrinsic,
    name="intr.matrix.column.major.store",
    format=f"$matrix `,` {_STRIDED} type($matrix) `to` type($data) `stride` type($stride)",
):
    """Writes a matrix whose columns are `stride` elements apart."""

    immediates: ClassVar = {3: "isVolatile", 4: "rows", 5: "columns"}

    matrix: Operand[Vector]
    data: Operand[Pointer]
    stride: Operand[Int]
    isVolatile: Attr[I1Attr]
    rows: Attr[I32Attr]
    columns: Attr[I32Attr]


class MatrixMultiplyOp(
    Intrinsic,
    name="intr.matrix.multiply",
    format="$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($res)",
):
    """The product of two matrices."""

    immediates: ClassVar = {2: "lhs_rows", 3: "lhs_columns", 4: "rhs_columns"}

    res: Result[Vector]
    lhs: Operand[Vector]
    rhs: Operand[Vector]
    lhs_rows: Attr[I32Attr]
    lhs_columns: Attr[I32Attr]
    rhs_columns: Attr[I32Attr]


class MatrixTransposeOp(
    Intrinsic, name="intr.matrix.transpose", format="$matrix attr-dict `:` type($matrix) `into` type($res)"
):
    """Swaps rows and columns."""

    immediates: ClassVar = {1: "rows", 2: "columns"}

    res: Result[Vector]
    matrix: Operand[Vector]
    rows: Attr[I32Attr]
    columns: Attr[I32Attr]


class GetActiveLaneMaskOp(
    Intrinsic,
    name="intr.get.active.lane.mask",
    traits=[ext.Pure],
    format="$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($res)",
):
    """Lane i is set if base + i < n."""

    res: Result[Compatible]
    base: Operand[Int]
    n: Operand[Int]


class MaskedLoadOp(Intrinsic, name="intr.masked.load", format=_MASKED_READ):
    """Reads the lanes that are set, and takes the others from `pass_thru`."""

    res: Result[Vector]
    data: Operand[Pointer]
    mask: Operand[Mask]
    pass_thru: OptionalOperand[Vector]
    alignment: Attr[I32Attr]
    nontemporal: bool = False


class MaskedStoreOp(
    Intrinsic,
    name="intr.masked.store",
    format="$value `,` $data `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($data)",
):
    """Writes the lanes that are set."""

    value: Operand[Vector]
    data: Operand[Pointer]
    mask: Operand[Mask]
    alignment: Attr[I32Attr]


class masked_gather(Intrinsic, name="intr.masked.gather", format=_MASKED_READ):
    """Reads each lane that is set from its own address."""

    res: Result[Vector]
    ptrs: Operand[PointerVector]
    mask: Operand[Mask]
    pass_thru: Operands[Vector]
    alignment: Attr[I32Attr]

    def verify_signature(self) -> None:
        _verify_addresses(self, self.ptrs.type, self.res.type, 1)


class masked_scatter(
    Intrinsic,
    name="intr.masked.scatter",
    format="$value `,` $ptrs `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($ptrs)",
):
    """Writes each lane that is set to its own address."""

    value: Operand[Vector]
    ptrs: Operand[PointerVector]
    mask: Operand[Mask]
    alignment: Attr[I32Attr]

    def verify_signature(self) -> None:
        _verify_addresses(self, self.ptrs.type, self.value.type, 2)


class masked_expandload(Intrinsic, WithParameters, name="intr.masked.expandload"):
    """Reads consecutive elements into the lanes that are set."""

    res: Result[Compatible]
    ptr: Operand[Pointer]
    mask: Operand[Mask]
    passthru: Operand[Vector]


class masked_compressstore(Intrinsic, WithParameters, name="intr.masked.compressstore"):
    """Writes the lanes that are set to consecutive elements."""

    value: Operand[Vector]
    ptr: Operand[Pointer]
    mask: Operand[Mask]


class vscale(Intrinsic, name="intr.vscale"):
    """The factor by which scalable vectors are longer than their type says."""

    res: Result[Compatible]


class StepVectorOp(Intrinsic, name="intr.stepvector", traits=[ext.Pure], format="attr-dict `:` type($res)"):
    """0, 1, 2, ..."""

    res: Result[IntVector]


class vector_insert(
    Intrinsic,
    name="intr.vector.insert",
    traits=[ext.Pure],
    format="$srcvec `,` $dstvec `[` $pos `]` attr-dict `:` type($srcvec) `into` type($res)",
):
    """A vector with some consecutive lanes replaced."""

    immediates: ClassVar = {2: "pos"}

    res: Result[Annotated[Vector, SAME]] = ext.result(infer_type=True)
    dstvec: Operand[Annotated[Vector, SAME]]
    srcvec: Operand[Vector]
    pos: Attr[I64Attr]

    def verify_signature(self) -> None:
        _verify_part(self, self.srcvec.type, self.dstvec.type, "inserting scalable into")


class vector_extract(
    Intrinsic,
    name="intr.vector.extract",
    traits=[ext.Pure],
    format="$srcvec `[` $pos `]` attr-dict `:` type($res) `from` type($srcvec)",
):
    """Some consecutive lanes of a vector."""

    immediates: ClassVar = {1: "pos"}

    res: Result[Vector]
    srcvec: Operand[Vector]
    pos: Attr[I64Attr]

    def verify_signature(self) -> None:
        _verify_part(self, self.res.type, self.srcvec.type, "extracting scalable from")


class vector_interleave2(Intrinsic, name="intr.vector.interleave2", traits=[ext.Pure]):
    """The lanes of two vectors, alternating."""

    res: Result[Vector]
    vec1: Operand[Annotated[Vector, SAME]]
    vec2: Operand[Annotated[Vector, SAME]]

    def verify_signature(self) -> None:
        half, whole = self.vec1.type, self.res.type
        if lanes(whole) != (2 * half.num_elements, half.scalable) or whole.element_type is not half.element_type:
            raise self.error("failed to verify that result has twice as many elements as 'vec1'")


class vector_deinterleave2(Intrinsic, name="intr.vector.deinterleave2", traits=[ext.Pure]):
    """The even lanes and the odd lanes, as a struct."""

    res: Result[Compatible]
    vec: Operand[Vector]
