"""Canonicalizations of reductions and contractions."""

from collections.abc import Callable

import dialect_arith as arith
from dialect_vector.analysis import splat_constant
from dialect_vector.combining import combine, has_arith_op
from dialect_vector.dialect import CombiningKind, CombiningKindAttr, Vector
from dialect_vector.element_ops import ExtractOp
from dialect_vector.layout_ops import ShapeCastOp
from dialect_vector.product_ops import ContractionOp
from dialect_vector.reduction_ops import MultiDimReductionOp, ReductionOp
from dialect_vector.shapes import UNIT, dims_of, rank_of
from dialecta.dialects.ext import pattern
from dialecta.ir import (
    FloatAttr,
    InsertionPoint,
    IntegerAttr,
    Type,
    Value,
    VectorType,
    element_type_or_self,
)


def _without_unit_dims(vector: Value, like: Type) -> Value:
    """`vector` in the shape of `like`, which may be a scalar."""
    if isinstance(like, VectorType):
        return ShapeCastOp(like.with_element_type(element_type_or_self(vector.type)), vector).result
    return ExtractOp.at(vector, [0] * rank_of(vector.type)).result


def _replace_reduction(op: ReductionOp | MultiDimReductionOp, vector: Value, finish: Callable[[Value], Value]) -> bool:
    """Replaces a reduction of unit dimensions, and the mask around it. A lane that is off keeps the accumulator."""
    masking, type = op.masking_op, op.dest.type
    root = op if masking is None else masking.this_op
    with InsertionPoint(root):
        mask = None if masking is None else _without_unit_dims(masking.mask_value, type)
        result = finish(_without_unit_dims(vector, type))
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
    if not has_arith_op(op.kind, acc.type):
        return None
    return _replace_reduction(op, op.vector, lambda element: combine(op.kind, element, acc, op.fastmath))


@pattern
def reduction_of_unit_dims(op: MultiDimReductionOp) -> bool | None:
    """multi_reduction(<add>, x, acc) → acc + shape_cast(x), where each reduced dimension has size 1"""
    reduced = [dim for index, dim in enumerate(dims_of(op.source.type)) if index in op.reduction_dims.values]
    if any(dim != UNIT for dim in reduced) or not has_arith_op(op.kind, op.acc.type):
        return None
    return _replace_reduction(op, op.source, lambda elements: combine(op.kind, op.acc, elements))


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
