"""Rewrites other ops on tensors, and softmax, as structured ops and slices."""

import math
from collections.abc import Sequence
from typing import Any

import dialect_arith as arith
import dialect_memref as memref
import dialect_tensor as tensor
from dialect_builtin import UnrealizedConversionCastOp
from dialect_linalg.aggregate_ops import SoftmaxOp
from dialect_linalg.enums import IteratorType
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import projection
from dialect_linalg.named_ops import CopyOp, FillOp
from dialect_linalg.scalars import apply
from dialect_linalg.structured import IndexOp
from dialect_linalg.transforms.accesses import Access, build_generic
from dialect_linalg.values import new_like, padding_of, size_of, sizes_of
from dialect_scf import build_loop_nest
from dialect_shaping import Slice, index_value
from dialecta.dialects import ext
from dialecta.ir import (
    DYNAMIC,
    AffineMap,
    FloatType,
    IndexType,
    InsertionPoint,
    IntegerType,
    MemRefType,
    Operation,
    RankedTensorType,
    TensorType,
    Type,
    Value,
)
from dialecta.rewrite import BeforeOp, NoMatchError, PatternGroup, Rewritten, pattern

ELEMENTWISE_TO_LINALG = PatternGroup("convert elementwise to linalg")
DECOMPOSE_SOFTMAX = PatternGroup("decompose softmax on tensors")
DECOMPOSE_BUFFER_SOFTMAX = PatternGroup("decompose softmax on memrefs")
DECOMPOSE_PAD = PatternGroup("decompose pad")
DECOMPOSE_INDEXING = PatternGroup("decompose gather, scatter and bitcast")


def decompose_softmax(op: SoftmaxOp) -> GenericOp:
    """Builds four generics: the maximum, the exponentials, their sum and the quotients. Returns the last."""
    source, output, axis = op.input, op.output, op.dimension.value
    element, rank = source.type.element_type, source.type.rank
    if not isinstance(element, FloatType) or isinstance(source.type, MemRefType) != isinstance(output.type, MemRefType):
        raise NoMatchError("expected floats, in two tensors or in two memrefs")
    others = [loop for loop in range(rank) if loop != axis]
    whole, row = projection(rank, range(rank), op.context), projection(rank, others, op.context)

    def written(writer: Operation) -> Value:
        return writer.results[0] if writer.results else writer.operands[-1]

    def reduced(values: Value, start: float, combine: Any) -> Access:
        init = written(FillOp.complete([arith.constant(element, start)], [rows]))
        kinds = [IteratorType(loop == axis) for loop in range(rank)]
        return Access(written(build_generic([Access(values, whole)], [Access(init, row)], combine, kinds)), row)

    with BeforeOp(op):
        rows, out = new_like(source, [size_of(source, loop) for loop in others]), [Access(output, whole)]
        greatest = reduced(source, -math.nan, arith.MaxNumFOp)
        powers = written(
            build_generic([Access(source, whole), greatest], out, lambda x, y, _: apply("exp", apply("sub", x, y)))
        )
        total = reduced(powers, 0.0, arith.AddFOp)
        last = build_generic([Access(powers, whole), total], out, lambda x, y, _: arith.DivFOp(x, y))
        if isinstance(rows.type, MemRefType):
            memref.DeallocOp(rows)
    op.replace_with(last)
    return last


@pattern(group=DECOMPOSE_SOFTMAX)
def softmax_on_tensors(op: SoftmaxOp) -> Rewritten:
    """softmax → four generics"""
    return bool(op.results and decompose_softmax(op))


@pattern(group=DECOMPOSE_BUFFER_SOFTMAX)
def softmax_on_memrefs(op: SoftmaxOp) -> Rewritten:
    """softmax → four generics, and a buffer for one number of each row"""
    return bool(not op.results and decompose_softmax(op))


def _mapped(op: Operation, body: Any) -> GenericOp:
    """A generic over the operands of `op`, which writes into one of them where the type fits."""
    operands = list(op.operands)
    first = next(value for value in operands if isinstance(value.type, RankedTensorType))
    rank, by_type = RankedTensorType(first.type).rank, {value.type: value for value in reversed(operands)}
    whole, scalar = projection(rank, range(rank), op.context), projection(rank, (), op.context)
    outputs = []
    for type in map(RankedTensorType, op.results.types):
        init = by_type.get(type)
        if init is None:
            sizes = [index_value(size_of(first, at)) if size == DYNAMIC else size for at, size in enumerate(type.shape)]
            init = tensor.EmptyOp(sizes, type.element_type, type.encoding).result
        outputs.append(Access(init, whole))
    inputs = [Access(value, whole if isinstance(value.type, RankedTensorType) else scalar) for value in operands]
    return build_generic(inputs, outputs, body)


def _is_on_ranked_tensors(op: Operation) -> bool:
    tensors = [type for type in (*op.results.types, *op.operands.types) if isinstance(type, TensorType)]
    return bool(tensors) and all(isinstance(type, RankedTensorType) for type in tensors)


@pattern(group=ELEMENTWISE_TO_LINALG)
def elementwise_to_generic(op: ext.Elementwise) -> Rewritten:
    """arith.addf on tensors → linalg.generic { arith.addf }"""
    assert isinstance(op, Operation)
    if not op.results or op.regions or not isinstance(op.results[0].type, TensorType) or not _is_on_ranked_tensors(op):
        return None
    elements = [RankedTensorType(type).element_type for type in op.results.types]
    count, attributes = len(op.operands), dict(op.attributes.items())
    return _mapped(op, lambda *arguments: Operation.create(op.OPERATION_NAME, elements, arguments[:count], attributes))


def _as_type(type: Type, value: Value) -> Value:
    return value if value.type is type else UnrealizedConversionCastOp([type], [value]).results[0]


@pattern(group=DECOMPOSE_INDEXING)
def bitcast_to_generic(op: tensor.BitcastOp) -> Rewritten:
    """tensor.bitcast → linalg.generic { arith.bitcast }, which takes no signed or unsigned integers"""

    def body(element: Value, old: Value) -> Value:
        source, target = [
            IntegerType.get_signless(type.width) if isinstance(type, IntegerType) else type
            for type in (element.type, old.type)
        ]
        return _as_type(old.type, arith.BitcastOp(target, _as_type(source, element)).results[0])

    return _mapped(op, body) if _is_on_ranked_tensors(op) else None


def _position(dims: Sequence[int], indices: Value[Any], rank: int, point: Sequence[Value]) -> list[Value]:
    """Where the element at `point` of the gathered or scattered slices is, in the whole tensor of this rank."""
    count = indices.type.rank - 1
    position = list(point[count:])
    is_reduced = len(position) < rank
    for number, dim in enumerate(dims):
        coordinate: Value = tensor.ExtractOp(indices, [*point[:count], index_value(number)]).result
        if not isinstance(coordinate.type, IndexType):
            coordinate = arith.IndexCastOp(IndexType.get(), coordinate).results[0]
        position[dim : dim if is_reduced else dim + 1] = [coordinate]
    return position


@pattern(group=DECOMPOSE_INDEXING)
def gather_to_generic(op: tensor.GatherOp) -> Rewritten:
    """tensor.gather → linalg.generic { tensor.extract }"""
    type, dims, rank = op.result.type, op.gather_dims.values, op.source.type.rank
    sizes = sizes_of(op.indices)[:-1]
    is_reduced = type.rank < len(sizes) + rank
    sizes += [1 if dim in dims else size_of(op.source, dim) for dim in range(rank) if not (is_reduced and dim in dims)]

    def body(_: Value) -> Operation:
        point = [IndexOp(loop).result for loop in range(type.rank)]
        return tensor.ExtractOp(op.source, _position(dims, op.indices, rank, point))

    return build_generic([], [Access(new_like(op.result, sizes), AffineMap.get_identity(type.rank))], body)


@pattern(group=DECOMPOSE_INDEXING)
def scatter_to_loops(op: tensor.ScatterOp) -> Rewritten:
    """tensor.scatter → scf.for { tensor.insert }"""

    def body(point: list[Value], carried: list[Value]) -> list[Value]:
        position = _position(op.scatter_dims.values, op.indices, op.dest.type.rank, point)
        return [tensor.InsertOp(tensor.ExtractOp(op.source, point), carried[0], position).result]

    sizes = list(map(index_value, sizes_of(op.source)))
    nest = build_loop_nest([index_value(0)] * len(sizes), sizes, [index_value(1)] * len(sizes), [op.dest], body)
    return tensor.cast_to(op.result.type, nest.results[0])


@pattern(group=DECOMPOSE_PAD)
def decompose_pad(op: tensor.PadOp) -> Rewritten:
    """pad(x) → insert_slice(x into fill), or into generate where the padding varies"""
    low = op.mixed_low
    if any(isinstance(amount, int) and amount < 0 for amount in (*low, *op.mixed_high)):
        return None
    sizes, padding = op.reify_result_shapes()[0], padding_of(op)
    if padding is None:
        background: Operation = tensor.GenerateOp(op.result.type, ext.split_indices(sizes)[1])
        op.region.move_blocks_to(background.regions[0])
    else:
        background = FillOp.complete([padding], [new_like(op.result, sizes)])
    if 0 in op.source.type.shape:
        return background
    return tensor.InsertSliceOp.of_slice(op.source, background.results[0], Slice.at(low, sizes_of(op.source)))


def make_copy_explicit(op: tensor.InsertSliceOp | tensor.ParallelInsertSliceOp) -> CopyOp:
    """Makes the inserted tensor the result of a `linalg.copy` into the slice that it replaces."""
    if isinstance(op.source.owner, CopyOp):
        return op.source.owner
    with op.point_for_operands, op.location:
        copy = CopyOp.complete([op.source], [tensor.ExtractSliceOp.of_slice(op.dest, op.slice, op.source.type)])
    op.source = copy.results[0]
    return copy


def copy_to_memref(op: CopyOp) -> memref.CopyOp:
    """Replaces a `linalg.copy` that converts nothing with a `memref.copy`."""
    source, target = op.operands.types
    if not isinstance(target, MemRefType):
        raise NoMatchError("cannot transform a linalg.copy on tensors into a memref.copy")
    if not isinstance(source, MemRefType) or source.rank != target.rank:
        raise NoMatchError("cannot transform a linalg.copy which input has no shape")
    if source.element_type is not target.element_type:
        raise NoMatchError("cannot transform a linalg.copy with different source and destination element types")
    copy = memref.CopyOp(*op.operands, loc=op.location, ip=InsertionPoint(op))
    op.replace_with(copy)
    return copy
