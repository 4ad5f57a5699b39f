"""Recognises a `while` that counts."""

from collections.abc import Callable
from typing import NamedTuple

import dialect_stablehlo as hlo
from dialect_stablehlo.shapes import bit_width, element_of
from dialecta.ir import BlockArgument, IntegerType, Value


class Counter(NamedTuple):
    """A carried integer that rises by one for as long as it is below a limit that does not change."""

    position: int
    limit: Value


def counter_of(op: hlo.WhileOp, is_one: Callable[[Value], bool]) -> Counter | None:
    """The limit may be a constant inside the condition."""
    cond, body = op.cond.entry, op.body.entry
    test = cond.terminator.operands[0].owner
    if not isinstance(test, hlo.CompareOp) or hlo.ComparisonDirectionAttr(test.comparison_direction).value != "LT":
        return None
    if any(other not in (test, cond.terminator) and not isinstance(other, hlo.ConstantOp) for other in cond):
        return None
    (counter, limit), element = test.operands, element_of(test.lhs)
    if not isinstance(counter, BlockArgument) or counter.owner is not cond or not isinstance(element, IntegerType):
        return None
    if bit_width(element) == 1 or (element.is_unsigned and bit_width(element) == 64):
        return None
    current, returned = body.arguments[counter.arg_number], body.terminator.operands
    step = returned[counter.arg_number].owner
    if not isinstance(step, hlo.AddOp) or step.lhs is not current or not is_one(step.rhs):
        return None
    if isinstance(limit, BlockArgument) and limit.owner is cond:
        if returned[limit.arg_number] is not body.arguments[limit.arg_number]:
            return None
        limit = op.operands[limit.arg_number]
    return Counter(counter.arg_number, limit)
