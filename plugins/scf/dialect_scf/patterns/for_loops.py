"""Canonicalizations of `scf.for`."""

from dialect_scf.editing import inline_body, is_empty, last_op, replace_yield, with_result_types
from dialect_scf.loops import ForOp
from dialect_scf.patterns.tensor_casts import before_widening_cast, cast_to, retype
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import InsertionPoint, RankedTensorType, Value


@pattern
def trivial_loop(op: ForOp) -> Rewritten:
    """No iteration → the initial values; one → the body; some that only yield outer values → those"""
    count, body = op.static_trip_count, op.region.entry
    if count == 0:
        return list(op.initArgs)
    if count == 1:
        return inline_body(body, op, [op.lowerBound, *op.initArgs])
    if count is None or not is_empty(body):
        return None
    yielded = list(last_op(body).operands)
    return None if any(value.owner is body for value in yielded) else yielded


@pattern
def carry_uncast_tensor(op: ForOp) -> Rewritten:
    """for iter_args(cast(t)) → cast(for iter_args(t)), where t has the more static type"""
    for result in op.results:
        if not isinstance(result.type, RankedTensorType) or not result.has_one_use:
            continue
        index = result.result_number
        source = before_widening_cast(op.initArgs[index])
        if source is None:
            continue
        types = op.results.types
        types[index] = source.type
        loop = with_result_types(op, types)
        loop.initArgs[index] = source
        with InsertionPoint.at_block_begin(loop.body):
            retype(loop.inner_iter_args[index], source.type)
        yielded = list(last_op(loop.body).operands)
        with InsertionPoint.at_block_terminator(loop.body):
            yielded[index] = cast_to(source.type, yielded[index])
        replace_yield(loop.body, yielded)
        results: list[Value] = list(loop.results)
        results[index] = cast_to(result.type, results[index])
        return results
    return None
