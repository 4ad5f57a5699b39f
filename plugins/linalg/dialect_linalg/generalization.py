"""Rewrites that change how a structured op is spelled, and keep what it computes."""

from collections.abc import Sequence

from dialect_affine import AffineApplyOp
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import inverse, permuted, projection
from dialect_linalg.structured import IndexOp, StructuredOp
from dialecta.rewrite import BeforeOp


def generalize(op: StructuredOp) -> GenericOp:
    """Replaces an op with the `linalg.generic` that it stands for."""
    with BeforeOp(op):
        generic = GenericOp(op.results.types, op.dps_inputs, op.dps_inits, op.maps(), op.iterators())
    op.regions[0].move_blocks_to(generic.region)
    op.replace_with(generic)
    return generic


def interchange(op: GenericOp, order: Sequence[int]) -> None:
    """Makes the loop `order[i]` the op's loop `i`."""
    old_loops = projection(len(order), inverse(order), op.context)
    op.indexing_maps = [map.compose(old_loops) for map in op.maps()]
    op.iterator_types = permuted(op.iterators(), order)
    for index in op.index_ops():
        with BeforeOp(index):
            indices = [IndexOp(loop) for loop in range(len(order))]
            index.replace_with(AffineApplyOp(old_loops.get_submap([index.dim.value]), indices))
