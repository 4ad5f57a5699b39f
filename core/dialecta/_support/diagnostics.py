"""Diagnostics, and the exceptions that carry them."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from dialecta._ir.locations import Location
    from dialecta._ir.operation import Operation

_PLUMBING = ("dialecta", "pluggy", "contextlib", "importlib", "importlib_metadata", "_frozen_importlib")


class DiagnosticSeverity(enum.Enum):
    """How serious a diagnostic is."""

    ERROR = 0
    WARNING = 1
    NOTE = 2
    REMARK = 3


class Diagnostic:
    """A message about a place in the IR."""

    def __init__(
        self, severity: DiagnosticSeverity, location: Location, message: str, notes: Sequence[Diagnostic] = ()
    ) -> None:
        self.severity = severity
        self.location = location
        self.message = message
        self.notes = tuple(notes)

    def attach_note(self, message: str, location: Location | None = None) -> Self:
        """Adds a note, by default at the same location, and returns this diagnostic."""
        self.notes += (Diagnostic(DiagnosticSeverity.NOTE, location or self.location, message),)
        return self

    def __str__(self) -> str:
        return self.message


class DiagnosticInfo(Diagnostic):
    """A diagnostic kept by an `MLIRError`."""

    def __init__(self, diag: Diagnostic) -> None:
        super().__init__(diag.severity, diag.location, diag.message, [DiagnosticInfo(note) for note in diag.notes])


class DiagnosticError(Exception):
    """Raised by a parser, verifier or pass to stop with a located error."""

    def __init__(self, location: Location, message: str, op: Operation | None = None) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(DiagnosticSeverity.ERROR, location, message)
        self.op = op

    def note(self, message: str, location: Location | None = None) -> Self:
        """Adds a note, by default at the same location, and returns this error to be raised."""
        self.diagnostic.attach_note(message, location)
        return self


class ReportedError(Exception):
    """Stops work whose errors have been emitted already."""


class MLIRError(Exception):
    """Parsing, verification or a pipeline failed."""

    def __init__(self, message: str, error_diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.error_diagnostics = [DiagnosticInfo(diagnostic) for diagnostic in error_diagnostics]

    @property
    def reason(self) -> str:
        """The message of the first error."""
        return self.error_diagnostics[0].message if self.error_diagnostics else self.message

    def __reduce__(self) -> tuple[Any, ...]:
        return MLIRError, (self.message, self.error_diagnostics)

    def __str__(self) -> str:
        lines = [self.message + ":" * bool(self.error_diagnostics)]
        for error in self.error_diagnostics:
            lines.append(_summary("error", error))
            lines += [_summary(" note", note) for note in error.notes]
        return "\n".join(lines)


def _summary(label: str, diagnostic: Diagnostic) -> str:
    place = str(diagnostic.location).removeprefix("loc(").removesuffix(")")
    return f"{label}: {place}: " + diagnostic.message.replace("\n", "\n  ")


class PluginError(Exception):
    """A plugin is missing, broken or in conflict with another."""


class DeclarationError(TypeError):
    """A mistake in the declaration of a dialect, op, type, attribute, pattern or pass."""

    def __init__(self, declared: object, problem: str) -> None:
        name = f"{getattr(declared, '__module__', '?')}.{getattr(declared, '__qualname__', declared)}"
        super().__init__(f"{name}: {problem}")


def describe(error: BaseException) -> str:
    """An exception from a plugin's code, for the message of a located error."""
    if isinstance(error, MLIRError):
        return error.reason
    return str(error) if isinstance(error, PluginError | DeclarationError) else f"{type(error).__name__}: {error}"


def describe_with_line(error: BaseException) -> str:
    """The same, with the innermost line outside Dialecta's core and the libraries that it loads plugins with."""
    place, entry = "", error.__traceback__
    while entry is not None:
        if entry.tb_frame.f_globals.get("__name__", "").partition(".")[0] not in _PLUMBING:
            place = f" (at {entry.tb_frame.f_code.co_filename}:{entry.tb_lineno})"
        entry = entry.tb_next
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg} (at {error.filename}:{error.lineno})"
    return describe(error) + place


def is_redeclaration(old: type, new: type) -> bool:
    """Whether a class statement has run again, as it does when an import that failed is tried once more."""
    return (old.__module__, old.__qualname__) == (new.__module__, new.__qualname__)
