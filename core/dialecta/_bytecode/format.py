"""The constants of the format, and its numbers and sections."""

from __future__ import annotations

import enum
from collections.abc import Sequence

Data = bytes | bytearray | memoryview

# The version of the format that brought each feature.
DIALECT_VERSIONS, REGION_SECTIONS, USE_ORDERS, OPTIONAL_LOCATIONS, PROPERTIES_SECTION, NATIVE_SIZES = range(1, 7)
NEWEST_VERSION = NATIVE_SIZES

PRODUCER = "Dialecta"
LARGE_BLOB = 4096
"""Data of this many bytes is worth a view in place of a copy."""

HAS_ATTRIBUTES, HAS_RESULTS, HAS_OPERANDS, HAS_SUCCESSORS, HAS_REGIONS, HAS_USE_ORDERS, HAS_PROPERTIES = (
    1 << bit for bit in range(7)
)
BLOB_RESOURCE, BOOL_RESOURCE, STRING_RESOURCE = range(3)

VARINT_SIZES = bytes([(byte & -byte).bit_length() or 9 for byte in range(256)])
"""The length of a number, by its first byte."""
_PADDING, _IS_ALIGNED = b"\xcb", 0x80
_ONE_BYTE_VARINTS = bytes(range(1, 256, 2))
_HALVES = bytes([byte >> 1 for byte in range(256)])


class Section(enum.IntEnum):
    STRINGS = 0
    DIALECTS = 1
    ENTRIES = 2
    ENTRY_SIZES = 3
    IR = 4
    RESOURCES = 5
    RESOURCE_SIZES = 6
    DIALECT_VERSION = 7
    PROPERTIES = 8


def varint(number: int) -> bytes:
    """An unsigned 64-bit number. The zeros at the low end of its first byte count the bytes that follow."""
    size = (number.bit_length() + 6) // 7 or 1
    if size > 8:
        return b"\0" + number.to_bytes(8, "little")
    return ((number << 1 | 1) << size - 1).to_bytes(size, "little")


class Varints(dict[int, bytes]):
    """Remembers encoded numbers. Those below `count` are made in bulk, which is three times as fast."""

    def __init__(self, count: int) -> None:
        for size in range(1, 5):
            numbers = range(len(self), min(count, 1 << 7 * size))
            marked = range((2 * numbers.start + 1) << size - 1, numbers.stop << size, 1 << size)
            self.update(zip(numbers, [number.to_bytes(size, "little") for number in marked], strict=True))

    def __missing__(self, number: int) -> bytes:
        encoded = self[number] = varint(number)
        return encoded


def padding(offset: int, alignment: int) -> bytes:
    return _PADDING * (-offset % alignment)


def section(kind: Section, pieces: Sequence[Data], offset: int = 0, alignment: int = 1) -> list[Data]:
    """With an `alignment`, the section must start at `offset` in the file."""
    header = bytes([kind | _IS_ALIGNED * (alignment > 1)]) + varint(sum(map(len, pieces)))
    if alignment > 1:
        header += varint(alignment)
        header += padding(offset + len(header), alignment)
    return [header, *pieces]


def cut_short() -> ValueError:
    return ValueError("the data ends too early")


class Cursor:
    """Reads a stretch of a file, and raises `ValueError` at its end. Positions count from the start of the file."""

    __slots__ = ("_data", "_end", "_position")

    def __init__(self, data: bytes | memoryview, position: int, end: int) -> None:
        self._data, self._position, self._end = data, position, end

    @property
    def remaining(self) -> int:
        """How many bytes are left."""
        return self._end - self._position

    def read_bytes(self, count: int) -> bytes | memoryview:
        """The next `count` bytes, which are not copied."""
        start, end = self._position, self._position + count
        if end > self._end:
            raise cut_short()
        self._position = end
        return self._data[start:end]

    def read_varint(self) -> int:
        """An unsigned number of up to 64 bits."""
        position = self._position
        if position >= self._end:
            raise cut_short()
        first = self._data[position]
        if first & 1:
            self._position = position + 1
            return first >> 1
        size = VARINT_SIZES[first]
        return int.from_bytes(self.read_bytes(size), "little") >> (size if first else 8)

    def read_signed(self) -> int:
        """A signed number of up to 64 bits."""
        zigzag = self.read_varint()
        return zigzag >> 1 ^ -(zigzag & 1)

    def read_bool(self) -> bool:
        """One byte."""
        return bool(self.read_bytes(1)[0])

    def read_count(self) -> int:
        """The number of the items that follow, each of which takes a byte at least."""
        return self._possible(self.read_varint())

    def _possible(self, count: int) -> int:
        if count > self._end - self._position:
            raise ValueError(f"a count of {count} exceeds the {self.remaining} bytes that are left")
        return count

    def _read_flagged(self) -> tuple[int, int]:
        return divmod(self.read_varint(), 2)

    def _read_varints(self, count: int) -> Sequence[int]:
        """Tuned: the sizes of a file's many locations each take one byte."""
        chunk = bytes(self._data[self._position : self._position + self._possible(count)])
        if chunk.translate(None, _ONE_BYTE_VARINTS):
            return [self.read_varint() for _ in range(count)]
        self._position += count
        return chunk.translate(_HALVES)

    def _read_part(self, size: int) -> Cursor:
        start = self._position
        self.read_bytes(size)
        return Cursor(self._data, start, self._position)

    def _align(self, alignment: int) -> None:
        if alignment.bit_count() != 1 or alignment >> 32:
            raise ValueError(f"an alignment of {alignment} is not a 32-bit power of two")
        if bytes(self.read_bytes(-self._position % alignment)).strip(_PADDING):
            raise ValueError("there are other bytes where padding should be")

    def _read_section_header(self) -> tuple[int, int]:
        """Its kind and its size."""
        kind, size = self.read_bytes(1)[0], self.read_varint()
        if kind & _IS_ALIGNED:
            self._align(self.read_varint())
        if size > self.remaining:
            raise ValueError(f"the data ends too early: a section of {size} bytes has only {self.remaining}")
        return kind & ~_IS_ALIGNED, size

    def _expect_section(self, expected: Section) -> int:
        kind, size = self._read_section_header()
        if kind != expected:
            raise ValueError(f"expected section {expected.value}, but found section {kind}")
        return size

    def _expect_end(self, subject: str) -> None:
        if self.remaining:
            raise ValueError(f"{self.remaining} bytes are left over after {subject}")
