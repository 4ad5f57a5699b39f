"""Simplifies `affine.min` and `affine.max` with what is known of the bounds of their operands."""

from collections.abc import Callable

from dialect_affine.arithmetic_ops import AffineMaxOp, Extremum
from dialect_affine.builders import folded_apply
from dialect_affine.value_bounds import sums_of
from dialect_shaping import index_value
from dialect_shaping.value_bounds import Facts
from dialecta.rewrite import BeforeOp

Assume = Callable[[Facts], None]
"""States facts that hold at the op, beyond those that its operands' definitions give."""


def deciding_results(op: Extremum, assume: Assume = lambda _: None) -> list[int]:
    """The positions of the results of the map, without those that another is known to beat or to equal."""
    facts = Facts()
    assume(facts)
    sums = [total * (-1 if isinstance(op, AffineMaxOp) else 1) for total in sums_of(op.bound_map, facts)]
    kept: list[int] = []
    for position, total in enumerate(sums):
        ranges = {rival: facts.constant_range(total - sums[rival]) for rival in kept}
        if not any(least is not None and least >= 0 for least, _ in ranges.values()):
            kept = [rival for rival, (_, most) in ranges.items() if most is None or most > 0] + [position]
    return kept


def simplify_extremum(op: Extremum, assume: Assume = lambda _: None) -> bool:
    """Replaces the op with the one result of its map that always decides, if there is one."""
    positions = deciding_results(op, assume)
    if len(positions) == 1:
        with BeforeOp(op):
            op.replace_with(index_value(folded_apply(op.map.value.get_submap(positions), list(op.operands))))
    return len(positions) == 1


def drop_beaten_results(op: Extremum) -> bool:
    """Keeps only the `deciding_results` in the op's map."""
    positions, bound = deciding_results(op), op.bound_map
    if len(positions) == bound.map.n_results:
        return False
    op.map, operands = bound.with_results([bound.map.results[at] for at in positions]).canonicalized()
    op.set_operands(operands)
    return True
