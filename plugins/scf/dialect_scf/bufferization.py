"""How loops and conditionals come to carry buffers.

Inside a loop, what it carries is analyzed as if it had a buffer of its own. The op as a whole counts as a write to the
tensors that it starts from, and `extra_copies` sees to it that each trip hands on buffers that nothing else holds.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from dialect_scf.conditionals import ExecuteRegionOp, IfOp, IndexSwitchOp
from dialect_scf.dialect import YieldOp
from dialect_scf.editing import last_op
from dialect_scf.extensions import BUFFERIZATION
from dialect_scf.forall import ForallOp, InParallelOp
from dialect_scf.loops import ConditionOp, ForOp, WhileOp
from dialect_scf.parallel import ParallelOp
from dialect_shaping.bufferizable import (
    Access,
    Analysis,
    BufferBuilder,
    BufferizableOpInterface,
    BufferTypes,
    Contents,
    Relation,
    Repetition,
    without_tensor_results,
)
from dialecta.dialects import ext
from dialecta.ir import (
    BaseMemRefType,
    BlockArgument,
    DenseI32ArrayAttr,
    Operation,
    OpOperand,
    OpResult,
    Region,
    TensorType,
    Value,
)

_FIRST_INIT = 3  # of scf.for, after the bounds and the step


def _pass_to(op: Operation, receivers: Sequence[Value], builder: BufferBuilder) -> None:
    """Gives the op's last operands the types of the values that receive them."""
    for number, receiver in enumerate(receivers, len(op.operands) - len(receivers)):
        if op.operands[number].type is not receiver.type:
            op.operands[number] = builder.convert(op.operands[number], receiver.type)


def _tensor_uses(end: Operation, first: int = 0) -> dict[int, OpOperand]:
    """By their number among the operands that a terminator passes on."""
    return {number: use for number, use in enumerate(end.op_operands[first:]) if isinstance(use.value.type, TensorType)}


def _changed(uses: dict[int, OpOperand], arguments: Sequence[Value], analysis: Analysis, noun: str) -> set[int]:
    """The numbers of the uses that do not hand on the buffer of the argument of the same number."""
    changed = {
        number
        for number, use in uses.items()
        if number >= len(arguments) or not analysis.are_equivalent(use.value, arguments[number])
    }
    if changed and not analysis.allows_new_buffers_in_loops:
        message = f"{noun} #{min(changed)} is not equivalent to the corresponding iter bbArg"
        raise uses[min(changed)].owner.error(message, prefix=False)
    return changed


class _Loop(BufferizableOpInterface):
    def contents(self, tensor: Value, analysis: Analysis) -> Contents:
        return Contents.WRITABLE


@BUFFERIZATION.implements(BufferizableOpInterface, ForOp)
class For(ext.Model[ForOp], _Loop):
    def access(self, position: int, analysis: Analysis) -> Access:
        op, number = self.op, position - _FIRST_INIT
        carried, yielded = op.body.arguments[number + 1], last_op(op.body).operands[number]
        reads = analysis.is_read(carried) or not op.static_trip_count
        return Access(reads, True, [op.results[number]], Relation.MAYBE, same_if=[(carried, yielded)])

    def extra_copies(self, analysis: Analysis) -> Iterator[OpOperand]:
        body, carried = self.op.body, self.op.inner_iter_args
        uses = _tensor_uses(last_op(body))
        changed = _changed(uses, carried, analysis, "Yield operand")
        owners = Counter(analysis.alias_set(carried[number]) for number in uses)
        for number in sorted(changed):
            aliases = analysis.alias_set(uses[number].value)
            is_own = aliases is analysis.alias_set(carried[number])
            if owners[aliases] > is_own or not analysis.is_local(uses[number].value, body):
                yield uses[number]
            elif not is_own:
                owners[aliases] += 1

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        op = self.op
        if isinstance(tensor, OpResult):
            return types.of(op.body.arguments[tensor.result_number + 1])
        number = BlockArgument(tensor).arg_number - 1
        return types.common(tensor, [op.operands[_FIRST_INIT + number], last_op(op.body).operands[number]])

    def bufferize(self, builder: BufferBuilder) -> None:
        _pass_to(self.op, self.op.inner_iter_args, builder)


@BUFFERIZATION.implements(BufferizableOpInterface, WhileOp)
class While(ext.Model[WhileOp], _Loop):
    def access(self, position: int, analysis: Analysis) -> Access:
        op, before, after = self.op, self.op.before.entry, self.op.after.entry
        if position >= len(op.results) or op.results[position].type is not op.operands[position].type:
            return Access(writes=True)
        pairs = [
            (before.arguments[position], last_op(before).operands[position + 1]),
            (after.arguments[position], last_op(after).operands[position]),
        ]
        return Access(True, True, [op.results[position]], Relation.MAYBE, same_if=pairs)

    def extra_copies(self, analysis: Analysis) -> Iterator[OpOperand]:
        before, after = self.op.before.entry, self.op.after.entry
        forwarded, yielded = _tensor_uses(last_op(before), 1), _tensor_uses(last_op(after))
        changed = _changed(forwarded, before.arguments, analysis, "Condition arg")
        changed |= _changed(yielded, after.arguments, analysis, "Yield operand")
        for number, use in forwarded.items():
            if number in changed or number not in yielded or use.value.type is not yielded[number].value.type:
                yield use
        counts = Counter(analysis.alias_set(use.value) for use in yielded.values())
        for number, use in yielded.items():
            is_shared = counts[analysis.alias_set(use.value)] > 1 or not analysis.is_local(use.value, after)
            if changed and is_shared and analysis.is_written(before.arguments[number]):
                yield use

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        op = self.op
        number = tensor.result_number if isinstance(tensor, OpResult) else BlockArgument(tensor).arg_number
        if tensor.owner is op.before.entry:
            return types.common(tensor, [op.operands[number], last_op(op.after.entry).operands[number]])
        return types.of(last_op(op.before.entry).operands[number + 1])

    def bufferize(self, builder: BufferBuilder) -> None:
        _pass_to(self.op, self.op.before.entry.arguments, builder)


@BUFFERIZATION.implements(BufferizableOpInterface, ForallOp)
class Forall(ext.Model[ForallOp], _Loop):
    def repetition(self, region: Region) -> Repetition:
        for bounds in self.op.loop_bounds:
            lower, upper, step = map(ext.constant_index, bounds)
            if lower is None or upper is None or step is None or lower + step < upper:
                return Repetition.PARALLEL
        return Repetition.ONCE

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        if isinstance(tensor, BlockArgument):
            return types.of(self.op.outputs[tensor.arg_number - self.op.rank])
        return super().buffer_type(tensor, types)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value]:
        op, buffers = self.op, list(self.op.outputs)
        for argument, buffer in zip(op.inner_iter_args, buffers, strict=True):
            argument.replace_all_uses_with(buffer)
        op.body.erase_arguments(range(op.rank, op.rank + len(buffers)))
        sizes = [len(op.dynamicLowerBound), len(op.dynamicUpperBound), len(op.dynamicStep), 0]
        op.set_operands(op.operands[: sum(sizes)])
        op.attributes["operandSegmentSizes"] = DenseI32ArrayAttr.get(sizes)
        without_tensor_results(op)
        return buffers


@BUFFERIZATION.implements(BufferizableOpInterface, InParallelOp)
class InParallel(ext.Model[InParallelOp], BufferizableOpInterface):
    def repetition(self, region: Region) -> Repetition:
        return Repetition.ONCE


@BUFFERIZATION.implements(BufferizableOpInterface, ParallelOp)
class Parallel(ext.Model[ParallelOp], BufferizableOpInterface):
    """It cannot carry tensors, but its body may use them."""

    def repetition(self, region: Region) -> Repetition:
        return Repetition.PARALLEL

    def access(self, position: int, analysis: Analysis) -> Access:
        raise self.op.error("op was not bufferized", prefix=False)


@BUFFERIZATION.implements(BufferizableOpInterface, IfOp, IndexSwitchOp, ExecuteRegionOp)
class Choice(ext.Model[Operation], BufferizableOpInterface):
    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        ends = [block.last_op for region in self.op.regions for block in region]
        number = OpResult(tensor).result_number
        return types.common(tensor, [end.operands[number] for end in ends if isinstance(end, YieldOp)])


@BUFFERIZATION.implements(BufferizableOpInterface, YieldOp, ConditionOp)
class Terminator(ext.Model[Operation], BufferizableOpInterface):
    def access(self, position: int, analysis: Analysis) -> Access:
        parent = self.op.block.owner
        aliases = [] if isinstance(parent, ForOp | WhileOp) else [parent.results[position]]
        return Access(aliases=aliases, relation=Relation.EITHER, must_be_in_place=True)

    def bufferize(self, builder: BufferBuilder) -> None:
        op, parent = self.op, self.op.block.owner
        goes_back = isinstance(parent, WhileOp) and isinstance(op, YieldOp)
        _pass_to(op, parent.regions[0].entry.arguments if goes_back else parent.results, builder)
