"""Reads the rows of a vector along any of its dimensions, with as few instructions as its origin allows."""

import functools
import math
from collections.abc import Iterable, Mapping, Sequence

import dialect_arith as arith
from dialect_vector.element_ops import FromElementsOp
from dialect_vector.layout_ops import BroadcastOp, TransposeOp
from dialect_vector.lowering.building import Parts, broadcast, extract, filled, poison
from dialect_vector.lowering.masks import is_below
from dialect_vector.lowering.transfers import both_masks
from dialect_vector.lowering.transposes import transpose_square
from dialect_vector.mask_ops import CreateMaskOp
from dialect_vector.shapes import UNIT, Dim, dims_of, vector_type
from dialect_vector.slice_ops import ExtractStridedSliceOp, InsertStridedSliceOp
from dialecta.ir import Value, element_type_or_self
from dialecta.rewrite import folded

_LARGEST_SQUARE = 16
_MOST_REARRANGEMENTS = 16  # they may form a cycle in a graph region

_Key = tuple[int, ...]
_ALONG = -1  # in a key, marks the dimension of a row


class Lanes:
    """A vector whose dimensions have labels. It looks through the transposes and broadcasts that made the vector.

    What it builds it builds once, so use it at one insertion point.
    """

    def __init__(self, value: Value, labels: Iterable[int | None]) -> None:
        """A dimension with the label None is always read at index 0."""
        self.labels = list(labels)
        for _ in range(_MOST_REARRANGEMENTS):
            producer = value.owner
            if isinstance(producer, TransposeOp):
                order = list(producer.permutation)
                value, self.labels = producer.vector, [self.labels[order.index(dim)] for dim in range(len(order))]
            elif isinstance(producer, BroadcastOp):
                value, dims = producer.source, dims_of(producer.source.type)
                kept = self.labels[len(self.labels) - len(dims) :]
                self.labels = [None if dim == UNIT else label for dim, label in zip(dims, kept, strict=True)]
            else:
                break
        self.source, self._dims = value, dims_of(value.type)
        self._element = element_type_or_self(value.type)
        self._bounds = list(value.owner.operands) if isinstance(value.owner, CreateMaskOp) and self._dims else []
        self._rows = Parts(value, len(self._dims) - 1) if self._dims else None
        self._known: dict[_Key, Value] = {}
        self._repeated: dict[_Key, Value] = {}
        self._is_below = functools.cache(is_below)

    def element(self, position: Mapping[int, int]) -> Value:
        """The scalar at the indices that `position` gives the labels."""
        return self._at(self._key(position, None))

    def row(self, position: Mapping[int, int], along: int, dim: Dim) -> Value:
        """The vector of rank 1 along one label, whose extent is `dim`."""
        key = self._key(position, along)
        if along in self.labels:
            return self._at(key)
        if key not in self._repeated:
            self._repeated[key] = broadcast(self._at(key), [dim])
        return self._repeated[key]

    def _key(self, position: Mapping[int, int], along: int | None) -> _Key:
        return tuple([0 if label is None else _ALONG if label == along else position[label] for label in self.labels])

    def _at(self, key: _Key) -> Value:
        if key not in self._known:
            self._known[key] = self._of_bounds(key) if self._bounds else self._of_rows(key)
        return self._known[key]

    def _of_bounds(self, key: _Key) -> Value:
        tests = [
            self._is_below(index, bound) for index, bound in zip(key, self._bounds, strict=True) if index != _ALONG
        ]
        if _ALONG not in key:
            return functools.reduce(both_masks, tests)
        dim = key.index(_ALONG)
        type = vector_type([self._dims[dim]], self._element)
        row = CreateMaskOp(type, [self._bounds[dim]]).result
        return folded(arith.SelectOp(functools.reduce(both_masks, tests), row, filled(type)))[0] if tests else row

    def _of_rows(self, key: _Key) -> Value:
        if self._rows is None:
            return self.source if self.source.type is self._element else extract(self.source)
        if key[-1] == _ALONG:
            return self._rows[key[:-1]]
        if _ALONG not in key:
            return extract(self._rows[key[:-1]], key[-1])
        dim = key.index(_ALONG)
        height, width = self._dims[dim].size, self._dims[-1].size
        keys = [(*key[:dim], index, *key[dim + 1 :]) for index in range(height)]
        if (side := math.gcd(height, width, _LARGEST_SQUARE)) < 4:
            return FromElementsOp(vector_type([Dim(height)], self._element), list(map(self._at, keys))).dest
        first = key[-1] - key[-1] % side
        for index, column in enumerate(self._columns([self._rows[row[:-1]] for row in keys], first, side), first):
            self._known[(*key[:-1], index)] = column
        return self._known[key]

    def _columns(self, rows: Sequence[Value], first: int, side: int) -> list[Value]:
        """`side` adjacent columns, from the squares that they cross."""
        if side != self._dims[-1].size:
            rows = [ExtractStridedSliceOp.at(row, [first], [side]).result for row in rows]
        if side == len(rows):
            return transpose_square(rows)
        columns = [poison(vector_type([Dim(len(rows))], self._element))] * side
        for top in range(0, len(rows), side):
            pairs = zip(transpose_square(rows[top : top + side]), columns, strict=True)
            columns = [InsertStridedSliceOp(piece, column, [top], [1]).result for piece, column in pairs]
        return columns
