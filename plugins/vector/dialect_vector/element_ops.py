"""Ops that take vectors apart and put them together."""

from collections.abc import Sequence
from typing import Annotated, Any

from dialect_tensor import element_types
from dialect_vector.dialect import POISON_INDEX, FoldedByRules, VectorOp
from dialect_vector.shapes import (
    AnyVector,
    FixedVector,
    FlatScalableVector,
    FlatVector,
    Index,
    dims_of,
    rank_of,
    vector_or_scalar,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Pure, Result, Results, Same, TypeFrom
from dialecta.ir import DYNAMIC, DenseI64ArrayAttr, IntegerAttr, Type, VectorType


class PositionalOp(FoldedByRules, traits=[Pure], directives=[ext.DynamicIndexList]):
    """An op on the part of a vector at a position, which indexes its leading dimensions."""

    @property
    def position(self) -> list[ext.Index]:
        op: Any = self
        return ext.merge_indices(op.static_position, op.dynamic_position)

    @position.setter
    def position(self, position: Sequence[ext.Index]) -> None:
        op: Any = self
        op.static_position, op.dynamic_position = ext.split_indices(position)

    @property
    def known_position(self) -> list[int] | None:
        """The position, if it is static and selects no poison."""
        op: Any = self
        position = op.static_position.values
        return None if position and min(position) < 0 else list(position)

    def verify_position(self, type: VectorType, noun: str, hint: str = "") -> None:
        op: Any = self
        if op.static_position.values.count(DYNAMIC) != len(op.dynamic_position):
            raise self.error(
                "mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic "
                "position) -- this can only happen due to an incorrect fold/rewrite"
            )
        if len(op.static_position) > type.rank:
            raise self.error(f"expected position attribute of rank no greater than {noun} rank")
        for number, (index, size) in enumerate(zip(op.static_position, type.shape, strict=False), 1):
            if index != DYNAMIC and not POISON_INDEX <= index < size:
                raise self.error(
                    f"expected position attribute #{number} to be a non-negative integer smaller than the "
                    f"corresponding {noun} dimension{hint}"
                )


class ExtractOp(
    PositionalOp,
    name="extract",
    format="$source `` custom<DynamicIndexList>($dynamic_position, $static_position) attr-dict "
    "`:` type($result) `from` type($source)",
):
    """The element or the vector of lower rank at a position."""

    source: Operand[AnyVector]
    dynamic_position: Operands[Index]
    static_position: Attr[DenseI64ArrayAttr]
    result: Result[Type] = ext.result(infer_type=True)

    @classmethod
    def at(cls, source: ext.ValueLike, position: Sequence[ext.Index]) -> "ExtractOp":
        """Builds one from a list of numbers and values."""
        static, dynamic = ext.split_indices(position)
        return cls(source, dynamic, static)

    @property
    def has_exact_type(self) -> bool:
        """False where the result is a vector of one element in the place of a scalar, or the reverse."""
        return rank_of(self.result.type) + len(self.static_position) == self.source.type.rank

    def infer_result_types(self) -> Sequence[Type]:
        type = self.source.type
        return [vector_or_scalar(dims_of(type)[len(self.static_position) :], type.element_type)]

    def are_compatible_result_types(self, inferred: Sequence[Type], actual: Sequence[Type]) -> bool:
        """A vector of one element may stand for that element."""
        return inferred == actual or any(
            isinstance(vector, VectorType) and vector.shape == [1] and vector.element_type == scalar
            for vector, scalar in ((inferred[0], actual[0]), (actual[0], inferred[0]))
        )

    def verify_signature(self) -> None:
        self.require_same_elements("operand and result", self.source, self.result)
        if isinstance(self.result.type, VectorType) and not self.result.type.rank:
            raise self.error("expected a scalar instead of a 0-d vector as the result type")
        self.verify_position(self.source.type, "vector", " or poison (-1)")


class InsertOp(
    PositionalOp,
    name="insert",
    format="$valueToStore `,` $dest custom<DynamicIndexList>($dynamic_position, $static_position) attr-dict "
    "`:` type($valueToStore) `into` type($dest)",
):
    """A vector with the element or the vector of lower rank at a position replaced."""

    valueToStore: Operand[Type]
    dest: Operand[Annotated[AnyVector, Same("T")]]
    dynamic_position: Operands[Index]
    static_position: Attr[DenseI64ArrayAttr]
    result: Result[Annotated[AnyVector, Same("T")]] = ext.result(infer_type=True)

    @classmethod
    def at(cls, value: ext.ValueLike, dest: ext.ValueLike, position: Sequence[ext.Index]) -> "InsertOp":
        """Builds one from a list of numbers and values."""
        static, dynamic = ext.split_indices(position)
        return cls(value, dest, dynamic, static)

    @property
    def has_fitting_value(self) -> bool:
        """Whether the value has the shape of what it replaces. Upstream verifies only the rank."""
        return dims_of(self.valueToStore.type) == dims_of(self.dest.type)[len(self.static_position) :]

    def verify_signature(self) -> None:
        stored, dest, depth = self.valueToStore.type, self.dest.type, len(self.static_position)
        self.require_same_elements("source operand and result", self.valueToStore, self.result)
        if isinstance(stored, VectorType) and not stored.rank:
            raise self.error("expected a scalar instead of a 0-d vector as the source operand")
        if depth <= dest.rank and depth + rank_of(stored) != dest.rank:
            ranks = "+ source rank to match" if rank_of(stored) else "to match the"
            raise self.error(f"expected position attribute rank {ranks} dest vector rank")
        self.verify_position(dest, "dest vector")


def _elements_of(field: str) -> TypeFrom:
    return TypeFrom(field, element_types, f"shaped type '{field}' matches 'elements' element count and types")


_SourceElement = Annotated[Type, _elements_of("source")]
_DestElement = Annotated[Type, _elements_of("dest")]


class ToElementsOp(FoldedByRules, name="to_elements", traits=[Pure], format="$source attr-dict `:` type($source)"):
    """Every element of a vector, in row-major order."""

    source: Operand[AnyVector]
    elements: Results[_SourceElement] = ext.result(infer_type=True)


class FromElementsOp(FoldedByRules, name="from_elements", traits=[Pure], format="$elements attr-dict `:` type($dest)"):
    """A vector of the given elements, in row-major order."""

    dest: Result[FixedVector]
    elements: Operands[_DestElement]


def _require_aligned(op: VectorOp, position: IntegerAttr, part: VectorType, noun: str) -> None:
    if position.unsigned % part.num_elements:
        raise op.error(f"failed to verify that position is a multiple of the {noun} length.")


class ScalableInsertOp(
    VectorOp,
    name="scalable.insert",
    traits=[Pure],
    format="$valueToStore `,` $dest `[` $pos `]` attr-dict `:` type($valueToStore) `into` type($dest)",
):
    """A scalable vector with a run of its elements replaced."""

    valueToStore: Operand[FlatVector]
    dest: Operand[Annotated[FlatScalableVector, Same("T")]]
    pos: Attr[ext.I64Attr]
    result: Result[Annotated[FlatScalableVector, Same("T")]] = ext.result(infer_type=True)

    def verify_signature(self) -> None:
        self.require_same_elements("all of {valueToStore, dest}", self.valueToStore, self.dest)
        _require_aligned(self, self.pos, self.valueToStore.type, "source")


class ScalableExtractOp(
    VectorOp,
    name="scalable.extract",
    traits=[Pure],
    format="$source `[` $pos `]` attr-dict `:` type($result) `from` type($source)",
):
    """A run of the elements of a scalable vector."""

    result: Result[FlatVector]
    source: Operand[FlatScalableVector]
    pos: Attr[ext.I64Attr]

    def verify_signature(self) -> None:
        self.require_same_elements("all of {source, result}", self.source, self.result)
        _require_aligned(self, self.pos, self.result.type, "result")
