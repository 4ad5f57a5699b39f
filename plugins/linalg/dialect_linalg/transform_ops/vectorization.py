"""The transform ops that vectorize. They need dialect-vector, so the package leaves this module to its extensions."""

from collections.abc import Iterable
from typing import Any

from dialect_linalg.extensions import VECTOR_OPS, VECTOR_PATTERN_OPS
from dialect_linalg.transform_ops.base import FUNCTIONAL, RewriteEachOp
from dialect_linalg.transform_ops.sizes import single_indices
from dialect_linalg.transform_ops.tiling import TileSizes, split_scalable_sizes
from dialect_linalg.vectorization.children import vectorize_children
from dialect_shaping.vectorization import VectorizableOpInterface, VectorOptions, vectorize
from dialect_tensor.vectorization import PADS_INTO_TRANSFERS
from dialect_transform import (
    NamedSequenceOp,
    OpHandle,
    OpHandleOrParam,
    PatternDescriptorOp,
    SilenceableFailure,
    TransformEachOp,
    TransformState,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Index, Operand, Operands
from dialecta.ir import DenseBoolArrayAttr, DenseI64ArrayAttr, Operation
from dialecta.rewrite import NoMatchError


class VectorizeOp(
    TransformEachOp,
    name="structured.vectorize",
    extension=VECTOR_OPS,
    format="$target oilist(`vector_sizes` custom<TileSizes>($vector_sizes, $static_vector_sizes, $scalable_sizes)) "
    "attr-dict `:` type($target) (`,` type($vector_sizes)^)?",
    directives=[TileSizes],
):
    """Replaces each target with ops on vectors. Where `vector_sizes` may exceed the target's, masks make up for it."""

    consumes = ("target",)
    reports_tracking_failures = True

    target: Operand[OpHandle]
    vector_sizes: Operands[OpHandleOrParam]
    static_vector_sizes: Attr[DenseI64ArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)
    vectorize_nd_extract: bool = False
    assume_dynamic_dims_match_vec_sizes: bool = False
    create_named_contraction: bool = False
    scalable_sizes: Attr[DenseBoolArrayAttr] = ext.attribute(default=(), stored=False, kw_only=True)

    def __init__(self, target: ext.ValueLike, vector_sizes: Iterable[Any] | None = None, **keywords: Any) -> None:
        """A size is a number, a handle or a parameter; in a list of its own, it is scalable."""
        given = list(vector_sizes or ())
        if given and keywords.get("static_vector_sizes") is None:
            keywords["static_vector_sizes"], given, keywords["scalable_sizes"] = split_scalable_sizes(given)
        self.build(target, given, **keywords)

    @property
    def sizes(self) -> list[Index]:
        return ext.merge_indices(self.static_vector_sizes, self.vector_sizes)

    def verify_signature(self) -> None:
        static = list(self.static_vector_sizes)
        ext.verify_index_list(self, "size", len(static), static, self.vector_sizes)
        if len(static) != len(self.scalable_sizes):
            raise self.error(
                f"expected same number of vector sizes ({len(static)}) and scalable sizes ({len(self.scalable_sizes)})"
            )

    def _static_sizes(self, state: TransformState) -> list[int]:
        numbers = list(map(ext.constant_index, single_indices(self, self.sizes, state)))
        if None in numbers:
            raise self.silenceable("expected constant vector sizes")
        return [number or 0 for number in numbers]

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        options = VectorOptions(
            self._static_sizes(state),
            list(self.scalable_sizes),
            nd_extract=self.vectorize_nd_extract,
            assume_dynamic_sizes_match=self.assume_dynamic_dims_match_vec_sizes,
            named_contraction=self.create_named_contraction,
        )
        if VectorizableOpInterface.of(target) is None:
            raise SilenceableFailure(target.location, "Unsupported Op, cannot vectorize")
        try:
            vectorize(target, options)
        except NoMatchError as reason:
            raise SilenceableFailure(target.location, f"Attempted to vectorize, but failed: {reason}") from None


class VectorizeChildrenAndApplyPatternsOp(
    RewriteEachOp,
    name="structured.vectorize_children_and_apply_patterns",
    extension=VECTOR_OPS,
    format="$target" + FUNCTIONAL,
):
    """Vectorizes all that has static shapes inside each target, and tidies the result. Gives the same targets."""

    reports_tracking_failures = False

    fold_type_extensions_into_contract: bool = False
    vectorize_padding: bool = False
    vectorize_nd_extract: bool = False
    flatten_1d_depthwise_conv: bool = False
    disable_multi_reduction_to_contract_patterns: bool = False
    disable_transfer_permutation_map_lowering_patterns: bool = False

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        """Takes a result type if it is not `!transform.any_op`, the target, and the options as keywords."""
        self.build_on(arguments, keywords)

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        if not target.has_trait(ext.IsolatedFromAbove):
            raise self.error("requires isolated-from-above targets").note("non-isolated target", target.location)
        if target.is_ancestor_of(self):  # the script that is running must stay as it is
            for child in [op for region in target.regions for block in region for op in block]:
                if child.has_trait(ext.IsolatedFromAbove) and not isinstance(child, NamedSequenceOp):
                    self.apply_to_one(child, state)
        elif not self._vectorize(target):
            raise self.definite("failed to apply").note("attempted to apply to this op", target.location)
        return target

    def _vectorize(self, target: Operation) -> bool:
        return vectorize_children(
            target,
            VectorOptions(nd_extract=self.vectorize_nd_extract, flatten_depthwise=self.flatten_1d_depthwise_conv),
            padding=self.vectorize_padding,
            fold_extensions=self.fold_type_extensions_into_contract,
            form_contractions=not self.disable_multi_reduction_to_contract_patterns,
            lower_permutation_maps=not self.disable_transfer_permutation_map_lowering_patterns,
        )


class ApplyPadVectorizationPatternsOp(
    PatternDescriptorOp, name="apply_patterns.linalg.pad_vectorization", extension=VECTOR_PATTERN_OPS
):
    """Folds a pad into the vector transfers and the insertions that use it."""

    group = PADS_INTO_TRANSFERS
