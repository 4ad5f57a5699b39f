"""Decides which element-wise ops are computed inside the ops that read their results."""

import contextlib
import math
from typing import Any

from dialect_cpu.nests import cost_of, estimated_sizes
from dialect_linalg import FillOp, GenericOp, StructuredOp
from dialect_linalg.generalization import generalize
from dialect_linalg.indexing import plain_loops, shape_of
from dialect_linalg.transforms.accesses import is_parallel
from dialect_linalg.transforms.fusion import fuse_producers, only_moves_elements
from dialecta.ir import DYNAMIC, AffineDimExpr, Operation
from dialecta.rewrite import NoMatchError

_CHEAP = 4  # instructions that cost less than storing an element and loading it again


def ops_on_tensors(root: Operation) -> list[StructuredOp]:
    """The structured ops on tensors, in order, but for those inside the body of another."""
    ops = [op for op in root.walk(op_class=StructuredOp) if op.has_pure_tensor_semantics]
    nested = {inner for op in ops if any(inner.regions for inner in op.body) for inner in op.walk() if inner is not op}
    return [op for op in ops if op not in nested]


def generalize_all(root: Operation) -> None:
    """Fills keep their name, by which a reduction finds the number that it starts from."""
    for op in ops_on_tensors(root):
        if not isinstance(op, GenericOp | FillOp):
            generalize(op)


def is_contraction(op: Operation) -> bool:
    """Whether the op reduces products of two inputs, each of which many results share, as a convolution does too."""
    if not isinstance(op, StructuredOp) or is_parallel(op) or len(op.results) != 1:
        return False
    maps, sizes = op.maps(), op.static_loop_sizes()
    kept = {loop for loop in plain_loops(maps[-1]) if sizes[loop] != 1}
    shared = [map for map in maps[:-1] if map.n_results and not kept <= map.used_positions(AffineDimExpr)]
    return len(shared) == len(maps) - 1 == 2 and cost_of(op) <= _CHEAP


def _iterations(op: StructuredOp) -> int:
    return math.prod(estimated_sizes(op))


def _elements_read(op: StructuredOp) -> int:
    read = {value for position, value in enumerate(op.operands) if op.reads_operand(position)}
    return sum([math.prod([1000 if size == DYNAMIC else size for size in shape_of(value.type)]) for value in read])


def _worth_repeating(ops: list[StructuredOp]) -> set[Operation]:
    """The ops that take less to compute again, with what they need of each other, than to store and to load."""
    costs: dict[Any, int] = {}
    for op in ops:
        cost = cost_of(op) + sum([costs.get(value.owner, 0) for value in op.dps_inputs])
        is_indexed = not _elements_read(op) and not any(inner.regions for inner in op.body)
        if is_parallel(op) and cost <= _CHEAP * (1 + is_indexed) and _elements_read(op) < 1.5 * _iterations(op):
            costs[op] = cost
    return set(costs)


def _fuse_into(op: StructuredOp, repeatable: set[Operation]) -> None:
    iterations, contracts = _iterations(op), is_contraction(op)

    def fuses(producer: Operation, consumer: Operation) -> bool:
        assert isinstance(producer, StructuredOp)
        if producer.block is not op.block and _iterations(producer) > 1 and not only_moves_elements(producer, consumer):
            return False  # it would be computed on each trip of a loop
        if only_moves_elements(producer, consumer):
            return True
        return not contracts and (iterations <= _iterations(producer) or (producer in repeatable and is_parallel(op)))

    def repeats(producer: Operation, consumer: Operation) -> bool:
        return producer in repeatable or only_moves_elements(producer, consumer)

    with contextlib.suppress(NoMatchError):
        fuse_producers(op, fuses, repeats)


def fuse_elementwise_ops(root: Operation, *, repeating: bool) -> None:
    """Fuses producers into their consumers. If `repeating`, a cheap one is fused into each of several."""
    ops = ops_on_tensors(root)
    repeatable = _worth_repeating(ops) if repeating else set()
    for op in reversed(ops):
        if isinstance(op, GenericOp):  # an erased op is of no class
            _fuse_into(op, repeatable)
