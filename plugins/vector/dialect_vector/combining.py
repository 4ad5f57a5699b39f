"""The arithmetic that each `CombiningKind` stands for."""

import math
from collections.abc import Callable, Sequence

import dialect_arith as arith
from dialect_vector.dialect import CombiningKind, CombiningKindAttr
from dialect_vector.layout_ops import bit_width
from dialect_vector.reduction_ops import FMAOp
from dialecta.ir import Attribute, FloatType, Operation, Type, Value, VectorType, element_type_or_self
from dialecta.rewrite import folded

_ON_INTEGERS: dict[CombiningKind, Callable[[Value, Value], Operation]] = {
    CombiningKind.ADD: arith.AddIOp,
    CombiningKind.MUL: arith.MulIOp,
    CombiningKind.MINUI: arith.MinUIOp,
    CombiningKind.MINSI: arith.MinSIOp,
    CombiningKind.MAXUI: arith.MaxUIOp,
    CombiningKind.MAXSI: arith.MaxSIOp,
    CombiningKind.AND: arith.AndIOp,
    CombiningKind.OR: arith.OrIOp,
    CombiningKind.XOR: arith.XOrIOp,
}
_ON_FLOATS: dict[CombiningKind, Callable[[Value, Value, Attribute | None], Operation]] = {
    CombiningKind.ADD: arith.AddFOp,
    CombiningKind.MUL: arith.MulFOp,
    CombiningKind.MINNUMF: arith.MinNumFOp,
    CombiningKind.MAXNUMF: arith.MaxNumFOp,
    CombiningKind.MINIMUMF: arith.MinimumFOp,
    CombiningKind.MAXIMUMF: arith.MaximumFOp,
}
_KINDS: dict[object, CombiningKind] = {op: kind for ops in (_ON_INTEGERS, _ON_FLOATS) for kind, op in ops.items()}


def kind_of(op: Operation) -> Attribute | None:
    """The kind of reduction of which this op is one step, if any."""
    kind = _KINDS.get(type(op))
    return None if kind is None else CombiningKindAttr.get(kind, context=op.context)


def has_arith_op(kind: Attribute, type: Type) -> bool:
    """Whether `combine` works on this type."""
    element = element_type_or_self(type)
    return CombiningKindAttr(kind).value.supports(element) and getattr(element, "is_signless", True)


def combine(kind: Attribute, lhs: Value, rhs: Value, fastmath: Attribute | None = None) -> Value:
    """Builds one step of a reduction, on scalars or lane by lane."""
    case = CombiningKindAttr(kind).value
    is_float = isinstance(element_type_or_self(lhs.type), FloatType)
    return folded(_ON_FLOATS[case](lhs, rhs, fastmath) if is_float else _ON_INTEGERS[case](lhs, rhs))[0]


def multiply(factors: Sequence[Value]) -> Value:
    """Builds the product of one or two factors."""
    if len(factors) == 1:
        return factors[0]
    is_float = isinstance(element_type_or_self(factors[0].type), FloatType)
    return (arith.MulFOp if is_float else arith.MulIOp)(factors[0], factors[1]).result


def accumulate(kind: Attribute, factors: Sequence[Value], acc: Value | None, mask: Value | None = None) -> Value:
    """Combines the product of one or two factors with `acc`, in the lanes that the mask selects."""
    if acc is None:
        return multiply(factors)
    is_float_vector = isinstance(acc.type, VectorType) and isinstance(acc.type.element_type, FloatType)
    if len(factors) == 2 and is_float_vector and CombiningKindAttr(kind).value is CombiningKind.ADD:
        total: Value = FMAOp(factors[0], factors[1], acc).result
    else:
        total = combine(kind, multiply(factors), acc)
    return total if mask is None else arith.SelectOp(mask, total, acc).result


def neutral_element(kind: CombiningKind, element: Type) -> float:
    """The number that leaves any other as it is."""
    match kind:
        case CombiningKind.ADD:
            return -0.0 if isinstance(element, FloatType) else 0
        case CombiningKind.MUL:
            return 1
        case CombiningKind.AND | CombiningKind.MINUI:
            return -1
        case CombiningKind.MINSI:
            return (1 << bit_width(element) - 1) - 1
        case CombiningKind.MAXSI:
            return -1 << bit_width(element) - 1
        case CombiningKind.MINNUMF | CombiningKind.MAXNUMF:
            return -math.nan if kind is CombiningKind.MINNUMF else math.nan
        case CombiningKind.MINIMUMF | CombiningKind.MAXIMUMF:
            return math.inf if kind is CombiningKind.MINIMUMF else -math.inf
    return 0
