"""The canonicalizations of loops that match or build tensor ops."""

from dialect_scf.editing import inline_forall_iteration, last_op, replace_yield, with_result_types
from dialect_scf.extensions import TENSOR_PATTERNS
from dialect_scf.forall import ForallOp
from dialect_scf.loops import ForOp
from dialect_scf.patterns.forall_loops import is_mapped, rebuilt_forall, writers_of
from dialect_scf.trip_counts import trip_count
from dialect_shaping import index_value, is_as_static
from dialect_tensor import CastOp, ParallelInsertSliceOp
from dialecta.dialects.ext import Rewritten, pattern
from dialecta.ir import InsertionPoint, RankedTensorType, Type, Value


def _before_widening_cast(value: Value) -> Value | None:
    """The operand of the cast that defines `value`, if the cast only forgets sizes."""
    if not isinstance(cast := value.owner, CastOp):
        return None
    precise, vague = cast.source.type, value.type
    if not isinstance(precise, RankedTensorType) or not isinstance(vague, RankedTensorType) or precise is vague:
        return None
    return cast.source if precise.encoding == vague.encoding and is_as_static(precise.shape, vague.shape) else None


def _retype(value: Value, type: Type) -> None:
    """Gives a value another type. Its users see it through a cast, built at the insertion point, to the old one."""
    uses, old = list(value.uses), value.type
    value.set_type(type)
    cast = CastOp(old, value).dest
    for use in uses:
        use.set(cast)


def _slice_insertions(op: ForallOp) -> list[ParallelInsertSliceOp] | None:
    """The ops that write to the shared tensors, unless one is of another kind."""
    writers = list(op.terminator().body)
    insertions = [writer for writer in writers if isinstance(writer, ParallelInsertSliceOp)]
    return insertions if len(insertions) == len(writers) else None


@pattern(group=TENSOR_PATTERNS)
def carry_uncast_tensor(op: ForOp) -> Rewritten:
    """for iter_args(cast(t)) → cast(for iter_args(t)), where t has the more static type"""
    for result in op.results:
        if not isinstance(result.type, RankedTensorType) or not result.has_one_use:
            continue
        index = result.result_number
        source = _before_widening_cast(op.initArgs[index])
        if source is None:
            continue
        types = op.results.types
        types[index] = source.type
        loop = with_result_types(op, types)
        loop.initArgs[index] = source
        with InsertionPoint.at_block_begin(loop.body):
            _retype(loop.inner_iter_args[index], source.type)
        yielded = list(last_op(loop.body).operands)
        with InsertionPoint.at_block_terminator(loop.body):
            yielded[index] = CastOp(source.type, yielded[index]).dest
        replace_yield(loop.body, yielded)
        results: list[Value] = list(loop.results)
        results[index] = CastOp(result.type, results[index]).dest
        return results
    return None


@pattern(group=TENSOR_PATTERNS)
def share_uncast_tensors(op: ForallOp) -> Rewritten:
    """forall shared_outs(cast(t)) → cast(forall shared_outs(t)), where t has the more static type"""
    sources = [_before_widening_cast(output) for output in op.outputs]
    if all(source is None for source in sources) or _slice_insertions(op) is None:
        return None
    writers, outputs = writers_of(op), list[Value](op.outputs)
    with InsertionPoint.at_block_begin(op.body):
        for index, (argument, source) in enumerate(zip(op.inner_iter_args, sources, strict=True)):
            if source is not None:
                outputs[index] = source
                _retype(argument, source.type)
                for writer in writers[argument]:
                    writer.operands[1] = argument  # the destination
    results = rebuilt_forall(op, op.loop_bounds, outputs).results
    return [
        new if new.type is old.type else CastOp(old.type, new).dest
        for old, new in zip(op.results, results, strict=True)
    ]


@pattern(group=TENSOR_PATTERNS)
def inline_only_iteration(op: ForallOp) -> Rewritten:
    """forall with one iteration { parallel_insert_slice } → the body, and insert_slice"""
    bounds = op.loop_bounds
    if not _slice_insertions(op) or is_mapped(op) or any(trip_count(*dimension) != 1 for dimension in bounds):
        return None
    return inline_forall_iteration(op, [index_value(lower) for lower, _, _ in bounds], op.outputs, op)
