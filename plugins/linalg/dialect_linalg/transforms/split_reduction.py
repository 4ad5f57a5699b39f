"""Splits a reduction loop in two, of which one is parallel. A second op then reduces along that one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dialect_affine import composed_apply
from dialect_linalg.combiners import (
    build_combining_body,
    combiners_of,
    drop_overflow_flags,
    empty_tensor,
    neutral_tensor,
)
from dialect_linalg.enums import IteratorType
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import loops_in, projection, shape_of
from dialect_linalg.structured import IndexOp, StructuredOp
from dialect_linalg.transforms.accesses import rewrite_indices
from dialect_linalg.values import expanded, sizes_of, tensor_types
from dialecta.dialects.ext import Index
from dialecta.ir import AffineDimExpr, AffineExpr, AffineMap, IntegerType, Operation, Type, Value
from dialecta.rewrite import BeforeOp


class SplitReduction(NamedTuple):
    """What has replaced an op."""

    partials: Sequence[Value]
    """For each result, the tensor of neutral elements that `op` starts from."""
    op: GenericOp
    merges: Sequence[GenericOp]
    """What computes each result."""


class _Halves(NamedTuple):
    """The two loops that replace the loop `old`, whose index is `outer * inner_size + inner`."""

    old: int
    outer: AffineExpr
    inner: AffineExpr
    outer_size: int
    inner_size: int


def _expand(
    operand: Value, map: AffineMap, halves: _Halves, indices: Sequence[AffineExpr]
) -> tuple[Value, list[AffineExpr]]:
    """Gives an input a dimension for each half."""
    if halves.old not in map.used_positions(AffineDimExpr):
        return operand, [expr.replace_dims_and_symbols(indices) for expr in map.results]
    groups, sizes, exprs = [], list[Index](), list[AffineExpr]()
    for expr, size in zip(map.results, sizes_of(operand), strict=True):
        is_split = halves.old in loops_in(expr)
        groups.append(list(range(len(sizes), len(sizes) + 1 + is_split)))
        sizes += [halves.outer_size, halves.inner_size] if is_split else [size]
        exprs += [halves.outer, halves.inner] if is_split else [expr.replace_dims_and_symbols(indices)]
    return expanded(operand, groups, sizes), exprs


def _merge(partial: Value, init: Value, dimension: int, combiner: Operation) -> GenericOp:
    rank = len(shape_of(partial.type))
    maps = [AffineMap.get_identity(rank), projection(rank, [x for x in range(rank) if x != dimension], init.context)]
    kinds = [IteratorType.reduction if loop == dimension else IteratorType.parallel for loop in range(rank)]
    merge = GenericOp([init.type], [partial], [init], maps, kinds)
    build_combining_body(merge, combiner)
    return merge


def _loop_to_split(op: StructuredOp, factor: int, dimension: int, scales: bool) -> tuple[int, int]:
    """The loop and its size."""
    if IteratorType.reduction not in op.iterators():
        raise ValueError("the op has no reduction dimension")
    loop = op.iterators().index(IteratorType.reduction)
    size = op.static_loop_sizes()[loop]
    if factor <= 1 or size <= 0 or size % factor:
        raise ValueError("expected a factor above 1 that divides the static size of the reduction dimension")
    if not 0 <= dimension <= min(len(op.iterators()), *[len(shape_of(init.type)) for init in op.dps_inits]):
        raise ValueError("the position of the new dimension is out of bounds")
    exprs = [expr for map in op.maps() for expr in map.results]
    if not scales and any(loop in loops_in(expr) and not isinstance(expr, AffineDimExpr) for expr in exprs):
        raise ValueError("only scaling can split a reduction dimension that is part of a larger expression")
    return loop, size


def split_reduction(
    op: StructuredOp,
    factor: int,
    dimension: int = 0,
    *,
    inner_parallel: bool = False,
    scales: bool = False,
    allocate: Callable[[Sequence[Index], Type], Value] = empty_tensor,
) -> SplitReduction:
    """Splits the first reduction loop. The partial results get a new `dimension` for its parallel half.

    That half has `factor` iterations, and is the outer one unless `inner_parallel`. The inputs are reshaped.
    If it `scales`, the maps change in their place, and the inner half is a reduction of `factor` iterations.
    Raises `ValueError`, and changes nothing, if the op cannot be split so.
    """
    combiners, (loop, size) = combiners_of(op), _loop_to_split(op, factor, dimension, scales)
    kinds, is_new_inner = op.iterators(), inner_parallel or scales
    place = loop + 1 if is_new_inner else dimension
    loops: list[AffineExpr] = [AffineExpr.get_dim(position, op.context) for position in range(len(kinds) + 1)]
    new, indices = loops[place], [*loops[:place], *loops[place + 1 :]]
    if is_new_inner:
        halves = _Halves(loop, indices[loop], new, size // factor, factor)
    else:
        halves = _Halves(loop, new, indices[loop], factor, size // factor)
    indices[loop] = halves.outer * halves.inner_size + halves.inner
    kinds.insert(loop if scales else place, IteratorType.parallel)
    parallel, count = (halves.outer, halves.outer_size) if scales else (new, factor)

    def renumbered(map: AffineMap) -> list[AffineExpr]:
        return [expr.replace_dims_and_symbols(indices) for expr in map.results]

    with BeforeOp(op):
        pairs = list(zip(op.operands, op.maps(), strict=True))
        inputs = [
            (value, renumbered(map)) if scales else _expand(value, map, halves, indices)
            for value, map in pairs[: op.init_positions.start]
        ]
        outputs = []
        for (init, map), combiner in zip(pairs[op.init_positions.start :], combiners, strict=True):
            sizes, exprs = sizes_of(init), renumbered(map)
            sizes.insert(dimension, count)
            exprs.insert(dimension, parallel)
            outputs.append((neutral_tensor(combiner, sizes, allocate), exprs))
        if scales:  # no other operand gives the two halves their sizes
            bit = IntegerType.get_signless(1)
            inputs.append((empty_tensor([halves.outer_size, halves.inner_size], bit), [halves.outer, halves.inner]))
            op.body.insert_argument(len(inputs) - 1, bit, op.location)
        maps = [AffineMap.get(len(loops), 0, exprs) for _, exprs in (*inputs, *outputs)]
        partials = [value for value, _ in outputs]
        split = GenericOp(tensor_types(partials), [value for value, _ in inputs], partials, maps, kinds)
        op.regions[0].move_blocks_to(split.region)
        merges = [
            _merge(*parts[:2], dimension, parts[2])
            for parts in zip(split.results, op.dps_inits, combiners, strict=True)
        ]
    drop_overflow_flags(combiners)

    def old_index(old: int) -> Value:
        values = [IndexOp(at).result if at in loops_in(indices[old]) else 0 for at in range(len(loops))]
        return composed_apply(AffineMap.get(len(loops), 0, [indices[old]]), values).result

    rewrite_indices(split, old_index)
    op.replace_with([merge.results[0] for merge in merges])
    return SplitReduction(partials, split, merges)
