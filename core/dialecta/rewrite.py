"""Patterns, folding and their drivers, with the analyses that rewrites need."""

from typing import Any

from dialecta._analysis.dominance import DominanceInfo, DominatorTree, has_ssa_dominance, reachable_blocks
from dialecta._analysis.effects import (
    effect_kinds,
    effects_of,
    is_effect_free,
    is_pure,
    is_removable_if_unused,
    is_speculatable,
    is_trivially_dead,
)
from dialecta._analysis.equivalence import are_equivalent_regions, equivalence_key
from dialecta._ir.edit import Listener
from dialecta._plugins.installed import exported
from dialecta._rewrite.applicator import walk_and_apply_patterns
from dialecta._rewrite.conversion import (
    ConversionConfig,
    DialectConversionFoldingMode,
    apply_full_conversion,
    apply_partial_conversion,
    convert,
)
from dialecta._rewrite.conversion_rewriter import ConversionPatternRewriter
from dialecta._rewrite.conversion_target import ConversionTarget, TypeConverter
from dialecta._rewrite.folding import ConstantPool, fold, folded, materialize_constant
from dialecta._rewrite.greedy import (
    GreedyRewriteConfig,
    GreedyRewriteStrictness,
    GreedySimplifyRegionLevel,
    apply_patterns_and_fold_greedily,
    rewrite_greedily,
)
from dialecta._rewrite.patterns import (
    ConversionPattern,
    FrozenRewritePatternSet,
    NoMatchError,
    Pattern,
    PatternGroup,
    PatternRewriter,
    RewritePatternSet,
    Rewritten,
    call_with_casters,
    canonicalization_patterns,
    conversion,
    fuse_locations,
    pattern,
)
from dialecta._rewrite.regions import takes_many_blocks
from dialecta._rewrite.structural import populate_function_conversions, populate_region_conversions
from dialecta._support.collector import PausedCollector
from dialecta._support.limits import Nesting

__all__ = [
    "ConstantPool",
    "ConversionConfig",
    "ConversionPattern",
    "ConversionPatternRewriter",
    "ConversionTarget",
    "DialectConversionFoldingMode",
    "DominanceInfo",
    "DominatorTree",
    "FrozenRewritePatternSet",
    "GreedyRewriteConfig",
    "GreedyRewriteStrictness",
    "GreedySimplifyRegionLevel",
    "Listener",
    "Nesting",
    "NoMatchError",
    "Pattern",
    "PatternGroup",
    "PatternRewriter",
    "PausedCollector",
    "RewritePatternSet",
    "Rewritten",
    "TypeConverter",
    "apply_full_conversion",
    "apply_partial_conversion",
    "apply_patterns_and_fold_greedily",
    "are_equivalent_regions",
    "call_with_casters",
    "canonicalization_patterns",
    "conversion",
    "convert",
    "effect_kinds",
    "effects_of",
    "equivalence_key",
    "fold",
    "folded",
    "fuse_locations",
    "has_ssa_dominance",
    "is_effect_free",
    "is_pure",
    "is_removable_if_unused",
    "is_speculatable",
    "is_trivially_dead",
    "materialize_constant",
    "pattern",
    "populate_function_conversions",
    "populate_region_conversions",
    "reachable_blocks",
    "rewrite_greedily",
    "takes_many_blocks",
    "walk_and_apply_patterns",
]


def __getattr__(name: str) -> Any:
    """What plugins add to this module, such as `PDLModule`."""
    return exported(__name__, name)
