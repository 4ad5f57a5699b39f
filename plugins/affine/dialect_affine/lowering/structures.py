"""Lowers loops and conditions."""

import math
from collections.abc import Callable

import dialect_arith as arith
import dialect_scf as scf
from dialect_affine.conditions import AffineIfOp
from dialect_affine.loops import AffineForOp
from dialect_affine.lowering.indices import expanded, extremum
from dialect_affine.parallel import AffineParallelOp
from dialect_arith import AtomicRMWKind, CmpIPredicate
from dialect_shaping import index_value
from dialecta.ir import Block, InsertionPoint, Operation, Region, Value
from dialecta.rewrite import BeforeOp, PatternGroup, Rewritten, fold, pattern

STRUCTURE_PATTERNS = PatternGroup("lower-affine-structures")

# The op that combines two values, and its identity.
_REDUCTIONS: dict[AtomicRMWKind, tuple[Callable[[Value, Value], Operation], float]] = {
    AtomicRMWKind.addf: (arith.AddFOp, 0.0),
    AtomicRMWKind.mulf: (arith.MulFOp, 1.0),
    AtomicRMWKind.maximumf: (arith.MaximumFOp, -math.inf),
    AtomicRMWKind.minimumf: (arith.MinimumFOp, math.inf),
    AtomicRMWKind.addi: (arith.AddIOp, 0),
    AtomicRMWKind.muli: (arith.MulIOp, 1),
    AtomicRMWKind.andi: (arith.AndIOp, -1),
    AtomicRMWKind.ori: (arith.OrIOp, 0),
}


def _move_body(source: Region, target: Region) -> None:
    target.clear()
    source.move_blocks_to(target)
    for block in target:
        end = block.terminator
        with BeforeOp(end):
            scf.YieldOp(end.operands)
        end.erase()


@pattern(group=STRUCTURE_PATTERNS, benefit=2)
def fold_in_turn(op: AffineForOp | AffineIfOp | AffineParallelOp) -> Rewritten:
    """As upstream, each is folded only once the loops around it are lowered."""
    folded = fold(op)
    return None if folded is None else [item for item in folded if isinstance(item, Value)] or True


@pattern(group=STRUCTURE_PATTERNS)
def lower_for(op: AffineForOp) -> Rewritten:
    lower, upper = extremum(op, op.lower_bound, is_max=True), extremum(op, op.upper_bound, is_max=False)
    loop = scf.ForOp(lower, upper, index_value(op.step.value), op.inits)
    _move_body(op.region, loop.region)
    return loop


@pattern(group=STRUCTURE_PATTERNS)
def lower_if(op: AffineIfOp) -> Rewritten:
    bound, zero = op.bound_map, index_value(0)
    conjunction: list[Operation] = []
    for expr, is_eq in op.condition.value.constraints:
        (value,) = expanded(op, bound.with_results([expr]))
        holds = arith.CmpIOp(CmpIPredicate.eq if is_eq else CmpIPredicate.sge, value, zero)
        conjunction.append(arith.AndIOp(conjunction[-1], holds) if conjunction else holds)
    branch = scf.IfOp(conjunction[-1], op.results.types)
    _move_body(op.thenRegion, branch.thenRegion)
    _move_body(op.elseRegion, branch.elseRegion)
    return branch


@pattern(group=STRUCTURE_PATTERNS)
def lower_parallel(op: AffineParallelOp) -> Rewritten:
    if not op.step_sizes:
        raise op.error("cannot be lowered: 'scf.parallel' needs at least one induction variable", prefix=False)
    if not _REDUCTIONS.keys() >= set(op.reduction_kinds):
        raise op.error("Reduction operation type not supported", prefix=False)
    pairs = zip(op.lower_bounds, op.upper_bounds, strict=True)
    bounds = [(extremum(op, lower, is_max=True), extremum(op, upper, is_max=False)) for lower, upper in pairs]
    steps, kinds, types = [index_value(step) for step in op.step_sizes], op.reduction_kinds, op.results.types
    identities = [arith.constant(type, _REDUCTIONS[kind][1]) for kind, type in zip(kinds, types, strict=True)]
    loop = scf.ParallelOp(types, [lower for lower, _ in bounds], [upper for _, upper in bounds], steps, identities)
    end = op.body.terminator
    reduction = scf.ReduceOp(end.operands, len(kinds), loc=end.location, ip=InsertionPoint(end))  # type: ignore[misc, arg-type]
    for region, kind, type in zip(reduction.regions, kinds, types, strict=True):
        block = Block.create_at_start(region, [type, type], [end.location] * 2)
        with InsertionPoint(block):
            scf.ReduceReturnOp(_REDUCTIONS[kind][0](*block.arguments))
    end.erase()
    op.region.move_blocks_to(loop.region)
    return loop
