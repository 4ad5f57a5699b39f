"""Between offsets into a text and an editor's lines and columns."""

import re
from bisect import bisect_right

from lsprotocol import types

from dialect_lsp.text import Span

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """Columns count units of `encoding`.

    The protocol ends a line only at LF, CRLF or CR. The conversions of pygls also end one at a form feed or U+2028,
    and split the whole text for each position.
    """

    def __init__(self, text: str, encoding: str) -> None:
        self._text = text
        self._is_ascii = text.isascii()
        self._codec, self._unit = _CODECS[encoding]
        self._starts = [0, *[match.end() for match in re.finditer(r"\r\n?|\n", text)], len(text) + 1]

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line, or of the text, stands for that end."""
        if position.line + 1 >= len(self._starts):
            return len(self._text)
        start = self._starts[position.line]
        line = self._text[start : self._starts[position.line + 1]].rstrip("\r\n")
        return start + len(line.encode(self._codec)[: position.character * self._unit].decode(self._codec, "ignore"))

    def position(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        start = self._starts[line]
        column = offset - start if self._is_ascii else len(self._text[start:offset].encode(self._codec)) // self._unit
        return types.Position(line, column)

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))
