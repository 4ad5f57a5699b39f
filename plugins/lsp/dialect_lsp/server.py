"""The messages of the Language Server Protocol, and when files are checked."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from dialect_lsp.catalog import Catalog
from dialect_lsp.document import Document
from dialect_lsp.piece import Piece, RenameError
from dialecta.reference import operation_reference

_PAUSE = 0.2  # seconds with no typing, before a file is checked


class Server(LanguageServer):
    """Editors send whole texts, since pygls would misplace an edit that follows a form feed or U+2028."""

    def __init__(self, allow_unregistered: bool) -> None:
        super().__init__("dialecta", version("dialecta-lsp"), types.TextDocumentSyncKind.Full)
        self.was_shut_down = False
        self._allow_unregistered = allow_unregistered
        self._catalog = Catalog()
        self._documents: dict[str, Document] = {}
        self._checker = ThreadPoolExecutor(1)  # requests are answered meanwhile
        self._checks: dict[str, asyncio.Task[None]] = {}

        self._on(types.SHUTDOWN, self._shut_down)
        self._on(types.TEXT_DOCUMENT_DID_OPEN, lambda params: self._update(params.text_document.uri, pause=0))
        self._on(types.TEXT_DOCUMENT_DID_CHANGE, lambda params: self._update(params.text_document.uri, _PAUSE))
        self._on(types.TEXT_DOCUMENT_DID_CLOSE, lambda params: self._close(params.text_document.uri))
        self._on(types.COMPLETION_ITEM_RESOLVE, self._describe)
        self._answer(types.TEXT_DOCUMENT_HOVER, lambda file, params: file.hover(params.position))
        self._answer(types.TEXT_DOCUMENT_DEFINITION, lambda file, params: file.definition(params.position))
        self._answer(
            types.TEXT_DOCUMENT_REFERENCES,
            lambda file, params: file.references(params.position, params.context.include_declaration),
        )
        self._answer(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, lambda file, params: file.outline())
        self._answer(types.TEXT_DOCUMENT_PREPARE_RENAME, lambda file, params: file.renamable(params.position))
        self._answer(types.TEXT_DOCUMENT_RENAME, _rename)
        self._answer(
            types.TEXT_DOCUMENT_COMPLETION,
            lambda file, params: file.completions(params.position),
            types.CompletionOptions(trigger_characters=["."], resolve_provider=True),
        )

    def _on(self, method: str, handler: Callable[[Any], object], options: object = None) -> None:
        self.feature(method, options)(lambda params: handler(params))  # pygls sets attributes, which a method refuses

    def _answer(self, method: str, answer: Callable[[Document, Any], object], options: object = None) -> None:
        """A file that is not open has no answers."""

        def handler(params: Any) -> object:
            document = self._documents.get(params.text_document.uri)
            return None if document is None else answer(document, params)

        self._on(method, handler, options)

    def _shut_down(self, params: None) -> None:
        self.was_shut_down = True

    def _new_piece(self, text: str) -> Piece:
        return Piece(text, self._catalog, self._allow_unregistered)

    def _update(self, uri: str, pause: float) -> None:
        file = self.workspace.get_text_document(uri)
        encoding = types.PositionEncodingKind(self.workspace.position_encoding).value
        self._documents[uri] = Document(uri, file.source, encoding, self._new_piece, self._documents.get(uri))
        if uri in self._checks:
            self._checks[uri].cancel()
        self._checks[uri] = asyncio.create_task(self._check(uri, file.version, pause))

    async def _check(self, uri: str, version: int | None, pause: float) -> None:
        await asyncio.sleep(pause)
        diagnostics, of_pieces = [], self._documents[uri].diagnostics()
        loop = asyncio.get_running_loop()
        # One piece at a time, so that the next change ends this check.
        while (found := await loop.run_in_executor(self._checker, next, of_pieces, None)) is not None:
            diagnostics += found
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

    def _close(self, uri: str) -> None:
        if self._documents.pop(uri, None):
            self._checks.pop(uri).cancel()
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def _describe(self, item: types.CompletionItem) -> types.CompletionItem:
        if isinstance(item.data, str) and (kind := self._catalog.operation(item.data)):
            item.documentation = types.MarkupContent(types.MarkupKind.Markdown, operation_reference(kind))
        return item


def _rename(document: Document, params: types.RenameParams) -> types.WorkspaceEdit:
    try:
        return document.rename(params.position, params.new_name)
    except RenameError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None
