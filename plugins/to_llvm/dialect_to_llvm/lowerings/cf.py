"""The lowering of the cf dialect."""

import bisect

import dialect_llvm as llvm
from dialect_cf import AssertOp, BranchOp, CondBranchOp, SwitchOp
from dialect_to_llvm.blocks import split_before
from dialect_to_llvm.extensions import CF
from dialect_to_llvm.library import at_start_of, call_library, symbol_table_around
from dialect_to_llvm.registry import add_lowering
from dialect_to_llvm.type_converter import converter_of
from dialecta.ir import DenseElementsAttr, InsertionPoint, IntegerType, Operation, RankedTensorType, SymbolTable, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, PatternGroup, conversion

PATTERNS = PatternGroup("cf-to-llvm")
add_lowering(CF, "cf", PATTERNS)

_BRANCHES: dict[type, type[Operation]] = {BranchOp: llvm.BrOp, CondBranchOp: llvm.CondBrOp, SwitchOp: llvm.SwitchOp}


@conversion(PATTERNS)
def lower_branch(op: BranchOp | CondBranchOp | SwitchOp, adaptor: Operation, rewriter: Rewriter) -> Operation:
    """The two dialects lay out the operands and attributes of their branches alike."""
    for successor in op.successors:
        rewriter.convert_block_types(successor)
    name, attributes = _BRANCHES[type(op)].OPERATION_NAME, dict(op.attributes.items())
    return Operation.create(name, [], adaptor.operands, attributes, op.successors)


def _unused_name(table: Operation, stem: str) -> str:
    """`stem`, or `stem_N`. Searching by halves keeps a module with many assertions from taking quadratic time."""

    def is_free(number: int) -> bool:
        return SymbolTable.lookup(table, f"{stem}_{number}") is None

    if SymbolTable.lookup(table, stem) is None:
        return stem
    limit = 1
    while not is_free(limit):
        limit *= 2
    return f"{stem}_{bisect.bisect_left(range(limit), True, key=is_free)}"


def _message(op: AssertOp, rewriter: Rewriter) -> Value:
    """The address of the message, as a C string in a new global."""
    table, text, byte = symbol_table_around(op), op.msg.value_bytes + b"\0", IntegerType.get_signless(8)
    name = _unused_name(table, "assert_msg")
    data = DenseElementsAttr.from_words(RankedTensorType.get([len(text)], byte), list(text))
    with at_start_of(table):
        llvm.GlobalOp(llvm.ArrayType.get(byte, len(text)), name, llvm.Linkage.Private, constant=True, value=data)
    return llvm.AddressOfOp(converter_of(rewriter).pointer_type(), name).res


@conversion(PATTERNS)
def lower_assert(op: AssertOp, adaptor: AssertOp, rewriter: Rewriter) -> bool:
    head, tail = split_before(op)
    failure = tail.region.blocks.append()
    with InsertionPoint(head):
        llvm.CondBrOp(rewriter.converted(op.arg)[0], [], [], tail, failure)
    with InsertionPoint(failure):
        call_library(op, "puts", None, _message(op, rewriter))
        call_library(op, "abort", None)
        llvm.UnreachableOp()
    op.erase()
    return True
