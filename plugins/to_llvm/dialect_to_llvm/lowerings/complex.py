"""The lowering of complex arithmetic. A number is a struct of its two parts."""

import dialect_arith as arith
import dialect_complex as complex
import dialect_llvm as llvm
import dialect_math as math
from dialect_arith.terms import Builder, Kind, Term
from dialect_complex.lowering import arithmetic
from dialect_complex.lowering.to_standard import SIMPLE_FORMULAS, Formulas
from dialect_to_llvm import emit
from dialect_to_llvm.extensions import COMPLEX
from dialect_to_llvm.lowerings.elementwise import fastmath_flags
from dialect_to_llvm.lowerings.integers import resize
from dialect_to_llvm.registry import add_lowering
from dialect_to_llvm.type_converter import converter_of, is_native_float
from dialecta.ir import ComplexType, FloatType, IntegerType, Operation, Type, Value
from dialecta.rewrite import (
    ConversionPattern,
    ConversionPatternRewriter as Rewriter,
    NoMatchError,
    PatternGroup,
    conversion,
)

PATTERNS = PatternGroup("complex-to-llvm")
add_lowering(COMPLEX, "complex", PATTERNS)

_BASIC_FORMULAS: Formulas = {
    **SIMPLE_FORMULAS,
    complex.AbsOp: arithmetic.basic_size,
    complex.DivOp: arithmetic.basic_quotient,
}
_IMPROVED_FORMULAS: Formulas = {**SIMPLE_FORMULAS, complex.AbsOp: arithmetic.size, complex.DivOp: arithmetic.quotient}
_COUNTERPARTS: dict[Kind, Kind] = {
    arith.AddFOp: llvm.FAddOp,
    arith.AndIOp: llvm.AndOp,
    arith.CmpFOp: lambda predicate, *sides, **flags: llvm.FCmpOp(llvm.FCmpPredicate(predicate), *sides, **flags),
    arith.DivFOp: llvm.FDivOp,
    arith.MaximumFOp: llvm.MaximumOp,
    arith.MinimumFOp: llvm.MinimumOp,
    arith.MulFOp: llvm.FMulOp,
    arith.NegFOp: llvm.FNegOp,
    arith.OrIOp: llvm.OrOp,
    arith.SelectOp: llvm.SelectOp,
    arith.SubFOp: llvm.FSubOp,
    math.AbsFOp: llvm.FAbsOp,
    math.CopySignOp: llvm.CopySignOp,
    math.IsNormalOp: lambda x, **_: llvm.IsFPClass(IntegerType.get_signless(1), x, int(emit.FloatClass.NORMAL)),
    math.SqrtOp: llvm.SqrtOp,
}


class _LLVMBuilder(Builder):
    """Builds the formulas of `--convert-complex-to-standard` from llvm ops."""

    def constant(self, type: Type, number: float) -> Value:
        return emit.number(type, number)

    def build(self, kind: Kind, *arguments: object, takes_flags: bool) -> Value:
        return _COUNTERPARTS[kind](*arguments, **fastmath_flags(self.fastmath if takes_flags else None)).result


def lower_arithmetic(op: Operation, adaptor: Operation, rewriter: Rewriter) -> Value:
    if not is_native_float(element := ComplexType(op.operands[0].type).element_type):
        raise NoMatchError(f"LLVM cannot compute with '{element}'")
    formulas = _IMPROVED_FORMULAS if converter_of(rewriter).options.scale_complex else _BASIC_FORMULAS
    builder = _LLVMBuilder(getattr(op, "fastmath", None))
    parts = [Term(emit.extract(operand, part), builder) for operand in adaptor.operands for part in (0, 1)]
    result = formulas[type(op)](*parts)
    if isinstance(result, Term):
        return result.value
    return emit.aggregate(adaptor.operands[0].type, [part.value for part in result])


PATTERNS += [ConversionPattern(lower_arithmetic.__name__, kind, lower_arithmetic) for kind in _BASIC_FORMULAS]


@conversion(PATTERNS)
def lower_constant(op: complex.ConstantOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return llvm.ConstantOp(rewriter.convert_type(op.complex.type), op.value).res


@conversion(PATTERNS)
def lower_create(op: complex.CreateOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return emit.aggregate(rewriter.convert_type(op.complex.type), list(adaptor.operands))


@conversion(PATTERNS)
def lower_part(op: complex.ReOp | complex.ImOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return emit.extract(adaptor.operands[0], op.position)


@conversion(PATTERNS)
def lower_bitcast(op: complex.BitcastOp, adaptor: complex.BitcastOp, rewriter: Rewriter) -> Value:
    """The real part is the low half, as it is in the memory of a little-endian machine."""
    source, target, lowered = op.operand.type, op.result.type, rewriter.convert_type(op.result.type)
    if source is target:
        return adaptor.operand
    element = ComplexType(source if isinstance(source, ComplexType) else target).element_type
    assert isinstance(element, IntegerType | FloatType)
    half, whole = IntegerType.get_signless(element.width), IntegerType.get_signless(2 * element.width)
    shift = emit.number(whole, element.width)
    if isinstance(source, ComplexType):
        parts = [llvm.BitcastOp(half, emit.extract(adaptor.operand, part)).res for part in (0, 1)]
        low, high = (resize(part, whole, is_signed=False) for part in parts)
        return llvm.BitcastOp(lowered, llvm.OrOp(low, llvm.ShlOp(high, shift))).res
    bits = llvm.BitcastOp(whole, adaptor.operand).res
    parts = [llvm.TruncOp(half, part).res for part in (bits, llvm.LShrOp(bits, shift).res)]
    return emit.aggregate(lowered, [llvm.BitcastOp(rewriter.convert_type(element), part).res for part in parts])
