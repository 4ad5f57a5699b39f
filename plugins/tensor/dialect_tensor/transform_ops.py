"""The `transform.tensor` and `transform.apply_patterns.tensor` ops. This module needs dialect-transform."""

from collections.abc import Iterable
from typing import Any

from dialect_tensor.extensions import PATTERN_OPS, TRANSFORM_OPS
from dialect_tensor.transforms import creation, slices
from dialect_tensor.transforms.loop_independence import make_loop_independent
from dialect_transform import AnyOpType, OpHandle, PatternDescriptorOp, TransformEachOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Result
from dialecta.ir import BoolAttr, Operation, Type
from dialecta.rewrite import Pattern


class MakeLoopIndependentOp(
    TransformEachOp,
    name="tensor.make_loop_independent",
    extension=TRANSFORM_OPS,
    format="$target attr-dict `:` functional-type($target, $transformed)",
):
    """Makes each `tensor.empty` or `tensor.pad` a slice of one whose sizes do not vary in the loops around it."""

    consumes = ("target",)

    transformed: Result[OpHandle]
    target: Operand[OpHandle]
    num_loops: Attr[ext.I64Attr]

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes a result type if it is not `!transform.any_op`, the target, and the number of loops."""
        self.build(*([] if isinstance(arguments[0], Type) else [AnyOpType.get()]), *arguments, **keywords)

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        loop = target
        for number in range(self.num_loops.value):
            outer = loop.parent
            while outer is not None and ext.LoopLikeOpInterface.of(outer) is None:
                outer = outer.parent
            if outer is None:
                raise self.silenceable(f"could not find {number}-th enclosing loop").note("target op", target.location)
            loop = outer
        return make_loop_independent(target, loop)


class _Patterns(PatternDescriptorOp, extension=PATTERN_OPS):
    pass


class ApplyBubbleUpExtractSlicePatternsOp(_Patterns, name="apply_patterns.tensor.bubble_up_extract_slice"):
    """Slices a tensor before it is reshaped, and not after."""

    group = slices.BUBBLE_UP_SLICES


class ApplyDecomposeTensorConcatPatternsOp(_Patterns, name="apply_patterns.tensor.decompose_concat"):
    """Turns a concatenation into insertions into an empty tensor."""

    group = creation.DECOMPOSE_CONCAT


class ApplyDropRedundantInsertSliceRankExpansionPatternsOp(
    _Patterns, name="apply_patterns.tensor.drop_redundant_insert_slice_rank_expansion"
):
    """Folds an insertion that only adds unit dimensions into the extraction next to it."""

    group = slices.RANK_EXPANSIONS


class ApplyMergeConsecutiveInsertExtractSlicePatternsOp(
    _Patterns, name="apply_patterns.tensor.merge_consecutive_insert_extract_slice"
):
    """Merges a slice of a slice, and an insertion of an insertion."""

    group = slices.CONSECUTIVE_SLICES


class ApplyReassociativeReshapeFoldingPatternsOp(_Patterns, name="apply_patterns.tensor.reassociative_reshape_folding"):
    """Folds a reshape that only adds or drops unit dimensions into the slice next to it."""

    group = slices.RESHAPED_SLICES


class ApplyFoldTensorEmptyPatternsOp(_Patterns, name="apply_patterns.tensor.fold_tensor_empty"):
    """Folds slices, reshapes and concatenations of `tensor.empty`."""

    fold_single_use_only: Attr[BoolAttr] = ext.attribute(default=False, kw_only=True)

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return creation.empty_patterns(self.fold_single_use_only.value)


class ApplyRewriteTensorOpsAsConstantPatternsOp(
    _Patterns, name="apply_patterns.tensor.rewrite_as_constant", format="(`aggressive` $aggressive^)? attr-dict"
):
    """Turns `tensor.generate` and `tensor.pad` into constants."""

    aggressive: bool = False

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return creation.constant_patterns(self.aggressive)
