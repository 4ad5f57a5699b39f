"""Uniformly quantized types, in which a stored integer `n` stands for `(n - zero_point) * scale`."""

import math
from collections.abc import Sequence
from typing import Self

from dialecta.dialects import ext
from dialecta.dialects.ext import AttributeParser, AttributePrinter
from dialecta.ir import F64Type, FloatAttr, FloatType, IntegerType, Type


class Quant(ext.Dialect, name="quant"):
    """The element types of quantized tensors, and the casts to and from them."""

    allows_inlining = True


def _full_range(storage: IntegerType, is_signed: bool) -> tuple[int, int]:
    count = 1 << storage.width
    return (-count // 2, count // 2 - 1) if is_signed else (0, count - 1)


def _parse_storage(parser: AttributeParser) -> tuple[IntegerType, bool]:
    start, keyword = parser.position, parser.peek_keyword() or ""
    if keyword.startswith("u") and keyword[1:].isdecimal() and len(keyword) < 6:
        storage, is_signed = IntegerType.get_signless(int(parser.parse_keyword()[1:]), parser.context), False
    else:
        storage = parser.parse_type_of(IntegerType)
        is_signed = not storage.is_unsigned
    if not 0 < storage.width <= 32:
        raise parser.error(f"illegal storage type size: {storage.width}", start)
    return storage, is_signed


def _parse_scale(parser: AttributeParser) -> tuple[FloatAttr, int]:
    f64 = F64Type.get(parser.context)
    scale = FloatAttr.get(f64, f64.format.to_float(parser.parse_float(f64)))
    return scale, parser.parse_integer() if parser.accept(":") else 0


class UniformQuantizedType(ext.Type, dialect=Quant, name="uniform"):
    """Has one scale and zero point, or one of each for every index of `quantized_dimension`."""

    storage_type: IntegerType
    is_signed: bool
    storage_type_min: int
    storage_type_max: int
    expressed_type: FloatType
    scales: Sequence[ext.F64Attr]
    zero_points: Sequence[int]
    quantized_dimension: int | None = None

    def along(self, dimension: int) -> Self:
        """The same scales and zero points, for another dimension."""
        storage = self.storage_type, self.is_signed, self.storage_type_min, self.storage_type_max
        return self.get(*storage, self.expressed_type, self.scales, self.zero_points, dimension)

    def verify(self) -> None:
        least, greatest = _full_range(self.storage_type, self.is_signed)
        if not least <= self.storage_type_min < self.storage_type_max <= greatest:
            raise ValueError(f"illegal storage min and storage max: ({self.storage_type_min}:{self.storage_type_max})")
        if not self.scales or len(self.scales) != len(self.zero_points):
            raise ValueError(f"illegal number of scales and zeroPoints: {len(self.scales)}, {len(self.zero_points)}")
        if self.quantized_dimension is None and len(self.scales) > 1:
            raise ValueError("several scales need a quantized dimension")
        if (self.quantized_dimension or 0) < 0:
            raise ValueError(f"illegal quantized dimension: {self.quantized_dimension}")
        format = self.expressed_type.format
        smallest, largest = format.to_float(0 if format.is_scale else 1), format.to_float(format.largest())
        for scale in [scale.value for scale in self.scales]:
            if not (0 < scale < math.inf and smallest <= scale <= largest):
                raise ValueError(f"scale {scale:e} out of expressed type range [{smallest:e}, {largest:e}]")

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Type:
        parser.expect("<")
        storage, is_signed = _parse_storage(parser)
        least, greatest = _full_range(storage, is_signed)
        if parser.accept("<"):
            least = parser.parse_integer()
            parser.expect(":")
            greatest = parser.parse_integer()
            parser.expect(">")
        parser.expect(":")
        expressed = parser.parse_type_of(FloatType)
        dimension = parser.parse_integer(32) if parser.accept(":") else None
        parser.expect(",")
        pairs = [_parse_scale(parser)] if dimension is None else parser.parse_list(lambda: _parse_scale(parser), "{}")
        parser.expect(">")
        scales, zero_points = [scale for scale, _ in pairs], [zero for _, zero in pairs]
        return cls.get(storage, is_signed, least, greatest, expressed, scales, zero_points, dimension)

    def print_custom(self, printer: AttributePrinter) -> None:
        printer.write(f"<{'i' if self.is_signed else 'u'}{self.storage_type.width}")
        if (self.storage_type_min, self.storage_type_max) != _full_range(self.storage_type, self.is_signed):
            printer.write(f"<{self.storage_type_min}:{self.storage_type_max}>")
        pairs = zip(self.scales, self.zero_points, strict=True)
        scales = ",".join([printer.untyped_text(scale) + (f":{zero}" if zero else "") for scale, zero in pairs])
        axis = self.quantized_dimension
        printer.print(":", self.expressed_type, f", {scales}>" if axis is None else f":{axis}, {{{scales}}}>")
