"""Ops that change the payload in ways that fit any dialect."""

from collections.abc import Iterable

from dialect_builtin.passes.cse import eliminate_common_subexpressions
from dialect_builtin.passes.licm import hoist_out_of
from dialect_transform.attached import as_pattern_descriptor
from dialect_transform.base import PatternDescriptorOp, Produced, TransformEachOp, TransformOp, check_outside_of
from dialect_transform.failures import SilenceableFailure
from dialect_transform.handles import OpHandle, Param
from dialect_transform.state import TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, OptionalOperand
from dialecta.ir import Block, Location, Operation, Region, StringAttr, UnitAttr
from dialecta.rewrite import (
    DominanceInfo,
    FrozenRewritePatternSet,
    GreedyRewriteConfig,
    GreedySimplifyRegionLevel,
    Pattern,
    canonicalization_patterns,
    is_trivially_dead,
    rewrite_greedily,
)

_MAX_CSE_ROUNDS = 50


class AnnotateOp(
    TransformOp,
    name="annotate",
    format="$target $name attr-dict (`=` $param^)? `:` type($target) (`,` type($param)^)?",
):
    """Sets an attribute on each target: to a unit, to one parameter, or to a parameter for each."""

    target: Operand[OpHandle]
    name: Attr[StringAttr]  # type: ignore[assignment]
    param: OptionalOperand[Param] = ext.operand(default=None)

    def apply(self, state: TransformState) -> None:
        targets = state.ops(self.target)
        values = [UnitAttr.get(self.context)] if self.param is None else state.params(self.param)
        if not self.name.value:
            raise self.definite("expected a non-empty attribute name")
        if len(values) not in (1, len(targets)):
            raise self.silenceable(
                f"parameter and target have different payload lengths ({len(values)} vs {len(targets)})"
            )
        for index, target in enumerate(targets):
            target.attributes[self.name.value] = values[index % len(values)]


def _eliminate_common_subexpressions(op: Operation) -> bool:
    return any(eliminate_common_subexpressions(op, DominanceInfo()))


class _AppliedTo(TransformEachOp, format="`to` $target attr-dict `:` type($target)"):
    reports_tracking_failures = True

    target: Operand[OpHandle]


class ApplyCommonSubexpressionEliminationOp(_AppliedTo, name="apply_cse"):
    """Eliminates common subexpressions inside each target."""

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        check_outside_of(self, target)
        _eliminate_common_subexpressions(target)


class ApplyDeadCodeEliminationOp(_AppliedTo, name="apply_dce"):
    """Erases the unused ops without effects inside each target."""

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        check_outside_of(self, target)
        inside = dict.fromkeys([op.opview for op in target.walk()][:-1])
        pending = inside.copy()
        while pending:
            op = pending.popitem()[0]
            if op in inside and is_trivially_dead(op):
                for doomed in op.walk():
                    del inside[doomed]
                    owners = [operand.owner for operand in doomed.operands]
                    pending.update({owner: None for owner in owners if isinstance(owner, Operation)})
                op.erase()


class ApplyLoopInvariantCodeMotionOp(_AppliedTo, name="apply_licm"):
    """Moves what does not change between rounds out of each loop, and leaves the loops inside it as they are."""

    target_class = ext.LoopLikeOpInterface

    def apply(self, state: TransformState) -> Produced:
        hoist_out_of([op for op in state.ops(self.target) if ext.LoopLikeOpInterface.of(op) is not None])
        return super().apply(state)  # which reports the ops that are no loops

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        """The loops are treated together, or else each op of a nest would move once for each level."""


PATTERN_REGION = (ext.SingleBlock, ext.NoTerminator, ext.GraphRegions)


def ops_in(region: Region) -> list[Operation]:
    return [op for block in region for op in block]


class ApplyPatternsOp(
    _AppliedTo,
    name="apply_patterns",
    traits=PATTERN_REGION,
    format="`to` $target $patterns attr-dict `:` type($target)",
):
    """Greedily applies the patterns that its body names, inside each target."""

    apply_cse: bool = False
    max_iterations: Attr[ext.I64Attr] = ext.attribute(default=-1)
    max_num_rewrites: Attr[ext.I64Attr] = ext.attribute(default=-1)
    patterns_: Region = ext.region(blocks=range(2))

    def __init__(
        self,
        target: ext.ValueLike,
        apply_cse: bool = False,
        max_iterations: int | None = None,
        max_num_rewrites: int | None = None,
        *,
        loc: Location | None = None,
        ip: ext.Where = None,
    ) -> None:
        self.build(target, apply_cse, max_iterations, max_num_rewrites, loc=loc, ip=ip)
        self.patterns_.blocks.append()

    @property
    def patterns(self) -> Block:
        return self.patterns_.entry

    def verify_invariants(self) -> None:
        for op in ops_in(self.patterns_):
            if as_pattern_descriptor(op) is None:
                error = self.error("expected children ops to implement PatternDescriptorOpInterface")
                raise error.note("op without interface", op.location)

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        check_outside_of(self, target)
        descriptors = filter(None, map(as_pattern_descriptor, ops_in(self.patterns_)))
        patterns = FrozenRewritePatternSet.of([made for op in descriptors for made in op.patterns(state)], self.context)
        config = GreedyRewriteConfig()
        config.max_iterations, config.max_num_rewrites = self.max_iterations.value, self.max_num_rewrites.value
        if not target.has_trait(ext.IsolatedFromAbove):  # these two would reach outside the target
            config.enable_constant_cse, config.region_simplification_level = False, GreedySimplifyRegionLevel.DISABLED
        for _ in range(_MAX_CSE_ROUNDS):
            if not rewrite_greedily(target, patterns, config):
                raise SilenceableFailure(target.location, "greedy pattern application failed")
            if not (self.apply_cse and _eliminate_common_subexpressions(target)):
                return
        raise self.definite("fixpoint iteration did not converge")


class ApplyCanonicalizationPatternsOp(PatternDescriptorOp, name="apply_patterns.canonicalization"):
    """The canonicalization patterns of every loaded dialect."""

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return canonicalization_patterns(self.context)
