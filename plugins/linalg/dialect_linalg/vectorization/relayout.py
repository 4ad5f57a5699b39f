"""A pack or an unpack is a read, a shape cast, a transposition and a write."""

from collections.abc import Sequence

import dialect_arith as arith
import dialect_vector as vector
from dialect_linalg.extensions import VECTORIZATION
from dialect_linalg.indexing import permuted
from dialect_linalg.relayout_ops import PackOp, RelayoutOp
from dialect_shaping.vectorization import VectorizableOpInterface, VectorOptions
from dialect_vector.lowering.building import poison, reorder, reshape
from dialect_vector.shapes import UNIT, Dim
from dialect_vector.whole_transfers import dims_for, read_whole, require_lane_types, write_whole
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import Value
from dialecta.rewrite import NoMatchError


def _as_dim(tile: Index) -> Dim | None:
    """For a tile that is a constant, or one times `vector.vscale`."""
    if (size := ext.constant_index(tile)) is not None:
        return Dim(size)
    product = tile.owner if isinstance(tile, Value) else None
    if isinstance(product, arith.MulIOp):
        for scale, factor in (product.operands, product.operands[::-1]):
            if isinstance(scale.owner, vector.VectorScaleOp) and (size := ext.constant_index(factor)) is not None:
                return Dim(size, is_scalable=True)
    return None


def _merged(outer: Dim, inner: Dim, tile: Index, options: VectorOptions) -> Dim:
    """Spare lanes in a tile would shift the tiles after it."""
    known = _as_dim(tile)
    is_exact = options.assume_dynamic_sizes_match if known is None else known == inner
    if not is_exact and (outer != UNIT or (known is not None and known.size > inner.size)):
        raise NoMatchError(f"the vector size {inner} is not known to be the size of its tile")
    if outer.is_scalable and inner.is_scalable:
        raise NoMatchError("a tile and the number of tiles cannot both be scalable")
    return Dim(outer.size * inner.size, outer.is_scalable or inner.is_scalable)


@VECTORIZATION.implements(VectorizableOpInterface, RelayoutOp)
class _Relayout(ext.Model[RelayoutOp], VectorizableOpInterface):
    """The vector sizes are those of the packed tensor."""

    def build_vectorized(self, options: VectorOptions) -> Sequence[Value]:
        op, element, use_mask = self.op, self.op.source.type.element_type, bool(options.sizes)
        require_lane_types([element])
        if not use_mask and not op.unpacked_type.has_static_shape:
            raise NoMatchError("a dynamic shape needs vector sizes")
        # Each dimension is named by that of the unpacked tensor, and by whether it runs within a tile.
        dimensions, tiles = range(op.unpacked_type.rank), op.tile_by_dimension
        packed = [(dim, False) for dim in permuted(dimensions, op.outer_permutation)] + [(dim, True) for dim in tiles]
        dims, split = dict(zip(packed, dims_for(op.packed_type.shape, options), strict=True)), sorted(packed)
        merged = [
            _merged(dims[dim, False], dims[dim, True], tiles[dim], options) if dim in tiles else dims[dim, False]
            for dim in dimensions
        ]
        if isinstance(op, PackOp):
            lanes = read_whole(op.source, merged, op.padding_value or poison(element), use_mask=use_mask)
            lanes = reorder(reshape(lanes, [dims[name] for name in split]), split, packed)
        else:
            lanes = read_whole(op.source, list(dims.values()), poison(element), use_mask=use_mask)
            lanes = reshape(reorder(lanes, packed, split), merged)
        return write_whole(lanes, op.dest, use_mask=use_mask)
