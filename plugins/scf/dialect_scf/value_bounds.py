"""What loops and conditionals say of the bounds of their indices and sizes."""

from dialect_scf.conditionals import IfOp
from dialect_scf.extensions import VALUE_BOUNDS
from dialect_scf.forall import ForallOp
from dialect_scf.loops import ForOp
from dialect_scf.parallel import ParallelOp
from dialect_shaping.value_bounds import Facts, Size, ValueBoundsOpInterface
from dialecta.dialects import ext
from dialecta.ir import BlockArgument, OpResult, Value


def _bound_counter(loop: ext.LoopLikeOpInterface, value: Value, facts: Facts) -> None:
    for counter, (lower, upper, step) in zip(loop.loop_induction_variables, loop.loop_bounds or (), strict=False):
        if counter is value:
            facts.ordered(lower, value, facts.of(upper) - 1)
            facts.equal(value, facts.of(lower) + facts.product(facts.unknown(), step))


@VALUE_BOUNDS.implements(ValueBoundsOpInterface, ForOp)
class ForBounds(ext.Model[ForOp], ValueBoundsOpInterface):
    def _flow_of(self, value: Value) -> tuple[Value, Value, Value]:
        """The first, the carried and the yielded value behind a result or a carried value."""
        number = value.result_number if isinstance(value, OpResult) else BlockArgument(value).arg_number - 1
        return self.op.initArgs[number], self.op.inner_iter_args[number], self.op.body.terminator.operands[number]

    def bound_index(self, value: Value, facts: Facts) -> None:
        if value is not self.op.induction_variable:
            first, carried, yielded = self._flow_of(value)
            if facts.follows(yielded, carried, given=[carried]):
                facts.equal(value, first)
        elif not self.op.unsignedCmp:
            _bound_counter(self.op, value, facts)

    def bound_size(self, size: Size, facts: Facts) -> None:
        first, carried, yielded = (Size(value, size.dimension) for value in self._flow_of(size.value))
        if facts.follows(yielded, carried, given=[carried]):
            facts.equal(size, first)


@VALUE_BOUNDS.implements(ValueBoundsOpInterface, ParallelOp, ForallOp)
class ParallelBounds(ext.Model[ParallelOp | ForallOp], ValueBoundsOpInterface):
    def bound_index(self, value: Value, facts: Facts) -> None:
        _bound_counter(self.op, value, facts)

    def bound_size(self, size: Size, facts: Facts) -> None:
        if isinstance(self.op, ForallOp) and isinstance(size.value, BlockArgument):
            shared = self.op.outputs[size.value.arg_number - len(self.op.loop_induction_variables)]
            facts.equal(size, Size(shared, size.dimension))


@VALUE_BOUNDS.implements(ValueBoundsOpInterface, IfOp)
class IfBounds(ext.Model[IfOp], ValueBoundsOpInterface):
    def _yielded(self, result: Value) -> list[Value]:
        return [region.entry.terminator.operands[OpResult(result).result_number] for region in self.op.regions]

    def bound_index(self, value: Value, facts: Facts) -> None:
        facts.one_of(value, self._yielded(value))

    def bound_size(self, size: Size, facts: Facts) -> None:
        facts.one_of(size, [Size(value, size.dimension) for value in self._yielded(size.value)])
