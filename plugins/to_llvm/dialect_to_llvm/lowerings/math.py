"""The lowering of the math ops that need no library."""

import dialect_llvm as llvm
import dialect_math as math
from dialect_arith import FastMathFlags
from dialect_llvm import FCmpPredicate as FCmp, ICmpPredicate as ICmp
from dialect_to_llvm import emit
from dialect_to_llvm.blocks import require_room_for_blocks, split_before
from dialect_to_llvm.emit import FloatClass
from dialect_to_llvm.extensions import MATH
from dialect_to_llvm.lowerings.elementwise import (
    counterparts,
    elementwise,
    flags_of,
    has_flags,
    one_to_one,
    require_native_floats,
)
from dialect_to_llvm.lowerings.integers import resize
from dialect_to_llvm.registry import add_lowering
from dialect_to_llvm.type_converter import converter_of
from dialecta.dialects import ext
from dialecta.ir import BoolAttr, InsertionPoint, IntegerType, Operation, Type, Value, VectorType
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, PatternGroup, conversion

PATTERNS = PatternGroup("math-to-llvm")
add_lowering(MATH, "math", PATTERNS)

PATTERNS += counterparts(
    {
        math.AbsFOp: llvm.FAbsOp,
        math.AcosOp: llvm.ACosOp,
        math.AsinOp: llvm.ASinOp,
        math.Atan2Op: llvm.ATan2Op,
        math.AtanOp: llvm.ATanOp,
        math.CeilOp: llvm.FCeilOp,
        math.CopySignOp: llvm.CopySignOp,
        math.CoshOp: llvm.CoshOp,
        math.CosOp: llvm.CosOp,
        math.CtPopOp: llvm.CtPopOp,
        math.Exp2Op: llvm.Exp2Op,
        math.ExpOp: llvm.ExpOp,
        math.FloorOp: llvm.FFloorOp,
        math.FmaOp: llvm.FMAOp,
        math.Log10Op: llvm.Log10Op,
        math.Log2Op: llvm.Log2Op,
        math.LogOp: llvm.LogOp,
        math.PowFOp: llvm.PowOp,
        math.RoundEvenOp: llvm.RoundEvenOp,
        math.RoundOp: llvm.RoundOp,
        math.SinhOp: llvm.SinhOp,
        math.SinOp: llvm.SinOp,
        math.SqrtOp: llvm.SqrtOp,
        math.TanhOp: llvm.TanhOp,
        math.TanOp: llvm.TanOp,
        math.TruncOp: llvm.FTruncOp,
    }
)
# The intrinsic, and its flag that would make one input poison.
_TOTAL_INTRINSICS: dict[type, tuple[type[ext.Operation], str]] = {
    math.AbsIOp: (llvm.AbsOp, "is_int_min_poison"),
    math.CountLeadingZerosOp: (llvm.CountLeadingZerosOp, "is_zero_poison"),
    math.CountTrailingZerosOp: (llvm.CountTrailingZerosOp, "is_zero_poison"),
}
_CLASSES = {
    math.IsNaNOp: FloatClass.NAN,
    math.IsInfOp: FloatClass.INFINITE,
    math.IsNormalOp: FloatClass.NORMAL,
    math.IsFiniteOp: FloatClass.FINITE,
}


@conversion(PATTERNS)
def lower_integer_function(
    op: math.AbsIOp | math.CountLeadingZerosOp | math.CountTrailingZerosOp, adaptor: Operation, rewriter: Rewriter
) -> list[Value]:
    kind, flag = _TOTAL_INTRINSICS[type(op)]
    return one_to_one(kind, op, adaptor, rewriter, **{flag: BoolAttr.get(False)})


@conversion(PATTERNS)
def lower_classification(
    op: math.IsNaNOp | math.IsInfOp | math.IsNormalOp | math.IsFiniteOp, adaptor: Operation, rewriter: Rewriter
) -> list[Value]:
    require_native_floats(op)
    classes = _CLASSES[type(op)]
    return elementwise(op, adaptor, rewriter, lambda _, x: emit.is_in_class(x, classes))


def _accurate_log1p(type: Type, x: Value) -> Value:
    """log(u) * x / (u - 1) for u = 1 + x, where the quotient cancels the rounding of u."""
    one = emit.number(type, 1)
    u = llvm.FAddOp(one, x).res
    rounded = llvm.FSubOp(u, one).res
    scaled = llvm.FMulOp(llvm.LogOp(u), llvm.FDivOp(x, rounded)).res
    is_large = llvm.FCmpOp(FCmp.oeq, u, emit.number(type, float("inf"))).res
    return llvm.SelectOp(llvm.OrOp(emit.is_in_class(rounded, FloatClass.ZERO), is_large), x, scaled).res


def _accurate_expm1(type: Type, x: Value) -> Value:
    """(u - 1) * x / log(u) for u = exp(x), where the quotient cancels the rounding of u. Far from 0 it is u - 1."""
    one, u = emit.number(type, 1), llvm.ExpOp(x).res
    rounded = llvm.FSubOp(u, one).res
    scaled = llvm.FMulOp(rounded, llvm.FDivOp(x, llvm.LogOp(u))).res
    is_small = llvm.FCmpOp(FCmp.olt, llvm.FAbsOp(x), one).res
    return llvm.SelectOp(emit.is_in_class(rounded, FloatClass.ZERO), x, llvm.SelectOp(is_small, scaled, rounded)).res


@conversion(PATTERNS)
def lower_composite(
    op: math.ExpM1Op | math.Log1pOp | math.RsqrtOp | math.SincosOp | math.ClampFOp,
    adaptor: Operation,
    rewriter: Rewriter,
) -> list[Value] | None:
    require_native_floats(op)
    if isinstance(op, math.Log1pOp) and not converter_of(rewriter).options.approximate_log1p:
        return None
    if isinstance(op, math.ExpM1Op | math.Log1pOp) and not has_flags(op, FastMathFlags.afn):
        return elementwise(op, adaptor, rewriter, _accurate_log1p if isinstance(op, math.Log1pOp) else _accurate_expm1)
    flags = flags_of(op)

    def build(type: Type, x: Value, *bounds: Value) -> Operation | list[Value]:
        if isinstance(op, math.SincosOp):
            return [llvm.SinOp(x, **flags).res, llvm.CosOp(x, **flags).res]
        if isinstance(op, math.ClampFOp):
            return llvm.MaximumOp(llvm.MinimumOp(x, bounds[1], **flags), bounds[0], **flags)
        one = emit.number(type, 1)
        if isinstance(op, math.ExpM1Op):
            return llvm.FSubOp(llvm.ExpOp(x, **flags), one, **flags)
        if isinstance(op, math.Log1pOp):
            return llvm.LogOp(llvm.FAddOp(one, x, **flags), **flags)
        return llvm.FDivOp(one, llvm.SqrtOp(x, **flags), **flags)

    return elementwise(op, adaptor, rewriter, build)


@conversion(PATTERNS)
def lower_float_power(op: math.FPowIOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    """LLVM compiles `powi` only for one exponent of 32 bits. Otherwise: ±pow(|x|, n), with x's sign if n is odd."""
    require_native_floats(op)
    flags = flags_of(op)

    def build(type: Type, x: Value, n: Value) -> Value:
        if isinstance(n.type, IntegerType) and n.type.width <= 32:
            return llvm.PowIOp(type, x, resize(n, IntegerType.get_signless(32), is_signed=True), **flags).res
        size = llvm.PowOp(llvm.FAbsOp(x), llvm.SIToFPOp(type, n), **flags).res
        is_odd = llvm.ICmpOp(ICmp.ne, llvm.AndOp(n, emit.number(n.type, 1)), emit.number(n.type, 0)).res
        return llvm.SelectOp(is_odd, llvm.CopySignOp(size, x), size).res

    return elementwise(op, adaptor, rewriter, build)


@conversion(PATTERNS)
def lower_integer_power(op: math.IPowIOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    """Squares the base once for each bit of the exponent. A negative power of anything but ±1 truncates to 0."""
    require_room_for_blocks(op)

    def build(type: Type, base: Value, exponent: Value) -> Value:
        zero, one = emit.number(type, 0), emit.number(type, 1)
        is_unit = llvm.OrOp(llvm.ICmpOp(ICmp.eq, base, one), llvm.ICmpOp(ICmp.eq, base, emit.number(type, -1))).res
        start = llvm.SelectOp(is_unit, one, llvm.SelectOp(llvm.ICmpOp(ICmp.slt, exponent, zero), zero, one)).res
        head, tail = split_before(op)
        loop = tail.create_before(type, type, type)
        with InsertionPoint(head):
            llvm.BrOp([start, base, exponent], loop)
        with InsertionPoint(loop):
            product, square, bits = loop.arguments
            is_odd = llvm.ICmpOp(ICmp.ne, llvm.AndOp(bits, one), zero).res
            power = llvm.SelectOp(is_odd, llvm.MulOp(product, square), product).res
            carried = [power, llvm.MulOp(square, square).res, llvm.LShrOp(bits, one).res]
            has_more = llvm.ICmpOp(ICmp.ugt, bits, one).res
            if isinstance(type, VectorType):
                has_more = llvm.vector_reduce_or(IntegerType.get_signless(1), has_more).result
            llvm.CondBrOp(has_more, carried, [], loop, tail)
        return power

    return elementwise(op, adaptor, rewriter, build)
