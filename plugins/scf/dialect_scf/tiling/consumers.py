"""Fuses a consumer into the loops that compute its operands tile by tile."""

from collections.abc import Mapping, Sequence

from dialect_scf.forall import ForallOp
from dialect_scf.tiling.building import building_before, erase_unused_indices, tiling_for
from dialect_scf.tiling.coverage import Coverage, NestIndices
from dialect_scf.tiling.fuser import check_repeatable, cut_loops
from dialect_scf.tiling.grids import Loop, Parts
from dialect_scf.tiling.loops import TiledOp
from dialect_scf.tiling.outputs import Write, add_outputs, init_of, loop_of, write_of
from dialect_shaping import ShapedDimOpInterface, Slice
from dialect_shaping.tiling import Range, TilingInterface, ranges_in
from dialect_tensor import EmptyOp, InsertSliceBase, InsertSliceOp, cast_to
from dialecta.ir import InsertionPoint, Operation, OpResult, Value
from dialecta.rewrite import is_effect_free


def _writes(consumer: Operation, loop: Loop) -> dict[Value, Write]:
    """How the loop computes each result that the consumer takes."""
    writes: dict[Value, Write] = {}
    for operand in consumer.operands:
        if isinstance(operand, OpResult) and operand.owner is loop:
            write = write_of(loop, operand.result_number)
            init = init_of(loop, operand.result_number)
            if write is None or NestIndices(write.loops).coverage(write.insertion.slice, init) is not Coverage.EXACT:
                raise ValueError("the loop is not known to compute each element of the operand exactly once")
            writes[operand] = write
    if len({write.loops[-1] for write in writes.values()}) != 1:
        raise ValueError("expected the consumer to take results that one loop nest computes")
    return writes


def _ops_to_hoist(consumer: Operation, loop: Loop) -> list[Operation]:
    """Those between the two that the consumer needs, in order."""
    hoisted, needed, op = list[Operation](), {consumer}, consumer
    while op is not loop:
        if op in needed:
            for inner in op.walk():
                makers = {operand.owner for operand in inner.operands if isinstance(operand, OpResult)}
                if loop in makers and inner is not consumer and ShapedDimOpInterface.of(inner) is None:
                    raise ValueError("the consumer also needs the whole of a result of the loop")
                needed |= makers
            if op is not consumer and not is_effect_free(op):
                raise ValueError(f"the consumer needs '{op.OPERATION_NAME}', which cannot move above the loop")
            hoisted.append(op)
        op = op.previous_op or loop
    return hoisted[:0:-1]


def _ask_inits_for_sizes(ops: Sequence[Operation], loop: Loop) -> None:
    for query in [inner for op in ops for inner in op.walk() if ShapedDimOpInterface.of(inner) is not None]:
        for number, result in enumerate(loop.results):
            query.replace_uses_of_with(result, init_of(loop, number))


def _inserted(insertion: InsertSliceBase) -> Value:
    """With the dimensions that the insertion adds."""
    tile, sizes = insertion.source, insertion.mixed_sizes
    if tile.type.rank == len(sizes):
        return tile
    return InsertSliceOp.of_slice(tile, EmptyOp(sizes, tile.type.element_type).result, Slice.whole(sizes)).result


def _ranges(tiling: TilingInterface, writes: Mapping[Value, Write], domain: Sequence[Range]) -> list[Range]:
    operands, nest = tiling.this_op.operands, next(iter(writes.values())).loops
    slices = {position: writes[value].insertion.slice for position, value in enumerate(operands) if value in writes}
    ranges = tiling.ranges_for_operands({position: ranges_in(slice.folded()) for position, slice in slices.items()})
    if ranges is None:
        raise ValueError("no tile of the consumer takes exactly the tiles that the loop computes")
    if not set(cut_loops(tiling, ranges, domain)).isdisjoint(tiling.reduction_loops):
        if any(isinstance(loop, ForallOp) for loop in nest):
            raise ValueError("the iterations of a parallel loop would each compute a part of a reduction")
    return [part or whole for part, whole in zip(ranges, domain, strict=True)]


def fuse_consumer(consumer: Operation, loop: Loop) -> TiledOp:
    """Moves an op that takes results of `loop` into it, to work on each tile as soon as that is computed.

    The loops are replaced with ones that have the consumer's results too. Their old results may become unused.
    """
    consumer, tiling = consumer.opview, tiling_for(consumer)
    if consumer.block is not loop.block or not loop.is_before_in_block(consumer):
        raise ValueError("expected the consumer to follow the loop in its block")
    check_repeatable(consumer)
    writes, hoisted = _writes(consumer, loop), _ops_to_hoist(consumer, loop)
    nest = next(iter(writes.values())).loops
    end, bodies, location = nest[-1].body.terminator, [each.body for each in nest], consumer.location
    with building_before(consumer, sweeps=False) as outside:
        domain, destinations = tiling.iteration_domain(), tiling.destinations()
        with building_before(end, location, sweeps=False) as inside:
            ranges = _ranges(tiling, writes, domain)
    for op in [*hoisted, *outside]:
        op.move_before(loop)
    _ask_inits_for_sizes([*hoisted, *outside, *inside, consumer], loop)
    insertions = {OpResult(result).result_number: write.insertion for result, write in writes.items()}
    numbers = [OpResult(value).result_number if value in writes else None for value in destinations]
    made: list[Operation] = []

    def build_tile(carried: list[Value]) -> Parts:
        outer = loop_of(bodies[0])
        # A consumer that updates a result of the loop starts from that tile, and not from what is carried.
        starts = [
            value if number is None else outer.results[number] for value, number in zip(carried, numbers, strict=True)
        ]
        with building_before(end, location, sweeps=False) as built:
            tile = tiling.build_last_tile(ranges, starts)
            parts = [(value, tiling.result_slice(number, ranges)) for number, value in enumerate(tile.values)]
        _ask_inits_for_sizes(built, outer)
        replaced = set[Operation]()
        for number, insertion in insertions.items():
            for slice_op in [user for user in outer.results[number].users if outer.is_ancestor_of(user)]:
                replaced.add(slice_op)
                with InsertionPoint(slice_op), location:
                    slice_op.replace_with(cast_to(slice_op.results[0].type, _inserted(insertion)))
        made.append(tile.op)
        inside.extend(op for op in built if op not in replaced)
        return parts

    inits = [
        value if number is None else init_of(loop, number) for value, number in zip(destinations, numbers, strict=True)
    ]
    consumer.replace_with(add_outputs(nest, inits, build_tile))
    erase_unused_indices([*outside, *inside])
    return TiledOp(made[0], [loop_of(body) for body in bodies])
