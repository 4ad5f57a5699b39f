"""`top_k` in O(n log k) steps. Each line keeps its best elements in a heap, whose root is the worst of them."""

from collections.abc import Sequence
from typing import Any

import dialect_chlo as chlo
from dialect_arith.terms import Term
from dialect_stablehlo.lowering.loops import map_slices, only_if, repeat
from dialect_stablehlo.lowering.rules import Rewriter, lowered_element, lowering
from dialect_stablehlo.lowering.scalars import compare, from_index
from dialect_stablehlo.lowering.tensors import Size, empty, index, read, sizes, smaller, written
from dialect_stablehlo.shapes import element_of
from dialecta.ir import Type, Value
from dialecta.rewrite import PatternGroup

SELECTION = PatternGroup("chlo-top-k-to-scf")

Entry = Sequence[Term]
"""An element, and its position in the line."""
Heap = Sequence[Value]
"""The elements, and their positions."""


def _entry(heap: Heap, at: Size) -> Entry:
    return [read(part, [at]) for part in heap]


def _with_entry(heap: Heap, at: Size, entry: Entry) -> list[Value]:
    return [written(term, part, [at]) for term, part in zip(entry, heap, strict=True)]


def _chosen(condition: Term, first: Entry, second: Entry) -> Entry:
    return [condition.choose(*pair) for pair in zip(first, second, strict=True)]


class _Selection:
    def __init__(self, element: Type, count: int) -> None:
        self._element, self._count = element, count

    def _compare(self, direction: str, first: Entry, second: Entry) -> Term:
        """NaN is the greatest."""
        return compare(direction, self._element, first[0], second[0], is_total=True)

    def _is_worse(self, first: Entry, second: Entry) -> Term:
        """Of equal elements, the later one is."""
        return self._compare("EQ", first, second).choose(first[1] > second[1], self._compare("LT", first, second))

    def _sunk(self, heap: Heap, entry: Entry, start: Size, size: Size) -> list[Value]:
        """Puts an entry at `start` of the first `size` places, or as far below that as it belongs."""

        def descend(level: Term, at: Term, *heap: Value) -> list[Any]:
            left, right = (index(smaller(at * 2 + side, size - 1)) for side in (1, 2))
            children = _entry(heap, left), _entry(heap, right)
            takes_right = self._is_worse(children[1], children[0])
            child = _chosen(takes_right, children[1], children[0])
            sinks = (at * 2 + 1 < size) & self._is_worse(child, entry)
            below = takes_right.choose(right, left)
            return [sinks.choose(below, at), *_with_entry(heap, at, _chosen(sinks, child, entry))]

        return repeat(0, self._count.bit_length(), [index(start), *heap], descend)[1:]

    def of_line(self, line: Value, *heap: Value) -> list[Value]:
        count, position_type = self._count, element_of(heap[1])

        def in_line(at: Term) -> Entry:
            return read(line, [at]), from_index(at, position_type)

        def fill(step: Term, *heap: Value) -> list[Value]:
            at = count - 1 - step
            return self._sunk(heap, in_line(at), at, count)

        def offer(at: Term, *heap: Value) -> list[Value]:
            entry = in_line(at)
            is_better = self._compare("GT", entry, _entry(heap, 0))
            return only_if([is_better], heap, lambda: self._sunk(heap, entry, 0, count))

        def retire_worst(step: Term, *heap: Value) -> list[Value]:
            last = count - 1 - step
            worst, moved = _entry(heap, 0), _entry(heap, last)
            return _with_entry(self._sunk(heap, moved, 0, last), last, worst)

        best = repeat(count, sizes(line)[0], repeat(0, count, heap, fill), offer)
        return repeat(0, count - 1, best, retire_worst)


@lowering(SELECTION)
def top_k(op: chlo.TopKOp, new: chlo.TopKOp, rewriter: Rewriter) -> list[Value]:
    *lines, _ = sizes(new.operand)
    outputs = [empty([*lines, op.k.value], lowered_element(result)) for result in op.results]
    if not op.k.value:
        return outputs
    return map_slices([new.operand], outputs, [len(lines)], _Selection(element_of(op.operand), op.k.value).of_line)
