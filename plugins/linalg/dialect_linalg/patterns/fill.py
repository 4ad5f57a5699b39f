"""A filled tensor stays filled, whatever is done to its shape."""

from dialect_affine import folded_apply
from dialect_linalg.dialect import Linalg
from dialect_linalg.dimension_ops import TransposeOp
from dialect_linalg.indexing import element_of
from dialect_linalg.named_ops import CopyOp, FillOp
from dialect_linalg.relayout_ops import PackOp
from dialect_linalg.values import clone_with, sizes_of
from dialect_shaping import Slice, recent_producers, static_indices
from dialect_tensor import (
    CollapseShapeOp,
    ConcatOp,
    EmptyOp,
    ExpandShapeOp,
    ExtractOp,
    InsertSliceOp,
    PadOp,
    cast_to,
)
from dialect_tensor.padded_sizes import padded_sizes
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import DYNAMIC, AffineExpr, Value
from dialecta.rewrite import PatternGroup

FILLS = PatternGroup("fold fills")


def _are_equal(first: Value | None, second: Value) -> bool:
    return first is second or (first is not None and first.constant is not None and first.constant is second.constant)


@pattern(group=Linalg)
@pattern(group=FILLS)
def concat_of_fills(op: ConcatOp) -> Rewritten:
    """concat(fill(v, a), fill(v, b)) → fill(v, concat(a, b))"""
    fills = [value.owner for value in op.inputs if isinstance(value.owner, FillOp)]
    if len(fills) != len(op.inputs) or not all(_are_equal(fill.value, fills[0].value) for fill in fills):
        return None
    joined = ConcatOp(op.result.type, op.dim, [fill.output for fill in fills])
    return FillOp.complete([fills[0].value], joined.results)


@pattern(group=Linalg)
@pattern(group=FILLS)
def copy_with_fill(op: CopyOp) -> Rewritten:
    """copy(fill(v) into x) → fill(v, x), and copy(x into fill(y)) → copy(x into y)"""
    source, output = op.operands
    if isinstance(fill := source.owner, FillOp) and fill.value.type == element_of(output.type):
        return FillOp.complete([fill.value], [output])
    return clone_with(op, [source, fill.output]) if isinstance(fill := output.owner, FillOp) else None


@pattern(group=Linalg, benefit=1)
@pattern(group=FILLS, benefit=1)
def extract_of_fill(op: ExtractOp, tensor: FillOp) -> Rewritten:
    """extract(fill(v)) → v"""
    return tensor.value


@pattern(group=Linalg)
@pattern(group=FILLS)
def pack_of_fill(op: PackOp) -> Rewritten:
    """pack(fill(v) into x) → fill(v, x), where any padding is v"""
    fill = op.source.owner
    if not isinstance(fill, FillOp) or not op.dest.has_one_use or fill.value.type != op.dest.type.element_type:
        return None
    is_uniform = op.padding_value is None or _are_equal(op.padding_value, fill.value)
    return FillOp.complete([fill.value], [op.dest]) if is_uniform else None


@pattern(group=Linalg)
@pattern(group=FILLS)
def pad_of_fill(op: PadOp) -> Rewritten:
    """pad(fill(v), v) → fill(v)"""
    fill, type = op.source.owner, op.result.type
    if not isinstance(fill, FillOp) or op.uniform_value is not fill.value:
        return None
    empty = EmptyOp(padded_sizes(op), type.element_type, type.encoding)
    return cast_to(type, FillOp.complete([fill.value], empty.results, loc=fill.location).results[0])


@pattern(group=Linalg)
@pattern(group=FILLS)
def reshape_of_fill(op: CollapseShapeOp | ExpandShapeOp) -> Rewritten:
    """reshape(fill(v, x)) → fill(v, reshape(x))"""
    if not isinstance(fill := op.src.owner, FillOp):
        return None
    reshaped = op.clone()
    reshaped.src, reshaped.location = fill.output, fill.location
    return FillOp.complete([fill.value], reshaped.results)


def _are_disjoint(first: Slice, second: Slice) -> bool:
    for numbers in zip(*[static_indices(indices) for part in (first, second) for indices in part], strict=True):
        if DYNAMIC not in numbers:
            one, other = [sorted([at, at + (size - 1) * step]) for at, size, step in (numbers[:3], numbers[3:])]
            if one[1] < other[0] or other[1] < one[0]:
                return True
    return False


@pattern(group=Linalg)
@pattern(group=FILLS)
def insert_pad_into_fill(op: InsertSliceOp) -> Rewritten:
    """insert_slice(pad(x, v) into fill(v)) → insert_slice(x into fill(v)), past other inserts that are elsewhere"""
    pad, slice, below = op.source.owner, op.slice, op.dest.owner
    if not isinstance(pad, PadOp) or op.source.type.rank != op.dest.type.rank:
        return None
    for insert in recent_producers(op.dest, InsertSliceOp, lambda insert: insert.dest):
        if not _are_disjoint(insert.slice, slice):
            return None
        below = insert.dest.owner
    steps = static_indices(slice.strides)
    if not isinstance(below, FillOp) or pad.uniform_value is not below.value or DYNAMIC in steps:
        return None
    low, start = AffineExpr.get_symbol(0), AffineExpr.get_symbol(1)
    offsets = [
        folded_apply(low * step + start, indices)
        for step, *indices in zip(steps, pad.mixed_low, slice.offsets, strict=True)
    ]
    return InsertSliceOp.of_slice(pad.source, op.dest, Slice(offsets, sizes_of(pad.source), slice.strides))


@pattern(group=Linalg, benefit=1)
@pattern(group=FILLS, benefit=1)
def transpose_of_fill(op: TransposeOp, input: FillOp) -> Rewritten:
    """transpose(fill(v) into x) → fill(v, x)"""
    return FillOp.complete([input.value], [op.init], loc=op.location)
