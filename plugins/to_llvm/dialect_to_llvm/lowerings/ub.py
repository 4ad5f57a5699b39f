"""The lowering of the ub dialect."""

from dialect_to_llvm import emit
from dialect_ub import PoisonOp, UnreachableOp
from dialecta.ir import Operation, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, PatternGroup, conversion

PATTERNS = PatternGroup()


@conversion(PATTERNS)
def lower_poison(op: PoisonOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return emit.poison(rewriter.convert_type(op.result.type))


@conversion(PATTERNS)
def lower_unreachable(op: UnreachableOp, adaptor: Operation, rewriter: Rewriter) -> Operation:
    return emit.operation("unreachable")
