"""Broadcasts and transposes move past element-wise ops, and extractions move ahead of those and of loads."""

import dialect_arith as arith
import dialect_memref as memref
from dialect_shaping import index_value
from dialect_vector.analysis import splat_constant
from dialect_vector.dialect import POISON_INDEX
from dialect_vector.element_ops import ExtractOp
from dialect_vector.layout_ops import BroadcastOp, TransposeOp, bit_width
from dialect_vector.lowering.building import broadcast, reorder, transpose
from dialect_vector.memory_ops import LoadOp, StoreOp
from dialect_vector.reduction_ops import FMAOp
from dialect_vector.shapes import dims_of, rank_of
from dialect_vector.transforms.elementwise import elementwise_pattern, is_elementwise, on_each_vector
from dialecta.ir import InsertionPoint, MemRefType, Operation, Value, VectorType
from dialecta.rewrite import DominanceInfo, PatternGroup, folded, pattern

SINK_OPS = PatternGroup("sink-ops")
SINK_MEMORY_OPS = PatternGroup("sink-memory-ops")


def _varying_vectors(op: Operation) -> list[Value]:
    return [value for value in op.operands if isinstance(value.type, VectorType) and splat_constant(value) is None]


@elementwise_pattern(SINK_OPS)
def broadcast_after_elementwise(op: Operation) -> Value | None:
    """f(broadcast(x), broadcast(y)) → broadcast(f(x, y))"""
    vectors = _varying_vectors(op)
    sources = {value: value.owner.source for value in vectors if isinstance(value.owner, BroadcastOp)}
    types = [source.type for source in sources.values()]
    if not vectors or sources.keys() != set(vectors):
        return None
    dims, is_vector = dims_of(types[0]), isinstance(types[0], VectorType)
    if any((dims_of(type), isinstance(type, VectorType)) != (dims, is_vector) for type in types):
        return None
    if isinstance(op, FMAOp) and not is_vector:
        return None

    def narrowed(operand: Value) -> Value:
        if (splat := splat_constant(operand)) is None:
            return sources[operand]
        scalar = arith.ConstantOp(None, splat.get_splat_value()).result
        return broadcast(scalar, dims) if is_vector else scalar

    return broadcast(on_each_vector(op, narrowed, dims if is_vector else None), dims_of(op.result.type))


@elementwise_pattern(SINK_OPS)
def transpose_after_elementwise(op: Operation) -> Value | None:
    """f(transpose(x), transpose(y)) → transpose(f(x, y))"""
    vectors = _varying_vectors(op)
    transposes = [value.owner for value in vectors if isinstance(value.owner, TransposeOp)]
    if not vectors or len(transposes) != len(vectors) or len({found.permutation for found in transposes}) != 1:
        return None
    order = list(transposes[0].permutation)

    def untransposed(operand: Value) -> Value:
        producer = operand.owner
        return producer.vector if isinstance(producer, TransposeOp) else reorder(operand, order, sorted(order))

    return transpose(on_each_vector(op, untransposed, dims_of(transposes[0].vector.type)), order)


@pattern(group=SINK_OPS)
def extract_before_elementwise(op: ExtractOp) -> Value | None:
    """extract(f(x, y), i) → f(extract(x, i), extract(y, i)), where nothing else uses f's result"""
    producer, position = op.source.owner, op.known_position
    if not isinstance(producer, Operation) or not is_elementwise(producer) or isinstance(producer, FMAOp):
        return None
    if position is None or not op.source.has_one_use or not op.has_exact_type:
        return None
    with InsertionPoint(producer):
        return on_each_vector(
            producer, lambda operand: ExtractOp.at(operand, position).result, dims_of(op.result.type) or None
        )


def _has_whole_bytes(base: Value[MemRefType]) -> bool:
    """Upstream packs the lanes of narrower vectors in memory, so for those an element's address is open to doubt."""
    element = base.type.element_type
    return not isinstance(element, VectorType) and bit_width(element) % 8 == 0


@pattern(group=SINK_MEMORY_OPS)
def load_only_the_part(op: ExtractOp, source: LoadOp) -> Operation | None:
    """extract(load(m, i), j) → load(m, i + j), where nothing else uses the loaded vector"""
    if not op.source.has_one_use or op.source.type.scalable or not op.has_exact_type:
        return None
    if not _has_whole_bytes(source.base) or POISON_INDEX in op.static_position.values:
        return None
    # The new load takes the place of the old, where memory holds the same. The position must be known there too.
    if not all(DominanceInfo().properly_dominates(index, source) for index in op.dynamic_position):
        return None
    with InsertionPoint(source):
        indices: list[Value] = list(source.indices)
        for dim, offset in enumerate(op.position, len(indices) - op.source.type.rank):
            moved = arith.AddIOp(indices[dim], index_value(offset), arith.IntegerOverflowFlags.nsw)
            indices[dim] = folded(moved)[0]
        return (
            LoadOp(op.result.type, source.base, indices)
            if rank_of(op.result.type)
            else memref.LoadOp(source.base, indices)
        )


@pattern(group=SINK_MEMORY_OPS)
def store_before_broadcast(op: StoreOp, valueToStore: BroadcastOp) -> Operation | None:
    """store(broadcast(x)) → store(x), for one element"""
    type, source = op.valueToStore.type, valueToStore.source
    if type.scalable or type.num_elements != 1 or not op.valueToStore.has_one_use or not _has_whole_bytes(op.base):
        return None
    return (StoreOp if isinstance(source.type, VectorType) else memref.StoreOp)(source, op.base, op.indices)
