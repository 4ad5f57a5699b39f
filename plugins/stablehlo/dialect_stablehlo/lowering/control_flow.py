"""Branches and loops, which carry 0-d tensors as scalars."""

from collections.abc import Sequence

import dialect_arith as arith
import dialect_scf as scf
import dialect_stablehlo as hlo
import dialect_tensor as tensor
from dialect_arith.terms import Term
from dialect_stablehlo.counters import Counter, counter_of
from dialect_stablehlo.lowering.rules import Rewriter, inline, lowering
from dialect_stablehlo.lowering.scalars import as_index, from_index
from dialect_stablehlo.lowering.tensors import index, known_integer, repeated_scalar, scalar_in, splat
from dialect_stablehlo.shapes import element_of
from dialecta.ir import (
    DenseIntElementsAttr,
    InsertionPoint,
    Operation,
    OpResult,
    RankedTensorType,
    Region,
    Type,
    Value,
)
from dialecta.rewrite import PatternGroup

CONTROL_FLOW = PatternGroup("stablehlo-control-flow-to-scf")


def _carried_types(op: Operation, rewriter: Rewriter) -> list[Type]:
    types = [RankedTensorType(rewriter.convert_type(type)) for type in op.results.types]
    return [type if type.rank else type.element_type for type in types]


def _to_carried(values: Sequence[Value], types: Sequence[Type]) -> list[Value]:
    return [
        tensor.cast_to(type, value) if isinstance(type, RankedTensorType) else scalar_in(value).value
        for value, type in zip(values, types, strict=True)
    ]


def _to_tensors(values: Sequence[Value]) -> list[Value]:
    return [value if isinstance(value.type, RankedTensorType) else splat(Term(value), []) for value in values]


def _fill_branches(branch: Operation, regions: Sequence[Region], rewriter: Rewriter) -> list[Value]:
    for target, region in zip(branch.regions, regions, strict=True):
        with InsertionPoint(target.entry):
            scf.YieldOp(_to_carried(inline(region, [], rewriter), branch.results.types))
    return _to_tensors(branch.results)


@lowering(CONTROL_FLOW)
def if_(op: hlo.IfOp, new: hlo.IfOp, rewriter: Rewriter) -> list[Value]:
    branch = scf.IfOp(scalar_in(new.pred).value, _carried_types(op, rewriter), has_else=True)
    return _fill_branches(branch, op.regions, rewriter)


@lowering(CONTROL_FLOW)
def case(op: hlo.CaseOp, new: hlo.CaseOp, rewriter: Rewriter) -> list[Value]:
    *numbered, last = op.regions
    chosen, types = scalar_in(new.index), _carried_types(op, rewriter)
    if len(numbered) == 1:
        return _fill_branches(scf.IfOp(chosen.equals(0).value, types, has_else=True), op.regions, rewriter)
    switch = scf.IndexSwitchOp(types, as_index(chosen, chosen.value.type).value, range(len(numbered)))
    return _fill_branches(switch, [last, *numbered], rewriter)


def _is_one(value: Value, rewriter: Rewriter) -> bool:
    """A constant inside the loop is not lowered yet, and one outside is."""
    if isinstance(value.constant, DenseIntElementsAttr):
        return value.constant[0] == 1
    scalar = repeated_scalar(rewriter.converted(value)[0])
    return scalar is not None and known_integer(scalar) == 1


def _bound(value: Value, element: Type, rewriter: Rewriter) -> Term:
    if isinstance(value.constant, DenseIntElementsAttr):
        return index(value.constant[0])
    scalar = scalar_in(rewriter.converted(value)[0])
    known = known_integer(scalar)
    return index(known) if known is not None and known >= 0 else as_index(scalar, element)


def _counted_loop(op: hlo.WhileOp, inits: list[Value], counter: Counter, rewriter: Rewriter) -> list[Value]:
    at, element = counter.position, element_of(op.operands[counter.position])
    start, stop = (_bound(value, element, rewriter) for value in (op.operands[at], counter.limit))
    loop = scf.ForOp(start.value, stop.value, index(1).value, inits[:at] + inits[at + 1 :])

    def with_counter(count: Term, others: Sequence[Value]) -> list[Value]:
        return _to_tensors([*others[:at], from_index(count, element).value, *others[at:]])

    with InsertionPoint(loop.body):
        count, *others = loop.body.arguments
        results = inline(op.body, with_counter(Term(count), others), rewriter)
        scf.YieldOp(_to_carried(results[:at] + results[at + 1 :], loop.results.types))
    return with_counter(start.apply(arith.MaxSIOp, stop), list(loop.results))


@lowering(CONTROL_FLOW)
def while_(op: hlo.WhileOp, new: hlo.WhileOp, rewriter: Rewriter) -> list[Value]:
    types = _carried_types(op, rewriter)
    inits = _to_carried(new.operands, types)
    if (counter := counter_of(op, lambda value: _is_one(value, rewriter))) is not None:
        if counter.limit.parent_block is op.cond.entry:
            OpResult(counter.limit).owner.move_before(op)
        return _counted_loop(op, inits, counter, rewriter)
    loop = scf.WhileOp(types, inits)
    before, after = (region.blocks.append(*types) for region in loop.regions)
    with InsertionPoint(before):
        (goes_on,) = inline(op.cond, _to_tensors(before.arguments), rewriter)
        scf.ConditionOp(scalar_in(goes_on).value, before.arguments)
    with InsertionPoint(after):
        scf.YieldOp(_to_carried(inline(op.body, _to_tensors(after.arguments), rewriter), types))
    return _to_tensors(loop.results)
