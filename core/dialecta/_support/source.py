"""A text being parsed, and the way from an offset in it to a line and a column."""

import re
from functools import cached_property

from dialecta._support.strings import to_bytes

_STRETCH = 1024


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

    def line(self, number: int) -> str | None:
        starts, index = self._line_starts, number - self.first_line
        if not 0 <= index < len(starts):
            return None
        margin = "" if index else " " * (self.first_column - 1)
        return margin + self.text[starts[index] : starts[index + 1] if index + 1 < len(starts) else None].rstrip("\r\n")
