"""Accesses to memrefs become one access for each row, with masks in the place of branches."""

import functools
from collections.abc import Iterator, Sequence

import dialect_arith as arith
import dialect_memref as memref
from dialect_shaping import index_value
from dialect_vector.element_ops import ExtractOp
from dialect_vector.lowering.building import (
    Position,
    assemble,
    broadcast,
    extract,
    part_type,
    poison,
    positions,
    reshape,
)
from dialect_vector.lowering.lanes import Lanes
from dialect_vector.lowering.masks import is_below
from dialect_vector.lowering.transfer_loops import choose
from dialect_vector.lowering.transfers import (
    both_masks,
    holds_scalars,
    in_vector_order,
    mask_dims,
    read,
    room_after_start,
    write,
)
from dialect_vector.mask_ops import CreateMaskOp
from dialect_vector.memory_ops import (
    CompressStoreOp,
    ExpandLoadOp,
    LoadOp,
    MaskedLoadOp,
    MaskedStoreOp,
    StoreOp,
    has_unit_last_stride,
)
from dialect_vector.shapes import UNIT, Dim, dims_of, mask_type, vector_type
from dialect_vector.transfer_ops import TransferOp, TransferReadOp, TransferWriteOp
from dialecta.ir import MemRefType, Operation, Value, VectorType
from dialecta.rewrite import NoMatchError, PatternGroup, Rewritten, folded, pattern

ACCESS_BY_ROWS = PatternGroup("access-by-rows")
LOAD_ELEMENTS = PatternGroup("load-elements")
"""A row of which only single elements are used is not loaded whole, since a machine can broadcast from memory."""

_NO_DIM = -1  # what the one row of a transfer runs along, if that is no dimension of the base


def _shifted(index: Value, distance: int) -> Value:
    return folded(arith.AddIOp(index, index_value(distance)))[0] if distance else index


class _Rows:
    """The rows of a transfer, which run along the last dimension of the base that the vector has."""

    def __init__(self, op: TransferOp) -> None:
        base = op.base.type
        if not isinstance(base, MemRefType) or op.masking_op is not None or not holds_scalars(op):
            raise NoMatchError("it does not access a memref of scalars")
        self.op, self.extents = op, dict(zip(op.base_dims, dims_of(op.vector_type), strict=True))
        *self.outer, self.along = mask_dims(op) or [_NO_DIM]
        self.dim = self.extents.get(self.along, UNIT)
        self.type = vector_type([self.dim], base.element_type)
        self.is_contiguous = self.dim == UNIT or (self.along == base.rank - 1 and has_unit_last_stride(base))
        if any(self.extents[dim].is_scalable for dim in self.outer):
            raise NoMatchError("a scalable dimension cannot be unrolled")
        if not self.is_contiguous and op.in_bounds_flags == [True]:
            raise NoMatchError("it is one strided row already")

    def _masks(self) -> list[Lanes]:
        op = self.op
        masks = [] if op.mask is None else [Lanes(op.mask, [*self.outer, self.along])]
        flags = dict(zip(op.base_dims, op.in_bounds_flags, strict=True))
        if checked := [dim for dim in mask_dims(op) if not flags[dim]]:
            type = mask_type([self.extents[dim] for dim in checked], self.type)
            masks.append(Lanes(CreateMaskOp(type, [room_after_start(op, dim) for dim in checked]).result, checked))
        return masks

    def __iter__(self) -> Iterator[tuple[dict[int, int], list[Value], Value | None]]:
        """For each row: its place, its indices in the base, and its mask."""
        masks, shifted = self._masks(), functools.cache(_shifted)
        for position in positions([self.extents[dim].size for dim in self.outer]):
            place = dict(zip(self.outer, position, strict=True))
            indices = [shifted(index, place.get(dim, 0)) for dim, index in enumerate(self.op.indices)]
            selected = [mask.row(place, self.along, self.dim) for mask in masks]
            yield place, indices, functools.reduce(both_masks, selected) if selected else None


@pattern(group=ACCESS_BY_ROWS)
def read_by_rows(op: TransferReadOp) -> Value:
    rows, loaded = _Rows(op), list[Value]()
    padding = functools.cache(lambda: broadcast(op.padding, [rows.dim]))
    for _, indices, mask in rows:
        if not rows.is_contiguous:
            loaded.append(read(op.base, indices, [rows.along], [True], mask, [rows.dim], op.padding))
        elif mask is not None:
            loaded.append(MaskedLoadOp(rows.type, op.base, indices, mask, padding()).result)
        elif rows.dim == UNIT:
            loaded.append(broadcast(memref.LoadOp(op.base, indices).result, [UNIT]))
        else:
            loaded.append(LoadOp(rows.type, op.base, indices).result)
    if rows.along == _NO_DIM:
        return in_vector_order(op, extract(loaded[0], 0))
    type = vector_type([rows.extents[dim] for dim in mask_dims(op)], op.padding.type)
    return in_vector_order(op, assemble(poison(type), loaded, len(rows.outer)))


@pattern(group=ACCESS_BY_ROWS)
def write_by_rows(op: TransferWriteOp) -> list[Value]:
    rows, lanes = _Rows(op), Lanes(op.valueToStore, op.base_dims)
    if op.vector_type.scalable and (rows.along in lanes.labels[:-1] or not rows.dim.is_scalable):
        raise NoMatchError("a scalable dimension cannot be transposed")
    for place, indices, mask in rows:
        row = lanes.row(place, rows.along, rows.dim)
        if not rows.is_contiguous:
            write(op.base, indices, [rows.along], [True], mask, row)
        elif mask is not None:
            MaskedStoreOp(op.base, indices, mask, row)
        elif rows.dim == UNIT:
            memref.StoreOp(extract(row, 0), op.base, indices)
        else:
            StoreOp(row, op.base, indices)
    return []


@pattern(group=ACCESS_BY_ROWS)
def transfer_whole_elements(op: TransferReadOp | TransferWriteOp) -> list[Value] | None:
    """A transfer on a memref of vectors → a load or a store for each of those"""
    base, along, type = op.base.type, op.base_dims, op.vector_type
    if not isinstance(base, MemRefType) or holds_scalars(op) or part_type(type, len(along)) is not base.element_type:
        return None
    if op.masking_op is not None or any(type.scalable_dims[: len(along)]):
        return None
    checked = [dim for dim, flag in zip(along, op.in_bounds_flags, strict=True) if dim is not None and not flag]

    def access(position: Position) -> list[Value]:
        place = dict(zip(along, position, strict=True))
        indices = [_shifted(index, place.get(dim, 0)) for dim, index in enumerate(op.indices)]
        tests = [is_below(place[dim], room_after_start(op, dim)) for dim in checked]
        is_inside = functools.reduce(both_masks, tests) if tests else None
        if isinstance(op, TransferReadOp):
            return choose(is_inside, lambda: [memref.LoadOp(op.base, indices).result], [op.padding])
        stored = extract(op.valueToStore, *position)
        return choose(is_inside, lambda: list(memref.StoreOp(stored, op.base, indices).results), [])

    loaded = [element for position in positions(type.shape[: len(along)]) for element in access(position)]
    return [assemble(poison(type), loaded, len(along))] if loaded else []


def _last_dims(base: Value[MemRefType], vector: VectorType) -> tuple[Sequence[int], list[bool]]:
    """What a load or a store of several dimensions runs along, as a transfer has it."""
    if not 1 < vector.rank <= base.type.rank:
        raise NoMatchError("it is not a block of the memref")
    return range(base.type.rank - vector.rank, base.type.rank), [True] * vector.rank


@pattern(group=ACCESS_BY_ROWS)
def load_to_transfer(op: LoadOp | MaskedLoadOp) -> Value | Operation:
    type = op.result.type
    if op.base.type.element_type is type:
        return memref.LoadOp(op.base, op.indices)
    along, flags = _last_dims(op.base, type)
    mask = op.mask if isinstance(op, MaskedLoadOp) else None
    loaded = read(op.base, op.indices, along, flags, mask, dims_of(type), poison(type.element_type))
    return arith.SelectOp(op.mask, loaded, op.pass_thru) if isinstance(op, MaskedLoadOp) else loaded


@pattern(group=ACCESS_BY_ROWS)
def store_to_transfer(op: StoreOp | MaskedStoreOp) -> Operation:
    stored = op.valueToStore
    if op.base.type.element_type is stored.type:
        return memref.StoreOp(stored, op.base, op.indices)
    along, flags = _last_dims(op.base, stored.type)
    return write(op.base, op.indices, along, flags, op.mask if isinstance(op, MaskedStoreOp) else None, stored)


@pattern(group=ACCESS_BY_ROWS)
def flatten_compressed_access(op: ExpandLoadOp | CompressStoreOp) -> Rewritten:
    vector = op.pass_thru if isinstance(op, ExpandLoadOp) else op.valueToStore
    if vector.type.rank == 1 or dims_of(vector.type) != dims_of(op.mask.type):
        return None
    mask, flat = (reshape(value, [Dim(vector.type.num_elements)]) for value in (op.mask, vector))
    if isinstance(op, CompressStoreOp):
        return CompressStoreOp(op.base, op.indices, mask, flat, op.alignment)
    return reshape(ExpandLoadOp(flat.type, op.base, op.indices, mask, flat, op.alignment).result, dims_of(vector.type))


@pattern(group=LOAD_ELEMENTS)
def load_only_elements(op: LoadOp | TransferReadOp) -> bool | None:
    """extract(load(m, i), j) → memref.load(m, i + j), if all users are such"""
    row, base = op.results[0], op.base.type
    if len(dims_of(row.type)) != 1 or not isinstance(base, MemRefType) or base.element_type is row.type:
        return None
    along = base.rank - 1 if isinstance(op, LoadOp) else op.base_dims[0]
    if isinstance(op, TransferReadOp) and (op.is_masked or op.in_bounds_flags != [True]):
        return None
    users = [user for user in row.users if isinstance(user, ExtractOp) and user.known_position]
    if len(users) != len(list(row.users)) or any(user.result.type is not base.element_type for user in users):
        return None

    @functools.cache
    def element(lane: int) -> Value:
        indices = [_shifted(index, lane * (dim == along)) for dim, index in enumerate(op.indices)]
        return memref.LoadOp(op.base, indices).result

    for user in users:
        user.replace_with(element(user.static_position[0]))
    op.erase()
    return True
