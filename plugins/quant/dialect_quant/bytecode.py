"""The encodings of quantized types in bytecode."""

from collections.abc import Sequence
from typing import Any, ClassVar

from dialect_quant.types import AnyQuantizedType, CalibratedQuantizedType, Quant, QuantizedType
from dialect_quant.uniform import UniformQuantizedPerAxisType, UniformQuantizedSubChannelType, UniformQuantizedType
from dialecta.bytecode import ATTRIBUTE, DOUBLE, SIGNED, TYPE, VARINT, BytecodeEncoding, Codec, Record, list_of
from dialecta.ir import Type


def _types(type: QuantizedType) -> list[Any]:
    return [type.flags, type.storage_type, type.expressed_type]


def _limits(type: QuantizedType) -> list[int]:
    return [type.storage_type_min, type.storage_type_max]


def _per_axis(flags: int, storage: Type, expressed: Type, axis: int, least: int, greatest: int, *lists: Any) -> Type:
    scales, zeros = lists
    return UniformQuantizedPerAxisType.get(flags, storage, expressed, scales, zeros, axis, least, greatest)


def _sub_channel(flags: int, storage: Type, expressed: Type, least: int, greatest: int, *rest: Any) -> Type:
    axes, sizes, scales, zeros = rest
    return UniformQuantizedSubChannelType.get(flags, storage, expressed, scales, zeros, axes, sizes, least, greatest)


def _sub_channel_parts(type: UniformQuantizedSubChannelType) -> Sequence[Any]:
    return [*_types(type), *_limits(type), type.quantized_dimensions, type.block_sizes, type.scales, type.zero_points]


def uniform_records(inner_type: Codec) -> tuple[Record, Record]:
    """For the type with one scale, and for that with one for each index of a dimension."""
    first = (VARINT, inner_type, inner_type)
    return (
        Record(
            UniformQuantizedType,
            *(*first, DOUBLE, SIGNED, SIGNED, SIGNED),
            build=UniformQuantizedType.get,
            parts=lambda type: [*_types(type), type.scale, type.zero_point, *_limits(type)],
        ),
        Record(
            UniformQuantizedPerAxisType,
            *(*first, VARINT, SIGNED, SIGNED, list_of(DOUBLE), list_of(SIGNED)),
            build=_per_axis,
            parts=lambda type: [*_types(type), type.quantized_dimension, *_limits(type), type.scales, type.zero_points],
        ),
    )


_RECORDS = (
    Record(
        AnyQuantizedType,
        *(VARINT, TYPE, SIGNED, SIGNED),
        build=lambda flags, storage, least, greatest: AnyQuantizedType.get(flags, storage, None, least, greatest),
        parts=lambda type: [*_types(type)[:2], *_limits(type)] if type.expressed_type is None else None,
    ),
    Record(
        AnyQuantizedType,
        *(VARINT, TYPE, TYPE, SIGNED, SIGNED),
        build=AnyQuantizedType.get,
        parts=lambda type: [*_types(type), *_limits(type)],
    ),
    Record(
        CalibratedQuantizedType,
        *(TYPE, DOUBLE, DOUBLE),
        build=CalibratedQuantizedType.get,
        parts=lambda type: [type.expressed_type, type.min, type.max],
    ),
    *uniform_records(TYPE),
    Record(
        UniformQuantizedSubChannelType,
        *(VARINT, TYPE, TYPE, SIGNED, SIGNED, list_of(SIGNED), list_of(SIGNED), ATTRIBUTE, ATTRIBUTE),
        build=_sub_channel,
        parts=_sub_channel_parts,
    ),
)


class QuantEncoding(BytecodeEncoding, dialect=Quant):
    types: ClassVar[dict[int, Record]] = dict(enumerate(_RECORDS, 1))
