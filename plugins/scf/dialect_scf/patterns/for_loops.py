"""Canonicalizations of `scf.for`."""

from dialect_builtin.passes.inline_stack import needs_its_scope
from dialect_scf.editing import inline_body, is_empty, last_op
from dialect_scf.loops import ForOp
from dialecta.dialects.ext import Rewritten, pattern


@pattern
def trivial_loop(op: ForOp) -> Rewritten:
    """No iteration → the initial values; one → the body; some that only yield outer values → those"""
    count, body = op.static_trip_count, op.region.entry
    if count == 0:
        return list(op.initArgs)
    if count == 1 and not needs_its_scope(body):
        return inline_body(body, op, [op.lowerBound, *op.initArgs])
    if count is None or not is_empty(body):
        return None
    yielded = list(last_op(body).operands)
    return None if any(value.owner is body for value in yielded) else yielded
