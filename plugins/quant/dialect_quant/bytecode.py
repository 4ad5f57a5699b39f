"""The encodings of quantized types in bytecode."""

from collections.abc import Sequence
from typing import Any, ClassVar

from dialect_quant.types import Quant, UniformQuantizedType
from dialecta.bytecode import DOUBLE, SIGNED, TYPE, VARINT, BytecodeEncoding, Codec, Record, list_of
from dialecta.ir import FloatAttr, Type


def _per_axis(
    flags: int, storage: Type, expressed: Type, axis: int | None, least: int, greatest: int, scales: Any, zeros: Any
) -> Type:
    return UniformQuantizedType.get(storage, flags & 1, least, greatest, expressed, scales, zeros, axis)


def _per_tensor(flags: int, storage: Type, expressed: Type, scale: float, zero: int, least: int, greatest: int) -> Type:
    return _per_axis(flags, storage, expressed, None, least, greatest, [scale], [zero])


def _parts(type: UniformQuantizedType) -> Sequence[Any]:
    first = [int(type.is_signed), type.storage_type, type.expressed_type]
    limits, scales = [type.storage_type_min, type.storage_type_max], [FloatAttr(scale).value for scale in type.scales]
    if type.quantized_dimension is None:
        return [*first, *scales, *type.zero_points, *limits]
    return [*first, type.quantized_dimension, *limits, scales, type.zero_points]


def uniform_records(inner_type: Codec) -> tuple[Record, Record]:
    """For the type with one scale, and for that with one for each index of a dimension."""
    first = (VARINT, inner_type, inner_type)
    return (
        Record(
            UniformQuantizedType,
            *(*first, DOUBLE, SIGNED, SIGNED, SIGNED),
            build=_per_tensor,
            parts=lambda type: _parts(type) if type.quantized_dimension is None else None,
        ),
        Record(
            UniformQuantizedType,
            *(*first, VARINT, SIGNED, SIGNED, list_of(DOUBLE), list_of(SIGNED)),
            build=_per_axis,
            parts=_parts,
        ),
    )


class QuantEncoding(BytecodeEncoding, dialect=Quant):
    """The other codes are those of the types that this plugin lacks."""

    types: ClassVar[dict[int, Record]] = dict(enumerate(uniform_records(TYPE), 4))
