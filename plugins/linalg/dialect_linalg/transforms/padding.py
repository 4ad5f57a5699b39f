"""Makes the loops of a structured op on tensors longer, by padding its operands and slicing its results."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from dialect_affine import dims, folded_apply, folded_max
from dialect_linalg.indexing import element_of, loops_in, shape_of
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transforms.padding_values import build_padding, harmless_paddings
from dialect_linalg.values import size_of, with_operands
from dialect_scf.tiling.building import building_before, check_cuts, tiling_for
from dialect_shaping import Slice, fold_index, moved_copy, static_indices, with_shape
from dialect_shaping.value_bounds import Size, constant_range, is_at_most
from dialect_tensor import ExtractSliceOp, PadOp
from dialecta.dialects.ext import Index
from dialecta.ir import DYNAMIC, AffineDimExpr, AffineExpr, AffineMap, Attribute, Operation, Value
from dialecta.rewrite import NoMatchError

CopyBack = Callable[[Value, Value], Operation]
"""Builds an op that puts a result in its original destination."""


class Padded(NamedTuple):
    """The op that replaces the original, the pads of its operands, and the copies of its results."""

    op: StructuredOp
    pads: list[PadOp]
    copies: list[Operation]


def check_resizable(op: StructuredOp, sizes: Mapping[int, Index]) -> None:
    """Raises `NoMatchError` unless the op is on tensors, has these loops, and can use these sizes for them."""
    if not op.has_pure_tensor_semantics:
        raise NoMatchError("expected an op on tensors")
    if any(not 0 <= loop < len(op.iterators()) for loop in sizes):
        raise NoMatchError(f"the op has only {len(op.iterators())} loops")
    try:
        check_cuts(tiling_for(op), sizes, list(sizes.values()))
    except ValueError as reason:
        raise NoMatchError(str(reason)) from None


def rounded_up(size: Index, multiple: Index) -> Index:
    """Builds the least multiple that is at least `size`."""
    s0, s1 = map(AffineExpr.get_symbol, range(2))
    return folded_apply(AffineExpr.get_ceil_div(s0, s1) * s1, [size, multiple])


def _extents(op: StructuredOp, loop: int) -> list[Size]:
    """The dimensions of operands that are as long as a loop."""
    return [
        Size(operand, dimension)
        for operand, map in zip(op.operands, op.maps(), strict=True)
        for dimension, expr in enumerate(map.results)
        if isinstance(expr, AffineDimExpr) and expr.position == loop
    ]


def loop_bound(op: StructuredOp, loop: int) -> int | None:
    """The most iterations that a loop can have, if that is known."""
    bounds = [constant_range(extent)[1] for extent in _extents(op, loop)]
    return min([max(bound, 0) for bound in bounds if bound is not None], default=None)


def _loop_size(op: StructuredOp, loop: int) -> Index:
    extents = _extents(op, loop)
    return size_of(*next((x for x in extents if shape_of(x.value.type)[x.dimension] != DYNAMIC), extents[0]))


def _window_size(op: StructuredOp, extent: Size, expr: AffineExpr, sizes: Mapping[int, Index]) -> Index:
    """For a dimension that a sum of loops indexes. It may be longer already than they need."""
    loops = range(len(op.iterators()))
    counts = [sizes[loop] if loop in sizes else _loop_size(op, loop) if loop in loops_in(expr) else 1 for loop in loops]
    last = expr.replace_dims_and_symbols([count - 1 for count in dims(len(loops))])
    needed = folded_apply(AffineMap.get(len(loops), 0, [last + 1]), counts)
    if isinstance(needed, int) and (bound := constant_range(extent)[1]) is not None:
        return max(needed, bound)
    return needed if is_at_most(extent, needed) else folded_max(dims(2), [needed, size_of(*extent)])


def _pad(source: Value, targets: Mapping[int, Index], padding: Attribute, nofold: bool) -> Value:
    """`targets` has the new sizes of some dimensions."""
    shape, (d0, d1) = shape_of(source.type), dims(2)
    high: list[Index] = [0] * len(shape)
    for dimension, target in targets.items():
        high[dimension] = folded_apply(d0 - d1, [target, size_of(source, dimension)])
        (shape[dimension],) = static_indices([target])
    if not nofold and shape == shape_of(source.type) and all(amount == 0 for amount in high):
        return source
    value = build_padding(padding, element_of(source.type))
    pad = PadOp.of_amounts(with_shape(source.type, shape), source, [0] * len(high), high, nofold=nofold)  # type: ignore[type-var]
    return pad.yield_everywhere(value).result


def pad_loops(
    op: StructuredOp,
    sizes: Mapping[int, Index],
    *,
    to_multiples: bool = False,
    values: Mapping[int, Attribute] | None = None,
    nofold: Collection[int] = (),
    copy_back: CopyBack | None = None,
) -> Padded:
    """Gives each loop in `sizes` that many iterations, or the next multiple of that number.

    `values` has the padding of operands by their positions, where the caller chooses it. The operands in `nofold`
    get a pad even if they need none, which makes them a contiguous copy.
    """
    check_resizable(op, sizes)
    sizes, maps, grown = {loop: fold_index(size) for loop, size in sizes.items()}, op.maps(), []
    for loop, size in sizes.items():
        least, greatest = constant_range(_extents(op, loop)[0])
        if isinstance(size, int) and (size <= 0 if to_multiples else size < (least or 0)):
            raise NoMatchError(f"loop {loop} cannot be padded to {'a multiple of ' * to_multiples}{size} iterations")
        exact = least if least == greatest else None
        fits = isinstance(size, int) and exact is not None and (exact % size == 0 if to_multiples else exact == size)
        if not fits and not (to_multiples and size == 1):
            grown.append(loop)
    indexed = [{at: expr for at, expr in enumerate(map.results) if loops_in(expr) & sizes.keys()} for map in maps]
    padded = [at for at, map in enumerate(maps) if indexed[at] or (at in nofold and map.n_results)]
    paddings = harmless_paddings(op, grown, padded, values)
    with building_before(op):
        if to_multiples:
            sizes = {loop: _multiple_for(op, loop, size) for loop, size in sizes.items()}
        operands = list(op.operands)
        for position in padded:
            source = operands[position]
            targets = {
                at: sizes[expr.position]
                if isinstance(expr, AffineDimExpr)
                else _window_size(op, Size(source, at), expr, sizes)
                for at, expr in indexed[position].items()
            }
            operands[position] = _pad(source, targets, paddings[position], position in nofold)
        pads = [new.owner for new, old in zip(operands, op.operands, strict=True) if new is not old]
        shapes = op.reify_result_shapes()
        new = with_operands(moved_copy(op), operands)
        results: Sequence[Value] = [
            ExtractSliceOp.of_slice(result, Slice.whole(shape), old.type).result
            for result, shape, old in zip(new.results, shapes, op.results, strict=True)
        ]
        copies = list(map(copy_back, results, op.dps_inits)) if copy_back else []
    op.replace_with([copy.result for copy in copies] or results)
    return Padded(new, [pad for pad in pads if isinstance(pad, PadOp)], copies)


def _multiple_for(op: StructuredOp, loop: int, multiple: Index) -> Index:
    """A number where the loop is known to need only one tile."""
    least, greatest = constant_range(_extents(op, loop)[0])
    if isinstance(multiple, int) and least and greatest and -(-least // multiple) == -(-greatest // multiple):
        return rounded_up(greatest, multiple)
    return rounded_up(_loop_size(op, loop), multiple)


def bounding_sizes(op: StructuredOp, multiples: Mapping[int, int]) -> dict[int, int]:
    """For each of these loops, the least multiple that it never exceeds. Padding to those gives static shapes."""
    check_resizable(op, multiples)
    sizes = {}
    for loop, multiple in multiples.items():
        if multiple == 0:
            raise NoMatchError(f"loop {loop} cannot be padded to a multiple of 0 iterations")
        if (bound := loop_bound(op, loop)) is None:
            raise NoMatchError(f"no upper bound is known for the size of loop {loop}")
        sizes[loop] = -(-bound // multiple) * multiple
    return sizes
