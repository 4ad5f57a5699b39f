"""Computes affine expressions with arith ops."""

from collections.abc import Sequence

import dialect_arith as arith
from dialect_affine.bound_maps import BoundMap, constant_of
from dialect_arith import CmpIPredicate, IntegerOverflowFlags
from dialecta.ir import (
    AffineAddExpr,
    AffineBinaryExpr,
    AffineConstantExpr,
    AffineExpr,
    AffineFloorDivExpr,
    AffineMap,
    AffineModExpr,
    AffineMulExpr,
    IndexType,
    Value,
)


def _floor_modulo(lhs: Value, rhs: Value) -> Value:
    remainder = arith.RemSIOp(lhs, rhs).result
    is_negative = arith.CmpIOp(CmpIPredicate.slt, remainder, arith.constant(lhs.type, 0))
    return arith.SelectOp(is_negative, arith.AddIOp(remainder, rhs), remainder).result


def _floor_divide(lhs: Value, rhs: Value) -> Value:
    """a < 0 ? -1 - (-1 - a) / b : a / b"""
    zero, minus_one = arith.constant(lhs.type, 0), arith.constant(lhs.type, -1)
    is_negative = arith.CmpIOp(CmpIPredicate.slt, lhs, zero)
    quotient = arith.DivSIOp(arith.SelectOp(is_negative, arith.SubIOp(minus_one, lhs), lhs), rhs)
    return arith.SelectOp(is_negative, arith.SubIOp(minus_one, quotient), quotient).result


def _ceil_divide(lhs: Value, rhs: Value) -> Value:
    """a <= 0 ? -(-a / b) : (a - 1) / b + 1"""
    zero, one = arith.constant(lhs.type, 0), arith.constant(lhs.type, 1)
    is_not_positive = arith.CmpIOp(CmpIPredicate.sle, lhs, zero)
    quotient = arith.DivSIOp(arith.SelectOp(is_not_positive, arith.SubIOp(zero, lhs), arith.SubIOp(lhs, one)), rhs)
    return arith.SelectOp(is_not_positive, arith.SubIOp(zero, quotient), arith.AddIOp(quotient, one)).result


def _combine(node: AffineBinaryExpr, lhs: Value, rhs: Value) -> Value:
    if isinstance(node, AffineAddExpr):
        return arith.AddIOp(lhs, rhs).result
    if isinstance(node, AffineMulExpr):
        return arith.MulIOp(lhs, rhs, overflowFlags=IntegerOverflowFlags.nsw).result
    if isinstance(node, AffineModExpr):
        return _floor_modulo(lhs, rhs)
    return _floor_divide(lhs, rhs) if isinstance(node, AffineFloorDivExpr) else _ceil_divide(lhs, rhs)


def expand_expr(expr: AffineExpr, dims: Sequence[Value], symbols: Sequence[Value] = ()) -> Value:
    """Builds the arith ops for `expr`. Raises `ValueError`, and builds none, if a divisor is a constant below 1."""
    for node in expr.walk():
        if isinstance(node, AffineBinaryExpr) and not isinstance(node, AffineAddExpr | AffineMulExpr):
            if (divisor := constant_of(node.rhs)) is not None and divisor <= 0:
                noun = "modulo" if isinstance(node, AffineModExpr) else "division"
                raise ValueError(f"{noun} by non-positive value is not supported")
    inputs = BoundMap(AffineMap.get(len(dims), len(symbols), [expr]), [*dims, *symbols])
    values: list[Value] = []
    pending = [(expr, False)]
    while pending:
        node, has_operands = pending.pop()
        if not isinstance(node, AffineBinaryExpr):
            value = inputs.operand_for(node)
            if value is None:
                value = arith.constant(IndexType.get(expr.context), AffineConstantExpr(node).value)
            values.append(value)
        elif has_operands:
            values[-2:] = [_combine(node, *values[-2:])]
        else:
            pending += [(node, True), (node.rhs, False), (node.lhs, False)]
    return values[0]


def expand_map(map: AffineMap, operands: Sequence[Value]) -> list[Value]:
    """`expand_expr` for each result of a map."""
    return [expand_expr(expr, operands[: map.n_dims], operands[map.n_dims :]) for expr in map.results]
