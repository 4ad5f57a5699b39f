"""What the sizes of a structured op's operands must satisfy, as conditions to check while it runs."""

import functools
from collections.abc import Iterator, Sequence

from dialect_affine import folded_apply
from dialect_arith import AndIOp, CmpIOp, CmpIPredicate, ConstantOp, OrIOp
from dialect_linalg.indexing import loop_sources, loops_in
from dialect_linalg.values import sizes_of
from dialect_scf import build_loop_nest
from dialect_shaping import index_value, require_equal
from dialecta.dialects.ext import Index
from dialecta.ir import (
    AffineAddExpr,
    AffineBinaryExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineModExpr,
    IntegerType,
    Value,
)


def _directions(expr: AffineExpr) -> dict[int, bool] | None:
    """Whether the expression rises or falls with each loop in it. None if it may do both."""
    rises: dict[int, bool] = {}
    pending = [(expr, True)]
    while pending:
        node, is_rising = pending.pop()
        if isinstance(node, AffineDimExpr):
            if rises.setdefault(node.position, is_rising) != is_rising:
                return None
        elif isinstance(node, AffineAddExpr):
            pending += [(node.lhs, is_rising), (node.rhs, is_rising)]
        elif isinstance(node, AffineBinaryExpr):
            if isinstance(node, AffineModExpr) or not isinstance(node.rhs, AffineConstantExpr):
                return None
            pending.append((node.lhs, is_rising == (node.rhs.value >= 0)))
    return rises


def _is_inside(index: Index, size: Index) -> Value:
    """Read as unsigned, a negative index is past any size."""
    return CmpIOp(CmpIPredicate.ult, index_value(index), index_value(size)).result


def _check_corners(map: AffineMap, rises: dict[int, bool], loops: Sequence[Index], size: Index) -> list[Value]:
    lasts = {loop: folded_apply(AffineExpr.get_dim(0) - 1, [loops[loop]]) for loop in rises}
    conditions = []
    for is_highest in (False, True):
        index = folded_apply(map, [lasts[loop] if rises.get(loop) == is_highest else 0 for loop in range(len(loops))])
        is_known_inside = isinstance(index, int) and index >= 0 and (not is_highest or _is_below(index, size))
        if not is_known_inside:
            conditions.append(_is_inside(index, size))
    return conditions


def _is_below(index: int, size: Index) -> bool:
    return isinstance(size, int) and index < size


def _check_every_index(map: AffineMap, loops: Sequence[Index], size: Index) -> Value:
    """No bound is exact for an expression with `mod`. This takes at most as many steps as the op."""
    used = sorted(loops_in(map.results[0]))

    def check(counters: list[Value], so_far: list[Value]) -> list[Value]:
        at = dict(zip(used, counters, strict=True))
        index = folded_apply(map, [at.get(loop, 0) for loop in range(len(loops))])
        return [AndIOp(so_far[0], _is_inside(index, size)).result]

    zeros, ones = ([index_value(number)] * len(used) for number in (0, 1))
    true = ConstantOp(IntegerType.get_signless(1), 1).result
    return build_loop_nest(zeros, [index_value(loops[loop]) for loop in used], ones, [true], body=check)[1][0]


def _check_range(map: AffineMap, loops: Sequence[Index], size: Index) -> Value | None:
    """That the one result of `map` stays below `size`, or that the op has no iterations. None if that is known."""
    if any(isinstance(count, int) and count == 0 for count in loops):
        return None
    rises = _directions(map.results[0])
    conditions = [_check_every_index(map, loops, size)] if rises is None else _check_corners(map, rises, loops, size)
    if not conditions:
        return None
    holds = functools.reduce(lambda lhs, rhs: AndIOp(lhs, rhs).result, conditions)
    for count in loops:
        if not isinstance(count, int):
            holds = OrIOp(holds, CmpIOp(CmpIPredicate.eq, count, index_value(0))).result
    return holds


def size_conditions(operands: Sequence[Value], maps: Sequence[AffineMap]) -> Iterator[tuple[Value, str]]:
    """A dimension that a loop indexes directly has the loop's size, and any other holds all its indices."""
    sizes_by_value = {operand: sizes_of(operand) for operand in dict.fromkeys(operands)}
    sizes, sources = [sizes_by_value[operand] for operand in operands], loop_sources(maps)
    loops = [sizes[operand][dimension] for _, (operand, dimension) in sorted(sources.items())]
    for operand, map in enumerate(maps):
        for dimension, (expr, size) in enumerate(zip(map.results, sizes[operand], strict=True)):
            subject = f"dimension #{dimension} of operand #{operand}"
            if isinstance(expr, AffineDimExpr):
                source = "dimension #{1} of operand #{0}".format(*sources[expr.position])
                yield from require_equal(size, loops[expr.position], f"requires {subject} to have the size of {source}")
            elif (holds := _check_range(map.get_submap([dimension]), loops, size)) is not None:
                yield holds, f"requires {subject} to hold every index {expr}"
