"""The lowering of the math ops that need no library."""

import dialect_math as math
from dialect_arith import FastMathFlags
from dialect_to_llvm import emit
from dialect_to_llvm.blocks import split_before
from dialect_to_llvm.emit import FloatClass
from dialect_to_llvm.lowerings.elementwise import counterparts, elementwise, flags_of, has_flags, require_native_floats
from dialect_to_llvm.lowerings.integers import resize
from dialect_to_llvm.type_converter import converter_of
from dialecta.ir import BoolAttr, InsertionPoint, IntegerType, Operation, Type, Value, VectorType
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, NoMatchError, conversion

PATTERNS = counterparts(
    {
        math.AbsFOp: "intr.fabs",
        math.AcosOp: "intr.acos",
        math.AsinOp: "intr.asin",
        math.Atan2Op: "intr.atan2",
        math.AtanOp: "intr.atan",
        math.CeilOp: "intr.ceil",
        math.CopySignOp: "intr.copysign",
        math.CoshOp: "intr.cosh",
        math.CosOp: "intr.cos",
        math.CtPopOp: "intr.ctpop",
        math.Exp2Op: "intr.exp2",
        math.ExpOp: "intr.exp",
        math.FloorOp: "intr.floor",
        math.FmaOp: "intr.fma",
        math.Log10Op: "intr.log10",
        math.Log2Op: "intr.log2",
        math.LogOp: "intr.log",
        math.PowFOp: "intr.pow",
        math.RoundEvenOp: "intr.roundeven",
        math.RoundOp: "intr.round",
        math.SinhOp: "intr.sinh",
        math.SinOp: "intr.sin",
        math.SqrtOp: "intr.sqrt",
        math.TanhOp: "intr.tanh",
        math.TanOp: "intr.tan",
        math.TruncOp: "intr.trunc",
    }
)
# The intrinsic, and its flag that would make one input poison.
_TOTAL_INTRINSICS = {
    math.AbsIOp: ("intr.abs", "is_int_min_poison"),
    math.CountLeadingZerosOp: ("intr.ctlz", "is_zero_poison"),
    math.CountTrailingZerosOp: ("intr.cttz", "is_zero_poison"),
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
    name, flag = _TOTAL_INTRINSICS[type(op)]
    return elementwise(op, adaptor, rewriter, lambda type, x: emit.value(name, type, x, **{flag: BoolAttr.get(False)}))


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
    u = emit.binary("fadd", one, x)
    rounded = emit.binary("fsub", u, one)
    scaled = emit.binary("fmul", emit.value("intr.log", type, u), emit.binary("fdiv", x, rounded))
    is_large = emit.compare_floats("oeq", u, emit.number(type, float("inf")))
    return emit.select(emit.binary("or", emit.is_in_class(rounded, FloatClass.ZERO), is_large), x, scaled)


def _accurate_expm1(type: Type, x: Value) -> Value:
    """(u - 1) * x / log(u) for u = exp(x), where the quotient cancels the rounding of u. Far from 0 it is u - 1."""
    one, u = emit.number(type, 1), emit.value("intr.exp", type, x)
    rounded = emit.binary("fsub", u, one)
    scaled = emit.binary("fmul", rounded, emit.binary("fdiv", x, emit.value("intr.log", type, u)))
    is_small = emit.compare_floats("olt", emit.value("intr.fabs", type, x), one)
    return emit.select(emit.is_in_class(rounded, FloatClass.ZERO), x, emit.select(is_small, scaled, rounded))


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

    def build(type: Type, x: Value, *bounds: Value) -> Value | list[Value]:
        def apply(name: str, *operands: Value) -> Value:
            return emit.value(name, type, *operands, **flags)

        if isinstance(op, math.SincosOp):
            return [apply("intr.sin", x), apply("intr.cos", x)]
        if isinstance(op, math.ClampFOp):
            return apply("intr.maximum", apply("intr.minimum", x, bounds[1]), bounds[0])
        one = emit.number(type, 1)
        if isinstance(op, math.ExpM1Op):
            return apply("fsub", apply("intr.exp", x), one)
        if isinstance(op, math.Log1pOp):
            return apply("intr.log", apply("fadd", one, x))
        return apply("fdiv", one, apply("intr.sqrt", x))

    return elementwise(op, adaptor, rewriter, build)


@conversion(PATTERNS)
def lower_float_power(op: math.FPowIOp, adaptor: Operation, rewriter: Rewriter) -> list[Value]:
    """LLVM compiles `powi` only for one exponent of 32 bits. Otherwise: ±pow(|x|, n), with x's sign if n is odd."""
    require_native_floats(op)
    flags = flags_of(op)

    def build(type: Type, x: Value, n: Value) -> Value:
        if isinstance(n.type, IntegerType) and n.type.width <= 32:
            return emit.value("intr.powi", type, x, resize(n, IntegerType.get_signless(32), is_signed=True), **flags)
        size = emit.binary("intr.pow", emit.value("intr.fabs", type, x), emit.value("sitofp", type, n), **flags)
        is_odd = emit.compare("ne", emit.binary("and", n, emit.number(n.type, 1)), emit.number(n.type, 0))
        return emit.select(is_odd, emit.binary("intr.copysign", size, x), size)

    return elementwise(op, adaptor, rewriter, build)


@conversion(PATTERNS)
def lower_integer_power(op: math.IPowIOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    """Squares the base once for each bit of the exponent. A negative power of anything but ±1 truncates to 0."""
    if isinstance(op.result.type, VectorType):
        raise NoMatchError("only a power of scalars is lowered")
    type = rewriter.convert_type(op.result.type)
    head, tail = split_before(op)
    loop = tail.create_before(type, type, type)
    with InsertionPoint(head):
        base, exponent = (rewriter.converted(operand)[0] for operand in op.operands)
        zero, one = emit.number(type, 0), emit.number(type, 1)
        is_unit = emit.binary("or", emit.compare("eq", base, one), emit.compare("eq", base, emit.number(type, -1)))
        start = emit.select(is_unit, one, emit.select(emit.compare("slt", exponent, zero), zero, one))
        emit.branch(loop, start, base, exponent)
    with InsertionPoint(loop):
        product, square, bits = loop.arguments
        is_odd = emit.compare("ne", emit.binary("and", bits, one), zero)
        power = emit.select(is_odd, emit.binary("mul", product, square), product)
        carried = [power, emit.binary("mul", square, square), emit.binary("lshr", bits, one)]
        emit.branch_if(emit.compare("ule", bits, one), tail, loop, otherwise_operands=carried)
    return power
