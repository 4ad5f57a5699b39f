"""`multi_reduction` and `scan` become arithmetic on rows, or reductions of rows."""

import math
from collections.abc import Sequence

from dialect_vector.combining import accumulate, combine, has_arith_op
from dialect_vector.lowering.building import (
    assemble,
    broadcast,
    configured,
    extract,
    filled,
    masked,
    parts,
    positions,
    replace_maskable,
    reshape,
    transpose,
)
from dialect_vector.reduction_ops import MultiDimReductionOp, ReductionOp, ScanOp
from dialect_vector.shapes import UNIT, Dim, dims_of
from dialect_vector.slice_ops import ExtractStridedSliceOp, InsertStridedSliceOp
from dialecta.dialects import ext
from dialecta.ir import Value
from dialecta.rewrite import PatternGroup, Rewritten, folded, pattern


class VectorMultiReductionLowering(ext.Enum, summary="control the lowering of `vector.multi_reduction`."):
    """Whether the lanes of a row are kept, so that rows combine lane by lane, or are reduced."""

    InnerParallel = 0, "innerparallel"
    InnerReduction = 1, "innerreduction"


LOWER_SCANS = PatternGroup("lower-scans")
_MULTI_REDUCTIONS = PatternGroup("lower-multi-reductions")


def lower_multi_reductions(
    strategy: VectorMultiReductionLowering = VectorMultiReductionLowering.InnerParallel,
) -> PatternGroup:
    """A `multi_reduction` is flattened to a matrix, whose rows are then combined or reduced."""
    return configured(_MULTI_REDUCTIONS, reduces_rows=strategy is VectorMultiReductionLowering.InnerReduction)


def _merged(dims: Sequence[Dim]) -> Dim:
    return Dim(math.prod([dim.size for dim in dims]), any(dim.is_scalable for dim in dims))


@pattern(group=_MULTI_REDUCTIONS)
def lower_multi_reduction(op: MultiDimReductionOp, *, reduces_rows: bool) -> Rewritten:
    dims, element = dims_of(op.source.type), op.source.type.element_type
    reduced = [dim for dim in range(len(dims)) if dim in op.reduction_dims.values]
    kept = [dim for dim in range(len(dims)) if dim not in reduced]
    outer, inner = (kept, reduced) if reduces_rows else (reduced, kept)
    height, width = (_merged([dims[dim] for dim in side]) for side in (outer, inner))
    if height.is_scalable or sum(op.source.type.scalable_dims) > 1 or not has_arith_op(op.kind, element):
        return None

    def rows_of(vector: Value) -> list[Value]:
        if kept:
            return parts(reshape(transpose(vector, outer + inner), [height, width]))
        flat = reshape(vector, [_merged(dims)])
        return [flat] if reduces_rows else parts(transpose(reshape(flat, [UNIT, height]), [1, 0]))

    def build(mask: Value | None) -> Value:
        rows = rows_of(op.source)
        masks = [None] * len(rows) if mask is None else rows_of(mask)
        total = reshape(op.acc, [height if reduces_rows else width]) if kept else broadcast(op.acc, [UNIT])
        if reduces_rows:
            reductions = [
                masked(ReductionOp(element, op.kind, row, start), lanes)
                for row, start, lanes in zip(rows, parts(total), masks, strict=True)
            ]
            total = assemble(filled(total.type), reductions)
        else:
            for row, lanes in zip(rows, masks, strict=True):
                total = accumulate(op.kind, [row], total, lanes)
        return reshape(total, dims_of(op.dest.type)) if kept else extract(total, 0)

    return replace_maskable(op, build)


@pattern(group=LOWER_SCANS)
def lower_scan(op: ScanOp) -> list[Value] | None:
    """One step for each slice along the scanned dimension. Only an exclusive scan starts from the initial value."""
    type, dim, dims = op.source.type, op.reduction_dim.value, dims_of(op.source.type)
    if dims[dim].is_scalable or not has_arith_op(op.kind, type):
        return None
    dims[dim] = UNIT
    origins = [[index if axis == dim else 0 for axis in range(type.rank)] for (index,) in positions([type.shape[dim]])]
    sizes = [size for size, _ in dims]
    terms = [folded(ExtractStridedSliceOp.at(op.source, origin, sizes))[0] for origin in origins]
    if not op.inclusive.value:
        terms = [(broadcast if type.rank == 1 else reshape)(op.initial_value, dims), *terms[:-1]]
    result, total = filled(type), terms[0]
    for number, (origin, term) in enumerate(zip(origins, terms, strict=True)):
        total = combine(op.kind, total, term) if number else term
        result = InsertStridedSliceOp(total, result, origin, [1] * type.rank).result
    last = broadcast(extract(total, 0), []) if type.rank == 1 else reshape(total, dims_of(op.initial_value.type))
    return [result, last]
