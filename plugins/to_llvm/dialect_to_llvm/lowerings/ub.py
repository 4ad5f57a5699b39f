"""The lowering of the ub dialect."""

import dialect_llvm as llvm
from dialect_to_llvm.extensions import UB
from dialect_to_llvm.registry import add_lowering
from dialect_ub import PoisonOp, UnreachableOp
from dialecta.ir import Operation, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, PatternGroup, conversion

PATTERNS = PatternGroup("ub-to-llvm")
add_lowering(UB, "ub", PATTERNS)


@conversion(PATTERNS)
def lower_poison(op: PoisonOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return llvm.PoisonOp(rewriter.convert_type(op.result.type)).res


@conversion(PATTERNS)
def lower_unreachable(op: UnreachableOp, adaptor: Operation, rewriter: Rewriter) -> Operation:
    return llvm.UnreachableOp()
