"""The last digit of a fold is the C library's, so these compare with a tolerance."""

import math

import pytest

from dialect_math import evaluation
from dialecta.ir import Context, Module
from dialecta.rewrite import fold

FUNCTIONS = (
    "acos acosh asin asinh atan atanh cos cosh erf erfc exp exp2 expm1 log log10 log1p log2 sin sinh sqrt tan tanh"
)


def folded(name, type, *numbers):
    constants = "".join(f"%c{index} = arith.constant {number} : {type}\n" for index, number in enumerate(numbers))
    operands = ", ".join(f"%c{index}" for index in range(len(numbers)))
    with Context():
        outcome = fold(Module.parse(f"{constants}%r = math.{name} {operands} : {type}").body.last_op)
        return outcome and outcome[0].value


@pytest.mark.parametrize(("type", "tolerance"), [("f32", 3e-7), ("f64", 1e-15)])
def test_functions(type, tolerance):
    for name in FUNCTIONS.split():
        x = 1.75 if name == "acosh" else 0.75
        assert folded(name, type, x) == pytest.approx(getattr(math, name)(x), rel=tolerance), name
    assert folded("atan2", type, 1.0, -2.0) == pytest.approx(math.atan2(1, -2), rel=tolerance)


def test_domain_and_range_errors():
    assert math.isnan(folded("acos", "f32", 2.0))
    assert folded("sinh", "f64", -1000.0) == -math.inf
    assert folded("powf", "f64", -0.0, -3.0) == -math.inf
    assert folded("powf", "f32", 1.0, "0x7F800001") is None


def test_without_the_c_library(monkeypatch):
    monkeypatch.setattr(evaluation, "c_function", lambda *_: None)
    assert folded("exp", "f32", 1.0) == pytest.approx(math.e)
    assert folded("acos", "f32", 2.0) is None
    assert folded("exp", "f64", 1000.0) is None


@pytest.mark.parametrize("y", [0.0, -0.0])
@pytest.mark.parametrize("x", [0.0, -0.0])
def test_angle_of_the_origin(y, x):
    assert repr(folded("atan2", "f64", y, x)) == repr(math.atan2(y, x))
