"""Elementwise ops whose operands are broadcast to one shape, as NumPy's are."""

from collections.abc import Sequence

from dialect_chlo.attributes import ComparisonDirectionAttr, ComparisonTypeAttr
from dialect_chlo.functions import BITS, FLOATS, ChloOp
from dialect_stablehlo.base import SIGNATURE
from dialect_stablehlo.constraints import BoolTensor, MaybeUnrankedTensor
from dialect_stablehlo.shapes import (
    Dim,
    Shape,
    check_axes,
    check_length,
    element_of,
    elements_fit,
    require,
    shape_of,
    tensor,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Result
from dialecta.ir import ComplexType, DenseI64ArrayAttr, IntegerType, ShapedType, Type, UnrankedTensorType


def _broadcast_dim(first: Dim, second: Dim) -> Dim:
    if 1 in (first.size, second.size):
        return second if first.size == 1 else first
    require(None in (first.size, second.size) or first == second, "operands don't have broadcast-compatible shapes")
    return Dim(second.size if first.size is None else first.size)


def _broadcast_shape(first: Shape, second: Shape, axes: Sequence[int] | None) -> Shape:
    """`axes` places the dimensions of the shape of lower rank. By default they are the last ones."""
    small, large = sorted([first, second], key=len)
    if axes is None or len(small) == len(large):
        axes = range(len(large) - len(small), len(large))
    check_length("broadcast_dimensions", axes, len(small))
    check_axes("broadcast_dimensions", axes, len(large))
    placed = dict(zip(axes, small, strict=True))
    return [_broadcast_dim(dim, placed.get(axis, Dim(1))) for axis, dim in enumerate(large)]


def _broadcast_type(types: Sequence[Type], element: Type, axes: Sequence[int] | None = None) -> Type:
    if not all(ShapedType(type).has_rank for type in types):
        return UnrankedTensorType.get(element)
    shape = shape_of(types[0])
    for type in types[1:]:
        shape = _broadcast_shape(shape, shape_of(type), axes)
    return tensor(shape, element)


class _Broadcasting(ChloOp, format="$lhs `,` $rhs" + SIGNATURE):
    lhs: Operand[MaybeUnrankedTensor]
    rhs: Operand[MaybeUnrankedTensor]
    broadcast_dimensions: Attr[DenseI64ArrayAttr | None] = ext.attribute(default=None, kw_only=True)
    result: Result[MaybeUnrankedTensor] = ext.result(infer_type=True)

    def result_element(self, element: Type) -> Type:
        return element

    def infer_result_types(self) -> Sequence[Type]:
        element, axes = element_of(self.lhs), self.broadcast_dimensions
        require(elements_fit(element, element_of(self.rhs)), "mismatched operand types")
        return [
            _broadcast_type(self.operands.types, self.result_element(element), None if axes is None else axes.values)
        ]


class _OfOneElementType(_Broadcasting, traits=[ext.SameOperandsAndResultElementType]):
    """Not even the scales of quantized types may differ."""


class BroadcastAddOp(_Broadcasting, name="broadcast_add"):
    """`stablehlo.add`, with broadcasting."""


class BroadcastSubOp(_OfOneElementType, name="broadcast_subtract"):
    """`stablehlo.subtract`, with broadcasting."""


class BroadcastMulOp(_OfOneElementType, name="broadcast_multiply"):
    """`stablehlo.multiply`, with broadcasting."""


class BroadcastDivOp(_OfOneElementType, name="broadcast_divide"):
    """`stablehlo.divide`, with broadcasting."""


class BroadcastRemOp(_OfOneElementType, name="broadcast_remainder"):
    """`stablehlo.remainder`, with broadcasting."""


class BroadcastPowOp(_OfOneElementType, name="broadcast_power"):
    """`stablehlo.power`, with broadcasting."""


class BroadcastMaxOp(_Broadcasting, name="broadcast_maximum"):
    """`stablehlo.maximum`, with broadcasting."""


class BroadcastMinOp(_Broadcasting, name="broadcast_minimum"):
    """`stablehlo.minimum`, with broadcasting."""


class BroadcastAtan2Op(_OfOneElementType, name="broadcast_atan2"):
    """`stablehlo.atan2`, with broadcasting."""


class BroadcastAndOp(_Broadcasting, name="broadcast_and", traits=[BITS]):
    """`stablehlo.and`, with broadcasting."""


class BroadcastOrOp(_Broadcasting, name="broadcast_or", traits=[BITS]):
    """`stablehlo.or`, with broadcasting."""


class BroadcastXorOp(_Broadcasting, name="broadcast_xor", traits=[BITS]):
    """`stablehlo.xor`, with broadcasting."""


class BroadcastShiftLeftOp(_OfOneElementType, name="broadcast_shift_left"):
    """`stablehlo.shift_left`, with broadcasting."""


class BroadcastShiftRightArithmeticOp(_OfOneElementType, name="broadcast_shift_right_arithmetic"):
    """`stablehlo.shift_right_arithmetic`, with broadcasting."""


class BroadcastShiftRightLogicalOp(_OfOneElementType, name="broadcast_shift_right_logical"):
    """`stablehlo.shift_right_logical`, with broadcasting."""


class BroadcastNextAfterOp(_OfOneElementType, name="broadcast_next_after"):
    """`chlo.next_after`, with broadcasting."""


class BroadcastPolygammaOp(_OfOneElementType, name="broadcast_polygamma"):
    """`chlo.polygamma`, with broadcasting."""


class BroadcastZetaOp(_Broadcasting, name="broadcast_zeta", traits=[FLOATS]):
    """`chlo.zeta`, with broadcasting."""


class BroadcastComplexOp(_Broadcasting, name="broadcast_complex", traits=[FLOATS]):
    """`stablehlo.complex`, with broadcasting."""

    def result_element(self, element: Type) -> Type:
        return ComplexType.get(element)


class BroadcastCompareOp(_Broadcasting, name="broadcast_compare"):
    """`stablehlo.compare`, with broadcasting."""

    comparison_direction: Attr[ComparisonDirectionAttr]
    compare_type: Attr[ComparisonTypeAttr | None] = ext.attribute(default=None, kw_only=True)

    def result_element(self, element: Type) -> Type:
        return IntegerType.get_signless(1, element.context)


class BroadcastSelectOp(ChloOp, name="broadcast_select", format="$pred `,` $on_true `,` $on_false" + SIGNATURE):
    """`stablehlo.select`, with broadcasting."""

    pred: Operand[BoolTensor]
    on_true: Operand[MaybeUnrankedTensor]
    on_false: Operand[MaybeUnrankedTensor]
    result: Result[MaybeUnrankedTensor] = ext.result(infer_type=True)

    def infer_result_types(self) -> Sequence[Type]:
        element = element_of(self.on_true)
        require(element is element_of(self.on_false), "mismatched operand types")
        return [_broadcast_type(self.operands.types, element)]
