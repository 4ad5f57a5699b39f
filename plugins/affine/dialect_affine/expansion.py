"""Computes affine expressions with arith ops."""

from collections.abc import Sequence

import dialect_arith as arith
from dialect_affine.bound_maps import constant_of, undefined_division
from dialect_arith import CmpIPredicate, IntegerOverflowFlags
from dialecta.dialects import ext
from dialecta.ir import (
    AffineAddExpr,
    AffineBinaryExpr,
    AffineCeilDivExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineFloorDivExpr,
    AffineMap,
    AffineModExpr,
    AffineMulExpr,
    Block,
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


def _may_be_least(expr: AffineExpr, value: Value) -> bool:
    """Whether `value`, which `expr` computes, may be the least integer."""
    if isinstance(expr, AffineFloorDivExpr | AffineCeilDivExpr | AffineModExpr):
        return (constant_of(expr.rhs) or 0) < 2
    lowest = ext.constant_index(value)
    loop = ext.LoopLikeOpInterface.of(value.owner.owner) if isinstance(value.owner, Block) else None
    if loop is not None:
        for counter, bounds in zip(loop.loop_induction_variables, loop.loop_bounds or (), strict=False):
            lower, upper, _ = map(ext.constant_index, bounds)
            if counter == value and lower is not None and upper is not None and lower <= upper:
                lowest = lower
    return lowest in (None, -(1 << 63))


def _ceil_divide(lhs: Value, rhs: Value, *, may_be_least: bool) -> Value:
    """a <= 0 ? -(-a / b) : (a - 1) / b + 1, as upstream has it; with no negations if they might overflow"""
    zero, one = arith.constant(lhs.type, 0), arith.constant(lhs.type, 1)

    def turned(value: Value) -> Value:
        return value if may_be_least else arith.SubIOp(zero, value).result

    is_not_positive = arith.CmpIOp(CmpIPredicate.sle, lhs, zero)
    quotient = arith.DivSIOp(arith.SelectOp(is_not_positive, turned(lhs), arith.SubIOp(lhs, one)), rhs).result
    return arith.SelectOp(is_not_positive, turned(quotient), arith.AddIOp(quotient, one)).result


def _combine(node: AffineBinaryExpr, lhs: Value, rhs: Value, flags: IntegerOverflowFlags) -> Value:
    if isinstance(node, AffineAddExpr):
        return arith.AddIOp(lhs, rhs).result
    if isinstance(node, AffineMulExpr):
        return arith.MulIOp(lhs, rhs, overflowFlags=flags).result
    if isinstance(node, AffineModExpr):
        return _floor_modulo(lhs, rhs)
    if isinstance(node, AffineFloorDivExpr):
        return _floor_divide(lhs, rhs)
    return _ceil_divide(lhs, rhs, may_be_least=_may_be_least(node.lhs, lhs))


@ext.memoized
def _steps(expr: AffineExpr) -> list[AffineExpr]:
    """Each operator after its operands, and as often as it is written."""
    steps, pending = [], [expr]
    while pending:
        steps.append(node := pending.pop())
        if isinstance(node, AffineBinaryExpr):
            pending += (node.lhs, node.rhs)
    return steps[::-1]


def require_positive_divisors(expr: AffineExpr) -> None:
    """Raises `ValueError` if a divisor is a constant below 1."""
    if (node := undefined_division(expr)) is not None:
        noun = "modulo" if isinstance(node, AffineModExpr) else "division"
        raise ValueError(f"{noun} by non-positive value is not supported")


@ext.memoized
def _flags_of_products(expr: AffineExpr) -> IntegerOverflowFlags:
    """A remainder may have become `x - (x floordiv c) * c`, which is right only if its parts wrap around."""
    multiplied = [node.lhs for node in expr.walk() if isinstance(node, AffineMulExpr)]
    has_remainder = any(isinstance(factor, AffineFloorDivExpr) for factor in multiplied)
    return IntegerOverflowFlags.none if has_remainder else IntegerOverflowFlags.nsw


def expand_expr(expr: AffineExpr, dims: Sequence[Value], symbols: Sequence[Value] = ()) -> Value:
    """Builds the arith ops for `expr`. Raises `ValueError`, and builds none, if a divisor is a constant below 1."""
    if isinstance(expr, AffineDimExpr):
        return dims[expr.position]
    require_positive_divisors(expr)
    values: list[Value] = []
    for node in _steps(expr):
        if isinstance(node, AffineBinaryExpr):
            values[-2:] = [_combine(node, values[-2], values[-1], _flags_of_products(expr))]
        elif isinstance(node, AffineConstantExpr):
            values.append(arith.ConstantOp(IndexType.get(expr.context), node.value).result)
        else:
            values.append(dims[node.position] if isinstance(node, AffineDimExpr) else symbols[node.position])  # type: ignore[attr-defined]
    return values[0]


def expand_map(map: AffineMap, operands: Sequence[Value]) -> list[Value]:
    """`expand_expr` for each result of a map."""
    dims, symbols = operands[: map.n_dims], operands[map.n_dims :]
    return [expand_expr(expr, dims, symbols) for expr in map.results]
