"""Transfers become loops, or unrolled conditionals, around transfers of lower rank."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import dialect_affine as affine
import dialect_arith as arith
import dialect_memref as memref
import dialect_scf as scf
from dialect_shaping import index_value
from dialect_vector.element_ops import ExtractOp, FromElementsOp, InsertOp
from dialect_vector.layout_ops import TransposeOp
from dialect_vector.lowering.building import (
    broadcast,
    configured,
    extract,
    insert,
    part_type,
    parts,
    positions,
    reorder,
)
from dialect_vector.lowering.printing import LOWER_PRINTS, size_value
from dialect_vector.lowering.transfers import both_masks, holds_scalars, mask_dims, read, size_of, write
from dialect_vector.mask_ops import ConstantMaskOp, CreateMaskOp
from dialect_vector.memory_ops import TypeCastOp, has_unit_last_stride
from dialect_vector.shapes import Dim, dims_of, mask_type, shape_of
from dialect_vector.transfer_ops import TransferOp, TransferReadOp, TransferWriteOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import AffineDimExpr, AffineMap, AffineMapAttr, InsertionPoint, MemRefType, Operation, Type, Value
from dialecta.rewrite import NoMatchError, PatternGroup, pattern

_IN_LOOPS = PatternGroup("transfers-in-loops")
_UNROLLED = PatternGroup("unrolled-transfers")
_BY_ELEMENTS = PatternGroup("transfers-by-elements")
_SCALABLE = PatternGroup("scalable-transposed-writes")

Carried = list[Value]


def transfers_to_scf(
    target_rank: int = 1, *, full_unroll: bool = False, lower_tensors: bool = False, lower_scalable: bool = False
) -> PatternGroup:
    """The patterns of `--convert-vector-to-scf`, with its options."""
    return PatternGroup(
        "transfers-to-scf",
        configured(_UNROLLED if full_unroll else _IN_LOOPS, target_rank=target_rank, lower_tensors=lower_tensors),
        configured(_SCALABLE, lower_tensors=lower_tensors) if lower_scalable else [],
        _BY_ELEMENTS if target_rank == 1 else [],
        LOWER_PRINTS,
    )


def choose(
    condition: Value | None, then: Callable[[], Carried], otherwise: Carried, before: Callable[[], object] = tuple
) -> Carried:
    """Builds an `scf.if`, or only `then` if there is no condition. The other branch calls `before` and yields."""
    if condition is None:
        return then()
    conditional = scf.IfOp(condition, [value.type for value in otherwise], has_else=True)
    with InsertionPoint(conditional.then_block):
        scf.YieldOp(then())
    with InsertionPoint(conditional.regions[1].entry):
        before()
        scf.YieldOp(otherwise)
    return list(conditional.results)


def _repeat(count: Value, carried: Carried, body: Callable[[Value, Carried], Carried]) -> Carried:
    nest = scf.build_loop_nest(
        [index_value(0)], [count], [index_value(1)], carried, lambda counters, values: body(counters[0], values)
    )
    return list(nest.results)


def stack_buffer(user: Operation, type: MemRefType, alignment: int | None = None) -> Value[MemRefType]:
    """A buffer for one execution of `user`. All trips of the sequential loops around it share one allocation."""
    scope, outer = None, user.parent
    while outer is not None and (scope is None or isinstance(scope, scf.ForOp | affine.AffineForOp)):
        if outer.has_trait(ext.AutomaticAllocationScope):
            scope = outer
        outer = outer.parent
    if scope is None:
        raise NoMatchError("there is no function or loop around it that could hold a buffer")
    region = next(region for region in scope.regions if region.is_ancestor_of(user.block.region))
    return memref.AllocaOp(type, [], [], alignment=alignment, ip=InsertionPoint.at_block_begin(region.entry)).memref


def _sum(start: Value, distance: Index) -> Value:
    """Tuned: `affine.folded_apply` would compose and simplify a map for each row, at half of the lowering's time."""
    known = ext.constant_index(start)
    if known is not None and isinstance(distance, int):
        return index_value((known + distance + (1 << 63)) % (1 << 64) - (1 << 63))
    if known == 0 or distance == 0:
        return start if distance == 0 else index_value(distance)
    number = distance if isinstance(distance, int) else None
    operands = [start] if isinstance(distance, int) else [start, distance]

    def prepare() -> Callable[[list[Value], Sequence[Type]], Operation]:
        total = AffineDimExpr.get(0) + (AffineDimExpr.get(1) if number is None else number)
        map = AffineMapAttr.get(AffineMap.get(len(operands), 0, [total]))
        return affine.AffineApplyOp.factory({"map": map}, start.context)

    return start.context.cached((_sum, number), prepare)(operands, [start.type]).result


class _Place(NamedTuple):
    """Where a part of a transfer is, once the first dimensions of its vector have indices."""

    op: TransferOp
    indices: Sequence[Value]
    position: tuple[Index, ...] = ()
    mask_position: tuple[Index, ...] = ()

    def advanced(self, index: Index) -> "_Place":
        dim, indices = self.op.base_dims[len(self.position)], list(self.indices)
        if dim is None:
            return self._replace(position=(*self.position, index))
        indices[dim] = _sum(indices[dim], index)
        return _Place(self.op, indices, (*self.position, index), (*self.mask_position, index))

    def condition(self, mask_at: Callable[[Sequence[Index]], Value]) -> Value | None:
        """Whether the latest index is in bounds and, if it is the last that the mask has, selected."""
        op, latest = self.op, len(self.position) - 1
        dim, condition = op.base_dims[latest], None
        if dim is not None and not op.in_bounds_flags[latest]:
            condition = arith.CmpIOp(arith.CmpIPredicate.sgt, size_of(op.base, dim), self.indices[dim]).result
        if op.mask is not None and dim is not None and len(self.mask_position) == op.mask.type.rank:
            selected = ExtractOp.at(mask_at(self.mask_position[:-1]), self.mask_position[-1:]).result
            return selected if condition is None else both_masks(condition, selected)
        return condition

    def _rest(self, mask_at: Callable[[Sequence[Index]], Value]) -> tuple[list[int | None], list[bool], Value | None]:
        op, depth = self.op, len(self.position)
        has_mask = op.mask is not None and len(self.mask_position) < op.mask.type.rank
        return op.base_dims[depth:], op.in_bounds_flags[depth:], mask_at(self.mask_position) if has_mask else None

    def read_rest(self, padding: Value, mask_at: Callable[[Sequence[Index]], Value]) -> Value:
        dims = dims_of(self.op.vector_type)[len(self.position) :]
        part = read(self.op.base, self.indices, *self._rest(mask_at), dims, padding)
        return part if dims else extract(part)

    def write_rest(self, part: Value, tensors: Carried, mask_at: Callable[[Sequence[Index]], Value]) -> Carried:
        base, vector = tensors[0] if tensors else self.op.base, broadcast(part, dims_of(part.type))
        return list(write(base, self.indices, *self._rest(mask_at), vector).results)


def _depth_to_lower(op: TransferOp, target_rank: int, lower_tensors: bool) -> int:
    """How many dimensions the transfer loses. If none, the pattern does not match."""
    depth = [*op.vector_type.scalable_dims[: max(op.vector_type.rank - target_rank, 0)], True].index(True)
    if (
        not depth
        or op.masking_op
        or not holds_scalars(op)
        or not (lower_tensors or isinstance(op.base.type, MemRefType))
    ):
        raise NoMatchError("it has no dimension that can be lowered")
    return depth


def _mask_for(op: TransferOp, depth: int) -> Value | None:
    """The mask, with the dimensions that are lowered first, in the vector's order."""
    if op.mask is None or not (along := mask_dims(op)):
        return op.mask
    lowered = [dim for dim in op.base_dims[:depth] if dim is not None]
    return reorder(op.mask, along, lowered + [dim for dim in along if dim not in lowered])


def _mask_parts(mask: Value | None) -> Callable[[Sequence[Index]], Value]:
    def mask_at(position: Sequence[Index]) -> Value:
        assert mask is not None
        return ExtractOp.at(mask, position).result if position else mask

    return mask_at


def _tensors(op: TransferOp) -> Carried:
    return [op.base] if isinstance(op, TransferWriteOp) and op.results else []


@pattern(group=_UNROLLED)
def unroll_transfer(op: TransferReadOp | TransferWriteOp, *, target_rank: int, lower_tensors: bool) -> Carried:
    depth, dims = _depth_to_lower(op, target_rank, lower_tensors), dims_of(op.vector_type)
    positions(op.vector_type.shape[:depth])  # refuses too many
    mask_at = _mask_parts(_mask_for(op, depth))

    def transfer(place: _Place, carried: Carried) -> Carried:
        position = [index for index in place.position if isinstance(index, int)]
        if len(position) < depth:
            for index in range(dims[len(position)].size):
                carried = step(place.advanced(index), carried)
            return carried
        if isinstance(op, TransferReadOp):
            return [insert(place.read_rest(op.padding, mask_at), carried[0], *position)]
        return place.write_rest(extract(op.valueToStore, *position), carried, mask_at)

    def step(place: _Place, carried: Carried) -> Carried:
        return choose(place.condition(mask_at), lambda: transfer(place, carried), carried)

    start = [broadcast(op.padding, dims)] if isinstance(op, TransferReadOp) else _tensors(op)
    return transfer(_Place(op, op.indices), start)


class _Spilled:
    """A vector on the stack, whose parts can be reached by indices that are known only at run time."""

    def __init__(self, user: Operation, vector: Value, *, is_stored: bool) -> None:
        self._type = vector.type
        self._views = [stack_buffer(user, MemRefType.get([], vector.type))]
        if is_stored:
            self.store(vector, [])

    def split(self, depth: int) -> None:
        """Makes the views for positions of up to `depth` indices."""
        for rank in range(1, depth + 1):
            type = MemRefType.get(shape_of(self._type)[:rank], part_type(self._type, rank))
            self._views.append(TypeCastOp(type, self._views[-1]).result)

    def load(self, position: Sequence[Index]) -> Value:
        return memref.LoadOp(self._views[len(position)], list(map(index_value, position))).result

    def store(self, part: Value, position: Sequence[Index]) -> Carried:
        memref.StoreOp(part, self._views[len(position)], list(map(index_value, position)))
        return []


@pattern(group=_IN_LOOPS)
def transfer_in_loops(op: TransferReadOp | TransferWriteOp, *, target_rank: int, lower_tensors: bool) -> Carried:
    """The vector and the mask pass through the stack. Rows stay whole there, so the target rank is at least 1."""
    depth, dims = _depth_to_lower(op, max(target_rank, 1), lower_tensors), dims_of(op.vector_type)
    is_read = isinstance(op, TransferReadOp)
    data = _Spilled(op, op.results[0] if is_read else op.operands[0], is_stored=not is_read)
    data.split(depth)
    mask_at = _mask_parts(None)
    if (mask := _mask_for(op, depth)) is not None:
        spilled = _Spilled(op, mask, is_stored=True)
        spilled.split(min(depth - op.base_dims[:depth].count(None), len(dims_of(mask.type)) - 1))
        mask_at = spilled.load

    def transfer(place: _Place, tensors: Carried) -> Carried:
        if len(place.position) < depth:
            count = size_value(dims[len(place.position)])
            return _repeat(count, tensors, lambda index, carried: step(place.advanced(index), carried))
        if isinstance(op, TransferReadOp):
            return data.store(place.read_rest(op.padding, mask_at), place.position)
        return place.write_rest(data.load(place.position), tensors, mask_at)

    def step(place: _Place, tensors: Carried) -> Carried:
        def pad() -> None:
            if isinstance(op, TransferReadOp):
                data.store(broadcast(op.padding, dims[len(place.position) :]), place.position)

        return choose(place.condition(mask_at), lambda: transfer(place, tensors), tensors, pad)

    results = transfer(_Place(op, op.indices), _tensors(op))
    return [data.load([])] if is_read else results


@pattern(group=_BY_ELEMENTS)
def transfer_by_elements(op: TransferReadOp | TransferWriteOp) -> Carried | None:
    """A transfer of rank 1 whose elements are not next to each other → a loop over them"""
    base = op.base.type
    if len(op.in_bounds) != 1 or not isinstance(base, MemRefType):
        return None
    if (op.is_minor_identity and has_unit_last_stride(base)) or op.masking_op or not holds_scalars(op):
        return None
    dims = dims_of(op.vector_type)

    def step(lane: Value, carried: Carried) -> Carried:
        place = _Place(op, op.indices).advanced(lane)

        def access() -> Carried:
            if isinstance(op, TransferReadOp):
                return [InsertOp.at(memref.LoadOp(op.base, place.indices), carried[0], [lane]).result]
            memref.StoreOp(ExtractOp.at(op.valueToStore, [lane]), op.base, place.indices)
            return []

        if op.mask is not None and not mask_dims(op):
            return choose(extract(op.mask, 0), access, carried)
        return choose(place.condition(_mask_parts(op.mask)), access, carried)

    return _repeat(size_value(dims[0]), [broadcast(op.padding, dims)] if isinstance(op, TransferReadOp) else [], step)


def _mask_bounds(mask: Value) -> list[Value]:
    producer = mask.owner
    if isinstance(producer, ConstantMaskOp):
        pairs = zip(producer.mask_dim_sizes, dims_of(mask.type), strict=True)
        return [size_value(Dim(bound, dim.is_scalable)) for bound, dim in pairs]
    if isinstance(producer, CreateMaskOp):
        return list(producer.operands)
    raise NoMatchError("the bounds of its mask are not known")


@pattern(group=_SCALABLE)
def write_columns_in_loop(op: TransferWriteOp, valueToStore: TransposeOp, *, lower_tensors: bool) -> Carried | None:
    """write(transpose(x)), where x has scalable rows → a loop that writes each column of x"""
    dims = dims_of(op.vector_type)
    if op.vector_type.scalable_dims != [True, False] or list(valueToStore.permutation) != [1, 0] or op.masking_op:
        return None
    if op.base_dims != [0, 1] or not op.is_minor_identity or not all(op.in_bounds_flags):
        return None
    if op.results and not lower_tensors:
        return None
    bounds = [] if op.mask is None else _mask_bounds(op.mask)
    count, mask = size_value(dims[0]), None
    if op.mask is not None:
        may_exceed = isinstance(op.mask.owner, CreateMaskOp)
        count = arith.MinSIOp(bounds[0], count).result if may_exceed else bounds[0]
        mask = CreateMaskOp(mask_type(dims[1:], op.vector_type), bounds[1:]).result
    rows = parts(valueToStore.vector)

    def step(lane: Value, tensors: Carried) -> Carried:
        column = FromElementsOp(part_type(op.vector_type), [ExtractOp.at(row, [lane]) for row in rows]).dest
        indices = _Place(op, op.indices).advanced(lane).indices
        return list(write(tensors[0] if tensors else op.base, indices, [1], [True], mask, column).results)

    return _repeat(count, _tensors(op), step)
