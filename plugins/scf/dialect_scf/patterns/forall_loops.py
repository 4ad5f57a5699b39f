"""Canonicalizations of `scf.forall`."""

from collections.abc import Sequence

from dialect_builtin.passes.inline_stack import needs_its_scope
from dialect_scf.dialect import SCF
from dialect_scf.editing import inline_body
from dialect_scf.forall import ForallOp
from dialect_scf.trip_counts import trip_count
from dialect_shaping import ParallelCombiningOpInterface, ShapedDimOpInterface, fold_indices, index_value
from dialecta.dialects.ext import Index, Rewritten, pattern
from dialecta.ir import Operation, OpResult, Value


def rebuilt_forall(op: ForallOp, bounds: Sequence[Sequence[Index]], outputs: Sequence[Value]) -> ForallOp:
    """A new loop that has taken over the body, whose arguments must fit already."""
    lower, upper, steps = ([dimension[part] for dimension in bounds] for part in range(3))
    loop = ForallOp(lower, upper, steps, outputs, mapping=op.mapping)
    loop.body.erase()
    op.region.move_blocks_to(loop.region)
    for name, value in op.discardable_attributes.items():
        loop.attributes[name] = value
    return loop


def is_mapped(op: ForallOp) -> bool:
    """Such a loop keeps its dimensions."""
    return op.mapping is not None and len(op.mapping) > 0


def writers_of(op: ForallOp) -> dict[Value, list[Operation]]:
    """The ops that write to each shared tensor."""
    writers: dict[Value, list[Operation]] = {argument: [] for argument in op.inner_iter_args}
    for writer in op.terminator().body:
        combiner = ParallelCombiningOpInterface.of(writer)
        for destination in () if combiner is None else combiner.updated_destinations:
            writers[destination].append(writer)
    return writers


@pattern(group=SCF)
def dim_of_forall(op: ShapedDimOpInterface) -> Rewritten:
    """dim(forall shared_outs(t), i) → dim(t, i)"""
    value = op.shaped_value
    if not isinstance(value, OpResult) or not isinstance(value.owner, ForallOp):
        return None
    op.this_op.replace_uses_of_with(value, value.owner.tied_init(value))
    return True


@pattern
def fold_constant_bounds(op: ForallOp) -> Rewritten:
    """Bounds and steps that are constants become static"""
    bounds = [list(dimension) for dimension in op.loop_bounds]
    folded = [fold_indices(dimension) for dimension in bounds]
    return None if folded == bounds else rebuilt_forall(op, folded, op.outputs)


@pattern
def unshare_tensors(op: ForallOp) -> Rewritten:
    """A shared tensor that is never written, or whose result is unused → its initial value"""
    writers, outputs, arguments = writers_of(op), list(op.outputs), op.inner_iter_args
    kept = [bool(writers[argument]) and result.has_uses for argument, result in zip(arguments, op.results, strict=True)]
    if all(kept):
        return None
    dropped = [index for index, stays in enumerate(kept) if not stays]
    for index in dropped:
        for writer in writers[arguments[index]]:
            writer.erase()
        arguments[index].replace_all_uses_with(outputs[index])
    op.body.erase_arguments([op.rank + index for index in dropped])
    remaining = iter(
        rebuilt_forall(op, op.loop_bounds, [x for x, stays in zip(outputs, kept, strict=True) if stays]).results
    )
    return [next(remaining) if stays else output for output, stays in zip(outputs, kept, strict=True)]


@pattern
def drop_trivial_forall_dimensions(op: ForallOp) -> Rewritten:
    """A dimension with no iteration → the initial tensors. One with a single iteration → its lower bound"""
    if is_mapped(op):
        return None
    bounds = op.loop_bounds
    counts = [trip_count(*dimension) for dimension in bounds]
    if 0 in counts:
        return list(op.outputs)
    if all(count == 1 for count in counts) and op.terminator().body.first_op is not None:
        return None  # only the dialect of those ops can make them sequential
    single = {index: index_value(bounds[index][0]) for index, count in enumerate(counts) if count == 1}
    if len(single) == len(bounds):
        if needs_its_scope(op.body):
            return None
        inline_body(op.body, op, [*single.values(), *op.outputs])
        return list(op.outputs)
    if not single:
        return None
    for index, lower in single.items():
        op.body.arguments[index].replace_all_uses_with(lower)
    op.body.erase_arguments(single)
    return rebuilt_forall(op, [dimension for index, dimension in enumerate(bounds) if index not in single], op.outputs)


@pattern
def constant_induction_variable(op: ForallOp) -> Rewritten:
    """In a mapped loop, which keeps its dimensions, the counter of a single iteration → its lower bound"""
    changed = False
    for counter, dimension in zip(op.induction_variables, op.loop_bounds, strict=True):
        if counter.has_uses and trip_count(*dimension) == 1:
            counter.replace_all_uses_with(index_value(dimension[0]))
            changed = True
    return changed
