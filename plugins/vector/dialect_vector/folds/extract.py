"""Folds of `vector.extract`, most of which find an earlier vector that holds the same elements."""

from collections.abc import Callable, Sequence
from functools import wraps

from dialect_shaping import recent_producers
from dialect_ub import is_poison
from dialect_vector.analysis import broadcast_source
from dialect_vector.element_ops import ExtractOp, FromElementsOp, InsertOp
from dialect_vector.folds.positions import constant_position, poison_position
from dialect_vector.layout_ops import ShapeCastOp, ShuffleOp, TransposeOp
from dialect_vector.shapes import UNIT, delinearize, dims_of, linearize, numbers, rank_of
from dialect_vector.slice_ops import ExtractStridedSliceOp, InsertStridedSliceOp
from dialecta.dialects.ext import Folded, Index
from dialecta.ir import DenseElementsAttr, Value, VectorType

_MAX_STEPS = 256  # more than `LOOK_BACK`: these steps are cheap, and a vector is often built one element at a time


def _redirect(op: ExtractOp, source: Value, position: Sequence[Index]) -> bool:
    op.source, op.position = source, position
    return True


def _at_known_position(*producers: type) -> Callable[[Callable[[ExtractOp, list[int]], Folded]], object]:
    """Declares a fold that needs a static position, in a vector that one of these ops gives."""

    def declare(rule: Callable[[ExtractOp, list[int]], Folded]) -> object:
        @wraps(rule)
        def checked(op: ExtractOp) -> Folded:
            position = op.known_position if isinstance(op.source.owner, producers) else None
            return rule(op, position) if position is not None and op.has_exact_type else None

        return ExtractOp.fold_rule(checked)

    return declare


@ExtractOp.fold_rule
def whole_or_poison(op: ExtractOp) -> Folded:
    """extract(x, []) → x, and extract(poison) → poison"""
    if op.source.type is op.result.type and not len(op.static_position):
        return op.source
    return op.source.constant if is_poison(op.source.constant) else None


@ExtractOp.fold_rule
def simpler_position(op: ExtractOp) -> Folded:
    return constant_position(op, op.source.type) or poison_position(op)


@ExtractOp.fold_rule
def of_constant(op: ExtractOp) -> Folded:
    if not isinstance(constant := op.source.constant, DenseElementsAttr):
        return None
    type, position = op.result.type, op.known_position
    if constant.is_splat:
        return constant.reshape(type) if isinstance(type, VectorType) else constant.get_splat_value()
    if position is None:
        return None
    start = linearize(position, op.source.type.shape)
    if not isinstance(type, VectorType):
        return constant.element(start)
    return DenseElementsAttr.get(list(map(constant.element, range(start, start + type.num_elements))), type=type)


@_at_known_position(ExtractOp)
def of_extract(op: ExtractOp, position: list[int]) -> Folded:
    """extract(extract(x, i), j) → extract(x, i + j)"""
    inner = op.source.owner
    if isinstance(inner, ExtractOp) and not inner.dynamic_position and inner.has_exact_type:
        return _redirect(op, inner.source, [*inner.static_position, *position])
    return None


@_at_known_position(InsertOp, TransposeOp)
def of_inserts_and_transposes(op: ExtractOp, position: list[int]) -> Folded:
    """Follows the elements back through transposes and unrelated inserts, to where they were put in."""
    # Each dimension of `source` has an index, or the negative label of a dimension of the result.
    labels = [-1 - dim for dim in range(rank_of(op.result.type))]
    source: Value = op.source
    place = position + labels
    seen: set[InsertOp | TransposeOp] = set()  # the chain may be a cycle in a graph region
    while isinstance(producer := source.owner, (InsertOp, TransposeOp)):
        if producer in seen or len(seen) == _MAX_STEPS:
            return None
        seen.add(producer)
        if isinstance(producer, TransposeOp):
            source, place = (
                producer.vector,
                [index for _, index in sorted(zip(producer.permutation, place, strict=True))],
            )
            continue
        inserted = producer.static_position.values
        if inserted and inserted[0] != place[0] and inserted[0] >= 0 and place[0] >= 0:  # most steps are like this
            source = producer.dest
            continue
        if producer.known_position == place[: len(inserted)]:
            source, place = producer.valueToStore, place[len(inserted) :]
            if place == labels and source.type == op.result.type:
                return source
            break
        if not any(min(pair) >= 0 and pair[0] != pair[1] for pair in zip(inserted, place, strict=False)):
            return None
        source = producer.dest
    depth = len(place) - len(labels)
    if source is op.source or place[depth:] != labels or dims_of(source.type)[depth:] != dims_of(op.result.type):
        return None
    return _redirect(op, source, place[:depth]) if isinstance(source.type, VectorType) else None


def _leading_rank(op: ExtractOp, source: Value) -> int | None:
    """How many dimensions of `source` come before those of the op's result, if it ends in those."""
    dims, wanted = dims_of(source.type), dims_of(op.result.type)
    depth = len(dims) - len(wanted)
    return depth if depth >= 0 and dims[depth:] == wanted else None


@ExtractOp.fold_rule
def of_broadcast(op: ExtractOp) -> Folded:
    """extract(broadcast(x)) → x or extract(x), where no repeated dimension is left"""
    source = broadcast_source(op.source)
    if source is None or source.type == op.result.type:
        return source
    if not op.has_exact_type or not isinstance(source.type, VectorType) or (depth := _leading_rank(op, source)) is None:
        return None
    indices = op.position[op.source.type.rank - source.type.rank :]
    pairs = zip(dims_of(source.type)[:depth], indices, strict=True)
    return _redirect(op, source, [0 if dim == UNIT else index for dim, index in pairs])


@_at_known_position(ShuffleOp)
def of_shuffle(op: ExtractOp, position: list[int]) -> Folded:
    """extract(shuffle(x, y, mask), i) → extract(x or y, mask[i])"""
    shuffle = op.source.owner
    if not isinstance(shuffle, ShuffleOp) or shuffle.v1.type.rank != 1 or not position:
        return None
    index, size = shuffle.mask[position[0]], shuffle.v1.type.shape[0]
    return _redirect(op, shuffle.v1, [index]) if index < size else _redirect(op, shuffle.v2, [index - size])


@_at_known_position(ShapeCastOp)
def of_shape_cast(op: ExtractOp, position: list[int]) -> Folded:
    """extract(shape_cast(x), i) → extract(x, j), where x ends in the dimensions of the result"""
    cast = op.source.owner
    if not isinstance(cast, ShapeCastOp) or (depth := _leading_rank(op, cast.source)) is None:
        return None
    before, after = cast.source.type, op.source.type
    if any(before.scalable_dims[1:depth] + after.scalable_dims[1 : len(position)]):
        return None
    number = linearize(position, after.shape[: len(position)])
    return _redirect(op, cast.source, delinearize(number, before.shape[:depth]))


@_at_known_position(ExtractStridedSliceOp)
def of_extracted_slice(op: ExtractOp, position: list[int]) -> Folded:
    """extract(extract_strided_slice(x, o), i) → extract(x, o + i), where the result's dimensions are not sliced"""
    slice = op.source.owner
    if not isinstance(slice, ExtractStridedSliceOp) or _leading_rank(op, slice.source) is None:
        return None
    return _redirect(op, slice.source, list(map(int.__add__, position, slice.origin)))


@_at_known_position(InsertStridedSliceOp)
def of_inserted_slices(op: ExtractOp, position: list[int]) -> Folded:
    """extract(insert_strided_slice(x, y, o), i) → extract(x, i - o), past insertions elsewhere"""
    for insert in recent_producers(op.source, InsertStridedSliceOp, lambda insert: insert.dest):
        inside = list(map(int.__sub__, position, numbers(insert.offsets)))
        if all(0 <= index < size for index, size in zip(inside, insert.extent, strict=False)):
            depth = _leading_rank(op, insert.valueToStore)
            return None if depth is None else _redirect(op, insert.valueToStore, inside[len(inside) - depth :])
    return None


@_at_known_position(FromElementsOp)
def of_elements(op: ExtractOp, position: list[int]) -> Folded:
    """extract(from_elements(xs), i) → xs[i]"""
    producer = op.source.owner
    if isinstance(producer, FromElementsOp) and not isinstance(op.result.type, VectorType):
        return producer.elements[linearize(position, op.source.type.shape)]
    return None
