"""MLIR strings are bytes. They are held as `str`, with bytes that are not UTF-8 as lone surrogates."""

import difflib
import re
from collections.abc import Iterable

_ESCAPES = {code: f"\\{code:02X}" for code in (*range(32), ord('"'), *range(127, 256))} | {ord("\\"): "\\\\"}
_is_bare_identifier = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII).fullmatch


def decode_source(data: bytes) -> str:
    return data.decode("utf-8-sig", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def quote(text: str) -> str:
    """`text` as a string literal."""
    if not text.isascii():
        text = to_bytes(text).decode("latin-1")
    return f'"{text.translate(_ESCAPES)}"'


def quote_if_needed(text: str) -> str:
    return text if _is_bare_identifier(text) else quote(text)


def suggestion(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is most likely a slip for."""
    word = word[:100]

    def likeness(candidate: str) -> tuple[float, int]:
        matcher = difflib.SequenceMatcher(None, candidate, word)
        return matcher.ratio(), candidate.startswith(word[:2])

    return max(difflib.get_close_matches(word, sorted(candidates), cutoff=0.7), key=likeness, default=None)


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    """A clause to end a message with, or nothing."""
    close = suggestion(word, candidates)
    return f"; did you mean '{close}'?" if close else ""
