"""Reads tokens straight from the text. There are no token objects: `position` is where the next one starts."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from typing import TypeVar

from dialecta._ir.context import Context
from dialecta._ir.locations import Location, materialize
from dialecta._support.diagnostics import DiagnosticError
from dialecta._support.integers import from_decimal, to_signed
from dialecta._support.limits import MAX_LITERAL_DIGITS, Nesting
from dialecta._support.source import Source
from dialecta._support.strings import from_bytes, to_bytes

_T = TypeVar("_T")

SUFFIX_ID = r"(?:\d++|[A-Za-z$._-][\w$.-]*+)"
_BARE_ID = r"[A-Za-z_][\w$.]*+"


def matcher(pattern: str) -> Callable[[str, int], re.Match[str] | None]:
    return re.compile(pattern, re.ASCII).match


_space = re.compile(r"[ \t\n\r\0]*+(?://[^\n\r]*+[ \t\n\r\0]*+)*+").match
_SPACE_STARTS = frozenset(" \t\n\r\0/")
_word = matcher(_BARE_ID)
_number = matcher(r"0x[0-9a-fA-F]++|\d++(\.\d*+(?:[eE][-+]?\d++)?)?")
_string = matcher(r'"([^"\\\n\v\f]*+(?:\\(?:["\\nt]|[0-9a-fA-F]{2})[^"\\\n\v\f]*+)*+)("?)')
_escape = re.compile(rb'\\(["\\nt]|..)')
_prefixed = matcher(f"[#!%^]{SUFFIX_ID}")
_token_start = matcher(r'[\w"#%^!@:,(){}\[\]<>=+*?|/-]|\.\.\.|\Z')
_ESCAPED = {b'"': b'"', b"\\": b"\\", b"n": b"\n", b"t": b"\t"}
_UNAMBIGUOUS = frozenset([*",:=()[]<>}?*+|", "->"])  # not the start of a longer token
_LONGER = {"-": "->", "{": "{-#"}
_PREFIX_ERRORS = {
    "#": "invalid attribute name",
    "%": "invalid SSA name",
    "^": "invalid block name",
    "!": "invalid type identifier",
}


class Scanner:
    """Reads tokens. A `parse_x` consumes an x or raises, and a `parse_optional_x` gives None where no x is next."""

    def __init__(self, context: Context, source: Source) -> None:
        self.context = context
        self.position = 0
        self._text = source.text
        self._base = context._add_source(source)
        self._previous_end = 0
        self._nesting = Nesting()
        self._error_prefix = ""
        self._advance(0)

    def _advance(self, end: int) -> None:
        """Consumes the text up to `end`, and the space and comments after it."""
        self._previous_end = end
        next = self._text[end : end + 1]
        if next == " ":  # the usual cases need no regular expression
            end += 1
            next = self._text[end : end + 1]
        self.position = _space(self._text, end).end() if next in _SPACE_STARTS else end  # type: ignore[union-attr]

    @property
    def next_character(self) -> str:
        """The first character of the next token; empty at the end."""
        return self._text[self.position : self.position + 1]

    @property
    def previous_end(self) -> int:
        """The position just after the last token read."""
        return self._previous_end

    def location_at(self, position: int) -> Location:
        """The location of an offset into the text, such as an earlier `position`."""
        return materialize(self._base + position, self.context)

    def error(self, message: str, position: int | None = None) -> DiagnosticError:
        """An error to raise: at `position`, or at the next token."""
        return self._error(self._error_prefix + message, position)

    def _error(self, message: str, position: int | None = None) -> DiagnosticError:
        if position is None:
            position = max(min(self.position, len(self._text) - 1), 0)
        return DiagnosticError(self.location_at(position), message)

    def wrong_token(self, message: str) -> DiagnosticError:
        """An error about something missing, placed just after the last token read."""
        if not _token_start(self._text, self.position):
            is_dot = self.next_character == "."
            return self._error("expected three consecutive dots for an ellipsis" if is_dot else "unexpected character")
        return self._error(message, self._previous_end or self.position)

    def peek(self, token: str) -> bool:
        """Whether this keyword or punctuation is next."""
        text, position = self._text, self.position
        if text[position : position + len(token)] != token:
            return False
        if token in _UNAMBIGUOUS:
            return True
        if token[0].isalpha() or token[0] == "_":
            return _word(text, position).end() == position + len(token)  # type: ignore[union-attr]
        return token not in _LONGER or not text.startswith(_LONGER[token], position)

    def accept(self, token: str) -> bool:
        """Consumes this keyword or punctuation if it is next."""
        position = self.position
        end = position + len(token)
        if self._text[position:end] != token or not (token in _UNAMBIGUOUS or self.peek(token)):
            return False
        self._advance(end)
        return True

    def expect(self, token: str, where: str = "") -> None:
        """Consumes this keyword or punctuation, or raises an error whose message ends in `where`."""
        if not self.accept(token):
            message = f"expected '{token}'{where}"
            raise self.error(message) if token[0].isalpha() else self.wrong_token(message)

    def _require(self, token: str, message: str) -> None:
        if not self.accept(token):
            raise self.wrong_token(message)

    def peek_keyword(self) -> str | None:
        """The identifier that is next, if any. It is not consumed."""
        match = _word(self._text, self.position)
        return match[0] if match else None

    def parse_optional_keyword(self, allowed: Container[str] | None = None) -> str | None:
        """The identifier that is next, if there is one and it is among the `allowed`."""
        match = _word(self._text, self.position)
        if match is None or (allowed is not None and match[0] not in allowed):
            return None
        self._advance(match.end())
        return match[0]

    def parse_keyword(self) -> str:
        """Any identifier."""
        keyword = self.parse_optional_keyword()
        if keyword is None:
            raise self.error("expected valid keyword")
        return keyword

    def parse_optional_string(self) -> str | None:
        match = _string(self._text, self.position)
        if match is None:
            return None
        if not match[2]:
            is_escape = self._text.startswith("\\", match.end())
            problem = "unknown escape in string literal" if is_escape else "expected '\"' in string literal"
            raise self._error(problem, match.end())
        self._advance(match.end())
        body = match[1]
        if "\\" in body:
            body = from_bytes(_escape.sub(lambda m: _ESCAPED.get(m[1]) or bytes([int(m[1], 16)]), to_bytes(body)))
        return body

    def parse_string(self) -> str:
        """A string literal, with its escapes resolved."""
        string = self.parse_optional_string()
        if string is None:
            raise self.error("expected string")
        return string

    def parse_keyword_or_string(self) -> str:
        found = self.parse_optional_keyword() or self.parse_optional_string()
        if found is None:
            raise self.error("expected valid keyword or string")
        return found

    def parse_optional_symbol_name(self) -> str | None:
        if not self._text.startswith("@", self.position):
            return None
        self.position += 1
        name = self.parse_optional_keyword() or self.parse_optional_string()
        if name is None:
            raise self._error("@ identifier expected to start with letter or '_'")
        return name

    def parse_symbol_name(self) -> str:
        """`@name` or `@"name"`, without the `@`."""
        name = self.parse_optional_symbol_name()
        if name is None:
            raise self.error("expected valid '@'-identifier for symbol name")
        return name

    def _prefixed_name(self) -> str:
        """Consumes the `#`, `!`, `%` or `^` name that is next."""
        match = _prefixed(self._text, self.position)
        if match is None:
            raise self._error(_PREFIX_ERRORS[self.next_character])
        self._advance(match.end())
        return match[0]

    def _optional_number(self) -> tuple[str, bool] | None:
        """The digits of an unsigned literal, and whether it is a float."""
        match = _number(self._text, self.position)
        if match is None:
            return None
        if len(match[0]) > MAX_LITERAL_DIGITS and not match[0].startswith("0x"):
            raise self._error(f"a decimal literal may have at most {MAX_LITERAL_DIGITS} digits")
        self._advance(match.end())
        return match[0], match[1] is not None

    def _optional_natural(self) -> int | None:
        match = _number(self._text, self.position)
        number = None if match is None or match[1] is not None else self._optional_number()
        return None if number is None else natural(number[0])

    def parse_optional_integer(self, bits: int | None = 64) -> int | None:
        """An integer, or `true` or `false`. It must fit `bits`, as signed or unsigned, and is returned as signed."""
        start = self.position
        if keyword := self.parse_optional_keyword(("true", "false")):
            return int(keyword == "true")
        negative = self.accept("-")
        value = self._optional_natural()
        if value is None:
            if negative:
                raise self.wrong_token("expected integer value")
            return None
        value = -value if negative else value
        if bits is None:
            return value
        if not -(1 << (bits - 1)) <= value < 1 << bits:
            raise self.error("integer value too large", start)
        return to_signed(value, bits)

    def parse_integer(self, bits: int | None = 64) -> int:
        """As `parse_optional_integer`, but there must be one."""
        value = self.parse_optional_integer(bits)
        if value is None:
            raise self.error("expected integer value")
        return value

    def parse_list(
        self, element: Callable[[], _T], brackets: str = "", *, optional: bool = False, where: str = ""
    ) -> list[_T]:
        """Elements between commas. Inside `brackets`, such as "()", there may be none. Brackets may be `optional`."""
        if brackets:
            if not self.accept(brackets[0]):
                if optional:
                    return []
                raise self.wrong_token(f"expected '{brackets[0]}'{where}")
            if self.accept(brackets[1]):
                return []
        elements = [element()]
        while self.accept(","):
            elements.append(element())
        if brackets and not self.accept(brackets[1]):
            raise self.wrong_token(f"expected '{brackets[1]}'{where}")
        return elements

    def _parse_until(self, closer: str, element: Callable[[], _T], may_be_empty: bool = True) -> list[_T]:
        if self.peek(closer) and not may_be_empty:
            raise self.wrong_token("expected list element")
        elements = [] if self.peek(closer) else self.parse_list(element)
        self._require(closer, f"expected ',' or '{closer}'")
        return elements


def natural(digits: str) -> int:
    return int(digits, 16) if digits.startswith("0x") else from_decimal(digits)
