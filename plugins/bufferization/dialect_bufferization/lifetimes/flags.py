"""Ownership flags: an `i1` that travels beside a buffer, and says whether its holder must free it."""

from collections.abc import Container, Sequence

import dialect_memref as memref
import dialect_scf as scf
from dialect_arith import ConstantOp
from dialect_bufferization.buffer_ops import CloneOp
from dialect_bufferization.lifetimes.aliases import buffers, entry_edges
from dialect_cf import BranchOp
from dialect_shaping import Slice
from dialecta.dialects import ext
from dialecta.ir import (
    BaseMemRefType,
    Block,
    BoolAttr,
    DenseI32ArrayAttr,
    InsertionPoint,
    IntegerType,
    MemRefType,
    Operation,
    Value,
)


def boolean(value: bool) -> Value:
    """Builds a constant."""
    return ConstantOp(None, BoolAttr.get(value)).result


def base_buffer(buffer: Value) -> Value:
    """Builds the whole allocation that a buffer views, which is what may be freed."""
    type = BaseMemRefType(buffer.type)
    if not isinstance(type, MemRefType):
        return memref.ReinterpretCastOp(memref.view_type(type, []), buffer, **Slice([0], [], []).fields()).result
    return buffer if memref.strided_layout(type) is None else memref.ExtractStridedMetadataOp(buffer).base_buffer


def free_if(condition: Value, buffer: Value) -> None:
    """Builds a conditional deallocation."""
    with InsertionPoint(scf.IfOp(condition).then_block):
        memref.DeallocOp(buffer)
        scf.YieldOp([])


def clone_unless(is_owned: Value, buffer: Value) -> Value:
    """Builds a buffer that is owned for certain: this one, or else a copy."""
    choice = scf.IfOp(is_owned, [buffer.type], has_else=True)
    scf.YieldOp([buffer], ip=InsertionPoint(choice.then_block))
    with InsertionPoint(choice.elseRegion.entry):
        scf.YieldOp([CloneOp(buffer.type, buffer).output])
    return choice.results[0]


def with_flag_results(op: Operation, operands: Sequence[Value] = ()) -> tuple[Operation, dict[Value, Value]]:
    """Replaces an op by one with more operands, and a flag for each buffer that it gives. Returns those as well."""
    old, attributes = op.operation, dict(op.attributes.items())
    if operands and (segments := attributes.get("operandSegmentSizes")) is not None:
        *others, last = DenseI32ArrayAttr(segments).values
        attributes["operandSegmentSizes"] = DenseI32ArrayAttr.get([*others, last + len(operands)])
    count = len(old.results)
    types = [*old.results.types, *[IntegerType.get_signless(1)] * len(buffers(old.results))]
    with InsertionPoint(op), old.location:
        new = Operation.create(old.name, types, [*old.operands, *operands], attributes, None, len(old.regions))
    for source, target in zip(old.regions, new.regions, strict=True):
        source.move_blocks_to(target)
    old.replace_with(new.results[:count])
    return new.opview, dict(zip(buffers(new.results), new.results[count:], strict=True))


def passed_buffers(end: Operation) -> list[Value]:
    """The buffers that a terminator passes on. One with several successors must pass the same to all."""
    if (jump := ext.BranchOpInterface.of(end)) is not None:
        return buffers(jump.successor_operands(0)) if end.successors else []
    branch, leaving = ext.RegionBranchOpInterface.of(end.block.owner), ext.RegionBranchTerminatorOpInterface.of(end)
    if branch is not None and leaving is not None:
        return buffers(leaving.passed_operands(branch.successor_regions(end.block.region)[0]))
    return buffers(end.operands)


def pass_flags(end: Operation, flags: Sequence[Value], successor: int = 0) -> None:
    """Adds to what a terminator passes on."""
    if flags and (jump := ext.BranchOpInterface.of(end)) is not None:
        jump.set_successor_operands(successor, [*jump.successor_operands(successor), *flags])
    elif flags:
        end.set_operands([*end.operands, *flags])


class FlagSlots:
    """Makes room for the flags of the buffers that blocks and ops with regions receive.

    Ops pass false into their regions. The IR is valid again once each terminator has been given `pass_flags`.
    """

    def __init__(self) -> None:
        self.of: dict[Value, Value] = {}
        self.carriers: set[Operation] = set()
        """The ops with regions that take and give flags."""
        self.edge_blocks: set[Block] = set()

    def add_to_block(self, block: Block) -> None:
        for argument in buffers(block.arguments):
            self.of[argument] = block.add_argument(IntegerType.get_signless(1), argument.location)

    def add_to_op(self, op: Operation, wanted: Container[Value] | None = None) -> None:
        """Does nothing unless the op's control flow carries a buffer, and one that is `wanted`."""
        branch = ext.RegionBranchOpInterface.of(op)
        if branch is None:
            return
        successors = [each for source in (None, *op.regions) for each in branch.successor_regions(source)]
        carried = buffers([value for successor in successors for value in successor.inputs])
        if not any(wanted is None or value in wanted for value in carried):
            return
        with InsertionPoint(op), op.operation.location:
            unowned = [boolean(False) for _ in entry_buffers(op)]
        op, flags = with_flag_results(op, unowned)
        self.of.update(flags)
        self.carriers.add(op)
        for region in op.regions:
            if not region.is_empty:
                self.add_to_block(region.entry)

    def split_edges(self, end: Operation) -> None:
        """Gives each edge of a branch its own block, for what must happen on that edge alone."""
        jump = ext.BranchOpInterface.of(end)
        if jump is None or any(jump.produced_operand_count(index) for index in range(len(end.successors))):
            raise end.error("must pass only operands to its successors, by the BranchOpInterface")
        for index, target in reversed(list(enumerate(end.successors))):
            block = end.block.create_after()
            BranchOp(list(jump.successor_operands(index)), target, loc=end.location, ip=InsertionPoint(block))
            jump.set_successor_operands(index, [])
            end.successors[index] = block
            self.edge_blocks.add(block)


def entry_buffers(op: Operation) -> list[Value]:
    """The buffers that an op passes into its regions."""
    return max([buffers(passed) for passed, _ in entry_edges(op)], key=len, default=[])
