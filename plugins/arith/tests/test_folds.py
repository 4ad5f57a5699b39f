"""Every constant fold, against Python's integers and NumPy's floats."""

import math
import operator
from fractions import Fraction

import pytest

from dialecta.dialects import arith
from dialecta.ir import Context, FloatAttr, IndexType, InsertionPoint, IntegerAttr, IntegerType, Location, Module, Type
from dialecta.rewrite import fold

hypothesis = pytest.importorskip("hypothesis")
ml_dtypes = pytest.importorskip("ml_dtypes")
np = pytest.importorskip("numpy")
st = hypothesis.strategies

quick = hypothesis.settings(max_examples=120, derandomize=True, database=None, deadline=None)

DTYPES = {
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
    "bf16": ml_dtypes.bfloat16,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
}


@pytest.fixture(autouse=True, scope="module")
def building():
    with Context(), Location.unknown(), np.errstate(all="ignore"):
        module = Module.create()
        with InsertionPoint(module.body):
            yield


def words(width):
    edges = [0, 1, 2, width - 1, width, 2 ** (width - 1) - 1, 2 ** (width - 1), 2**width - 1]
    return st.sampled_from([edge % 2**width for edge in edges]) | st.integers(0, 2**width - 1)


widths = st.sampled_from([1, 3, 8, 32, 64, 65])
integer_pairs = widths.flatmap(lambda width: st.tuples(st.just(width), words(width), words(width)))


def signed(word, width):
    return word - 2**width if word >= 2 ** (width - 1) else word


def integer(word, width):
    return arith.ConstantOp(IntegerAttr.get(IntegerType.get_signless(width), signed(word, width)))


def outcome(op):
    """The constant that each result folds to, or None."""
    folded = fold(op)
    return folded and [getattr(item, "constant", item) for item in folded]


def words_of(op):
    constants = outcome(op)
    return constants and [constant.unsigned for constant in constants]


def quotient(rounding):
    return lambda a, b: rounding(Fraction(a, b)) if b else None


def remainder(a, b):
    return a - b * math.trunc(Fraction(a, b)) if b else None


UNSIGNED = {
    arith.AddIOp: operator.add,
    arith.SubIOp: operator.sub,
    arith.MulIOp: operator.mul,
    arith.AndIOp: operator.and_,
    arith.OrIOp: operator.or_,
    arith.XOrIOp: operator.xor,
    arith.MaxUIOp: max,
    arith.MinUIOp: min,
    arith.DivUIOp: quotient(math.floor),
    arith.CeilDivUIOp: quotient(math.ceil),
    arith.RemUIOp: remainder,
}
SIGNED = {
    arith.MaxSIOp: max,
    arith.MinSIOp: min,
    arith.DivSIOp: quotient(math.trunc),
    arith.CeilDivSIOp: quotient(math.ceil),
    arith.FloorDivSIOp: quotient(math.floor),
    arith.RemSIOp: remainder,
}


@quick
@hypothesis.given(integer_pairs)
def test_integer_arithmetic(case):
    width, a, b = case
    x, y, least = integer(a, width), integer(b, width), 2 ** (width - 1)
    for table, operands in ((UNSIGNED, (a, b)), (SIGNED, (signed(a, width), signed(b, width)))):
        for op, reference in table.items():
            expected, actual = reference(*operands), words_of(op(x, y))
            if table is SIGNED and expected == least:
                continue  # an overflow, which is undefined
            if actual is None and op is arith.CeilDivSIOp and least in (a, b):
                continue  # left alone, as upstream does
            assert actual == (None if expected is None else [expected % 2**width]), op


@quick
@hypothesis.given(integer_pairs, st.integers(0, 66))
def test_shifts(case, amount):
    width, a, _ = case
    amount %= 2**width
    references = {
        arith.ShLIOp: a * 2**amount,
        arith.ShRUIOp: a // 2**amount,
        arith.ShRSIOp: signed(a, width) // 2**amount,
    }
    for op, expected in references.items():
        actual = words_of(op(integer(a, width), integer(amount, width)))
        assert actual == ([expected % 2**width] if amount < width else None), op


@quick
@hypothesis.given(integer_pairs)
def test_extended_arithmetic(case):
    width, a, b = case
    x, y = integer(a, width), integer(b, width)
    for op, exact in (
        (arith.AddUIExtendedOp(x.type, IntegerType.get_signless(1), x, y), a + b),
        (arith.MulUIExtendedOp(x, y), a * b),
        (arith.MulSIExtendedOp(x, y), signed(a, width) * signed(b, width)),
    ):
        assert words_of(op) == [exact % 2**width, (exact >> width) % 2**width], op.name


@quick
@hypothesis.given(integer_pairs)
def test_integer_comparison_and_selection(case):
    width, a, b = case
    x, y = integer(a, width), integer(b, width)
    for predicate in arith.CmpIPredicate:
        operands = (signed(a, width), signed(b, width)) if predicate.name[0] == "s" else (a, b)
        expected = getattr(operator, predicate.name[-2:])(*operands)
        assert words_of(arith.CmpIOp(predicate, x, y)) == [expected], predicate
        assert words_of(arith.SelectOp(integer(expected, 1), x, y)) == [a if expected else b]


@quick
@hypothesis.given(integer_pairs, widths)
def test_integer_casts(case, target):
    width, a, _ = case
    x, type = integer(a, width), IntegerType.get_signless(target)
    assert words_of(arith.IndexCastOp(IndexType.get(), x)) == [signed(a, width) % 2**64]
    assert words_of(arith.IndexCastUIOp(IndexType.get(), x)) == [a % 2**64]
    if target > width:
        assert words_of(arith.ExtUIOp(type, x)) == [a]
        assert words_of(arith.ExtSIOp(type, x)) == [signed(a, width) % 2**target]
    elif target < width:
        assert words_of(arith.TruncIOp(type, x)) == [a % 2**target]


def width_of(name):
    return 8 * np.dtype(DTYPES[name]).itemsize


def number(name, bits):
    return np.array(bits, f"uint{width_of(name)}").view(DTYPES[name])[()]


def bits_of(name, value):
    return int(np.array(value).astype(DTYPES[name]).view(f"uint{width_of(name)}"))


def floats(name):
    edges = [0.0, -0.0, 1.0, -1.0, 0.5, 127.5, -128.5, math.inf, -math.inf, math.nan]
    return st.sampled_from(edges).map(lambda edge: bits_of(name, edge)) | st.integers(0, 2 ** width_of(name) - 1)


names = st.sampled_from(list(DTYPES))
float_pairs = names.flatmap(lambda name: st.tuples(st.just(name), floats(name), floats(name)))


def real(name, bits):
    return arith.ConstantOp(FloatAttr.from_bits(Type.parse(name), bits))


def assert_folds_to(op, name, expected):
    """Any NaN will do for another."""
    [actual] = outcome(op)
    bits = bits_of(name, expected)
    assert actual.bits == bits or (np.isnan(number(name, actual.bits)) and np.isnan(number(name, bits))), op.name


def extremum(pick, a, b):
    return pick(a, b, key=lambda value: (value, math.copysign(1, value)))


@quick
@hypothesis.given(float_pairs)
def test_float_arithmetic(case):
    name, *bits = case
    (a, b), (x, y) = (np.float64(number(name, each)) for each in bits), (real(name, each) for each in bits)
    has_nan = math.isnan(a) or math.isnan(b)
    references = {
        arith.AddFOp: a + b,
        arith.SubFOp: a - b,
        arith.MulFOp: a * b,
        arith.DivFOp: a / b,
        arith.RemFOp: np.fmod(a, b),
        arith.MaximumFOp: math.nan if has_nan else extremum(max, a, b),
        arith.MinimumFOp: math.nan if has_nan else extremum(min, a, b),
    }
    if not has_nan:
        references |= {arith.MaxNumFOp: extremum(max, a, b), arith.MinNumFOp: extremum(min, a, b)}
    for op, expected in references.items():
        assert_folds_to(op(x, y), name, expected)
    assert_folds_to(arith.NegFOp(x), name, -a)
    for op in (arith.MaxNumFOp, arith.MinNumFOp):
        assert_folds_to(op(real(name, bits_of(name, math.nan)), real(name, bits_of(name, 1.5))), name, 1.5)
        assert_folds_to(op(x, real(name, bits_of(name, math.nan))), name, a)


@quick
@hypothesis.given(float_pairs)
def test_float_comparison(case):
    name, *bits = case
    (a, b), (x, y) = (float(number(name, each)) for each in bits), (real(name, each) for each in bits)
    unordered = math.isnan(a) or math.isnan(b)
    references = {"AlwaysFalse": False, "AlwaysTrue": True, "ORD": not unordered, "UNO": unordered}
    for relation in ("eq", "ne", "lt", "le", "gt", "ge"):
        holds = not unordered and getattr(operator, relation)(a, b)
        references |= {f"O{relation.upper()}": holds, f"U{relation.upper()}": holds or unordered}
    for predicate in arith.CmpFPredicate:
        assert words_of(arith.CmpFOp(predicate, x, y)) == [references[predicate.name]], predicate


@quick
@hypothesis.given(float_pairs, names, widths)
def test_float_casts(case, target, width):
    name, bits, _ = case
    a, x = float(number(name, bits)), real(name, bits)
    assert words_of(arith.BitcastOp(IntegerType.get_signless(width_of(name)), x)) == [bits]
    assert outcome(arith.BitcastOp(x.type, integer(bits, width_of(name)))) == [x.value]
    for op, least in ((arith.FPToUIOp, 0), (arith.FPToSIOp, -(2 ** (width - 1)))):
        fits = math.isfinite(a) and least <= int(a) < least + 2**width
        assert words_of(op(IntegerType.get_signless(width), x)) == ([int(a) % 2**width] if fits else None), op
    if width_of(target) != width_of(name) and not math.isnan(a):
        resize = arith.ExtFOp if width_of(target) > width_of(name) else arith.TruncFOp
        converted, actual = bits_of(target, a), outcome(resize(Type.parse(target), x))
        is_exact = float(number(target, converted)).hex() == a.hex()
        assert (actual and actual[0].bits) == (converted if is_exact else None)


@quick
@hypothesis.given(words(24), words(64), names)
def test_integer_to_float(short, long, name):
    # ml_dtypes converts through f32, so only an integer that f32 holds is rounded once.
    word, width = (long, 64) if name in ("f32", "f64") else (short, 24)
    assert_folds_to(arith.UIToFPOp(Type.parse(name), integer(word, width)), name, np.uint64(word))
    assert_folds_to(arith.SIToFPOp(Type.parse(name), integer(word, width)), name, np.int64(signed(word, width)))
