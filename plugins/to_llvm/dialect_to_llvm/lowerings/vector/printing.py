"""`vector.print` of a scalar, a string or punctuation becomes calls to the functions of upstream's runner."""

import dialect_arith as arith
import dialect_llvm as llvm
from dialect_to_llvm.library import c_string, call_library
from dialect_vector import PrintOp, PrintPunctuation, PrintPunctuationAttr
from dialecta.ir import BF16Type, F16Type, F32Type, F64Type, IndexType, IntegerType, Type, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, NoMatchError, PatternGroup, conversion

PATTERNS = PatternGroup("vector-prints-to-llvm")

_PUNCTUATION = {
    PrintPunctuation.NewLine: "printNewline",
    PrintPunctuation.Comma: "printComma",
    PrintPunctuation.Open: "printOpen",
    PrintPunctuation.Close: "printClose",
}


def _printer(type: Type, number: Value) -> tuple[str, Value]:
    """The function that prints a number of that type, and its argument."""
    i64 = IntegerType.get_signless(64)
    if isinstance(type, F32Type | F64Type):
        return f"print{str(type).upper()}", number
    if isinstance(type, F16Type | BF16Type):
        return f"print{str(type).upper()}", llvm.BitcastOp(IntegerType.get_signless(16), number).res
    if not isinstance(type, IndexType | IntegerType) or IntegerType(number.type).width > 64:
        raise NoMatchError(f"there is no function that prints a '{type}'")
    is_unsigned = isinstance(type, IndexType) or type.is_unsigned
    extend = arith.ExtUIOp if is_unsigned or IntegerType(number.type).width == 1 else arith.ExtSIOp
    return "printU64" if is_unsigned else "printI64", number if number.type is i64 else extend(i64, number).result


@conversion(PATTERNS)
def lower_print(op: PrintOp, adaptor: PrintOp, rewriter: Rewriter) -> list[Value]:
    if op.stringLiteral is not None:
        text = op.stringLiteral.value_bytes
        characters = llvm.ArrayType.get(IntegerType.get_signless(8), len(text) + 1)
        start = llvm.GEPOp.into(c_string(op, "vector_print_str", text), characters, 0).res
        return call_library(op, "printString", None, start)
    if op.source is not None and adaptor.source is not None:
        name, argument = _printer(op.source.type, adaptor.source)
        call_library(op, name, None, argument)
    punctuation = _PUNCTUATION.get(PrintPunctuationAttr(op.punctuation).value)
    return [] if punctuation is None else call_library(op, punctuation, None)
