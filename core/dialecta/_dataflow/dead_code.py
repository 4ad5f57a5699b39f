"""Which code may run, and which values the control flow that it takes passes to which."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dialecta._analysis.dominance import has_ssa_dominance
from dialecta._dataflow.solver import DataFlowAnalysis, DataFlowSolver, Facts
from dialecta._declare.interfaces.branches import BranchOpInterface
from dialecta._declare.interfaces.calls import CallableOpInterface, CallOpInterface
from dialecta._declare.interfaces.control_flow import (
    Constants,
    RegionBranchOpInterface,
    RegionBranchTerminatorOpInterface,
    RegionSuccessor,
    operands_leaving,
)
from dialecta._declare.traits import ReturnLike, Symbol
from dialecta._ir.block import Block
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.symbols import SymbolTable
from dialecta._ir.values import Value
from dialecta._ir.walk import children, pre_order


class CallableResult(NamedTuple):
    """One result of a callable. Returns flow into it and it flows into calls, so they are not linked pair by pair."""

    body: Region
    number: int


class Flow(NamedTuple):
    """`target` may be what `source` is. With no source it may be anything, and is a `Value`."""

    source: Value | CallableResult | None
    target: Value | CallableResult


def gets_results_by_flow(op: Operation) -> bool:
    """Whether its results come from its regions or its callee, and not from a transfer function."""
    return RegionBranchOpInterface.of(op) is not None or CallOpInterface.of(op) is not None


class DeadCodeAnalysis(DataFlowAnalysis):
    """Takes all code for dead until it finds a way there: by a branch, into a region or through a call.

    It decides conditions by constant ops, or by `ConstantPropagation` if that is loaded too.
    """

    def __init__(self, solver: DataFlowSolver) -> None:
        super().__init__(solver)
        self.operand_constants: Callable[[Operation], Constants | None] = _literal_constants
        """The constants among the operands of an op; None while one of them has not been reached."""
        self.on_live_block: list[Callable[[Block], None]] = []
        self.on_flow: list[Callable[[Flow], None]] = []
        """Each of these functions is scheduled for each block that may run, or for each flow that may happen."""
        self._live: Facts[Block | tuple[Block, Block], bool] = Facts(solver)
        self._flows: set[Flow] = set()
        self._bodies: dict[Operation | None, Region] = {}  # of the callable symbols inside the root
        self._has_only_known_callers: set[Operation] = set()  # those of them whose every call can be found
        self._has_unknown_exit: Facts[Region, bool] = Facts(solver)

    def is_live(self, block: Block) -> bool:
        """Whether the block may run."""
        return bool(self._live[block])

    def is_edge_live(self, source: Block, target: Block) -> bool:
        """Whether the terminator of `source` may branch to `target`."""
        return bool(self._live[source, target])

    def initialize(self, root: Operation) -> None:
        SymbolTable.walk_symbol_tables(root, root._block is None, self._find_callables)
        if self._has_only_known_callers:
            self._find_escapes(root)
        for region in root._regions:
            self._enter(region._first)

    def _find_callables(self, table: Operation, all_uses_visible: bool) -> None:
        for op in children(table):
            callable = CallableOpInterface.of(op)
            if callable is not None and op.has_trait(Symbol) and (body := callable.callable_region) is not None:
                self._bodies[op] = body
                visibility = SymbolTable.visibility_of(op)
                if visibility == "private" or (visibility == "nested" and all_uses_visible):
                    self._has_only_known_callers.add(op)

    def _find_escapes(self, root: Operation) -> None:
        """A callable that is mentioned other than as the target of a call may be called from anywhere."""
        for op in pre_order(root):
            if op._dialect is None and len(op._regions) == 1:  # it may be a symbol table, so references are unclear
                self._has_only_known_callers.clear()
                return
            if op._is_symbol_table:
                for user, reference in SymbolTable.uses(op):
                    call = CallOpInterface.of(user)
                    if (call is None or call.call_target != reference) and (found := SymbolTable.lookup(op, reference)):
                        self._has_only_known_callers.discard(found)

    def _enter(self, block: Block | None, passed: Sequence[Value] = (), inputs: Sequence[Value] = ()) -> None:
        if block is None:
            return
        self._forward(passed, inputs, block._arguments)
        if not self._live.peek(block):
            self._live[block] = True
            for function in (*self.on_live_block, self._scan):
                self.solver.schedule(function, block)

    def _forward(self, passed: Sequence[Value], inputs: Sequence[Value], receivers: Sequence[Value]) -> None:
        """Those of `receivers` that are not passed a value of their own type may be anything."""
        pairs = zip(inputs, passed, strict=True) if len(passed) == len(inputs) else ()
        sources = {input._raw: value._raw for input, value in pairs if input._type is value._type}
        for receiver in receivers:
            self._flow(sources.get(receiver), receiver)

    def _flow(self, source: Value | CallableResult | None, target: Value | CallableResult) -> None:
        if (flow := Flow(source, target)) not in self._flows:
            self._flows.add(flow)
            for function in self.on_flow:
                self.solver.schedule(function, flow)

    def _cut_cycles(self, block: Block) -> None:
        """In a graph, a value that is used before it is defined may wait for itself, so it counts as anything."""
        order = block._order()
        for op in block._iterate():
            for result in op._results:
                for user in result._uses if result.constant is None else ():
                    around: Operation | None = user
                    while around is not None and around._block is not block:
                        around = around._parent_op()
                    if around is not None and order[around] <= order[op]:
                        self._flow(None, result)

    def _scan(self, block: Block) -> None:
        if not has_ssa_dominance(block.region):
            self._cut_cycles(block)
        for op in block._iterate():
            if CallOpInterface.of(op) is not None:
                self.solver.schedule(self._visit_call, op)
            if op._regions or RegionBranchOpInterface.of(op) is not None:
                self.solver.schedule(self._visit_regions, op)
        self.solver.schedule(self._visit_branch if block.successors else self._visit_exit, block)

    def _visit_call(self, op: Operation) -> None:
        call = CallOpInterface.of(op)
        assert call is not None
        callee = call.resolve_callee()
        body, types = self._bodies.get(callee), None
        if body is not None and body._first is not None:
            self._enter(body._first, call.call_arguments, body._first._arguments)
            if not self._has_unknown_exit[body] and (callable := CallableOpInterface.of(callee)) is not None:
                types = list(callable.result_types)
        is_known = types == [result._type for result in op._results]
        for result in op._results:
            self._flow(CallableResult(body, result._index) if body is not None and is_known else None, result)

    def _visit_regions(self, op: Operation) -> None:
        if (branch := RegionBranchOpInterface.of(op)) is None:
            for region in op._regions:
                if op not in self._has_only_known_callers or region is not self._bodies[op]:
                    self._enter(region._first)
        elif (constants := self.operand_constants(op)) is not None:
            for successor in branch.entry_successors(constants):
                self._go_to(op, successor, branch.entry_operands(successor))

    def _go_to(self, op: Operation, successor: RegionSuccessor, passed: Sequence[Value]) -> None:
        if successor.region is None:
            self._forward(passed, successor.inputs, op._results)
        else:
            self._enter(successor.region._first, passed, successor.inputs)

    def _visit_branch(self, block: Block) -> None:
        op = block.terminator._raw
        branch = BranchOpInterface.of(op)
        constants = () if branch is None else self.operand_constants(op)
        if constants is None:
            return
        known = None if branch is None else branch.known_successor(constants)
        for index, target in enumerate(op._successors):
            if known is None or known is target:
                self._live[block, target] = True
                if branch is None:
                    self._enter(target)
                else:
                    inputs = target._arguments[branch.produced_operand_count(index) :]
                    self._enter(target, branch.successor_operands(index), inputs)

    def _visit_exit(self, block: Block) -> None:
        region, last = block.region, block._last
        owner = region._owner_op()
        if self._bodies.get(owner) is region:
            self._visit_return(region, last)
        elif (branch := RegionBranchOpInterface.of(owner)) is not None:
            successors = None
            if (terminator := RegionBranchTerminatorOpInterface.of(last)) is not None:
                if (constants := self.operand_constants(terminator.this_op)) is None:
                    return
                successors = terminator.known_successors(constants)
            for successor in branch.successor_regions(region) if successors is None else successors:
                self._go_to(owner, successor, (last and operands_leaving(last, successor)) or ())

    def _visit_return(self, body: Region, last: Operation | None) -> None:
        callable = CallableOpInterface.of(body._owner)
        assert callable is not None
        if last is not None and last.has_trait(ReturnLike) and last.operands.types == list(callable.result_types):
            for number, value in enumerate(last._operands):
                self._flow(value, CallableResult(body, number))
        else:
            self._has_unknown_exit[body] = True


def _literal_constants(op: Operation) -> Constants:
    return [operand.constant for operand in op._operands]
