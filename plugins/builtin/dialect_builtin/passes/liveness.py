"""Which ops and values an effect, or a result that is visible from outside, depends on."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from dialecta.dialects import ext
from dialecta.dialects.ext import CallOpInterface, FunctionOpInterface, RegionBranchOpInterface
from dialecta.ir import Block, FunctionType, Operation, OpResult, SymbolTable, TypeAttr, Value
from dialecta.rewrite import is_removable_if_unused

_Transfer = tuple[Sequence[Value], Sequence[Hashable]]
"""Values that an op passes on, and what receives each."""


class Liveness:
    """Follows values backwards through branches, regions, and calls of the functions that are `internal`.

    What `live` holds are values, and `(function, number)` for a result of an internal function.
    """

    def __init__(self, root: Operation) -> None:
        self._root = root
        self.internal, self.callees = _internal_functions(root)
        self.live: set[Hashable] = set()
        self.needed: set[Operation] = set()
        self.blocks: list[Block] = []
        """Those of the needed ops, outer ones first."""
        self.passers: list[Operation] = []
        """The needed ops with operands that they only pass on."""
        self._sources: dict[Hashable, list[Hashable]] = {}
        self._pending: list[Hashable] = []
        self._undecided: list[Operation] = []
        self._enter(root)
        self._solve()

    def _solve(self) -> None:
        live, needed, pending, with_effects = self.live, self.needed, self._pending, set[Operation]()
        while pending or self._undecided:
            if not pending:  # only now, since asking about effects walks an op's regions
                op = self._undecided.pop()
                if op not in needed and op not in self.internal and not is_removable_if_unused(op, with_effects):
                    self._need(op)
            elif (item := pending.pop()) not in live:
                live.add(item)
                pending += self._sources.pop(item, ())
                if isinstance(item, OpResult) and item.owner not in needed:
                    self._need(item.owner)

    def _enter(self, op: Operation) -> None:
        for block in [block for region in op.regions for block in region]:
            self.blocks.append(block)
            self._undecided += block

    def _link(self, sources: Iterable[Hashable], receivers: Iterable[Hashable]) -> None:
        for source, receiver in zip(sources, receivers, strict=True):
            if receiver in self.live:
                self._pending.append(source)
            else:
                self._sources.setdefault(receiver, []).append(source)

    def _need(self, op: Operation) -> None:
        self.needed.add(op)
        if op.regions:
            self._enter(op)
        elif not op.is_terminator and op not in self.callees and not op.operation.successors:
            self._pending += op.operands
            return
        if (callee := self.callees.get(op)) is not None:
            self._link(result_slots(callee, len(op.operation.results)), op.operation.results)
            if callee not in self.needed:
                self._need(callee)
        branch = ext.BranchOpInterface.of(op)
        for index, block in enumerate(op.operation.successors):
            self._pending += block.arguments[: None if branch is None else branch.produced_operand_count(index)]
        transfers, own = self.split_operands(op)
        self._pending += own
        for passed, receivers in transfers:
            self._link(passed, receivers)
        if len(own) < len(op.operands):
            self.passers.append(op)

    def split_operands(self, op: Operation) -> tuple[list[_Transfer], Sequence[Value]]:
        """What the op passes on, and the operands that it uses itself."""
        if not op.operands:
            return [], ()
        transfers, own = self._transfers(op), op.operands
        if not transfers:
            return [], own
        if op.operation.successors:
            passed = Counter([value for values, _ in transfers for value in values])
        elif any(len(values) == len(own) for values, _ in transfers):
            return transfers, ()
        else:  # the same operands may go to several regions
            longest = max([values for values, _ in transfers], key=len)
            passed = Counter(longest)
        return transfers, list(Counter(own) - passed)

    def _transfers(self, op: Operation) -> list[_Transfer]:
        if (callee := self.callees.get(op)) is not None:
            return [(op.operands, callee.regions[0].entry.arguments)]
        if (branch := ext.BranchOpInterface.of(op)) is not None:
            return [
                (branch.successor_operands(index), block.arguments[branch.produced_operand_count(index) :])
                for index, block in enumerate(op.operation.successors)
            ]
        if not op.is_terminator:
            flow = RegionBranchOpInterface.of(op)
            return [] if flow is None else [(flow.entry_operands(to), to.inputs) for to in flow.successor_regions(None)]
        region = op.operation.block.region
        owner = region.owner.opview
        if owner in self.internal and op.has_trait(ext.ReturnLike):
            return [(op.operands, result_slots(owner, len(op.operands)))]
        if owner is self._root or (flow := RegionBranchOpInterface.of(owner)) is None:
            return []
        exits = [(ext.operands_leaving(op, to), to.inputs) for to in flow.successor_regions(region)]
        return [(passed, inputs) for passed, inputs in exits if passed is not None]


def result_slots(function: Operation, count: int) -> list[tuple[Operation, int]]:
    return [(function, number) for number in range(count)]


def _has_plain_signature(function: FunctionOpInterface) -> bool:
    """Whether it is private, and its values enter only as block arguments and leave only by returns."""
    op = function.this_op
    if (
        function.is_declaration
        or SymbolTable.visibility_of(op) != "private"
        or "llvm.emit_c_interface" in op.attributes
    ):
        return False
    exits = [end for block in op.regions[0] if (end := block.last_op) is not None and not end.operation.successors]
    return isinstance(TypeAttr(op.attributes["function_type"]).value, FunctionType) and all(
        len(end.operands) == len(function.result_types)
        if end.has_trait(ext.ReturnLike)
        else end.is_terminator and not end.operands
        for end in exits
    )


def _is_plain_call(op: Operation, function: FunctionOpInterface) -> bool:
    call = CallOpInterface.of(op)
    if call is None or op.regions or op.is_terminator or "operandSegmentSizes" in op.attributes:
        return False
    return (
        len(call.call_arguments) == len(op.operands) == len(function.argument_types)
        and len(op.operation.results) == len(function.result_types)
        and call.resolve_callee() == function.this_op
    )


def _internal_functions(root: Operation) -> tuple[dict[Operation, FunctionOpInterface], dict[Operation, Operation]]:
    """The functions whose signature may change because all their uses are calls in sight, and each call's callee."""
    functions: dict[Operation, FunctionOpInterface] = {}
    callees: dict[Operation, Operation] = {}
    tables = [root] if root.has_trait(ext.IsSymbolTable) else []
    for table in tables:
        for op in table.regions[0].entry:
            function = FunctionOpInterface.of(op)
            if function is not None and _has_plain_signature(function):
                functions[op] = function
            elif op.has_trait(ext.IsSymbolTable):
                tables.append(op)
    for table in tables if functions else ():
        for user, reference in SymbolTable.uses(table):
            symbol = SymbolTable.lookup(table, reference)
            if symbol is not None and symbol in functions:
                if user not in callees and _is_plain_call(user, functions[symbol]):
                    callees[user] = symbol
                else:
                    del functions[symbol]
    return functions, {call: callee for call, callee in callees.items() if callee in functions}
