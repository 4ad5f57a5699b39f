"""A callee's stack allocations end when it returns. Inlined into a loop, they would pile up."""

from dialect_builtin.passes.call_graph import strong_components
from dialecta.dialects import ext
from dialecta.dialects.ext import AutomaticAllocationScope, EffectKind, LoopLikeOpInterface, RegionBranchOpInterface
from dialecta.ir import Block, Region
from dialecta.rewrite import is_effect_free


def allocates_on_stack(body: Region) -> bool:
    """Whether it makes an allocation that no scope inside it ends."""
    pending = list(body)
    while pending:
        for op in pending.pop():
            if not op.regions and is_effect_free(op):
                continue
            own_effects = op.effects() if isinstance(op, ext.Operation) else None
            for kind, _, resource in own_effects or ():
                if kind is EffectKind.ALLOCATE and resource == AutomaticAllocationScope.RESOURCE:
                    return True
            if op.regions and not op.has_trait(AutomaticAllocationScope):
                pending += [block for region in op.regions for block in region]
    return False


class Repetition:
    """Finds the blocks that are in loops. Inlining may go on meanwhile, since it puts no block into a new cycle."""

    def __init__(self) -> None:
        self._is_on_cycle: dict[Block, bool] = {}

    def may_repeat(self, block: Block) -> bool:
        """Whether the block may run again before the stack is released.

        A loop counts even if it is an allocation scope: `mlir-opt` lowers it to branches that release nothing.
        """
        while not self._on_cycle(block) and LoopLikeOpInterface.of(owner := block.owner) is None:
            if owner.has_trait(AutomaticAllocationScope) or not owner.attached:
                return False
            flow = RegionBranchOpInterface.of(owner)
            if flow is None or any(after.region is not None for after in flow.successor_regions(block.region)):
                return True
            block = owner.block
        return True

    def _on_cycle(self, block: Block) -> bool:
        if block not in self._is_on_cycle:
            for group in strong_components(list(block.region), lambda each: each.successors):
                self._is_on_cycle.update(dict.fromkeys(group, len(group) > 1 or group[0] in group[0].successors))
        return self._is_on_cycle[block]


def needs_its_scope(body: Block) -> bool:
    """Whether a loop's body allocates on the stack, and would pile that up if it took the place of the loop."""
    outside = body.owner
    return allocates_on_stack(body.region) and outside.attached and Repetition().may_repeat(outside.block)
