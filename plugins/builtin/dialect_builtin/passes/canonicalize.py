"""`--canonicalize`"""

from collections.abc import Sequence
from typing import Literal

from dialecta.ir import Context, Operation
from dialecta.passmanager import Pass, option
from dialecta.rewrite import (
    FrozenRewritePatternSet,
    GreedyRewriteConfig,
    GreedySimplifyRegionLevel,
    canonicalization_patterns,
    rewrite_greedily,
)


class Canonicalize(Pass, name="canonicalize"):
    """Fold ops and apply the canonicalization patterns of every loaded dialect"""

    title = "Canonicalizer"

    top_down: bool = option(default=True, help="Visit ops from the top of each block first")
    region_simplify: Literal["disabled", "normal", "aggressive"] = option(
        default="normal", help="disabled; normal erases dead blocks and arguments; aggressive also merges blocks"
    )
    max_iterations: int = option(default=10, help="The most rounds over the IR; -1 for no limit")
    max_num_rewrites: int = option(default=-1, help="The most patterns applied in one round; -1 for no limit")
    test_convergence: bool = option(default=False, help="Fail if the last round still changed something")
    disable_patterns: Sequence[str] = option(default=(), help="Patterns to leave out, by name")
    enable_patterns: Sequence[str] = option(default=(), help="The only patterns to apply, by name")

    def initialize(self, context: Context) -> None:
        patterns = [
            pattern
            for pattern in canonicalization_patterns(context)
            if pattern.name not in self.disable_patterns and pattern.name in (self.enable_patterns or [pattern.name])
        ]
        self._patterns = FrozenRewritePatternSet.of(patterns, context)
        self._config = config = GreedyRewriteConfig()
        config.use_top_down_traversal = self.top_down
        config.region_simplification_level = GreedySimplifyRegionLevel[self.region_simplify.upper()]
        config.max_iterations, config.max_num_rewrites = self.max_iterations, self.max_num_rewrites

    def run(self, op: Operation) -> None:
        if not rewrite_greedily(op, self._patterns, self._config) and self.test_convergence:
            raise op.error(f"did not converge in {self.max_iterations} rounds of canonicalization")
