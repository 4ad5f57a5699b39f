"""A vector of the elements of other vectors becomes a tree of shuffles."""

from typing import NamedTuple

from dialect_vector.dialect import POISON_INDEX
from dialect_vector.element_ops import FromElementsOp, ToElementsOp
from dialect_vector.layout_ops import ShuffleOp
from dialect_vector.shapes import shape_of
from dialecta.ir import OpResult, Value
from dialecta.rewrite import PatternGroup, pattern

ELEMENTS_TO_SHUFFLES = PatternGroup("elements-to-shuffles")


class _Node(NamedTuple):
    vector: Value
    lanes: dict[int, int]
    """For each lane of the final result that the vector supplies, the lane in which it has that."""


def _merge_pairs(nodes: list[_Node]) -> list[_Node]:
    """One level of the tree. Each shuffle puts its elements at their final distances from one another."""
    offset, pairs = shape_of(nodes[0].vector.type)[0], []
    for number in range(0, len(nodes), 2):
        first, second = nodes[number], nodes[min(number + 1, len(nodes) - 1)]
        picks = {wanted: offset + lane for wanted, lane in second.lanes.items()} | first.lanes
        pairs.append((first.vector, second.vector, picks))
    length, merged = max([max(picks) - min(picks) + 1 for _, _, picks in pairs]), []
    for lhs, rhs, picks in pairs:
        start = min(picks)
        shuffle = ShuffleOp(lhs, rhs, [picks.get(start + lane, POISON_INDEX) for lane in range(length)])
        merged.append(_Node(shuffle.vector, {wanted: wanted - start for wanted in picks}))
    return merged


@pattern(group=ELEMENTS_TO_SHUFFLES)
def elements_to_shuffles(op: FromElementsOp) -> Value | None:
    """from_elements(some of to_elements(x), to_elements(y), ...) → shuffles, where x, y, ... have one type of rank 1"""
    sources: dict[Value, dict[int, int]] = {}
    for wanted, element in enumerate(op.elements):
        if not isinstance(producer := element.owner, ToElementsOp):
            return None
        sources.setdefault(producer.source, {})[wanted] = OpResult(element).result_number
    types = {source.type for source in sources}
    if op.dest.type.rank != 1 or len(types) != 1 or len(shape_of(types.pop())) != 1:
        return None
    nodes = _merge_pairs([_Node(*source) for source in sources.items()])
    while len(nodes) > 1:
        nodes = _merge_pairs(nodes)
    return nodes[0].vector
