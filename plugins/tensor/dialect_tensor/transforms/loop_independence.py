"""Gives a tensor sizes that do not vary in a loop, so that it can be made outside."""

from collections.abc import Sequence

from dialect_affine import folded_apply
from dialect_shaping import Slice, index_value, with_shape
from dialect_shaping.value_bounds import Bound, Facts, Quantity, Size
from dialect_tensor.creation_ops import EmptyOp
from dialect_tensor.growth_ops import PadOp, padded_shape
from dialect_tensor.query_ops import size_of, sizes_of
from dialect_tensor.slice_ops import ExtractSliceOp
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC, AffineExpr, Operation, Value
from dialecta.rewrite import BeforeOp, NoMatchError


def upper_bound_outside(index: Quantity, loop: Operation) -> Index | Bound:
    """In terms of what is defined outside the loop. Raises `NoMatchError` if there is none."""

    def is_outside(item: Value | Size) -> bool:
        value = item.value if isinstance(item, Size) else item
        return not any(region.defines(value) for region in loop.regions)

    if isinstance(index, int) or (isinstance(index, Value) and is_outside(index)):
        return index
    if not (bounds := Facts(is_outside).bounds(index)[1]):
        raise NoMatchError("could not make target op loop-independent")
    return min(bounds, key=lambda bound: (len(bound.sum.factors), bound.constant))


def build_bound(bound: Index | Bound) -> Index:
    """Builds what `upper_bound_outside` found, for use as a size."""
    if not isinstance(bound, Bound):
        return bound
    terms = [AffineExpr.get_symbol(number) * factor for number, factor in enumerate(bound.sum.factors.values())]
    operands = [size_of(*item) if isinstance(item, Size) else item for item in bound.sum.factors]
    total = sum(terms, AffineExpr.get_constant(bound.sum.constant))
    size = folded_apply(total // bound.divisor, operands)
    return max(size, 0) if isinstance(size, int) else size


def make_loop_independent(op: Operation, loop: Operation) -> Operation:
    """Replaces a `tensor.empty` or a `tensor.pad` with a slice of a larger one, whose sizes do not vary in `loop`.

    Returns the slice, or `op` if its sizes do not vary.
    """
    if not isinstance(op, EmptyOp) and not (isinstance(op, PadOp) and op.uniform_value is not None):
        raise NoMatchError("unsupported payload op")
    varying = op.mixed_sizes if isinstance(op, EmptyOp) else op.mixed_low + op.mixed_high
    bounds = [upper_bound_outside(index, loop) for index in varying]
    if bounds == varying:
        return op
    with BeforeOp(op):
        larger, type = list(map(build_bound, bounds)), op.result.type
        whole: Value
        if isinstance(op, EmptyOp):
            whole, slice = EmptyOp(larger, type.element_type, type.encoding).result, Slice.whole(varying)
        else:
            whole, slice = _larger_pad(op, larger[: type.rank], larger[type.rank :])
        new = ExtractSliceOp.of_slice(whole, slice, type)
    op.replace_with(new)
    return new


def _larger_pad(op: PadOp, low: Sequence[Index], high: Sequence[Index]) -> tuple[Value, Slice]:
    """The pad, and the part of it that `op` is."""
    type = with_shape(op.result.type, padded_shape(op.source.type.shape, low, high))
    pad = PadOp.of_amounts(type, op.source, low, high, nofold=op.nofold)
    op.region.move_blocks_to(pad.region)
    d0, d1, d2 = map(AffineExpr.get_dim, range(3))
    offsets = [folded_apply(d0 - d1, pair) for pair in zip(low, op.mixed_low, strict=True)]
    parts = zip(op.result.type.shape, sizes_of(op.source), op.mixed_low, op.mixed_high, strict=True)
    sizes = [index_value(folded_apply(d0 + d1 + d2, terms)) if size == DYNAMIC else size for size, *terms in parts]
    return pad.result, Slice.at(offsets, sizes)
