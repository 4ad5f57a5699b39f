"""Ops that ask about the shape of a tensor."""

from collections.abc import Sequence
from typing import Annotated, TypeGuard

from dialect_shaping import OffsetSizeAndStrideOpInterface, ShapedDimOpInterface, index_value
from dialect_tensor.cast_ops import fold_cast_operands
from dialect_tensor.creation_ops import GenerateOp
from dialect_tensor.dialect import AnyTensor, Index, TensorOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Folded, Operand, Pure, Result
from dialecta.ir import DYNAMIC, IntegerAttr, RankedTensorType, TensorType, Value
from dialecta.rewrite import folded

has_dims = ext.Constraint("non-0-ranked or unranked tensor", lambda type: not type.has_rank or type.rank > 0)


class RankOp(TensorOp, name="rank", traits=[Pure], format="$tensor attr-dict `:` type($tensor)"):
    """The number of dimensions of a tensor."""

    tensor: Operand[AnyTensor]
    result: Result[Index] = ext.result(infer_type=True)

    def result_names(self) -> Sequence[str]:
        return ["rank"]

    def fold(self) -> Folded:
        type = self.tensor.type
        return IntegerAttr.get(self.result.type, type.rank) if type.has_rank else None


class DimOp(
    TensorOp,
    ShapedDimOpInterface,
    name="dim",
    traits=[ext.NoMemoryEffect],
    format="attr-dict $source `,` $index `:` type($source)",
):
    """The size of one dimension of a tensor."""

    source: Operand[Annotated[TensorType, has_dims]]
    index: Operand[Index]
    result: Result[Index] = ext.result(infer_type=True)

    def result_names(self) -> Sequence[str]:
        return ["dim"]

    @property
    def known_dim(self) -> int | None:
        """The index, if it is a constant that is known to be in range."""
        dim, type = ext.constant_index(self.index), self.source.type
        return dim if dim is not None and type.has_rank and 0 <= dim < type.rank else None

    def is_speculatable(self) -> bool:
        return self.known_dim is not None

    def fold(self) -> Folded:
        """Folds to a static size, or to the size that a `generate` or an `extract_slice` was given."""
        dim, producer, type = self.known_dim, self.source.owner, self.source.type
        if dim is None:
            return None
        if type.is_static_dim(dim):
            return IntegerAttr.get(self.result.type, type.shape[dim])
        if isinstance(producer, GenerateOp):
            return index_value(producer.mixed_sizes[dim])
        if _is_extraction(producer) and len(sizes := producer.mixed_sizes) == type.rank:
            return index_value(sizes[dim])
        return fold_cast_operands(self)


def _is_extraction(op: object) -> TypeGuard[OffsetSizeAndStrideOpInterface]:
    """By name, because the slicing ops build on this one."""
    return isinstance(op, TensorOp) and op.OPERATION_NAME == "tensor.extract_slice"


def size_of(tensor: Value, dim: int) -> ext.Index:
    """A size of a ranked tensor: a number if its type has one, and otherwise a value that this builds."""
    size = RankedTensorType(tensor.type).shape[dim]
    return folded(DimOp(tensor, index_value(dim)))[0] if size == DYNAMIC else size


def sizes_of(tensor: Value) -> list[ext.Index]:
    return [size_of(tensor, dim) for dim in range(RankedTensorType(tensor.type).rank)]
