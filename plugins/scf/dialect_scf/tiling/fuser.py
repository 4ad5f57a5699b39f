"""Turns the slices that a loop takes of results from outside into tiles of the ops that compute them."""

import contextlib
from collections.abc import Callable, Container, Hashable, Sequence
from typing import Any, NamedTuple

from dialect_affine import AffineMaxOp
from dialect_scf.forall import ForallOp
from dialect_scf.loops import ForOp
from dialect_scf.tiling.building import building_before, check_cuts, tiling_for
from dialect_scf.tiling.coverage import Coverage, NestIndices
from dialect_scf.tiling.grids import Loop, Parts
from dialect_scf.tiling.outputs import Write, add_outputs, init_of, init_position, loop_of, loops_around, write_of
from dialect_shaping import (
    DestinationStyleOpInterface,
    ShapedDimOpInterface,
    Slice,
    fold_indices,
    static_indices,
    with_shape,
)
from dialect_shaping.tiling import Range, Tile, TilingInterface, ranges_in
from dialect_shaping.value_bounds import are_equal
from dialect_tensor import CastOp, CollapseShapeOp, EmptyOp, ExpandShapeOp, ExtractSliceOp, cast_to
from dialect_tensor.transforms.slices import extract_of_extract, slice_of_collapse, slice_of_expand
from dialecta.dialects.ext import Index
from dialecta.ir import Operation, OpResult, RankedTensorType, Value
from dialecta.rewrite import BeforeOp, DominanceInfo, NoMatchError, is_effect_free, is_trivially_dead


def _slice_of_cast(slice: ExtractSliceOp, cast: CastOp) -> ExtractSliceOp | None:
    type = cast.source.type
    if not isinstance(type, RankedTensorType) or slice.slice.out_of_bounds(type.shape):
        return None
    return ExtractSliceOp.of_slice(cast.source, slice.slice, slice.result.type)


def _slice_of_empty(slice: ExtractSliceOp, _: EmptyOp) -> EmptyOp:
    type, sizes = slice.result.type, slice.mixed_sizes
    return EmptyOp([sizes[dimension] for dimension in slice.kept_dims], type.element_type, type.encoding)


_Rules = dict[type, Callable[[ExtractSliceOp, Any], Any]]
_TIDYING: _Rules = {EmptyOp: _slice_of_empty}
_VIEWS: _Rules = {
    CastOp: _slice_of_cast,
    CollapseShapeOp: slice_of_collapse,
    ExpandShapeOp: slice_of_expand,
    ExtractSliceOp: extract_of_extract,
}


class FusionControl:
    """Decides what `fuse_producers` does. Override its methods and attributes."""

    tidies = True
    """Whether producers that become unused are erased, and a tile of a `tensor.empty` becomes a smaller one."""
    looks_through_views = False
    """Whether a slice moves above the slice, cast or reshape that it is taken from, to reach the producer of that."""

    def fuses(self, result: OpResult, slice: ExtractSliceOp) -> bool:
        """Whether to compute this slice of a result inside the loops, if that is possible."""
        return True

    def yields(self, result: OpResult) -> bool:
        """Whether the loops are to give a fused result to its users after them, if the tiles make up all of it."""
        return False


def check_repeatable(op: Operation) -> None:
    """Raises `ValueError` unless the op may run later and more often. An unregistered one has no meaning to lose."""
    if op.is_registered and not is_effect_free(op):
        raise ValueError(f"cannot fuse '{op.OPERATION_NAME}', which may have memory effects")


def cut_loops(tiling: TilingInterface, ranges: Sequence[Range | None], domain: Sequence[Range]) -> list[int]:
    """The loops that may not run in full. Raises `ValueError` if the op cannot be cut there."""

    def is_whole(part: Range | None, whole: Range) -> bool:
        return part is None or (fold_indices(part)[0] == 0 and are_equal(part.size, whole.size))

    cut = [loop for loop, pair in enumerate(zip(ranges, domain, strict=True)) if not is_whole(*pair)]
    check_cuts(tiling, cut)
    return cut


def _may_be_empty(size: Index, slice: ExtractSliceOp) -> bool:
    """As for the last threads, when there are more of them than tiles."""
    return isinstance(size, Value) and isinstance(size.owner, AffineMaxOp) and isinstance(slice.parent, ForallOp)


def _with_type(value: Value, slice: ExtractSliceOp) -> Value:
    """Drops the dimensions that the slice does."""
    type = slice.result.type
    if RankedTensorType(value.type).rank == type.rank:
        return cast_to(type, value)
    return ExtractSliceOp.of_slice(value, Slice.whole(slice.mixed_sizes), type).result


class Origin(NamedTuple):
    """The result that a slice is taken from."""

    result: OpResult
    write: Write | None = None
    """If the slice is taken from a tensor that the loops carry, and which starts as that result."""
    number: int = 0


class _Request(NamedTuple):
    """The iterations of a producer that compute a slice of one of its results."""

    result: OpResult
    slice: ExtractSliceOp
    ranges: Sequence[Range]


class Fuser:
    """Fuses producers into one op, which is usually a loop.

    `exact` has the numbers of the loop's results that its tiles are known to make up.
    """

    def __init__(self, container: Operation, control: FusionControl | None = None, exact: Container[int] = ()) -> None:
        self.container, self.control, self.exact = container.opview, control or FusionControl(), exact
        self.shares_destinations = False
        """Whether a tile that starts from the same part of the same tensor as the loop's own uses the loop's."""
        self.fused: list[Operation] = []
        self._tiles: dict[Hashable, Tile] = {}
        self._domains: dict[Operation, list[Range]] = {}
        self._destinations: dict[Operation, list[Value]] = {}
        self._pending: dict[ExtractSliceOp, None] = {}
        self._spare: list[Operation] = []  # built outside the loops, and perhaps not needed

    def _is_outside(self, value: Value) -> bool:
        return not any(region.defines(value) for region in self.container.regions)

    def origin_of(self, slice: ExtractSliceOp) -> Origin | None:
        """The result from outside that holds what the slice takes, if there is one."""
        source, container = slice.source, self.container
        if isinstance(source, OpResult):
            return Origin(source) if self._is_outside(source) else None
        if self._is_outside(source) or not isinstance(container, ForOp | ForallOp):
            return None
        for number in range(len(container.results)):
            write, init = write_of(container, number), init_of(container, number)
            if write is not None and write.arguments[-1] is source and isinstance(init, OpResult):
                return Origin(init, write, number) if self._coverage(slice, write, number) else None
        return None

    def _coverage(self, slice: ExtractSliceOp, write: Write, number: int) -> Coverage:
        """Unless it is unknown, only the iteration of this slice writes there, and so it has the initial values."""
        indices, written = NestIndices(write.loops), write.insertion.slice
        if not indices.are_same(slice.slice, written):
            return Coverage.UNKNOWN
        return Coverage.EXACT if number in self.exact else indices.coverage(written, init_of(write.loops[0], number))

    def _ranges(self, tiling: TilingInterface, result: OpResult, slice: ExtractSliceOp) -> list[Range]:
        producer = tiling.this_op
        check_repeatable(producer)
        ranges = tiling.ranges_for_result(result.result_number, ranges_in(slice.slice.folded()))
        if ranges is None or not slice.slice.has_unit_strides or 0 in slice.static_sizes.values:
            raise ValueError("no tile of the producer computes exactly this slice")
        if producer not in self._domains:
            with building_before(producer, sweeps=False) as built:
                self._domains[producer] = tiling.iteration_domain()
                self._destinations[producer] = tiling.destinations()
            self._spare += built
        domain = self._domains[producer]
        cut = cut_loops(tiling, ranges, domain)
        if not set(cut).isdisjoint(tiling.reduction_loops):
            raise ValueError("the slice needs only a part of a reduction")
        filled = [part or whole for part, whole in zip(ranges, domain, strict=True)]
        if any(_may_be_empty(filled[loop].size, slice) and not tiling.allows_empty_range(loop) for loop in cut):
            raise ValueError("the slice may be empty, which the producer does not allow")
        return filled

    def _shared_destination(self, destination: Value, slice: ExtractSliceOp) -> Value:
        loop = self.container
        if self.shares_destinations and isinstance(loop, ForOp | ForallOp):
            for number in [number for number in range(len(loop.results)) if init_of(loop, number) is destination]:
                write = write_of(loop, number)
                if write and write.loops[-1].is_ancestor_of(slice) and self._coverage(slice, write, number):
                    return write.arguments[-1]
        return destination

    def _take_over(self, origin: Origin, slice: ExtractSliceOp) -> list[ExtractSliceOp]:
        """The slices of a carried tensor, in order, if nothing else reads what it starts with. Otherwise, none."""
        write = origin.write
        if write is None or self._coverage(slice, write, origin.number) is not Coverage.EXACT:
            return []
        indices, readers = NestIndices(write.loops), list[ExtractSliceOp]()
        for argument, taker in zip(write.arguments, [*write.loops[1:], write.insertion], strict=True):
            users = [use.owner for use in argument.uses if ShapedDimOpInterface.of(use.owner) is None]
            users.remove(taker)
            for user in users:
                if (
                    not isinstance(user, ExtractSliceOp)
                    or user.block is not slice.block
                    or user.source is not slice.source
                ):
                    return []
                if not indices.are_same(user.slice, slice.slice):
                    return []
                readers.append(user)
        first = next(x for x in readers if all(x is other or x.is_before_in_block(other) for other in readers))
        return [first, *[reader for reader in readers if reader is not first]]

    def _later_users(self, value: Value) -> set[Operation]:
        dominance, container = DominanceInfo(), self.container
        outside = [user for user in value.users if not container.is_ancestor_of(user)]
        return {user for user in outside if dominance.properly_dominates(container, user)}

    def _yielding_loops(self, result: OpResult, slice: ExtractSliceOp) -> list[Loop] | None:
        """The loops that are to give the result to its later users, if that is wanted and possible."""
        loop = self.container
        if not isinstance(loop, ForOp | ForallOp) or not loop.results or not self.control.yields(result):
            return None
        loops = loops_around(slice, loop) if self._later_users(result) else None
        return loops if loops and NestIndices(loops).coverage(slice.slice, result) is Coverage.EXACT else None

    def _build_tile(self, request: _Request, destination: Value) -> Value:
        producer, number = request.result.owner, request.result.result_number
        destinations = list(self._destinations[producer])
        destinations[number] = destination
        with building_before(request.slice, producer.location) as built:
            tile = tiling_for(producer).build_tile(request.ranges, destinations)
        self._tiles[producer, *request.ranges] = tile
        self.fused.append(tile.op)
        self._push_slices(built)
        return tile.values[number]

    def _build_yielded_tile(self, request: _Request, loops: Sequence[Loop], initial: Value) -> Value:
        slice, users, body, tiles = request.slice, self._later_users(request.result), loops[0].body, list[Value]()

        def build(carried: list[Value]) -> Parts:
            tiles.append(self._build_tile(request, carried[0]))
            part = slice.slice.folded()
            with BeforeOp(slice):
                return [(cast_to(with_shape(slice.source.type, static_indices(part.sizes)), tiles[0]), part)]

        (whole,) = add_outputs(loops, [initial], build)
        self.container = loop_of(body)
        request.result.replace_uses_if(whole, lambda use: use.owner in users)
        return tiles[0]

    def fuse(self, slice: ExtractSliceOp, origin: Origin) -> None:
        """Replaces the slice with a tile. Raises `ValueError` if it cannot."""
        result, producer, readers = origin.result, origin.result.owner, self._take_over(origin, slice)
        slice = readers[0] if readers else slice
        with building_before(slice, producer.location, sweeps=False) as built:
            request = _Request(result, slice, self._ranges(tiling_for(producer), result, slice))
        self._spare += built
        initial, earlier = (
            self._destinations[producer][result.result_number],
            self._tiles.get((producer, *request.ranges)),
        )
        if origin.write is not None and readers:
            value = self._build_tile(request, slice.source)
            self.container.operands[init_position(origin.write.loops[0], origin.number)] = initial
        elif (loops := self._yielding_loops(result, slice)) is not None:
            value = self._build_yielded_tile(request, loops, initial)
        elif earlier is not None and DominanceInfo().properly_dominates(earlier.values[result.result_number], slice):
            value = earlier.values[result.result_number]
        else:
            value = self._build_tile(request, self._shared_destination(initial, slice))
        for reader in readers or [slice]:
            self._pending.pop(reader, None)
            with BeforeOp(reader):
                reader.replace_with(_with_type(value, reader))

    def _push_slices(self, ops: Sequence[Operation]) -> None:
        """The first one ends on top. Taking slices in the order of the program lets later ones reuse a tile."""
        slices = [inner for op in ops for inner in op.walk() if isinstance(inner, ExtractSliceOp)]
        self._pending.update(dict.fromkeys(reversed(slices)))

    def fuse_all(self) -> None:
        """Fuses what the slices in the container are taken from, then what the new tiles need, and so on."""
        self._push_slices([self.container])
        while self._pending:
            slice, _ = self._pending.popitem()
            origin = self.origin_of(slice)
            if origin is None or TilingInterface.of(origin.result.owner) is None:
                self._rewrite(slice)
            elif self.control.fuses(origin.result, slice):
                with contextlib.suppress(ValueError):
                    self.fuse(slice, origin)

    def _rewrite(self, slice: ExtractSliceOp) -> None:
        """Gives a slice of an op that has no tiles another source, if the control allows."""
        source = slice.source.owner
        rules = {**(_TIDYING if self.control.tidies else {}), **(_VIEWS if self.control.looks_through_views else {})}
        if not isinstance(source, Operation) or type(source) not in rules:
            return
        try:
            with building_before(slice) as built:
                if (replacement := rules[type(source)](slice, source)) is None:
                    raise ValueError("the slice cannot move")
        except (ValueError, NoMatchError):
            return
        slice.replace_with(replacement)
        self._spare += [source] if self.control.tidies else []
        self._push_slices(built)

    def finish(self) -> None:
        """Erases what has turned out not to be needed."""
        pending = [*self._spare, *(self._domains if self.control.tidies else ())]
        candidates = dict.fromkeys(pending)
        while pending:
            op = pending.pop()
            if op not in candidates:
                continue
            if self.control.tidies:
                _ask_destinations_for_sizes(op)
            if is_trivially_dead(op):
                pending += [operand.owner for operand in op.operands if isinstance(operand, OpResult)]
                del candidates[op]
                op.erase()


def _ask_destinations_for_sizes(op: Operation) -> None:
    """So that its size does not keep a result alive."""
    if (writer := DestinationStyleOpInterface.of(op)) is not None:
        for result in op.results:
            result.replace_uses_if(writer.tied_init(result), lambda use: ShapedDimOpInterface.of(use.owner) is not None)
