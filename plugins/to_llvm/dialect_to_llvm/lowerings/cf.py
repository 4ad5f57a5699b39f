"""The lowering of the cf dialect."""

import dialect_llvm as llvm
from dialect_cf import AssertOp, BranchOp, CondBranchOp, SwitchOp
from dialect_to_llvm.blocks import split_before
from dialect_to_llvm.extensions import CF
from dialect_to_llvm.library import c_string, call_library
from dialect_to_llvm.registry import add_lowering
from dialecta.ir import InsertionPoint, Operation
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


@conversion(PATTERNS)
def lower_assert(op: AssertOp, adaptor: AssertOp, rewriter: Rewriter) -> bool:
    head, tail = split_before(op)
    failure = tail.region.blocks.append()
    with InsertionPoint(head):
        llvm.CondBrOp(rewriter.converted(op.arg)[0], [], [], tail, failure)
    with InsertionPoint(failure):
        call_library(op, "puts", None, c_string(op, "assert_msg", op.msg.value_bytes))
        call_library(op, "abort", None)
        llvm.UnreachableOp()
    op.erase()
    return True
