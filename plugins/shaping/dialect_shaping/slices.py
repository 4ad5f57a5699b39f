"""Ops that name a part of a shaped value by its offsets, sizes and strides."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from dialect_shaping.indices import fold_indices, static_indices
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC

SLICE_FORMAT = (
    "`` custom<DynamicIndexList>($offsets, $static_offsets) custom<DynamicIndexList>($sizes, $static_sizes) "
    "custom<DynamicIndexList>($strides, $static_strides)"
)
"""The three lists in an op's format, with no space before them. It needs the directive `DynamicIndexList`."""


class Slice(NamedTuple):
    offsets: list[Index]
    sizes: list[Index]
    strides: list[Index]

    @staticmethod
    def of(offsets: Iterable[Any], sizes: Iterable[Any], strides: Iterable[Any]) -> "Slice":
        """From numbers, integer attributes, values, and ops with one result."""
        return Slice(*[ext.merge_indices(*ext.split_indices(given)) for given in (offsets, sizes, strides)])

    @staticmethod
    def whole(sizes: Iterable[Index]) -> "Slice":
        listed = list(sizes)
        return Slice([0] * len(listed), listed, [1] * len(listed))

    @staticmethod
    def at(offsets: Iterable[Index], sizes: Sequence[Index] | None = None) -> "Slice":
        """With no gaps. With no `sizes`, it is one element."""
        listed = list(offsets)
        return Slice(listed, [1] * len(listed) if sizes is None else list(sizes), [1] * len(listed))

    def fields(self) -> dict[str, Any]:
        """The six keyword arguments of an op's builder."""
        fields: dict[str, Any] = {}
        for name, indices in zip(self._fields, self, strict=True):
            fields[f"static_{name}"], fields[name] = ext.split_indices(indices)
        return fields

    def folded(self) -> "Slice":
        """With numbers for the constants that an op may hold as numbers."""
        return Slice(
            fold_indices(self.offsets, non_negative=True),
            fold_indices(self.sizes, non_negative=True),
            fold_indices(self.strides),
        )

    @property
    def has_zero_offsets(self) -> bool:
        return all(ext.constant_index(offset) == 0 for offset in self.offsets)

    @property
    def has_unit_strides(self) -> bool:
        return all(ext.constant_index(stride) == 1 for stride in self.strides)

    def covers(self, shape: Sequence[int]) -> bool:
        """Whether this is all of a value of that static shape."""
        return self.has_zero_offsets and self.has_unit_strides and fold_indices(self.sizes) == list(shape)

    def is_known_to_fit(self, shape: Sequence[int]) -> bool:
        """Whether constants alone show that the slice lies inside a value of that shape."""
        for extent, offset, size, stride in zip(shape, *map(static_indices, self.folded()), strict=True):
            if DYNAMIC in (extent, offset, size, stride):
                return False
            if not (offset < extent and 0 <= offset + (size - 1) * stride < extent):
                return False
        return True

    def out_of_bounds(self, shape: Sequence[int]) -> str | None:
        """Why the numbers in the slice do not fit in `shape`, if they do not."""
        for dimension, (extent, offset, size, stride) in enumerate(
            zip(shape, *map(static_indices, self), strict=False)
        ):
            if DYNAMIC in (extent, offset):
                continue
            if offset >= extent:
                return f"offset {dimension} is out-of-bounds: {offset} >= {extent}"
            if DYNAMIC not in (size, stride) and (last := offset + (size - 1) * stride) >= extent:
                return f"slice along dimension {dimension} runs out-of-bounds: {last} >= {extent}"
        return None


class OffsetSizeAndStrideOpInterface(ext.OpInterface):
    """For an op that declares the six fields below. Inheriting from this verifies them."""

    offsets: Any
    sizes: Any
    strides: Any
    static_offsets: Any
    static_sizes: Any
    static_strides: Any

    @property
    def slice_ranks(self) -> tuple[int, int, int]:
        """How many offsets, sizes and strides the op must have."""
        raise NotImplementedError

    @property
    def mixed_offsets(self) -> list[Index]:
        return ext.merge_indices(self.static_offsets.values, self.offsets)

    @property
    def mixed_sizes(self) -> list[Index]:
        return ext.merge_indices(self.static_sizes.values, self.sizes)

    @property
    def mixed_strides(self) -> list[Index]:
        return ext.merge_indices(self.static_strides.values, self.strides)

    @property
    def slice(self) -> Slice:
        return Slice(self.mixed_offsets, self.mixed_sizes, self.mixed_strides)

    def folded_slice(self, shape: Sequence[int], *, zero_strides: bool = True) -> Slice | None:
        """The slice with numbers for constants, or None if that changes nothing.

        Offsets, sizes and strides are folded in turn, for as long as the slice stays in bounds in `shape`.
        """
        own = best = self.slice
        offsets, sizes, strides = own.folded()
        steps = [Slice(offsets, own.sizes, own.strides), Slice(offsets, sizes, own.strides)]
        if zero_strides or 0 not in strides:
            steps.append(Slice(offsets, sizes, strides))
        for step in steps:
            if step.out_of_bounds(shape):
                break
            best = step
        return None if best == own else best

    def verify_in_bounds(self, shape: Sequence[int]) -> None:
        if problem := self.slice.out_of_bounds(shape):
            raise self.this_op.error(problem, prefix=False)

    def verify_signature_interface(self) -> None:
        op, ranks = self.this_op, self.slice_ranks
        lists = {
            "offset": (self.static_offsets.values, self.offsets),
            "size": (self.static_sizes.values, self.sizes),
            "stride": (self.static_strides.values, self.strides),
        }
        for noun in ("size", "stride", "offset"):
            static, dynamic = lists[noun]
            if len(dynamic) != (expected := static.count(DYNAMIC)):
                raise op.error(
                    f"expected the number of '{noun}s' to match the number of dynamic entries in 'static_{noun}s' "
                    f"({len(dynamic)} vs {expected})",
                    prefix=False,
                )
        for first, second in (("offset", "size"), ("size", "stride")):
            left, right = len(lists[first][0]), len(lists[second][0])
            if left != right and not (first == "offset" and left == ranks[0] == 1):
                raise op.error(
                    f"expected mixed {first}s rank to match mixed {second}s rank ({left} vs {right}) "
                    "so the rank of the result type is well-formed.",
                    prefix=False,
                )
        for rank, (noun, (static, dynamic)) in zip(ranks, lists.items(), strict=True):
            ext.verify_index_list(op, noun, rank, static, dynamic)
        for noun in ("offset", "size"):
            for number in lists[noun][0]:
                if DYNAMIC < number < 0:
                    raise op.error(f"expected {noun}s to be non-negative, but got {number}", prefix=False)
