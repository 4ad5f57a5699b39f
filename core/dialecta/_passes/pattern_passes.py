"""The base classes of passes that apply groups of patterns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

from dialecta._ir.context import Context
from dialecta._ir.operation import Operation
from dialecta._passes.passes import Pass
from dialecta._rewrite.conversion import ConversionConfig, DialectConversionFoldingMode, convert
from dialecta._rewrite.conversion_target import ConversionTarget, TypeConverter
from dialecta._rewrite.greedy import GreedyRewriteConfig, rewrite_greedily
from dialecta._rewrite.patterns import FrozenRewritePatternSet, Pattern, RewritePatternSet

Populate = Callable[[Any, ConversionTarget, RewritePatternSet], None]
"""Takes a type converter, a target and a set, and adds conversions of types, rules of legality and patterns."""


class GreedyPass(Pass):
    """Applies `groups` of patterns, and folds, until nothing changes."""

    groups: ClassVar[Sequence[Iterable[Pattern]]] = ()

    def pattern_groups(self, context: Context) -> Iterable[Iterable[Pattern]]:
        """Override this where the groups depend on options or on the context."""
        return self.groups

    def configure(self, config: GreedyRewriteConfig) -> None:
        """Changes the driver's settings."""

    def initialize(self, context: Context) -> None:
        patterns = [made for group in self.pattern_groups(context) for made in group]
        self._frozen = FrozenRewritePatternSet.of(patterns, context)

    def run(self, op: Operation) -> None:
        config = GreedyRewriteConfig()
        self.configure(config)
        rewrite_greedily(op, self._frozen, config)


class ConversionPass(Pass):
    """Rewrites the ops that are not `legal` with `groups` of patterns, and fails if an `illegal` one is left.

    Those two list dialects and ops, as classes or by name. In place of a group there may be a `Populate` function.
    With `Operation` among the legal ones, only the illegal ones are looked at.
    """

    groups: ClassVar[Sequence[Iterable[Pattern] | Populate]] = ()
    legal: ClassVar[Sequence[type | str]] = ()
    illegal: ClassVar[Sequence[type | str]] = ()
    is_full: ClassVar[bool] = False
    """Whether the pass fails for any op that is not legal in the end."""
    folding_mode: ClassVar[DialectConversionFoldingMode] = DialectConversionFoldingMode.BEFORE_PATTERNS

    def pattern_groups(self, context: Context) -> Iterable[Iterable[Pattern] | Populate]:
        """Override this where the groups depend on options or on the context."""
        return self.groups

    def type_converter(self, context: Context) -> TypeConverter:
        """By default every type stays as it is, unless a `Populate` function adds a conversion for it."""
        converter = TypeConverter(leaves_casts=True)
        converter.add_conversion(lambda type: type)
        return converter

    def configure(self, config: ConversionConfig) -> None:
        """Changes the driver's settings."""

    def initialize(self, context: Context) -> None:
        converter, target, patterns = self.type_converter(context), ConversionTarget(), RewritePatternSet(context)
        for item in self.legal:
            (target.add_legal_dialect if _is_dialect(item) else target.add_legal_op)(item)
        for item in self.illegal:
            (target.add_illegal_dialect if _is_dialect(item) else target.add_illegal_op)(item)
        for group in self.pattern_groups(context):
            if callable(group):
                group(converter, target, patterns)
            else:
                patterns.extend(group, converter)
        self._target, self._frozen = target, patterns.freeze()

    def run(self, op: Operation) -> None:
        if not op._is_isolated and self._target.legality(op) is False:
            raise op.error("cannot be lowered by a pass that runs on it")
        config = ConversionConfig()
        config.restore_on_failure, config.folding_mode = False, self.folding_mode
        self.configure(config)
        convert(op, self._target, self._frozen, config, is_full=self.is_full)


def _is_dialect(item: type | str) -> bool:
    return "." not in item if isinstance(item, str) else hasattr(item, "DIALECT_NAMESPACE")
