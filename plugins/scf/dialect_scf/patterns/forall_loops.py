"""Canonicalizations of `scf.forall`."""

from collections.abc import Sequence

from dialect_scf.dialect import SCF
from dialect_scf.forall import ForallOp
from dialect_scf.patterns.tensor_casts import before_widening_cast, cast_to, retype
from dialect_scf.trip_counts import trip_count
from dialect_shaping import ParallelCombiningOpInterface, ShapedDimOpInterface, fold_indices, index_value
from dialecta.dialects.ext import Index, Rewritten, pattern
from dialecta.ir import InsertionPoint, Operation, OpResult, Value

_DESTINATION = 1  # the operand of `tensor.parallel_insert_slice`


def _rebuilt(op: ForallOp, bounds: Sequence[Sequence[Index]], outputs: Sequence[Value]) -> ForallOp:
    """A new loop that has taken over the body, whose arguments must fit already."""
    lower, upper, steps = ([dimension[part] for dimension in bounds] for part in range(3))
    loop = ForallOp(lower, upper, steps, outputs, mapping=op.mapping)
    loop.body.erase()
    op.region.move_blocks_to(loop.region)
    for name, value in op.discardable_attributes.items():
        loop.attributes[name] = value
    return loop


def _writers(op: ForallOp) -> dict[Value, list[Operation]]:
    """The ops that write to each shared tensor."""
    writers: dict[Value, list[Operation]] = {argument: [] for argument in op.inner_iter_args}
    for writer in op.terminator().block:
        combiner = ParallelCombiningOpInterface.of(writer)
        for destination in () if combiner is None else combiner.updated_destinations:
            writers[destination].append(writer)
    return writers


def _only_inserts_slices(op: ForallOp) -> bool:
    return all(writer.OPERATION_NAME == "tensor.parallel_insert_slice" for writer in op.terminator().block)


@pattern(group=SCF)
def dim_of_forall(op: ShapedDimOpInterface) -> Rewritten:
    """dim(forall shared_outs(t), i) → dim(t, i)"""
    value = op.shaped_value
    if not isinstance(value, OpResult) or not isinstance(value.owner, ForallOp):
        return None
    op.this_op.replace_uses_of_with(value, value.owner.tied_init(value))
    return True


@pattern
def share_uncast_tensors(op: ForallOp) -> Rewritten:
    """forall shared_outs(cast(t)) → cast(forall shared_outs(t)), where t has the more static type"""
    sources = [before_widening_cast(output) for output in op.outputs]
    if all(source is None for source in sources) or not _only_inserts_slices(op):
        return None
    writers, outputs = _writers(op), list[Value](op.outputs)
    with InsertionPoint.at_block_begin(op.body):
        for index, (argument, source) in enumerate(zip(op.inner_iter_args, sources, strict=True)):
            if source is not None:
                outputs[index] = source
                retype(argument, source.type)
                for writer in writers[argument]:
                    writer.operands[_DESTINATION] = argument
    results = _rebuilt(op, op.loop_bounds, outputs).results
    return [
        new if new.type is old.type else cast_to(old.type, new) for old, new in zip(op.results, results, strict=True)
    ]


@pattern
def fold_constant_bounds(op: ForallOp) -> Rewritten:
    """Bounds and steps that are constants become static"""
    bounds = [list(dimension) for dimension in op.loop_bounds]
    folded = [fold_indices(dimension) for dimension in bounds]
    return None if folded == bounds else _rebuilt(op, folded, op.outputs)


@pattern
def unshare_tensors(op: ForallOp) -> Rewritten:
    """A shared tensor that is never written, or whose result is unused → its initial value"""
    writers, outputs, arguments = _writers(op), list(op.outputs), op.inner_iter_args
    kept = [bool(writers[argument]) and result.has_uses for argument, result in zip(arguments, op.results, strict=True)]
    if all(kept):
        return None
    dropped = [index for index, stays in enumerate(kept) if not stays]
    for index in dropped:
        for writer in writers[arguments[index]]:
            writer.erase()
        arguments[index].replace_all_uses_with(outputs[index])
    op.body.erase_arguments([op.rank + index for index in dropped])
    remaining = iter(_rebuilt(op, op.loop_bounds, [x for x, stays in zip(outputs, kept, strict=True) if stays]).results)
    return [next(remaining) if stays else output for output, stays in zip(outputs, kept, strict=True)]


def _inline_only_iteration(op: ForallOp, counters: Sequence[Value]) -> list[Value]:
    end, writers = op.terminator(), _writers(op)
    tensors = dict[int, Value](enumerate(op.outputs))
    positions = {writer: index for index, group in enumerate(writers.values()) for writer in group}
    op.body.inline_before(op, [*counters, *op.outputs])
    for writer in end.block:
        index = positions[writer]
        source, _, *indices = writer.operands
        attributes = {name: x for name, x in writer.attributes.items() if name not in writer.discardable_attributes}
        operands = [source, tensors[index], *indices]
        tensors[index] = Operation.create("tensor.insert_slice", [tensors[index].type], operands, attributes).result
    end.erase()
    return list(tensors.values())


@pattern
def drop_trivial_forall_dimensions(op: ForallOp) -> Rewritten:
    """A dimension with no iteration → the initial tensors. One with a single iteration → its lower bound"""
    if op.mapping is not None and len(op.mapping):
        return None
    bounds = op.loop_bounds
    counts = [trip_count(*dimension) for dimension in bounds]
    if 0 in counts:
        return list(op.outputs)
    if all(count == 1 for count in counts) and not _only_inserts_slices(op):
        return None
    single = {index: index_value(bounds[index][0]) for index, count in enumerate(counts) if count == 1}
    if len(single) == len(bounds):
        return _inline_only_iteration(op, [index_value(lower) for lower, _, _ in bounds])
    if not single:
        return None
    for index, lower in single.items():
        op.body.arguments[index].replace_all_uses_with(lower)
    op.body.erase_arguments(single)
    return _rebuilt(op, [dimension for index, dimension in enumerate(bounds) if index not in single], op.outputs)


@pattern
def constant_induction_variable(op: ForallOp) -> Rewritten:
    """In a mapped loop, which keeps its dimensions, the counter of a single iteration → its lower bound"""
    changed = False
    for counter, dimension in zip(op.induction_variables, op.loop_bounds, strict=True):
        if counter.has_uses and trip_count(*dimension) == 1:
            counter.replace_all_uses_with(index_value(dimension[0]))
            changed = True
    return changed
