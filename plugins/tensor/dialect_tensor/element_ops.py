"""Ops that read or replace elements by their indices."""

from collections.abc import Sequence
from typing import Annotated

from dialect_shaping import DestinationStyleOpInterface, Slice, same_indices, with_shape
from dialect_tensor.creation_ops import FromElementsOp
from dialect_tensor.dialect import Index, Ranked, TensorOp, element_of, resized_splat
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Folded, Operand, Operands, Pure, Result, TypeFrom
from dialecta.ir import (
    Attribute,
    DenseElementsAttr,
    DenseI64ArrayAttr,
    FloatAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    RankedTensorType,
    SparseElementsAttr,
    Type,
    Value,
)

_Stored = Annotated[Type, element_of("dest", "scalar type matches element type of dest")]
_Updated = Annotated[Ranked, TypeFrom("dest", lambda type: type, "result type matches type of dest")]
_Extracted = Annotated[Type, element_of("tensor", "result type matches element type of tensor")]
_Coordinates = Annotated[RankedTensorType, ext.ranked_tensor_of(ext.signless_int_or_index)]


def _splat_value(tensor: Value) -> Attribute | None:
    constant = tensor.constant
    return constant.get_splat_value() if isinstance(constant, DenseElementsAttr) and constant.is_splat else None


class InsertOp(
    TensorOp,
    DestinationStyleOpInterface,
    name="insert",
    traits=[Pure],
    format="$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)",
):
    """A tensor with one element replaced."""

    scalar: Operand[_Stored]
    dest: Operand[Ranked]
    indices: Operands[Index]
    result: Result[_Updated] = ext.result(infer_type=True)

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def result_names(self) -> Sequence[str]:
        return ["inserted"]

    def is_speculatable(self) -> bool:
        return Slice.at(self.indices).is_known_to_fit(self.dest.type.shape)

    def verify_signature(self) -> None:
        if len(self.indices) != self.dest.type.rank:
            raise self.error("incorrect number of indices")

    def fold(self) -> Folded:
        """insert(c, splat(c)) → splat(c)"""
        scalar = self.scalar.constant
        return self.dest.constant if scalar is not None and scalar == _splat_value(self.dest) else None


class ExtractOp(TensorOp, name="extract", traits=[Pure], format="$tensor `[` $indices `]` attr-dict `:` type($tensor)"):
    """One element of a tensor."""

    tensor: Operand[Ranked]
    indices: Operands[Index]
    result: Result[_Extracted] = ext.result(infer_type=True)

    def result_names(self) -> Sequence[str]:
        return ["extracted"]

    def is_speculatable(self) -> bool:
        return Slice.at(self.indices).is_known_to_fit(self.tensor.type.shape)

    def verify_signature(self) -> None:
        if len(self.indices) != self.tensor.type.rank:
            raise self.error("incorrect number of indices for extract_element")

    def fold(self) -> Folded:
        """Folds to an element of a constant or a `from_elements`, or to the one just inserted at constant indices."""
        producer, constant = self.tensor.owner, self.tensor.constant
        if (splat := _splat_value(self.tensor)) is not None:
            return splat
        if isinstance(producer, InsertOp):
            is_constant = all(index.constant is not None for index in self.indices)
            return producer.scalar if is_constant and same_indices(producer.indices, self.indices) else None
        position, number = [], 0
        for index, size in zip(map(ext.constant_index, self.indices), self.tensor.type.shape, strict=True):
            if index is None or not 0 <= index < size:
                return None
            position.append(index)
            number = number * size + index
        if isinstance(producer, FromElementsOp):
            return producer.elements[number]
        if isinstance(constant, SparseElementsAttr):
            return _sparse_element(constant, position)
        return constant.element(number) if isinstance(constant, DenseElementsAttr) else None


def _sparse_element(constant: SparseElementsAttr, position: list[int]) -> Attribute | None:
    indices, rank, element = list(constant.indices), len(position), constant.type.element_type
    for row in range(len(constant.values)):
        if indices[row * rank : (row + 1) * rank] == position:
            return constant.values.element(row)
    if isinstance(element, FloatType):
        return FloatAttr.get(element, 0.0)
    return IntegerAttr.get(element, 0) if isinstance(element, IntegerType | IndexType) else None


class CoordinateOp(TensorOp, traits=[Pure]):
    """An op on the slices of a tensor whose coordinates, in some dimensions, a second tensor lists."""

    def is_speculatable(self) -> bool:
        """The coordinates may be out of bounds."""
        return False

    def verify_dims(
        self, dims: Sequence[int], whole: RankedTensorType, indices: RankedTensorType, nouns: Sequence[str]
    ) -> None:
        """`nouns` are what errors call the op, `whole` and the slices."""
        field, subject = f"{nouns[0]}_dims", nouns[1]
        if not dims:
            raise self.error(f"{field} must be non-empty")
        if len(dims) > whole.rank:
            raise self.error(f"{field} overflow {subject} rank")
        if indices.shape[-1:] != [len(dims)]:
            raise self.error(f"{field} length must match the size of last dimension of indices")
        for dim in dims:
            if not 0 <= dim < whole.rank:
                raise self.error(
                    f"{field} value must be {'non-negative' if dim < 0 else f'smaller than {subject} rank'}"
                )
        if list(dims) != sorted(set(dims)):
            raise self.error(f"{field} values must be strictly increasing")

    def verify_slices(
        self,
        dims: Sequence[int],
        whole: RankedTensorType,
        indices: RankedTensorType,
        slices: Type,
        nouns: Sequence[str],
    ) -> None:
        batch, sizes = indices.shape[:-1], list(enumerate(whole.shape))
        full = with_shape(whole, batch + [1 if dim in dims else size for dim, size in sizes])
        reduced = with_shape(whole, batch + [size for dim, size in sizes if dim not in dims])
        if slices not in (full, reduced):
            raise self.error(
                f"{nouns[2]} type mismatch: expected '{full}' or its rank-reduced variant '{reduced}' (got: '{slices}')"
            )


class GatherOp(
    CoordinateOp,
    name="gather",
    format="$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` (`unique` $unique^)? attr-dict "
    "`:` functional-type(operands, results)",
):
    """The slices of a tensor at a list of coordinates."""

    result: Result[Ranked]
    source: Operand[Ranked]
    indices: Operand[_Coordinates]
    gather_dims: Attr[DenseI64ArrayAttr]
    unique: bool = False

    def result_names(self) -> Sequence[str]:
        return ["gather"]

    def verify_signature(self) -> None:
        nouns = ("gather", "source", "result")
        self.verify_dims(self.gather_dims.values, self.source.type, self.indices.type, nouns)
        self.verify_slices(self.gather_dims.values, self.source.type, self.indices.type, self.result.type, nouns)

    def fold(self) -> Folded:
        return resized_splat(self.source, self.result.type)


class ScatterOp(
    CoordinateOp,
    name="scatter",
    format="$source `into` $dest `[` $indices `]` `scatter_dims` `(` $scatter_dims `)` (`unique` $unique^)? attr-dict "
    "`:` functional-type(operands, results)",
):
    """A tensor with its slices at a list of distinct coordinates replaced."""

    result: Result[Ranked]
    source: Operand[Ranked]
    dest: Operand[Ranked]
    indices: Operand[_Coordinates]
    scatter_dims: Attr[DenseI64ArrayAttr]
    unique: bool = False

    def result_names(self) -> Sequence[str]:
        return ["scatter"]

    def verify_signature(self) -> None:
        nouns = ("scatter", "dest", "source")
        self.verify_dims(self.scatter_dims.values, self.dest.type, self.indices.type, nouns)
        if not self.unique:
            raise self.error("requires 'unique' attribute to be set")
        self.verify_slices(self.scatter_dims.values, self.dest.type, self.indices.type, self.source.type, nouns)
