"""Strided slices become shuffles of rows."""

from dialect_vector.layout_ops import ShuffleOp
from dialect_vector.lowering.building import Parts, assemble, can_unroll, extract, filled, insert, parts
from dialect_vector.shapes import numbers
from dialect_vector.slice_ops import ExtractStridedSliceOp, InsertStridedSliceOp
from dialecta.ir import Value
from dialecta.rewrite import PatternGroup, pattern

LOWER_STRIDED_SLICES = PatternGroup("lower-strided-slices")


@pattern(group=LOWER_STRIDED_SLICES)
def lower_extracted_slice(op: ExtractStridedSliceOp) -> Value | None:
    source, type, offsets, sizes = op.source, op.result.type, numbers(op.offsets), numbers(op.sizes)
    if source.type is type:
        return source
    taken = range(offsets[0], offsets[0] + sizes[0])
    if len(offsets) == 1 and not type.scalable:
        return ShuffleOp(source, source, list(taken)).vector
    if not can_unroll(type):
        return None
    rows = Parts(source, 1)
    sliced = [ExtractStridedSliceOp.at(rows[index,], offsets[1:], sizes[1:]).result for index in taken]
    return assemble(filled(type), sliced)


@pattern(group=LOWER_STRIDED_SLICES)
def lower_inserted_slice(op: InsertStridedSliceOp) -> Value | None:
    stored, dest, offsets = op.valueToStore, op.dest, numbers(op.offsets)
    rank, depth = stored.type.rank, dest.type.rank - stored.type.rank
    if stored.type is dest.type:
        return stored
    if depth:
        part = InsertStridedSliceOp(stored, extract(dest, *offsets[:depth]), offsets[depth:], [1] * rank)
        return insert(part.result, dest, *offsets[:depth])
    if rank == 1:
        length, total = stored.type.shape[0], dest.type.shape[0]
        widened = ShuffleOp(stored, stored, [*range(length), *[0] * (total - length)])
        picks = [lane - offsets[0] if 0 <= lane - offsets[0] < length else total + lane for lane in range(total)]
        return ShuffleOp(widened, dest, picks).vector
    if not can_unroll(dest.type):
        return None
    rows = Parts(dest, 1)
    result: Value = dest
    for index, row in enumerate(parts(stored), offsets[0]):
        result = insert(InsertStridedSliceOp(row, rows[index,], offsets[1:], [1] * (rank - 1)).result, result, index)
    return result
