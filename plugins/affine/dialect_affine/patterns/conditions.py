"""Canonicalizations of `affine.if`."""

from dialect_affine.conditions import AffineIfOp
from dialecta.dialects.ext import Rewritten, pattern


@pattern
def drop_empty_else(op: AffineIfOp) -> Rewritten:
    """if c { a } else { } → if c { a }"""
    block = op.else_block
    if block is None or op.results or block.first_op is not block.last_op:
        return None
    block.erase()
    op.set_operands(op.operands)  # tells the driver that the op has changed
    return True


@pattern
def inline_known_branch(op: AffineIfOp) -> Rewritten:
    """if 0 == 0 { a } else { b } → a, and if 1 == 0 { a } else { b } → b"""
    values = op.bound_map.constants
    if values not in ([0], [1]) or not op.condition.value.n_equalities:
        return None
    block = op.then_block if values == [0] else op.else_block
    if block is None:
        return []
    end = block.terminator
    block.inline_before(op)
    op.replace_with(end.operands)
    end.erase()
    return True
