"""Canonicalizations of the ops that extract, insert and list elements."""

import itertools
import math

from dialect_shaping import producers
from dialect_vector.analysis import SPELLING_LIMIT, broadcast_source, splat_source
from dialect_vector.element_ops import ExtractOp, FromElementsOp, InsertOp, ToElementsOp
from dialect_vector.layout_ops import BroadcastOp, ShapeCastOp
from dialect_vector.shapes import UNIT, broadcast_problem, dims_of, linearize, shape_of
from dialecta.dialects.ext import pattern
from dialecta.ir import Value, VectorType
from dialecta.rewrite import folded


@pattern
def extract_of_broadcast(op: ExtractOp, source: BroadcastOp | ShapeCastOp) -> BroadcastOp | None:
    """extract(broadcast(x)) → broadcast(x), where the position is in new dimensions only"""
    repeated, type = broadcast_source(op.source), op.result.type
    if repeated is None or not isinstance(type, VectorType) or not op.has_exact_type:
        return None
    return None if broadcast_problem(repeated.type, type) else BroadcastOp(type, repeated)


@pattern
def extract_of_all_of_shape_cast(op: ExtractOp, source: ShapeCastOp) -> ShapeCastOp | None:
    """extract(shape_cast(x)) → shape_cast(x), where that is every element"""
    type, whole = op.result.type, source.source.type
    if not isinstance(type, VectorType) or sum(type.scalable_dims) != sum(whole.scalable_dims):
        return None
    return ShapeCastOp(type, source.source) if type.num_elements == whole.num_elements else None


@pattern
def extract_of_elements(op: ExtractOp, source: FromElementsOp) -> FromElementsOp | None:
    """extract(from_elements(xs), i) → from_elements(some of xs)"""
    type, position = op.result.type, op.known_position
    if position is None or not isinstance(type, VectorType):
        return None
    start = linearize(position, op.source.type.shape)
    return FromElementsOp(type, source.elements[start : start + type.num_elements])


@pattern
def insert_of_every_element(op: InsertOp) -> BroadcastOp | None:
    """insert(x, y, [0, 0]) → broadcast(x), where x has as many elements as y"""
    stored, type = op.valueToStore.type, op.dest.type
    if not isinstance(stored, VectorType) or not op.has_fitting_value:
        return None
    is_whole = all(dim == UNIT for dim in dims_of(type)[: len(op.static_position)])
    return BroadcastOp(type, op.valueToStore) if is_whole else None


@pattern
def insert_of_same_splat(op: InsertOp) -> BroadcastOp | None:
    """insert(broadcast(x), broadcast(x)) → broadcast(x)"""
    scalar = splat_source(op.dest)
    return BroadcastOp(op.dest.type, scalar) if scalar is not None and scalar is splat_source(op.valueToStore) else None


def _insert_chain(last: InsertOp) -> list[InsertOp] | None:
    """The inserts that end in `last`, newest first. None unless each is static and feeds only the next."""
    if any(isinstance(user, InsertOp) and user.dest is last.result for user in last.result.users):
        return None
    chain = [last]
    for earlier in producers(last.dest, InsertOp, lambda insert: insert.dest):
        if not earlier.result.has_one_use:
            return None
        chain.append(earlier)
    return chain if all(op.known_position is not None and op.has_fitting_value for op in chain) else None


@pattern
def inserts_that_fill_a_vector(op: InsertOp) -> FromElementsOp | None:
    """insert(y, insert(x, v, 0), 1) → from_elements(x, y), where nothing of v is left"""
    type = op.dest.type
    if type.scalable or type.num_elements > SPELLING_LIMIT or (chain := _insert_chain(op)) is None:
        return None
    missing, needed = type.num_elements, []
    filled = bytearray(missing)
    for insert in chain:
        start, count = linearize(insert.static_position, type.shape), math.prod(shape_of(insert.valueToStore.type))
        missing -= filled.count(0, start, start + count)
        filled[start : start + count] = b"\1" * count
        needed.append((start, insert.valueToStore))
        if not missing:
            break
    if missing:
        return None
    elements: dict[int, Value] = {}
    for start, value in reversed(needed):
        parts = ToElementsOp(value).elements if isinstance(value.type, VectorType) else [value]
        elements.update(enumerate(parts, start))
    return FromElementsOp(type, [elements[number] for number in range(type.num_elements)])


@pattern
def elements_of_broadcast(op: ToElementsOp, source: BroadcastOp) -> list[Value] | None:
    """to_elements(broadcast(x)) → the elements of x, repeated"""
    small, shape = source.source.type, op.source.type.shape
    if not isinstance(small, VectorType):
        return None
    elements, padded = ToElementsOp(source.source).elements, [1] * (len(shape) - small.rank) + small.shape
    positions = itertools.product(*map(range, shape))
    return [elements[linearize(map(int.__mod__, position, padded), padded)] for position in positions]


@pattern
def vector_of_one_element(op: FromElementsOp) -> BroadcastOp | None:
    """from_elements(x, x, ...) → broadcast(x)"""
    first = op.elements[0]
    return BroadcastOp(op.dest.type, first) if all(element is first for element in op.elements) else None


@pattern
def vector_of_consecutive_extracts(op: FromElementsOp) -> ShapeCastOp | None:
    """from_elements(extract(x, [i, 0]), extract(x, [i, 1]), ...) → shape_cast(extract(x, i))"""
    first, count = op.elements[0].owner, len(op.elements)
    if not isinstance(first, ExtractOp) or (start := first.known_position) is None or first.source.type.scalable:
        return None
    shape, depth = first.source.type.shape, len(start)
    while depth and start[depth - 1] == 0 and math.prod(shape[depth:]) < count:
        depth -= 1
    if math.prod(shape[depth:]) != count:
        return None
    for number, element in enumerate(op.elements, linearize(start, shape)):
        extract = element.owner
        if not isinstance(extract, ExtractOp) or extract.source is not first.source:
            return None
        if extract.known_position is None or linearize(extract.static_position, shape) != number:
            return None
    return ShapeCastOp(op.dest.type, folded(ExtractOp.at(first.source, start[:depth]))[0])
