"""The lowering of complex arithmetic. A number is a struct of its two parts."""

from collections.abc import Callable

import dialect_complex as complex
from dialect_to_llvm import emit
from dialect_to_llvm.lowerings.elementwise import flags_of
from dialect_to_llvm.type_converter import converter_of, is_native_float
from dialecta.ir import ComplexType, Operation, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, NoMatchError, PatternGroup, conversion

PATTERNS = PatternGroup()

Parts = tuple[Value, Value]


class _Arithmetic:
    """The parts of an op's operands, and float ops with its fast-math flags."""

    def __init__(self, op: Operation, adaptor: Operation) -> None:
        self.type = ComplexType(op.operands[0].type).element_type
        if not is_native_float(self.type):
            raise NoMatchError(f"LLVM cannot compute with '{self.type}'")
        self._flags = flags_of(op)
        self.parts = [emit.extract(operand, self.type, part) for operand in adaptor.operands for part in (0, 1)]
        self.add, self.subtract, self.multiply, self.divide, self.negate, self.absolute, self.root = map(
            self._function, ("fadd", "fsub", "fmul", "fdiv", "fneg", "intr.fabs", "intr.sqrt")
        )

    def _function(self, name: str) -> Callable[..., Value]:
        return lambda *operands: emit.value(name, self.type, *operands, **self._flags)

    def norm(self, a: Value, b: Value) -> Value:
        return self.add(self.multiply(a, a), self.multiply(b, b))

    def scaled_size(self, a: Value, b: Value) -> Value:
        """large * sqrt(1 + (small / large)^2), where the ratio of equal parts is 1 even if they are 0 or infinite."""
        a, b, one = self.absolute(a), self.absolute(b), emit.number(self.type, 1)
        is_steep = emit.compare_floats("olt", a, b)
        small, large = emit.select(is_steep, a, b), emit.select(is_steep, b, a)
        ratio = emit.select(emit.compare_floats("oeq", a, b), one, self.divide(small, large))
        return self.multiply(large, self.root(self.add(one, self.multiply(ratio, ratio))))

    def product(self, a: Value, b: Value, c: Value, d: Value) -> Parts:
        times = self.multiply
        return self.subtract(times(a, c), times(b, d)), self.add(times(b, c), times(a, d))

    def quotient(self, a: Value, b: Value, c: Value, d: Value) -> Parts:
        return self._divide_by(a, b, c, d, self.norm(c, d))

    def scaled_quotient(self, a: Value, b: Value, c: Value, d: Value) -> Parts:
        """Smith's method: the conjugate that both sides are multiplied by is first divided by its larger part."""
        one, is_steep = emit.number(self.type, 1), emit.compare_floats("olt", self.absolute(c), self.absolute(d))
        x, y = emit.select(is_steep, self.divide(c, d), one), emit.select(is_steep, one, self.divide(d, c))
        return self._divide_by(a, b, x, y, self.add(self.multiply(c, x), self.multiply(d, y)))

    def _divide_by(self, a: Value, b: Value, x: Value, y: Value, denominator: Value) -> Parts:
        """(a + bi)(x - yi) / denominator"""
        times = self.multiply
        real, imaginary = self.add(times(a, x), times(b, y)), self.subtract(times(b, x), times(a, y))
        return self.divide(real, denominator), self.divide(imaginary, denominator)


@conversion(PATTERNS)
def lower_constant(op: complex.ConstantOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return emit.constant(rewriter.convert_type(op.complex.type), op.value)


@conversion(PATTERNS)
def lower_create(op: complex.CreateOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return emit.aggregate(rewriter.convert_type(op.complex.type), list(adaptor.operands))


@conversion(PATTERNS)
def lower_part(op: complex.ReOp | complex.ImOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    return emit.extract(adaptor.operands[0], rewriter.convert_type(op.results[0].type), op.position)


@conversion(PATTERNS)
def lower_abs(op: complex.AbsOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    floats = _Arithmetic(op, adaptor)
    is_scaled = converter_of(rewriter).options.scale_complex
    return floats.scaled_size(*floats.parts) if is_scaled else floats.root(floats.norm(*floats.parts))


@conversion(PATTERNS)
def lower_sign_change(op: complex.NegOp | complex.ConjOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    floats = _Arithmetic(op, adaptor)
    a, b = floats.parts
    parts = [floats.negate(a) if isinstance(op, complex.NegOp) else a, floats.negate(b)]
    return emit.aggregate(adaptor.operands[0].type, parts)


@conversion(PATTERNS)
def lower_comparison(op: complex.EqualOp | complex.NotEqualOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    a, b, c, d = _Arithmetic(op, adaptor).parts
    predicate, joint = ("oeq", "and") if isinstance(op, complex.EqualOp) else ("une", "or")
    return emit.binary(joint, emit.compare_floats(predicate, a, c), emit.compare_floats(predicate, b, d))


@conversion(PATTERNS)
def lower_arithmetic(
    op: complex.AddOp | complex.SubOp | complex.MulOp | complex.DivOp, adaptor: Operation, rewriter: Rewriter
) -> Value:
    floats = _Arithmetic(op, adaptor)
    a, b, c, d = floats.parts
    if isinstance(op, complex.MulOp):
        parts = floats.product(a, b, c, d)
    elif isinstance(op, complex.DivOp):
        is_scaled = converter_of(rewriter).options.scale_complex
        parts = floats.scaled_quotient(a, b, c, d) if is_scaled else floats.quotient(a, b, c, d)
    else:
        combine = floats.add if isinstance(op, complex.AddOp) else floats.subtract
        parts = combine(a, c), combine(b, d)
    return emit.aggregate(adaptor.operands[0].type, parts)
