"""The `transform.apply_patterns.scf` ops."""

from collections.abc import Iterable

from dialect_scf.extensions import PATTERN_OPS
from dialect_scf.passes.loop_canonicalization import LOOP_CANONICALIZATION
from dialect_transform import PatternDescriptorOp, TransformState
from dialecta.rewrite import Pattern


class ApplyForLoopCanonicalizationPatternsOp(
    PatternDescriptorOp, name="apply_patterns.scf.for_loop_canonicalization", extension=PATTERN_OPS
):
    """The patterns of `--scf-for-loop-canonicalization`."""

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return LOOP_CANONICALIZATION
