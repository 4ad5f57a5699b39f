"""Vectorizes everything inside an op, and tidies the result."""

import dialect_memref as memref
from dialect_linalg.named_ops import CopyOp
from dialect_linalg.transforms.decomposition import DECOMPOSE_PAD
from dialect_shaping.vectorization import VectorizableOpInterface, VectorOptions, vectorize
from dialect_tensor.transforms.transfers import INTO_TRANSFERS
from dialect_tensor.vectorization import PADS_INTO_TRANSFERS
from dialect_vector import TransferReadOp, TransferWriteOp
from dialect_vector.lowering.transfers import LOWER_PERMUTATION_MAPS
from dialect_vector.lowering.unrolling import LOWER_STEPS
from dialect_vector.transforms.products import FOLD_EXTENSIONS, REDUCTIONS_TO_CONTRACTIONS
from dialect_vector.transforms.sinking import SINK_OPS
from dialect_vector.whole_transfers import require_lane_types
from dialecta.ir import MemRefType, Operation
from dialecta.rewrite import (
    FrozenRewritePatternSet,
    GreedyRewriteConfig,
    PatternGroup,
    Rewritten,
    canonicalization_patterns,
    pattern,
    rewrite_greedily,
)


def vectorization_patterns(options: VectorOptions) -> PatternGroup:
    """Vectorizes the ops that implement `VectorizableOpInterface`, and `memref.copy`."""
    group = PatternGroup("vectorization")

    @pattern(group=group)
    def vectorize_op(op: VectorizableOpInterface) -> Rewritten:
        model = VectorizableOpInterface.of(op)
        return model.build_vectorized(options) if model is not None and model.is_vectorized_unasked else None

    @pattern(group=group)
    def vectorize_copy(op: memref.CopyOp) -> Rewritten:
        source, target = op.operands.types
        if not (isinstance(source, MemRefType) and isinstance(target, MemRefType)):
            return None
        require_lane_types([source.element_type])
        if source.shape != target.shape or min(source.shape, default=1) < 1:
            return None
        return vectorize(CopyOp.complete(op.operands[:1], op.operands[1:]))

    return group


def vectorize_children(
    root: Operation,
    options: VectorOptions | None = None,
    *,
    padding: bool = False,
    fold_extensions: bool = False,
    form_contractions: bool = True,
    lower_permutation_maps: bool = True,
) -> bool:
    """Vectorizes what it can inside an op that is isolated from above. False if the rewriting did not converge.

    The four switches choose whether pads are vectorized, extensions are folded into `vector.contract`, reductions of
    products become that op, and transfers leave permuting and broadcasting to other ops.
    """
    groups = [
        vectorization_patterns(options or VectorOptions()),
        LOWER_PERMUTATION_MAPS if lower_permutation_maps else [],
        REDUCTIONS_TO_CONTRACTIONS if form_contractions else [],
        SINK_OPS,
        canonicalization_patterns(root.context, TransferReadOp, TransferWriteOp),
        INTO_TRANSFERS,
        FOLD_EXTENSIONS if fold_extensions else [],
        [*PADS_INTO_TRANSFERS, *DECOMPOSE_PAD] if padding else [],
        LOWER_STEPS,
    ]
    patterns = FrozenRewritePatternSet(PatternGroup("vectorize children", *groups), root.context)
    return rewrite_greedily(root, patterns, GreedyRewriteConfig())
