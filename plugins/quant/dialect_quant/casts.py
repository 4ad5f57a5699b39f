"""Casts between a quantized value, the float that it stands for, and the integer that stores it."""

from typing import Annotated

from dialect_quant.types import Quant, UniformQuantizedType
from dialecta.dialects import ext
from dialecta.dialects.ext import Constraint, Operand, Result
from dialecta.ir import TensorType, Type


def _element(type: Type) -> Type:
    return type.element_type if isinstance(type, TensorType) else type


def _scalar_or_tensor_of(elements: Constraint) -> Constraint:
    return Constraint(f"scalar or tensor of {elements.summary}", lambda type: elements(_element(type)))


def _form(type: Type) -> object:
    return (type.shape if type.has_rank else "unranked") if isinstance(type, TensorType) else "scalar"


_quantized = Constraint("quantized type", UniformQuantizedType.isinstance)
_Float = Annotated[Type, _scalar_or_tensor_of(ext.any_float)]
_Quantized = Annotated[Type, _scalar_or_tensor_of(_quantized)]
_Storable = Annotated[Type, _scalar_or_tensor_of(ext.signless_int | _quantized)]


class _Cast(
    ext.Operation, dialect=Quant, traits=[ext.Pure], format="$input attr-dict `:` type($input) `to` type($result)"
):
    def check_other_element(self, quantized: UniformQuantizedType, other: Type) -> None:
        if quantized.expressed_type is not other:
            raise self.error("expressed type in quantized type expected to match float type")

    def verify_signature(self) -> None:
        container, result = self.operands[0].type, self.results[0].type
        if _form(container) != _form(result):
            raise self.error(
                "failed to verify that input and result are both scalars or both tensors with matching shape"
            )
        other, element = sorted([_element(container), _element(result)], key=_quantized)
        if _quantized(other) == _quantized(element):
            raise self.error("failed to verify that input must be integer and result must be quantized, or vice versa")
        quantized = UniformQuantizedType(element)
        self.check_other_element(quantized, other)
        if (axis := quantized.quantized_dimension) is None:
            return
        if not isinstance(container, TensorType):
            raise self.error("scalar types may not use per-axis quantization")
        if container.has_rank and axis >= container.rank:
            raise self.error("quantized dimension must be less than tensor rank")
        if container.has_rank and not container.is_dynamic_dim(axis) and container.shape[axis] != len(quantized.scales):
            raise self.error("quantized dimension size does not match number of scales")


class QuantizeCastOp(_Cast, name="qcast"):
    """Rounds floats to a quantized type."""

    result: Result[_Quantized]
    input: Operand[_Float]


class DequantizeCastOp(_Cast, name="dcast"):
    """The floats that quantized values stand for."""

    result: Result[_Float]
    input: Operand[_Quantized]


class StorageCastOp(_Cast, name="scast"):
    """Reads quantized values as the integers that store them, or the reverse."""

    result: Result[_Storable]
    input: Operand[_Storable]

    def check_other_element(self, quantized: UniformQuantizedType, other: Type) -> None:
        if quantized.storage_type is not other:
            raise self.error("storage type in quantized type expected to match integer type")
