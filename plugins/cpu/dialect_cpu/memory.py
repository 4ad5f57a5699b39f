"""Loads and stores of scalars and vectors, at positions that are counted in elements from the start of a memref."""

from typing import NamedTuple

import dialect_arith as arith
import dialect_memref as memref
import dialect_vector as vector
from dialect_builtin import UnrealizedConversionCastOp
from dialect_cpu.nests import add, dot, is_contiguous, multiply, stays
from dialect_shaping import Slice, fold_indices, has_identity_layout, index_value, static_indices
from dialect_vector.lowering.building import filled
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC, DenseElementsAttr, IndexType, IntegerType, MemRefType, Type, Value, VectorType


class Piece(NamedTuple):
    """One vector's worth of iterations, from `start` on. With a mask, only the first few of them exist."""

    start: int
    width: int
    mask: Value | None = None

    def type(self, element: Type) -> VectorType:
        return VectorType.get([self.width], element)


class Ramp(NamedTuple):
    """An index that grows by `step` from lane to lane."""

    first: Index
    step: Index


def broadcast(value: Value, piece: Piece) -> Value:
    """The value in every lane, unless it is a vector."""
    return value if isinstance(value.type, VectorType) else vector.BroadcastOp(piece.type(value.type), value).vector


def lane_offsets(step: Index, piece: Piece, element: Type) -> Value:
    """0, step, 2 * step, ..."""
    type = piece.type(element)
    if isinstance(step, int):
        return arith.ConstantOp(
            type,
            DenseElementsAttr.from_words(type, [lane * step % (1 << _bits(element)) for lane in range(piece.width)]),
        ).result
    return arith.MulIOp(vector.StepOp(type), broadcast(step, piece)).result


def _bits(type: Type) -> int:
    return type.width if isinstance(type, IntegerType) else 64


def _negative_part(stride: Index) -> Index:
    return min(stride, 0) if isinstance(stride, int) else arith.MinSIOp(stride, index_value(0)).result


class Memory:
    """A memref of any strided layout, seen as one row. Booleans are seen as the bytes that they are stored in."""

    def __init__(self, buffer: Value) -> None:
        type = MemRefType(buffer.type)
        layout = memref.layout_of(type)
        known = Slice([layout.offset], list(type.shape), list(layout.strides))
        if DYNAMIC in (layout.offset, *type.shape, *layout.strides):
            known = memref.ExtractStridedMetadataOp(buffer).known_slice
        self.strides = fold_indices(known.strides)
        lasts = [add(size, -1) for size in fold_indices(known.sizes)]
        # The row starts at the lowest address, which a negative stride puts before the first element.
        before = 0 if has_identity_layout(type) else dot(lasts, list(map(_negative_part, self.strides)))
        self._origin = multiply(before, -1)
        extent = add(add(dot(lasts, self.strides), multiply(before, -2)), 1)
        row = Slice(
            [add(fold_indices(known.offsets)[0], before)], [max(extent, 0) if isinstance(extent, int) else extent], [1]
        )
        row_type = memref.view_type(type, static_indices(row.sizes), memref.Layout([1], *static_indices(row.offsets)))
        self._row: Value = memref.ReinterpretCastOp(result=row_type, source=buffer, **row.fields()).result
        self._element = self._stored = type.element_type
        if self._element is IntegerType.get_signless(1):
            self._stored = IntegerType.get_signless(8)
            bytes_type = MemRefType.get(row_type.shape, self._stored, row_type.layout, row_type.memory_space)
            self._row = UnrealizedConversionCastOp([bytes_type], [self._row]).results[0]

    def _index(self, position: Index) -> Value:
        return index_value(add(position, self._origin))

    def _lanes(self, position: Ramp | Value, piece: Piece) -> tuple[list[Value], Value, Value]:
        """The start, the offsets and the mask of a gather or a scatter."""
        mask = piece.mask or filled(piece.type(IntegerType.get_signless(1)), 1)
        if isinstance(position, Value):
            return [self._index(0)], position, mask
        is_near = isinstance(position.step, int) and abs(position.step) * piece.width < 1 << 31
        element = IntegerType.get_signless(32) if is_near else IndexType.get()
        return [self._index(position.first)], lane_offsets(position.step, piece, element), mask

    def load(self, position: Ramp | Value, piece: Piece) -> Value:
        """A scalar if all lanes have one position. Lanes that do not exist are not read."""
        type = piece.type(self._stored)
        loaded: Value
        if isinstance(position, Ramp) and stays(position.step):
            loaded = memref.LoadOp(self._row, [self._index(position.first)]).result
        elif not (isinstance(position, Ramp) and is_contiguous(position.step)):
            loaded = vector.GatherOp(type, self._row, *self._lanes(position, piece), filled(type)).result
        elif piece.mask is None:
            loaded = vector.LoadOp(type, self._row, [self._index(position.first)]).result
        else:
            loaded = vector.MaskedLoadOp(
                type, self._row, [self._index(position.first)], piece.mask, filled(type)
            ).result
        if self._stored is self._element:
            return loaded
        return arith.TruncIOp(piece.type(self._element) if loaded.type is type else self._element, loaded).result

    def store(self, value: Value, position: Ramp, piece: Piece | None) -> None:
        """Without a piece, it stores a scalar."""
        if piece is not None:
            value = broadcast(value, piece)
        if self._stored is not self._element:
            value = arith.ExtUIOp(self._stored if piece is None else piece.type(self._stored), value).result
        if piece is None:
            memref.StoreOp(value, self._row, [self._index(position.first)])
        elif not is_contiguous(position.step):
            vector.ScatterOp(None, self._row, *self._lanes(position, piece), value)
        elif piece.mask is None:
            vector.StoreOp(value, self._row, [self._index(position.first)])
        else:
            vector.MaskedStoreOp(self._row, [self._index(position.first)], piece.mask, value)
