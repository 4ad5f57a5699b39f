"""Runs one scalar op of a body on all the lanes of vectors."""

from collections.abc import Sequence

import dialect_arith as arith
from dialecta.ir import IndexType, IntegerType, Operation, Value, VectorType
from dialecta.rewrite import is_speculatable


def widen(op: Operation, operands: Sequence[Value], mask: Value | None = None) -> Sequence[Value]:
    """Builds an `Elementwise` op on these operands, which are all scalars or all vectors of one shape.

    In the lanes that `mask` turns off, an op that could trap, as a division can, gets ones.
    """
    like, types = operands[0].type, op.results.types
    if isinstance(like, VectorType):
        types = [VectorType.get(like.shape, type, scalable=like.scalable_dims) for type in types]
        if mask is not None and not is_speculatable(op):
            operands = [_harmless(operand, mask) for operand in operands]
    return Operation.create(op.OPERATION_NAME, types, operands, dict(op.attributes.items())).results


def _harmless(operand: Value, mask: Value) -> Value:
    if not isinstance(VectorType(operand.type).element_type, IntegerType | IndexType):
        return operand
    return arith.SelectOp(mask, operand, arith.ConstantOp(None, arith.scalar_or_splat(operand.type, 1))).result
