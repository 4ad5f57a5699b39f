"""Lets a formula that is written for scalar ops build StableHLO's ops on whole tensors."""

from collections.abc import Mapping, Sequence
from typing import Any

import dialect_arith as arith
import dialect_complex as complex
import dialect_stablehlo as hlo
from dialect_arith.terms import Builder, Kind, Term
from dialect_stablehlo.lowering.scalars import FORMULAS, Formula, create_complex
from dialect_stablehlo.shapes import element_of, real_part
from dialecta.ir import DYNAMIC, ComplexType, DenseElementsAttr, FloatType, IntegerType, RankedTensorType, Type, Value

Extent = int | Value
"""A size that is a number, or a `tensor<i32>`."""

_OPS: dict[object, Kind] = {
    **{entry: kind for kind, row in FORMULAS.items() for entry in (row.float, row.complex, row.signed)},
    arith.SelectOp: hlo.SelectOp,
    arith.ShLIOp: hlo.ShiftLeftOp,
    arith.ShRSIOp: hlo.ShiftRightArithmeticOp,
    arith.ShRUIOp: hlo.ShiftRightLogicalOp,
    complex.ImOp: hlo.ImagOp,
    complex.ReOp: hlo.RealOp,
    create_complex: hlo.ComplexOp,
}


def constant(element: Type, number: float, shape: Sequence[int] = ()) -> Value:
    part = real_part(element)
    word = (
        part.format.from_float(number) if isinstance(part, FloatType) else int(number) % (1 << IntegerType(part).width)
    )
    words = [word, 0] if isinstance(element, ComplexType) else [word]
    return hlo.ConstantOp(DenseElementsAttr.from_words(RankedTensorType.get(shape, element), words)).output


def extents(value: Value) -> list[Extent]:
    if not isinstance(value.type, RankedTensorType):
        raise ValueError("expects ranked tensors")
    shape = enumerate(value.type.shape)
    return [hlo.GetDimensionSizeOp(value, axis).result if size == DYNAMIC else size for axis, size in shape]


def static_type(shape: Sequence[Extent], element: Type) -> RankedTensorType:
    return RankedTensorType.get([size if isinstance(size, int) else DYNAMIC for size in shape], element)


def extent_value(size: Extent) -> Value:
    return constant(IntegerType.get_signless(32), size) if isinstance(size, int) else size


def shape_value(shape: Sequence[Extent]) -> Value:
    type = RankedTensorType.get([1], IntegerType.get_signless(32))
    return hlo.ConcatenateOp([hlo.ReshapeOp(type, extent_value(size)).result for size in shape], 0).result


def broadcast(value: Value, shape: Sequence[Extent], axes: Sequence[int] = ()) -> Value:
    type = static_type(shape, element_of(value))
    if not type.has_static_shape or not RankedTensorType(value.type).has_static_shape:
        return hlo.DynamicBroadcastInDimOp(type, value, shape_value(shape), list(axes)).result
    return (
        value
        if type is value.type and sorted(axes) == list(axes)
        else hlo.BroadcastInDimOp(type, value, list(axes)).result
    )


def iota(shape: Sequence[Extent], axis: int, element: Type) -> Value:
    type = static_type(shape, element)
    return (
        hlo.IotaOp(type, axis) if type.has_static_shape else hlo.DynamicIotaOp(type, shape_value(shape), axis)
    ).results[0]


class TensorBuilder(Builder):
    """For terms in the shape of `model`. `expansions` are formulas for the scalar ops that StableHLO lacks."""

    def __init__(self, model: Value, expansions: Mapping[Any, Formula] | None = None) -> None:
        super().__init__()
        self._model, self._expansions = model, expansions or {}

    def constant(self, type: Type, number: float) -> Value:
        tensor = RankedTensorType(type)
        if tensor.has_static_shape:
            return constant(tensor.element_type, number, tensor.shape)
        return broadcast(constant(tensor.element_type, number), extents(self._model))

    def build(self, kind: Kind, *arguments: Any, takes_flags: bool) -> Value:
        if kind in self._expansions:
            return self._expansions[kind](*[Term(value, self) for value in arguments]).value
        if kind not in (arith.CmpFOp, arith.CmpIOp):
            return _OPS[kind](*arguments).result
        predicate, lhs, rhs = arguments
        if predicate is arith.CmpFPredicate.UNO:
            return hlo.CompareOp(lhs, rhs, "NE").result  # `is_nan` compares a term with itself
        return hlo.CompareOp(lhs, rhs, predicate.name[-2:].upper()).result

    def cast(self, kind: Kind, type: Type, value: Value) -> Value:
        return (hlo.BitcastConvertOp if kind is arith.BitcastOp else hlo.ConvertOp)(type, value).result
