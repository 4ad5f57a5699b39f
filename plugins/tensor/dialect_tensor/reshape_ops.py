"""Ops that give the elements of a tensor another shape."""

from collections.abc import Sequence
from typing import Annotated

from dialect_arith import MulIOp
from dialect_shaping import (
    CollapseShapeBase,
    ExpandShapeBase,
    ReifyRankedShapedTypeOpInterface,
    ReshapeBase,
    index_value,
)
from dialect_tensor.creation_ops import FromElementsOp
from dialect_tensor.dialect import AnyTensor, Ranked, Tensor, TensorOp, resized_splat
from dialect_tensor.query_ops import DimOp, size_of
from dialecta.dialects import ext
from dialecta.dialects.ext import Folded, Operand, Pure, Result
from dialecta.ir import DYNAMIC, RankedTensorType, ShapedType, Value
from dialecta.rewrite import folded

_integers = ext.ranked_tensor_of(ext.signless_int_or_index)
_shape = ext.Constraint(
    "1D tensor of signless integer or index values", lambda type: _integers(type) and type.rank == 1
)


class ReshapeOp(
    TensorOp,
    name="reshape",
    traits=[Pure],
    format="$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
):
    """The elements of a tensor in the shape that another tensor holds."""

    result: Result[AnyTensor]
    source: Operand[AnyTensor]
    shape: Operand[Annotated[RankedTensorType, _shape]]

    def result_names(self) -> Sequence[str]:
        return ["reshape"]

    def is_speculatable(self) -> bool:
        return self.has_static_shapes()

    def verify_signature(self) -> None:
        source, result, (length,) = self.source.type, self.result.type, self.shape.type.shape
        if source.element_type != result.element_type:
            raise self.error("element types of source and destination tensor types should be the same")
        if source.has_static_shape and result.has_static_shape and source.num_elements != result.num_elements:
            raise self.error("source and destination tensor should have the same number of elements")
        if result.has_rank and length == DYNAMIC:
            raise self.error("cannot use shape operand with dynamic length to reshape to statically-ranked tensor type")
        if result.has_rank and length != result.rank:
            raise self.error("length of shape operand differs from the result's tensor rank")

    def fold(self) -> Folded:
        """Folds a reshape of a splat and one to the same shape, and skips an earlier reshape."""
        source, type, shape = self.source, self.result.type, self.shape.owner
        if (splat := resized_splat(source, type)) is not None:
            return splat
        if isinstance(earlier := source.owner, ReshapeOp):
            self.source = earlier.source
            return True
        if source.type is not type or not type.has_rank:
            return None
        is_same = type.rank <= 1 or (
            isinstance(shape, FromElementsOp) and all(map(self._is_source_size, range(type.rank), shape.elements))
        )
        return source if is_same else None

    def _is_source_size(self, dim: int, size: Value) -> bool:
        if isinstance(query := size.owner, DimOp):
            return query.source is self.source and query.known_dim == dim
        return self.source.type.is_static_dim(dim) and ext.constant_index(size) == self.source.type.shape[dim]


def _verify_types(op: ReshapeBase, expanded: ShapedType, collapsed: ShapedType) -> None:
    op.verify_groups(expanded, collapsed)
    if expanded.element_type != collapsed.element_type:
        expected = RankedTensorType.get(collapsed.shape, expanded.element_type)
        raise op.error(f"expected collapsed type to be '{expected}', but got '{collapsed}'")


class CollapseShapeOp(CollapseShapeBase, ReifyRankedShapedTypeOpInterface, dialect=Tensor, name="collapse_shape"):
    """Merges groups of adjacent dimensions."""

    result: Result[Ranked]
    src: Operand[Ranked]

    def result_names(self) -> Sequence[str]:
        return ["collapsed"]

    def reify_result_shapes(self) -> Sequence[Sequence[ext.Index]]:
        def product(group: Sequence[int]) -> Value:
            total, *rest = [index_value(size_of(self.src, dim)) for dim in group]
            for size in rest:
                total = folded(MulIOp(total, size))[0]
            return total

        pairs = zip(self.result.type.shape, self.groups, strict=True)
        return [[product(group) if size == DYNAMIC else size for size, group in pairs]]

    def verify_signature(self) -> None:
        if not all(self.groups):
            raise self.error("reassociation indices must not be empty")
        _verify_types(self, self.src.type, self.result.type)


class ExpandShapeOp(ExpandShapeBase, ReifyRankedShapedTypeOpInterface, dialect=Tensor, name="expand_shape"):
    """Splits each dimension into a group of adjacent ones."""

    result: Result[Ranked]
    src: Operand[Ranked]

    def result_names(self) -> Sequence[str]:
        return ["expanded"]

    def reify_result_shapes(self) -> Sequence[Sequence[ext.Index]]:
        pairs = zip(self.result.type.shape, self.mixed_output_shape, strict=True)
        return [[index_value(given) if size == DYNAMIC else size for size, given in pairs]]

    def is_speculatable(self) -> bool:
        return self.src.type.has_static_shape and self.result.type.has_static_shape

    def verify_signature(self) -> None:
        sizes, rank = self.static_output_shape.values, self.result.type.rank
        if len(sizes) != rank:
            raise self.error(
                f"expected number of static shape dims to be equal to the output rank ({rank}) "
                f"but found {len(sizes)} inputs instead"
            )
        if sizes.count(DYNAMIC) != len(self.output_shape):
            raise self.error(
                "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has "
                f"{sizes.count(DYNAMIC)} dynamic dims while output_shape has {len(self.output_shape)} values"
            )
        _verify_types(self, self.result.type, self.src.type)
