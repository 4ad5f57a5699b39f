"""Builds scf's loops and branches from Python functions."""

from collections.abc import Callable, Sequence
from typing import Any

import dialect_scf as scf
import dialect_tensor as tensor
from dialect_arith.terms import Term
from dialect_stablehlo.lowering.tensors import Size, index, is_number, mixed, sizes, sliced, window
from dialecta.ir import InsertionPoint, RankedTensorType, Value

Carried = Sequence[Any]
"""Tensors, and terms for scalars."""


def _values(items: Carried) -> list[Value]:
    return [item.value if isinstance(item, Term) else item for item in items]


def _carried(values: Sequence[Value]) -> list[Any]:
    return [value if isinstance(value.type, RankedTensorType) else Term(value) for value in values]


def repeat(start: Size, stop: Size, carried: Carried, body: Callable[..., Carried], step: Size = 1) -> list[Any]:
    """A loop whose `body(counter, *carried)` returns what to carry on."""
    loop = scf.ForOp(index(start).value, index(stop).value, index(step).value, _values(carried))
    with InsertionPoint(loop.body):
        scf.YieldOp(_values(body(*_carried(list(loop.body.arguments)))))
    return _carried(list(loop.results))


def repeat_nested(ranges: Sequence[tuple[Size, Size]], carried: Carried, body: Callable[..., Carried]) -> list[Any]:
    """As `repeat`, for `body(counters, *carried)`. There is no loop for a range from 0 to 1."""

    def nest(counters: list[Size], *carried: Any) -> list[Any]:
        if len(counters) == len(ranges):
            return list(body(counters, *carried))
        start, stop = ranges[len(counters)]
        if start is stop or (is_number(start, 0) and is_number(stop, 1)):
            return nest([*counters, start], *carried) if start is not stop else list(carried)
        return repeat(start, stop, carried, lambda counter, *inner: nest([*counters, counter], *inner))

    return nest([], *carried)


def only_if(conditions: Sequence[Term], unchanged: Carried, body: Callable[[], Carried]) -> list[Any]:
    """What `body` makes if all conditions hold."""
    if not conditions:
        return list(body())
    holds = conditions[0]
    for condition in conditions[1:]:
        holds &= condition
    branch = scf.IfOp(holds.value, [value.type for value in _values(unchanged)], has_else=True)
    with InsertionPoint(branch.regions[0].entry):
        scf.YieldOp(_values(body()))
    with InsertionPoint(branch.regions[1].entry):
        scf.YieldOp(_values(unchanged))
    return _carried(list(branch.results))


def map_slices(
    inputs: Sequence[Value], outputs: Sequence[Value], axes: Sequence[int], body: Callable[..., Sequence[Value]]
) -> list[Value]:
    """Calls `body` on the parts of all operands that span `axes`, in a parallel loop. It gives the outputs' parts."""
    shape = sizes(outputs[0])
    others = [axis for axis in range(len(shape)) if axis not in axes]
    if not others:
        return list(body(*inputs, *outputs))
    loop = scf.ForallOp([0] * len(others), mixed([shape[axis] for axis in others]), [1] * len(others), outputs)
    block = loop.regions[0].entry
    counters, shared = dict(zip(others, map(Term, block.arguments), strict=False)), list(block.arguments)[len(others) :]
    with InsertionPoint(block):
        offsets: list[Size] = [counters.get(axis, 0) for axis in range(len(shape))]
        extents = [[1 if at in others else size for at, size in enumerate(sizes(v))] for v in (*inputs, *outputs)]
        parts = [window(offsets, extent) for extent in extents]
        made = body(*[sliced(value, part, others) for value, part in zip([*inputs, *shared], parts, strict=True)])
        with InsertionPoint(scf.InParallelOp().body):
            for source, dest, part in zip(made, shared, parts[len(inputs) :], strict=True):
                tensor.ParallelInsertSliceOp.of_slice(source, dest, part)
    return list(loop.results)
