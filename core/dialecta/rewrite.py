"""Patterns, folding and their drivers, with the analyses that rewrites need."""

from dialecta._analysis.dominance import DominanceInfo, DominatorTree, has_ssa_dominance, reachable_blocks
from dialecta._analysis.effects import (
    effects_of,
    is_effect_free,
    is_pure,
    is_removable_if_unused,
    is_speculatable,
    is_trivially_dead,
)
from dialecta._analysis.equivalence import are_equivalent_regions, equivalence_key
from dialecta._ir.edit import Listener
from dialecta._rewrite.applicator import walk_and_apply_patterns
from dialecta._rewrite.folding import ConstantPool, fold, folded, materialize_constant
from dialecta._rewrite.greedy import (
    GreedyRewriteConfig,
    GreedyRewriteStrictness,
    GreedySimplifyRegionLevel,
    apply_patterns_and_fold_greedily,
    rewrite_greedily,
)
from dialecta._rewrite.patterns import (
    FrozenRewritePatternSet,
    Pattern,
    PatternGroup,
    PatternRewriter,
    RewritePatternSet,
    Rewritten,
    canonicalization_patterns,
    pattern,
)
from dialecta._support.limits import Nesting, PausedCollector

__all__ = [
    "ConstantPool",
    "DominanceInfo",
    "DominatorTree",
    "FrozenRewritePatternSet",
    "GreedyRewriteConfig",
    "GreedyRewriteStrictness",
    "GreedySimplifyRegionLevel",
    "Listener",
    "Nesting",
    "Pattern",
    "PatternGroup",
    "PatternRewriter",
    "PausedCollector",
    "RewritePatternSet",
    "Rewritten",
    "apply_patterns_and_fold_greedily",
    "are_equivalent_regions",
    "canonicalization_patterns",
    "effects_of",
    "equivalence_key",
    "fold",
    "folded",
    "has_ssa_dominance",
    "is_effect_free",
    "is_pure",
    "is_removable_if_unused",
    "is_speculatable",
    "is_trivially_dead",
    "materialize_constant",
    "pattern",
    "reachable_blocks",
    "rewrite_greedily",
    "walk_and_apply_patterns",
]
