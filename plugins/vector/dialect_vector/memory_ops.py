"""Loads and stores."""

from collections.abc import Sequence
from typing import Annotated

from dialect_memref import strided_layout
from dialect_memref.dialect import Alignment
from dialect_shaping import ViewLikeOpInterface
from dialect_vector.dialect import FoldedByRules, MaskableOpInterface, VectorOp
from dialect_vector.shapes import (
    AnyVector,
    FixedMask,
    Index,
    IndexVector,
    Mask,
    NonZeroRankVector,
    Tensor,
    dims_of,
    mask_type,
    shape_of,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Constraint, EffectKind, Operand, Operands, OptionalResult, Result
from dialecta.ir import (
    BaseMemRefType,
    BoolAttr,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    Value,
    VectorType,
    element_type_or_self,
)

_memref = ext.memref_of(ext.any_type)
_container = ext.shaped_of(ext.any_type, TensorType | BaseMemRefType, "Tensor or MemRef")
_static_memref = Constraint(f"statically shaped {_memref.summary}", lambda type: type.has_static_shape)

_Read = Annotated[MemRefType, _memref, EffectKind.READ]
_Written = Annotated[MemRefType, _memref, EffectKind.WRITE]


def has_unit_last_stride(type: MemRefType) -> bool:
    layout = strided_layout(type)
    return layout is not None and layout.strides[-1:] in ([], [1])


class AccessOp(FoldedByRules):
    """The checks that loads and stores share. `noun` is what errors call the vector that is accessed."""

    def verify_whole_access(self, base: MemRefType, indices: Sequence[Value], vector: VectorType, noun: str) -> None:
        if (vector.scalable or vector.num_elements > 1) and not has_unit_last_stride(base):
            raise self.error("most minor memref dim must have unit stride")
        if base.rank < vector.rank:
            raise self.error(
                "destination memref has lower rank than the result vector"
                if noun == "result"
                else "source memref has lower rank than the vector to store"
            )
        if isinstance(base.element_type, VectorType) and base.element_type is not vector:
            raise self.error(f"base memref and {noun} vector types should match")
        if element_type_or_self(base.element_type) != vector.element_type:
            raise self.error(f"base and {noun} element type{'s' * (noun == 'result')} should match")
        self._require_indices(base, indices)

    def verify_lanes(self, base: ShapedType, indices: Sequence[Value], vector: VectorType, noun: str) -> None:
        if not base.has_rank:
            raise self.error("requires base to be a memref or ranked tensor type")
        if base.element_type != vector.element_type:
            raise self.error(f"base and {noun} element type should match")
        self._require_indices(base, indices)

    def _require_indices(self, base: ShapedType, indices: Sequence[Value]) -> None:
        if len(indices) != base.rank:
            raise self.error(f"requires {base.rank} indices")

    def require_same(self, first: Sequence[int], second: Sequence[int], subject: str, other: str) -> None:
        if first != second:
            raise self.error(f"expected {subject} to match {other}")

    def require_pass_through(self, pass_thru: Value, result: Value) -> None:
        if pass_thru.type is not result.type:
            raise self.error("expected pass_thru of same type as result type")


class LoadOp(AccessOp, name="load", format="$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)"):
    """Reads a vector from a memref."""

    result: Result[AnyVector]
    base: Operand[_Read]
    indices: Operands[Index]
    nontemporal: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    alignment: Attr[Alignment | None] = ext.attribute(default=None)

    def verify_signature(self) -> None:
        self.verify_whole_access(self.base.type, self.indices, self.result.type, "result")


class StoreOp(
    AccessOp,
    name="store",
    format="$valueToStore `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($valueToStore)",
):
    """Writes a vector to a memref."""

    valueToStore: Operand[AnyVector]
    base: Operand[_Written]
    indices: Operands[Index]
    nontemporal: Attr[BoolAttr] = ext.attribute(default=False, stored=False)
    alignment: Attr[Alignment | None] = ext.attribute(default=None)

    def verify_signature(self) -> None:
        self.verify_whole_access(self.base.type, self.indices, self.valueToStore.type, "valueToStore")


class LoadUnderMask(
    AccessOp,
    format="$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict "
    "`:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)",
):
    """Lanes that the mask leaves out come from `pass_thru`."""

    result: Result[NonZeroRankVector]
    base: Operand[_Read]
    indices: Operands[Index]
    mask: Operand[Mask]
    pass_thru: Operand[NonZeroRankVector]
    alignment: Attr[Alignment | None] = ext.attribute(default=None)


class MaskedLoadOp(LoadUnderMask, name="maskedload"):
    """Reads the lanes of a vector that a mask selects."""

    def verify_signature(self) -> None:
        self.verify_lanes(self.base.type, self.indices, self.result.type, "result")
        self.require_same(self.result.type.shape, self.mask.type.shape, "result shape", "mask shape")
        self.require_pass_through(self.pass_thru, self.result)


class ExpandLoadOp(LoadUnderMask, name="expandload"):
    """Reads consecutive elements into the lanes that a mask selects."""

    mask: Operand[FixedMask]

    def verify_signature(self) -> None:
        self.verify_lanes(self.base.type, self.indices, self.result.type, "result")
        self.require_same(self.result.type.shape[:1], self.mask.type.shape[:1], "result dim", "mask dim")
        self.require_pass_through(self.pass_thru, self.result)


class StoreUnderMask(
    AccessOp,
    format="$base `[` $indices `]` `,` $mask `,` $valueToStore attr-dict "
    "`:` type($base) `,` type($mask) `,` type($valueToStore)",
):
    """Lanes that the mask leaves out are not written."""

    base: Operand[_Written]
    indices: Operands[Index]
    mask: Operand[Mask]
    valueToStore: Operand[NonZeroRankVector]
    alignment: Attr[Alignment | None] = ext.attribute(default=None)


class MaskedStoreOp(StoreUnderMask, name="maskedstore"):
    """Writes the lanes of a vector that a mask selects."""

    def verify_signature(self) -> None:
        self.verify_lanes(self.base.type, self.indices, self.valueToStore.type, "valueToStore")
        self.require_same(self.valueToStore.type.shape, self.mask.type.shape, "valueToStore shape", "mask shape")


class CompressStoreOp(StoreUnderMask, name="compressstore"):
    """Writes the lanes that a mask selects to consecutive elements."""

    mask: Operand[FixedMask]

    def verify_signature(self) -> None:
        self.verify_lanes(self.base.type, self.indices, self.valueToStore.type, "valueToStore")
        self.require_same(self.valueToStore.type.shape[:1], self.mask.type.shape[:1], "valueToStore dim", "mask dim")


class GatherOp(
    AccessOp,
    MaskableOpInterface,
    name="gather",
    format="$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict "
    "`:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)",
):
    """Reads each lane that a mask selects from an index of its own."""

    result: Result[NonZeroRankVector]
    base: Operand[Annotated[ShapedType, _container, EffectKind.READ]]
    offsets: Operands[Index]
    indices: Operand[IndexVector]
    mask: Operand[Mask]
    pass_thru: Operand[NonZeroRankVector]
    alignment: Attr[Alignment | None] = ext.attribute(default=None)

    def expected_mask_type(self) -> VectorType:
        return mask_type(dims_of(self.indices.type), self.indices.type)

    def verify_signature(self) -> None:
        self.verify_lanes(self.base.type, self.offsets, self.result.type, "result")
        self.require_same(self.result.type.shape, self.indices.type.shape, "result dim", "indices dim")
        self.require_same(self.result.type.shape, self.mask.type.shape, "result dim", "mask dim")
        self.require_pass_through(self.pass_thru, self.result)


class ScatterOp(
    AccessOp,
    name="scatter",
    format="$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $valueToStore attr-dict "
    "`:` type($base) `,` type($indices) `,` type($mask) `,` type($valueToStore) (`->` type($result)^)?",
):
    """Writes each lane that a mask selects to an index of its own. On a tensor, it gives the new tensor."""

    result: OptionalResult[Tensor]  # type: ignore[assignment]
    base: Operand[Annotated[ShapedType, _container, EffectKind.WRITE]]
    offsets: Operands[Index]
    indices: Operand[IndexVector]
    mask: Operand[Mask]
    valueToStore: Operand[NonZeroRankVector]
    alignment: Attr[Alignment | None] = ext.attribute(default=None)

    def verify_signature(self) -> None:
        stored = self.valueToStore.type
        self.verify_lanes(self.base.type, self.offsets, stored, "valueToStore")
        self.require_same(stored.shape, self.indices.type.shape, "valueToStore dim", "indices dim")
        self.require_same(stored.shape, self.mask.type.shape, "valueToStore dim", "mask dim")


class TypeCastOp(
    VectorOp,
    ViewLikeOpInterface,
    name="type_cast",
    traits=[ext.Pure],
    format="$memref attr-dict `:` type($memref) `to` type($result)",
):
    """A view of a memref in which its trailing dimensions are those of a vector."""

    result: Result[Annotated[MemRefType, _memref]]
    memref: Operand[Annotated[MemRefType, _static_memref]]

    def verify_signature(self) -> None:
        source, result = self.memref.type, self.result.type
        if strided_layout(source) != strided_layout(MemRefType.get(source.shape, source.element_type)):
            raise self.error("expects operand to be a memref with identity layout")
        if not result.has_identity_layout:
            raise self.error("expects result to be a memref with identity layout")
        if source.memory_space != result.memory_space:
            raise self.error("expects result in same memory space")
        if _scalar_of(source) != _scalar_of(result):
            raise self.error(f"expects result and operand with same underlying scalar type: '{result}'")
        if source.shape + shape_of(source.element_type) != result.shape + shape_of(result.element_type):
            raise self.error(f"expects concatenated result and operand shapes to be equal: '{result}'")


def _scalar_of(type: MemRefType) -> Type:
    return element_type_or_self(type.element_type)
