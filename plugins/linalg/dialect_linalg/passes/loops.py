"""`--convert-linalg-to-loops`"""

import functools
from collections.abc import Sequence

from dialect_affine import AffineApplyOp, BoundMap
from dialect_linalg.structured import StructuredOp
from dialect_memref import DimOp, LoadOp, StoreOp
from dialect_scf import build_loop_nest
from dialect_shaping import index_value
from dialect_tensor.patterns.casts import TENSOR_DIMS
from dialecta.ir import AffineDimExpr, AffineMap, Context, InsertionPoint, MemRefType, Value
from dialecta.passmanager import GreedyPass
from dialecta.rewrite import PatternGroup, Rewritten, canonicalization_patterns, pattern

TO_LOOPS = PatternGroup("linalg-to-loops")


def _element_index(map: AffineMap, indices: Sequence[Value]) -> Value:
    used = map.used_positions(AffineDimExpr)
    bound = BoundMap.of_indices(map, [index if loop in used else 0 for loop, index in enumerate(indices)])
    return AffineApplyOp(*bound.canonicalized()).result


def _element_indices(map: AffineMap, indices: Sequence[Value]) -> list[Value]:
    return [_element_index(map.get_submap([dimension]), indices) for dimension in range(map.n_results)]


def _build_iteration(op: StructuredOp, indices: list[Value], _: list[Value]) -> None:
    """Loads an element of each operand, runs the body, and stores what it yields."""
    operands, maps, body = op.operands, op.maps(), op.body
    mapping: dict[Value, Value] = {index.result: indices[index.dim.value] for index in op.index_ops()}
    for operand, map, argument in zip(operands, maps, body.arguments, strict=True):
        is_buffer = isinstance(operand.type, MemRefType)
        mapping[argument] = LoadOp(operand, _element_indices(map, indices)).result if is_buffer else operand
    targets = [(operands[position], _element_indices(maps[position], indices)) for position in op.init_positions]
    for old, new in mapping.items():
        old.replace_all_uses_with(new)
    # Moved and not copied, because copies of copies would make a nest of such ops slow.
    for inner in list(body.operations):
        if not inner.is_terminator and not (inner.results and inner.results[0] in mapping):
            InsertionPoint.current.insert(inner.detach_from_parent())
    for value, target in zip(body.terminator.operands, targets, strict=True):
        StoreOp(value, *target)


@pattern(group=TO_LOOPS)
def lower_to_loops(op: StructuredOp) -> Rewritten:
    """structured op on memrefs → scf.for { load, body, store }"""
    if not op.has_pure_buffer_semantics:
        return None
    bounds = [[index_value(bound) for bound in (0, size, 1)] for size in op.loop_sizes()]
    lower, upper, steps = [[loop[part] for loop in bounds] for part in range(3)]
    build_loop_nest(lower, upper, steps, body=functools.partial(_build_iteration, op))
    op.erase()
    return True


class ConvertLinalgToLoops(GreedyPass, name="convert-linalg-to-loops"):
    """Lower the operations from the linalg dialect into loops"""

    dependent_dialects = ("affine", "linalg", "scf")

    def pattern_groups(self, context: Context) -> list[PatternGroup]:
        return [TO_LOOPS, canonicalization_patterns(context, AffineApplyOp, DimOp), TENSOR_DIMS]
