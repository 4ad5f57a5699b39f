"""Python numbers as the bytes that compiled code reads and writes."""

import math
import numbers
import operator
import sys
from typing import Any, Protocol

from dialect_execution_engine.ownership import Call
from dialecta.ir import BF16Type, ComplexType, F16Type, F32Type, F64Type, FloatType, IndexType, IntegerType, Type


class Codec(Protocol):
    """How values of one type cross a call."""

    size: int
    alignment: int

    def encode(self, value: Any, call: Call) -> list[bytes]:
        """The parameters that stand for an argument. Raises if the value is not of the type."""

    def decode(self, data: bytes, call: Call) -> Any: ...


def _plain(value: Any) -> Any:
    """A NumPy scalar, or an array with no dimensions, as a Python number."""
    return value.item() if getattr(value, "shape", None) == () and hasattr(value, "item") else value


class IntegerCodec:
    """A signless integer is taken as signed or as unsigned, and returned as signed; an `i1` as a bool."""

    def __init__(self, type: IntegerType | IndexType) -> None:
        self._width = type.width
        self.size = self.alignment = 1 << ((self._width + 7) // 8 - 1).bit_length()
        half, is_signed = 1 << self._width - 1, isinstance(type, IndexType) or type.is_signed
        self._is_bool = self._width == 1 and not is_signed
        self._lowest = 0 if self._is_bool or (isinstance(type, IntegerType) and type.is_unsigned) else -half
        self._highest = (half if is_signed else 2 * half) - 1

    def encode(self, value: Any, call: Call) -> list[bytes]:
        try:
            number = operator.index(_plain(value))
        except TypeError:
            raise TypeError(f"expected an integer, not {type(value).__name__}") from None
        if not self._lowest <= number <= self._highest:
            raise OverflowError(f"expected an integer from {self._lowest} to {self._highest}")
        return [(number % (1 << self._width)).to_bytes(self.size, sys.byteorder)]

    def decode(self, data: bytes, call: Call) -> int:
        number = (int.from_bytes(data, sys.byteorder) - self._lowest) % (1 << self._width) + self._lowest
        return bool(number) if self._is_bool else number


class FloatCodec:
    def __init__(self, type: FloatType) -> None:
        self._format = type.format
        self.size = self.alignment = type.width // 8

    def encode(self, value: Any, call: Call) -> list[bytes]:
        if not isinstance(value := _plain(value), numbers.Real):
            raise TypeError(f"expected a real number, not {type(value).__name__}")
        number = float(value)
        bits = self._format.from_float(number)
        if self._format.is_infinite(bits) and math.isfinite(number):
            raise OverflowError(f"{number} is too large")
        return [bits.to_bytes(self.size, sys.byteorder)]

    def decode(self, data: bytes, call: Call) -> float:
        return self._format.to_float(int.from_bytes(data, sys.byteorder))


class ComplexCodec:
    def __init__(self, part: FloatCodec) -> None:
        self._part, self.size, self.alignment = part, 2 * part.size, part.alignment

    def encode(self, value: Any, call: Call) -> list[bytes]:
        if not isinstance(value := _plain(value), numbers.Complex):
            raise TypeError(f"expected a complex number, not {type(value).__name__}")
        return [b"".join(self._part.encode(value.real, call) + self._part.encode(value.imag, call))]

    def decode(self, data: bytes, call: Call) -> complex:
        half = self._part.size
        return complex(self._part.decode(data[:half], call), self._part.decode(data[half:], call))


def scalar_codec(type: Type) -> Codec | None:
    if isinstance(type, IntegerType | IndexType) and 1 <= type.width <= 128:
        return IntegerCodec(type)
    if isinstance(type, F16Type | BF16Type | F32Type | F64Type):
        return FloatCodec(type)
    if isinstance(type, ComplexType) and isinstance(part := scalar_codec(type.element_type), FloatCodec):
        return ComplexCodec(part)
    return None
