"""The bodies of named ops. Each takes an element of every operand, the output's last, and builds the new element."""

from collections.abc import Callable

from dialect_arith import constant
from dialect_linalg.scalars import apply, convert
from dialect_linalg.structured import IndexOp
from dialecta.ir import F64Type, IntegerType, Type, Value

Body = Callable[..., Value]


def pointwise(function: str) -> Body:
    return lambda *arguments: apply(function, *arguments[:-1])


def multiply_add(a: Value, b: Value, total: Value, *, unsigned: bool = False) -> Value:
    """total + a * b"""
    factors = [convert(factor, total.type, unsigned=unsigned) for factor in (a, b)]
    return apply("add", total, apply("mul", *factors))


def quantized(a: Value, b: Value, a_zero: Value, b_zero: Value, total: Value) -> Value:
    """total + (a - a_zero) * (b - b_zero)"""
    type = total.type
    factors = [apply("sub", convert(x, type), convert(zero, type)) for x, zero in ((a, a_zero), (b, b_zero))]
    return multiply_add(factors[0], factors[1], total)


def pool(function: str) -> Body:
    """function(total, x). The second operand only gives the window its shape."""
    unsigned = function.endswith("_unsigned")
    return lambda x, _, total: apply(function, total, convert(x, total.type, unsigned=unsigned))


def uniform_random(low: Value, high: Value, seed: Value, old: Value) -> Value:
    """A number between `low` and `high`, from one round of a linear congruential generator for each index."""
    i32, f64 = IntegerType.get_signless(32), F64Type.get()

    def number(value: int, type: Type) -> Value:
        return convert(constant(IntegerType.get_signless(64), value), type)

    half_range = number(2**31 - 1, f64)
    column, row = [convert(IndexOp(loop).result, i32) for loop in (1, 0)]
    state = seed
    for index in (row, column):
        product = apply("mul", apply("add", index, state), number(1103515245, i32))
        state = apply("add", product, number(12345, i32))
    positive = apply("add", half_range, convert(state, f64))
    scale = apply("mul", apply("sub", high, low), constant(f64, 2.3283064e-10))
    return convert(apply("add", apply("mul", positive, scale), low), old.type)
