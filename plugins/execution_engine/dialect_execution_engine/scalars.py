"""Python numbers as the bytes that compiled code reads and writes."""

import math
import numbers
import operator
import struct
import sys
from collections.abc import Callable
from typing import Any

from dialect_execution_engine.ownership import Call
from dialecta.ir import ComplexType, FloatType, IndexType, IntegerType, Type

_NATIVE_FLOATS = {"f32": struct.Struct("=f"), "f64": struct.Struct("=d")}


def _plain(value: Any) -> Any:
    """A NumPy scalar, or an array with no dimensions, as a Python number."""
    return value.item() if getattr(value, "shape", None) == () and hasattr(value, "item") else value


class BytesCodec:
    """A `Codec` for values that are passed whole, and own no memory."""

    size: int
    alignment: int
    is_spread = False

    def encode(self, value: Any) -> bytes:
        raise NotImplementedError

    def decode(self, data: memoryview) -> Any:
        raise NotImplementedError

    def encoder(self, memory: memoryview, call: Call) -> Callable[[Any], None]:
        def write(value: Any) -> None:
            memory[:] = self.encode(value)

        return write

    def decoder(self, memory: memoryview, call: Call) -> Callable[[], Any]:
        return lambda: self.decode(memory)


class IntegerCodec(BytesCodec):
    """A signless integer is taken as signed or as unsigned, and returned as signed; an `i1` as a bool."""

    def __init__(self, type: IntegerType | IndexType) -> None:
        self._width = type.width
        self.size = self.alignment = 1 << ((self._width + 7) // 8 - 1).bit_length()
        half, is_signed = 1 << self._width - 1, isinstance(type, IndexType) or type.is_signed
        self._is_bool = self._width == 1 and not is_signed
        self._lowest = 0 if self._is_bool or (isinstance(type, IntegerType) and type.is_unsigned) else -half
        self._highest = (half if is_signed else 2 * half) - 1

    def encode(self, value: Any) -> bytes:
        try:
            number = value if type(value) is int else operator.index(_plain(value))
        except TypeError:
            raise TypeError(f"expected an integer, not {type(value).__name__}") from None
        if not self._lowest <= number <= self._highest:
            raise OverflowError(f"expected an integer from {self._lowest} to {self._highest}")
        return (number % (1 << self._width)).to_bytes(self.size, sys.byteorder)

    def decode(self, data: memoryview) -> int:
        number = (int.from_bytes(data, sys.byteorder) - self._lowest) % (1 << self._width) + self._lowest
        return bool(number) if self._is_bool else number


class FloatCodec(BytesCodec):
    def __init__(self, type: FloatType) -> None:
        self._format, self._native = type.format, _NATIVE_FLOATS.get(str(type))
        self.size = self.alignment = (type.width + 7) // 8

    def encode(self, value: Any) -> bytes:
        if type(value) is not float and not isinstance(value := _plain(value), numbers.Real):
            raise TypeError(f"expected a real number, not {type(value).__name__}")
        number = float(value)
        if self._native is not None:
            return self._native.pack(number)
        bits = self._format.from_float(number)
        if math.isfinite(number) and not math.isfinite(self._format.to_float(bits)):
            raise OverflowError(f"{number} is too large")
        return bits.to_bytes(self.size, sys.byteorder)

    def decode(self, data: memoryview) -> float:
        if self._native is not None:
            return float(self._native.unpack(data)[0])
        return self._format.to_float(int.from_bytes(data, sys.byteorder))


class ComplexCodec(BytesCodec):
    def __init__(self, part: FloatCodec) -> None:
        self._part, self.size, self.alignment = part, 2 * part.size, part.alignment

    def encode(self, value: Any) -> bytes:
        if not isinstance(value := _plain(value), numbers.Complex):
            raise TypeError(f"expected a complex number, not {type(value).__name__}")
        return self._part.encode(value.real) + self._part.encode(value.imag)

    def decode(self, data: memoryview) -> complex:
        half = self._part.size
        return complex(self._part.decode(data[:half]), self._part.decode(data[half:]))


def scalar_codec(type: Type) -> BytesCodec | None:
    if isinstance(type, IntegerType | IndexType) and 1 <= type.width <= 128:
        return IntegerCodec(type)
    if isinstance(type, FloatType) and type.width in (8, 16, 32, 64):
        return FloatCodec(type)
    if isinstance(type, ComplexType) and isinstance(part := scalar_codec(type.element_type), FloatCodec):
        return ComplexCodec(part)
    return None
