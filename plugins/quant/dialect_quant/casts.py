"""Casts between a quantized value, the float that it stands for, and the integer that stores it."""

from typing import Annotated

from dialect_quant.types import Quant, QuantizedType
from dialect_quant.uniform import UniformQuantizedPerAxisType, UniformQuantizedSubChannelType
from dialecta.dialects import ext
from dialecta.dialects.ext import Constraint, Operand, Result
from dialecta.ir import TensorType, Type


def _element(type: Type) -> Type:
    return type.element_type if isinstance(type, TensorType) else type


def _scalar_or_tensor_of(elements: Constraint) -> Constraint:
    return Constraint(f"scalar or tensor of {elements.summary}", lambda type: elements(_element(type)))


def _form(type: Type) -> object:
    return (type.shape if type.has_rank else "unranked") if isinstance(type, TensorType) else "scalar"


_quantized = Constraint("quantized type", QuantizedType.isinstance)
_Float = Annotated[Type, _scalar_or_tensor_of(ext.any_float)]
_Quantized = Annotated[Type, _scalar_or_tensor_of(_quantized)]
_Storable = Annotated[Type, _scalar_or_tensor_of(ext.signless_int | _quantized)]


class _Cast(
    ext.Operation, dialect=Quant, traits=[ext.Pure], format="$input attr-dict `:` type($input) `to` type($result)"
):
    def check_other_element(self, quantized: QuantizedType, other: Type) -> None:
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
        quantized = QuantizedType(element)
        self.check_other_element(quantized, other)
        if isinstance(quantized, UniformQuantizedPerAxisType):
            self._verify_axis(quantized, container)
        elif isinstance(quantized, UniformQuantizedSubChannelType):
            self._verify_blocks(quantized, container)

    def _verify_blocks(self, quantized: UniformQuantizedSubChannelType, container: Type) -> None:
        if not isinstance(container, TensorType):
            raise self.error("scalar types may not use sub-channel quantization")
        if not container.has_rank:
            raise self.error("tensor containing the sub-channel quantized type must be ranked")
        counts: list[int | None] = [1] * container.rank
        for axis, size in zip(quantized.quantized_dimensions, quantized.block_sizes, strict=True):
            if axis >= container.rank:
                raise self.error(f"quantized dimension {axis} must be less than tensor rank {container.rank}")
            length = None if container.is_dynamic_dim(axis) else container.shape[axis]
            if length is not None and length % size:
                raise self.error(
                    f"tensor dimension size {length} at axis {axis} must be divisible by the corresponding block "
                    f"size {size}"
                )
            counts[axis] = None if length is None else length // size
        if 0 in container.shape:
            raise self.error("tensor dimension size of zero is not allowed with sub-channel quantization")
        shape = quantized.scales.type.shape
        if len(shape) != container.rank:
            raise self.error(f"Rank of scales {len(shape)} must match the rank of the tensor {container.rank}")
        for axis, (count, expected) in enumerate(zip(shape, counts, strict=True)):
            if expected not in (None, count):
                raise self.error(
                    f"dimension size {count} of scales tensor at axis {axis} should match (tensor dimension at axis / "
                    f"block sizes at axis) = {expected}"
                )

    def _verify_axis(self, quantized: UniformQuantizedPerAxisType, container: Type) -> None:
        axis = quantized.quantized_dimension or 0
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

    def check_other_element(self, quantized: QuantizedType, other: Type) -> None:
        if quantized.storage_type is not other:
            raise self.error("storage type in quantized type expected to match integer type")
