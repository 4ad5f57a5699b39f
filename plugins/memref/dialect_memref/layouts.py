"""The types of views, worked out from the strides of what they view."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from dialect_shaping import (
    Reassociation,
    Slice,
    collapse_sizes,
    has_identity_layout,
    may_be_equal,
    static_indices,
    static_product,
    static_sum,
)
from dialecta.ir import DYNAMIC, Attribute, BaseMemRefType, MemRefType, StridedLayoutAttr


class Layout(NamedTuple):
    strides: list[int]
    offset: int


def strided_layout(type: MemRefType) -> Layout | None:
    try:
        return layout_of(type)
    except RuntimeError:
        return None


def layout_of(type: MemRefType) -> Layout:
    """For a type that is known to be strided."""
    return Layout(*type.get_strides_and_offset())


def view_type(source: BaseMemRefType, shape: Sequence[int], layout: Layout | None = None) -> MemRefType:
    """A memref of the same elements in the same memory space."""
    attribute: Attribute | None = layout and StridedLayoutAttr.get(layout.offset, layout.strides, source.context)
    return MemRefType.get(shape, source.element_type, attribute, source.memory_space)


def subview_type(source: MemRefType, slice: Slice, dropped: Collection[int] = ()) -> MemRefType:
    offsets, sizes, steps = map(static_indices, slice)
    strides, offset = layout_of(source)
    offset = static_sum([offset, *map(static_product, zip(offsets, strides, strict=True))])
    kept = [dimension for dimension in range(source.rank) if dimension not in dropped]
    scaled = [static_product((strides[dimension], steps[dimension])) for dimension in kept]
    return view_type(source, [sizes[dimension] for dimension in kept], Layout(scaled, offset))


def dropped_dimensions(full: MemRefType, reduced: MemRefType) -> set[int] | None:
    """The unit dimensions of `full` that `reduced` lacks, told apart by their strides. None if no choice fits."""
    shape, strides, wanted = full.shape, layout_of(full).strides, strided_layout(reduced)
    if wanted is None:
        return None
    # Of equal dimensions, the first are dropped.
    remaining, dropped = list(zip(reduced.shape, wanted.strides, strict=True)), set()
    for dimension in reversed(range(full.rank)):
        if remaining and remaining[-1] == (shape[dimension], strides[dimension]):
            remaining.pop()
        elif shape[dimension] == 1:
            dropped.add(dimension)
        else:
            return None
    return None if remaining else dropped


def expanded_type(source: MemRefType, shape: Sequence[int], groups: Reassociation) -> MemRefType:
    if has_identity_layout(source):
        return view_type(source, shape)
    layout, strides = layout_of(source), [1] * len(shape)
    for group, stride in zip(groups, layout.strides, strict=True):
        for dimension in reversed(group):
            strides[dimension] = stride
            stride = static_product((stride, shape[dimension]))
    return view_type(source, shape, Layout(strides, layout.offset))


def collapsed_type(source: MemRefType, groups: Reassociation) -> MemRefType | None:
    """None if the dimensions of a group are known not to be contiguous."""
    shape = source.shape
    if has_identity_layout(source):
        return view_type(source, collapse_sizes(shape, groups))
    layout, strides = layout_of(source), []
    for group in groups:
        # The stride of a unit dimension means nothing, and a dynamic dimension may be one.
        innermost = max([dimension for dimension in group if shape[dimension] != 1], default=group[0])
        stride = layout.strides[innermost] if shape[innermost] != DYNAMIC or innermost == group[0] else DYNAMIC
        strides.append(stride)
        for dimension in reversed(group[1:]):
            stride = static_product((stride, shape[dimension]))
            if shape[dimension - 1] != 1 and not may_be_equal(stride, layout.strides[dimension - 1]):
                return None
    return view_type(source, collapse_sizes(shape, groups), Layout(strides, layout.offset))


def transposed_type(source: MemRefType, order: Sequence[int]) -> MemRefType:
    shape, (strides, offset) = source.shape, layout_of(source)
    return view_type(source, [shape[each] for each in order], Layout([strides[each] for each in order], offset))
