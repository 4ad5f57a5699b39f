"""Identities of elementwise ops, and their results on splats. Each holds for NaN, infinities and -0 too."""

import math
import operator
from collections.abc import Callable
from typing import Any

import dialect_stablehlo as hlo
from dialect_stablehlo.shapes import element_of, is_quantized
from dialecta.ir import (
    DenseElementsAttr,
    DenseFPElementsAttr,
    DenseIntElementsAttr,
    FloatType,
    IntegerType,
    Operation,
    RankedTensorType,
    Type,
    Value,
)
from dialecta.rewrite import Pattern, PatternGroup, pattern


def repeated_number(value: Value) -> float | None:
    """The one integer or float of a constant splat."""
    constant = value.constant
    if not isinstance(constant, DenseIntElementsAttr | DenseFPElementsAttr) or constant.type is not value.type:
        return None
    return next(iter(constant), None) if constant.is_splat else None


def splat_constant(type: Type, number: float) -> Value | None:
    """Integers wrap around, and floats are rounded. None for a type that has no such constant."""
    element = element_of(type)
    if not RankedTensorType(type).has_static_shape or not isinstance(element, IntegerType | FloatType):
        return None
    word = element.format.from_float(number) if isinstance(element, FloatType) else int(number) % (1 << element.width)
    return hlo.ConstantOp(DenseElementsAttr.from_words(type, [word])).output


def in_place_of(op: Operation, value: Value) -> Value | None:
    return value if value.type is op.result.type else None


_OPERATORS: dict[type[Operation], Callable[..., Any]] = {
    hlo.AddOp: operator.add,
    hlo.AndOp: operator.and_,
    hlo.MaxOp: max,
    hlo.MinOp: min,
    hlo.MulOp: operator.mul,
    hlo.NegOp: operator.neg,
    hlo.OrOp: operator.or_,
    hlo.SubtractOp: operator.sub,
    hlo.XorOp: operator.xor,
}


def _numbers(op: Operation) -> list[float] | None:
    numbers = [repeated_number(operand) for operand in op.operands]
    return None if None in numbers else numbers  # type: ignore[return-value]


def _fold_splats(op: Operation) -> Value | None:
    """A double has enough digits that rounding its result again is exact."""
    numbers, element = _numbers(op), element_of(op.result)
    if numbers is None or not all(map(math.isfinite, numbers)):
        return None
    if isinstance(element, FloatType) and (element.width < 16 or isinstance(op, hlo.MaxOp | hlo.MinOp)):
        return None
    result = _OPERATORS[type(op)](*numbers)
    return splat_constant(op.result.type, bool(result) if isinstance(numbers[0], bool) else result)


ARITHMETIC = PatternGroup("stablehlo-arithmetic", [Pattern("fold_splats", kind, _fold_splats) for kind in _OPERATORS])


@pattern(group=ARITHMETIC)
def fold_compare(op: hlo.CompareOp) -> Value | None:
    is_total = op.compare_type is not None and hlo.ComparisonTypeAttr(op.compare_type).value == "TOTALORDER"
    if is_total or (numbers := _numbers(op)) is None:
        return None
    test = getattr(operator, hlo.ComparisonDirectionAttr(op.comparison_direction).value.lower())
    return splat_constant(op.result.type, test(*numbers))


@pattern(group=ARITHMETIC)
def fold_convert(op: hlo.ConvertOp) -> Value | None:
    number, target = repeated_number(op.operand), element_of(op.result)
    if number is None or op.operand.type is op.result.type:
        return in_place_of(op, op.operand)
    if isinstance(target, IntegerType) and isinstance(number, int):
        return splat_constant(op.result.type, bool(number) if target.width == 1 else number)
    is_exact = isinstance(target, FloatType) and target.width >= 16 and float(number) == number
    return splat_constant(op.result.type, float(number)) if is_exact else None


def _is_neutral(op: hlo.BinaryOp, number: float) -> bool:
    """On the right. Adding +0 would turn -0 into +0."""
    if isinstance(op, hlo.MulOp | hlo.DivOp | hlo.PowOp):
        return number == 1
    if isinstance(op, hlo.AndOp):
        return (number + 1) % (1 << IntegerType(element_of(op.result)).width) == 0
    return number == 0 and (isinstance(number, int) or (math.copysign(1, number) < 0) == isinstance(op, hlo.AddOp))


@pattern(group=ARITHMETIC, commuted=True)
def drop_neutral(
    op: hlo.AddOp | hlo.MulOp | hlo.AndOp | hlo.OrOp | hlo.XorOp, lhs: Value, rhs: hlo.ConstantOp
) -> Value | None:
    """x + 0 → x, x * 1 → x, and so on"""
    number = repeated_number(rhs.output)
    return in_place_of(op, lhs) if number is not None and _is_neutral(op, number) else None


@pattern(group=ARITHMETIC)
def drop_neutral_on_right(
    op: hlo.SubtractOp | hlo.DivOp | hlo.PowOp | hlo.ShiftLeftOp | hlo.ShiftRightArithmeticOp | hlo.ShiftRightLogicalOp,
    rhs: hlo.ConstantOp,
) -> Value | None:
    """x - 0 → x, x / 1 → x, and so on"""
    number = repeated_number(rhs.output)
    return in_place_of(op, op.lhs) if number is not None and _is_neutral(op, number) else None


@pattern(group=ARITHMETIC)
def square(op: hlo.PowOp, rhs: hlo.ConstantOp) -> Value | None:
    """x ^ 2 → x * x"""
    return hlo.MulOp(op.lhs, op.lhs).result if repeated_number(rhs.output) == 2 and in_place_of(op, op.lhs) else None


@pattern(group=ARITHMETIC)
def same_operands(op: hlo.AndOp | hlo.OrOp | hlo.MaxOp | hlo.MinOp) -> Value | None:
    """max(x, x) → x"""
    return in_place_of(op, op.lhs) if op.lhs is op.rhs else None


@pattern(group=ARITHMETIC)
def undo(op: hlo.NegOp | hlo.NotOp, operand: hlo.NegOp | hlo.NotOp) -> Value | None:
    """-(-x) → x"""
    is_plain = not is_quantized(element_of(op.result))
    return in_place_of(op, operand.operand) if type(op) is type(operand) and is_plain else None


@pattern(group=ARITHMETIC)
def part_of_complex(op: hlo.RealOp | hlo.ImagOp, operand: hlo.ComplexOp) -> Value | None:
    """real(complex(x, y)) → x"""
    return in_place_of(op, operand.lhs if isinstance(op, hlo.RealOp) else operand.rhs)


@pattern(group=ARITHMETIC)
def known_choice(op: hlo.SelectOp) -> Value | None:
    """select(true, x, y) → x, select(p, x, x) → x"""
    known = op.on_true is op.on_false or repeated_number(op.pred)
    return None if known is None else in_place_of(op, op.on_true if known else op.on_false)
