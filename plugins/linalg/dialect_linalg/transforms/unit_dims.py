"""Drops loops of one iteration and dimensions of size 1, by reshaping operands or by slicing them."""

import itertools
from collections.abc import Collection, Sequence
from typing import Any

import dialect_memref as memref
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import loop_sources, loops_in, shape_of
from dialect_linalg.patterns.fill import FILLS
from dialect_linalg.structured import IndexOp, StructuredOp
from dialect_linalg.transforms.accesses import Access, accesses_of, rewrite_indices, with_accesses
from dialect_linalg.values import collapsed, expanded, padding_of, sizes_of
from dialect_shaping import Reassociation, Slice, fold_indices, index_value, with_shape
from dialect_tensor import (
    CollapseShapeOp,
    EmptyOp,
    ExpandShapeOp,
    ExtractSliceOp,
    InsertSliceOp,
    PadOp,
    ParallelInsertSliceOp,
    cast_to,
    padded_shape,
)
from dialect_tensor.padded_sizes import padded_sizes
from dialect_tensor.patterns.casts import TENSOR_DIMS
from dialect_tensor.transforms.creation import FOLD_EMPTY
from dialecta.dialects.ext import Index
from dialecta.ir import (
    DYNAMIC,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    Context,
    MemRefType,
    Operation,
    RankedTensorType,
    Type,
    Value,
)
from dialecta.rewrite import BeforeOp, NoMatchError, PatternGroup, Rewritten, canonicalization_patterns, pattern

BY_RESHAPES = PatternGroup("fold unit extent dims via reshapes")
BY_SLICES = PatternGroup("fold unit extent dims via slices")


def _without(items: Sequence[Any], dropped: Collection[int]) -> list[Any]:
    return [item for position, item in enumerate(items) if position not in dropped]


def _joined_to_previous(rank: int, dropped: Collection[int]) -> Reassociation:
    kept = _without(range(rank), dropped)
    return [list(range(*ends)) for ends in itertools.pairwise([0, *kept[1:], rank])] if kept else []


def _joined_to_next(shape: Sequence[int]) -> Reassociation:
    ends = [dimension + 1 for dimension, size in enumerate(shape) if size != 1]
    return [list(range(*pair)) for pair in itertools.pairwise([0, *ends[:-1], len(shape)])] if ends else []


def _is_plain(type: Type) -> bool:
    if isinstance(type, MemRefType):
        return type.has_identity_layout
    return isinstance(type, RankedTensorType) and type.encoding is None


def _narrowed(value: Value[Any], dropped: set[int], by_slices: bool) -> Value:
    if not dropped:
        return value
    if not by_slices:
        return collapsed(value, _joined_to_previous(value.type.rank, dropped))
    whole = Slice.whole(sizes_of(value))
    if isinstance(value.type, MemRefType):
        return memref.subview_of(value, whole, dropped).result
    return ExtractSliceOp.of_slice(value, whole, with_shape(value.type, _without(value.type.shape, dropped))).result


def _loop_values(kept: Sequence[int], count: int, map: AffineMap) -> list[AffineExpr]:
    zero = AffineExpr.get_constant(0, map.context)
    return [AffineExpr.get_dim(kept.index(loop), map.context) if loop in kept else zero for loop in range(count)]


def _kept_loops(op: StructuredOp, accesses: Sequence[Access]) -> list[int]:
    """A unit loop stays if a window, which its operand may exceed, would otherwise become a loop of another size."""
    sizes = op.static_loop_sizes()
    kept = [loop for loop, size in enumerate(sizes) if size != 1]
    if len(kept) == len(sizes):
        return kept
    needed = set(kept)
    for value, map, _ in accesses:
        for expr, size in zip(map.results, shape_of(value.type), strict=True):
            if not isinstance(expr, AffineDimExpr):
                new = expr.replace_dims_and_symbols(_loop_values(kept, len(sizes), map))
                if isinstance(new, AffineDimExpr) and (size == DYNAMIC or size != sizes[kept[new.position]]):
                    needed |= loops_in(expr)
    return sorted(needed)


def _plan(op: StructuredOp) -> tuple[list[int], list[AffineMap], list[set[int]]]:
    """The loops that stay, and for each operand its new map and the dimensions that it loses."""
    accesses = [access for part in accesses_of(op) for access in part]
    kept, zero = _kept_loops(op, accesses), AffineExpr.get_constant(0, op.context)
    loops, maps, dropped = _loop_values(kept, len(op.iterators()), accesses[0].map), [], []
    for value, map, _ in accesses:
        exprs = [expr.replace_dims_and_symbols(loops) for expr in map.results]
        dropped.append({at for at, size in enumerate(shape_of(value.type)) if size == 1 and exprs[at] is zero})
        if dropped[-1] and not _is_plain(value.type):
            raise NoMatchError("an operand has a layout or an encoding")
        maps.append(AffineMap.get(len(kept), 0, _without(exprs, dropped[-1]), op.context))
    if maps == op.maps() or len(loop_sources(maps)) != len(kept):
        raise NoMatchError("no dimension can be dropped")
    return kept, maps, dropped


def drop_unit_dims(op: StructuredOp, *, by_slices: bool = False) -> GenericOp:
    """Replaces `op` with a generic that has no loops of one iteration, on operands without the dimensions of those."""
    types = op.operands.types
    if not any(1 in shape_of(type) for type in types):
        raise NoMatchError("no dimension has size 1")
    kept, maps, dropped = op.context.cached((_plan, *op.maps(), *types), lambda: _plan(op))
    inputs, outputs = accesses_of(op)
    with BeforeOp(op):
        narrow = [
            Access(_narrowed(value, dimensions, by_slices), map, argument)
            for (value, _, argument), map, dimensions in zip((*inputs, *outputs), maps, dropped, strict=True)
        ]
        kinds = op.iterators()
        shapes = [] if by_slices or not op.results else op.reify_result_shapes()
        new = with_accesses(op, narrow[: len(inputs)], narrow[len(inputs) :], [kinds[loop] for loop in kept])
        rewrite_indices(new, lambda loop: IndexOp(kept.index(loop)).result if loop in kept else index_value(0))
        results: list[Value] = list(new.results)
        for number, dimensions in enumerate(dropped[len(inputs) :] if results else ()):
            init = outputs[number].value
            if dimensions and by_slices:
                results[number] = InsertSliceOp.of_slice(results[number], init, Slice.whole(sizes_of(init))).result
            elif dimensions:
                groups = _joined_to_previous(init.type.rank, dimensions)
                results[number] = expanded(results[number], groups, shapes[number])
        op.replace_with(results)
    return new


def _drop_unit_dims_of_pad(op: PadOp, by_slices: bool) -> Value | None:
    type, source = op.result.type, op.source.type
    dropped = {dimension for dimension, size in enumerate(source.shape) if size == 1} - op.padded_dims
    dropped = {dimension for dimension in dropped if type.shape[dimension] == 1}
    if not dropped or not _is_plain(source) or (padding := padding_of(op)) is None:
        return None
    narrow = _narrowed(op.source, dropped, by_slices)
    low, high = [_without(fold_indices(amounts), dropped) for amounts in (op.mixed_low, op.mixed_high)]
    shape = _without(type.shape, dropped)
    known = with_shape(type, list(map(max, shape, padded_shape(shape_of(narrow.type), low, high))))
    pad = PadOp.of_amounts(known, narrow, low, high, nofold=op.nofold).yield_everywhere(padding)
    padded, sizes = cast_to(with_shape(type, shape), pad.result), padded_sizes(op)
    if by_slices:
        return InsertSliceOp.of_slice(padded, EmptyOp(sizes, type.element_type).result, Slice.whole(sizes)).result
    return expanded(padded, _joined_to_previous(type.rank, dropped), sizes)


def _add_patterns(group: PatternGroup, by_slices: bool) -> None:
    @pattern(group=group)
    def drop_unit_dims_of_generic(op: GenericOp) -> Rewritten:
        """generic(x) → expand(generic(collapse(x)))"""
        return bool(drop_unit_dims(op, by_slices=by_slices))

    @pattern(group=group)
    def drop_unit_dims_of_pad(op: PadOp) -> Rewritten:
        """pad(x) → expand(pad(collapse(x))), for the dimensions that it does not pad"""
        return _drop_unit_dims_of_pad(op, by_slices)


_add_patterns(BY_RESHAPES, by_slices=False)
_add_patterns(BY_SLICES, by_slices=True)


@pattern(group=BY_RESHAPES)
def extract_without_unit_dims(op: ExtractSliceOp) -> Rewritten:
    """extract_slice(x) → expand(rank-reducing extract_slice(x))"""
    type = op.result.type
    if 1 not in type.shape or not _is_plain(type):
        return None
    narrow = ExtractSliceOp.of_slice(op.source, op.slice, with_shape(type, [size for size in type.shape if size != 1]))
    sizes: Sequence[Index] = op.reify_result_shapes()[0]
    return expanded(narrow.result, _joined_to_next(type.shape), sizes)


@pattern(group=BY_RESHAPES)
def insert_without_unit_dims(op: InsertSliceOp | ParallelInsertSliceOp) -> Rewritten:
    """insert_slice(x) → insert_slice(collapse(x))"""
    type = op.source.type
    if 1 not in type.shape or not _is_plain(type):
        return None
    with op.point_for_operands:
        op.source = collapsed(op.source, _joined_to_next(type.shape))
    return True


def unit_dim_patterns(context: Context, *, by_slices: bool = False) -> PatternGroup:
    """One of the two groups, with the patterns that clean up after it."""
    reshapes: list[type[Operation]] = [] if by_slices else [CollapseShapeOp, ExpandShapeOp]
    cleanups = canonicalization_patterns(context, EmptyOp, *reshapes)
    own = BY_SLICES if by_slices else BY_RESHAPES
    return PatternGroup(own.name, own, FILLS, cleanups, FOLD_EMPTY, TENSOR_DIMS)
