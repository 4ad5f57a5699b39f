"""`--stablehlo-aggressive-simplification`, and its patterns for control flow."""

import dialect_stablehlo as hlo
from dialect_stablehlo.simplification.arithmetic import ARITHMETIC, in_place_of, repeated_number
from dialect_stablehlo.simplification.movement import MOVEMENT
from dialecta.ir import Value
from dialecta.passmanager import GreedyPass
from dialecta.rewrite import GreedyRewriteConfig, GreedySimplifyRegionLevel, PatternGroup, pattern

CONTROL_FLOW = PatternGroup("stablehlo-control-flow")


@pattern(group=CONTROL_FLOW)
def member_of_tuple(op: hlo.GetTupleElementOp, operand: hlo.TupleOp) -> Value | None:
    return in_place_of(op, operand.operands[op.index.value])


@pattern(group=CONTROL_FLOW)
def known_branch(op: hlo.IfOp | hlo.CaseOp) -> list[Value] | None:
    if (known := repeated_number(op.operands[0])) is None:
        return None
    taken = int(not known if isinstance(op, hlo.IfOp) else known)
    block = op.regions[taken if 0 <= taken < len(op.regions) else -1].entry
    end = block.terminator
    if end.operands.types != op.results.types:
        return None
    results = list(end.operands)
    end.erase()
    block.inline_before(op)
    return results


@pattern(group=CONTROL_FLOW)
def carry_less(op: hlo.WhileOp) -> list[Value] | None:
    """A loop need not carry what it never changes."""
    cond, body = op.cond.entry, op.body.entry
    end, results = body.terminator, list(op.operands)
    fixed = [
        at
        for at, (start, next) in enumerate(zip(op.operands, end.operands, strict=True))
        if (next is body.arguments[at] or next is start)
        and start.type is op.results[at].type is body.arguments[at].type is cond.arguments[at].type
    ]
    if not fixed:
        return None
    kept = sorted(set(range(len(results))) - set(fixed))
    end.set_operands([end.operands[at] for at in kept])
    loop = hlo.WhileOp([op.results[at].type for at in kept], [op.operands[at] for at in kept])
    for old, new in zip(op.regions, loop.regions, strict=True):
        for at in fixed:
            old.entry.arguments[at].replace_all_uses_with(op.operands[at])
        old.entry.erase_arguments(fixed)
        old.move_blocks_to(new)
    for at, result in zip(kept, loop.results, strict=True):
        results[at] = result
    return results


SIMPLIFICATIONS = PatternGroup("stablehlo-simplifications", ARITHMETIC, MOVEMENT, CONTROL_FLOW)


class Simplify(GreedyPass, name="stablehlo-aggressive-simplification"):
    """Fold StableHLO's splats, and remove ops and carried values that change nothing"""

    groups = (SIMPLIFICATIONS,)

    def configure(self, config: GreedyRewriteConfig) -> None:
        config.use_top_down_traversal = True
        config.region_simplification_level = GreedySimplifyRegionLevel.DISABLED
