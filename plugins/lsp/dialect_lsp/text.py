"""What can be told about MLIR text with no grammar. Every copy that is made here keeps the offsets of its original."""

import re
from typing import NamedTuple

from dialecta.ir import FileLineColLoc, Location

SUFFIX_ID = r"(?:[0-9]++|[A-Za-z$._-][A-Za-z0-9_$.-]*+)"
BARE_ID = r"[A-Za-z_][A-Za-z0-9_$.]*+"
MASKED_STRING = r'"~*+"'

_STRING_OR_COMMENT = re.compile(r'"((?:[^"\\\n]++|\\.)*+)("?)|//[^\n\r]*+')
_PARENTHESIS = re.compile(r"[()]")
# Where an attribute is expected, `loc(...)` is a value and not the location of what precedes it.
_TRAILING_LOCATION = re.compile(r"[^\s=\[(<,:](?:\s++|(?<=[\])>}\"]))(loc\s*+)\(")
_TOKEN = re.compile(rf"[%^#!]{SUFFIX_ID}|@?(?:{MASKED_STRING}|{BARE_ID})|[0-9][\w.]*+|\S")


class Span(NamedTuple):
    """A stretch of text, by the offsets of its characters."""

    start: int
    end: int


def masked(text: str) -> str:
    """With spaces for comments and tildes inside strings, so that neither is taken for code."""
    return _STRING_OR_COMMENT.sub(lambda m: " " * len(m[0]) if m[1] is None else f'"{"~" * len(m[1])}{m[2]}', text)


def after_parentheses(code: str, start: int, limit: int) -> int | None:
    """The end of the parentheses that open at `start` in masked text, if they close before `limit`."""
    depth = 0
    for match in _PARENTHESIS.finditer(code, start, limit):
        depth += 1 if match[0] == "(" else -1
        if not depth:
            return match.end()
    return None


def without_locations(text: str) -> str:
    """With spaces for each trailing `loc(...)`, so that ops and arguments are located where they are written."""
    code, parts, done = masked(text), [], 0
    while match := _TRAILING_LOCATION.search(code, done):
        end = after_parentheses(code, match.end(1), len(code))
        if end is None:
            break
        parts += [text[done : match.start(1)], " " * (end - match.start(1))]
        done = end
    return "".join(parts) + text[done:]


def token_span(code: str, start: int) -> Span:
    """The token that starts here in masked text. It is empty if there is none."""
    match = _TOKEN.match(code, start)
    return Span(start, match.end() if match else start)


class ParsedText:
    """A text that has been given to the parser, whose columns count bytes."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._line_starts = [0, *[match.end() for match in re.finditer("\n", text)]]

    def offset_of(self, location: Location) -> int | None:
        """None for a location that is not in this text."""
        if not isinstance(location, FileLineColLoc) or location.filename != "-":
            return None
        if not 0 < location.start_line <= len(self._line_starts):
            return None
        start, width = self._line_starts[location.start_line - 1], max(location.start_col - 1, 0)
        return start + len(self._text[start : start + width].encode()[:width].decode(errors="ignore"))
