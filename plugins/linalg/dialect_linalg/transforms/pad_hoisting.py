"""Moves a `tensor.pad` out of loops: all its tiles are made beforehand, or the loops carry the padded tensor."""

from collections.abc import Sequence
from typing import NamedTuple

from dialect_affine import dims, folded_apply, folded_max
from dialect_arith import AddIOp, MinSIOp
from dialect_linalg.dimension_ops import TransposeOp, transposed
from dialect_linalg.indexing import inverse, is_permutation, permuted, shape_of
from dialect_linalg.structured import StructuredOp
from dialect_linalg.values import new_like, sizes_of
from dialect_scf import ForOp, YieldOp
from dialect_scf.editing import bound_operands, is_sure_to_run, last_op, values_used_in
from dialect_scf.hoisting import hoist_invariant_subsets, hoistable_reads
from dialect_shaping import DestinationStyleOpInterface, Slice, fold_index, fold_indices, index_value, with_shape
from dialect_shaping.subsets import SubsetInsertionOpInterface
from dialect_shaping.value_bounds import Facts, Size, are_equal, is_at_most
from dialect_tensor import ExtractSliceOp, InsertSliceOp, PadOp, cast_to
from dialect_tensor.transforms.loop_independence import build_bound, upper_bound_outside
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC, AffineExpr, BlockArgument, IndexType, InsertionPoint, IRMapping, Operation, Value
from dialecta.rewrite import BeforeOp, NoMatchError, is_effect_free, is_speculatable


class Packing(NamedTuple):
    """All the tiles that a pad makes."""

    tiles: Value
    """It has a dimension for each of `loops`, and then those of a tile."""
    loops: list[ForOp]
    """The original loops in which the tile varies."""
    pad: PadOp
    """The copy that makes each tile."""
    outermost: Operation
    """The first new loop, or that copy if there is none."""


def loops_around(op: Operation) -> list[ForOp]:
    """The `scf.for`s that are directly around the op and each other, innermost first."""
    loops: list[ForOp] = []
    while isinstance(op.parent, ForOp):
        loops.append(op := op.parent)
    return loops


def _needs(values: Sequence[Value], loops: Sequence[ForOp]) -> tuple[set[Operation], set[ForOp]]:
    """The ops in these loops that the values are computed by, and the loops whose counters they depend on."""
    owners: dict[object, ForOp] = {loop.body: loop for loop in loops}
    ops, counted, pending = set[Operation](), set[ForOp](), list(values)
    while pending:
        value = pending.pop()
        if (loop := owners.get(value.parent_block)) is None:
            continue
        if isinstance(op := value.owner, Operation):
            if not is_effect_free(op):
                raise NoMatchError(f"the pad depends on '{op.OPERATION_NAME}', which has effects")
            pending += [] if op in ops else values_used_in(op)
            ops.add(op)
        elif value is not loop.induction_variable:
            raise NoMatchError("the pad depends on a value that a loop carries")
        elif loop not in counted:
            counted.add(loop)
            pending += bound_operands(loop)
    return ops, counted


def _trip_number(loop: ForOp) -> Index:
    (counter, start), step = dims(2), AffineExpr.get_symbol(0)
    number = AffineExpr.get_ceil_div(counter - start, step)
    return folded_apply(number, [loop.induction_variable, loop.lowerBound, loop.step])


def _trip_count(span: Index, step: Index) -> Index:
    s0, s1 = map(AffineExpr.get_symbol, range(2))
    return folded_apply(AffineExpr.get_ceil_div(s0, s1), [_not_negative(span), step])


def _not_negative(size: Index) -> Index:
    return size if is_at_most(0, size) else folded_max(dims(2), [size, 0])


def _typed_sizes(value: Value) -> list[Index]:
    """With a value for each dynamic size, as a slice of that type needs."""
    pairs = zip(sizes_of(value), shape_of(value.type), strict=True)
    return [index_value(size) if static == DYNAMIC else static for size, static in pairs]


def _place(loops: Sequence[ForOp], sizes: Sequence[Index]) -> Slice:
    """Of the current tile among all of them."""
    return Slice.at([*map(_trip_number, loops), *[0] * len(sizes)], [*[1] * len(loops), *sizes])


def _copy_ops(loop: ForOp, ops: set[Operation], mapping: IRMapping) -> None:
    for op in loop.body.operations:
        if op in ops:
            op.clone(mapping=mapping)


def build_packing(pad: PadOp, outer: Operation, transpose: Sequence[int] = ()) -> Packing:
    """Builds loops before `outer` that make every tile which the pad makes inside it. Nothing uses them yet."""
    loops = loops_around(pad)
    if outer not in loops:
        raise NoMatchError("expected only scf.for loops between the pad and the loop")
    if transpose and (len(transpose) != pad.result.type.rank or not is_permutation(transpose)):
        raise NoMatchError("the transposition does not fit the rank of the pad")
    if outer is loops[0] and not transpose and _carried_chain(pad, loops[0]) is not None:
        copy = _copy_before(pad, _carry_source(pad, loops[0]))
        return Packing(copy.result, [], copy, copy)
    loops = loops[: loops.index(outer) + 1][::-1]
    ops = _needs([pad.result], loops)[0]
    # A loop that may be empty guards what cannot be speculated, so the new nest runs its first iteration.
    guards = [] if all(map(is_speculatable, ops)) else [loop for loop in loops if not is_sure_to_run(loop)]
    ops, counted = _needs([pad.result, *[bound for loop in guards for bound in bound_operands(loop)]], loops)
    packed = [loop for loop in loops if loop in counted]
    for loop in (*packed, *guards):
        if not isinstance(loop.step.type, IndexType) or loop.unsignedCmp:
            raise NoMatchError("expected loops that count with signed indices")
        if loop.step.constant is None and loops[0].region.defines(loop.step):
            raise NoMatchError("the step of a loop varies")
    spans = [upper_bound_outside(Facts().of(x.upperBound) - Facts().of(x.lowerBound), outer) for x in packed]
    extents = [upper_bound_outside(Size(pad.result, at), outer) for at in range(pad.result.type.rank)]
    mapping, copies = IRMapping(), dict[ForOp, ForOp]()
    with InsertionPoint(outer), pad.location:
        steps = [fold_index(loop.step) for loop in packed]
        counts = [_trip_count(build_bound(span), step) for span, step in zip(spans, steps, strict=True)]
        tiles = new_like(pad.result, [*counts, *permuted([_not_negative(build_bound(x)) for x in extents], transpose)])
    point = InsertionPoint(outer)
    for loop in loops:
        if loop in counted or loop in guards:
            with point, loop.location:
                lower, upper, step = [mapping.get(bound, bound) for bound in bound_operands(loop)]
                upper = upper if loop in counted else MinSIOp(upper, AddIOp(lower, step)).result
                copies[loop] = nested = ForOp(lower, upper, step, [tiles])
                if len(copies) > 1:
                    YieldOp(nested.results)
            mapping[loop.induction_variable], tiles = nested.induction_variable, nested.inner_iter_args[0]
            point = InsertionPoint(nested.body)
        with point:
            _copy_ops(loop, ops, mapping)
    copy = mapping[pad.result].owner
    assert isinstance(copy, PadOp)
    with point, pad.location:
        place = _place([copies[loop] for loop in packed], permuted(_typed_sizes(copy.result), transpose))
        tile: Value = copy.result
        if transpose:
            type = with_shape(copy.result.type, permuted(copy.result.type.shape, transpose))
            tile = TransposeOp.complete(tile, ExtractSliceOp.of_slice(tiles, place, type), transpose).results[0]
        if not copies:
            return Packing(tile, [], copy, copy)
        YieldOp([InsertSliceOp.of_slice(tile, tiles, place)])
    first = next(iter(copies.values()))
    return Packing(first.results[0], packed, copy, first)


def _last_version(value: Value) -> Value:
    """Follows a tensor through the ops that only update each element from itself, whatever the others are."""
    while value.has_one_use:
        (use,) = value.uses
        user, number = use.owner.opview, use.operand_number
        if isinstance(user, ForOp):
            slot = number - len(bound_operands(user))
            last = _last_version(user.inner_iter_args[slot])
            if not last.has_one_use or last is not user.body.terminator.operands[slot]:
                break
            value = user.results[slot]
        elif isinstance(user, StructuredOp) and list(user.init_positions) == [number]:
            if not all(map(is_speculatable, user.body.operations[:-1])):
                break
            value = user.results[0]
        else:
            break
    return value


def _carried_chain(pad: PadOp, loop: ForOp) -> list[Operation] | None:
    """If each iteration pads a carried tensor, updates it and drops the padding: the ops that do the last."""
    source, last = pad.source, _last_version(pad.result)
    unpad = last.users[0] if last.has_one_use else None
    if not isinstance(unpad, ExtractSliceOp) or unpad.block is not loop.body or unpad.result.type != source.type:
        return None
    is_whole = all(are_equal(size, Size(source, at)) for at, size in enumerate(unpad.mixed_sizes))
    if not (is_whole and unpad.slice.has_zero_offsets and unpad.slice.has_unit_strides):
        return None
    chain: list[Operation] = [unpad]
    if unpad.result.has_one_use and _copies_to(unpad.result.users[0], source):
        chain += unpad.result.users
    if any(amount != 0 for amount in fold_indices(pad.mixed_low)) or not set(source.users) <= {pad, *chain}:
        return None
    if isinstance(source, BlockArgument):
        is_carried = (
            source.owner is loop.body and last_op(loop.body).operands[source.arg_number - 1] is chain[-1].result
        )
    else:
        is_carried = hoistable_reads(loop).get(source) is chain[-1].result
    others = [value for value in values_used_in(pad) if value is not source]
    return chain if is_carried and chain[-1].result.has_one_use and _are_invariant(others, loop) else None


def _copies_to(op: Operation, destination: Value) -> bool:
    writer = DestinationStyleOpInterface.of(op)
    if writer is None or writer.dps_inits != [destination] or len(op.operands) != 2:
        return False
    if not isinstance(op, StructuredOp):
        return SubsetInsertionOpInterface.of(op) is not None and op.operands[0].type == destination.type
    return op.maps()[0] == op.maps()[1] and op.body.terminator.operands[0] is op.body.arguments[0]


def _are_invariant(values: Sequence[Value], loop: ForOp) -> bool:
    try:
        ops, counted = _needs(values, [loop])
    except NoMatchError:
        return False
    return not counted and all(map(is_speculatable, ops))


def _carry_source(pad: PadOp, loop: ForOp) -> ForOp:
    return loop if isinstance(pad.source, BlockArgument) else hoist_invariant_subsets(loop)


def _copy_before(pad: PadOp, loop: ForOp) -> PadOp:
    """Pads the first value of the tensor that the loop carries."""
    mapping = IRMapping({pad.source: loop.initArgs[BlockArgument(pad.source).arg_number - 1]})
    with InsertionPoint(loop):
        _copy_ops(loop, _needs([x for x in values_used_in(pad) if x is not pad.source], [loop])[0], mapping)
        return pad.clone(mapping=mapping)


def _carry_padded(pad: PadOp, loop: ForOp, chain: Sequence[Operation]) -> PadOp:
    loop = _carry_source(pad, loop)
    carried, copy, type = BlockArgument(pad.source), _copy_before(pad, loop), pad.result.type
    slot = carried.arg_number - 1
    result, uses = loop.results[slot], list(loop.results[slot].uses)
    last_op(loop.body).operands[slot] = chain[0].operands[0]
    for op in reversed(chain):
        op.erase()
    loop.operands[len(bound_operands(loop)) + slot] = copy.result
    carried.set_type(type)
    result.set_type(type)
    pad.replace_with(carried)
    with InsertionPoint.after(loop), copy.location:
        unpadded = ExtractSliceOp.of_slice(result, Slice.whole(_typed_sizes(copy.source)), copy.source.type)
    for use in uses:
        use.set(unpadded.result)
    return copy


def hoist_pad(pad: PadOp, loop_count: int, transpose: Sequence[int] = ()) -> PadOp:
    """Moves the pad out of at most that many loops, and returns the one that does its work.

    The tiles are stored one after the other, each with its dimensions in the order of `transpose`. The pad of an
    accumulator moves out of the loops that update the same part of it.
    """
    loops = loops_around(pad)[: max(loop_count, 0)]
    if not loops:
        raise NoMatchError("the pad is not directly inside an scf.for to hoist it from")
    hoisted = pad
    for _ in () if transpose else loops:
        loop = hoisted.parent
        if not isinstance(loop, ForOp) or (chain := _carried_chain(hoisted, loop)) is None:
            break
        hoisted = _carry_padded(hoisted, loop, chain)
    if hoisted is not pad:
        return hoisted
    packing = build_packing(pad, loops[-1], transpose)
    with BeforeOp(pad):
        type = with_shape(pad.result.type, permuted(pad.result.type.shape, transpose))
        place = _place(packing.loops, permuted(pad.reify_result_shapes()[0], transpose))
        tile: Value = ExtractSliceOp.of_slice(packing.tiles, place, type).result
        pad.replace_with(cast_to(pad.result.type, transposed(tile, inverse(transpose))) if transpose else tile)
    return packing.pad
