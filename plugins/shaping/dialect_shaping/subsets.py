"""Ops that read or replace a part of a tensor, such as slices and vector transfers."""

from collections.abc import Sequence

from dialect_shaping.inequalities import Linear
from dialect_shaping.slices import Slice
from dialect_shaping.value_bounds import Facts, Size, are_equal
from dialecta.dialects import ext
from dialecta.ir import Value


class SubsetOpInterface(ext.OpInterface):
    """The op works on a part of the tensor that is one of its operands."""

    @property
    def container_position(self) -> int:
        """The number of that operand."""
        raise NotImplementedError

    @property
    def subset(self) -> Slice | None:
        """A block that holds all the elements that it touches. None if that is unknown."""
        raise NotImplementedError

    @property
    def container(self) -> Value:
        return self.this_op.operands[self.container_position]

    def has_same_subset(self, other: "SubsetOpInterface") -> bool:
        """Whether both are known to touch exactly the same elements, if their containers are the same."""
        own, theirs = self.subset, other.subset
        return own is not None and theirs is not None and are_same_slices(own, theirs)

    def is_disjoint_from(self, other: "SubsetOpInterface") -> bool:
        """Whether they are known to touch no element in common, if their containers are the same."""
        own, theirs = self.subset, other.subset
        return own is not None and theirs is not None and are_disjoint_slices(own, theirs)


class SubsetExtractionOpInterface(SubsetOpInterface):
    """The op's one result is the part of the container."""

    def read_back(self, written: Value) -> Value:
        """Builds what the op would give after `written` was inserted at the same subset. It may pad, for instance."""
        return written


class SubsetInsertionOpInterface(SubsetOpInterface):
    """The op gives the container with the part replaced by another operand."""

    @property
    def inserted_position(self) -> int:
        """The number of that operand."""
        return 0

    @property
    def inserted(self) -> Value:
        return self.this_op.operands[self.inserted_position]

    @property
    def has_extraction(self) -> bool:
        """Whether `build_extraction` may be called."""
        return True

    def build_extraction(self) -> Value:
        """Builds the tensor that the part holds before it is replaced."""
        raise NotImplementedError

    def extraction_inputs(self) -> Sequence[Value]:
        """The values that `build_extraction` uses."""
        return [value for position, value in enumerate(self.this_op.operands) if position != self.inserted_position]


def are_same_slices(first: Slice, second: Slice) -> bool:
    """Whether all offsets, sizes and strides are known to be equal."""
    return len(first.sizes) == len(second.sizes) and all(
        own is theirs or are_equal(own, theirs)
        for lists in zip(first, second, strict=True)
        for own, theirs in zip(*lists, strict=True)
    )


def _end(part: Slice, dimension: int, facts: Facts) -> Linear | None:
    """One past the last index, if the stride is a positive constant."""
    stride = ext.constant_index(part.strides[dimension]) or 0
    return (
        facts.of(part.offsets[dimension]) + (facts.of(part.sizes[dimension]) - 1) * stride + 1 if stride > 0 else None
    )


def _are_apart(first: Slice, second: Slice, dimension: int) -> bool:
    """Whether one is known to end before the other begins."""
    if first.offsets[dimension] is second.offsets[dimension]:
        return False
    facts = Facts()
    own, theirs = _end(first, dimension, facts), _end(second, dimension, facts)
    if own is None or theirs is None:
        return False
    return facts.is_at_most(own, second.offsets[dimension]) or facts.is_at_most(theirs, first.offsets[dimension])


def is_inside(part: Slice, container: Value) -> bool:
    """Whether the slice is known to be in bounds."""
    for dimension, (offset, size, _) in enumerate(zip(*part, strict=True)):
        facts = Facts()
        end = _end(part, dimension, facts)
        if end is None or not facts.is_at_most(end, Size(container, dimension)):
            return False
        if not facts.is_at_most(0, offset) or not facts.is_at_most(0, size):
            return False
    return True


def are_disjoint_slices(first: Slice, second: Slice) -> bool:
    """Whether, in some dimension, one is known to end before the other begins."""
    return len(first.sizes) == len(second.sizes) and any(
        _are_apart(first, second, dimension) for dimension in range(len(first.sizes))
    )
