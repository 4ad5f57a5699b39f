"""What holds for any structured op."""

from collections.abc import Sequence

from dialect_linalg.dialect import Linalg
from dialect_linalg.dimension_ops import BroadcastOp
from dialect_linalg.generic_op import GenericOp
from dialect_linalg.indexing import shape_of
from dialect_linalg.named_ops import CopyOp
from dialect_linalg.structured import StructuredOp
from dialect_linalg.values import with_operands
from dialect_shaping import moved_copy, with_shape
from dialect_tensor import CastOp, cast_to
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import (
    DYNAMIC,
    AffineExpr,
    BlockArgument,
    MemRefType,
    OpResult,
    RankedTensorType,
    Type,
    Value,
)
from dialecta.rewrite import BeforeOp, PatternGroup

ANY_STRUCTURED_OP = PatternGroup("canonicalize any structured op")


@pattern(group=Linalg)
@pattern(group=ANY_STRUCTURED_OP)
def erase_op_on_empty_buffer(op: StructuredOp) -> Rewritten:
    """An op on a memref with no elements does nothing."""
    if not any(isinstance(type, MemRefType) and 0 in type.shape for type in op.operands.types):
        return None
    op.erase()
    return True


@pattern(group=Linalg)
@pattern(group=ANY_STRUCTURED_OP)
def cast_of_structured_op(op: CastOp) -> Rewritten:
    """cast(op(outs: x)) → op(outs: cast(x)), where the cast only adds sizes"""
    result = op.source
    producer = StructuredOp.of(result.owner)
    if producer is None or not isinstance(result, OpResult) or not op.can_fold_into_producer:
        return None
    if producer.block is not op.block:  # the cast may not hold wherever the producer runs
        return None
    number, operands = result.result_number, list(producer.operands)
    position = producer.init_positions[number]
    with BeforeOp(producer):
        operands[position] = CastOp(op.dest.type, operands[position]).dest
        refined = with_operands(moved_copy(producer), operands)
        producer.replace_with(list(map(cast_to, producer.results.types, refined.results)))
    return refined.results[number]


@pattern(group=Linalg)
@pattern(group=ANY_STRUCTURED_OP)
def infer_static_sizes(op: StructuredOp) -> Rewritten:
    """A loop whose size one operand's type gives has that size in every operand."""
    shapes = [shape_of(type) for type in op.operands.types]
    if not any(DYNAMIC in shape for shape in shapes) or not op.has_pure_tensor_semantics:
        return None
    maps = op.maps()
    if not all(map.is_projected_permutation for map in maps):
        return None
    known: dict[AffineExpr, int] = {}
    for indexing, shape in zip(maps, shapes, strict=True):
        known = {loop: size for loop, size in zip(indexing.results, shape, strict=True) if size != DYNAMIC} | known
    refined = [
        [known.get(loop, size) if size == DYNAMIC else size for loop, size in zip(map.results, shape, strict=True)]
        for map, shape in zip(maps, shapes, strict=True)
    ]
    if refined == shapes:
        return None
    operands = list(map(cast_to_shape, refined, op.operands))
    copy = with_operands(moved_copy(op), operands)
    return list(map(cast_to, op.results.types, copy.results))


def cast_to_shape(shape: Sequence[int], value: Value) -> Value:
    """What is not a ranked tensor stays as it is."""
    return cast_to(with_shape(value.type, shape), value) if isinstance(value.type, RankedTensorType) else value


def _is_castable(source: Type, target: Type) -> bool:
    if not (isinstance(source, RankedTensorType) and isinstance(target, RankedTensorType)):
        return False
    return source.encoding == target.encoding and CastOp.are_cast_compatible([source], [target])


@pattern
def erase_identity(op: GenericOp | BroadcastOp) -> Rewritten:
    """op(x) { yield x } → x, where all maps are the same"""
    end = op.body.terminator
    if op.body.first_op is not end or len(set(op.maps())) != 1:
        return None
    arguments = [value for value in end.operands if isinstance(value, BlockArgument) and value.owner is op.body]
    sources = [op.operands[argument.arg_number] for argument in arguments]
    if len(sources) != len(end.operands):
        return None
    if op.has_pure_buffer_semantics:
        return [] if len(op.operands) == 2 and op.dps_inputs == op.dps_inits else None
    if not all(map(_is_castable, [source.type for source in sources], op.results.types)):
        return None
    return list(map(cast_to, op.results.types, sources))


@pattern
def erase_self_copy(op: CopyOp) -> Rewritten:
    """copy(x into x) → x"""
    return op.dps_inputs[: len(op.results)] if op.dps_inputs == op.dps_inits else None
