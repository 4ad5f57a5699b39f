"""Analyses that give each SSA value an element of a lattice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, Protocol, Self, TypeVar

from dialecta._dataflow.dead_code import CallableResult, DeadCodeAnalysis, Flow, gets_results_by_flow
from dialecta._dataflow.solver import DataFlowAnalysis, DataFlowSolver, Facts
from dialecta._ir.block import Block
from dialecta._ir.casters import apply_casters
from dialecta._ir.operation import Operation
from dialecta._ir.values import Value


class Lattice(Protocol):
    """What is known of a value. Elements are immutable and compare with `==`. None stands below them all."""

    def join(self, other: Self, /) -> Self:
        """What holds of a value that may be either. Joining again and again must reach a fixed point."""
        ...


_State = TypeVar("_State", bound=Lattice)


class SparseForwardAnalysis(DataFlowAnalysis, Generic[_State]):
    """Carries states from operands to results, and along the branches, regions and calls that may run."""

    def __init__(self, solver: DataFlowSolver) -> None:
        super().__init__(solver)
        self._states: Facts[Value | CallableResult, _State] = Facts(solver)
        self.dead_code = solver.load(DeadCodeAnalysis)
        self.dead_code.on_live_block.append(self._visit_block)
        self.dead_code.on_flow.append(self._visit_flow)

    def unknown(self, value: Value) -> _State:
        """The state of a value that comes from outside, such as the argument of a public function."""
        raise NotImplementedError

    def transfer(self, op: Operation, operands: Sequence[_State]) -> Sequence[_State | None] | None:
        """The state of each result, or None if they are all `unknown`. A None among them means not reached yet."""
        raise NotImplementedError

    def __getitem__(self, value: Value) -> _State | None:
        """None for a value that is never computed."""
        return self._states[value._raw]

    def operand_states(self, op: Operation) -> list[_State] | None:
        """None while one of them has not been reached."""
        return self._states.read_all(op._operands)

    def _join(self, target: Value | CallableResult, state: _State | None) -> None:
        if state is not None:
            old = self._states.peek(target)
            self._states[target] = state if old is None else old.join(state)

    def _visit_block(self, block: Block) -> None:
        for op in block._iterate():
            if op._results and not gets_results_by_flow(op):
                self.solver.schedule(self._visit_op, op)

    def _visit_op(self, op: Operation) -> None:
        if (operands := self.operand_states(op)) is None:
            return
        states = self.transfer(apply_casters(op), operands)
        if states is None:
            states = [self.unknown(result) for result in op._results]
        if len(states) != len(op._results):
            raise ValueError(
                f"{type(self).__name__}.transfer gave {len(states)} states for '{op.OPERATION_NAME}', "
                f"which has {len(op._results)} results"
            )
        for result, state in zip(op._results, states, strict=True):
            self._join(result, state)

    def _visit_flow(self, flow: Flow) -> None:
        source, target = flow
        if source is not None:
            self._join(target, self._states[source])
        elif isinstance(target, Value):
            self._join(target, self.unknown(target))
