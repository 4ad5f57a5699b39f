"""Canonicalizations of the strided slice ops."""

from dialect_arith import ConstantOp
from dialect_vector.analysis import FOLD_LIMIT, SPELLING_LIMIT, all_words, numeric_constant, splat_source
from dialect_vector.element_ops import ExtractOp
from dialect_vector.layout_ops import BroadcastOp, ShapeCastOp
from dialect_vector.shapes import numbers, shape_of, slice_elements
from dialect_vector.slice_ops import ExtractStridedSliceOp, InsertStridedSliceOp
from dialecta.dialects.ext import pattern
from dialecta.ir import DenseElementsAttr, Value


@pattern
def insertion_of_what_is_there(op: InsertStridedSliceOp) -> Value | None:
    """insert(slice(x, o), x, o) → x, and insert(broadcast(s), broadcast(s)) → broadcast(s)"""
    part, scalar = op.valueToStore.owner, splat_source(op.dest)
    if isinstance(part, ExtractStridedSliceOp) and part.source is op.dest and part.offsets is op.offsets:
        return op.dest
    return op.dest if scalar is not None and scalar is splat_source(op.valueToStore) else None


@pattern
def insertion_of_constants(op: InsertStridedSliceOp) -> ConstantOp | None:
    part, whole, type = numeric_constant(op.valueToStore), numeric_constant(op.dest), op.dest.type
    if part is None or whole is None or type.scalable:
        return None
    if type.num_elements > (SPELLING_LIMIT if op.dest.has_one_use else FOLD_LIMIT):
        return None
    words = all_words(whole)
    for number, word in zip(slice_elements(type.shape, numbers(op.offsets), op.extent), all_words(part), strict=True):
        words[number] = word
    return ConstantOp(None, DenseElementsAttr.from_words(type, words))


@pattern
def slice_of_broadcast(op: ExtractStridedSliceOp, source: BroadcastOp) -> BroadcastOp:
    """slice(broadcast(x)) → broadcast(slice(x))"""
    small, shape = source.source, shape_of(source.source.type)
    added = op.result.type.rank - len(shape)
    sizes = list(map(min, shape, op.result.type.shape[added:]))
    if sizes != shape:
        offsets = [0 if size == 1 else offset for size, offset in zip(shape, op.origin[added:], strict=True)]
        listed = len(op.offsets) - added
        small = ExtractStridedSliceOp.at(small, offsets[:listed], sizes[:listed]).result
    return BroadcastOp(op.result.type, small)


@pattern
def contiguous_slice(op: ExtractStridedSliceOp) -> ShapeCastOp | None:
    """slice(x, [i, 0], [1, n]) → shape_cast(extract(x, i)), where n is a whole dimension"""
    whole, sizes = op.source.type, numbers(op.sizes)
    depth = max([dim + 1 for dim, size in enumerate(sizes) if size != whole.shape[dim]], default=0)
    if whole.scalable or depth in (0, whole.rank) or any(size != 1 for size in sizes[:depth]):
        return None
    while depth < len(sizes) - 1 and sizes[depth] == 1:
        depth += 1
    return ShapeCastOp(op.result.type, ExtractOp.at(op.source, op.origin[:depth]))
