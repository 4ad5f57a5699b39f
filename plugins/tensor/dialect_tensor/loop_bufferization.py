"""How the tensor ops that compute each element of their result become loops over buffers."""

from collections.abc import Callable, Sequence

import dialect_arith as arith
import dialect_linalg as linalg
import dialect_memref as memref
from dialect_affine import folded_apply
from dialect_linalg.destination_style import inline_element
from dialect_scf import build_loop_nest
from dialect_shaping import Slice, index_value
from dialect_shaping.bufferizable import Access, Analysis, BufferBuilder, BufferizableOpInterface, BufferTypes
from dialect_tensor.cast_ops import BitcastOp
from dialect_tensor.creation_ops import GenerateOp, SplatOp
from dialect_tensor.element_ops import GatherOp, ScatterOp
from dialect_tensor.extensions import LOOP_BUFFERIZATION
from dialect_tensor.growth_ops import ConcatOp, PadOp
from dialect_tensor.padded_sizes import padded_sizes
from dialect_tensor.query_ops import sizes_of
from dialect_tensor.slice_ops import InsertSliceOp
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import (
    DYNAMIC,
    AffineExpr,
    BaseMemRefType,
    IndexType,
    InsertionPoint,
    IntegerType,
    Region,
    ShapedType,
    Value,
)


def _dynamic(sizes: Sequence[Index], type: ShapedType) -> list[Value]:
    return [index_value(size) for size, static in zip(sizes, type.shape, strict=True) if static == DYNAMIC]


def _map(inputs: Sequence[Value], target: Value, compute: Callable[..., Value]) -> Value:
    """A tensor like `target`, each element of which `compute` builds from those of the inputs."""
    op = linalg.MapOp([target.type], inputs, target)
    block = op.mapper.blocks.append(*[ShapedType(value.type).element_type for value in (*inputs, target)])
    with InsertionPoint(block):
        linalg.YieldOp([compute(*block.arguments[:-1])])
    return op.results[0]


def _generated(body: Region, target: Value) -> Value:
    return _map([], target, lambda: inline_element(body))


@LOOP_BUFFERIZATION.implements(BufferizableOpInterface, GenerateOp)
class Generate(ext.Model[GenerateOp], BufferizableOpInterface):
    def expand(self, builder: BufferBuilder) -> Sequence[Value]:
        op = self.op
        return [_generated(op.body, builder.new_tensor(op.result.type, op.dynamic_sizes))]


@LOOP_BUFFERIZATION.implements(BufferizableOpInterface, SplatOp)
class Splat(ext.Model[SplatOp], BufferizableOpInterface):
    def expand(self, builder: BufferBuilder) -> Sequence[Value]:
        op = self.op
        return [_map([], builder.new_tensor(op.aggregate.type, op.dynamic_sizes), lambda: op.input)]


@LOOP_BUFFERIZATION.implements(BufferizableOpInterface, PadOp)
class Pad(ext.Model[PadOp], BufferizableOpInterface):
    def expand(self, builder: BufferBuilder) -> Sequence[Value]:
        op, type = self.op, self.op.result.type
        filled = _generated(op.region, builder.new_tensor(type, _dynamic(padded_sizes(op), type), op.source))
        if 0 in op.source.type.shape:  # its offset may be the end, which no slice can have
            return [filled]
        return [InsertSliceOp.of_slice(op.source, filled, Slice.at(op.mixed_low, sizes_of(op.source))).result]


@LOOP_BUFFERIZATION.implements(BufferizableOpInterface, BitcastOp)
class Bitcast(ext.Model[BitcastOp], BufferizableOpInterface):
    def expand(self, builder: BufferBuilder) -> Sequence[Value]:
        op, type = self.op, self.op.dest.type
        for each in (op.source.type, type):
            if not each.has_rank or (isinstance(each.element_type, IntegerType) and not each.element_type.is_signless):
                raise op.error("can be bufferized only for ranked tensors of floats and signless integers")
        target = builder.new_tensor(type, _dynamic(sizes_of(op.source), type), op.source)
        return [_map([op.source], target, lambda element: arith.BitcastOp(type.element_type, element).result)]


@LOOP_BUFFERIZATION.implements(BufferizableOpInterface, ConcatOp)
class Concat(ext.Model[ConcatOp], BufferizableOpInterface):
    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op, axis = self.op, self.op.dim.value
        shapes = [memref.mixed_sizes(part) for part in op.inputs]  # type: ignore[arg-type]
        offsets: list[Index] = [0]
        for shape in shapes:
            offsets.append(folded_apply(AffineExpr.get_dim(0) + AffineExpr.get_dim(1), [offsets[-1], shape[axis]]))
        type = builder.types.of(op.result)
        sizes = [size if static == DYNAMIC else static for size, static in zip(shapes[0], type.shape, strict=True)]
        buffer = builder.allocate(type, _dynamic([*sizes[:axis], offsets[-1], *sizes[axis + 1 :]], type))
        for part, shape, offset in zip(op.inputs, shapes, offsets, strict=False):
            corner = [offset if each == axis else 0 for each in range(type.rank)]
            slice = Slice.at(corner, [*sizes[:axis], shape[axis], *sizes[axis + 1 :]])
            builder.copy(part, memref.subview_of(buffer, slice).result)  # type: ignore[arg-type]
        return [buffer]


def _move_slices(batch: Value, whole: Value, coordinates: Value, dims: Sequence[int], *, into_batch: bool) -> None:
    """Builds loops that copy between each slice of `batch` and the place in `whole` that its coordinates name."""
    batch_rank, rank = ShapedType(coordinates.type).rank - 1, ShapedType(whole.type).rank
    sizes = [index_value(size) for size in memref.mixed_sizes(batch)]  # type: ignore[arg-type]
    others = [dimension for dimension in range(rank) if dimension not in dims or len(sizes) == batch_rank + rank]

    def move(indices: list[Value], _: list[Value]) -> None:
        place = dict(zip(others, indices[batch_rank:], strict=True))
        for number, dimension in enumerate(dims):
            index = memref.LoadOp(coordinates, [*indices[:batch_rank], index_value(number)]).result
            place[dimension] = (
                index if isinstance(index.type, IndexType) else arith.IndexCastOp(IndexType.get(), index).result
            )
        ends = [(batch, indices), (whole, [place[dimension] for dimension in range(rank)])]
        source, target = reversed(ends) if into_batch else ends
        memref.StoreOp(memref.LoadOp(*source), *target)

    build_loop_nest([index_value(0)] * len(sizes), sizes, [index_value(1)] * len(sizes), body=move)


@LOOP_BUFFERIZATION.implements(BufferizableOpInterface, GatherOp)
class Gather(ext.Model[GatherOp], BufferizableOpInterface):
    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op, dims, type = self.op, self.op.gather_dims.values, builder.types.of(self.op.result)
        sizes = memref.mixed_sizes(op.indices)[:-1]  # type: ignore[arg-type]
        keeps_dims = type.rank == len(sizes) + op.source.type.rank
        slice = enumerate(memref.mixed_sizes(op.source))  # type: ignore[arg-type]
        sizes += [1 if dimension in dims else size for dimension, size in slice if keeps_dims or dimension not in dims]
        buffer = builder.allocate(type, _dynamic(sizes, type))
        _move_slices(buffer, op.source, op.indices, dims, into_batch=True)
        return [buffer]


@LOOP_BUFFERIZATION.implements(BufferizableOpInterface, ScatterOp)
class Scatter(ext.Model[ScatterOp], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        return Access(writes=True, aliases=[self.op.result]) if position == 1 else Access()

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        return types.of(self.op.dest)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op = self.op
        _move_slices(op.source, op.dest, op.indices, op.scatter_dims.values, into_batch=False)
        return [op.dest]
