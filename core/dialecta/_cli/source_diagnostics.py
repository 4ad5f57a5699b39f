"""Shows diagnostics as `file:line:column: error:`, with the line and a caret."""

from __future__ import annotations

import sys

from dialecta._cli.progress import Progress
from dialecta._ir.locations import CallSiteLoc, FileLineColLoc, Location, NameLoc, UnknownLoc, find_location
from dialecta._support.diagnostics import Diagnostic
from dialecta._support.source import Source
from dialecta._support.strings import from_bytes, to_bytes

_CALL_STACK_LIMIT = 10
_LONGEST_LINE = 4000


def _call_site(location: Location) -> CallSiteLoc | None:
    while isinstance(location, NameLoc):
        location = location.child_loc
    return location if isinstance(location, CallSiteLoc) else None


def write_error(text: str) -> None:
    if sys.stderr is None:  # it is closed
        return
    Progress.clear()
    sys.stderr.flush()
    sys.stderr.buffer.write(to_bytes(text))
    sys.stderr.buffer.flush()


class SourceDiagnostics:
    """A diagnostic handler."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def __call__(self, diagnostic: Diagnostic) -> bool:
        self.show(diagnostic.location, diagnostic.severity.name.lower(), diagnostic.message)
        call = _call_site(diagnostic.location)
        for _ in range(_CALL_STACK_LIMIT):
            if call is not None:
                self.show(call.caller, "note", "called from")
                call = _call_site(call.caller)
        shown = diagnostic.location
        for note in diagnostic.notes:
            self.show(note.location, "note", note.message, with_line=note.location is not shown)
            shown = note.location
        return True

    def show(self, location: Location, severity: str, message: str, with_line: bool = True) -> None:
        place = find_location(location, FileLineColLoc)
        if place is None:
            prefix = "" if isinstance(location, UnknownLoc) else f"{location}: "
            write_error(f"<unknown>:0: {severity}: {prefix}{message}\n")
        else:
            self.show_at(place.filename, place.start_line, place.start_col, f"{severity}: {message}", with_line)

    def show_at(self, filename: str, line: int, column: int, text: str, with_line: bool = True) -> None:
        excerpt = self.source.line(line) if with_line and column and filename == self.source.name else None
        text = f"{filename}:{line}:{column}: {text}\n"
        if excerpt is not None:
            encoded = to_bytes(excerpt)
            start = max(column - _LONGEST_LINE // 2, 0) if len(encoded) > _LONGEST_LINE else 0
            before = from_bytes(encoded[start : column - 1]).expandtabs()
            text += f"{from_bytes(encoded[start : start + _LONGEST_LINE]).expandtabs()}\n{' ' * len(before)}^\n"
        write_error(text)
