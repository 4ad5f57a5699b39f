"""Interfaces for control flow between regions, loops and inlining."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from dialecta._declare.interfaces.base import OpInterface
from dialecta._declare.traits import ReturnLike
from dialecta._ir.attributes import Attribute
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.types import Type
from dialecta._ir.values import BlockArgument, Value

Constants = Sequence[Attribute | None]
"""The value of each operand of an op; None stands for an unknown one."""


class RegionSuccessor(NamedTuple):
    """Where control may go: into a region, or out of the op if that is None. `inputs` receive what is passed."""

    region: Region | None
    inputs: Sequence[Value] = ()


class RegionBranchOpInterface(OpInterface):
    """An op whose control flows into, between and out of its regions."""

    def successor_regions(self, source: Region | None) -> Sequence[RegionSuccessor]:
        """Where control may go from the end of a region, or on entering the op if `source` is None.

        With `@once_per_outline` on it, the edges are verified once for each outline.
        """
        raise NotImplementedError

    def entry_successors(self, constants: Constants) -> Sequence[RegionSuccessor]:
        """Where control may go on entering the op, if its operands have these values."""
        return self.successor_regions(None)

    def entry_operands(self, successor: RegionSuccessor) -> Sequence[Value]:
        """What the op passes to a successor on entry."""
        return ()

    def are_compatible_types(self, passed: Type, received: Type) -> bool:
        """Whether a value of the one type may be passed where the other is expected."""
        return passed is received

    def verify_regions_interface(self) -> None:
        for target in self.successor_regions(None):
            self._verify_edge(None, target, self.entry_operands(target))
        for region in self.this_op._regions:
            for end in [block._last for block in region if block._last is not None]:
                for target in self.successor_regions(region):
                    if (passed := operands_leaving(end, target)) is not None:
                        self._verify_edge(end, target, passed)

    verify_regions_interface._relies_on = "successor_regions"  # type: ignore[attr-defined]

    def _verify_edge(self, end: Operation | None, target: RegionSuccessor, passed: Sequence[Value]) -> None:
        region, inputs = target
        if len(passed) != len(inputs):
            problem = f"region branch point has {len(passed)} operands, but region successor needs {len(inputs)} inputs"
        else:
            for index, (value, input) in enumerate(zip(passed, inputs, strict=True)):
                if not self.are_compatible_types(value._type, input._type):
                    problem = (
                        f"successor operand type #{index} '{value._type}' should match successor input type "
                        f"#{index} '{input._type}'"
                    )
                    break
            else:
                return
        source = "parent" if end is None else f"Operation {end.OPERATION_NAME}"
        goal = "parent" if region is None else f"Region #{region.region_number}"
        error = self.this_op.error(f"along control flow edge from {source} to {goal}: {problem}")
        raise error.note("region branch point", (end or self.this_op)._location())


class RegionBranchTerminatorOpInterface(OpInterface):
    """Ends a region of a `RegionBranchOpInterface` op. One that passes all its operands needs only `ReturnLike`."""

    def passed_operands(self, successor: RegionSuccessor) -> Sequence[Value]:
        """The operands that go on to the successor."""
        return self.this_op._operands

    def known_successors(self, constants: Constants) -> Sequence[RegionSuccessor] | None:
        """Where control may go if the operands have these values; None for wherever the parent op allows."""
        return None


def operands_leaving(terminator: Operation, successor: RegionSuccessor) -> Sequence[Value] | None:
    """What a terminator passes to a successor of its region; None if it does not leave the region."""
    if (branch := RegionBranchTerminatorOpInterface.of(terminator)) is not None:
        return branch.passed_operands(successor)
    return terminator._operands if terminator.has_trait(ReturnLike) else None


class LoopLikeOpInterface(OpInterface):
    """An op that runs its regions repeatedly. Bounds and steps are constants or values, one for each dimension."""

    @property
    def loop_regions(self) -> Sequence[Region]:
        """The regions that may run more than once."""
        return self.this_op._regions

    @property
    def is_parallel(self) -> bool:
        """Whether its trips may run at the same time."""
        return False

    @property
    def loop_induction_variables(self) -> Sequence[BlockArgument]:
        return ()

    @property
    def loop_bounds(self) -> Sequence[tuple[int | Value, int | Value, int | Value]] | None:
        """The lower bound, the upper bound and the step of each induction variable, if they can be given."""
        return None


class Inlinable(OpInterface):
    """An op that takes a part in inlining. Without it, an op may be inlined if its dialect `allows_inlining`."""

    def may_be_inlined(self, into: Region) -> bool:
        """Whether this op may be copied into `into`, as part of a callee."""
        return True

    def may_receive(self, source: Region, into: Region, arguments: Sequence[Value]) -> bool:
        """Whether the body of a callee, given `arguments`, may be put in `into`, which is a region of this op."""
        return True

    def allows_call(self) -> bool:
        """For a call or a callee: whether it agrees to the call being inlined."""
        return True
