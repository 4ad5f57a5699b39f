"""Views with another shape, another order of dimensions or another element type."""

from collections.abc import Sequence
from typing import Annotated

from dialect_memref.dialect import (
    NamesResult,
    Strided,
    one_dimensional,
    verify_dynamic_sizes,
    verify_same_memory_space,
)
from dialect_memref.layouts import collapsed_type, expanded_type, layout_of, transposed_type, view_type
from dialect_shaping import (
    CollapseShapeBase,
    ExpandShapeBase,
    ReifyRankedShapedTypeOpInterface,
    ReshapeBase,
    ViewLikeOpInterface,
    collapse_sizes,
    has_identity_layout,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EffectKind, Index, Operand, Operands, Result
from dialecta.ir import DYNAMIC, AffineDimExpr, AffineMapAttr, BaseMemRefType, IndexType, MemRefType


def _verify_groups(op: ReshapeBase, expanded: list[int], collapsed: list[int]) -> None:
    groups, count = op.groups, 0
    if len(groups) != len(collapsed):
        raise op.error(f"invalid number of reassociation groups: found {len(groups)}, expected {len(collapsed)}")
    for position, (group, size) in enumerate(zip(groups, collapsed, strict=True)):
        if not group or group != list(range(count, count + len(group))):
            raise op.error("reassociation indices must be contiguous")
        count += len(group)
        if count > len(expanded):
            raise op.error(f"reassociation index {len(expanded)} is out of bounds")
        (expected,) = collapse_sizes(expanded, [group])
        if (size == DYNAMIC) != (expected == DYNAMIC):
            raise op.error(f"collapsed dim ({position}) must be dynamic if and only if reassociation group is dynamic")
        if size != expected:
            raise op.error(f"collapsed dim size ({size}) must equal reassociation group size ({expected})")
    if not collapsed and any(size != 1 for size in expanded):
        raise op.error("rank 0 memrefs can only be extended/collapsed with/from ones")
    if collapsed and count != len(expanded):
        raise op.error(f"expanded rank ({len(expanded)}) inconsistent with number of reassociation indices ({count})")


class ExpandShapeOp(
    ExpandShapeBase,
    NamesResult,
    ViewLikeOpInterface,
    ReifyRankedShapedTypeOpInterface,
    name="expand_shape",
):
    """Splits each dimension into a group of adjacent ones."""

    result: Result[Strided]
    src: Operand[Strided]

    def reify_result_shapes(self) -> Sequence[Sequence[Index]]:
        return [self.mixed_output_shape]

    def verify_signature(self) -> None:
        source, result, given = self.src.type, self.result.type, self.static_output_shape.values
        if source.rank > result.rank:
            raise self.error(
                f"has source rank {source.rank} and result rank {result.rank}. "
                f"This is not an expansion ({source.rank} > {result.rank})."
            )
        _verify_groups(self, result.shape, source.shape)
        if (expected := expanded_type(source, result.shape, self.groups)) is not result:
            raise self.error(f"expected expanded type to be '{expected}' but found '{result}'")
        if len(given) != result.rank:
            raise self.error(
                f"expected number of static shape bounds to be equal to the output rank ({result.rank}) "
                f"but found {len(given)} inputs instead"
            )
        if given.count(DYNAMIC) != len(self.output_shape):
            raise self.error(
                "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has "
                f"{given.count(DYNAMIC)} dynamic dims while output_shape has {len(self.output_shape)} values"
            )
        for position, size in enumerate(result.shape):
            if size not in (DYNAMIC, given[position]):
                raise self.error(f"invalid output shape provided at pos {position}")


class CollapseShapeOp(CollapseShapeBase, NamesResult, ViewLikeOpInterface, name="collapse_shape"):
    """Merges each group of adjacent, contiguous dimensions into one."""

    result: Result[Strided]
    src: Operand[Strided]

    def verify_signature(self) -> None:
        source, result = self.src.type, self.result.type
        if source.rank < result.rank:
            raise self.error(
                f"has source rank {source.rank} and result rank {result.rank}. "
                f"This is not a collapse ({source.rank} < {result.rank})."
            )
        _verify_groups(self, source.shape, result.shape)
        expected = collapsed_type(source, self.groups)
        if expected is None:
            raise self.error("invalid source layout map or collapsing non-contiguous dims")
        if expected is not result:
            raise self.error(f"expected collapsed type to be '{expected}' but found '{result}'")


class ReshapeOp(
    NamesResult,
    ViewLikeOpInterface,
    name="reshape",
    traits=[ext.AlwaysSpeculatable],
    format="$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
):
    """A contiguous buffer, with the shape that another buffer holds."""

    result: Result[BaseMemRefType]
    source: Operand[BaseMemRefType]
    shape: Operand[Annotated[MemRefType, one_dimensional(ext.signless_int_or_index), EffectKind.READ]]

    def verify_signature(self) -> None:
        source, result, (length,) = self.source.type, self.result.type, self.shape.type.shape
        if source.element_type != result.element_type:
            raise self.error("element types of source and destination memref types should be the same")
        for noun, type in (("source", source), ("result", result)):
            if not has_identity_layout(type):
                raise self.error(f"{noun} memref type should have identity affine map")
        if result.has_rank and length == DYNAMIC:
            raise self.error("cannot use shape operand with dynamic length to reshape to statically-ranked memref type")
        if result.has_rank and length != result.rank:
            raise self.error("length of shape operand differs from the result's memref rank")


_bare_map = ext.Syntax(
    lambda parser: AffineMapAttr.get(parser.parse_affine_map()), lambda printer, map: printer.write(str(map.value))
)


class TransposeOp(
    NamesResult,
    ViewLikeOpInterface,
    name="transpose",
    traits=[ext.Pure],
    format="$in $permutation attr-dict `:` type($in) `to` type($result)",
):
    """The same elements, with the dimensions in another order."""

    result: Result[Strided]
    in_: Operand[Strided]
    permutation: Attr[Annotated[AffineMapAttr, _bare_map]]

    def verify_signature(self) -> None:
        source, result, map = self.in_.type, self.result.type, self.permutation.value
        if not map.is_permutation:
            raise self.error("expected a permutation map")
        if map.n_dims != source.rank:
            raise self.error("expected a permutation map of same rank as the input")
        expected = transposed_type(source, [AffineDimExpr(each).position for each in map.results])
        if expected is not view_type(result, result.shape, layout_of(result)):
            shown = MemRefType.get(
                expected.shape, source.element_type, AffineMapAttr.get(expected.affine_map), source.memory_space
            )
            raise self.error(
                f"result type '{result}' is not equivalent to the canonical transposed input type '{shown}'"
            )

    def fold(self) -> ext.Folded:
        """transpose(x, identity) → x, and transpose(transpose(x, p), q) → transpose(x, q ∘ p)"""
        inner, map = self.in_.owner, self.permutation.value
        if map.is_identity and self.in_.type is self.result.type:
            return self.in_
        if not isinstance(inner, TransposeOp):
            return None
        self.in_, self.permutation = inner.in_, map.compose(inner.permutation.value)
        return True


class ViewOp(
    NamesResult,
    ViewLikeOpInterface,
    name="view",
    traits=[ext.Pure],
    format="$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
):
    """The bytes of a buffer from some position on, as a contiguous memref of any element type."""

    result: Result[MemRefType]
    source: Operand[Annotated[MemRefType, one_dimensional(ext.signless(8))]]
    byte_shift: Operand[IndexType]
    sizes: Operands[IndexType]

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        for noun, type in (("base", source), ("result", result)):
            if not has_identity_layout(type):
                raise self.error(f"unsupported map for {noun} memref type '{type}'", prefix=False)
        verify_same_memory_space(self, source, result, "base memref", "view")
        verify_dynamic_sizes(self, result, len(self.sizes))

    def fold(self) -> ext.Folded:
        type = self.result.type
        is_whole = type is self.source.type and type.has_static_shape and ext.constant_index(self.byte_shift) == 0
        return self.source if is_whole else None
