"""What becomes of `tensor.empty`: a part of the tensor that its elements end up in, or an allocation."""

from collections.abc import Iterator, Sequence
from typing import cast

import dialect_tensor
from dialect_bufferization.one_shot.driver import analyze, working_on
from dialect_bufferization.one_shot.exemptions import keeps_elements_in_place
from dialect_bufferization.one_shot.graph import Tensor, TensorGraph, Use
from dialect_bufferization.one_shot.options import BufferizationOptions
from dialect_bufferization.one_shot.rewriting import after_definition
from dialect_bufferization.tensor_ops import AllocTensorOp
from dialect_shaping.bufferizable import Relation
from dialect_shaping.subsets import SubsetInsertionOpInterface
from dialect_shaping.value_bounds import Size, are_equal
from dialecta.dialects import ext
from dialecta.ir import InsertionPoint, Operation, OpOperand, RankedTensorType, Value
from dialecta.rewrite import DominanceInfo, is_pure, is_trivially_dead

_Origins = dict[Use, bool]
"""The uses of empty tensors that a buffer comes from. Each says whether it does on every path."""


def empty_tensor_to_alloc_tensor(op: dialect_tensor.EmptyOp) -> AllocTensorOp:
    """Replaces the op with an allocation, which it returns."""
    made = AllocTensorOp(op.result.type, op.dynamicSizes, loc=op.location, ip=InsertionPoint(op))
    op.replace_with(made)
    return made


def _origins(graph: TensorGraph) -> dict[Tensor, _Origins]:
    found: dict[Tensor, _Origins] = {}
    for tensor in graph.tensors.values():
        if tensor.value.owner is tensor.block:
            continue
        sources = [use for use in tensor.sources if use.model is not None and keeps_elements_in_place(use, tensor)]
        if len(sources) == 1 and sources[0].relation is Relation.SAME:
            found[tensor] = _origins_of(sources[0], found)
        elif sources:
            found[tensor] = {origin: False for use in sources for origin in _origins_of(use, found)}
    return found


def _origins_of(use: Use, found: dict[Tensor, _Origins]) -> _Origins:
    return {use: True} if isinstance(use.tensor.op, dialect_tensor.EmptyOp) else found.get(use.tensor, {})


def _place(empty: Operation, user: Operation, needed: Sequence[Value], dominance: DominanceInfo) -> Operation | None:
    """An op that comes before the user, or is the user, and before which all that is needed is defined."""
    for op in [empty, *[after_definition(value).ref_operation for value in needed]]:
        if op is not None and dominance.dominates(op, user):
            if all(dominance.properly_dominates(value, op) for value in needed):
                return op
    return user if _define_before(user, needed, dominance) else None


def _define_before(user: Operation, needed: Sequence[Value], dominance: DominanceInfo) -> bool:
    """Moves the pure ops that compute these values up to the user, or none if that is not enough."""
    moved: dict[Operation, None] = {}
    entered, stack = set(), [(value, False) for value in reversed(needed)]
    while stack:
        value, has_operands = stack.pop()
        op = value.owner
        if has_operands:
            moved[cast(Operation, op)] = None
        elif op not in entered and not dominance.properly_dominates(value, user):
            if not isinstance(op, Operation) or user.is_ancestor_of(op) or not is_pure(op):
                return False
            if not dominance.properly_dominates(user, op):
                return False
            entered.add(op)
            used = [operand for inner in op.walk() for operand in inner.operands]
            stack.append((value, True))
            stack += [(each, False) for each in reversed(used) if not any(own.defines(each) for own in op.regions)]
    for op in moved:
        op.move_before(user)
    return True


def _have_equal_sizes(first: Value, second: Value) -> bool:
    return all(are_equal(Size(first, each), Size(second, each)) for each in range(RankedTensorType(first.type).rank))


def _insertions(graph: TensorGraph) -> Iterator[tuple[SubsetInsertionOpInterface, Use]]:
    for op, uses in reversed(graph.uses.items()):
        if (insertion := SubsetInsertionOpInterface.of(op)) is not None:
            yield from [(insertion, use) for use in uses if use.number == insertion.inserted_position]


def _graphs(op: Operation) -> list[TensorGraph]:
    if not any(isinstance(each, dialect_tensor.EmptyOp) for each in op.walk()):
        return []
    is_module = op.has_trait(ext.IsSymbolTable)
    options = BufferizationOptions(
        allow_return_allocs_from_loops=True, bufferize_function_boundaries=is_module, binding_destinations=False
    )
    return [part.graph for part in analyze(op, options).parts]


def empty_sources(op: Operation) -> dict[OpOperand, dict[Value, bool]]:
    """For the uses in `op` whose buffer may start as empty tensors: those, and whether each is on every path."""
    found = {}
    for graph in _graphs(op):
        origins = _origins(graph)
        for use in [use for uses in reversed(graph.uses.values()) for use in uses]:
            if sources := {each.tensor.value: is_certain for each, is_certain in _origins_of(use, origins).items()}:
                found[OpOperand(use.op, use.number)] = sources
    return found


def eliminate_empty_tensors(op: Operation) -> None:
    """Where a tensor that starts empty is inserted into another, lets it start as that part of the other."""
    dominance = DominanceInfo()
    with working_on(op):
        for graph in _graphs(op):
            origins = _origins(graph)
            for insertion, inserted in _insertions(graph):
                for use, is_certain in _origins_of(inserted, origins).items():
                    _replace(use, insertion, is_certain and use.place.parent is inserted.place.parent, dominance)


def _replace(use: Use, insertion: SubsetInsertionOpInterface, is_certain: bool, dominance: DominanceInfo) -> None:
    """Unless the tensor is certain to be inserted, nothing says that its dynamic sizes are those of the part."""
    value = use.op.operands[use.number]
    empty = value.owner
    if not isinstance(empty, dialect_tensor.EmptyOp) or empty is not use.tensor.op or not insertion.has_extraction:
        return
    if (point := _place(empty, use.op, insertion.extraction_inputs(), dominance)) is None:
        return
    with InsertionPoint(point), insertion.this_op.location:
        part = insertion.build_extraction()
        if is_certain or (isinstance(part.type, RankedTensorType) and _have_equal_sizes(part, value)):
            use.op.operands[use.number] = dialect_tensor.cast_to(value.type, part)
        elif part is not insertion.container and is_trivially_dead(part.owner):  # type: ignore[arg-type]
            part.owner.erase()
