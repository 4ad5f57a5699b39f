"""Runs the expansions, by giving them constants afterwards and folding."""

import itertools
import math
from fractions import Fraction

import pytest

from dialecta.dialects import arith
from dialecta.ir import (
    Context,
    DenseElementsAttr,
    FloatAttr,
    FloatType,
    InsertionPoint,
    Location,
    MLIRError,
    Module,
    Type,
)
from dialecta.passmanager import PassManager

EXPAND = "builtin.module(arith-expand{include-bf16 include-f8e8m0 include-f4e2m1})"


@pytest.fixture(autouse=True)
def context():
    with Context(), Location.unknown():
        yield


def expanded(name, source, target, arity, flags=""):
    arguments = [f"%a{index}" for index in range(arity)]
    module = Module.parse(
        f"func.func @f({', '.join(f'{argument}: {source}' for argument in arguments)}) -> {target} {{\n"
        f"  %r = arith.{name} {', '.join(arguments)} {flags} : {source}{f' to {target}' if arity == 1 else ''}\n"
        f"  return %r : {target}\n}}"
    )
    PassManager.parse(EXPAND).run(module.operation)
    return module


def run(name, source, target, rows):
    """The bits of the result for each row of operands."""
    module = expanded(name, f"vector<{len(rows)}x{source}>", f"vector<{len(rows)}x{target}>", len(rows[0]))
    assert f"arith.{name} " not in str(module)
    body = module.body.operations[0].entry_block
    with InsertionPoint.at_block_begin(body):
        for argument, column in zip(body.arguments, zip(*rows, strict=True), strict=True):
            argument.replace_all_uses_with(arith.ConstantOp(DenseElementsAttr.from_words(argument.type, column)).result)
    PassManager.parse("builtin.module(canonicalize)").run(module.operation)
    return list(body.last_op.operands[0].constant.words)


def format_of(name):
    return FloatType(Type.parse(name)).format


@pytest.mark.parametrize(
    ("name", "numbers", "rounding"),
    [
        ("ceildivui", range(16), math.ceil),
        ("ceildivsi", range(-8, 8), math.ceil),
        ("floordivsi", range(-8, 8), math.floor),
    ],
)
def test_division(name, numbers, rounding):
    rows = [(a, b) for a, b in itertools.product(numbers, repeat=2) if b and (a, b) != (-8, -1)]
    assert run(name, "i4", "i4", rows) == [rounding(Fraction(a, b)) % 16 for a, b in rows]


def scalar_run(name, source, target, *words):
    module = expanded(name, source, target, len(words))
    body = module.body.operations[0].entry_block
    with InsertionPoint.at_block_begin(body):
        for argument, word in zip(body.arguments, words, strict=True):
            argument.replace_all_uses_with(arith.constant(None, FloatAttr.from_bits(argument.type, word)))
    PassManager.parse("builtin.module(canonicalize)").run(module.operation)
    return body.last_op.operands[0].constant.bits


@pytest.mark.parametrize(("name", "pick"), [("maximumf", max), ("minimumf", min)])
def test_extrema_order_zeros_and_keep_nans(name, pick):
    f32 = format_of("f32")
    for a, b in itertools.product([0.0, -0.0, 1.0, math.nan], repeat=2):
        has_nan = math.isnan(a) or math.isnan(b)
        expected = math.nan if has_nan else pick(a, b, key=lambda value: (value, math.copysign(1, value)))
        assert scalar_run(name, "f32", "f32", f32.from_float(a), f32.from_float(b)) == f32.from_float(expected)


def test_bf16_rounds_to_nearest_even():
    for word, expected in ((0x3F808000, 0x3F80), (0x3F818000, 0x3F82), (0x7F7FFFFF, 0x7F80), (0x7F800001, 0x7FC0)):
        assert scalar_run("truncf", "f32", "bf16", word) == expected


@pytest.mark.parametrize(("source", "count"), [("f4E2M1FN", 16), ("f8E8M0FNU", 255)])
def test_extension_of_every_number(source, count):
    expected = [format_of("f32").convert(word, format_of(source))[0] for word in range(count)]
    assert run("extf", source, "f32", [(word,) for word in range(count)]) == expected


@pytest.mark.parametrize("source", ["f16", "f32", "f64"])
def test_f4_rounds_to_nearest_even(source):
    wide = format_of(source)
    words = [
        wide.from_float(sign * eighths / 8) + step
        for sign in (1, -1)
        for eighths in range(1, 60)
        for step in (-1, 0, 1)
    ]
    expected = [format_of("f4E2M1FN").convert(word, wide)[0] for word in words]
    assert run("truncf", source, "f4E2M1FN", [(word,) for word in words]) == expected


def test_scale_is_the_exponent():
    assert scalar_run("truncf", "f32", "f8E8M0FNU", format_of("f32").from_float(-7.0)) == 127 + 2


@pytest.mark.parametrize(
    "case",
    [("truncf", "f32", "bf16", 1, "upward"), ("ceildivsi", "tensor<?xi8>", "tensor<?xi8>", 2)],
    ids=["rounding mode", "dynamic shape"],
)
def test_refusals(case):
    with pytest.raises(MLIRError, match=f"failed to legalize operation 'arith.{case[0]}'"):
        expanded(*case)
