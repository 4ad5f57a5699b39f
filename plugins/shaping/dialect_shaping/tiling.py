"""What an op must tell to be tiled, fused, padded or lowered to scalar loops."""

import enum
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from dialect_shaping.indices import fold_indices
from dialect_shaping.interfaces import DestinationStyleOpInterface
from dialect_shaping.slices import Slice
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import AffineDimExpr, AffineMap, Operation, TensorType, Value


class IteratorKind(enum.Enum):
    """Whether the iterations of a loop write different elements, or accumulate into the same ones."""

    PARALLEL = enum.auto()
    REDUCTION = enum.auto()


class Range(NamedTuple):
    """`size` iterations of one loop, or elements of one dimension, from `offset` on."""

    offset: Index
    size: Index


class Tile(NamedTuple):
    """What has been built for one block of iterations."""

    op: Operation
    """The smaller op that does the work."""
    values: Sequence[Value]
    """The part of each result that it computes."""


def slice_at(ranges: Sequence[Range]) -> Slice:
    """The slice with a range for each dimension."""
    return Slice.at([part.offset for part in ranges], [part.size for part in ranges])


def ranges_in(slice: Slice) -> list[Range]:
    """The range of each dimension of a slice whose strides are 1."""
    return [Range(*pair) for pair in zip(slice.offsets, slice.sizes, strict=True)]


class TilingInterface(ext.OpInterface):
    """An op that is a nest of loops, of which a block can be computed alone.

    The methods build at the current insertion point. Tiling needs `iterator_kinds`, `iteration_domain`, `build_tile`
    and `result_slice`. Fusion also needs `operand_maps`, or else `ranges_for_result` and `ranges_for_operands`.
    """

    def iterator_kinds(self) -> Sequence[IteratorKind]:
        """The kind of each loop, outermost first."""
        raise NotImplementedError

    @property
    def loop_count(self) -> int:
        return len(self.iterator_kinds())

    @property
    def reduction_loops(self) -> list[int]:
        return [loop for loop, kind in enumerate(self.iterator_kinds()) if kind is IteratorKind.REDUCTION]

    def obstacle(self, loops: Set[int]) -> str | None:
        """Why tiling these loops would change what the op computes, if it would. This builds nothing."""
        return None

    def allows_empty_range(self, loop: int) -> bool:
        """Whether a tile may have no iterations of this loop. By default, if the loop only indexes operands alone."""
        maps = self.operand_maps()
        sums = [expr for map in maps or () for expr in map.results if not isinstance(expr, AffineDimExpr)]
        nodes = [node for expr in sums for node in expr.walk()]
        return maps is not None and not any(isinstance(node, AffineDimExpr) and node.position == loop for node in nodes)

    def iteration_domain(self) -> list[Range]:
        """The range of each loop, which starts at zero."""
        raise NotImplementedError

    def destinations(self) -> list[Value]:
        """For each result, the tensor into which its tiles are inserted."""
        writer = DestinationStyleOpInterface.of(self.this_op)
        return [init for init in writer.dps_inits if isinstance(init.type, TensorType)] if writer else []

    def build_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        """Computes these iterations. `destinations` are whole tensors, and hold the tiles computed before."""
        raise NotImplementedError

    def build_last_tile(self, ranges: Sequence[Range], destinations: Sequence[Value]) -> Tile:
        """As `build_tile`, for an op that is about to be erased. The tile may take the contents of its regions."""
        return self.build_tile(ranges, destinations)

    def result_slice(self, number: int, ranges: Sequence[Range]) -> Slice:
        """The part of a result that these iterations compute."""
        raise NotImplementedError

    def operand_maps(self) -> Sequence[AffineMap] | None:
        """For each operand, the element that an iteration touches, if maps can say that."""
        return None

    def ranges_for_result(self, number: int, part: Sequence[Range]) -> list[Range | None] | None:
        """The iterations that compute exactly this part of a result, or None if no block of them does.

        A loop that runs in full has None in place of its range.
        """
        writer = DestinationStyleOpInterface.of(self.this_op)
        return None if writer is None else self.ranges_for_operands({writer.init_positions[number]: part})

    def ranges_for_operands(self, parts: Mapping[int, Sequence[Range]]) -> list[Range | None] | None:
        """The iterations that touch exactly these parts of the operands at these positions, in the same form."""
        if (maps := self.operand_maps()) is None:
            return None
        ranges: list[Range | None] = [None] * self.loop_count
        for position, part in parts.items():
            for expr, wanted in zip(maps[position].results, part, strict=True):
                if not isinstance(expr, AffineDimExpr):
                    return None
                known = ranges[expr.position]
                if known is not None and fold_indices(known) != fold_indices(wanted):
                    return None
                ranges[expr.position] = wanted
        return ranges

    def build_iteration(self, indices: Sequence[Value]) -> None:
        """Builds one iteration of an op on memrefs, in scalars. The op is about to be erased."""
        raise ValueError(f"'{self.this_op.OPERATION_NAME}' has no scalar form")


class PartialReductionOpInterface(TilingInterface):
    """An op whose reductions can be accumulated in several partial results, which are merged at the end.

    A partial result has the dimensions of its result, and then one for each of the reduction loops that are split.
    """

    def reduction_obstacle(self) -> str | None:
        """Why the reductions cannot be taken in another order, if they cannot. This builds nothing."""
        return None

    def build_partial_results(self, counts: Mapping[int, Index]) -> list[Value]:
        """For each result, a tensor of neutral elements. `counts` has the size of the dimension for each loop."""
        raise NotImplementedError

    def build_partial_tile(
        self, ranges: Sequence[Range], partials: Sequence[Value], places: Mapping[int, Index | None]
    ) -> tuple[Tile, list[Slice]]:
        """Accumulates these iterations into `partials`. Also returns the part of each that the tile computes.

        The whole range of a split loop is reduced into the one element at its place. Where the place is None, each
        iteration has an element of its own, counted from zero.
        """
        raise NotImplementedError

    def build_merges(self, partials: Sequence[Value], loops: Sequence[int]) -> list[Operation]:
        """For each result, an op that computes it from its partial result and its destination."""
        raise NotImplementedError
