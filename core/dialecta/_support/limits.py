"""The documented limits, and the stack that deep input borrows and gives back."""

import sys
import threading
from typing import Self

MAX_NESTING = 2048
MAX_INTEGER_WIDTH = (1 << 24) - 1
MAX_LITERAL_DIGITS = 100_000
MAX_ALIAS_EXPANSION = 1 << 26
MAX_SPELLED_OUT = 1 << 29

_FRAMES_PER_LEVEL = 24
_FREE_LEVELS = 12


class TooDeepError(ValueError):
    """Something nests deeper than `MAX_NESTING`."""

    def __init__(self) -> None:
        super().__init__(f"nesting is deeper than the limit of {MAX_NESTING} levels")


class _RecursionLimit:
    """The recursion limit is process-wide, so the last borrower in any thread restores it."""

    lock = threading.Lock()
    borrowers = 0
    original = 0


class Nesting:
    """Counts the depth of a recursive algorithm, and lends it stack once it goes deep.

    Shallow input, which is nearly all input, never touches the recursion limit. Recursion must go
    from Python function to Python function, with no C frame (a generator, `map`) in between.
    """

    __slots__ = ("_granted", "depth")

    def __init__(self) -> None:
        self.depth = 0
        self._granted = _FREE_LEVELS

    def enter(self) -> None:
        """Goes one level down. Raises `TooDeepError` past the limit."""
        self.depth += 1
        if self.depth > self._granted:
            self._grow()

    def leave(self) -> None:
        """Goes one level up."""
        self.depth -= 1

    def _grow(self) -> None:
        if self.depth > MAX_NESTING:
            raise TooDeepError
        with _RecursionLimit.lock:
            if self._granted == _FREE_LEVELS:
                if not _RecursionLimit.borrowers:
                    _RecursionLimit.original = sys.getrecursionlimit()
                _RecursionLimit.borrowers += 1
            self._granted = min(2 * self._granted, MAX_NESTING)
            frames = self._granted * _FRAMES_PER_LEVEL * _RecursionLimit.borrowers
            sys.setrecursionlimit(max(sys.getrecursionlimit(), _RecursionLimit.original + frames))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.depth = 0
        if self._granted == _FREE_LEVELS:
            return
        self._granted = _FREE_LEVELS
        with _RecursionLimit.lock:
            _RecursionLimit.borrowers -= 1
            if not _RecursionLimit.borrowers:
                sys.setrecursionlimit(_RecursionLimit.original)
