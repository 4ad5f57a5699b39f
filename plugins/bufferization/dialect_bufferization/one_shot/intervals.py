"""A growing set of intervals, in which those that overlap another are found without looking at the rest."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

Interval = tuple[Any, ...]
"""The first and the last position, and then anything."""

_START, _END = itemgetter(0), itemgetter(1)
_MOST_UNINDEXED = 6  # most sets stay this small, and scanning them is quicker than indexing them


class _Index:
    def __init__(self) -> None:
        # Latest first, since the default order of decisions then appends.
        self._negated_starts: list[int] = []
        self.intervals: list[Interval] = []
        # An interval is filed under the smallest aligned range of 2**level positions that holds it. All that are filed
        # together cross the middle of that range, so in the order of their starts or ends a scan can stop early.
        self._levels: dict[int, dict[int, tuple[list[Interval], list[Interval]]]] = {}

    def add(self, interval: Interval) -> None:
        start, end = interval[0], interval[1]
        place = bisect_right(self._negated_starts, -start)
        self._negated_starts.insert(place, -start)
        self.intervals.insert(place, interval)
        if level := (start ^ end).bit_length():
            by_start, by_end = self._levels.setdefault(level, {}).setdefault(start >> level, ([], []))
            insort(by_start, interval, key=_START)
            insort(by_end, interval, key=_END)

    def overlapping(self, start: int, end: int) -> Iterator[Interval]:
        starts = self._negated_starts
        for place in reversed(range(bisect_left(starts, -end), bisect_right(starts, -start))):
            yield self.intervals[place]
        for level, ranges in self._levels.items():
            if filed := ranges.get(start >> level):
                is_past_middle = start >> (level - 1) & 1
                for interval in reversed(filed[1]) if is_past_middle else filed[0]:
                    if not interval[0] < start <= interval[1]:
                        break
                    yield interval


class Intervals:
    """Intervals of positions, each with both of its ends."""

    __slots__ = ("_index", "_recent", "count")

    def __init__(self) -> None:
        self._index: _Index | None = None
        self._recent: list[Interval] = []
        self.count = 0

    def __iter__(self) -> Iterator[Interval]:
        return iter(self._recent if self._index is None else self._index.intervals + self._recent)

    def add(self, interval: Interval) -> None:
        self._recent.append(interval)
        self.count += 1

    def merged_with(self, other: "Intervals") -> "Intervals":
        """The larger of the two, to which the smaller has been added."""
        large, small = (self, other) if self.count >= other.count else (other, self)
        if small.count:
            large._recent += small
            large.count += small.count
        return large

    def overlapping(self, start: int, end: int) -> Iterator[Interval]:
        if len(self._recent) > _MOST_UNINDEXED:
            self._index = self._index or _Index()
            for interval in self._recent:
                self._index.add(interval)
            self._recent = []
        for interval in self._recent:
            if interval[0] <= end and start <= interval[1]:
                yield interval
        if self._index is not None:
            yield from self._index.overlapping(start, end)

    def overlaps_with(self, other: "Intervals") -> Iterator[tuple[Interval, Interval]]:
        """Each pair of one of these and one of the others that overlap. Only the smaller set is scanned."""
        if self.count <= other.count:
            return ((own, found) for own in self for found in other.overlapping(own[0], own[1]))
        return ((found, theirs) for theirs in other for found in self.overlapping(theirs[0], theirs[1]))
