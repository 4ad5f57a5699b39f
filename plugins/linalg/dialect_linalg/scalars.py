"""The scalar functions that the bodies of named ops are made of. Each picks its op by the types of its operands.

Ops are created by name, so that a dialect is loaded only for a body that uses it. What no op fits raises `ValueError`.
"""

from typing import NamedTuple

from dialect_arith import constant
from dialecta.ir import ComplexType, FloatType, IndexType, IntegerType, Operation, Type, Value


class _Choice(NamedTuple):
    integer: str | None
    boolean: str | None
    float: str | None
    complex: str | None


_BINARY = {
    "add": _Choice("arith.addi", "arith.ori", "arith.addf", "complex.add"),
    "sub": _Choice("arith.subi", None, "arith.subf", "complex.sub"),
    "mul": _Choice("arith.muli", "arith.andi", "arith.mulf", "complex.mul"),
    "div": _Choice("arith.divsi", None, "arith.divf", "complex.div"),
    "div_unsigned": _Choice("arith.divui", None, None, None),
    "max_signed": _Choice("arith.maxsi", "arith.maxsi", "arith.maximumf", None),
    "min_signed": _Choice("arith.minsi", "arith.minsi", "arith.minimumf", None),
    "max_unsigned": _Choice("arith.maxui", None, None, None),
    "min_unsigned": _Choice("arith.minui", None, None, None),
    "powf": _Choice(None, None, "math.powf", None),
}
_IRREGULAR_UNARY = {"abs": "math.absf", "negf": "arith.negf"}

MULTIPLY_ADD_PAIRS = frozenset(zip(_BINARY["mul"], _BINARY["add"], strict=True))


def _create(name: str, type: Type, *operands: Value) -> Value:
    return Operation.create(name, [type], operands).results[0]


def apply(function: str, *operands: Value) -> Value:
    """`function` is the name of a case of `ElementwiseKind`."""
    if function == "select":
        return _create("arith.select", operands[1].type, *operands)
    return _binary(function, *operands) if function in _BINARY else _unary(function, *operands)


def _unary(function: str, x: Value) -> Value:
    if not isinstance(x.type, FloatType):
        raise ValueError("unsupported non numeric type")
    if function == "square":
        return _binary("mul", x, x)
    if function == "reciprocal":
        return _binary("div", constant(x.type, 1), x)
    return _create(_IRREGULAR_UNARY.get(function, f"math.{function}"), x.type, x)


def _binary(function: str, x: Value, y: Value) -> Value:
    choice, type = _BINARY[function], x.type
    if not any(isinstance(type, kind) and isinstance(y.type, kind) for kind in (IntegerType, FloatType, ComplexType)):
        raise ValueError(
            "Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, or allInteger, "
            f"got '{type}' and '{y.type}'"
        )
    if isinstance(type, IntegerType):
        name = choice.boolean if type.width == 1 else choice.integer
    else:
        name = choice.float if isinstance(type, FloatType) else choice.complex
    if name is None:
        operation, _, signedness = function.partition("_")
        if signedness == "unsigned":
            raise ValueError(f"unsupported operation: unsigned {operation} not on uint")
        noun = "bools" if isinstance(type, IntegerType) and type.width == 1 else f"'{type}'"
        raise ValueError(f"unsupported operation: {operation} with {noun}")
    if y.type is not type:
        raise ValueError(f"'{name}' op requires the same type for all operands and results")
    return _create(name, type, x, y)


def convert(x: Value, type: Type, *, unsigned: bool = False) -> Value:
    """`x` as a `type`, or unchanged if no op makes that conversion."""
    source, sign = x.type, "u" if unsigned else "s"
    if source == type:
        return x
    if isinstance(type, ComplexType):
        return _to_complex(x, type, unsigned)
    name = None
    if isinstance(type, IntegerType):
        if isinstance(source, FloatType):
            name = f"fpto{sign}i"
        elif isinstance(source, IndexType):
            name = "index_cast"
        elif isinstance(source, IntegerType) and source.width != type.width:
            name = f"ext{sign}i" if source.width < type.width else "trunci"
    elif isinstance(type, FloatType):
        if isinstance(source, IntegerType):
            name = f"{sign}itofp"
        elif isinstance(source, FloatType) and source.width != type.width:
            name = "extf" if source.width < type.width else "truncf"
    return x if name is None else _create(f"arith.{name}", type, x)


def _to_complex(x: Value, type: ComplexType, unsigned: bool) -> Value:
    source, part = x.type, type.element_type
    if not isinstance(part, FloatType):
        return x
    if isinstance(source, ComplexType) and isinstance(source.element_type, FloatType):
        parts = [_create(name, source.element_type, x) for name in ("complex.re", "complex.im")]
        return _create("complex.create", type, *[convert(value, part) for value in parts])
    if isinstance(source, FloatType | IntegerType):
        return _create("complex.create", type, convert(x, part, unsigned=unsigned), constant(part, 0))
    return x
