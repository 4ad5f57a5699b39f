"""Splits and merges the loops of a structured op, and so moves reshapes through it."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import dialect_memref as memref
from dialect_affine import folded_apply
from dialect_arith import DivSIOp, RemSIOp
from dialect_linalg.dimension_ops import MapOp, TransposeOp
from dialect_linalg.indexing import loop_sources, loops_in, plain_loops, projection, shape_of
from dialect_linalg.named_ops import CopyOp, FillOp, PointwiseOp
from dialect_linalg.structured import IndexOp, StructuredOp
from dialect_linalg.transforms.accesses import Access, accesses_of, is_parallel, rewrite_indices, with_accesses
from dialect_linalg.transforms.fusion import Control, always
from dialect_linalg.values import collapsed, expanded, size_of, sizes_of, with_operands
from dialect_shaping import Reassociation, index_value, moved_copy
from dialect_tensor import CollapseShapeOp, ExpandShapeOp, cast_to
from dialecta.dialects.ext import Index
from dialecta.ir import (
    DYNAMIC,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    MemRefType,
    OpResult,
    Value,
)
from dialecta.rewrite import BeforeOp, NoMatchError, PatternGroup, Rewritten, is_effect_free, pattern


def consecutive_groups(lengths: Iterable[int]) -> Reassociation:
    """[2, 1] → [[0, 1], [2]]"""
    return [list(range(*ends)) for ends in itertools.pairwise([0, *itertools.accumulate(lengths)])]


def _can_expand(op: StructuredOp) -> bool:
    return op.has_pure_tensor_semantics and all(map.is_projected_permutation for map in op.maps())


def expand_loops(op: StructuredOp, splits: dict[int, Sequence[Index]]) -> StructuredOp:
    """Splits some loops of an op on tensors, each into loops of the given sizes, whose product is its own size."""
    if not _can_expand(op):
        raise NoMatchError("expected an op on tensors whose maps are projected permutations")
    kinds = op.iterators()
    new_loops = consecutive_groups([len(splits.get(loop, [0])) for loop in range(len(kinds))])
    iterators = [kind for kind, group in zip(kinds, new_loops, strict=True) for _ in group]

    def groups_of(access: Access) -> Reassociation:
        return consecutive_groups([len(new_loops[loop]) for loop in plain_loops(access.map)])

    def expand(access: Access) -> Access:
        value, loops = access.value, plain_loops(access.map)
        if not splits.keys().isdisjoint(loops):
            sizes = [size for at, loop in enumerate(loops) for size in splits.get(loop) or [size_of(value, at)]]
            value = expanded(value, groups_of(access), sizes)
        map = projection(len(iterators), [new for loop in loops for new in new_loops[loop]], op.context)
        return Access(value, map, access.argument)

    def joined_index(loop: int) -> Value:
        index: Index = IndexOp(new_loops[loop][0]).result
        step = AffineExpr.get_dim(0) + AffineExpr.get_dim(1) * AffineExpr.get_symbol(0)
        for new, size in zip(new_loops[loop][1:], splits.get(loop, ())[1:], strict=True):
            index = folded_apply(step, [IndexOp(new).result, index, size])
        return index_value(index)

    old_inputs, old_outputs = accesses_of(op)
    with BeforeOp(op):
        inputs, outputs = list(map(expand, old_inputs)), list(map(expand, old_outputs))
        new: StructuredOp
        if isinstance(op, FillOp | CopyOp | TransposeOp):
            new = with_operands(moved_copy(op), [access.value for access in (*inputs, *outputs)])
            if isinstance(new, TransposeOp):
                new.permutation = list(map(plain_loops(inputs[0].map).index, range(len(iterators))))
        else:
            new = with_accesses(op, inputs, outputs, iterators)
        rewrite_indices(new, joined_index)
        results = map(collapsed, new.results, map(groups_of, old_outputs))
        op.replace_with(list(map(cast_to, op.results.types, results)))
    return new


def _is_contiguous(value: Value[Any], dimension: int) -> bool:
    """Whether a dimension and the next one are known to be laid out as a single one would be."""
    type = value.type
    if not isinstance(type, MemRefType) or type.has_identity_layout:
        return True
    if (layout := memref.strided_layout(type)) is None:
        return False
    outer, inner = layout.strides[dimension : dimension + 2]
    size = type.shape[dimension + 1]
    return DYNAMIC not in (outer, inner, size) and outer == inner * size


def collapsible_groups(op: StructuredOp, sequences: Iterable[Sequence[int]] | None = None) -> list[list[int]]:
    """The longest runs of loops that can be merged: within each of `sequences`, or else among all the loops."""
    kinds, accesses = op.iterators(), [access for part in accesses_of(op) for access in part]

    def are_adjacent(first: int, second: int, access: Access) -> bool:
        exprs = access.map.results
        found = [(at, expr) for at, expr in enumerate(exprs) if not loops_in(expr).isdisjoint((first, second))]
        if not found:
            return True
        at = found[0][0]
        pair = [(at, AffineExpr.get_dim(first, op.context)), (at + 1, AffineExpr.get_dim(second, op.context))]
        return found == pair and _is_contiguous(access.value, at)

    groups: list[list[int]] = []
    for sequence in [range(len(kinds))] if sequences is None else sequences:
        groups.append(list(sequence[:1]))
        for first, second in itertools.pairwise(sequence):
            if kinds[first] is not kinds[second] or not all(are_adjacent(first, second, x) for x in accesses):
                groups.append([])
            groups[-1].append(second)
    return [group for group in groups if len(group) > 1]


def collapse_loops(op: StructuredOp, merged: Sequence[Sequence[int]] | None = None) -> StructuredOp:
    """Makes one loop of each list of loops, or else of each of `collapsible_groups(op)`."""
    possible = collapsible_groups(op, merged)
    if not possible or (merged is not None and possible != [list(group) for group in merged if len(group) > 1]):
        raise NoMatchError("the loops are not adjacent, in one order, in every operand that they index")
    kinds, sources = op.iterators(), loop_sources(op.maps())
    grouped = {loop for group in possible for loop in group}
    groups = sorted([*possible, *[[loop] for loop in range(len(kinds)) if loop not in grouped]])
    new_loop = {loop: number for number, group in enumerate(groups) for loop in group}
    following = grouped - {group[0] for group in possible}
    renamed = [AffineExpr.get_dim(new_loop[loop], op.context) for loop in range(len(kinds))]

    def groups_of(access: Access) -> Reassociation:
        exprs = access.map.results
        starts = [at for at, x in enumerate(exprs) if not (isinstance(x, AffineDimExpr) and x.position in following)]
        return [list(range(*ends)) for ends in itertools.pairwise([*starts, len(exprs)])]

    def collapse(access: Access) -> Access:
        dimensions, exprs = groups_of(access), access.map.results
        results = [exprs[group[0]].replace_dims_and_symbols(renamed) for group in dimensions]
        map = AffineMap.get(len(groups), 0, results, op.context)
        return Access(collapsed(access.value, dimensions), map, access.argument)

    def split_index(loop: int) -> Value:
        group = groups[new_loop[loop]]
        index: Value = IndexOp(new_loop[loop]).result
        for inner in reversed(group[group.index(loop) + 1 :]):
            index = DivSIOp(index, sizes[inner]).result
        return index if loop == group[0] else RemSIOp(index, sizes[loop]).result

    old_inputs, old_outputs = accesses_of(op)
    with BeforeOp(op):
        needed = sorted(following) if op.index_ops() else []
        sizes = {loop: index_value(size_of(op.operands[sources[loop][0]], sources[loop][1])) for loop in needed}
        inputs, outputs = list(map(collapse, old_inputs)), list(map(collapse, old_outputs))
        new: StructuredOp
        if isinstance(op, PointwiseOp | MapOp):
            new = with_operands(moved_copy(op), [access.value for access in (*inputs, *outputs)])
        else:
            new = with_accesses(op, inputs, outputs, [kinds[group[0]] for group in groups])
        rewrite_indices(new, split_index)
        pairs = zip(new.results, old_outputs, strict=False)
        op.replace_with([expanded(result, groups_of(old), sizes_of(old.value)) for result, old in pairs])
    return new


def flatten_elementwise(op: StructuredOp) -> StructuredOp:
    """Leaves an element-wise op with one loop."""
    inputs, outputs = accesses_of(op)
    is_elementwise = all(x.map.is_projected_permutation for x in inputs) and all(x.map.is_permutation for x in outputs)
    if not is_elementwise or not is_parallel(op):
        raise NoMatchError("only elementwise flattening is supported")
    count = len(op.iterators())
    return op if count < 2 else collapse_loops(op, [range(count)])


def _splits(map: AffineMap, groups: Reassociation, sizes: Sequence[Index]) -> dict[int, Sequence[Index]]:
    pairs = zip(plain_loops(map), groups, strict=True)
    return {loop: [sizes[dimension] for dimension in group] for loop, group in pairs if len(group) > 1}


def _sole_producer(reshape: CollapseShapeOp | ExpandShapeOp, control: Control) -> tuple[StructuredOp, AffineMap]:
    """The op whose only use is this reshape, and the map with which it writes that result."""
    source, op = reshape.src, reshape.src.owner
    if not isinstance(op, StructuredOp) or not source.has_one_use or not reshape.groups:
        raise NoMatchError("the source is not a structured op's, or has other uses")
    if sum([result.has_uses for result in op.results]) > 1 or not control(op, reshape):
        raise NoMatchError("the producer is to stay")
    return op, op.maps()[op.init_positions[OpResult(source).result_number]]


def expansion_patterns(control: Control = always) -> PatternGroup:
    """Moves reshapes out from between structured ops, by giving those more loops."""
    group = PatternGroup("fold reshapes by expansion")

    @pattern(group=group)
    def expand_consumer_of_collapse(op: StructuredOp) -> Rewritten:
        """op(collapse(x)) → collapse(op(x))"""
        for position, value in enumerate(op.operands):
            reshape = value.owner
            if not isinstance(reshape, CollapseShapeOp) or position in op.init_positions or not value.has_one_use:
                continue
            if shape_of(value.type) and _can_expand(op) and control(reshape, op):
                splits = _splits(op.maps()[position], reshape.groups, sizes_of(reshape.src))
                return bool(splits and expand_loops(op, splits))
        return None

    @pattern(group=group)
    def expand_producer_of_expand(reshape: ExpandShapeOp) -> Rewritten:
        """expand(op(x)) → op(expand(x))"""
        op, map = _sole_producer(reshape, control)
        if not _can_expand(op) or not (splits := _splits(map, reshape.groups, reshape.mixed_output_shape)):
            return None
        if reshape.output_shape:  # the sizes may be defined after the producer
            if op.block is not reshape.block or not is_effect_free(op):
                return None
            op.move_before(reshape)
        number = OpResult(reshape.src).result_number
        return cast_to(reshape.result.type, expand_loops(op, splits).results[number])

    return group


def collapsing_patterns(control: Control = always) -> PatternGroup:
    """The reverse of `expansion_patterns`, by giving ops fewer loops. Do not apply the two together."""
    group = PatternGroup("fold reshapes by collapsing")

    def collapse_along(op: StructuredOp, map: AffineMap, groups: Reassociation) -> bool:
        if not map.is_projected_permutation:
            return False
        loops = plain_loops(map)
        sequences = [[loops[dimension] for dimension in group] for group in groups if len(group) > 1]
        whole = [sequence for sequence in collapsible_groups(op, sequences) if sequence in sequences]
        return bool(whole and collapse_loops(op, whole))

    @pattern(group=group)
    def collapse_consumer_of_expand(op: StructuredOp) -> Rewritten:
        """op(expand(x)) → expand(op(x))"""
        return any(
            collapse_along(op, op.maps()[position], reshape.groups)
            for position, value in enumerate(op.dps_inputs)
            if isinstance(reshape := value.owner, ExpandShapeOp) and value.has_one_use and control(reshape, op)
        )

    @pattern(group=group)
    def collapse_producer_of_collapse(reshape: CollapseShapeOp) -> Rewritten:
        """collapse(op(x)) → op(collapse(x))"""
        return collapse_along(*_sole_producer(reshape, control), reshape.groups)

    return group
