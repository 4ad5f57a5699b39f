"""What an op must tell to be tiled."""

from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

from dialect_affine import folded_apply
from dialect_shaping import DestinationStyleOpInterface, Slice
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import AffineExpr, Operation, TensorType, Value


class Range(NamedTuple):
    """`size` iterations of one loop, from `offset` on."""

    offset: Index
    size: Index


class Tile(NamedTuple):
    op: Operation
    """The smaller op that does the work."""
    values: Sequence[Value]
    """The part of each result that it computes."""
    finish: Callable[[], None] | None = None
    """What cannot be undone. It runs once the loops are known to be valid."""


class TilingInterface(ext.OpInterface):
    """The methods build at the current insertion point."""

    @property
    def loop_count(self) -> int:
        raise NotImplementedError

    def obstacle(self, loops: Set[int]) -> str | None:
        """Why tiling these loops would change what the op computes, if it would."""
        return None

    def iteration_domain(self) -> list[Range]:
        """Each loop starts at zero."""
        raise NotImplementedError

    def destinations(self) -> list[Value]:
        """For each result, the tensor into which its tiles are inserted."""
        writer = DestinationStyleOpInterface.of(self.this_op)
        return [init for init in writer.dps_inits if isinstance(init.type, TensorType)] if writer else []

    def build_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        """Computes these iterations. `destinations` hold the tiles that have been computed before."""
        raise NotImplementedError

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        """The part of a result that these iterations compute."""
        raise NotImplementedError


def slice_at(ranges: Sequence[Range]) -> Slice:
    return Slice([part.offset for part in ranges], [part.size for part in ranges], [1] * len(ranges))


def dims(count: int) -> list[AffineExpr]:
    return [AffineExpr.get_dim(position) for position in range(count)]


def add(left: Index, right: Index) -> Index:
    d0, d1 = dims(2)
    return folded_apply(d0 + d1, [left, right])


def subtract(left: Index, right: Index) -> Index:
    d0, d1 = dims(2)
    return folded_apply(d0 - d1, [left, right])
