"""A stable merge sort of each line, which stays inside its tensors even if the comparator is not an order."""

from typing import Any

import dialect_math as math
import dialect_stablehlo as hlo
from dialect_arith.terms import Term
from dialect_stablehlo.lowering.loops import map_slices, repeat
from dialect_stablehlo.lowering.rules import Rewriter, apply_region, lowering
from dialect_stablehlo.lowering.scalars import as_index, from_index
from dialect_stablehlo.lowering.tensors import (
    Size,
    empty,
    index,
    inserted,
    larger,
    read,
    sizes,
    sliced,
    smaller,
    window,
    written,
)
from dialect_stablehlo.shapes import element_of
from dialecta.ir import IntegerType, Value
from dialecta.rewrite import PatternGroup

SORTING = PatternGroup("stablehlo-sort-to-scf")


def _doublings(length: Size) -> Size:
    """How often 1 must be doubled to reach `length`."""
    if isinstance(length, int):
        return (length - 1).bit_length()
    word = IntegerType.get_signless(64)
    return as_index(64 - from_index(index(larger(length - 1, 0)), word).apply(math.CountLeadingZerosOp), word)


@lowering(SORTING)
def sort(op: hlo.SortOp, new: hlo.SortOp, rewriter: Rewriter) -> list[Value]:
    """Each line has a tensor of two rows. A round reads runs from one, and writes runs twice as long to the other."""
    shape, count = sizes(new.inputs[0]), len(op.inputs)
    axis = op.dimension.value % len(shape)
    length, rounds = shape[axis], _doublings(shape[axis])

    def merge_runs(round: Term, *pairs: Value) -> list[Value]:
        width, source = index(1) << round, round & 1
        target = source ^ 1

        def merge(start: Term, *pairs: Value) -> list[Value]:
            middle, end = smaller(start + width, length), smaller(start + width * 2, length)

            def take_next(at: Term, left: Term, *pairs: Value) -> list[Any]:
                right = at - left + middle
                places = smaller(right, length - 1), smaller(left, length - 1)
                heads = [[read(pair, [source, place]) for place in places] for pair in pairs]
                (is_before,) = apply_region(op.comparator, [head for both in heads for head in both], rewriter)
                takes_right = (left >= middle) | ((right < end) & is_before)
                taken = zip([takes_right.choose(*both) for both in heads], pairs, strict=True)
                return [takes_right.choose(left, left + 1), *[written(x, pair, [target, at]) for x, pair in taken]]

            return repeat(start, end, [start, *pairs], take_next)[1:]

        return repeat(0, length, pairs, merge, width * 2)

    def sort_lines(*lines: Value) -> list[Value]:
        first, last = window([0, 0], [1, length]), window([rounds % 2, 0], [1, length])
        pairs = [inserted(line, empty([2, length], element_of(line)), first) for line in lines[:count]]
        return [sliced(pair, last, [0]) for pair in repeat(0, rounds, pairs, merge_runs)]

    if isinstance(length, int) and length == 1:
        return list(new.inputs)
    return map_slices(new.inputs, [empty(shape, element_of(value)) for value in new.inputs], [axis], sort_lines)
