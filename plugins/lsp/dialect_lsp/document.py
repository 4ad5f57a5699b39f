"""One version of an open file, and the answers about it in the protocol's terms."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate

from lsprotocol import types

from dialect_lsp.checking import Finding
from dialect_lsp.piece import Piece
from dialect_lsp.positions import Positions
from dialect_lsp.structure import Statement
from dialect_lsp.text import Span
from dialecta.dialects.ext import FunctionOpInterface, IsSymbolTable
from dialecta.ir import DiagnosticSeverity

_MARKER = "// -----"
_SEVERITIES = {
    DiagnosticSeverity.ERROR: types.DiagnosticSeverity.Error,
    DiagnosticSeverity.WARNING: types.DiagnosticSeverity.Warning,
    DiagnosticSeverity.REMARK: types.DiagnosticSeverity.Information,
    DiagnosticSeverity.NOTE: types.DiagnosticSeverity.Hint,
}


class Document:
    """It takes over the pieces of the `previous` version that have not changed, with all that is known of them."""

    def __init__(
        self, uri: str, text: str, encoding: str, new_piece: Callable[[str], Piece], previous: Document | None
    ) -> None:
        self._uri, self._encoding = uri, encoding
        self._text = text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)
        texts = (" " + self._text[1:] if text.startswith("\ufeff") else self._text).split(_MARKER)
        known = {piece.text: piece for piece in previous.pieces} if previous else {}
        self.pieces: list[Piece] = [known.get(each) or new_piece(each) for each in texts]
        self._starts = [*accumulate([len(each) + len(_MARKER) for each in texts[:-1]], initial=0)]

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self._text, self._encoding)

    def _find(self, position: types.Position) -> tuple[Piece, int, int]:
        """The piece, where it starts, and the offset into it."""
        offset = self._positions.offset(position)
        index = bisect_right(self._starts, offset) - 1
        return self.pieces[index], self._starts[index], min(offset - self._starts[index], len(self.pieces[index].text))

    def _range(self, start: int, span: Span) -> types.Range:
        return self._positions.range(Span(start + span.start, start + span.end))

    def _location(self, start: int, span: Span) -> types.Location:
        return types.Location(self._uri, self._range(start, span))

    def diagnostics(self) -> Iterator[list[types.Diagnostic]]:
        """Those of each piece in turn."""
        for piece, start in zip(self.pieces, self._starts, strict=True):
            yield [self._diagnostic(start, finding) for finding in piece.findings]

    def _diagnostic(self, start: int, finding: Finding) -> types.Diagnostic:
        span = finding.span or Span(0, 0)
        elsewhere = [note for note in finding.notes if note.span not in (None, span)]
        return types.Diagnostic(
            self._range(start, span),
            "\n".join([finding.message, *[note.message for note in finding.notes if note not in elsewhere]]),
            severity=_SEVERITIES[finding.severity],
            source="dialecta",
            related_information=[
                types.DiagnosticRelatedInformation(self._location(start, note.span or span), note.message)
                for note in elsewhere
            ],
        )

    def hover(self, position: types.Position) -> types.Hover | None:
        piece, start, offset = self._find(position)
        if (found := piece.hover(offset)) is None:
            return None
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, found[1]), self._range(start, found[0]))

    def definition(self, position: types.Position) -> types.Location | None:
        piece, start, offset = self._find(position)
        found = piece.references(offset)
        return None if found is None else self._location(start, found[0].name)

    def references(self, position: types.Position, with_definition: bool) -> list[types.Location]:
        piece, start, offset = self._find(position)
        if (found := piece.references(offset)) is None:
            return []
        return [self._location(start, span) for span in found[1] if with_definition or span != found[0].name]

    def renamable(self, position: types.Position) -> types.Range | None:
        piece, start, offset = self._find(position)
        name = piece.bindings.name_at(offset)
        return self._range(start, name) if name and piece.references(offset) else None

    def rename(self, position: types.Position, new_name: str) -> types.WorkspaceEdit:
        piece, start, offset = self._find(position)
        edits = [types.TextEdit(self._range(start, span), text) for span, text in piece.renamed(offset, new_name)]
        return types.WorkspaceEdit(changes={self._uri: edits})

    def completions(self, position: types.Position) -> types.CompletionList | None:
        piece, start, offset = self._find(position)
        if (found := piece.completions(offset)) is None:
            return None
        span, dialects, ops = found
        typed = self._range(start, span)
        offers = [(name, types.CompletionItemKind.Module, None) for name in dialects]
        items = [
            types.CompletionItem(label, kind=kind, text_edit=types.TextEdit(typed, label), data=op)
            for label, kind, op in [*offers, *[(each, types.CompletionItemKind.Function, ops[each]) for each in ops]]
        ]
        return types.CompletionList(is_incomplete=bool(dialects), items=items)

    def outline(self) -> list[types.DocumentSymbol]:
        top: list[types.DocumentSymbol] = []
        for piece, start in zip(self.pieces, self._starts, strict=True):
            members: dict[Statement | None, list[types.DocumentSymbol]] = {None: top}
            for op, definition in piece.bindings.symbol_definitions.items():
                holder = next(scope.owner for scope in op.scope.outwards() if scope.owner in members)
                members[op] = []
                symbol = types.DocumentSymbol(
                    "@" + piece.bindings.symbol_name(piece.spelling(definition.name)).encode(errors="replace").decode(),
                    _symbol_kind(op),
                    self._range(start, Span(op.start, op.end)),
                    self._range(start, definition.name),
                    detail=op.full_name,
                    children=members[op],
                )
                members[holder].append(symbol)
        return top


def _symbol_kind(op: Statement) -> types.SymbolKind:
    if op.kind is not None and issubclass(op.kind, FunctionOpInterface):
        return types.SymbolKind.Function
    return types.SymbolKind.Module if op.has_trait(IsSymbolTable) else types.SymbolKind.Variable
