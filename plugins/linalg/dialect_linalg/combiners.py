"""The ops with which a structured op accumulates, where the order of accumulation is open."""

from collections.abc import Callable, Iterable, Sequence

import dialect_arith as arith
from dialect_arith import FastMathFlags, FastMathFlagsAttr, IntegerOverflowFlags
from dialect_linalg.enums import IteratorType
from dialect_linalg.named_ops import FillOp
from dialect_linalg.structured import StructuredOp, YieldOp
from dialect_tensor import EmptyOp
from dialecta.dialects.ext import Index, to_signed
from dialecta.ir import (
    AffineDimExpr,
    Attribute,
    FloatAttr,
    FloatType,
    IndexType,
    InsertionPoint,
    IntegerAttr,
    IntegerType,
    Operation,
    Type,
    Value,
)

# Each is given the width.
_NEUTRAL_INTEGERS: dict[type, Callable[[int], int]] = {
    **dict.fromkeys((arith.AddIOp, arith.OrIOp, arith.XOrIOp, arith.MaxUIOp), lambda _: 0),
    **dict.fromkeys((arith.AndIOp, arith.MinUIOp), lambda _: -1),
    arith.MulIOp: lambda _: 1,
    arith.MaxSIOp: lambda width: -1 << width - 1,
    arith.MinSIOp: lambda width: (1 << width - 1) - 1,
}
_MAXIMA, _IGNORING_NAN = (arith.MaximumFOp, arith.MaxNumFOp), (arith.MaxNumFOp, arith.MinNumFOp)


def _neutral_float(combiner: Operation, type: FloatType) -> Attribute | None:
    if isinstance(combiner, arith.AddFOp | arith.MulFOp):
        return FloatAttr.get(type, 1.0 if isinstance(combiner, arith.MulFOp) else -0.0)  # -0 + 0 is not -0
    if not isinstance(combiner, arith.FloatExtremumOp):
        return None
    format, flags, negative = type.format, FastMathFlagsAttr(combiner.fastmath).value, isinstance(combiner, _MAXIMA)
    if isinstance(combiner, _IGNORING_NAN) and FastMathFlags.nnan not in flags and format.is_nan(format.nan(negative)):
        return FloatAttr.from_bits(type, format.nan(negative))
    has_infinity = FastMathFlags.ninf not in flags and format.is_infinite(format.infinity(negative))
    return FloatAttr.from_bits(type, format.infinity(negative) if has_infinity else format.largest(negative))


def neutral_element(combiner: Operation) -> Attribute | None:
    """The constant that leaves the other operand as it is, if the op is commutative and associative on scalars."""
    element = combiner.results[0].type if len(combiner.results) == 1 else None
    if isinstance(element, FloatType):
        return _neutral_float(combiner, element)
    if not isinstance(element, IntegerType | IndexType) or (number := _NEUTRAL_INTEGERS.get(type(combiner))) is None:
        return None
    width = element.width if isinstance(element, IntegerType) else 64
    return IntegerAttr.get(element, to_signed(number(width), width)) if width else None


def combiners_of(op: StructuredOp, *, on_buffers: bool = False) -> list[Operation]:
    """For each result, the op that combines a new term with its old element.

    Raises `ValueError` unless each result is a plain reduction, which nothing else in the body looks at.
    """
    if not (on_buffers or op.has_pure_tensor_semantics):
        raise ValueError("expected operation to have tensor semantics")
    reductions = {loop for loop, kind in enumerate(op.iterators()) if kind is IteratorType.reduction}
    combiners, maps = [], op.maps()
    for position, value in zip(op.init_positions, op.body.terminator.operands, strict=True):
        old, combiner = op.body.arguments[position], value.owner
        if not (isinstance(combiner, Operation) and value.has_one_use and old.has_one_use and old in combiner.operands):
            raise ValueError("expected each result to be its old element combined with a term by one op")
        if neutral_element(combiner) is None:
            raise ValueError(f"'{combiner.OPERATION_NAME}' has no known neutral element")
        if reductions & maps[position].used_positions(AffineDimExpr):
            raise ValueError("expected no result to be indexed by a reduction dimension")
        combiners.append(combiner)
    return combiners


def empty_tensor(sizes: Sequence[Index], element: Type) -> Value:
    """Builds a `tensor.empty`."""
    return EmptyOp(sizes, element).result


def neutral_tensor(
    combiner: Operation, sizes: Sequence[Index], allocate: Callable[[Sequence[Index], Type], Value] = empty_tensor
) -> Value:
    """Builds a tensor that is filled with the op's neutral element."""
    element = combiner.results[0].type
    tensor = allocate(sizes, element)
    return FillOp.complete([arith.ConstantOp(element, neutral_element(combiner))], [tensor]).results[0]


def drop_overflow_flags(combiners: Iterable[Operation]) -> None:
    """In another order, a sum or a product may wrap around on its way."""
    for combiner in combiners:
        if isinstance(combiner, arith.AddIOp | arith.MulIOp):
            combiner.overflowFlags = IntegerOverflowFlags.none


def build_combining_body(op: Operation, combiner: Operation) -> None:
    """Fills the empty region of an op with one input and one output, which it is to combine as `combiner` does."""
    block = op.regions[0].blocks.append(*combiner.operands.types)
    with InsertionPoint(block):
        copy = combiner.clone()
        copy.set_operands(list(block.arguments))
        YieldOp(copy.results)
    drop_overflow_flags([copy])
