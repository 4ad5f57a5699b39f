"""Reassociations: for each dimension of a collapsed shape, the adjacent dimensions of the expanded one that make it."""

import math
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from dialect_shaping.indices import static_or_dynamic
from dialecta.dialects import ext
from dialecta.ir import DYNAMIC, ArrayAttr, Attribute, IntegerAttr

Reassociation = list[list[int]]

_group = ext.array_of(ext.scalar_attr(ext.signless(64)), "64-bit integer array attribute")
ReassociationAttr = Annotated[ArrayAttr, ext.array_of(_group, "Array of 64-bit integer array attributes")]


def reassociation_of(attribute: Attribute) -> Reassociation:
    """The groups of dimensions that the attribute holds, as lists."""
    groups: Iterable[Any] = ArrayAttr(attribute)
    return [[IntegerAttr(dimension).value for dimension in group] for group in groups]


def collapse_sizes(shape: Sequence[int], groups: Reassociation) -> list[int]:
    """The collapsed shape. A group is dynamic if it has a dynamic size, or if its product overflows."""
    sizes = [[shape[dimension] for dimension in group] for group in groups]
    return [DYNAMIC if DYNAMIC in group else static_or_dynamic(math.prod(group)) for group in sizes]


def compose_reassociations(first: Reassociation, second: Reassociation) -> Reassociation | None:
    """The one that does the work of two expansions, or of two collapses, in a row."""
    if len(first) == len(second):
        return None
    fine, coarse = (first, second) if len(first) > len(second) else (second, first)
    if coarse and sum(map(len, coarse)) != len(fine):
        return None
    return [[dimension for middle in group for dimension in fine[middle]] for group in coarse]


def infer_reassociation(first: Sequence[int], second: Sequence[int]) -> Reassociation | None:
    """The one between two shapes of different ranks. None if there is none, or if more than unit sizes are in doubt."""
    if len(first) == len(second):
        return None
    expanded, collapsed = (first, second) if len(first) > len(second) else (second, first)
    if not collapsed:
        return [] if all(size in (1, DYNAMIC) for size in expanded) else None
    forward, backward = _match_groups(expanded, collapsed), _match_groups(expanded[::-1], collapsed[::-1])
    if forward is None or backward is None:
        return None
    for group, mirrored in zip(forward, reversed(backward), strict=True):
        disputed = set(group) ^ {len(expanded) - 1 - dimension for dimension in mirrored}
        if any(expanded[dimension] != 1 for dimension in disputed):
            return None
    return forward


def _match_groups(expanded: Sequence[int], collapsed: Sequence[int]) -> Reassociation | None:
    """Gives each size the earliest dimensions that make it. A dynamic size takes those that the next one skips."""
    groups: Reassociation = []
    start = 0
    for position, size in enumerate(collapsed):
        found = _earliest_run(expanded, start, size)
        if found is None or (found.start > start and not (position and collapsed[position - 1] == DYNAMIC)):
            return None
        if groups:
            groups[-1] += range(start, found.start)
        groups.append(list(found))
        start = found.stop
    if collapsed[-1] != DYNAMIC and any(size != 1 for size in expanded[start:]):
        return None
    groups[-1] += range(start, len(expanded))
    return groups


def _earliest_run(shape: Sequence[int], start: int, size: int) -> range | None:
    for stop in range(start + 1, len(shape) + 1):
        if shape[stop - 1] == DYNAMIC:
            if size == DYNAMIC:
                return range(start, stop)
            start = stop
        elif size != DYNAMIC:
            while start < stop - 1 and math.prod(shape[start:stop]) > size:
                start += 1
            if math.prod(shape[start:stop]) == size:
                return range(start, stop)
    return None
