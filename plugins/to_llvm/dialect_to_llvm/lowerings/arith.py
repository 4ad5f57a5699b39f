"""The lowering of the arith dialect."""

import dialect_arith as arith
import dialect_llvm as llvm
from dialect_to_llvm import emit
from dialect_to_llvm.extensions import ARITH
from dialect_to_llvm.lowerings import integers, rounding
from dialect_to_llvm.lowerings.elementwise import counterparts, elementwise, one_to_one, require_native_floats
from dialect_to_llvm.registry import add_lowering
from dialect_to_llvm.type_converter import converter_of, is_native_float
from dialecta.dialects import ext
from dialecta.ir import (
    BaseMemRefType,
    DenseElementsAttr,
    FloatAttr,
    IntegerAttr,
    IntegerType,
    Operation,
    Type,
    Value,
    VectorType,
    element_type_or_self,
    with_element_type,
)
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, NoMatchError, PatternGroup, conversion

PATTERNS = PatternGroup("arith-to-llvm")
add_lowering(ARITH, "arith", PATTERNS)

_COUNTERPARTS: dict[type[Operation], type[ext.Operation]] = {
    arith.AddFOp: llvm.FAddOp,
    arith.AddIOp: llvm.AddOp,
    arith.AndIOp: llvm.AndOp,
    arith.DivFOp: llvm.FDivOp,
    arith.DivSIOp: llvm.SDivOp,
    arith.DivUIOp: llvm.UDivOp,
    arith.ExtSIOp: llvm.SExtOp,
    arith.ExtUIOp: llvm.ZExtOp,
    arith.FPToSIOp: llvm.FPToSIOp,
    arith.FPToUIOp: llvm.FPToUIOp,
    arith.MaximumFOp: llvm.MaximumOp,
    arith.MaxNumFOp: llvm.MaxNumOp,
    arith.MaxSIOp: llvm.SMaxOp,
    arith.MaxUIOp: llvm.UMaxOp,
    arith.MinimumFOp: llvm.MinimumOp,
    arith.MinNumFOp: llvm.MinNumOp,
    arith.MinSIOp: llvm.SMinOp,
    arith.MinUIOp: llvm.UMinOp,
    arith.MulFOp: llvm.FMulOp,
    arith.MulIOp: llvm.MulOp,
    arith.NegFOp: llvm.FNegOp,
    arith.OrIOp: llvm.OrOp,
    arith.RemFOp: llvm.FRemOp,
    arith.RemSIOp: llvm.SRemOp,
    arith.RemUIOp: llvm.URemOp,
    arith.ShLIOp: llvm.ShlOp,
    arith.ShRSIOp: llvm.AShrOp,
    arith.ShRUIOp: llvm.LShrOp,
    arith.SIToFPOp: llvm.SIToFPOp,
    arith.SubFOp: llvm.FSubOp,
    arith.SubIOp: llvm.SubOp,
    arith.TruncIOp: llvm.TruncOp,
    arith.UIToFPOp: llvm.UIToFPOp,
    arith.XOrIOp: llvm.XOrOp,
}
_ROUNDED_DIVISIONS = {
    arith.CeilDivSIOp: integers.ceil_divide_signed,
    arith.CeilDivUIOp: integers.ceil_divide_unsigned,
    arith.FloorDivSIOp: integers.floor_divide_signed,
}

PATTERNS += counterparts(_COUNTERPARTS)


@conversion(PATTERNS)
def lower_constant(op: arith.ConstantOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    type, value = converter_of(rewriter).lowered(op.result.type), op.value
    if isinstance(value, FloatAttr) and not is_native_float(value.type):
        value = IntegerAttr.get(type, value.bits)
    elif isinstance(value, DenseElementsAttr) and value.type.rank == 0:
        value = value.reshape(VectorType.get([1], value.type.element_type))
    return emit.with_attributes(llvm.ConstantOp(type, value), op.discardable_attributes).res


@conversion(PATTERNS)
def lower_select(op: arith.SelectOp, adaptor: arith.SelectOp, rewriter: Rewriter) -> Value | list[Value]:
    if isinstance(op.condition.type, VectorType):
        return one_to_one(llvm.SelectOp, op, adaptor, rewriter)
    return llvm.SelectOp(adaptor.condition, adaptor.true_value, adaptor.false_value).res


@conversion(PATTERNS)
def lower_comparison(op: arith.CmpIOp | arith.CmpFOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    require_native_floats(op)
    kind = llvm.ICmpOp if isinstance(op, arith.CmpIOp) else llvm.FCmpOp
    return one_to_one(kind, op, adaptor, rewriter, predicate=op.attributes["predicate"])  # they are numbered alike


@conversion(PATTERNS)
def lower_float_resize(op: arith.ExtFOp | arith.TruncFOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    require_native_floats(op)
    if isinstance(op, arith.TruncFOp) and op.roundingmode is not None:
        mode = arith.RoundingMode(IntegerAttr(op.attributes["roundingmode"]).value)
        return elementwise(op, adaptor, rewriter, lambda type, operand: rounding.truncate(type, operand, mode))
    return elementwise(op, adaptor, rewriter, llvm.FPExtOp if isinstance(op, arith.ExtFOp) else llvm.FPTruncOp)


@conversion(PATTERNS)
def lower_bitcast(op: arith.BitcastOp, adaptor: arith.BitcastOp, rewriter: Rewriter) -> Value | list[Value]:
    if isinstance(op.out.type, BaseMemRefType):
        return adaptor.in_
    return one_to_one(llvm.BitcastOp, op, adaptor, rewriter)


@conversion(PATTERNS)
def lower_index_cast(
    op: arith.IndexCastOp | arith.IndexCastUIOp, adaptor: Operation, rewriter: Rewriter
) -> list[Value]:
    if isinstance(op.out.type, BaseMemRefType):
        before, after = (converter_of(rewriter).lowered(element_type_or_self(side.type)) for side in (op.in_, op.out))
        if before is not after:
            raise NoMatchError("it would have to resize the elements of a buffer")
        return list(adaptor.operands)
    is_signed = isinstance(op, arith.IndexCastOp)
    return elementwise(op, adaptor, rewriter, lambda type, value: integers.resize(value, type, is_signed=is_signed))


@conversion(PATTERNS)
def lower_rounded_division(
    op: arith.CeilDivSIOp | arith.CeilDivUIOp | arith.FloorDivSIOp, adaptor: Operation, rewriter: Rewriter
) -> list[Value]:
    return elementwise(op, adaptor, rewriter, _ROUNDED_DIVISIONS[type(op)])


@conversion(PATTERNS)
def lower_extended_addition(op: arith.AddUIExtendedOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    def build(type: Type, lhs: Value, rhs: Value) -> list[Value]:
        parts = [type, with_element_type(type, IntegerType.get_signless(1))]
        pair = llvm.UAddWithOverflowOp(llvm.StructType.get_literal(parts), lhs, rhs).res
        return [emit.extract(pair, position) for position in (0, 1)]

    return elementwise(op, adaptor, rewriter, build)


@conversion(PATTERNS)
def lower_extended_product(
    op: arith.MulSIExtendedOp | arith.MulUIExtendedOp, adaptor: Operation, rewriter: Rewriter
) -> list[Value]:
    def build(type: Type, lhs: Value, rhs: Value) -> list[Value]:
        width, is_signed = integers.width_of(type), isinstance(op, arith.MulSIExtendedOp)
        wide = with_element_type(type, IntegerType.get_signless(2 * width))
        x, y = (integers.resize(side, wide, is_signed=is_signed) for side in (lhs, rhs))
        product = llvm.MulOp(x, y).res
        low = llvm.TruncOp(type, product).res
        return [low, llvm.TruncOp(type, llvm.LShrOp(product, emit.number(wide, width))).res]

    return elementwise(op, adaptor, rewriter, build)
