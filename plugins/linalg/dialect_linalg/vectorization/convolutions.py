"""A convolution or a pooling along one dimension takes one step on vectors for each position of its window."""

from collections.abc import Sequence

import dialect_vector as vector
from dialect_linalg.classification import convolution_dims
from dialect_linalg.indexing import loops_in, plain_loops, shape_of
from dialect_linalg.structured import StructuredOp
from dialect_linalg.vectorization.bodies import MultiplyAdd, Widened, require_elementwise
from dialect_linalg.vectorization.lanes import is_projection
from dialect_shaping.vectorization import VectorOptions
from dialect_vector.lowering.building import MAX_PIECES, broadcast, extract, filled, reorder, reshape
from dialect_vector.shapes import Dim, dims_of, shape_of as lane_counts
from dialect_vector.whole_transfers import dims_for, read_whole, write_whole
from dialecta.ir import DYNAMIC, AffineDimExpr, AffineExpr, FloatType, Value
from dialecta.rewrite import NoMatchError, is_speculatable


class _Convolution:
    """Lists of loops name the dimensions of vectors. In the image, `slide` names the one with the window."""

    def __init__(self, op: StructuredOp, options: VectorOptions) -> None:
        found, maps = convolution_dims(op), op.maps()
        if found is None or len(found.output_image) != 1 or len(found.filter_loop) != 1:
            raise NoMatchError("expected maps that permute and broadcast, or a convolution along one dimension")
        self.op, self.slide, self.window = op, found.output_image[0], found.filter_loop[0]
        self.stride, self.dilation, self.reduced = found.strides[0], found.dilations[0], found.input_channel
        image = list(map(self._loop_of, maps[0].results))
        self.stored = [image, *map(plain_loops, maps[1:])]
        """The loops of each operand, in the order of its dimensions."""
        roles = [*found.batch, *found.output_channel, *found.input_channel, *found.depth, self.slide, self.window]
        has_plain_maps = all(map(is_projection, maps[1:])) and all(
            len(set(loops) & set(roles)) == map.n_results for loops, map in zip(self.stored, maps, strict=True)
        )
        if not has_plain_maps or len(roles) != maps[0].n_dims or min(self.stride, self.dilation) < 1:
            raise NoMatchError("expected each subscript but the window's to be a loop of its own")
        output = self._slide_second(self.stored[2])
        taps = [self.window, *self.reduced, *[loop for loop in output if loop in self.stored[1]]]
        self.loops = [self._slide_second(image), taps, output]
        """The same, in the order in which the steps want them."""

        require_elementwise(op.body.operations[:-1])
        self.body = MultiplyAdd.of(op)
        if self.reduced and self.body is None:
            raise NoMatchError("expected the body of a convolution over channels to multiply and add")
        if not self.reduced and (self.loops[0] != output or taps[1:] != output[len(output) - len(taps) + 1 :]):
            raise NoMatchError("expected the channels of a depthwise convolution to come last, with no multiplier")
        self.dims = self._choose_dims(options)
        is_fixed = not any(dim.is_scalable for dim in self.dims)
        is_depthwise = not self.reduced and len(output) == 3 and taps[1:] == output[2:]
        self.is_flat = options.flatten_depthwise and is_depthwise and is_fixed

    def _loop_of(self, subscript: AffineExpr) -> int:
        """-1 for one that is neither a loop nor the window's."""
        if isinstance(subscript, AffineDimExpr):
            return subscript.position
        return self.slide if loops_in(subscript) == {self.slide, self.window} else -1

    def _slide_second(self, loops: Sequence[int]) -> list[int]:
        others = [loop for loop in loops if loop != self.slide]
        return [*others[:1], self.slide, *others[1:]] if len(others) > 1 else [self.slide, *others]

    def _choose_dims(self, options: VectorOptions) -> list[Dim]:
        """Only a dynamic loop takes its size from the options."""
        op, sizes = self.op, self.op.static_loop_sizes()
        given = dims_for(sizes, options)
        dims = [dim if size == DYNAMIC else Dim(size) for dim, size in zip(given, sizes, strict=True)]
        if any(DYNAMIC in shape_of(type) for type in op.operands.types):
            if not options.sizes:
                raise NoMatchError("a dynamic shape needs vector sizes")
            if any(sizes[loop] == DYNAMIC for loop in (self.window, *self.reduced)) or dims[self.slide].is_scalable:
                raise NoMatchError("expected a static window, static input channels and a width that is not scalable")
            if not all(map(is_speculatable, op.body.operations[:-1])):
                raise NoMatchError("an op in the body could trap in the lanes that are masked off")
        if dims[self.window].size * (1 if self.stride == 1 else dims[self.slide].size) > MAX_PIECES:
            raise NoMatchError(f"it would take more than {MAX_PIECES} steps")
        return dims

    def _read(self, position: int) -> Value:
        dims = [self.dims[loop] for loop in self.stored[position]]
        if position == 0:
            reach = (self.dims[self.slide].size - 1) * self.stride + (self.dims[self.window].size - 1) * self.dilation
            dims[self.stored[0].index(self.slide)] = Dim(reach + 1)
        lanes = read_whole(self.op.operands[position], dims, filled(self.op.body.arguments[position].type))
        return reorder(lanes, self.stored[position], self.loops[position])

    def _offsets(self, position: int, start: int) -> list[int]:
        return [start if loop == self.slide else 0 for loop in self.loops[position]]

    def _columns(self, lanes: Value, position: int, start: int, count: int) -> Value:
        sizes = lane_counts(lanes.type)
        sizes[self.loops[position].index(self.slide)] = count
        if sizes == lane_counts(lanes.type):
            return lanes
        return vector.ExtractStridedSliceOp.at(lanes, self._offsets(position, start), sizes).result

    def _stretch(self, value: Value, dims: Sequence[Dim]) -> Value:
        """In a flat vector, the channels repeat for each column."""
        own = lane_counts(value.type)
        if self.is_flat and len(own) == 1 and own[0] != dims[-1].size:
            value = vector.ShuffleOp(value, value, list(range(own[0])) * (dims[-1].size // own[0])).vector
        return broadcast(value, dims)

    def _step(self, image: Value, tap: Value | None, total: Value) -> Value:
        body, arguments = self.body, self.op.body.arguments
        if tap is not None and not self.reduced and len(self.loops[2]) > 1:
            tap = self._stretch(tap, dims_of(total.type))
        if body is not None and tap is not None:
            if self.reduced or len(self.loops[2]) == 1 or isinstance(arguments[2].type, FloatType):
                return self._multiply_add(body, body.factor(0, image), body.factor(1, tap), total)
        values = Widened({arguments[0]: image, arguments[1]: tap or image, arguments[2]: total})
        *steps, end = self.op.body.operations
        for op in steps:
            values.run(op)
        return broadcast(values[end.operands[0]], dims_of(total.type))

    def _multiply_add(self, body: MultiplyAdd, image: Value, tap: Value, total: Value) -> Value:
        if self.reduced:
            order = [*self.loops[2], *self.reduced]
            loops = [[order.index(loop) for loop in along if loop != self.window] for along in self.loops]
            reduced = range(len(self.loops[2]), len(order))
            return vector.ContractionOp.over([image, tap, total], loops, reduced, body.kind).result
        if len(self.loops[2]) == 1:
            return vector.OuterProductOp(total.type, image, tap, total, body.kind).result
        return vector.FMAOp(image, tap, total).result

    def _flattened(self, lanes: Value) -> Value:
        if not self.is_flat:
            return lanes
        batch, width, channels = dims_of(lanes.type)
        return reshape(lanes, [batch, Dim(width.size * channels.size)])

    def build(self) -> Sequence[Value]:
        """With a stride, neighbouring columns of the output do not read neighbouring ones, so each goes alone."""
        width, taps = self.dims[self.slide].size, range(self.dims[self.window].size)
        count = width if self.stride == 1 else 1
        image, kernel = self._read(0), self._read(1) if self.op.reads_operand(1) else None
        output = self._read(2)
        weights = [None if kernel is None else extract(kernel, tap) for tap in taps]
        olds = {start: self._columns(output, 2, start, count) for start in range(0, width, count)}
        for start, old in olds.items():
            total = self._flattened(old)
            for tap, weight in enumerate(weights):
                columns = self._columns(image, 0, start * self.stride + tap * self.dilation, count)
                total = self._step(self._flattened(columns), weight, total)
            total, offsets = reshape(total, dims_of(old.type)), self._offsets(2, start)
            if count < width:
                total = vector.InsertStridedSliceOp(total, output, offsets, [1] * len(offsets)).result
            output = total
        return write_whole(reorder(output, self.loops[2], self.stored[2]), self.op.operands[2])


def vectorize_convolution(op: StructuredOp, options: VectorOptions) -> Sequence[Value]:
    """Builds what replaces the op's results, or raises `NoMatchError`."""
    return _Convolution(op, options).build()
