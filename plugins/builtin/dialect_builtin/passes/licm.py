"""`--loop-invariant-code-motion`"""

from collections.abc import Sequence
from dataclasses import dataclass

from dialecta.dialects.ext import (
    AlwaysSpeculatable,
    IsolatedFromAbove,
    LoopLikeOpInterface,
    RecursivelySpeculatable,
    RecursiveMemoryEffects,
    RegionBranchOpInterface,
    constant_index,
)
from dialecta.ir import Operation, Region
from dialecta.passmanager import Pass
from dialecta.rewrite import Nesting, is_effect_free, is_pure


class LoopInvariantCodeMotion(Pass, name="loop-invariant-code-motion"):
    """Move pure ops out of the loops on which their operands do not depend"""

    def run(self, op: Operation) -> None:
        if not hoist_loop_invariants(op):
            self.preserve_all()


def hoist_loop_invariants(root: Operation) -> bool:
    """Does what the pass does, to the loops inside `root`. Returns whether anything has moved."""
    with Nesting() as nesting:
        hoister = _Hoister(nesting)
        for region in root.regions:
            hoister.region(region, is_loop_body=False)
    return hoister.has_moved


def hoist_out_of(loops: Sequence[Operation]) -> None:
    """Does it to these loops in turn, and to none of the others inside them.

    A loop that comes before the one around it waits for that, so that a nest takes one walk.
    """
    last_turn, waiting = {loop: turn for turn, loop in enumerate(loops)}, set[Operation]()
    for turn, loop in enumerate(loops):
        around = loop.parent_of_type(Operation)
        while around is not None and around not in last_turn:
            around = around.parent_of_type(Operation)
        waiting.add(loop)
        if loop.attached and (around is None or last_turn[around] < turn):
            with Nesting() as nesting:
                _Hoister(nesting, waiting).out_of(loop)


@dataclass(slots=True)
class _Level:
    """A region around the current op. Its depth is its position in the stack of levels."""

    region: Region
    floor: int  # the least depth that its ops can reach by leaving loops only
    sure_floor: int  # the least depth from which control is sure to reach the current op
    used_depths: int = 0  # a bit for each depth at which a value is defined that is used in here
    has_impure_op: bool = False


class _Hoister:
    """Moves each op once, straight out of all the loops that it can leave, so a deep nest takes one walk."""

    def __init__(self, nesting: Nesting, chosen: set[Operation] | None = None) -> None:
        """With `chosen`, ops leave only those loops, each of which is then taken from the set."""
        self._nesting, self._chosen = nesting, chosen
        self._levels: list[_Level] = []
        self._depths: dict[Region | None, int] = {}
        self.has_moved = False

    def region(self, region: Region, is_loop_body: bool) -> _Level:
        self._nesting.enter()
        depth = self._depths[region] = len(self._levels)
        level = _Level(region, depth, depth)
        if is_loop_body:
            level.floor = self._levels[-1].floor
            level.sure_floor = self._levels[-1].sure_floor if _is_sure_to_run(region) else depth
        self._levels.append(level)
        for block in region:
            for op in block:
                self._place(op, depth)
            level.sure_floor = depth
        self._nesting.leave()
        return self._levels.pop()

    def out_of(self, loop: Operation) -> None:
        self._levels.append(_Level(loop.block.region, 0, 0))
        self._inside(loop)

    def _place(self, op: Operation, depth: int) -> None:
        used_depths, is_impure = self._inside(op) if op.regions else (0, not is_pure(op))
        used_depths &= (2 << depth) - 1
        for operand in op.operands:
            used_depths |= 1 << self._depths.get(operand.parent_region, 0)
        level = self._levels[depth]
        target = max(level.floor, used_depths.bit_length() - 1)
        if target < depth and not op.is_terminator and not (op.regions and is_impure):
            is_impure = is_impure or (bool(op.regions) and not is_pure(op))
            if is_impure:
                target = max(target, level.sure_floor) if level.sure_floor < depth and _may_only_trap(op) else depth
            if target < depth:
                op.move_before(self._levels[target + 1].region.owner)
                level, self.has_moved = self._levels[target], True
        if (is_impure or op.regions) and level is self._levels[depth]:
            level.sure_floor = depth  # it may be an assertion, or hold one
        level.used_depths |= used_depths
        level.has_impure_op |= is_impure

    def _inside(self, op: Operation) -> tuple[int, bool]:
        """Hoists out of the regions of `op`. Gives the depths that the rest uses, and whether it makes `op` impure."""
        loop = None if op.has_trait(IsolatedFromAbove) else LoopLikeOpInterface.of(op)
        bodies = () if loop is None else loop.loop_regions
        if self._chosen is not None:
            bodies = bodies if op in self._chosen else ()
            self._chosen.discard(op)
        used_depths, has_impure_op = 0, False
        for region in op.regions:
            level = self.region(region, region in bodies)
            used_depths |= level.used_depths
            has_impure_op |= level.has_impure_op
        inherits = op.has_trait(RecursiveMemoryEffects) and op.has_trait(RecursivelySpeculatable)
        return used_depths, has_impure_op and inherits


def _is_sure_to_run(body: Region) -> bool:
    """Whether entering its loop runs this region at least once."""
    flow, loop = RegionBranchOpInterface.of(body.owner), LoopLikeOpInterface.of(body.owner)
    if flow is not None and [first.region for first in flow.successor_regions(None)] == [body]:
        return True
    bounds = None if loop is None else loop.loop_bounds
    ends = [(constant_index(lower), constant_index(upper)) for lower, upper, _ in bounds or ()]
    return bool(ends) and all(lower is not None and upper is not None and 0 <= lower < upper for lower, upper in ends)


def _may_only_trap(op: Operation) -> bool:
    """Whether an op is declared pure, and is not speculatable only because its operands might be invalid."""
    is_declared = op.has_trait(AlwaysSpeculatable) or op.has_trait(RecursivelySpeculatable)
    return is_declared and LoopLikeOpInterface.of(op) is None and is_effect_free(op)
