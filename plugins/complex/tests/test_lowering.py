"""Compiled complex ops, beside the C library's on long doubles."""

import numpy as np
import pytest
from elementwise_programs import DTYPES, assert_same, mapped, pairs

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

TYPES = ["complex<f32>", "complex<f64>"]
STANDARD = {name: getattr(np, name) for name in "exp log sqrt sin cos tan tanh".split()}


def near_zero(series, far):
    return lambda z: np.where(abs(z) < 1e-4, z * np.polyval(series[::-1], z), far(z))


OTHERS = {
    "expm1": near_zero(1 / np.longdouble([1, 2, 6, 24, 120]), lambda z: 2 * np.exp(z / 2) * np.sinh(z / 2)),
    "log1p": near_zero(1 / np.longdouble([1, -2, 3, -4, 5]), lambda z: 2 * np.arctanh(z / (2 + z))),
    "rsqrt": lambda z: 1 / np.sqrt(z),
    "sign": lambda z: z / abs(z),
    "neg": np.negative,
    "conj": np.conj,
}


def numbers(parts, type):
    result = np.empty(len(parts[0]), DTYPES[type])
    result.real, result.imag = parts
    return result


def sample(type, count=3000):
    info, random = np.finfo(DTYPES[type]), np.random.default_rng(3)
    overflow = np.log(info.max)
    parts = np.concatenate(
        [
            np.exp(random.uniform(np.log(info.smallest_subnormal), overflow, count)),
            random.uniform(0, 4, count),
            random.uniform(overflow - 1, overflow + 1, count // 4),
            info.max * random.uniform(0.3, 1, count // 4),
            info.smallest_subnormal * random.integers(1, 99, count // 4),
        ]
    )
    parts = random.choice(parts, (2, 4 * count)) * random.choice([-1, 1], (2, 4 * count))
    return np.concatenate([numbers(parts, type), np.exp(1j * random.uniform(-4, 4, count)).astype(DTYPES[type])])


def assert_close(got, exact, *inputs, units=8):
    """Relative to the size of the result, where that is in range."""
    info = np.finfo(got.dtype)
    in_range = np.maximum(abs(exact.real), abs(exact.imag)) < info.max * 0.999
    is_close = abs(got - exact) <= units * np.maximum(info.eps * abs(exact), info.smallest_subnormal)
    wrong = np.flatnonzero(in_range & ~is_close)[:3]
    assert in_range.any() and not len(wrong), f"{[z[wrong] for z in inputs]} gave {got[wrong]}, not {exact[wrong]}"


@pytest.mark.parametrize("type", TYPES)
@pytest.mark.parametrize("name", [*STANDARD, *OTHERS])
def test_functions(name, type):
    z = sample(type)
    exact = (STANDARD | OTHERS)[name](z.astype(np.clongdouble))
    if name in ("expm1", "log1p"):
        plain = np.exp(z.astype(np.clongdouble)) - 1 if name == "expm1" else np.log(1 + z.astype(np.clongdouble))
        exact = np.where(abs(z.real) > 0.5 if name == "expm1" else abs(z) > 0.5, plain, exact)
    assert_close(mapped(f"complex.{name} %x0 : {{r}}", [type], type)(z), exact, z)


@pytest.mark.parametrize("name", STANDARD)
def test_zeros_infinities_and_nan(name):
    z = numbers(pairs(np.array([0.0, -0.0, 1, -2, 1000, -1000, np.inf, -np.inf, np.nan])), "complex<f64>")
    got, expected = mapped(f"complex.{name} %x0 : {{r}}", ["complex<f64>"], "complex<f64>")(z), STANDARD[name](z)
    for ours, theirs in [(got.real, expected.real), (got.imag, expected.imag)]:
        # C leaves some signs open where the argument is not finite.
        ours, theirs = (
            np.where(np.isfinite(z) | np.isfinite(expected) & (theirs != 0), x, abs(x)) for x in (ours, theirs)
        )
        assert_same(ours.astype("f4"), theirs.astype("f4"), z)


@pytest.mark.parametrize("type", TYPES)
def test_sizes_angles_and_quotients(type):
    z, part = sample(type), type[8:-1]
    w, wide = np.roll(z, 7), z.astype(np.clongdouble)
    assert_close(mapped("complex.abs %x0 : {0}", [type], part)(z), abs(wide), z)
    assert_close(mapped("complex.angle %x0 : {0}", [type], part)(z), np.angle(wide), z)
    assert_close(mapped("complex.div %x0, %x1 : {r}", [type] * 2, type)(z, w), wide / w, z, w)


@pytest.mark.parametrize("type", TYPES)
def test_functions_of_two_numbers(type):
    random = np.random.default_rng(4)
    z, w = (numbers(random.uniform(-3, 3, (2, 3000)), type) for _ in range(2))
    wide, n = z.astype(np.clongdouble), random.integers(-9, 9, 3000)
    units = 1 if type == "complex<f32>" else 40

    def apply(name, *arguments, passes=""):
        return mapped(f"complex.{name} %x0, %x1 : {{r}}", [type] * 2, type, passes=passes)(*arguments)

    assert_close(apply("pow", z, w), wide**w, z, w, units=units)
    assert_close(mapped("complex.powi %x0, %x1 : {0}, {1}", [type, "i32"], type)(z, n), wide**n, z, n, units=units)
    assert list(apply("pow", [0, 0, 1, np.inf, 2], [0, 2 + 1j, np.inf, -1, 3])) == [1, 0, 1, 0, 8]
    assert_close(apply("div", z, w, passes="convert-complex-to-standard{complex-range=basic}"), wide / w, z, w)
    angle = -1j * np.log((w + 1j * wide) / np.sqrt(w.astype(np.clongdouble) ** 2 + wide**2))
    for scale in (1, 2.0 ** (np.finfo(z.dtype).maxexp - 3), 2.0**-90):
        assert_close(apply("atan2", z * scale, w * scale), angle, z, w, units=units)
    assert_close(apply("atan2", z * 2.0**-70, w), wide * 2.0**-70 / w + np.where(w.real < 0, np.nan, 0), z, w)


def test_bitcasts():
    z = np.complex64([1 - 2j, complex(np.inf, -0.0)])
    assert list(mapped("complex.bitcast %x0 : {0} to {r}", ["complex<f32>"], "i64")(z)) == list(z.view("i8"))
    assert list(mapped("complex.bitcast %x0 : {0} to {r}", ["f64"], "complex<f32>")(z.view("f8"))) == list(z)
