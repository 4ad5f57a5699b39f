"""Deallocation by ownership: each block ends by freeing what it owns and does not pass on."""

from collections.abc import Container, Iterable, Sequence

from dialect_arith import AndIOp, SelectOp, XOrIOp
from dialect_bufferization.buffer_ops import CloneOp, DeallocOp
from dialect_bufferization.lifetimes.aliases import MANUAL, BufferAliases, blocks_in, buffers, functions_in
from dialect_bufferization.lifetimes.flags import (
    FlagSlots,
    base_buffer,
    boolean,
    clone_unless,
    pass_flags,
    passed_buffers,
    with_flag_results,
)
from dialect_bufferization.lifetimes.liveness import BufferLiveness, in_dominance_order
from dialect_bufferization.lifetimes.signatures import directly_called, set_signature
from dialect_cf import AssertOp, CondBranchOp
from dialecta.dialects import ext
from dialecta.ir import BaseMemRefType, Block, BlockArgument, InsertionPoint, IntegerType, Operation, SymbolTable, Value
from dialecta.rewrite import effects_of

_Flag = Value | bool


def _value(flag: _Flag) -> Value:
    return boolean(flag) if isinstance(flag, bool) else flag


def _check(op: Operation) -> None:
    """Raises an error if what the op does with buffers cannot be followed."""
    if isinstance(op, DeallocOp):
        raise op.error("No deallocation operations must be present when running this pass!", prefix=False)
    if len(op.successors) and ext.BranchOpInterface.of(op) is None:
        problem = "Terminators must implement either BranchOpInterface or RegionBranchTerminatorOpInterface"
        raise op.error(problem, prefix=False)
    if not (buffers(op.operands) or buffers(op.results)) or ext.CallOpInterface.of(op) is not None:
        return
    if not op.regions and effects_of(op) is None:
        raise op.error("ops with unknown memory side effects are not supported", prefix=False)
    is_plain = len(op.regions) + bool(op.results) < 2 or not op.regions
    if not is_plain and ext.RegionBranchOpInterface.of(op) is None:
        problem = "All operations with attached regions need to implement the RegionBranchOpInterface."
        raise op.error(problem, prefix=False)


class _Deallocator:
    """For one function. The flag of a buffer is the one that holds in its own region; nested regions own none of it."""

    def __init__(self, function: ext.FunctionOpInterface, with_flags: Container[Operation | None]) -> None:
        self._function, self._with_flags = function.this_op, with_flags
        self._slots = slots = FlagSlots()
        for block in blocks_in(self._function):
            for op in block:
                self._prepare(op)
            if not block.is_entry:
                slots.add_to_block(block)
        self._aliases = BufferAliases(self._function)
        self._liveness = BufferLiveness(self._aliases.blocks)
        self._flags: dict[Value, _Flag] = {**slots.of}
        self._exit_flags: dict[Value, _Flag] = {}  # at the end of the block that defines the buffer
        self._numbers: dict[Value, int] = {}

    def _prepare(self, op: Operation) -> None:
        _check(op)
        if op.regions:
            self._slots.add_to_op(op)
        elif len(op.successors) > 1 and not isinstance(op, CondBranchOp):
            self._slots.split_edges(op)
        elif (call := ext.CallOpInterface.of(op)) is not None and call.resolve_callee() in self._with_flags:
            self._slots.of.update(with_flag_results(op)[1])

    def run(self) -> None:
        for ops in self._aliases.freed.values():
            if unmarked := [op for op in ops if MANUAL not in op.attributes]:
                raise unmarked[0].error("memory free side-effect on MemRef value not supported!", prefix=False)
        for region in dict.fromkeys(block.region for block in self._aliases.blocks):
            for block in in_dominance_order(region):
                if block.last_op is not None:
                    self._visit(block, block.last_op)

    def _in_order(self, values: Iterable[Value]) -> list[Value]:
        """Arguments by number, and then results as they are defined."""
        return sorted(
            values,
            key=lambda each: (
                (0, each.arg_number) if isinstance(each, BlockArgument) else (1, self._numbers.get(each, 0))
            ),
        )

    def _visit(self, block: Block, end: Operation) -> None:
        liveness, flags = self._liveness, dict[Value, _Flag]()
        arriving = (
            liveness.live_out(block.predecessors[0]) if block in self._slots.edge_blocks else liveness.live_in[block]
        )
        held = [value for value in self._in_order(arriving) if value.parent_region is block.region]
        flags.update({value: self._exit_flags.get(value, False) for value in held})
        flags.update(dict.fromkeys([value for value in arriving if value not in flags], False))
        held += buffers(block.arguments)
        flags.update({value: self._flags.get(value, False) for value in buffers(block.arguments)})
        for op in block:
            if MANUAL in op.attributes:
                self._assert_unowned(op, flags)
            for result in buffers(op.results):
                self._numbers[result] = len(self._numbers)
                if self._define(op, result, flags):
                    held.append(result)
        with InsertionPoint(end if end.is_terminator or not end.is_registered else block), end.operation.location:
            kept = self._fork(end, held, flags) if isinstance(end, CondBranchOp) else self._leave(end, held, flags)
        self._exit_flags.update({value: flag for value, flag in kept.items() if value.parent_block is block})

    def _assert_unowned(self, op: Operation, flags: dict[Value, _Flag]) -> None:
        with InsertionPoint(op), op.operation.location:
            for buffer in buffers(op.operands):
                if op in self._aliases.freed.get(buffer, ()) and buffer in flags:
                    is_unowned = XOrIOp(_value(flags[buffer]), boolean(True))
                    AssertOp(is_unowned, "expected that the block does not have ownership")

    def _define(self, op: Operation, result: Value, flags: dict[Value, _Flag]) -> bool:
        """Notes the flag of a result, if it has one. Returns whether the block must see to freeing it."""
        if result in self._flags:
            flags[result] = self._flags[result]
            return True
        if result in self._aliases.heap or ext.CallOpInterface.of(op) is not None:
            flags[result] = MANUAL not in op.attributes
            return MANUAL not in op.attributes
        inherited = {flags.get(value) for value in buffers(op.operands)}
        if result in self._aliases.stack or result in self._aliases.opaque or not inherited:
            flags[result] = False
        elif len(inherited) == 1 and (flag := inherited.pop()) is not None:
            flags[result] = flag
        return False

    def _dealloc(
        self, held: Sequence[Value], conditions: Sequence[Value], retained: Iterable[Value]
    ) -> dict[Value, Value]:
        retained = list(retained)
        if not held and not retained:
            return {}
        return dict(zip(retained, DeallocOp(held, conditions, retained).results, strict=True))

    def _leave(self, end: Operation, held: list[Value], flags: dict[Value, _Flag]) -> dict[Value, Value]:
        parent = end.block.owner
        is_return = parent is self._function and not len(end.successors)
        passes_flags = (
            parent in self._with_flags if is_return else len(end.successors) or parent in self._slots.carriers
        )
        if is_return and not passes_flags:
            for position, value in enumerate(list(end.operands)):
                if buffers([value]):
                    end.operands[position] = self._owned(value, held, flags)
        passed = passed_buffers(end) if end.is_terminator else []
        retained = [*passed, *self._in_order(self._liveness.live_out(end.block))]
        kept = self._dealloc([*map(base_buffer, held)], [_value(flags[value]) for value in held], retained)
        if passes_flags:
            pass_flags(end, [kept[value] for value in passed])
        return kept

    def _owned(self, value: Value, held: list[Value], flags: dict[Value, _Flag]) -> Value:
        """The buffer if the block owns it, and otherwise a copy."""
        flag, choice = flags.get(value), value.owner
        if flag is None and isinstance(choice, SelectOp) and choice.true_value in flags and choice.false_value in flags:
            flag = SelectOp(
                choice.condition, _value(flags[choice.true_value]), _value(flags[choice.false_value])
            ).result
        if flag is True:
            return value
        owned = CloneOp(value.type, value).output if flag is None else clone_unless(_value(flag), value)
        held.append(owned)
        flags[owned] = True
        return owned

    def _fork(self, end: CondBranchOp, held: list[Value], flags: dict[Value, _Flag]) -> dict[Value, Value]:
        """One deallocation for each edge, of which only that of the edge that is taken frees anything."""
        bases, sides = [*map(base_buffer, held)], []
        for index, target in enumerate(end.successors):
            is_taken = XOrIOp(end.condition, boolean(True)).result if index else end.condition
            conditions = [AndIOp(_value(flags[value]), is_taken).result for value in held]
            passed = buffers(end.successor_operands(index))
            sides.append(self._dealloc(bases, conditions, [*passed, *self._in_order(self._liveness.live_in[target])]))
            pass_flags(end, [sides[index][value] for value in passed], index)
        taken, skipped = sides
        common = [value for value in taken if value in skipped]
        return (
            taken | skipped | {value: SelectOp(end.condition, taken[value], skipped[value]).result for value in common}
        )


def insert_deallocations(root: Operation, *, private_function_dynamic_ownership: bool = False) -> None:
    """Ends each block of each function with a `bufferization.dealloc`.

    A function borrows its arguments, and its caller owns what it returns. With the option, a private function returns
    a flag with each buffer, instead of copying those that it does not own.
    """
    functions = [function for function in functions_in(root) if not function.is_declaration]
    with_flags: set[Operation | None] = set()
    for function in directly_called(root, functions) if private_function_dynamic_ownership else ():
        if SymbolTable.visibility_of(function.this_op) == "private":
            with_flags.add(function.this_op)
            count = sum(isinstance(type, BaseMemRefType) for type in function.result_types)
            set_signature(function, added_results=[IntegerType.get_signless(1)] * count)
    for function in functions:
        _Deallocator(function, with_flags).run()
