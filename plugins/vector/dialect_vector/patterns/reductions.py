"""Canonicalizations of reductions and contractions."""

from collections.abc import Callable

import dialect_arith as arith
from dialect_vector.analysis import splat_constant
from dialect_vector.dialect import CombiningKind, CombiningKindAttr, Vector
from dialect_vector.element_ops import ExtractOp
from dialect_vector.layout_ops import ShapeCastOp
from dialect_vector.product_ops import ContractionOp
from dialect_vector.reduction_ops import MultiDimReductionOp, ReductionOp
from dialect_vector.shapes import UNIT, dims_of, rank_of
from dialecta.dialects.ext import pattern
from dialecta.ir import (
    Attribute,
    FloatAttr,
    FloatType,
    InsertionPoint,
    IntegerAttr,
    Operation,
    Type,
    Value,
    VectorType,
    element_type_or_self,
)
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


def _has_arith_op(kind: Attribute, type: Type) -> bool:
    element = element_type_or_self(type)
    return CombiningKindAttr(kind).value.supports(element) and getattr(element, "is_signless", True)


def _combine(kind: Attribute, lhs: Value, rhs: Value, fastmath: Attribute | None = None) -> Value:
    case = CombiningKindAttr(kind).value
    is_float = isinstance(element_type_or_self(lhs.type), FloatType)
    return folded(_ON_FLOATS[case](lhs, rhs, fastmath) if is_float else _ON_INTEGERS[case](lhs, rhs))[0]


def _without_unit_dims(vector: Value, like: Type) -> Value:
    """`vector` in the shape of `like`, which may be a scalar."""
    if isinstance(like, VectorType):
        return ShapeCastOp(like.with_element_type(element_type_or_self(vector.type)), vector).result
    return ExtractOp.at(vector, [0] * rank_of(vector.type)).result


def _replace_reduction(op: ReductionOp | MultiDimReductionOp, vector: Value, combine: Callable[[Value], Value]) -> bool:
    """Replaces a reduction of unit dimensions, and the mask around it. A lane that is off keeps the accumulator."""
    masking, type = op.masking_op, op.dest.type
    root = op if masking is None else masking.this_op
    with InsertionPoint(root):
        mask = None if masking is None else _without_unit_dims(masking.mask_value, type)
        result = combine(_without_unit_dims(vector, type))
        if mask is not None and op.acc is not None:
            result = arith.SelectOp(mask, result, op.acc).result
    root.replace_with(result)
    return True


@pattern
def reduction_of_one_element(op: ReductionOp) -> bool | None:
    """reduction(<add>, [x], acc) → x + acc"""
    acc = op.acc
    if dims_of(op.vector.type) not in ([], [UNIT]):
        return None
    if acc is None:
        return None if op.masking_op else _replace_reduction(op, op.vector, lambda element: element)
    if not _has_arith_op(op.kind, acc.type):
        return None
    return _replace_reduction(op, op.vector, lambda element: _combine(op.kind, element, acc, op.fastmath))


@pattern
def reduction_of_unit_dims(op: MultiDimReductionOp) -> bool | None:
    """multi_reduction(<add>, x, acc) → acc + shape_cast(x), where each reduced dimension has size 1"""
    reduced = [dim for index, dim in enumerate(dims_of(op.source.type)) if index in op.reduction_dims.values]
    if any(dim != UNIT for dim in reduced) or not _has_arith_op(op.kind, op.acc.type):
        return None
    return _replace_reduction(op, op.source, lambda elements: _combine(op.kind, op.acc, elements))


def _is_zero(value: Value) -> bool:
    splat = splat_constant(value)
    scalar = value.constant if splat is None else splat.get_splat_value()
    return (isinstance(scalar, IntegerAttr) and not scalar.signed) or (
        isinstance(scalar, FloatAttr) and not scalar.bits
    )


@pattern(group=Vector, benefit=1, commuted=True)
def sum_with_contraction(op: arith.AddIOp | arith.AddFOp, lhs: ContractionOp, rhs: Value) -> ContractionOp | None:
    """contract(a, b, 0) + c → contract(a, b, c)"""
    if not _is_zero(lhs.acc) or CombiningKindAttr(lhs.kind).value is not CombiningKind.ADD:
        return None
    new = lhs.clone()
    new.acc = rhs
    return new
