"""The bases of `expand_shape` and `collapse_shape`, and the rewrites that hold for tensors and memrefs alike."""

import functools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

from dialect_arith import DivSIOp, MulIOp
from dialect_shaping.indices import fold_indices, index_value
from dialect_shaping.reassociations import (
    Reassociation,
    ReassociationAttr,
    collapse_sizes,
    compose_reassociations,
    infer_reassociation,
    reassociation_of,
)
from dialect_shaping.shapes import has_identity_layout
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Index, Operand, Operands, Result
from dialecta.ir import DYNAMIC, DenseElementsAttr, DenseI64ArrayAttr, IndexType, Operation, ShapedType, Type, Value
from dialecta.rewrite import folded


class ReshapeBase(ext.Operation, traits=[ext.Pure]):
    """An op declares `result` and `src` again, with its own kind of type."""

    result: Result[ShapedType]
    src: Operand[ShapedType]
    reassociation: Attr[ReassociationAttr]

    @property
    def groups(self) -> Reassociation:
        return reassociation_of(self.reassociation)

    def verify_groups(self, expanded: ShapedType, collapsed: ShapedType) -> None:
        """Checks the reassociation against the two shapes, in the words that upstream has for tensors."""
        groups = self.groups
        if expanded.rank < collapsed.rank:
            raise self.error(
                f"expected the expanded type, '{expanded}' to have a higher (or same) rank "
                f"than the collapsed type, '{collapsed}'."
            )
        if collapsed.rank != len(groups):
            raise self.error(
                f"expected collapsed rank ({collapsed.rank}) to equal the number of reassociation maps ({len(groups)})."
            )
        rank = max([dimension + 1 for group in groups for dimension in group], default=0)
        if groups and rank != expanded.rank:
            raise self.error(
                f"expected reassociation map #0 to have size equal to the expanded rank ({expanded.rank}), "
                f"but it is  {rank}."
            )
        if not groups and any(size not in (1, DYNAMIC) for size in expanded.shape):
            raise self.error("rank 0 tensors can only be extended/collapsed with/from ones")
        start = 0
        for position, group in enumerate(groups):
            if not group or group != list(range(start, start + len(group))):
                raise self.error(f"expected reassociation map #{position} to be valid and contiguous.")
            start += len(group)
        expected = collapse_sizes(expanded.shape, groups)
        for position, (size, actual) in enumerate(zip(expected, collapsed.shape, strict=True)):
            if size != actual:
                wanted = (
                    "dynamic since one or more of the corresponding dimensions in the expanded type is dynamic"
                    if size == DYNAMIC
                    else f"static value of {size}"
                )
                raise self.error(f"expected dimension {position} of collapsed type to be {wanted}")

    def fold(self) -> ext.Folded:
        """Folds a reshape that changes nothing, one of a constant, and one that undoes another."""
        type, inner, constant = self.result.type, self.src.owner, self.src.constant
        if self.src.type is type:
            return self.src
        if isinstance(constant, DenseElementsAttr):
            return constant.reshape(type) if type.has_static_shape else None
        if not isinstance(inner, ReshapeBase) or inner.src.type is not type:
            return None
        if type.num_dynamic_dims < 2:
            return inner.src
        if self.reassociation is not inner.reassociation:
            return None
        is_determined = type.rank < self.src.type.rank or all(
            [type.shape[dimension] for dimension in group].count(DYNAMIC) < 2 for group in self.groups
        )
        return inner.src if is_determined else None


class CollapseShapeBase(ReshapeBase, format="$src $reassociation attr-dict `:` type($src) `into` type($result)"):
    """What the `collapse_shape` ops of tensors and memrefs share."""


class ExpandShapeBase(
    ReshapeBase,
    format="$src $reassociation `output_shape` custom<DynamicIndexList>($output_shape, $static_output_shape) "
    "attr-dict `:` type($src) `into` type($result)",
    directives=[ext.DynamicIndexList],
):
    """What the `expand_shape` ops of tensors and memrefs share."""

    output_shape: Operands[IndexType]
    static_output_shape: Attr[DenseI64ArrayAttr]

    @classmethod
    def of_sizes(cls, result: Type, src: Value, groups: Reassociation, sizes: Iterable[Any]) -> Self:
        """Builds the op from one list of numbers and values."""
        static, dynamic = ext.split_indices(sizes)
        return cls(result, src, groups, dynamic, static)

    @property
    def mixed_output_shape(self) -> list[Index]:
        return ext.merge_indices(self.static_output_shape.values, self.output_shape)


def infer_output_shape(
    expanded: Sequence[int], groups: Reassociation, source_size: Callable[[int], Index]
) -> list[Index] | None:
    """Builds the sizes of an expansion from those of its source. None if a group has two dynamic sizes."""
    by_group = [[expanded[dimension] for dimension in group] for group in groups]
    if any(group.count(DYNAMIC) > 1 for group in by_group):
        return None
    sizes: list[Index] = list(expanded)
    for position, (group, static) in enumerate(zip(groups, by_group, strict=True)):
        if DYNAMIC in static:
            total = index_value(source_size(position))
            others = index_value(math.prod([size for size in static if size != DYNAMIC]))
            sizes[group[static.index(DYNAMIC)]] = folded(DivSIOp(total, others))[0]
    return sizes


def _are_contiguous(inner: ReshapeBase, outer: ReshapeBase) -> bool:
    return all(has_identity_layout(value.type) for value in (inner.src, outer.src, outer.result))


def compose_reshapes(outer: ReshapeBase, inner: ReshapeBase) -> Operation | None:
    """expand(expand(x)) → expand(x), and collapse(collapse(x)) → collapse(x)"""
    groups = compose_reassociations(inner.groups, outer.groups)
    if groups is None or not _are_contiguous(inner, outer):
        return None
    if isinstance(outer, ExpandShapeBase):
        return outer.of_sizes(outer.result.type, inner.src, groups, outer.mixed_output_shape)
    return type(outer)(outer.result.type, inner.src, groups)


def compose_collapse_of_expand(
    collapse: CollapseShapeBase, expand: ExpandShapeBase, cast: Callable[[Type, Value], Operation]
) -> Operation | None:
    """collapse(expand(x)) → collapse(x), expand(x) or cast(x), where the groups of one nest in those of the other"""
    source, result = expand.src.type, collapse.result.type
    if source is result or not _are_contiguous(expand, collapse):
        return None
    fine, coarse = (expand.groups, collapse.groups) if source.rank > result.rank else (collapse.groups, expand.groups)
    ends = {group[-1]: position + 1 for position, group in enumerate(fine)}
    if any(group[-1] not in ends for group in coarse):
        return None
    bounds = [0, *[ends[group[-1]] for group in coarse]]
    groups = [list(range(bounds[position], bounds[position + 1])) for position in range(len(coarse))]
    if source.rank == result.rank:
        return cast(result, expand.src)
    if source.rank > result.rank:
        return type(collapse)(result, expand.src, groups)
    sizes = expand.mixed_output_shape
    products = [_product([sizes[dimension] for dimension in group]) for group in collapse.groups]
    return expand.of_sizes(result, expand.src, groups, products)


def _product(factors: Sequence[Index]) -> Index:
    known = fold_indices(factors)
    number = ext.to_signed(math.prod([factor for factor in known if isinstance(factor, int)]), 64)
    values = [factor for factor in known if not isinstance(factor, int)]
    if not values:
        return index_value(number) if number < 0 else number
    product = functools.reduce(lambda left, right: MulIOp(left, right).result, values)
    return product if number == 1 else MulIOp(product, index_value(number)).result


def compose_expand_of_collapse(expand: ExpandShapeBase, collapse: CollapseShapeBase) -> Operation | None:
    """expand(collapse(x)) → expand(x) or collapse(x), where each group is only split further or only merged"""
    source, result = collapse.src.type, expand.result.type
    if source.rank == result.rank or not _are_contiguous(collapse, expand):
        return None
    if source.rank > result.rank:
        groups = _regroup(source.shape, collapse.groups, result.shape, expand.groups)
        return None if groups is None else type(collapse)(result, collapse.src, groups)
    groups = _regroup(result.shape, expand.groups, source.shape, collapse.groups)
    return None if groups is None else expand.of_sizes(result, collapse.src, groups, expand.mixed_output_shape)


def _regroup(
    high: list[int], high_groups: Reassociation, low: list[int], low_groups: Reassociation
) -> Reassociation | None:
    """The reassociation between two shapes that collapse to the same one."""
    if not high_groups:
        return infer_reassociation(high, low)
    groups = []
    for high_group, low_group in zip(high_groups, low_groups, strict=True):
        many, few = [high[dimension] for dimension in high_group], [low[dimension] for dimension in low_group]
        if min(many.count(DYNAMIC), few.count(DYNAMIC)) > 1 or len(many) < len(few):
            return None
        found = [[position] for position in range(len(many))] if many == few else infer_reassociation(many, few)
        if found is None:
            return None
        groups += [[high_group[position] for position in group] for group in found]
    return groups
