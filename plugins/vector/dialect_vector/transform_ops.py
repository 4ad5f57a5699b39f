"""The `transform.apply_patterns.vector` ops. This module needs dialect-transform and dialect-linalg."""

from collections.abc import Iterable
from typing import ClassVar

from dialect_transform import PatternDescriptorOp, TransformState
from dialect_vector.extensions import PATTERN_OPS
from dialect_vector.lowering import unrolling
from dialect_vector.lowering.broadcasts import LOWER_BROADCASTS
from dialect_vector.lowering.contractions import LOWER_OUTER_PRODUCTS, VectorContractLowering, lower_contractions
from dialect_vector.lowering.masks import LOWER_MASKED_ACCESSES, LOWER_MASKS, materialize_masks
from dialect_vector.lowering.reductions import LOWER_SCANS, VectorMultiReductionLowering, lower_multi_reductions
from dialect_vector.lowering.shape_casts import LOWER_SHAPE_CASTS
from dialect_vector.lowering.transfer_loops import transfers_to_scf
from dialect_vector.lowering.transfers import LOWER_PERMUTATION_MAPS, lower_transfers
from dialect_vector.lowering.transposes import VectorTransposeLowering, lower_transposes
from dialect_vector.transforms.leading_units import DROP_LEADING_UNIT_DIMS
from dialect_vector.transforms.narrow_types import REWRITE_NARROW_TYPES
from dialect_vector.transforms.products import FOLD_EXTENSIONS, PRODUCTS_TO_OUTER_PRODUCTS, REDUCTIONS_TO_CONTRACTIONS
from dialect_vector.transforms.sinking import SINK_MEMORY_OPS, SINK_OPS
from dialect_vector.transforms.splitting import VectorTransferSplit, split_transfers
from dialect_vector.transforms.transfer_ranks import DROP_INNERMOST_TRANSFER_UNIT_DIMS, DROP_TRANSFER_UNIT_DIMS
from dialect_vector.transforms.unit_dims import DROP_UNIT_DIMS
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, EnumAttr
from dialecta.ir import BoolAttr
from dialecta.rewrite import Pattern, PatternGroup


class _VectorPatternsOp(PatternDescriptorOp, extension=PATTERN_OPS):
    """One with no options names its `group`."""

    group: ClassVar[PatternGroup]

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return self.group


class ApplyCastAwayVectorLeadingOneDimPatternsOp(
    _VectorPatternsOp, name="apply_patterns.vector.cast_away_vector_leading_one_dim"
):
    """Drops leading dimensions of size 1."""

    group = DROP_LEADING_UNIT_DIMS


class ApplyRankReducingSubviewPatternsOp(
    _VectorPatternsOp, name="apply_patterns.vector.rank_reducing_subview_patterns"
):
    """Transfers use a view of their memref without its dimensions of size 1."""

    group = DROP_TRANSFER_UNIT_DIMS


class ApplyDropUnitDimWithShapeCastPatternsOp(
    _VectorPatternsOp, name="apply_patterns.vector.drop_unit_dims_with_shape_cast"
):
    """Arithmetic, transposes and loops lose their dimensions of size 1."""

    group = DROP_UNIT_DIMS


class ApplyDropInnerMostUnitDimsFromXferOpsPatternsOp(
    _VectorPatternsOp, name="apply_patterns.vector.drop_inner_most_unit_dims_from_xfer_ops"
):
    """Transfers lose their last dimensions of size 1."""

    group = DROP_INNERMOST_TRANSFER_UNIT_DIMS


class ApplyTransferPermutationPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.transfer_permutation_patterns"):
    """Permutation maps become transposes and broadcasts."""

    group = LOWER_PERMUTATION_MAPS


class ApplyFoldArithExtensionPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.fold_arith_extension"):
    """Contractions take in the extensions of their factors."""

    group = FOLD_EXTENSIONS


class ApplyFoldElementwiseToVectorPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.elementwise_to_vector"):
    """The product of a broadcast column and row becomes an outer product."""

    group = PRODUCTS_TO_OUTER_PRODUCTS


class ApplyVectorReductionToContractPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.reduction_to_contract"):
    """Sums of products become contractions, which take in transposes and broadcasts."""

    group = REDUCTIONS_TO_CONTRACTIONS


class ApplySinkVectorPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.sink_ops"):
    """Element-wise ops run before broadcasts and transposes, and after extractions."""

    group = SINK_OPS


class ApplySinkVectorMemPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.sink_mem_ops"):
    """Loads and stores access only the part that is used."""

    group = SINK_MEMORY_OPS


class ApplyRewriteNarrowTypePatternsOp(_VectorPatternsOp, name="apply_patterns.vector.rewrite_narrow_types"):
    """Conversions of integers narrower than a byte work on whole bytes."""

    group = REWRITE_NARROW_TYPES


class ApplyLowerBitCastPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.lower_bitcast"):
    """Bitcasts are unrolled to rows."""

    group = unrolling.LOWER_BITCASTS


class ApplyLowerBroadcastPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.lower_broadcast"):
    """Broadcasts of vectors become insertions and broadcasts of scalars."""

    group = LOWER_BROADCASTS


class ApplyLowerCreateMaskPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.lower_create_mask"):
    """Masks become constants, and masks of rank 1."""

    group = LOWER_MASKS


class ApplyLowerMasksPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.lower_masks"):
    """Masks become constants, and masks of rank 1."""

    group = LOWER_MASKS


class ApplyLowerMaskedTransfersPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.lower_masked_transfers"):
    """Transfers and gathers leave their `vector.mask`."""

    group = LOWER_MASKED_ACCESSES


class ApplyMaterializeMasksPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.materialize_masks"):
    """Masks of rank 1 become comparisons, and guard the lanes that may be out of bounds."""

    group = materialize_masks()


class ApplyLowerOuterProductPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.lower_outerproduct"):
    """Outer products become arithmetic on rows."""

    group = LOWER_OUTER_PRODUCTS


class ApplyLowerGatherPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.lower_gather"):
    """Gathers are unrolled to rows."""

    group = unrolling.LOWER_GATHERS


class ApplyUnrollFromElementsPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.unroll_from_elements"):
    """`from_elements` is unrolled to rows."""

    group = unrolling.UNROLL_FROM_ELEMENTS


class ApplyUnrollToElementsPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.unroll_to_elements"):
    """`to_elements` is unrolled to rows."""

    group = unrolling.UNROLL_TO_ELEMENTS


class ApplyLowerScanPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.lower_scan"):
    """Scans become arithmetic on slices."""

    group = LOWER_SCANS


class ApplyLowerShapeCastPatternsOp(_VectorPatternsOp, name="apply_patterns.vector.lower_shape_cast"):
    """Shape casts become extractions and insertions."""

    group = LOWER_SHAPE_CASTS


class ApplyLowerInterleavePatternsOp(_VectorPatternsOp, name="apply_patterns.vector.lower_interleave"):
    """Interleaves and deinterleaves are unrolled to rows."""

    group = unrolling.LOWER_INTERLEAVES


class ApplyInterleaveToShufflePatternsOp(_VectorPatternsOp, name="apply_patterns.vector.interleave_to_shuffle"):
    """Interleaves of rows become shuffles."""

    group = unrolling.INTERLEAVES_TO_SHUFFLES


class ApplyLowerContractionPatternsOp(
    _VectorPatternsOp,
    name="apply_patterns.vector.lower_contraction",
    format="(`lowering_strategy` `=` $lowering_strategy^)? attr-dict",
):
    """Contractions become what the strategy names."""

    lowering_strategy: EnumAttr[VectorContractLowering] = ext.attribute(
        default=VectorContractLowering.OuterProduct, stored=False
    )

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return lower_contractions(VectorContractLowering(self.lowering_strategy.value))


class ApplyLowerMultiReductionPatternsOp(
    _VectorPatternsOp,
    name="apply_patterns.vector.lower_multi_reduction",
    format="(`lowering_strategy` `=` $lowering_strategy^)? attr-dict",
):
    """`multi_reduction` becomes arithmetic on rows, or reductions of rows."""

    lowering_strategy: EnumAttr[VectorMultiReductionLowering] = ext.attribute(
        default=VectorMultiReductionLowering.InnerParallel, stored=False
    )

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return lower_multi_reductions(VectorMultiReductionLowering(self.lowering_strategy.value))


class ApplySplitTransferFullPartialPatternsOp(
    _VectorPatternsOp,
    name="apply_patterns.vector.split_transfer_full_partial",
    format="(`split_transfer_strategy` `=` $split_transfer_strategy^)? attr-dict",
):
    """Transfers get a quick path for where they are in bounds."""

    split_transfer_strategy: EnumAttr[VectorTransferSplit] = ext.attribute(
        default=VectorTransferSplit.LinalgCopy, stored=False
    )

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return split_transfers(VectorTransferSplit(self.split_transfer_strategy.value))


class ApplyLowerTransferPatternsOp(
    _VectorPatternsOp,
    name="apply_patterns.vector.lower_transfer",
    format="(`max_transfer_rank` `=` $max_transfer_rank^)? attr-dict",
):
    """Transfers that are contiguous and in bounds become loads and stores."""

    max_transfer_rank: Attr[ext.I64Attr] = ext.attribute(default=1, stored=False)

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return lower_transfers(self.max_transfer_rank.value)


class ApplyTransferToScfPatternsOp(
    _VectorPatternsOp,
    name="apply_patterns.vector.transfer_to_scf",
    format="oilist(`max_transfer_rank` `=` $max_transfer_rank | `full_unroll` `=` $full_unroll) attr-dict",
):
    """Transfers become loops around transfers of lower rank."""

    max_transfer_rank: Attr[ext.I64Attr] = ext.attribute(default=1, stored=False)
    full_unroll: Attr[BoolAttr] = ext.attribute(default=False, stored=False)

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        if self.max_transfer_rank.value < 0:
            raise self.error("expects a 'max_transfer_rank' that is not negative")
        return transfers_to_scf(self.max_transfer_rank.value, full_unroll=bool(self.full_unroll.value))


class ApplyLowerTransposePatternsOp(
    _VectorPatternsOp,
    name="apply_patterns.vector.lower_transpose",
    format="oilist(`lowering_strategy` `=` $lowering_strategy | `avx2_lowering_strategy` `=` $avx2_lowering_strategy) "
    "attr-dict",
):
    """Transposes become moves of elements, or shuffles."""

    lowering_strategy: EnumAttr[VectorTransposeLowering] = ext.attribute(
        default=VectorTransposeLowering.EltWise, stored=False
    )
    avx2_lowering_strategy: Attr[BoolAttr] = ext.attribute(default=False, stored=False)

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        strategy = VectorTransposeLowering(self.lowering_strategy.value)
        return lower_transposes(strategy, shuffles_8x8=bool(self.avx2_lowering_strategy.value))
