"""Fuses producers into loops."""

import contextlib
from collections.abc import Container, Sequence
from typing import NamedTuple

from dialect_scf.forall import ForallOp, InParallelOp
from dialect_scf.loops import ForOp
from dialect_scf.tiling.building import tiling_for
from dialect_scf.tiling.fuser import Fuser, FusionControl, Origin, check_repeatable
from dialect_scf.tiling.loops import TiledOp, sizes_by_loop, tile_using_for, tile_using_forall
from dialect_scf.tiling.outputs import init_of, loop_of, write_of
from dialect_shaping import (
    DestinationStyleOpInterface,
)
from dialect_shaping.tiling import TilingInterface
from dialect_tensor import ExtractSliceOp
from dialecta.dialects.ext import Index
from dialecta.ir import AffineDimExpr, InsertionPoint, Operation, OpResult, Value


class Fusion(NamedTuple):
    """The outcome of fusing ops into another."""

    container: Operation
    """A loop is replaced when it gains results."""
    ops: Sequence[Operation]
    """The tiles or copies that have been built in it."""


def fuse_producers(container: Operation, control: FusionControl | None = None, *, exact: Container[int] = ()) -> Fusion:
    """Computes in a loop, tile by tile, whatever it takes slices from, as far back as possible and `control` allows.

    That includes what a result of the loop starts from, such as a `linalg.fill`, whose tiles then go straight into it.
    `exact` has the numbers of the results that the loop's tiles are known to make up, even if the IR does not show it.
    """
    fuser = Fuser(container, control, exact)
    fuser.fuse_all()
    fuser.finish()
    return Fusion(fuser.container, fuser.fused)


def _exact_results(tiling: TilingInterface, tiled: Sequence[int]) -> list[int]:
    """Those that each tiled loop indexes alone, and with no other dimension than the loops have."""
    maps, writer = tiling.operand_maps(), DestinationStyleOpInterface.of(tiling.this_op)
    if maps is None or writer is None:
        return []
    result_maps = [maps[position] for position in writer.init_positions]
    return [
        number
        for number, map in enumerate(result_maps)
        if map.is_projected_permutation and set(tiled) <= map.used_positions(AffineDimExpr)
    ]


def tile_and_fuse(
    op: Operation,
    sizes: Sequence[Index],
    interchange: Sequence[int] = (),
    *,
    parallel: bool = False,
    control: FusionControl | None = None,
) -> tuple[TiledOp, Sequence[Operation]]:
    """Tiles `op` with `scf.for`, or in `parallel` with `scf.forall`, and fuses producers. Also returns their tiles."""
    tiling = tiling_for(op)
    exact = _exact_results(tiling, list(sizes_by_loop(tiling, sizes, interchange)))
    if parallel:
        tiled = tile_using_forall(op, sizes, interchange, normalized=False)
    else:
        tiled = tile_using_for(op, sizes, interchange)
    if not tiled.loops:
        return tiled, []
    bodies = [loop.body for loop in tiled.loops]
    fusion = fuse_producers(tiled.loops[0], control, exact=exact)
    return TiledOp(tiled.op, [loop_of(body) for body in bodies]), fusion.ops


def _slices_of(result: OpResult, fuser: Fuser) -> list[tuple[ExtractSliceOp, Origin]]:
    """Those in the container that are taken from the result, and then those of a tensor that starts as it."""
    container, sources = fuser.container, list[Value]([result])
    if isinstance(container, ForOp | ForallOp):
        writes = [write_of(container, n) for n in range(len(container.results)) if init_of(container, n) is result]
        sources += [write.arguments[-1] for write in writes if write is not None]
    users = [user for source in sources for user in source.users if isinstance(user, ExtractSliceOp)]
    origins = [(user, fuser.origin_of(user)) for user in users if container.is_ancestor_of(user)]
    return [(slice, origin) for slice, origin in origins if origin is not None]


def fuse_into(producer: Operation, container: Operation, control: FusionControl | None = None) -> Fusion:
    """Gives each use of `producer` in `container` a tile of it, or else a whole copy."""
    fuser = Fuser(container, control)
    fuser.shares_destinations = True
    if container.is_ancestor_of(producer) or producer.is_ancestor_of(container):
        raise ValueError("the producer must be outside the containing op")
    check_repeatable(producer)
    try:
        for result in producer.results if TilingInterface.of(producer) is not None else ():
            tried = set[Operation]()
            while untried := [pair for pair in _slices_of(result, fuser) if pair[0] not in tried]:
                tried.add(untried[0][0])
                with contextlib.suppress(ValueError):
                    if fuser.control.fuses(result, untried[0][0]):
                        fuser.fuse(*untried[0])
        for use in [use for result in producer.results for use in result.uses]:
            user = use.owner
            if user is not fuser.container and fuser.container.is_ancestor_of(user):
                place = user.parent if isinstance(user.parent, InParallelOp) else user
                copy = producer.clone(ip=InsertionPoint(place))
                use.set(copy.results[OpResult(use.value).result_number])
                fuser.fused.append(copy)
    finally:
        fuser.finish()
    if not fuser.fused:
        raise ValueError("the containing op has no use of the producer that it could compute itself")
    return Fusion(fuser.container, fuser.fused)
