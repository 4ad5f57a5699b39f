"""What the parser and the verifier say about a text."""

import contextlib
import gc
from typing import NamedTuple

from dialect_lsp.text import ParsedText, Span, masked, token_span, without_locations
from dialecta.ir import Context, Diagnostic, DiagnosticSeverity, MLIRError, Module


class Finding(NamedTuple):
    """A diagnostic. `span` is None if it is about no place in the text."""

    severity: DiagnosticSeverity
    span: Span | None
    message: str
    notes: list["Finding"]


def check(text: str, allow_unregistered: bool) -> list[Finding]:
    """The verdict is that of `dialecta-opt`, but an op with a `loc(...)` is blamed where it is written."""
    gc.disable()  # or the IR would grow old, and that of a hundred checks would wait for a full collection
    try:
        return _findings(text, allow_unregistered)
    finally:
        gc.enable()


def _findings(text: str, allow_unregistered: bool) -> list[Finding]:
    diagnostics = _diagnostics(text, allow_unregistered)
    if not diagnostics:
        return []
    parsed = ParsedText(text)
    places = [part.location for diagnostic in diagnostics for part in (diagnostic, *diagnostic.notes)]
    if 'loc("-"' in text or None in map(parsed.offset_of, places):
        plain = without_locations(text)
        if plain != text and (located := _diagnostics(plain, allow_unregistered)):
            parsed, diagnostics = ParsedText(plain), located
    code = masked(text)

    def finding(diagnostic: Diagnostic) -> Finding:
        offset = parsed.offset_of(diagnostic.location)
        span = None if offset is None else token_span(code, offset)
        message = diagnostic.message.encode(errors="replace").decode()  # it may quote bytes that are not UTF-8
        return Finding(diagnostic.severity, span, message, [finding(note) for note in diagnostic.notes])

    return [finding(diagnostic) for diagnostic in diagnostics]


def _diagnostics(text: str, allow_unregistered: bool) -> list[Diagnostic]:
    context, found = Context(casters=False), list[Diagnostic]()
    context.allow_unregistered_dialects = allow_unregistered
    context.emit_error_diagnostics, context.print_op_on_diagnostic = True, False

    def keep(diagnostic: Diagnostic) -> bool:
        found.append(diagnostic)
        return True

    with context.attach_diagnostic_handler(keep), contextlib.suppress(MLIRError):
        Module.parse(text, context)
    return found
