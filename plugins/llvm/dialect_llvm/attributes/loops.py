"""Hints to LLVM's loop passes. A `followup` annotates a loop that the pass leaves behind."""

from collections.abc import Sequence
from typing import Annotated

from dialect_llvm.attributes.aliasing import AccessGroupAttr
from dialect_llvm.attributes.basic import Node
from dialecta.dialects import ext
from dialecta.ir import Attribute, BoolAttr, FusedLoc, IntegerAttr, LocationAttr

Followup = Annotated[
    Attribute,
    ext.Constraint("a loop annotation", lambda item: LoopAnnotationAttr.isinstance(item)),
    ext.Syntax(
        lambda parser: parser.parse_attribute_of(LoopAnnotationAttr),
        lambda printer, annotation: printer.write(printer.stripped_text(annotation)),
    ),
]
Fused = Annotated[LocationAttr, ext.Constraint("a fused location", lambda item: isinstance(item.value, FusedLoc))]


class LoopVectorizeAttr(Node, name="loop_vectorize"):
    """Vectorization."""

    disable: BoolAttr | None
    predicateEnable: BoolAttr | None
    scalableEnable: BoolAttr | None
    width: IntegerAttr | None
    followupVectorized: Followup | None
    followupEpilogue: Followup | None
    followupAll: Followup | None


class LoopInterleaveAttr(Node, name="loop_interleave"):
    """Interleaving of iterations."""

    count: IntegerAttr


class LoopUnrollAttr(Node, name="loop_unroll"):
    """Unrolling."""

    disable: BoolAttr | None
    count: IntegerAttr | None
    runtimeDisable: BoolAttr | None
    full: BoolAttr | None
    followupUnrolled: Followup | None
    followupRemainder: Followup | None
    followupAll: Followup | None


class LoopUnrollAndJamAttr(Node, name="loop_unroll_and_jam"):
    """Unrolling of an outer loop, with its inner loops fused."""

    disable: BoolAttr | None
    count: IntegerAttr | None
    followupOuter: Followup | None
    followupInner: Followup | None
    followupRemainderOuter: Followup | None
    followupRemainderInner: Followup | None
    followupAll: Followup | None


class LoopLICMAttr(Node, name="loop_licm"):
    """Hoisting of invariant code."""

    disable: BoolAttr | None
    versioningDisable: BoolAttr | None


class LoopDistributeAttr(Node, name="loop_distribute"):
    """Splitting into several loops."""

    disable: BoolAttr | None
    followupCoincident: Followup | None
    followupSequential: Followup | None
    followupFallback: Followup | None
    followupAll: Followup | None


class LoopPipelineAttr(Node, name="loop_pipeline"):
    """Software pipelining."""

    disable: BoolAttr | None
    initiationinterval: IntegerAttr | None


class LoopPeeledAttr(Node, name="loop_peeled"):
    """How many iterations have been peeled off."""

    count: IntegerAttr | None


class LoopUnswitchAttr(Node, name="loop_unswitch"):
    """Hoisting of invariant branches."""

    partialDisable: BoolAttr | None


class LoopAnnotationAttr(Node, name="loop_annotation"):
    """All the hints for one loop, on the branch that closes it."""

    disableNonforced: BoolAttr | None
    vectorize: LoopVectorizeAttr | None
    interleave: LoopInterleaveAttr | None
    unroll: LoopUnrollAttr | None
    unrollAndJam: LoopUnrollAndJamAttr | None
    licm: LoopLICMAttr | None
    distribute: LoopDistributeAttr | None
    pipeline: LoopPipelineAttr | None
    peeled: LoopPeeledAttr | None
    unswitch: LoopUnswitchAttr | None
    mustProgress: BoolAttr | None
    isVectorized: BoolAttr | None
    startLoc: Fused | None
    endLoc: Fused | None
    parallelAccesses: Sequence[AccessGroupAttr] = ()
