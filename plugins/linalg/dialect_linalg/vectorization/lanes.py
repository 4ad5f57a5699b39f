"""Gives each iteration of a structured op a lane of a vector."""

from collections.abc import Iterable, Sequence

import dialect_vector as vector
from dialect_linalg.indexing import loop_sources, plain_loops, shape_of
from dialect_linalg.structured import StructuredOp
from dialect_linalg.values import size_of
from dialect_shaping import index_value
from dialect_shaping.vectorization import VectorOptions
from dialect_vector.lowering.building import broadcast, poison, transpose
from dialect_vector.lowering.transfers import read, write
from dialect_vector.shapes import Dim, vector_type
from dialect_vector.whole_transfers import dims_for, fits, mask_below, read_under_mask, under_mask
from dialecta.ir import DYNAMIC, AffineConstantExpr, AffineDimExpr, AffineMap, IndexType, Value


def is_projection(map: AffineMap) -> bool:
    """Whether each subscript is a constant, or a loop that no other one is."""
    varying = [expr for expr in map.results if not isinstance(expr, AffineConstantExpr)]
    return len(varying) == len(set(plain_loops(map)))


class Lanes:
    """A vector has one dimension for each loop, in order. Masks turn off the lanes past the end of a loop."""

    def __init__(self, op: StructuredOp, options: VectorOptions) -> None:
        self.op, self.maps, self.sizes = op, op.maps(), op.static_loop_sizes()
        self.dims = dims_for(self.sizes, options)
        self.loops = range(len(self.dims))
        self._trusts_sizes = options.assume_dynamic_sizes_match
        self._masks: dict[tuple[int, ...], Value] = {}

    def dims_along(self, loops: Iterable[int]) -> list[Dim]:
        return [self.dims[loop] for loop in loops]

    def _is_full(self, loop: int) -> bool:
        size = self.sizes[loop]
        return self._trusts_sizes if size == DYNAMIC else fits(self.dims[loop], size)

    @property
    def has_spare_lanes(self) -> bool:
        return not all(map(self._is_full, self.loops))

    def mask(self, loops: Sequence[int]) -> Value | None:
        """For a vector along these loops. None if each of its lanes is an iteration."""
        if all(map(self._is_full, loops)):
            return None
        if (key := tuple(loops)) not in self._masks:
            sources = loop_sources(self.maps)
            bounds = [size_of(self.op.operands[sources[loop][0]], sources[loop][1]) for loop in loops]
            self._masks[key] = mask_below(bounds, self.dims_along(loops))
        return self._masks[key]

    def spread(self, value: Value) -> Value:
        """Repeats a scalar, or a vector along the last loop, over all lanes."""
        return broadcast(value, self.dims)

    def index(self, loop: int) -> Value:
        """The index of each lane in a loop. For the last loop, it has only that dimension."""
        steps = vector.StepOp(vector_type([self.dims[loop]], IndexType.get())).result
        if loop == self.loops[-1]:
            return steps
        swapped = list(self.loops)
        swapped[loop], swapped[-1] = swapped[-1], swapped[loop]
        return transpose(broadcast(steps, self.dims_along(swapped)), swapped)

    def _access(
        self, position: int, loops: Sequence[int]
    ) -> tuple[list[Value], list[int | None], list[bool], Value | None]:
        """The indices, the operand's dimension for each of `loops`, which of those are in bounds, and the mask."""
        map, shape = self.maps[position], shape_of(self.op.operands[position].type)
        indices = [index_value(expr.value if isinstance(expr, AffineConstantExpr) else 0) for expr in map.results]
        places = {expr.position: dim for dim, expr in enumerate(map.results) if isinstance(expr, AffineDimExpr)}
        # Where only `vscale` makes a vector too long, its spare lanes are simply out of bounds.
        mask = None if all(self.sizes[loop] == self.dims[loop].size for loop in places) else self.mask(list(places))
        inside = {
            loop: mask is not None
            or (self._trusts_sizes and shape[dim] == DYNAMIC)
            or fits(self.dims[loop], shape[dim])
            for loop, dim in places.items()
        }
        in_bounds = [inside.get(loop, all(inside.values())) for loop in loops]
        return indices, [places.get(loop) for loop in loops], in_bounds, mask

    def read(self, position: int, loops: Sequence[int]) -> Value:
        """An operand as a vector along `loops`. It is repeated along those that do not index it."""
        base, element = self.op.operands[position], self.op.body.arguments[position].type
        indices, along, in_bounds, mask = self._access(position, loops)
        lanes = read(base, indices, along, in_bounds, None, self.dims_along(loops), poison(element))
        return read_under_mask(lanes, mask) if loops else vector.ExtractOp.at(lanes, []).result

    def write(self, position: int, loops: Sequence[int], value: Value) -> Sequence[Value]:
        """Gives the new tensor, or nothing for a memref."""
        lanes = broadcast(value, self.dims_along(loops))
        indices, along, in_bounds, mask = self._access(position, loops)
        return under_mask(write(self.op.operands[position], indices, along, in_bounds, None, lanes), mask)
