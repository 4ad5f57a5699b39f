"""`--loop-invariant-code-motion`"""

from dataclasses import dataclass

from dialecta.dialects.ext import (
    IsolatedFromAbove,
    LoopLikeOpInterface,
    RecursivelySpeculatable,
    RecursiveMemoryEffects,
)
from dialecta.ir import Operation, Region
from dialecta.passmanager import Pass
from dialecta.plugins import DialectRegistry, hookimpl
from dialecta.rewrite import Nesting, is_pure


class LoopInvariantCodeMotion(Pass, name="loop-invariant-code-motion"):
    """Move pure ops out of the loops on which their operands do not depend"""

    def run(self, op: Operation) -> None:
        with Nesting() as nesting:
            hoister = _Hoister(nesting)
            for region in op.regions:
                hoister.region(region, is_loop_body=False)
        if not hoister.has_moved:
            self.preserve_all()


@dataclass(slots=True)
class _Level:
    """A region around the current op. Its depth is its position in the stack of levels."""

    region: Region
    floor: int  # the least depth that its ops can reach by leaving loops only
    used_depths: int = 0  # a bit for each depth at which a value is defined that is used in here
    has_impure_op: bool = False


class _Hoister:
    """Moves each op once, straight out of all the loops that it can leave, so a deep nest takes one walk."""

    def __init__(self, nesting: Nesting) -> None:
        self._nesting = nesting
        self._levels: list[_Level] = []
        self._depths: dict[Region | None, int] = {}
        self.has_moved = False

    def region(self, region: Region, is_loop_body: bool) -> _Level:
        self._nesting.enter()
        depth = self._depths[region] = len(self._levels)
        self._levels.append(_Level(region, self._levels[-1].floor if is_loop_body else depth))
        for block in region:
            for op in block:
                self._place(op, depth)
        self._nesting.leave()
        return self._levels.pop()

    def _place(self, op: Operation, depth: int) -> None:
        used_depths, is_impure = self._inside(op) if op.regions else (0, not is_pure(op))
        used_depths &= (2 << depth) - 1
        for operand in op.operands:
            used_depths |= 1 << self._depths.get(operand.parent_region, 0)
        target = max(self._levels[depth].floor, used_depths.bit_length() - 1)
        if target < depth and not (is_impure or op.is_terminator):
            is_impure = bool(op.regions) and not is_pure(op)
            if not is_impure:
                op.move_before(self._levels[target + 1].region.owner)
                depth, self.has_moved = target, True
        level = self._levels[depth]
        level.used_depths |= used_depths
        level.has_impure_op |= is_impure

    def _inside(self, op: Operation) -> tuple[int, bool]:
        """Hoists out of the regions of `op`. Gives the depths that the rest uses, and whether it makes `op` impure."""
        loop = None if op.has_trait(IsolatedFromAbove) else LoopLikeOpInterface.of(op)
        bodies = () if loop is None else loop.loop_regions
        used_depths, has_impure_op = 0, False
        for region in op.regions:
            level = self.region(region, region in bodies)
            used_depths |= level.used_depths
            has_impure_op |= level.has_impure_op
        inherits = op.has_trait(RecursiveMemoryEffects) and op.has_trait(RecursivelySpeculatable)
        return used_depths, has_impure_op and inherits


@hookimpl
def dialecta_register_passes(registry: DialectRegistry) -> None:
    registry.add_pass(LoopInvariantCodeMotion)
