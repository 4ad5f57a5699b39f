"""The lowering of complex arithmetic. A number is a struct of its two parts."""

from collections.abc import Callable

import dialect_complex as complex
import dialect_llvm as llvm
from dialect_arith import FastMathFlags
from dialect_llvm import FCmpPredicate as FCmp
from dialect_to_llvm import emit
from dialect_to_llvm.emit import FloatClass
from dialect_to_llvm.extensions import COMPLEX
from dialect_to_llvm.lowerings.elementwise import flags_of, has_flags
from dialect_to_llvm.registry import add_lowering
from dialect_to_llvm.type_converter import converter_of, is_native_float
from dialecta.ir import ComplexType, FloatType, Operation, Value
from dialecta.rewrite import ConversionPatternRewriter as Rewriter, NoMatchError, PatternGroup, conversion

PATTERNS = PatternGroup("complex-to-llvm")
add_lowering(COMPLEX, "complex", PATTERNS)

Parts = tuple[Value, Value]


class _Arithmetic:
    """The parts of an op's operands, and float ops with its fast-math flags."""

    def __init__(self, op: Operation, adaptor: Operation) -> None:
        self.type = ComplexType(op.operands[0].type).element_type
        if not is_native_float(self.type):
            raise NoMatchError(f"LLVM cannot compute with '{self.type}'")
        self._flags = flags_of(op)
        self.parts = [emit.extract(operand, part) for operand in adaptor.operands for part in (0, 1)]
        self.add, self.subtract = self._function(llvm.FAddOp), self._function(llvm.FSubOp)
        self.multiply, self.divide = self._function(llvm.FMulOp), self._function(llvm.FDivOp)
        self.negate, self.absolute = self._function(llvm.FNegOp), self._function(llvm.FAbsOp)
        self.root = self._function(llvm.SqrtOp)

    def _function(self, kind: Callable[..., Operation]) -> Callable[..., Value]:
        return lambda *operands: kind(*operands, **self._flags).result

    def norm(self, a: Value, b: Value) -> Value:
        return self.add(self.multiply(a, a), self.multiply(b, b))

    def size(self, a: Value, b: Value) -> Value:
        return self.root(self.norm(a, b))

    def product(self, a: Value, b: Value, c: Value, d: Value) -> Parts:
        times = self.multiply
        return self.subtract(times(a, c), times(b, d)), self.add(times(b, c), times(a, d))

    def quotient(self, a: Value, b: Value, c: Value, d: Value) -> Parts:
        return self._divide_by(a, b, c, d, self.norm(c, d))

    def _times_conjugate(self, a: Value, b: Value, x: Value, y: Value) -> Parts:
        """(a + bi)(x - yi)"""
        times = self.multiply
        return self.add(times(a, x), times(b, y)), self.subtract(times(b, x), times(a, y))

    def _divide_by(self, a: Value, b: Value, x: Value, y: Value, denominator: Value) -> Parts:
        real, imaginary = self._times_conjugate(a, b, x, y)
        return self.divide(real, denominator), self.divide(imaginary, denominator)


def _either(parts: Parts, classes: FloatClass) -> Value:
    return llvm.OrOp(emit.is_in_class(parts[0], classes), emit.is_in_class(parts[1], classes)).res


def _both(parts: Parts, classes: FloatClass) -> Value:
    return llvm.AndOp(*[emit.is_in_class(part, classes) for part in parts]).res


class _FullRangeArithmetic(_Arithmetic):
    """Sizes and quotients that overflow only if the result does, with the special values of C's Annex G."""

    def __init__(self, op: Operation, adaptor: Operation) -> None:
        super().__init__(op, adaptor)
        self._flags = {}  # they promise nothing about the steps on the way
        self._is_finite = has_flags(op, FastMathFlags.nnan | FastMathFlags.ninf)
        self._one, self._infinity = self._number(1), self._number(float("inf"))

    def _number(self, number: float) -> Value:
        return emit.number(self.type, number)

    def _by_size(self, a: Value, b: Value) -> Parts:
        a, b = self.absolute(a), self.absolute(b)
        is_steep = llvm.FCmpOp(FCmp.olt, a, b).res
        return llvm.SelectOp(is_steep, a, b).res, llvm.SelectOp(is_steep, b, a).res

    def size(self, a: Value, b: Value) -> Value:
        """large * sqrt(1 + (small / large)^2), where the ratio of equal parts is 1 even if they are 0."""
        small, large = self._by_size(a, b)
        ratio = llvm.SelectOp(llvm.FCmpOp(FCmp.oeq, small, large), self._one, self.divide(small, large)).res
        size = self.multiply(large, self.root(self.add(self._one, self.multiply(ratio, ratio))))
        return (
            size if self._is_finite else llvm.SelectOp(_either((a, b), FloatClass.INFINITE), self._infinity, size).res
        )

    def _scale(self, a: Value, b: Value) -> Value:
        """A power of two that moves a number away from both ends of the range."""
        large, boost = self._by_size(a, b)[1], 2.0 ** FloatType(self.type).format.precision
        is_huge = emit.is_in_class(self.add(large, large), FloatClass.INFINITE)
        is_tiny = emit.is_in_class(large, FloatClass.SUBNORMAL)
        return llvm.SelectOp(is_huge, self._number(0.5), llvm.SelectOp(is_tiny, self._number(boost), self._one)).res

    def quotient(self, a: Value, b: Value, c: Value, d: Value) -> Parts:
        """Smith's method: the conjugate that both sides are multiplied by is first divided by its larger part."""
        times, one = self.multiply, self._one
        above, below = self._scale(a, b), self._scale(c, d)
        a, b, c, d = times(a, above), times(b, above), times(c, below), times(d, below)
        is_steep = llvm.FCmpOp(FCmp.olt, self.absolute(c), self.absolute(d)).res
        ratio = self.divide(llvm.SelectOp(is_steep, c, d).res, llvm.SelectOp(is_steep, d, c).res)
        x, y = llvm.SelectOp(is_steep, ratio, one).res, llvm.SelectOp(is_steep, one, ratio).res
        real, imaginary = self._divide_by(a, b, x, y, self.add(times(c, x), times(d, y)))
        unscale = self.divide(below, above)
        parts = times(real, unscale), times(imaginary, unscale)
        return parts if self._is_finite else self._recover(parts, (a, b), (c, d))

    def _direction(self, part: Value) -> Value:
        """±1 for an infinity, and ±0 for anything else."""
        size = llvm.SelectOp(emit.is_in_class(part, FloatClass.INFINITE), self._one, self._number(0)).res
        return llvm.CopySignOp(size, part).res

    def _recover(self, parts: Parts, top: Parts, bottom: Parts) -> Parts:
        """Where both parts came out as NaN: x / 0 and infinite / finite are infinite, and finite / infinite is 0."""
        (a, b), (c, d) = top, bottom
        grows = llvm.AndOp(_either(top, FloatClass.INFINITE), _both(bottom, FloatClass.FINITE)).res
        vanishes = llvm.AndOp(_both(top, FloatClass.FINITE), _either(bottom, FloatClass.INFINITE)).res
        cases = [
            (grows, self._infinity, self._times_conjugate(self._direction(a), self._direction(b), c, d)),
            (vanishes, self._number(0), self._times_conjugate(a, b, self._direction(c), self._direction(d))),
            (_both(bottom, FloatClass.ZERO), llvm.CopySignOp(self._infinity, c).res, top),
        ]
        is_lost, (real, imaginary) = _both(parts, FloatClass.NAN), parts
        for condition, factor, (x, y) in cases:
            applies = llvm.AndOp(is_lost, condition).res
            real = llvm.SelectOp(applies, self.multiply(factor, x), real).res
            imaginary = llvm.SelectOp(applies, self.multiply(factor, y), imaginary).res
        return real, imaginary


def _arithmetic_in_range(op: Operation, adaptor: Operation, rewriter: Rewriter) -> _Arithmetic:
    return (_FullRangeArithmetic if converter_of(rewriter).options.scale_complex else _Arithmetic)(op, adaptor)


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
def lower_abs(op: complex.AbsOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    floats = _arithmetic_in_range(op, adaptor, rewriter)
    return floats.size(*floats.parts)


@conversion(PATTERNS)
def lower_sign_change(op: complex.NegOp | complex.ConjOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    floats = _Arithmetic(op, adaptor)
    a, b = floats.parts
    parts = [floats.negate(a) if isinstance(op, complex.NegOp) else a, floats.negate(b)]
    return emit.aggregate(adaptor.operands[0].type, parts)


@conversion(PATTERNS)
def lower_comparison(op: complex.EqualOp | complex.NotEqualOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    a, b, c, d = _Arithmetic(op, adaptor).parts
    predicate, joint = (FCmp.oeq, llvm.AndOp) if isinstance(op, complex.EqualOp) else (FCmp.une, llvm.OrOp)
    return joint(llvm.FCmpOp(predicate, a, c), llvm.FCmpOp(predicate, b, d)).res


@conversion(PATTERNS)
def lower_division(op: complex.DivOp, adaptor: Operation, rewriter: Rewriter) -> Value:
    floats = _arithmetic_in_range(op, adaptor, rewriter)
    return emit.aggregate(adaptor.operands[0].type, floats.quotient(*floats.parts))


@conversion(PATTERNS)
def lower_arithmetic(
    op: complex.AddOp | complex.SubOp | complex.MulOp, adaptor: Operation, rewriter: Rewriter
) -> Value:
    floats = _Arithmetic(op, adaptor)
    a, b, c, d = floats.parts
    if isinstance(op, complex.MulOp):
        parts = floats.product(a, b, c, d)
    else:
        combine = floats.add if isinstance(op, complex.AddOp) else floats.subtract
        parts = combine(a, c), combine(b, d)
    return emit.aggregate(adaptor.operands[0].type, parts)
