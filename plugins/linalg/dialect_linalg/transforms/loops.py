"""Lowers structured ops on memrefs to loops over scalars."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, Literal

import dialect_affine as affine
from dialect_affine import AffineApplyOp, AffineLoadOp, AffineStoreOp, BoundMap
from dialect_linalg.enums import IteratorType
from dialect_linalg.structured import IndexOp, StructuredOp
from dialect_memref import LoadOp, StoreOp
from dialect_scf import build_loop_nest, build_parallel
from dialect_shaping import index_value
from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import (
    AffineDimExpr,
    AffineMap,
    AffineMapAttr,
    InsertionPoint,
    MemRefType,
    Operation,
    Type,
    Value,
)
from dialecta.rewrite import BeforeOp, NoMatchError, PatternGroup, Rewritten, pattern

LoopKind = Literal["for", "parallel", "affine"]


def _element_index(map: AffineMap, indices: Sequence[Value]) -> Value:
    used = map.used_positions(AffineDimExpr)
    bound = BoundMap.of_indices(map, [index if loop in used else 0 for loop, index in enumerate(indices)])
    return AffineApplyOp(*bound.canonicalized()).result


def _element_indices(map: AffineMap, indices: Sequence[Value]) -> list[Value]:
    return [
        indices[expr.position] if isinstance(expr, AffineDimExpr) else _element_index(map.get_submap([at]), indices)
        for at, expr in enumerate(map.results)
    ]


@ext.memoized
def _builder(buffer: MemRefType, kind: type[ext.Operation]) -> Callable[[list[Value], list[Type]], Operation]:
    """Tuned: loads and stores are most of what is built, and their attributes are settled once."""
    is_affine, identity = kind in (AffineLoadOp, AffineStoreOp), AffineMap.get_identity(buffer.rank, buffer.context)
    return kind.factory({"map": AffineMapAttr.get(identity)} if is_affine else {}, buffer.context)


def _load(buffer: Value[Any], indices: Sequence[Value], is_affine: bool) -> Value:
    build = _builder(buffer.type, AffineLoadOp if is_affine else LoadOp)
    return build([buffer, *indices], [buffer.type.element_type]).result


def _store(value: Value, buffer: Value[Any], indices: Sequence[Value], is_affine: bool) -> Operation:
    return _builder(buffer.type, AffineStoreOp if is_affine else StoreOp)([value, buffer, *indices], [])


def build_iteration(op: StructuredOp, indices: Sequence[Value], is_affine: bool = False) -> None:
    """Loads an element of each operand, runs the body, and stores what it yields. The op loses its body."""
    operands, maps, body = op.operands, op.maps(), op.body
    mapping: dict[Value, Value] = {index.result: indices[index.dim.value] for index in op.index_ops()}
    for operand, map, argument in zip(operands, maps, body.arguments, strict=True):
        is_buffer = isinstance(operand.type, MemRefType)
        mapping[argument] = _load(operand, _element_indices(map, indices), is_affine) if is_buffer else operand
    targets = [(operands[position], _element_indices(maps[position], indices)) for position in op.init_positions]
    for old, new in mapping.items():
        old.replace_all_uses_with(new)
    # Moved and not copied, because copies of copies would make a nest of such ops slow.
    point = InsertionPoint.current
    for inner in body:
        if not inner.is_terminator and not isinstance(inner, IndexOp):
            point.insert(inner.detach_from_parent())
    for value, target in zip(body.terminator.operands, targets, strict=True):
        _store(value, *target, is_affine)


def _build_loops(kind: LoopKind, sizes: Sequence[Index]) -> list[Operation]:
    """A nest with nothing in it but terminators, outermost first."""
    if kind == "affine":
        loops: list[Operation] = []
        for size in sizes:
            loop = affine.AffineForOp(0, size, ip=_inside(loops))
            affine.AffineYieldOp([], ip=InsertionPoint(loop.body))
            loops.append(loop)
        return loops
    zero, first, one, *others = map(index_value, (0, sizes[0], 1, *sizes[1:]))
    lower, upper, steps = [zero] * len(sizes), [first, *others], [one] * len(sizes)
    return (
        [build_parallel(lower, upper, steps)] if kind == "parallel" else [*build_loop_nest(lower, upper, steps).loops]
    )


def _inside(loops: Sequence[Operation]) -> InsertionPoint:
    return InsertionPoint.at_block_terminator(loops[-1].regions[0].entry) if loops else InsertionPoint.current


def lower_to_loops(op: StructuredOp, kind: LoopKind = "for") -> list[Operation]:
    """Replaces an op on memrefs with `scf.for`, `scf.parallel` or `affine.for` loops, and returns them.

    A reduction is never an `scf.parallel`. If a size cannot bound an affine loop, the loops are `scf.for`.
    """
    if not op.has_pure_buffer_semantics:
        raise NoMatchError("expected operation to have buffer semantics")
    with BeforeOp(op):
        sizes, loops = op.loop_sizes(), list[Operation]()
        if kind == "affine" and not all(isinstance(size, int) or affine.is_valid_symbol(size) for size in sizes):
            kind = "for"
        kinds: list[LoopKind] = [
            "for" if kind == "parallel" and iterator is IteratorType.reduction else kind for iterator in op.iterators()
        ]
        for run_kind, run in itertools.groupby(zip(kinds, sizes, strict=True), key=lambda pair: pair[0]):
            with _inside(loops):
                loops += _build_loops(run_kind, [size for _, size in run])
        with _inside(loops):
            build_iteration(
                op, [index for loop in loops for index in loop.regions[0].entry.arguments], kind == "affine"
            )
    op.erase()
    return loops


def _lowering(kind: LoopKind) -> PatternGroup:
    group = PatternGroup(f"linalg to {kind} loops")

    @pattern(group=group)
    def structured_op_to_loops(op: StructuredOp) -> Rewritten:
        """structured op on memrefs → loops { load, body, store }"""
        lower_to_loops(op, kind)
        return True

    return group


TO_LOOPS, TO_PARALLEL_LOOPS, TO_AFFINE_LOOPS = _lowering("for"), _lowering("parallel"), _lowering("affine")
