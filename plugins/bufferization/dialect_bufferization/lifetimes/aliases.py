"""Which buffers may be the same allocation: the analysis that the passes on lifetimes share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from dialect_bufferization.buffer_ops import DeallocOp
from dialect_shaping import ShapedDimOpInterface, ViewLikeOpInterface
from dialecta.dialects import ext
from dialecta.dialects.ext import EffectKind
from dialecta.ir import BaseMemRefType, Block, Operation, Value
from dialecta.rewrite import effects_of

MANUAL = "bufferization.manual_deallocation"
"""On an op that allocates or frees: the program looks after that buffer itself."""

_Node = TypeVar("_Node")


def buffers(values: Iterable[Value]) -> list[Value]:
    """The memrefs among the values."""
    return [value for value in values if isinstance(value.type, BaseMemRefType)]


def blocks_in(root: Operation) -> list[Block]:
    """Every block inside `root`. Each comes before the blocks inside it."""
    blocks = [block for region in root.regions for block in region]
    for block in blocks:
        blocks += [inner for op in block if op.regions for region in op.regions for inner in region]
    return blocks


def functions_in(root: Operation) -> list[ext.FunctionOpInterface]:
    """The functions that are `root`, or in the symbol tables that it is or holds."""
    ops = [root.opview]
    for op in ops:
        if ext.FunctionOpInterface.of(op) is None:
            ops += [inner for region in op.regions for block in region for inner in block]
    return [function for op in ops if (function := ext.FunctionOpInterface.of(op)) is not None]


def closure(starts: Iterable[_Node], neighbours: Callable[[_Node], Iterable[_Node] | None]) -> dict[_Node, None]:
    """The starts, and all that can be reached from them, as an ordered set."""
    found = dict.fromkeys(starts)
    pending = list(found)
    while pending:
        for node in neighbours(pending.pop()) or ():
            if node not in found:
                found[node] = None
                pending.append(node)
    return found


def latest_uses(positions: Mapping[Value, int], sources: Mapping[Value, Sequence[Value]]) -> dict[Value, int]:
    """For each value, the greatest position of itself and of the values that it is a source of, however indirectly."""
    latest: dict[Value, int] = {}
    for start in sorted(positions, key=positions.__getitem__, reverse=True):
        pending = [start]
        while pending:
            value = pending.pop()
            if value not in latest:
                latest[value] = positions[start]
                pending += sources.get(value, ())
    return latest


def entry_edges(op: Operation) -> Iterator[tuple[Sequence[Value], Sequence[Value]]]:
    """What an op passes on entering its regions, each time with the values that receive it."""
    if (branch := ext.RegionBranchOpInterface.of(op)) is not None:
        for successor in branch.successor_regions(None):
            yield branch.entry_operands(successor), successor.inputs


def exit_edges(end: Operation) -> Iterator[tuple[Sequence[Value], Sequence[Value]]]:
    """The same for a terminator. A function's return has none."""
    if (jump := ext.BranchOpInterface.of(end)) is not None:
        for index, target in enumerate(end.successors):
            yield jump.successor_operands(index), target.arguments[jump.produced_operand_count(index) :]
    elif (branch := ext.RegionBranchOpInterface.of(end.block.owner)) is not None:
        for successor in branch.successor_regions(end.block.region):
            if (passed := ext.operands_leaving(end, successor)) is not None:
                yield passed, successor.inputs


class BufferAliases:
    """How buffers flow through the views, branches and regions inside an op, and what becomes of them."""

    def __init__(self, root: Operation) -> None:
        self.blocks = blocks_in(root)
        self.sources: dict[Value, list[Value]] = {}
        """What a buffer may be a copy of, in one step. It is then the same allocation."""
        self.opaque: set[Value] = set()
        """Results that may be their `sources`, or any other buffer."""
        self.heap: dict[Value, Operation] = {}
        self.stack: dict[Value, Operation] = {}
        self.calls: list[ext.CallOpInterface] = []
        """Those that take or give a buffer."""
        self.freed: dict[Value, list[Operation]] = defaultdict(list)
        self.stored: list[Value] = []
        """Buffers that are put in memory, as the element of another."""
        self.exposed: list[Value] = []
        """Buffers that may be accessed without being an operand: their address is taken, or an unknown op sees them."""
        self.leaving: dict[Operation, list[Value]] = {}
        """The buffers that a terminator passes out of sight, as a return does."""
        self._viewed: dict[Value, Value] = {}
        for block in self.blocks:
            for op in block:
                operands, results = buffers(op.operands), buffers(op.results)
                if operands or results:
                    self._add(op, operands, results)

    def _connect(self, edges: Iterable[tuple[Sequence[Value], Sequence[Value]]]) -> list[Value]:
        """Gives the buffers that are passed. Whatever else the two sides hold need not agree."""
        connected = []
        for passed, received in edges:
            for source, target in zip(buffers(passed), buffers(received), strict=False):
                self.sources.setdefault(target, []).append(source)
                connected.append(source)
        return connected

    def _add(self, op: Operation, operands: list[Value], results: list[Value]) -> None:
        if op.is_terminator:
            connected = set(self._connect(exit_edges(op)))
            if not connected.issuperset(operands):
                self.leaving[op] = [value for value in operands if value not in connected]
        elif op.regions:
            self._connect(entry_edges(op))
            if ext.RegionBranchOpInterface.of(op) is None:
                self._add_opaque(operands, results)
        elif results and (view := ViewLikeOpInterface.of(op)) is not None:
            self._viewed[results[0]] = view.view_source
            self.sources[results[0]] = [view.view_source]
        elif (call := ext.CallOpInterface.of(op)) is not None:
            self.calls.append(call)
            self._add_opaque(operands, results)
        elif isinstance(op, DeallocOp):
            for value in op.memrefs:
                self.freed[value].append(op)
        else:
            self._add_by_effects(op, operands, results)

    def _add_opaque(self, operands: list[Value], results: list[Value]) -> None:
        self.opaque.update(results)
        self.sources.update(dict.fromkeys(results, operands))

    def _add_by_effects(self, op: Operation, operands: list[Value], results: list[Value]) -> None:
        effects = effects_of(op)
        if effects == [] and operands and results:  # it has only its operands to choose from
            self.sources.update(dict.fromkeys(results, operands))
            return
        if not effects and ShapedDimOpInterface.of(op) is None:
            self.exposed += operands
        if len(operands) > 1:
            elements = [BaseMemRefType(value.type).element_type for value in operands]
            self.stored += [value for value in operands if value.type in elements]
        for kind, value, resource in effects or ():
            if kind is EffectKind.ALLOCATE and value in results:
                (self.stack if resource == ext.AutomaticAllocationScope.RESOURCE else self.heap)[value] = op
                results.remove(value)
            elif kind is EffectKind.FREE and value is not None:
                self.freed[value].append(op)
        if results:
            self._add_opaque(operands, results)

    def viewed(self, value: Value) -> Value:
        """What is left after looking through every view. Unlike `viewed_buffer`, it walks a chain only once."""
        if value not in self._viewed:
            return value
        chain: dict[Value, None] = {}
        while value in self._viewed and value not in chain:
            chain[value] = None
            value = self._viewed[value]
        self._viewed.update(dict.fromkeys(chain, value))
        return value

    def upstream(self, values: Iterable[Value]) -> dict[Value, None]:
        """The values, and the buffers that may flow into them."""
        return closure(values, self.sources.get)

    def downstream(self, values: Iterable[Value]) -> dict[Value, None]:
        """The values, and the buffers that they may flow into."""
        targets = defaultdict(list)
        for target, sources in self.sources.items():
            for source in sources:
                targets[source].append(target)
        return closure(values, targets.get)
