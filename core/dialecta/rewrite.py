"""Patterns, folding and their drivers, with the analyses that rewrites need."""

from typing import Any as _Any

from dialecta._analysis.dominance import (
    DominanceInfo as DominanceInfo,
    DominatorTree as DominatorTree,
    has_ssa_dominance as has_ssa_dominance,
    reachable_blocks as reachable_blocks,
)
from dialecta._analysis.effects import (
    effect_kinds as effect_kinds,
    effects_of as effects_of,
    is_effect_free as is_effect_free,
    is_pure as is_pure,
    is_removable_if_unused as is_removable_if_unused,
    is_speculatable as is_speculatable,
    is_trivially_dead as is_trivially_dead,
)
from dialecta._analysis.equivalence import (
    are_equivalent_regions as are_equivalent_regions,
    equivalence_key as equivalence_key,
)
from dialecta._ir.clone import add_call_site as add_call_site
from dialecta._ir.edit import Listener as Listener
from dialecta._ir.insertion import BeforeOp as BeforeOp
from dialecta._plugins.installed import exported as _exported, exported_names as _exported_names
from dialecta._rewrite.applicator import walk_and_apply_patterns as walk_and_apply_patterns
from dialecta._rewrite.conversion import (
    ConversionConfig as ConversionConfig,
    DialectConversionFoldingMode as DialectConversionFoldingMode,
    apply_full_conversion as apply_full_conversion,
    apply_partial_conversion as apply_partial_conversion,
    convert as convert,
)
from dialecta._rewrite.conversion_rewriter import ConversionPatternRewriter as ConversionPatternRewriter
from dialecta._rewrite.conversion_target import ConversionTarget as ConversionTarget, TypeConverter as TypeConverter
from dialecta._rewrite.folding import (
    ConstantPool as ConstantPool,
    fold as fold,
    folded as folded,
    materialize_constant as materialize_constant,
)
from dialecta._rewrite.greedy import (
    GreedyRewriteConfig as GreedyRewriteConfig,
    GreedyRewriteStrictness as GreedyRewriteStrictness,
    GreedySimplifyRegionLevel as GreedySimplifyRegionLevel,
    apply_patterns_and_fold_greedily as apply_patterns_and_fold_greedily,
    rewrite_greedily as rewrite_greedily,
)
from dialecta._rewrite.patterns import (
    ConversionPattern as ConversionPattern,
    FrozenRewritePatternSet as FrozenRewritePatternSet,
    NoMatchError as NoMatchError,
    Pattern as Pattern,
    PatternGroup as PatternGroup,
    PatternRewriter as PatternRewriter,
    RewritePatternSet as RewritePatternSet,
    Rewritten as Rewritten,
    call_with_casters as call_with_casters,
    canonicalization_patterns as canonicalization_patterns,
    conversion as conversion,
    fuse_locations as fuse_locations,
    pattern as pattern,
)
from dialecta._rewrite.regions import takes_many_blocks as takes_many_blocks
from dialecta._rewrite.structural import (
    populate_function_conversions as populate_function_conversions,
    populate_region_conversions as populate_region_conversions,
)
from dialecta._support.collector import PausedCollector as PausedCollector
from dialecta._support.limits import Nesting as Nesting


def __getattr__(name: str) -> _Any:
    """What plugins add to this module, such as `PDLModule`."""
    if name == "__all__":  # which a star import asks for
        return [*[each for each in globals() if not each.startswith("_")], *_exported_names(__name__)]
    return _exported(__name__, name)
