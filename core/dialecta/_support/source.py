"""An input: a text, with the way from an offset in it to a line and a column, or bytecode."""

import mmap
import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat
from operator import sub

from dialecta._support.strings import decode_source, to_bytes

BYTECODE_MAGIC = b"ML\xefR"
_STRETCH = 1024
_MAPPED_SIZE = 16 << 20  # a mapped file must not change while it is used, so only a large one is worth the risk


class Source:
    """A named text to be parsed."""

    def __init__(self, name: str, text: str, first_line: int = 1, first_column: int = 1) -> None:
        self.name = name
        self.text = text
        self.first_line = first_line
        self.first_column = first_column
        self._is_ascii = text.isascii()

    @property
    def origin(self) -> tuple[int, int]:
        """The place that stands for the whole text: 0:0 for a file, and its start for a later piece of one."""
        start = (self.first_line, self.first_column)
        return (0, 0) if start == (1, 1) else start

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *map(re.Match.end, re.finditer("\n", self.text))]

    @cached_property
    def _marks(self) -> list[tuple[int, int]]:
        """For the start of each stretch of the text: its line's index, and where that line starts.

        It is quicker to make than the list of all lines, and most runs ask for few locations.
        """
        text, marks = self.text, [(0, 0)]
        for start in range(0, len(text), _STRETCH):
            (index, line_start), end = marks[-1], start + _STRETCH
            marks.append((index + text.count("\n", start, end), text.rfind("\n", start, end) + 1 or line_start))
        return marks

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """Both count from 1, and the column counts bytes."""
        text, mark = self.text, offset - offset % _STRETCH
        index, start = self._marks[offset // _STRETCH]
        index, start = index + text.count("\n", mark, offset), text.rfind("\n", mark, offset) + 1 or start
        column = offset - start if self._is_ascii else len(to_bytes(text[start:offset]))
        return index + self.first_line, column + (1 if index else self.first_column)

    def lines_and_columns(self, offsets: Sequence[int]) -> tuple[Iterable[int], Iterable[int]]:
        """`line_and_column` for many, as the lines and the columns."""
        if not self._is_ascii or self.origin != (0, 0) or len(offsets) * _STRETCH < len(self.text):
            places = list(map(self.line_and_column, offsets))
            return [line for line, _ in places], [column for _, column in places]
        starts = self._line_starts
        lines, ends = list(map(bisect_right, repeat(starts), offsets)), [0, *[start - 1 for start in starts]]
        return lines, map(sub, offsets, map(ends.__getitem__, lines))

    def line(self, number: int) -> str | None:
        starts, index = self._line_starts, number - self.first_line
        if not 0 <= index < len(starts):
            return None
        margin = "" if index else " " * (self.first_column - 1)
        return margin + self.text[starts[index] : starts[index + 1] if index + 1 < len(starts) else None].rstrip("\r\n")


class BinarySource(Source):
    """Bytecode, which has no text to show."""

    def __init__(self, name: str, data: bytes | mmap.mmap) -> None:
        super().__init__(name, "")
        self.data = memoryview(data)

    def line(self, number: int) -> None:
        return None


def source_of(name: str, data: str | bytes | bytearray | memoryview) -> Source:
    """Bytecode is known by its first bytes."""
    if isinstance(data, str):
        return Source(name, data.removeprefix("\ufeff"))
    data = data if isinstance(data, bytes) else memoryview(data).tobytes()
    return BinarySource(name, data) if data.startswith(BYTECODE_MAGIC) else Source(name, decode_source(data))


def file_source(name: str, path: str | os.PathLike[str] | int) -> Source:
    """Large bytecode is mapped into memory, and is not read. A file descriptor is left open."""
    with open(path, "rb", closefd=not isinstance(path, int)) as file:
        is_large = os.fstat(file.fileno()).st_size >= _MAPPED_SIZE and file.tell() == 0
        if is_large and file.peek().startswith(BYTECODE_MAGIC):
            return BinarySource(name, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        return source_of(name, file.read())


def check_still_mapped(sources: Iterable[BinarySource]) -> None:
    """To touch a part of a mapped file that has been cut off would end the process."""
    for source in sources:
        mapping = source.data.obj
        if isinstance(mapping, mmap.mmap) and mapping.size() < len(mapping):
            raise ValueError(f"'{source.name}' was overwritten while IR that was read from it still refers to it")
