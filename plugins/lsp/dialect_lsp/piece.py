"""The answers to an editor's questions about one module's text, in offsets into that text."""

import re
from functools import cached_property

from dialect_lsp.bindings import Bindings, Definition
from dialect_lsp.catalog import Catalog
from dialect_lsp.checking import Finding, check
from dialect_lsp.structure import Form, Structure
from dialect_lsp.text import BARE_ID, SUFFIX_ID, Span
from dialecta.ir import Context, FlatSymbolRefAttr, StringAttr
from dialecta.reference import operation_reference

_RESULT_GROUP = re.compile(rf"%{SUFFIX_ID}(?:\s*:\s*([0-9]{{1,9}}))?")
_RESULT_NUMBER = re.compile(r"#([0-9]{1,9})")
_BEFORE_OP_NAME = re.compile(rf'(?:^|\{{|{_RESULT_GROUP.pattern}\s*=)\s*+"?(?P<typed>{BARE_ID})?\Z')
_LONGEST_EXCERPT = 2000


class RenameError(Exception):
    """Says why a name cannot be changed."""


class Piece:
    """The text between two `// -----` markers. Each part of its analysis is made when it is first needed."""

    def __init__(self, text: str, catalog: Catalog, allow_unregistered: bool) -> None:
        self.text, self._catalog, self._allow_unregistered = text, catalog, allow_unregistered

    @cached_property
    def findings(self) -> list[Finding]:
        return check(self.text, self._allow_unregistered)

    @cached_property
    def _structure(self) -> Structure:
        return Structure(self.text, self._catalog)

    @cached_property
    def bindings(self) -> Bindings:
        return Bindings(self._structure)

    def spelling(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def references(self, offset: int) -> tuple[Definition, list[Span]] | None:
        """The definition of the name at `offset`, and all places that stand for it, its own too."""
        name = self.bindings.name_at(offset)
        if name is None:
            return None
        occurrences = self.bindings.occurrences(self.spelling(name))
        definition = occurrences.get(name)
        return definition and (definition, [span for span, each in occurrences.items() if each is definition])

    def hover(self, offset: int) -> tuple[Span, str] | None:
        """Markdown about the name or the op at `offset`."""
        name, found = self.bindings.name_at(offset), self.references(offset)
        if name is not None and found is not None:
            is_value = self.text[name.start] == "%"
            text = self._value_text(name, found[0]) if is_value else self._heading(found[0])
            return None if text is None else (name, _code_block(text))
        op = self._structure.statement_at(offset)
        if op is not None and op.kind is not None and op.name.start <= offset <= op.name.end:
            return op.name, operation_reference(op.kind)
        return None

    def _heading(self, definition: Definition) -> str:
        """Its statement, up to the first region."""
        statement = definition.statement
        end = next((scope.start for scope in statement.braces if scope.statements), statement.end)
        return self.text[statement.start : end].rstrip()

    def _value_text(self, use: Span, definition: Definition) -> str | None:
        statement, name = definition.statement, self.spelling(use)
        types = self.bindings.types.of(statement)
        if types is None:
            return None
        if statement.form is Form.LABEL or definition.name.start > statement.name.start:
            return f"{name} : {types.arguments[name]}" if name in types.arguments else None
        groups = _RESULT_GROUP.finditer(self._structure.code, statement.start, definition.name.start)
        first = sum([int(group[1] or 1) for group in groups])
        own = _RESULT_GROUP.match(self._structure.code, definition.name.start)
        group = types.results[first : first + int((own and own[1]) or 1)]
        lines = [f"{name}{f'#{index}' * (len(group) > 1)} : {type}" for index, type in enumerate(group)]
        if use != definition.name:
            number = _RESULT_NUMBER.match(self.text, use.end)
            lines = lines[int(number[1]) if number else 0 :][:1]
        return "\n".join(lines) or None

    def renamed(self, offset: int, new_name: str) -> list[tuple[Span, str]]:
        """The edits that give the name at `offset` a new one, which may lack its sign."""
        found = self.references(offset)
        if found is None:
            raise RenameError("There is no value, block, symbol or alias here that this file defines.")
        definition, spans = found
        sign = self.text[definition.name.start].replace('"', "@")
        name = new_name.removeprefix(sign)
        if sign == "@" and name:
            symbol, context = self.bindings.symbol_name(name), Context()
            spelling, string = str(FlatSymbolRefAttr.get(symbol, context)), str(StringAttr.get(symbol, context))
        elif re.fullmatch(SUFFIX_ID, name) and not (sign in "#!" and "." in name):
            spelling = string = sign + name
        else:
            raise RenameError(f"'{sign}{name}' is not a valid name.")
        for other in set(self.bindings.occurrences(spelling).values()) - {definition}:
            overlaps = other.extent.start < definition.extent.end and definition.extent.start < other.extent.end
            if overlaps if sign == "%" else other.extent == definition.extent:
                raise RenameError(f"'{spelling}' is in use here already.")
        return [(span, string if self.text[span.start] == '"' else spelling) for span in spans]

    def completions(self, offset: int) -> tuple[Span, list[str], dict[str, str]] | None:
        """What has been typed of an op's name, the dialects on offer, and the ops: full names by their spellings."""
        line_start = self.text.rfind("\n", 0, offset) + 1
        match = _BEFORE_OP_NAME.search(self.text[line_start:offset])
        if match is None or "//" in self.text[line_start:offset].rpartition('"')[2]:
            return None
        typed = match["typed"] or ""
        span, (namespace, dot, _) = Span(offset - len(typed), offset), typed.partition(".")
        if dot:
            return span, [], {name: name for name in self._catalog.operation_names(namespace)}
        is_quoted = self.text.endswith('"', 0, span.start)
        default = "" if is_quoted else self._structure.scope_at(offset).default_dialect
        names = [name for name in self._catalog.operation_names(default) if name.count(".") == 1]
        return span, self._catalog.dialects(), {name.partition(".")[2]: name for name in names}


def _code_block(text: str) -> str:
    text = text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…"
    fence = "`" * max([3, *[len(run) + 1 for run in re.findall("`+", text)]])
    return f"{fence}mlir\n{text}\n{fence}"
