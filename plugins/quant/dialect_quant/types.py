"""What all quantized types share, and those that have no scale."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from dialecta.dialects import ext
from dialecta.dialects.ext import AttributeParser, AttributePrinter
from dialecta.ir import Context, F64Type, FloatType, IntegerType, ShapedType, Type, with_element_type

Storage = tuple[IntegerType, bool, int, int]
"""The type, whether it is signed, and the least and the greatest number."""


class Quant(ext.Dialect, name="quant"):
    """The element types of quantized tensors, and the casts to and from them."""

    allows_inlining = True


def _full_range(width: int, is_signed: bool) -> tuple[int, int]:
    count = 1 << width
    return (-count // 2, count // 2 - 1) if is_signed else (0, count - 1)


def _parse_storage_type(parser: AttributeParser) -> tuple[IntegerType, bool]:
    start, keyword = parser.position, parser.peek_keyword() or ""
    if keyword.startswith("u") and keyword[1:].isdecimal() and len(keyword) < 6:
        storage, is_signed = IntegerType.get_signless(int(parser.parse_keyword()[1:]), parser.context), False
    else:
        storage = parser.parse_type_of(IntegerType)
        is_signed = not storage.is_unsigned
    if not 0 < storage.width <= 32:
        raise parser.error(f"illegal storage type size: {storage.width}", start)
    return storage, is_signed


def parse_storage(parser: AttributeParser) -> Storage:
    """`i8`, `u8` or `i8<-127:127>`."""
    storage, is_signed = _parse_storage_type(parser)
    least, greatest = _full_range(storage.width, is_signed)
    if parser.accept("<"):
        least = parser.parse_integer()
        parser.expect(":")
        greatest = parser.parse_integer()
        parser.expect(">")
    return storage, is_signed, least, greatest


def parse_double(parser: AttributeParser) -> float:
    f64 = F64Type.get(parser.context)
    return f64.format.to_float(parser.parse_float(f64))


def _replaced(container: Type, old: Type | None, new: Type | None) -> Type:
    element = container.element_type if isinstance(container, ShapedType) else container
    if new is None or element != old:
        raise TypeError(f"Invalid cast of '{container}'")
    return with_element_type(container, new) if isinstance(container, ShapedType) else new


class QuantizedType(ext.Type, dialect=Quant):
    """An integer of `storage_type` that stands for a float of `expressed_type`. The casts also take shaped types."""

    FLAG_SIGNED: ClassVar[int] = 1

    storage_type: IntegerType | None
    is_signed: bool
    storage_type_min: int
    storage_type_max: int
    expressed_type: FloatType | None

    @classmethod
    def of(cls, *parameters: Any, context: Context | None = None) -> Self:
        """From the declared parameters, where `get` takes upstream's."""
        return super().get(*parameters, context=context)

    @staticmethod
    def default_minimum_for_integer(is_signed: bool, integral_width: int) -> int:
        return _full_range(integral_width, is_signed)[0]

    @staticmethod
    def default_maximum_for_integer(is_signed: bool, integral_width: int) -> int:
        return _full_range(integral_width, is_signed)[1]

    @property
    def flags(self) -> int:
        return self.FLAG_SIGNED if self.is_signed else 0

    @property
    def storage_type_integral_width(self) -> int:
        return 0 if self.storage_type is None else self.storage_type.width

    @property
    def quantized_element_type(self) -> Self:
        return self

    def is_compatible_expressed_type(self, candidate: Type) -> bool:
        return (candidate.element_type if isinstance(candidate, ShapedType) else candidate) == self.expressed_type

    def cast_from_storage_type(self, candidate: Type) -> Type:
        return _replaced(candidate, self.storage_type, self)

    def cast_from_expressed_type(self, candidate: Type) -> Type:
        return _replaced(candidate, self.expressed_type, self)

    def cast_expressed_to_storage_type(self, candidate: Type) -> Type:
        return _replaced(candidate, self.expressed_type, self.storage_type)

    @staticmethod
    def cast_to_storage_type(type: Type) -> Type:
        element = _quantized_in(type)
        return _replaced(type, element, element.storage_type)

    @staticmethod
    def cast_to_expressed_type(type: Type) -> Type:
        element = _quantized_in(type)
        return _replaced(type, element, element.expressed_type)

    def verify(self) -> None:
        if not 0 < self.storage_type_integral_width <= 32:
            raise ValueError(f"illegal storage type size: {self.storage_type_integral_width}")
        least, greatest = _full_range(self.storage_type_integral_width, self.is_signed)
        if not least <= self.storage_type_min < self.storage_type_max <= greatest:
            raise ValueError(f"illegal storage min and storage max: ({self.storage_type_min}:{self.storage_type_max})")

    def print_storage(self, printer: AttributePrinter) -> None:
        """Writes all up to the expressed type."""
        width = self.storage_type_integral_width
        printer.write(f"<{'i' if self.is_signed else 'u'}{width}")
        if (self.storage_type_min, self.storage_type_max) != _full_range(width, self.is_signed):
            printer.write(f"<{self.storage_type_min}:{self.storage_type_max}>")
        if self.expressed_type is not None:
            printer.print(":", self.expressed_type)


def _quantized_in(type: Type) -> QuantizedType:
    element = type.element_type if isinstance(type, ShapedType) else type
    if not QuantizedType.isinstance(element):
        raise TypeError(f"Invalid cast of '{type}', which is not quantized")
    return QuantizedType(element)


class AnyQuantizedType(QuantizedType, name="any"):
    """Only its storage is settled: `!quant.any<i8:f32>`."""

    @classmethod
    def get(  # type: ignore[override]
        cls,
        flags: int,
        storage_type: Type,
        expressed_type: Type | None,
        storage_type_min: int,
        storage_type_max: int,
        context: Context | None = None,
    ) -> Self:
        storage = storage_type, flags & cls.FLAG_SIGNED, storage_type_min, storage_type_max
        return cls.of(*storage, expressed_type, context=context)

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Type:
        parser.expect("<")
        storage = parse_storage(parser)
        expressed = parser.parse_type_of(FloatType) if parser.accept(":") else None
        parser.expect(">")
        return cls.of(*storage, expressed)

    def print_custom(self, printer: AttributePrinter) -> None:
        self.print_storage(printer)
        printer.write(">")


class CalibratedQuantizedType(QuantizedType, name="calibrated"):
    """Only the range of its floats is settled: `!quant.calibrated<f32<-1.0:1.0>>`."""

    limits: Sequence[ext.F64Attr]

    @classmethod
    def get(cls, expressed_type: Type, min: float, max: float, context: Context | None = None) -> Self:  # type: ignore[override]
        return cls.of(None, False, 0, 0, expressed_type, [min, max], context=context)

    @property
    def min(self) -> float:
        return self.limits[0].value

    @property
    def max(self) -> float:
        return self.limits[1].value

    def verify(self) -> None:
        if not self.min < self.max:
            raise ValueError(f"illegal min and max: ({self.min:e}:{self.max:e})")

    @classmethod
    def parse_custom(cls, parser: AttributeParser, type: Type | None) -> Type:
        parser.expect("<")
        expressed = parser.parse_type_of(FloatType)
        parser.expect("<")
        least = parse_double(parser)
        parser.expect(":")
        greatest = parse_double(parser)
        parser.expect(">")
        parser.expect(">")
        return cls.get(expressed, least, greatest)

    def print_custom(self, printer: AttributePrinter) -> None:
        assert self.expressed_type is not None
        printer.print("<", self.expressed_type, f"<{':'.join(map(printer.untyped_text, self.limits))}>>")
