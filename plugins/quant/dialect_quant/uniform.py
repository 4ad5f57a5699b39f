"""Uniformly quantized types, in which a stored integer `n` stands for `(n - zero_point) * scale`."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self

from dialect_quant.types import QuantizedType, Storage, parse_double, parse_storage
from dialecta.dialects import ext
from dialecta.dialects.ext import AttributeParser, AttributePrinter
from dialecta.ir import (
    Attribute,
    Context,
    DenseElementsAttr,
    DenseFPElementsAttr,
    DenseIntElementsAttr,
    FloatAttr,
    FloatType,
    IntegerType,
    RankedTensorType,
    Type,
)

_MAX_RANK = 64


def _parse_scale(parser: AttributeParser) -> tuple[float, int]:
    return parse_double(parser), parser.parse_integer() if parser.accept(":") else 0


def _scale_text(printer: AttributePrinter, scale: Attribute, zero_point: int) -> str:
    return printer.untyped_text(scale) + (f":{zero_point}" if zero_point else "")


def _check_scales(scales: Iterable[float], expressed: FloatType | None) -> None:
    if expressed is None:
        raise ValueError("uniform quantization requires expressed type")
    format = expressed.format
    smallest, largest = format.to_float(0 if format.is_scale else 1), format.to_float(format.largest())
    for scale in scales:
        if not (0 < scale < math.inf and smallest <= scale <= largest):
            raise ValueError(f"scale {scale:e} out of expressed type range [{smallest:e}, {largest:e}]")


class _Uniform(QuantizedType):
    """All three kinds are spelled `!quant.uniform`, which `UniformQuantizedType` reads."""

    if TYPE_CHECKING:  # neither is optional here
        storage_type: IntegerType
        expressed_type: FloatType

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Type:
        if cls is not UniformQuantizedType:
            raise parser.error("this type is written `!quant.uniform`")
        parser.expect("<")
        storage = parse_storage(parser)
        parser.expect(":")
        expressed = parser.parse_type_of(FloatType)
        has_axes = parser.accept(":")
        if has_axes and parser.peek("{"):
            return _parse_sub_channel(parser, storage, expressed)
        dimension = parser.parse_integer(32) if has_axes else None
        parser.expect(",")
        pairs = parser.parse_list(lambda: _parse_scale(parser), "{}") if has_axes else [_parse_scale(parser)]
        parser.expect(">")
        kind = UniformQuantizedPerAxisType if has_axes else UniformQuantizedType
        return kind.of(*storage, expressed, [scale for scale, _ in pairs], [zero for _, zero in pairs], dimension)


class ScaledType(_Uniform):
    """Has one scale and zero point, or one of each for every index of `quantized_dimension`."""

    scale_attrs: Sequence[ext.F64Attr]
    zeros: Sequence[int]
    quantized_dimension: int | None = None

    @property
    def scales(self) -> list[float]:
        return [scale.value for scale in self.scale_attrs]

    @property
    def zero_points(self) -> list[int]:
        return list(self.zeros)

    @property
    def is_fixed_point(self) -> bool:
        return self.is_signed and not any(self.zeros)

    def along(self, dimension: int) -> "UniformQuantizedPerAxisType":
        """The same scales and zero points, for another dimension."""
        storage = self.storage_type, self.is_signed, self.storage_type_min, self.storage_type_max
        return UniformQuantizedPerAxisType.of(*storage, self.expressed_type, self.scale_attrs, self.zeros, dimension)

    def verify(self) -> None:
        super().verify()
        if not self.zeros or len(self.scale_attrs) != len(self.zeros):
            raise ValueError(f"illegal number of scales and zeroPoints: {len(self.scale_attrs)}, {len(self.zeros)}")
        if (self.quantized_dimension or 0) < 0:
            raise ValueError(f"illegal quantized dimension: {self.quantized_dimension}")
        _check_scales(self.scales, self.expressed_type)

    def print_custom(self, printer: AttributePrinter) -> None:
        self.print_storage(printer)
        scales = ",".join([_scale_text(printer, *pair) for pair in zip(self.scale_attrs, self.zeros, strict=True)])
        axis = self.quantized_dimension
        printer.write(f", {scales}>" if axis is None else f":{axis}, {{{scales}}}>")


class UniformQuantizedType(ScaledType, name="uniform"):
    """One scale and zero point for a whole tensor: `!quant.uniform<i8:f32, 0.5:-3>`."""

    @classmethod
    def get(  # type: ignore[override]
        cls,
        flags: int,
        storage_type: Type,
        expressed_type: Type,
        scale: float,
        zero_point: int,
        storage_type_min: int,
        storage_type_max: int,
        context: Context | None = None,
    ) -> Self:
        storage = storage_type, flags & cls.FLAG_SIGNED, storage_type_min, storage_type_max
        return cls.of(*storage, expressed_type, [scale], [zero_point], context=context)

    @property
    def scale(self) -> float:
        return self.scales[0]

    @property
    def zero_point(self) -> int:
        return self.zeros[0]


class UniformQuantizedPerAxisType(ScaledType, name="uniform_per_axis"):
    """A scale and a zero point for each index of one dimension: `!quant.uniform<i8:f32:1, {0.5, 2.0:1}>`."""

    @classmethod
    def get(  # type: ignore[override]
        cls,
        flags: int,
        storage_type: Type,
        expressed_type: Type,
        scales: Sequence[float],
        zero_points: Sequence[int],
        quantized_dimension: int,
        storage_type_min: int,
        storage_type_max: int,
        context: Context | None = None,
    ) -> Self:
        storage = storage_type, flags & cls.FLAG_SIGNED, storage_type_min, storage_type_max
        return cls.of(*storage, expressed_type, scales, zero_points, int(quantized_dimension), context=context)


class UniformQuantizedSubChannelType(_Uniform, name="uniform_sub_channel"):
    """A scale and a zero point for each block of a tensor: `!quant.uniform<i8:f32:{0:1, 1:2}, {{0.5}, {2.0:1}}>`."""

    scales: DenseFPElementsAttr
    zero_points: DenseIntElementsAttr
    blocks: Sequence[int]
    """Each dimension that has blocks, followed by their size."""

    @classmethod
    def get(  # type: ignore[override]
        cls,
        flags: int,
        storage_type: Type,
        expressed_type: Type,
        scales: Attribute,
        zero_points: Attribute,
        quantized_dimensions: Sequence[int],
        block_sizes: Sequence[int],
        storage_type_min: int,
        storage_type_max: int,
        context: Context | None = None,
    ) -> Self:
        storage = storage_type, flags & cls.FLAG_SIGNED, storage_type_min, storage_type_max
        blocks = [number for pair in zip(quantized_dimensions, block_sizes, strict=True) for number in pair]
        return cls.of(*storage, expressed_type, scales, zero_points, blocks, context=context)

    @property
    def quantized_dimensions(self) -> list[int]:
        return list(self.blocks[::2])

    @property
    def block_sizes(self) -> list[int]:
        return list(self.blocks[1::2])

    def verify(self) -> None:
        super().verify()
        scales, zeros = self.scales.type, self.zero_points.type
        if scales.element_type != self.expressed_type or zeros.element_type != self.storage_type:
            raise ValueError("the scales must have the expressed type, and the zero points the storage type")
        if scales.shape != zeros.shape or not scales.rank or not scales.num_elements:
            raise ValueError(f"scales and zeroPoints need one shape, with elements: {scales.shape}, {zeros.shape}")
        for dimension, size in zip(self.quantized_dimensions, self.block_sizes, strict=True):
            if dimension < 0:
                raise ValueError(f"illegal quantized dimension: {dimension}")
            if size <= 0:
                raise ValueError(f"illegal block size: {size}")
        _check_scales(self.scales, self.expressed_type)

    def print_custom(self, printer: AttributePrinter) -> None:
        self.print_storage(printer)
        width = self.storage_type_integral_width
        zeros = [zero if self.is_signed else ext.to_unsigned(zero, width) for zero in self.zero_points]
        texts = [_scale_text(printer, self.scales.element(number), zero) for number, zero in enumerate(zeros)]
        for size in reversed(self.scales.type.shape):
            texts = [f"{{{', '.join(texts[start : start + size])}}}" for start in range(0, len(texts), size)]
        blocks = [f"{axis}:{size}" for axis, size in zip(self.quantized_dimensions, self.block_sizes, strict=True)]
        printer.write(f":{{{', '.join(blocks)}}}, {texts[0]}>")


UniformQuantizedPerAxisType.mnemonic = UniformQuantizedSubChannelType.mnemonic = UniformQuantizedType.mnemonic


def _parse_nested(parser: AttributeParser, pairs: list[tuple[float, int]], depth: int = 0) -> list[int]:
    """Reads scales in nested braces into `pairs`, and gives their shape."""
    if depth and not parser.peek("{"):
        pairs.append(_parse_scale(parser))
        return []
    if depth == _MAX_RANK:
        raise parser.error(f"scales may nest at most {_MAX_RANK} deep")
    shapes = parser.parse_list(lambda: _parse_nested(parser, pairs, depth + 1), "{}")
    if not shapes or shapes.count(shapes[0]) != len(shapes):
        raise parser.error("tensor literal is invalid; ranks are not consistent between elements")
    return [len(shapes), *shapes[0]]


def _parse_sub_channel(parser: AttributeParser, storage: Storage, expressed: FloatType) -> Type:
    def block() -> tuple[int, int]:
        dimension = parser.parse_integer(32)
        parser.expect(":")
        return dimension, parser.parse_integer()

    blocks = [number for pair in parser.parse_list(block, "{}") for number in pair]
    parser.expect(",")
    pairs: list[tuple[float, int]] = []
    shape = _parse_nested(parser, pairs)
    parser.expect(">")
    _check_scales([scale for scale, _ in pairs], expressed)
    width = storage[0].width
    for _, zero in pairs:
        if not -(1 << width - 1) <= zero < 1 << width:
            raise ValueError(f"the zero point {zero} does not fit the storage type")
    floats = [FloatAttr.get(expressed, scale) for scale, _ in pairs]
    scales = DenseElementsAttr.get(floats, type=RankedTensorType.get(shape, expressed))
    words = [ext.to_unsigned(zero, width) for _, zero in pairs]
    zeros = DenseElementsAttr.from_words(RankedTensorType.get(shape, storage[0]), words)
    return UniformQuantizedSubChannelType.of(*storage, expressed, scales, zeros, blocks)
