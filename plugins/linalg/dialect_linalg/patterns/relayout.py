"""Simplifications of `pack` and `unpack`."""

from typing import Any

from dialect_linalg.dialect import Linalg
from dialect_linalg.indexing import inverse
from dialect_linalg.patterns.structured import cast_to_shape
from dialect_linalg.relayout_ops import PackOp, RelayoutOp, UnPackOp
from dialect_linalg.values import clone_with
from dialect_shaping import first_destination, same_indices, static_indices
from dialect_tensor import CastOp, ExtractSliceOp, cast_to, refined_source
from dialecta.dialects import ext
from dialecta.dialects.ext import Index, Rewritten, pattern
from dialecta.ir import DYNAMIC, InsertionPoint, Value


def _outer_positions(op: RelayoutOp) -> list[int]:
    """Where each unpacked dimension is in the packed tensor."""
    return inverse(op.outer_permutation) or list(range(op.unpacked_type.rank))


def _undo_each_other(pack: PackOp, unpack: UnPackOp) -> bool:
    return (
        pack.padding_value is None
        and pack.tiled_dimensions == unpack.tiled_dimensions
        and _outer_positions(pack) == _outer_positions(unpack)
        and same_indices(pack.tiles, unpack.tiles)
    )


def _with_shared_sizes(op: RelayoutOp) -> list[Value] | None:
    """The source and the destination, each cast to the sizes of untiled dimensions that only the other knows."""
    unpacked, packed = op.unpacked_type.shape, op.packed_type.shape
    for dimension, position in enumerate(_outer_positions(op)):
        if dimension not in op.tiled_dimensions:
            unpacked[dimension] = packed[position] = max(unpacked[dimension], packed[position])
    if (unpacked, packed) == (op.unpacked_type.shape, op.packed_type.shape):
        return None
    shapes = (unpacked, packed) if isinstance(op, PackOp) else (packed, unpacked)
    return list(map(cast_to_shape, shapes, (op.source, op.dest)))


def _set_dest(op: RelayoutOp, dest: Value) -> None:
    op.dest = dest
    op.result.set_type(dest.type)


@pattern
def pack_of_unpack(op: PackOp) -> Rewritten:
    """pack(unpack(x)) → x"""
    inner = op.source.owner
    if isinstance(inner, UnPackOp) and inner.source.type is op.dest.type and _undo_each_other(op, inner):
        return inner.source
    return None


@pattern
def drop_unused_padding(op: PackOp) -> Rewritten:
    """pack(x, padding) → pack(x), where the tiles divide their dimensions"""
    if op.padding_value is None or not op.has_only_full_tiles():
        return None
    op.padding_value = None
    return True


@pattern
def infer_sizes_of_pack(op: PackOp) -> Rewritten:
    """An untiled dimension has one size on both sides."""
    if (operands := _with_shared_sizes(op)) is None:
        return None
    type, op.source = op.result.type, operands[0]
    _set_dest(op, operands[1])
    if op.result.type is not type:
        cast = CastOp(type, op.result, ip=InsertionPoint.after(op))
        op.result.replace_all_uses_except(cast.dest, cast)
    return True


@pattern
def unpack_of_pack(op: UnPackOp) -> Rewritten:
    """unpack(pack(x)) → x"""
    inner = op.source.owner
    if isinstance(inner, PackOp) and inner.source.type is op.dest.type and _undo_each_other(inner, op):
        return inner.source
    return None


@pattern
def unpack_into_overwritten_result(op: UnPackOp) -> Rewritten:
    """unpack(x into op(outs: y)) → unpack(x into y)"""
    first, steps = first_destination(op.dest)
    if not steps:
        return None
    op.dest = first
    return True


def only_drops_padding(op: UnPackOp, user: ExtractSliceOp) -> bool:
    """Whether the slice keeps some of every tile."""
    shape, slice, tiles = user.result.type.shape, user.slice, op.tile_by_dimension
    if len(shape) != op.dest.type.rank or not (slice.has_zero_offsets and slice.has_unit_strides):
        return False
    widths = static_indices([tiles.get(dimension, 1) for dimension in range(len(shape))])
    return all(
        DYNAMIC not in (size, count, width) and count * width - size < width
        for size, count, width in zip(shape, op.outer_sizes, widths, strict=True)
    )


@pattern
def slice_of_unpack(op: UnPackOp) -> Rewritten:
    """extract_slice(unpack(x into y)) → unpack(x into extract_slice(y))"""
    user = op.result.users[0] if op.result.has_one_use else None
    if not isinstance(user, ExtractSliceOp) or not only_drops_padding(op, user):
        return None
    # The slice's own offsets and strides may be defined after this op.
    _set_dest(op, ExtractSliceOp.of_slice(op.dest, user.slice.folded(), user.result.type).result)
    user.replace_with(op.result)
    return True


@pattern
def infer_sizes_of_unpack(op: UnPackOp) -> Rewritten:
    """An untiled dimension has one size on both sides."""
    operands = _with_shared_sizes(op)
    return None if operands is None else CastOp(op.result.type, clone_with(op, [*operands, *op.inner_tiles]))


def _sizes_agree(op: RelayoutOp, source: Value[Any], dest: Value[Any]) -> bool:
    """Whether the op would verify on these. Behind casts, sizes may contradict each other in code that never runs."""
    unpacked, packed = [value.type.shape for value in ((source, dest) if isinstance(op, PackOp) else (dest, source))]
    tiles = dict(zip(op.tiled_dimensions, packed[len(unpacked) :], strict=True))
    needs_full_tiles = isinstance(op, PackOp) and op.padding_value is None
    for dimension, (size, position) in enumerate(zip(unpacked, _outer_positions(op), strict=True)):
        tile, count = tiles.get(dimension, 1), packed[position]
        if not tile or (DYNAMIC not in (size, tile, count) and count != -(-size // tile)):
            return False
        divisor = (ext.constant_index(op.tile_by_dimension[dimension]) or count) if tile == DYNAMIC else tile
        if needs_full_tiles and DYNAMIC not in (size, divisor) and divisor and size % divisor:
            return False
    return True


@pattern(group=Linalg)
def relayout_of_casts(op: PackOp | UnPackOp) -> Rewritten:
    """op(cast(x)) → cast(op(x)), where the inner cast only forgets sizes"""
    operands = list(map(refined_source, op.operands))
    if operands == list(op.operands) or not _sizes_agree(op, *operands[:2]):
        return None
    copy = clone_with(op, operands)
    inner_sizes = copy.packed_type.shape[copy.unpacked_type.rank :]
    tiles: list[Index] = [tile if size == DYNAMIC else size for tile, size in zip(op.tiles, inner_sizes, strict=True)]
    copy.static_inner_tiles, copy.inner_tiles = ext.split_indices(tiles)
    return cast_to(op.result.type, copy.result)
