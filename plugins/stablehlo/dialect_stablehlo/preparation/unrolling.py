"""`--stablehlo-unroll-short-loops`"""

from typing import Any

import dialect_stablehlo as hlo
from dialect_stablehlo.counters import counter_of
from dialecta.ir import DenseIntElementsAttr, Operation, RankedTensorType, Value
from dialecta.passmanager import Pass
from dialecta.rewrite import BeforeOp

_MOST_TRIPS, _MOST_OPS = 8, 512
_FEW_ELEMENTS = 16
_FUSING = (hlo.ElementwiseOp, hlo.BroadcastInDimOp, hlo.CompareOp, hlo.ConstantOp, hlo.SelectOp)


def _integer(value: Value) -> int | None:
    return value.constant[0] if isinstance(value.constant, DenseIntElementsAttr) else None


def _will_fuse(op: Operation) -> bool:
    """Ops on a few numbers, such as one that picks the constants of a round, cost nothing either way."""
    types = [*op.operands.types, *op.results.types]
    are_few = all(
        isinstance(type, RankedTensorType) and type.has_static_shape and type.num_elements <= _FEW_ELEMENTS
        for type in types
    )
    return not op.regions and (are_few or isinstance(op, _FUSING))


def _trips_worth_unrolling(op: hlo.WhileOp) -> int | None:
    body, counter = op.body.entry, counter_of(op, lambda value: _integer(value) == 1)
    if counter is None or not op.operands.types == op.results.types == body.arguments.types:
        return None
    start, stop = _integer(op.operands[counter.position]), _integer(counter.limit)
    if start is None or stop is None or body.terminator.operands.types != op.results.types:
        return None
    ops, trips = list(body)[:-1], max(stop - start, 0)
    return trips if trips <= _MOST_TRIPS and trips * len(ops) <= _MOST_OPS and all(map(_will_fuse, ops)) else None


def _unroll(op: hlo.WhileOp, trips: int) -> None:
    body, carried = op.body.entry, list(op.operands)
    with BeforeOp(op):
        for _ in range(trips):
            mapping: dict[Any, Any] = dict(zip(body.arguments, carried, strict=True))
            for inner in list(body)[:-1]:
                inner.clone(mapping=mapping)
            carried = [mapping.get(value, value) for value in body.terminator.operands]
    op.replace_with(carried)


class UnrollShortLoops(Pass, name="stablehlo-unroll-short-loops"):
    """Unroll loops of a few element-wise trips, such as the rounds of a random generator, so that they can be fused"""

    def run(self, op: Operation) -> None:
        for loop in list(op.walk(op_class=hlo.WhileOp)):
            if (trips := _trips_worth_unrolling(loop)) is not None:
                _unroll(loop, trips)
