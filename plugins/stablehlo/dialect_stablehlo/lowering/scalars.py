"""What the elementwise ops do to one element. No formula traps or gives poison, whatever its operands."""

from collections.abc import Callable
from typing import NamedTuple

import dialect_arith as arith
import dialect_complex as complex
import dialect_math as math
import dialect_stablehlo as hlo
from dialect_arith import CmpFPredicate as CmpF, CmpIPredicate as CmpI
from dialect_arith.terms import Term
from dialect_math.terms import absf, copysign, exp, is_finite
from dialect_stablehlo.lowering.rules import is_unsigned, signless
from dialect_stablehlo.lowering.tensors import known_integer, number
from dialecta.ir import (
    ComplexType,
    F32Type,
    FloatType,
    IndexType,
    IntegerType,
    Operation,
    Type,
    Value,
    element_type_or_self,
)

Formula = Callable[..., Term]
_Entry = Formula | type[Operation] | None


def real(z: Term) -> Term:
    return z.apply(complex.ReOp)


def imag(z: Term) -> Term:
    return z.apply(complex.ImOp)


def create_complex(real: Value, imag: Value) -> Operation:
    return complex.CreateOp(ComplexType.get(real.type), real, imag)


def from_parts(real: Term, imag: Term) -> Term:
    return real.apply(create_complex, imag)


def is_complex(x: Term) -> bool:
    return isinstance(element_type_or_self(x.value.type), ComplexType)


def conjugate(x: Term) -> Term:
    return x.apply(complex.ConjOp) if is_complex(x) else x


def widened(x: Term) -> Term:
    """A float in at least single precision."""
    return x.resized(F32Type.get()) if x.width < 32 else x


def _division(kind: type[Operation]) -> Formula:
    """By zero, a quotient has all bits set and a remainder is the dividend. The least integer over -1 is itself."""

    def divide(x: Term, y: Term) -> Term:
        if known_integer(y) not in (None, 0, -1):
            return x.apply(kind, y)
        is_unsafe = is_zero = y.equals(0)
        if kind in (arith.DivSIOp, arith.RemSIOp):
            is_unsafe |= x.equals(-(1 << (x.width - 1))) & y.equals(-1)
        by_zero = -1 if kind in (arith.DivSIOp, arith.DivUIOp) else x
        return is_zero.choose(by_zero, x.apply(kind, is_unsafe.choose(1, y)))

    return divide


def _shift(kind: type[Operation]) -> Formula:
    """A count of the width or more shifts everything out."""

    def shift(x: Term, count: Term) -> Term:
        if known_integer(count) in range(x.width):
            return x.apply(kind, count)
        shifted = x.apply(kind, count.apply(arith.MinUIOp, x.width - 1))
        return shifted if kind is arith.ShRSIOp else count.compare(CmpI.ule, x.width - 1).choose(shifted, 0)

    return shift


def _unsigned_power(x: Term, n: Term) -> Term:
    """`ipowi` takes its exponent as signed, so it gets half of it."""
    return (x * x).apply(math.IPowIOp, n >> 1) * (n & 1).equals(0).choose(1, x)


def _signed_power(x: Term, n: Term) -> Term:
    return ((n >= 0) | x.equals(1) | x.equals(-1)).choose(_unsigned_power(x, n), 0)


def _float_sign(x: Term) -> Term:
    wide = widened(x)
    return wide.compare(CmpF.ONE, 0).choose(copysign(wide.like(1), wide), wide).resized(x.value.type)


def _logistic(x: Term) -> Term:
    return (1 / (1 + exp(-widened(x)))).resized(x.value.type)


def _complex_logistic(z: Term) -> Term:
    one = number(z.value.type, 1)
    return one.apply(complex.DivOp, one.apply(complex.AddOp, z.apply(complex.NegOp).apply(complex.ExpOp)))


def _in_total_order(x: Term) -> Term:
    """A signed integer that ranks -NaN < -infinity < -0 < +0 < infinity < NaN."""
    bits = (widened(x) if x.width < 16 else x).bits()
    return bits ^ (bits.apply(arith.ShRSIOp, bits.width - 1) >> 1)


def compare(direction: str, element: Type, x: Term, y: Term, *, is_total: bool = False) -> Term:
    """Complex numbers are ordered by their real parts, and then by their imaginary ones."""
    name = direction.lower()
    if isinstance(element, ComplexType):
        if name in ("eq", "ne"):
            return x.apply(complex.EqualOp if name == "eq" else complex.NotEqualOp, y)
        first, second = (compare(direction, element.element_type, part(x), part(y)) for part in (real, imag))
        return real(x).equals(real(y)).choose(second, first)
    if x.is_float and not is_total:
        return x.compare(CmpF.UNE if name == "ne" else CmpF[f"O{direction}"], y)
    if x.is_float:
        x, y = _in_total_order(x), _in_total_order(y)
    return x.compare(CmpI[name if name in ("eq", "ne") else "su"[is_unsigned(element)] + name], y)


def _complex_extreme(direction: str) -> Formula:
    def choose(x: Term, y: Term) -> Term:
        is_nan = x.apply(complex.NotEqualOp, x)
        return (is_nan | compare(direction, x.value.type, x, y)).choose(x, y)

    return choose


class _Row(NamedTuple):
    """An op's meaning for each kind of element. Booleans without one of their own are unsigned."""

    float: _Entry = None
    complex: _Entry = None
    signed: _Entry = None
    unsigned: _Entry = None
    boolean: _Entry = None


def _on_integers(entry: _Entry) -> _Row:
    return _Row(signed=entry, unsigned=entry)


def _same(x: Term) -> Term:
    return x


def _negated(x: Term) -> Term:
    return 0 - x


FORMULAS: dict[type[Operation], _Row] = {
    hlo.AbsOp: _Row(math.AbsFOp, complex.AbsOp, lambda x: x.apply(arith.MaxSIOp, 0 - x), _same),
    hlo.AddOp: _Row(arith.AddFOp, complex.AddOp, arith.AddIOp, arith.AddIOp, arith.OrIOp),
    hlo.AndOp: _on_integers(arith.AndIOp),
    hlo.Atan2Op: _Row(math.Atan2Op, complex.Atan2Op),
    hlo.CbrtOp: _Row(math.CbrtOp, lambda z: z.apply(complex.PowOp, number(z.value.type, 1 / 3))),
    hlo.CeilOp: _Row(math.CeilOp),
    hlo.ClzOp: _on_integers(math.CountLeadingZerosOp),
    hlo.ComplexOp: _Row(from_parts),
    hlo.CosineOp: _Row(math.CosOp, complex.CosOp),
    hlo.DivOp: _Row(arith.DivFOp, complex.DivOp, _division(arith.DivSIOp), _division(arith.DivUIOp)),
    hlo.Expm1Op: _Row(math.ExpM1Op, complex.Expm1Op),
    hlo.ExpOp: _Row(math.ExpOp, complex.ExpOp),
    hlo.FloorOp: _Row(math.FloorOp),
    hlo.ImagOp: _Row(lambda x: x.like(0), imag),
    hlo.IsFiniteOp: _Row(lambda x: is_finite(widened(x))),
    hlo.Log1pOp: _Row(math.Log1pOp, complex.Log1pOp),
    hlo.LogisticOp: _Row(_logistic, _complex_logistic),
    hlo.LogOp: _Row(math.LogOp, complex.LogOp),
    hlo.MaxOp: _Row(arith.MaximumFOp, _complex_extreme("GE"), arith.MaxSIOp, arith.MaxUIOp, arith.OrIOp),
    hlo.MinOp: _Row(arith.MinimumFOp, _complex_extreme("LE"), arith.MinSIOp, arith.MinUIOp, arith.AndIOp),
    hlo.MulOp: _Row(arith.MulFOp, complex.MulOp, arith.MulIOp, arith.MulIOp, arith.AndIOp),
    hlo.NegOp: _Row(arith.NegFOp, complex.NegOp, _negated, _negated),
    hlo.NotOp: _on_integers(lambda x: ~x),
    hlo.OrOp: _on_integers(arith.OrIOp),
    hlo.PopulationCountOp: _on_integers(math.CtPopOp),
    hlo.PowOp: _Row(math.PowFOp, complex.PowOp, _signed_power, _unsigned_power),
    hlo.RealOp: _Row(_same, real),
    hlo.RemOp: _Row(arith.RemFOp, None, _division(arith.RemSIOp), _division(arith.RemUIOp)),
    hlo.RoundNearestEvenOp: _Row(math.RoundEvenOp),
    hlo.RoundOp: _Row(math.RoundOp),
    hlo.RsqrtOp: _Row(math.RsqrtOp, complex.RsqrtOp),
    hlo.ShiftLeftOp: _on_integers(_shift(arith.ShLIOp)),
    hlo.ShiftRightArithmeticOp: _on_integers(_shift(arith.ShRSIOp)),
    hlo.ShiftRightLogicalOp: _on_integers(_shift(arith.ShRUIOp)),
    hlo.SignOp: _Row(_float_sign, complex.SignOp, lambda x: x.apply(arith.MinSIOp, 1).apply(arith.MaxSIOp, -1)),
    hlo.SineOp: _Row(math.SinOp, complex.SinOp),
    hlo.SqrtOp: _Row(math.SqrtOp, complex.SqrtOp),
    hlo.SubtractOp: _Row(arith.SubFOp, complex.SubOp, arith.SubIOp, arith.SubIOp),
    hlo.TanhOp: _Row(math.TanhOp, complex.TanhOp),
    hlo.TanOp: _Row(math.TanOp, complex.TanOp),
    hlo.XorOp: _on_integers(arith.XOrIOp),
}


def formula(kind: type[Operation], element: Type) -> Formula | None:
    """What an op computes from elements of this type, which has its sign still."""
    row = FORMULAS[kind]
    if not isinstance(element, IntegerType):
        entry = row.complex if isinstance(element, ComplexType) else row.float
    else:
        entry = (element.width == 1 and row.boolean) or (row.unsigned if is_unsigned(element) else row.signed)
    if isinstance(entry, type):
        return lambda first, *others: first.apply(entry, *others)
    return entry


def compute(kind: type[Operation], first: Term, *others: Term) -> Term:
    """Applies an op to floats, complex numbers or signed integers."""
    found = formula(kind, first.value.type)
    assert found is not None
    return found(first, *others)


def _saturated(x: Term, target: IntegerType) -> Term:
    """Rounds toward zero, and to the nearest end of the range. NaN gives 0."""
    x, unsigned = widened(x), is_unsigned(target)
    least, beyond = (0, 1 << target.width) if unsigned else (-(1 << (target.width - 1)), 1 << (target.width - 1))
    is_high = x >= float(beyond)
    safe = (is_high | x.is_nan()).choose(0, x.at_least(float(least)))
    return is_high.choose(beyond - 1, safe.cast(arith.FPToUIOp if unsigned else arith.FPToSIOp, signless(target)))


def convert(x: Term, source: Type, target: Type) -> Term:
    """Both types have their signs still."""
    if source is target:
        return x
    if isinstance(target, ComplexType):
        part = target.element_type
        if isinstance(source, ComplexType):
            return from_parts(*[convert(take(x), source.element_type, part) for take in (real, imag)])
        return from_parts(convert(x, source, part), number(part, 0))
    if isinstance(source, ComplexType):
        return convert(real(x), source.element_type, target)
    if isinstance(target, FloatType):
        if x.is_float:
            return (widened(x) if x.width == target.width else x).resized(target)
        return x.cast(arith.UIToFPOp if is_unsigned(source) else arith.SIToFPOp, target)
    integer = IntegerType(target)
    if integer.width == 1:
        return widened(x).compare(CmpF.UNE, 0) if x.is_float else x.compare(CmpI.ne, 0)
    if x.is_float:
        return _saturated(x, integer)
    if integer.width > x.width and not is_unsigned(source):
        return x.cast(arith.ExtSIOp, signless(target))
    return x.resized(signless(target))


def as_index(x: Term, element: Type) -> Term:
    if isinstance(element, IndexType):
        return x
    return x.cast(arith.IndexCastUIOp if is_unsigned(element) else arith.IndexCastOp, IndexType.get())


def from_index(x: Term, element: Type) -> Term:
    if isinstance(element, IntegerType):
        return x.cast(arith.IndexCastOp, signless(element))
    word = IntegerType.get_signless(64)
    return convert(x.cast(arith.IndexCastOp, word), word, element)


def reduce_precision(x: Term, exponent_bits: int, mantissa_bits: int) -> Term:
    """Rounds to the nearest number of a smaller format, which has no subnormals. Ties go to even."""
    wide = widened(x) if x.width < 16 else x
    fraction = wide.format.precision - 1
    bits = wide.bits()
    if (dropped := fraction - mantissa_bits) > 0:
        bits = (bits + ((bits >> dropped) & 1) + ((1 << (dropped - 1)) - 1)) & -(1 << dropped)
    rounded = bits.as_float(wide)
    if exponent_bits < x.width - x.format.precision:
        bias, size = (1 << (exponent_bits - 1)) - 1, absf(rounded)
        limited = (size < 2.0 ** (1 - bias)).choose(0, (size >= 2.0 ** (bias + 1)).choose(float("inf"), size))
        rounded = copysign(limited, wide)
    return wide.is_nan().choose(wide, rounded).resized(x.value.type)
