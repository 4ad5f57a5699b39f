"""The `transform.apply_patterns` ops for linalg."""

from collections.abc import Iterable

import dialect_affine as affine
import dialect_memref as memref
import dialect_scf as scf
import dialect_tensor as tensor
from dialect_linalg.extensions import PATTERN_OPS, RELAYOUT_PATTERN_OPS
from dialect_linalg.transforms import contractions, decomposition, operands, relayouts
from dialect_linalg.transforms.unit_dims import unit_dim_patterns
from dialect_transform import PatternDescriptorOp, TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr
from dialecta.ir import BoolAttr
from dialecta.rewrite import Pattern, canonicalization_patterns

_BUILT_BY_TILING = {
    *(affine.AffineApplyOp, affine.AffineForOp, affine.AffineMinOp, affine.AffineMaxOp),
    *(memref.SubViewOp, memref.ViewOp, scf.ForOp, scf.ParallelOp),
    *(tensor.CastOp, tensor.EmptyOp, tensor.ExtractSliceOp, tensor.InsertSliceOp, tensor.PadOp),
}


class _Patterns(PatternDescriptorOp, extension=PATTERN_OPS):
    pass


class ApplyDecomposeTensorPackUnpackPatternsOp(_Patterns, name="apply_patterns.linalg.decompose_pack_unpack"):
    """Turns a pack or an unpack of a single tile into a transpose and slices."""

    group = relayouts.DECOMPOSE_SINGLE_TILES


class ApplyDecomposeTensorPadPatternsOp(_Patterns, name="apply_patterns.linalg.decompose_pad"):
    """Turns a pad into an insertion into a filled tensor."""

    group = decomposition.DECOMPOSE_PAD


class ApplyEraseUnnecessaryInputsPatternsOp(_Patterns, name="apply_patterns.linalg.erase_unnecessary_inputs"):
    """Drops the operands of generics that are unused or repeated."""

    group = operands.UNNECESSARY_INPUTS


class ApplyFoldAddIntoDestPatternsOp(_Patterns, name="apply_patterns.linalg.fold_add_into_dest"):
    """Starts a contraction from what would be added to it, in place of zeros."""

    group = contractions.ADD_INTO_DEST


class ApplyFoldIntoPackAndUnpackPatternsOp(
    PatternDescriptorOp, name="apply_patterns.tensor.fold_into_pack_and_unpack", extension=RELAYOUT_PATTERN_OPS
):
    """Folds pads, slices and transposes into the pack or the unpack next to them."""

    group = relayouts.INTO_RELAYOUTS


class ApplyFoldPackUnpackIntoEmptyPatternsOp(_Patterns, name="apply_patterns.linalg.fold_pack_unpack_into_empty"):
    """Folds a pack or an unpack of a `tensor.empty`."""

    fold_single_use_only: Attr[BoolAttr] = ext.attribute(default=False, kw_only=True)

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return relayouts.empty_relayout_patterns(self.fold_single_use_only.value)


class ApplyFoldUnitExtentDimsViaReshapesPatternsOp(
    _Patterns, name="apply_patterns.linalg.fold_unit_extent_dims_via_reshapes"
):
    """Drops dimensions of size 1 with reshapes."""

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return unit_dim_patterns(self.context)


class ApplyFoldUnitExtentDimsViaSlicesPatternsOp(
    _Patterns, name="apply_patterns.linalg.fold_unit_extent_dims_via_slices"
):
    """Drops dimensions of size 1 with slices."""

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return unit_dim_patterns(self.context, by_slices=True)


class ApplyTilingCanonicalizationPatternsOp(_Patterns, name="apply_patterns.linalg.tiling_canonicalization"):
    """The canonicalizations of linalg, and of the ops that tiling builds."""

    def patterns(self, state: TransformState) -> Iterable[Pattern]:
        return [
            made
            for made in canonicalization_patterns(self.context)
            if made.root in _BUILT_BY_TILING or made.function.__module__.startswith("dialect_linalg.")
        ]
