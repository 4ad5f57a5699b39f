"""Lowers `pack` and `unpack` to pads, reshapes, transposes and slices, and folds their neighbours into them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from dialect_affine import folded_apply
from dialect_arith import constant
from dialect_linalg.dimension_ops import TransposeOp, transposed
from dialect_linalg.indexing import inverse, permuted, plain_loops
from dialect_linalg.named_ops import CopyOp
from dialect_linalg.patterns.relayout import only_drops_padding
from dialect_linalg.relayout_ops import PackOp, RelayoutOp, UnPackOp
from dialect_linalg.scalars import convert
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transforms.accesses import accesses_of
from dialect_linalg.transforms.reshaping import consecutive_groups
from dialect_linalg.values import clone_with, new_like, padding_of, size_of, sizes_of
from dialect_shaping import (
    Reassociation,
    Slice,
    collapse_sizes,
    fold_indices,
    infer_output_shape,
    static_indices,
    with_shape,
)
from dialect_tensor import (
    CollapseShapeOp,
    EmptyOp,
    ExpandShapeOp,
    ExtractSliceOp,
    InsertSliceOp,
    PadOp,
    cast_to,
    padded_shape,
)
from dialecta.dialects import ext
from dialecta.ir import DYNAMIC, AffineExpr, ComplexType, FloatType, IndexType, IntegerType, Value
from dialecta.rewrite import BeforeOp, NoMatchError, PatternGroup, Rewritten, pattern

LOWER_RELAYOUTS = PatternGroup("lower pack and unpack")
DECOMPOSE_SINGLE_TILES = PatternGroup("decompose pack and unpack")
INTO_RELAYOUTS = PatternGroup("fold into pack and unpack")


class LoweredPack(NamedTuple):
    """The ops that replace a `pack`, as far as they are needed."""

    pad: PadOp | None
    expand: ExpandShapeOp | None = None
    transpose: TransposeOp | None = None


class LoweredUnPack(NamedTuple):
    """The ops that replace an `unpack`, as far as they are needed."""

    empty: EmptyOp | None
    transpose: TransposeOp | None
    collapse: CollapseShapeOp | None
    slice: ExtractSliceOp


def _outer_order(op: RelayoutOp) -> list[int]:
    return op.outer_permutation or list(range(op.unpacked_type.rank))


def _tiling(op: RelayoutOp) -> tuple[Reassociation, list[int]]:
    """The expansion that puts each tile behind its outer dimension, and the transposition that packs that."""
    tiled = op.tiled_dimensions
    groups = consecutive_groups([1 + (dimension in tiled) for dimension in range(op.unpacked_type.rank)])
    return groups, [groups[dimension][0] for dimension in _outer_order(op)] + [groups[at][1] for at in tiled]


def _is_one_tile(op: RelayoutOp) -> bool:
    return op.tiled_dimensions == list(range(op.unpacked_type.rank)) and set(op.outer_sizes) == {1}


def _pad_to_whole_tiles(op: PackOp, shape: Sequence[int]) -> PadOp:
    """`shape` is what is known of the result."""
    source, positions = op.source, inverse(_outer_order(op))
    count, size, tile = map(AffineExpr.get_symbol, range(3))
    high: list[ext.Index] = [0] * source.type.rank
    for dimension, width in op.tile_by_dimension.items():
        known = [size_of(op.dest, positions[dimension]), size_of(source, dimension), width]
        high[dimension] = folded_apply(count * tile - size, known)
    low, padding, element = [0] * len(high), op.padding_value, source.type.element_type
    if padding is None:
        padding = convert(constant(element.element_type if isinstance(element, ComplexType) else element, 0), element)
    type = with_shape(source.type, list(map(max, shape, padded_shape(source.type.shape, low, high))))
    return PadOp.of_amounts(type, source, low, high).yield_everywhere(padding)


def lower_pack(op: PackOp, *, always_pads: bool = False, inserts_single_tile: bool = True) -> LoweredPack:
    """pack → transpose(expand(pad(x))), or insert_slice(pad(x)) where the result is one tile in the order of x."""
    has_zero = isinstance(op.source.type.element_type, IntegerType | IndexType | FloatType | ComplexType)
    pads = op.padding_value is not None or (always_pads and has_zero)
    groups, permutation = _tiling(op)
    shape = permuted(op.dest.type.shape, inverse(permutation))
    whole = with_shape(op.source.type, collapse_sizes(shape, groups))
    with BeforeOp(op):
        pad = _pad_to_whole_tiles(op, whole.shape) if pads else None
        padded = cast_to(whole, op.source if pad is None else pad.result)
        if inserts_single_tile and _is_one_tile(op):
            op.replace_with(InsertSliceOp.of_slice(padded, op.dest, Slice.whole(sizes_of(op.dest))))
            return LoweredPack(pad)
        sizes = None if op.inner_tiles else infer_output_shape(shape, groups, lambda at: size_of(padded, at))
        sizes = sizes or permuted(sizes_of(op.dest), inverse(permutation))
        expand = ExpandShapeOp.of_sizes(with_shape(whole, shape), padded, groups, sizes)
        transpose = TransposeOp.complete(expand, op.dest, permutation)
    op.replace_with(transpose)
    return LoweredPack(pad, expand, transpose)


def lower_unpack(op: UnPackOp, *, extracts_single_tile: bool = True) -> LoweredUnPack:
    """unpack → copy(extract_slice(collapse(transpose(x)))), or extract_slice(x) where x is one tile."""
    groups, permutation = _tiling(op)
    with BeforeOp(op):
        if extracts_single_tile and _is_one_tile(op):
            sizes: list[ext.Index] = [*[1] * op.dest.type.rank, *sizes_of(op.dest)]
            slice = ExtractSliceOp.of_slice(op.source, Slice.whole(sizes), op.dest.type)
            op.replace_with(slice)
            return LoweredUnPack(None, None, None, slice)
        empty = EmptyOp(permuted(sizes_of(op.source), inverse(permutation)), op.source.type.element_type)
        transpose = TransposeOp.complete(op.source, empty, inverse(permutation))
        type = with_shape(empty.result.type, collapse_sizes(empty.result.type.shape, groups))
        collapse = CollapseShapeOp(type, transpose, groups)
        slice = ExtractSliceOp.of_slice(collapse.result, Slice.whole(sizes_of(op.dest)))
        op.replace_with(CopyOp.complete([slice], [op.dest]))
    return LoweredUnPack(empty, transpose, collapse, slice)


@pattern(group=LOWER_RELAYOUTS)
def lower_relayout(op: PackOp | UnPackOp) -> Rewritten:
    """Any pack or unpack → simpler ops"""
    if 0 in op.dest.type.shape:
        return op.dest
    return bool(lower_pack(op) if isinstance(op, PackOp) else lower_unpack(op))


def _order_in_single_tile(op: RelayoutOp) -> list[int]:
    """The unpacked dimensions in their packed order, where each tiled one has a single tile."""
    tiled = op.tiled_dimensions
    if any(op.outer_sizes[dimension] != 1 for dimension in tiled):
        raise NoMatchError("require the tiled outer dimensions to be all 1s")
    return [dimension for dimension in _outer_order(op) if dimension not in tiled] + tiled


def _tile_shape(op: RelayoutOp) -> list[int]:
    """The packed shape without the outer dimensions that are tiled."""
    shape, tiled = op.packed_type.shape, op.tiled_dimensions
    outer = [size for size, dimension in zip(shape, _outer_order(op), strict=False) if dimension not in tiled]
    return outer + shape[op.unpacked_type.rank :]


@pattern(group=DECOMPOSE_SINGLE_TILES)
def decompose_pack(op: PackOp) -> Rewritten:
    """pack(x) → insert_slice(transpose(pad(x)))"""
    order, shape = _order_in_single_tile(op), _tile_shape(op)
    padded = op.source if op.padding_value is None else _pad_to_whole_tiles(op, permuted(shape, inverse(order))).result
    tile = cast_to(with_shape(op.dest.type, shape), transposed(padded, order))
    return InsertSliceOp.of_slice(tile, op.dest, Slice.whole(sizes_of(op.dest)))


@pattern(group=DECOMPOSE_SINGLE_TILES)
def decompose_unpack(op: UnPackOp) -> Rewritten:
    """unpack(x) → insert_slice(extract_slice(transpose(extract_slice(x))))"""
    order, type = _order_in_single_tile(op), with_shape(op.source.type, _tile_shape(op))
    tile = ExtractSliceOp.of_slice(op.source, Slice.whole(sizes_of(op.source)), type).result
    whole = Slice.whole(sizes_of(op.dest))
    return InsertSliceOp.of_slice(
        ExtractSliceOp.of_slice(transposed(tile, inverse(order)), whole).result, op.dest, whole
    )


def empty_relayout_patterns(single_use_only: bool = False) -> PatternGroup:
    """Folds a pack or an unpack of a `tensor.empty`."""
    group = PatternGroup("fold pack and unpack into empty")

    @pattern(group=group)
    def relayout_of_empty(op: PackOp | UnPackOp, source: EmptyOp) -> Rewritten:
        """pack(empty into x) → x, where no padding is written"""
        is_padded = isinstance(op, PackOp) and op.padding_value is not None
        return None if is_padded or (single_use_only and not op.source.has_one_use) else op.dest

    return group


@pattern(group=INTO_RELAYOUTS)
def pack_of_pad(op: PackOp, source: PadOp) -> Rewritten:
    """pack(pad(x, v)) → pack(x, padding v), where the pad only completes the last tiles"""
    value, own, shape = source.uniform_value, op.padding_value, source.source.type.shape
    if source.nofold or value is None or any(amount != 0 for amount in fold_indices(source.mixed_low)):
        return None
    if own is not None and own is not value and (own.constant is None or own.constant is not value.constant):
        return None
    tiles, high = op.tile_by_dimension, static_indices(fold_indices(source.mixed_high))
    for dimension in source.padded_dims:
        tile, size = ext.constant_index(tiles.get(dimension)), shape[dimension]
        if tile is None or size == DYNAMIC or not 0 <= high[dimension] <= -size % tile:
            return None
    op.source, op.padding_value = source.source, padding_of(source)
    return True


@pattern(group=INTO_RELAYOUTS)
def slice_of_unpack(op: ExtractSliceOp, source: UnPackOp) -> Rewritten:
    """extract_slice(unpack(x)) → unpack(x), where the slice only drops padding"""
    if not only_drops_padding(source, op):
        return None
    return clone_with(source, [source.source, new_like(op.result, op.mixed_sizes), *source.inner_tiles])


def _permutation_of(op: object) -> list[int] | None:
    """That of a transpose on tensors, however it is spelled."""
    if not isinstance(op, StructuredOp) or len(op.operands) != 2 or len(op.results) != 1:
        return None
    (source,), (output,) = accesses_of(op)
    if op.body.first_op is not op.body.last_op or op.body.terminator.operands[0] is not source.argument:
        return None
    if not (source.map.is_permutation and output.map.is_permutation):
        return None
    permutation = list(map(plain_loops(source.map).index, plain_loops(output.map)))
    return permutation if permuted(source.value.type.shape, permutation) == output.value.type.shape else None


def with_transposed_side(
    op: RelayoutOp, source: Value[Any], dest: Value[Any], permutation: Sequence[int], is_packed_side: bool
) -> RelayoutOp | None:
    """Builds `op` for a packed or an unpacked tensor that is the old one transposed."""
    outer, tiled, tiles, rank = _outer_order(op), op.tiled_dimensions, op.tiles, op.unpacked_type.rank
    if not is_packed_side:
        outer, tiled = [[permutation.index(dimension) for dimension in part] for part in (outer, tiled)]
    elif sorted(permutation[:rank]) == list(range(rank)):
        inner = [position - rank for position in permutation[rank:]]
        outer, tiled, tiles = permuted(outer, permutation[:rank]), permuted(tiled, inner), permuted(tiles, inner)
    else:
        return None
    new: Any = clone_with(op, [source, dest, *op.operands[2:]])
    new.outer_dims_perm, new.inner_dims_pos = outer, tiled
    new.static_inner_tiles, new.inner_tiles = ext.split_indices(tiles)
    return new  # type: ignore[no-any-return]


@pattern(group=INTO_RELAYOUTS)
def transpose_of_relayout(op: StructuredOp) -> Rewritten:
    """transpose(pack(x)) → pack(x), and the same for unpack"""
    producer = op.operands[0].owner if op.operands else None
    if not isinstance(producer, RelayoutOp) or (permutation := _permutation_of(op)) is None:
        return None
    return with_transposed_side(producer, producer.source, op.operands[1], permutation, isinstance(producer, PackOp))


@pattern(group=INTO_RELAYOUTS)
def relayout_of_transpose(op: PackOp | UnPackOp) -> Rewritten:
    """pack(transpose(x)) → pack(x), and the same for unpack"""
    producer = op.source.owner
    if not isinstance(producer, StructuredOp) or (permutation := _permutation_of(producer)) is None:
        return None
    return with_transposed_side(op, producer.operands[0], op.dest, inverse(permutation), isinstance(op, UnPackOp))
