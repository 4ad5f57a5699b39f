"""Splits the loops of a structured op into tiles, and lays out its operands tile by tile."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dialect_affine import dims, folded_apply
from dialect_linalg.classification import contraction_dims
from dialect_linalg.generalization import generalize, interchange
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import element_of, is_permutation, loops_in, permuted, plain_loops, shape_of
from dialect_linalg.relayout_ops import PackOp, UnPackOp
from dialect_linalg.structured import IndexOp, StructuredOp
from dialect_linalg.transforms.accesses import Access, accesses_of, rewrite_indices, with_accesses
from dialect_linalg.transforms.padding import check_resizable, rounded_up
from dialect_linalg.transforms.padding_values import build_padding, harmless_paddings
from dialect_linalg.transforms.relayouts import with_transposed_side
from dialect_linalg.values import new_like, sizes_of, with_operands
from dialect_scf.tiling.building import building_before
from dialect_shaping import fold_index, index_value
from dialecta.dialects.ext import Index, split_indices
from dialecta.ir import DYNAMIC, AffineDimExpr, AffineExpr, AffineMap, Attribute, Value
from dialecta.rewrite import BeforeOp, NoMatchError


class Transposed(NamedTuple):
    """The ops after a change of layout. Only an output has an `unpack`."""

    op: GenericOp
    pack: PackOp
    unpack: UnPackOp | None


def _paddings(op: StructuredOp, tiles: Mapping[int, Index]) -> dict[int, Attribute]:
    """The padding of each operand that is packed. Raises `NoMatchError` if the op cannot be."""
    check_resizable(op, tiles)
    maps, sizes = op.maps(), op.static_loop_sizes()
    for map in maps:
        for loop in tiles:
            if not sum(loop in loops_in(expr) for expr in map.results) == plain_loops(map).count(loop) <= 1:
                raise NoMatchError(f"loop {loop} must index at most one dimension, all by itself, but is in {map}")
    packed = [position for position, map in enumerate(maps) if tiles.keys() & plain_loops(map)]
    return harmless_paddings(op, [loop for loop, tile in tiles.items() if not _divides(tile, sizes[loop])], packed)


def _divides(tile: Index, size: int) -> bool:
    return tile == 1 or (isinstance(tile, int) and size != DYNAMIC and size % tile == 0)


def _layout(map: AffineMap, tiles: Mapping[int, Index]) -> dict[int, Index]:
    """The tile of each dimension that has one, in the order of the loops."""
    places = {expr.position: at for at, expr in enumerate(map.results) if isinstance(expr, AffineDimExpr)}
    return {places[loop]: tile for loop, tile in tiles.items() if loop in places}


def _layout_fields(layout: Mapping[int, Index]) -> tuple[list[int], list[Value], list[int]]:
    static, dynamic = split_indices(layout.values())
    return list(layout), dynamic, static


def _pack(source: Value, layout: Mapping[int, Index], padding: Attribute) -> Value:
    sizes, shape, (s0, s1) = sizes_of(source), shape_of(source.type), map(AffineExpr.get_symbol, range(2))
    for dimension, tile in layout.items():
        count = folded_apply(AffineExpr.get_ceil_div(s0, s1), [sizes[dimension], tile])
        sizes[dimension] = index_value(count) if shape[dimension] == DYNAMIC else count
    dest = new_like(source, [*sizes, *layout.values()])
    is_exact = DYNAMIC not in shape and all(_divides(tile, shape[at]) for at, tile in layout.items())
    value = None if is_exact else build_padding(padding, element_of(source.type))
    return PackOp(source, dest, *_layout_fields(layout), padding_value=value).result


def pack(op: StructuredOp, sizes: Sequence[Index]) -> GenericOp:
    """Adds an inner loop of that size for each loop whose size is not zero, and a dimension to what it indexes."""
    kinds = op.iterators()
    if len(sizes) != len(kinds):
        raise NoMatchError(f"requires number of packed sizes match the number of loops ({len(sizes)} vs {len(kinds)})")
    tiles = {loop: tile for loop, tile in enumerate(map(fold_index, sizes)) if tile != 0}
    paddings, count = _paddings(op, tiles), len(kinds) + len(tiles)
    inner_loops = {loop: number for number, loop in enumerate(tiles, len(kinds))}
    inputs, outputs = accesses_of(op)

    def packed(position: int, access: Access) -> Access:
        inner = [dims(count)[inner_loops[loop]] for loop in tiles if loop in plain_loops(access.map)]
        value = _pack(access.value, _layout(access.map, tiles), paddings[position]) if inner else access.value
        return Access(value, AffineMap.get(count, 0, [*access.map.results, *inner]), access.argument)

    def index_for(loop: int) -> Value:
        if loop not in tiles:
            return IndexOp(loop).result
        indices = [IndexOp(loop).result, IndexOp(inner_loops[loop]).result, tiles[loop]]
        return index_value(folded_apply(dims(2)[0] * AffineExpr.get_symbol(0) + dims(2)[1], indices))

    with building_before(op):
        accesses = [packed(*pair) for pair in enumerate([*inputs, *outputs])]
        kinds += [kinds[loop] for loop in tiles]
        generic = with_accesses(op, accesses[: len(inputs)], accesses[len(inputs) :], kinds)
        rewrite_indices(generic, index_for)
        results: list[Value] = list(generic.results)
        for number, output in enumerate(outputs):
            if layout := _layout(output.map, tiles):
                results[number] = UnPackOp(results[number], output.value, *_layout_fields(layout)).result
    op.replace_with(results)
    return generic


def matmul_loops(op: StructuredOp) -> list[int] | None:
    """The innermost loops that are the m, n and k of a matrix product, if the op holds one."""
    found = contraction_dims(op)
    return [found.m[-1], found.n[-1], found.k[-1]] if found and found.m and found.n and found.k else None


def pack_matmul(
    op: StructuredOp, sizes: Sequence[Index], order: Sequence[int] = (0, 1, 2), multiples: Sequence[int] = ()
) -> GenericOp:
    """Packs the `matmul_loops`, and makes them the last three, at the places in `order`.

    A loop with a multiple that is not zero becomes a single tile, padded to that multiple.
    """
    if (loops := matmul_loops(op)) is None:
        raise NoMatchError("the op holds no matrix product")
    if any(multiple < 0 for multiple in multiples):
        raise NoMatchError("the multiples must not be negative")
    whole = {loop: multiple for loop, multiple in zip(loops, multiples, strict=False) if multiple}
    tiles = dict(zip(loops, map(fold_index, sizes), strict=True)) | whole
    _paddings(op, {loop: tile for loop, tile in tiles.items() if tile != 0})
    with BeforeOp(op):
        extents = op.loop_sizes() if whole else []
        tiles |= {loop: rounded_up(extents[loop], multiple) for loop, multiple in whole.items()}
    new_order = [loop for loop in range(len(op.iterators())) if loop not in loops]
    new_order += [loop for _, loop in sorted(zip(order, loops, strict=True))]
    generic = op if isinstance(op, GenericOp) else generalize(op)
    interchange(generic, new_order)
    return pack(generic, [tiles.get(loop, 0) for loop in new_order])


def transpose_packing(pack: PackOp, outer: Sequence[int] = (), inner: Sequence[int] = ()) -> Transposed:
    """Permutes the outer and the inner dimensions of a packed operand, and makes up for that in its only user."""
    uses, rank = list(pack.result.uses), pack.source.type.rank
    if len(uses) != 1 or not isinstance(op := uses[0].owner.opview, StructuredOp):
        raise NoMatchError("not a single use by the LinalgOp target")
    for name, given, count in (("outer_perm", outer, rank), ("inner_perm", inner, len(pack.tiles))):
        if given and (len(given) != count or not is_permutation(given)):
            raise NoMatchError(f"invalid {name}")
    position = uses[0].operand_number
    users = op.results[position - op.init_positions.start].users if position in op.init_positions else None
    unpack = users[0] if users and isinstance(users[0], UnPackOp) else None
    if users is not None and (len(users) != 1 or unpack is None or unpack.dest.owner is op):
        raise NoMatchError("the result for a packed output must be used only by one unpack")
    if unpack is not None and unpack.dest.type.rank != rank:
        raise NoMatchError("the pack and the unpack have different numbers of tiles")
    permutation = [*(outer or range(rank)), *[rank + at for at in inner or range(len(pack.tiles))]]
    with BeforeOp(pack):
        dest = new_like(pack.dest, permuted(sizes_of(pack.dest), permutation))
        new_pack = with_transposed_side(pack, pack.source, dest, permutation, True)
    assert isinstance(new_pack, PackOp)
    generic = op if isinstance(op, GenericOp) else generalize(op)
    maps, operands = generic.maps(), list(generic.operands)
    maps[position], operands[position] = maps[position].get_submap(permutation), new_pack.result
    generic.indexing_maps = maps
    with_operands(generic, operands)
    pack.erase()
    if unpack is None:
        return Transposed(generic, new_pack, None)
    with BeforeOp(unpack):
        new_unpack = with_transposed_side(unpack, unpack.source, unpack.dest, permutation, True)
    assert isinstance(new_unpack, UnPackOp)
    unpack.replace_with(new_unpack)
    return Transposed(generic, new_pack, new_unpack)
