"""How the numbers of dense elements lie in bytes."""

from __future__ import annotations

import struct
from collections.abc import Sequence

from dialecta._ir.shaped import ShapedType
from dialecta._ir.types import ComplexType, FloatType, IndexType, IntegerType, Type

_STRUCT_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}

Scalar = IntegerType | IndexType | FloatType


def scalar_of(element_type: Type) -> Scalar | None:
    """The type of an element, or of each half of a complex one; None if elements are not numbers."""
    scalar = element_type.element_type if isinstance(element_type, ComplexType) else element_type
    return scalar if isinstance(scalar, Scalar) else None


def storage_size(scalar: Scalar) -> int:
    return max((scalar.width + 7) // 8, 1)


def element_size(shaped: ShapedType) -> int:
    scalar = scalar_of(shaped._element_type)
    if scalar is None:
        raise ValueError(f"the elements of {shaped} are not numbers")
    return storage_size(scalar) * (1 if scalar is shaped._element_type else 2)


def pack(scalar: Scalar, words: Sequence[int]) -> bytes:
    """Numbers, given as their bits or as signed integers, in little-endian storage."""
    size, mask = storage_size(scalar), (1 << scalar.width) - 1
    if size in _STRUCT_CODES:
        return struct.pack(f"<{len(words)}{_STRUCT_CODES[size]}", *[word & mask for word in words])
    return b"".join([(word & mask).to_bytes(size, "little") for word in words])


def unpack(scalar: Scalar, data: bytes | memoryview) -> Sequence[int]:
    size = storage_size(scalar)
    if size in _STRUCT_CODES:
        words: Sequence[int] = struct.unpack(f"<{len(data) // size}{_STRUCT_CODES[size]}", data)
    else:
        words = [int.from_bytes(data[start : start + size], "little") for start in range(0, len(data), size)]
    return [word & ((1 << scalar.width) - 1) for word in words] if scalar.width % 8 else words


def pack_bits(data: bytes | memoryview) -> bytes:
    """Booleans of one byte each, with eight to a byte."""
    bits = int(bytes(data).translate(bytes.maketrans(b"\0\1", b"01"))[::-1] or b"0", 2)
    return bits.to_bytes((len(data) + 7) // 8, "little")


def unpack_bits(data: bytes, count: int) -> bytes:
    """`count` stored booleans with one byte each, or one for all."""
    if data in (b"\x00", b"\xff"):
        return bytes([data[0] & 1])
    if len(data) == count > 1:  # as MLIR writes it after version 22
        return data.translate(b"\0" + b"\1" * 255)
    if len(data) != (count + 7) // 8:
        raise ValueError(f"{len(data)} bytes are not the size of {count} booleans")
    bits = f"{int.from_bytes(data, 'little'):0{count}b}"[::-1][:count]
    return bits.encode().translate(bytes.maketrans(b"01", b"\0\1"))
