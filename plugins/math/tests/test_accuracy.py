"""Approximations, expansions and lowered math ops, beside functions of more digits."""

import math

import numpy as np
import pytest
from elementwise_programs import DTYPES, assert_same, every_value, mapped, pairs, units_of_error

from dialecta.testing import run_passes

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def from_host(function):
    return lambda x: np.frompyfunc(function, 1, 1)(x.astype(float)).astype(x.dtype)


FUNCTIONS = {
    **{
        name: getattr(np, name)
        for name in "exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh cbrt".split()
    },
    **{f"a{name}": getattr(np, f"arc{name}") for name in "sin cos tan sinh cosh tanh".split()},
    "erf": from_host(math.erf),
    "erfc": from_host(math.erfc),
    "rsqrt": lambda x: 1 / np.sqrt(x),
}
EXACT = {
    "absf": np.abs,
    "ceil": np.ceil,
    "floor": np.floor,
    "round": lambda x: np.copysign(np.trunc(x) + (abs(x - np.trunc(x)) >= 0.5) * np.sign(x), x),
    "roundeven": np.rint,
    "sqrt": np.sqrt,
    "trunc": np.trunc,
}


def edges(element):
    info = np.finfo(DTYPES[element])
    values = [0, info.smallest_subnormal, info.tiny, 0.5 - info.eps / 4, 0.5, 1, 1.5, 2, 2.5, 3, 2.0**info.nmant + 1]
    values = np.array([*values, info.max, np.inf, np.nan], DTYPES[element])
    return np.concatenate([values, -values])


def sample(element, count=40_000):
    """Any bits; the ranges in which functions bend, overflow and underflow; and what is close to 1 or to a pole."""
    dtype, random = DTYPES[element], np.random.default_rng(1)
    if dtype.itemsize <= 2:
        return every_value(element)
    parts = [
        edges(element),
        np.frombuffer(random.bytes(count * dtype.itemsize), dtype),
        *[random.uniform(-reach, reach, count) for reach in (1, 5, 12, 1.25 * np.finfo(dtype).maxexp)],
        1 + random.uniform(-1, 1, count) ** 9,
        np.arange(count + 5000) * (np.pi / 2),
    ]
    return np.concatenate([part.astype(dtype) for part in parts])


def assert_within(limit, function, reference, *inputs):
    wide = np.longdouble if inputs[0].dtype == np.float64 else np.float64
    got = function(*inputs)
    errors = units_of_error(got, reference(*[each.astype(wide) for each in inputs]))
    worst = errors.argmax()
    assert errors[worst] <= limit, f"{[each[worst] for each in inputs]} gave {got[worst]}"


def unary(name, element, lanes, passes=""):
    return mapped(f"math.{name} %x0 : {{r}}", [element], element, lanes, passes)


def binary(name, element, lanes, passes=""):
    return mapped(f"math.{name} %x0, %x1 : {{r}}", [element] * 2, element, lanes, passes)


def binary_sample(element, count=100_000):
    random, values = np.random.default_rng(2), sample(element)
    x, y = (random.choice(values, count) for _ in range(2))
    in_range = (random.uniform(-105, 90, count) / np.log(abs(x.astype(float)))).astype(x.dtype)
    edge_x, edge_y = pairs(edges("f32").astype(x.dtype))
    return np.concatenate([edge_x, x, abs(x), x]), np.concatenate([edge_y, y, in_range, np.rint(in_range)])


@pytest.mark.parametrize("element", ["f32", "f64"])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_of_vectors(name, element):
    assert_within(4, unary(name, element, 8), FUNCTIONS[name], sample(element))


@pytest.mark.parametrize(("name", "reference"), [("powf", np.power), ("atan2", np.arctan2)])
@pytest.mark.parametrize("element", ["bf16", "f32", "f64"])
def test_functions_of_two_vectors(name, reference, element):
    assert_within(4, binary(name, element, 8), reference, *binary_sample(element))


@pytest.mark.parametrize("name", [*FUNCTIONS, *EXACT])
def test_functions_of_narrow_floats(name):
    reference = (FUNCTIONS | EXACT)[name]
    for element, lanes in [("f16", 8), ("bf16", 0), ("f8E5M2", 4)]:
        assert_within(0.51, unary(name, element, lanes), reference, sample(element))


def test_no_function_of_floats_is_left_to_a_library():
    ops = "\n".join(
        f"%{name} = math.{name} %x : vector<2x4xf32>" for name in FUNCTIONS if name not in ("sin", "cos", "tan")
    )
    text = run_passes(f"func.func @f(%x: vector<2x4xf32>) {{ {ops} \n return }}", "math-approximate")
    assert {word for word in text.split() if word.startswith("math.")} == {
        f"math.{name}" for name in ("absf", "copysign", "fma", "sqrt")
    }


@pytest.mark.parametrize("name", ["sin", "cos", "tanh", "erf"])
def test_bounded_functions_stay_within_one(name):
    x = np.concatenate([np.linspace(1.56, 1.58, 170_000), np.linspace(-1e-3, 1e-3, 9999), np.linspace(3, 12, 99_999)])
    assert abs(unary(name, "f32", 0, "math-approximate{scalars}")(x)).max() == 1


def test_exact_results():
    n = np.arange(-149, 128)
    assert_same(unary("exp2", "f32", 8)(n), 2.0**n)
    assert_same(unary("log2", "f32", 8)(2.0**n), n)
    assert_same(unary("exp", "f32", 8)([0, -np.inf, -1e9]), [1, 0, 0])


@pytest.mark.parametrize("element", ["f16", "f32", "f64"])
@pytest.mark.parametrize("name", "sinh cosh tanh asinh acosh atanh tan exp2 rsqrt ceil round roundeven".split())
def test_expansions(name, element):
    function = unary(name, element, 0, "math-expand-ops")
    assert_within(4 if name in FUNCTIONS else 0, function, (FUNCTIONS | EXACT)[name], sample(element, 5000))


def test_expansions_of_powers():
    assert_within(1, binary("powf", "f32", 0, "math-expand-ops"), np.power, *binary_sample("f32"))
    for exponent in (0, 1, 2, 3, -1, -2, -3, 0.5, -0.5):
        op = f"%y = arith.constant {float(exponent)} : f32\nmath.powf %x0, %y : f32"
        function = mapped(op, ["f32"], "f32", 0, "math-expand-ops")
        assert_within(4, function, lambda x, y=exponent: np.power(x, np.full_like(x, y)), sample("f32", 2000))


@pytest.mark.parametrize(("lanes", "passes"), [(0, ""), (4, ""), (4, "math-expand-ops")])
@pytest.mark.parametrize(("element", "integer"), [("f16", "i8"), ("bf16", "i64"), ("f32", "i32"), ("f64", "i16")])
def test_whole_powers_of_floats(element, integer, lanes, passes):
    x, n = pairs(np.arange(-5, 6))
    x = np.where(x == 5, np.inf, x / 2).astype(DTYPES[element])
    function = mapped("math.fpowi %x0, %x1 : {0}, {1}", [element, integer], element, lanes, passes)
    assert_within(2, function, np.power, x, n)


@pytest.mark.parametrize("lanes", [0, 4])
@pytest.mark.parametrize("element", ["i8", "i64"])
def test_powers_of_integers(element, lanes):
    x, n = pairs(np.array([-128, -3, -2, -1, 1, 2, 3, 7, 64, 127]))
    powers = [pow(int(a), abs(int(b)), 1 << 64) if b >= 0 or abs(a) == 1 else 0 for a, b in zip(x, n, strict=True)]
    assert list(binary("ipowi", element, lanes)(x, n)) == list(np.array(powers, np.uint64).astype(DTYPES[element]))


def test_expansion_of_leading_zeros():
    x = every_value("i16")
    assert list(unary("ctlz", "i16", 0, "math-expand-ops")(x)) == [16 - int(each).bit_length() for each in x.view("u2")]


@pytest.mark.parametrize("element", ["f8E4M3FN", "bf16", "f16"])
def test_subnormal_numbers_are_not_normal_in_a_wider_type(element):
    x = every_value(element)
    least = {"f8E4M3FN": 2.0**-6, "bf16": 2.0**-126, "f16": 2.0**-14}[element]
    got = mapped("math.isnormal %x0 : {0}", [element], "i1", 8)(x)
    assert_same(got, np.isfinite(x) & (abs(x.astype(float)) >= least), x)


@pytest.mark.parametrize(
    ("element", "a", "b", "tiny", "low", "high"),
    [
        ("bf16", 7, 37, 2.0**-100, 258, 260),
        ("f8E5M2", 1536, 1.5, 2.0**-16, 2048, 2560),
        ("f16", 3, 683, 2.0**-24, 2048, 2050),
    ],
)
def test_fma_rounds_once(element, a, b, tiny, low, high):
    """The product is a tie, which the addend decides."""
    function = mapped("math.fma %x0, %x1, %x2 : {r}", [element] * 3, element)
    assert_same(function([a, a, -a], [b] * 3, [-tiny, tiny, tiny]), [low, high, -low])
