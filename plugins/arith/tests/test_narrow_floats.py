"""Compiled arithmetic on narrow floats, for every value, beside ml_dtypes and exact rounding."""

import operator

import ml_dtypes
import numpy as np
import pytest
from elementwise_programs import DTYPES, NARROW_FLOATS, assert_same, every_value, mapped, pairs

from dialecta.ir import Context, Rounding, Type

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

ALL = [*NARROW_FLOATS, "bf16"]
MODES = {
    "to_nearest_even": Rounding.NEAREST_EVEN,
    "to_nearest_away": Rounding.NEAREST_AWAY,
    "upward": Rounding.UPWARD,
    "downward": Rounding.DOWNWARD,
    "toward_zero": Rounding.TOWARD_ZERO,
}


def format_of(element):
    return Type.parse(element, Context()).format


def as_values(codes, element):
    return np.array(codes, f"u{DTYPES[element].itemsize}").view(DTYPES[element])


def around_ties(element, wide):
    """Every number of the format and every tie between two, with their neighbours in the wide type."""
    numbers = np.unique(every_value(element).astype(float))
    numbers = numbers[np.isfinite(numbers)]
    last_tie = numbers[-1] + (numbers[-1] - numbers[-2]) / 2
    x = np.concatenate([numbers, (numbers[1:] + numbers[:-1]) / 2, [last_tie, -last_tie, -0.0, 1e-44, 3e38, np.inf]])
    x = x.astype(DTYPES[wide])
    return np.concatenate([x, np.nextafter(x, np.inf), np.nextafter(x, -np.inf)])


def has_nan(element):
    return format_of(element).width >= 8


def defined(x, element):
    """Leaves out NaN where the format has none, and where ml_dtypes rounds a subnormal f32 to a scale upward."""
    is_low_scale = (element == "f8E8M0FNU") & (x > 2.0**-127) & (x < 1.5 * 2.0**-127)
    return (has_nan(element) | ~np.isnan(x)) & ~is_low_scale


@pytest.mark.parametrize("lanes", [0, 16])
@pytest.mark.parametrize("element", ALL)
def test_conversions(element, lanes):
    x = every_value(element)
    assert_same(mapped("arith.extf %x0 : {0} to {r}", [element], "f32", lanes)(x), x, x)
    x = np.append(around_ties(element, "f32"), np.float32([np.nan, -np.nan]))
    x = x[defined(x, element)]
    assert_same(mapped("arith.truncf %x0 : {0} to {r}", ["f32"], element, lanes)(x), x.astype(DTYPES[element]), x)


@pytest.mark.parametrize("element", ALL)
def test_arithmetic(element):
    x, y = pairs(every_value(element)[:: 251 if element == "bf16" else 1])
    wide = x.astype(float), y.astype(float)
    for name, function in [("addf", np.add), ("subf", np.subtract), ("mulf", np.multiply), ("divf", np.divide)]:
        exact = function(*wide)
        got = mapped(f"arith.{name} %x0, %x1 : {{r}}", [element] * 2, element, 0 if name == "subf" else 16)(x, y)
        kept = defined(exact, element) & ((element != "f8E8M0FNU") | (abs(exact) > 2.0**-149))
        assert_same(got[kept], function(x, y)[kept], x[kept], y[kept])
    for predicate, function in [("olt", operator.lt), ("une", operator.ne)]:
        got = mapped(f"arith.cmpf {predicate}, %x0, %x1 : {{0}}", [element] * 2, "i1", 16)(x, y)
        assert_same(got, function(*wide), x, y)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("element", ["f4E2M1FN", "f8E4M3FN", "f8E5M2", "f8E5M2FNUZ", "f8E8M0FNU", "bf16"])
def test_rounding_modes_of_doubles(element, mode):
    x, format = around_ties(element, "f64")[:: 97 if element == "bf16" else 1], format_of(element)
    x = x[x > 0] if format.is_scale else x
    double = format_of("f64")
    expected = [format.convert(int(bits), double, MODES[mode])[0] for bits in x.view("u8")]
    got = mapped(f"arith.truncf %x0 {mode} : {{0}} to {{r}}", ["f64"], element)(x)
    assert_same(got, as_values(expected, element), x)


@pytest.mark.parametrize(("op", "dtype"), [("sitofp", np.int64), ("uitofp", np.uint64)])
@pytest.mark.parametrize("element", ["bf16", "f8E4M3FN"])
def test_integers_are_rounded_once(element, op, dtype):
    ties = [(tie << shift) + step for tie in (17, 19, 257, 259) for shift in range(54) for step in (-1, 0, 1)]
    x = np.array([0, *ties, *[-tie for tie in ties]], np.int64).astype(dtype)
    expected = as_values([format_of(element).round(int(number))[0] for number in x], element)
    assert_same(mapped(f"arith.{op} %x0 : {{0}} to {{r}}", ["i64"], element, 4)(x.view("i8")), expected, x)


@pytest.mark.parametrize(
    ("op", "source", "target"),
    [
        ("extf", "f4E2M1FN", "f8E4M3FNUZ"),
        ("extf", "f8E5M2", "bf16"),
        ("extf", "f8E4M3FN", "f16"),
        ("extf", "bf16", "f64"),
        ("truncf", "f16", "f8E4M3"),
        ("truncf", "bf16", "f8E3M4"),
        ("truncf", "f8E4M3FN", "f6E3M2FN"),
    ],
)
def test_conversions_between_narrow_formats(op, source, target):
    x = every_value(source)
    x = x[defined(x.astype(float), target)]
    got = mapped(f"arith.{op} %x0 : {{0}} to {{r}}", [source], target, 8)(x)
    assert_same(got, x.astype(np.float32).astype(DTYPES[target]), x)


def test_constants_and_the_rounding_of_each_step():
    op = """%c = arith.constant dense<[16.0, 32.0]> : {r}
            %sum = arith.addf %x0, %c : {r}
            %rest = arith.subf %sum, %c : {r}
            arith.maximumf %rest, %rest : {r}"""
    assert_same(mapped(op, ["f8E4M3FN"], "f8E4M3FN", 2)([1, 1, 1.5, 3]), [0, 0, 2, 4])


def test_scaling():
    scaled = mapped("arith.scaling_extf %x0, %x1 : {0}, {1} to {r}", ["f4E2M1FN", "f8E8M0FNU"], "f32", 2)
    assert_same(scaled(np.array([1.5, -6], ml_dtypes.float4_e2m1fn), [0.25, 1024]), [0.375, -6144])
