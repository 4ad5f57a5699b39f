"""The lowering of the arith dialect."""

import dialect_arith as arith
from dialect_to_llvm import emit
from dialect_to_llvm.lowerings import integers, rounding
from dialect_to_llvm.lowerings.elementwise import counterparts, elementwise, flags_of, one_to_one, require_native_floats
from dialect_to_llvm.type_converter import converter_of, is_native_float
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

PATTERNS = PatternGroup()

_COUNTERPARTS: dict[type[Operation], str] = {
    arith.AddFOp: "fadd",
    arith.AddIOp: "add",
    arith.AndIOp: "and",
    arith.DivFOp: "fdiv",
    arith.DivSIOp: "sdiv",
    arith.DivUIOp: "udiv",
    arith.ExtSIOp: "sext",
    arith.ExtUIOp: "zext",
    arith.FPToSIOp: "fptosi",
    arith.FPToUIOp: "fptoui",
    arith.MaximumFOp: "intr.maximum",
    arith.MaxNumFOp: "intr.maxnum",
    arith.MaxSIOp: "intr.smax",
    arith.MaxUIOp: "intr.umax",
    arith.MinimumFOp: "intr.minimum",
    arith.MinNumFOp: "intr.minnum",
    arith.MinSIOp: "intr.smin",
    arith.MinUIOp: "intr.umin",
    arith.MulFOp: "fmul",
    arith.MulIOp: "mul",
    arith.NegFOp: "fneg",
    arith.OrIOp: "or",
    arith.RemFOp: "frem",
    arith.RemSIOp: "srem",
    arith.RemUIOp: "urem",
    arith.ShLIOp: "shl",
    arith.ShRSIOp: "ashr",
    arith.ShRUIOp: "lshr",
    arith.SIToFPOp: "sitofp",
    arith.SubFOp: "fsub",
    arith.SubIOp: "sub",
    arith.TruncIOp: "trunc",
    arith.UIToFPOp: "uitofp",
    arith.XOrIOp: "xor",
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
    return emit.value("mlir.constant", type, **{**op.discardable_attributes, "value": value})


@conversion(PATTERNS)
def lower_select(op: arith.SelectOp, adaptor: arith.SelectOp, rewriter: Rewriter) -> Value | list[Value]:
    if isinstance(op.condition.type, VectorType):
        return one_to_one("select", op, adaptor, rewriter)
    return emit.select(adaptor.condition, adaptor.true_value, adaptor.false_value)


@conversion(PATTERNS)
def lower_comparison(op: arith.CmpIOp | arith.CmpFOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    require_native_floats(op)
    name = "icmp" if isinstance(op, arith.CmpIOp) else "fcmp"
    attributes = {"predicate": op.attributes["predicate"], **flags_of(op)}  # the dialects number them alike
    return elementwise(op, adaptor, rewriter, lambda type, *operands: emit.value(name, type, *operands, **attributes))


@conversion(PATTERNS)
def lower_float_resize(op: arith.ExtFOp | arith.TruncFOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    require_native_floats(op)
    if isinstance(op, arith.TruncFOp) and op.roundingmode is not None:
        mode = arith.RoundingMode(IntegerAttr(op.attributes["roundingmode"]).value)
        return elementwise(op, adaptor, rewriter, lambda type, operand: rounding.truncate(type, operand, mode))
    name = "fpext" if isinstance(op, arith.ExtFOp) else "fptrunc"
    return elementwise(op, adaptor, rewriter, lambda type, operand: emit.value(name, type, operand))


@conversion(PATTERNS)
def lower_bitcast(op: arith.BitcastOp, adaptor: arith.BitcastOp, rewriter: Rewriter) -> Value | list[Value]:
    if isinstance(op.out.type, BaseMemRefType):
        return adaptor.in_
    return one_to_one("bitcast", op, adaptor, rewriter)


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
        pair = emit.value("intr.uadd.with.overflow", emit.struct_type(parts), lhs, rhs)
        return [emit.extract(pair, part, position) for position, part in enumerate(parts)]

    return elementwise(op, adaptor, rewriter, build)


@conversion(PATTERNS)
def lower_extended_product(
    op: arith.MulSIExtendedOp | arith.MulUIExtendedOp, adaptor: Operation, rewriter: Rewriter
) -> list[Value]:
    def build(type: Type, lhs: Value, rhs: Value) -> list[Value]:
        width, is_signed = integers.width_of(type), isinstance(op, arith.MulSIExtendedOp)
        wide = with_element_type(type, IntegerType.get_signless(2 * width))
        product = emit.binary("mul", *[integers.resize(side, wide, is_signed=is_signed) for side in (lhs, rhs)])
        low = emit.value("trunc", type, product)
        return [low, emit.value("trunc", type, emit.binary("lshr", product, emit.number(wide, width)))]

    return elementwise(op, adaptor, rewriter, build)
