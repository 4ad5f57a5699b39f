"""Folds of the strided slice ops."""

from dialect_shaping import recent_producers
from dialect_vector.analysis import numeric_constant
from dialect_vector.shapes import numbers, slice_elements
from dialect_vector.slice_ops import ExtractStridedSliceOp, InsertStridedSliceOp
from dialecta.dialects.ext import Folded
from dialecta.ir import DenseElementsAttr


@InsertStridedSliceOp.fold_rule
def insertion_of_everything(op: InsertStridedSliceOp) -> Folded:
    return op.valueToStore if op.valueToStore.type is op.dest.type else None


@ExtractStridedSliceOp.fold_rule
def extraction_of_everything(op: ExtractStridedSliceOp) -> Folded:
    return op.source if op.source.type is op.result.type else None


@ExtractStridedSliceOp.fold_rule
def slice_of_inserted_slices(op: ExtractStridedSliceOp) -> Folded:
    """slice(insert_strided_slice(x, y, o), i) → slice(x, i - o) if that is inside x, past insertions elsewhere"""
    sizes = op.result.type.shape
    for insert in recent_producers(op.source, InsertStridedSliceOp, lambda insert: insert.dest):
        if insert.valueToStore.type.rank != len(sizes):
            return None
        starts = list(map(int.__sub__, op.origin, numbers(insert.offsets)))
        spans = list(zip(starts, sizes, insert.extent, strict=True))
        if all(0 <= start <= extent - size for start, size, extent in spans):
            op.source, op.offsets = insert.valueToStore, starts[: len(op.offsets)]
            return True
        if all(-size < start < extent for start, size, extent in spans):
            return None
    return None


@ExtractStridedSliceOp.fold_rule
def slice_of_constant(op: ExtractStridedSliceOp) -> Folded:
    constant, type = numeric_constant(op.source), op.result.type
    if constant is None:
        return None
    if constant.is_splat:
        return constant.reshape(type)
    words = constant.words
    return DenseElementsAttr.from_words(
        type, [words[number] for number in slice_elements(op.source.type.shape, op.origin, type.shape)]
    )
