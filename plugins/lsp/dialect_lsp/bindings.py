"""Which definition each name refers to. Only the name that is asked about is worked out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dialect_lsp.structure import Form, Scope, Statement, Structure
from dialect_lsp.text import BARE_ID, MASKED_STRING, SUFFIX_ID, Span
from dialect_lsp.value_types import ValueTypes
from dialecta.dialects.ext import IsolatedFromAbove, IsSymbolTable
from dialecta.ir import Attribute, Context, MLIRError, StringAttr

_SYMBOL = rf"@(?:{BARE_ID}|{MASKED_STRING})"
_SYMBOL_PATH = re.compile(rf"{_SYMBOL}(?:\s*+::\s*+{_SYMBOL})*+")
_ONE_SYMBOL = re.compile(_SYMBOL)
_SYMBOL_ATTRIBUTE = re.compile(rf"\bsym_name\s*+=\s*+({MASKED_STRING})")
_NAME = re.compile(rf"([%^]{SUFFIX_ID})(?:#[0-9]++)?|([#!]{SUFFIX_ID}|{_SYMBOL})|sym_name\s*+=\s*+({MASKED_STRING})")


class Definition(NamedTuple):
    """Where a name is defined, and the stretch of text in which no other may have that name."""

    name: Span
    statement: Statement
    extent: Span


Occurrences = dict[Span, Definition]
"""The places where a name is written, each with the definition that it stands for."""


def _extent(scope: Scope) -> Span:
    return Span(scope.start, scope.end)


class Bindings:
    """The values, blocks, symbols and aliases of one text."""

    def __init__(self, structure: Structure) -> None:
        self._structure, self._text, self._code = structure, structure.text, structure.code
        self.types = ValueTypes(structure)

    def name_at(self, offset: int) -> Span | None:
        """The name that the cursor is in or just after. The `#1` of `%x#1` counts as in the name."""
        found, line_start = None, self._code.rfind("\n", 0, offset) + 1
        line_end = self._code.find("\n", offset)
        for match in _NAME.finditer(self._code, line_start, len(self._code) if line_end < 0 else line_end):
            span = Span(*match.span(match.lastindex or 0))
            if span.start <= offset <= match.end():
                found = span
        return found

    def occurrences(self, spelling: str) -> Occurrences:
        """Of all that have this name, which starts with its sign. Those with no definition are left out."""
        if spelling[0] in '@"':
            return self._symbols(self.symbol_name(spelling))
        following = r"[0-9]" if spelling[1].isdigit() else r"[\w$.-]"
        spans = [Span(*match.span()) for match in re.finditer(f"{re.escape(spelling)}(?!{following})", self._code)]
        if spelling[0] in "%^":
            return self._values(spelling, spans) if spelling[0] == "%" else self._blocks(spans)
        alias = self.types.aliases.get(spelling)
        return dict.fromkeys(spans, Definition(alias.name, alias, _extent(alias.scope))) if alias else {}

    def _placed(self, spans: list[Span]) -> list[tuple[Span, Statement]]:
        return [(span, statement) for span in spans if (statement := self._structure.statement_at(span.start))]

    def _blocks(self, spans: list[Span]) -> Occurrences:
        placed = self._placed(spans)
        labels = {
            statement.scope: Definition(span, statement, _extent(statement.scope))
            for span, statement in reversed(placed)
            if span == statement.name
        }
        return {span: labels[statement.scope] for span, statement in placed if statement.scope in labels}

    def _values(self, name: str, spans: list[Span]) -> Occurrences:
        found: Occurrences = {}
        visible: dict[Scope, Definition] = {}
        placed = self._placed(spans)
        for span, statement in placed:
            if statement.form is Form.LABEL or span.start < statement.name.start:
                found[span] = Definition(span, statement, _extent(statement.scope))
                visible.setdefault(statement.scope, found[span])
        defining = set(visible)
        for span, statement in placed:
            if span in found:
                continue
            scopes = self._structure.scope_at(span.start).outwards()
            outer = next((visible[scope] for scope in scopes if scope in visible), None)
            regions = [scope for scope in statement.braces if scope.start > span.start]
            if regions and self._is_argument(name, statement, outer):
                found[span] = Definition(span, statement, Span(span.start, statement.end))
                visible.update({region: found[span] for region in regions if region not in defining})
            elif outer is not None:
                found[span] = outer
        return dict(sorted(found.items()))

    def _is_argument(self, name: str, op: Statement, outer: Definition | None) -> bool:
        """Whether an op declares the name for its regions. `outer` is what the name would mean otherwise."""
        if outer is None:
            return True
        is_result = outer.name.start < outer.statement.name.start
        if (outer.statement.end if is_result else outer.name.end) <= op.start and not op.has_trait(IsolatedFromAbove):
            return False  # the name is taken
        types = self.types.of(op)
        return types is not None and name in types.arguments

    @staticmethod
    def symbol_name(spelling: str) -> str:
        """What `@name`, `@"name"` or `"name"` stands for."""
        spelling = spelling.removeprefix("@")
        try:
            return StringAttr(Attribute.parse(spelling, Context())).value if "\\" in spelling else spelling.strip('"')
        except MLIRError:
            return spelling

    def _symbol_at(self, span: Span) -> str:
        return self.symbol_name(self._text[span.start : span.end])

    @cached_property
    def symbol_definitions(self) -> dict[Statement, Definition]:
        """In the order of the text."""
        return {
            statement: Definition(span, statement, _extent(self._table_around(statement.scope)))
            for statement in self._structure.statements
            if statement.form is Form.OP and (span := self._defined_symbol(statement))
        }

    def _defined_symbol(self, op: Statement) -> Span | None:
        if op.kind is not None and not hasattr(op.kind, "sym_name"):
            return None
        if self._code[op.name.start] != '"' and (op.kind is not None or self._table_around(op.scope) is op.scope):
            if match := _ONE_SYMBOL.search(self._code, op.name.end, op.braces[0].start if op.braces else op.end):
                return Span(*match.span())
        for scope in op.braces:
            if not scope.statements and (match := _SYMBOL_ATTRIBUTE.search(self._code, scope.start, scope.end)):
                return Span(*match.span(1))
        return None

    def _tables_around(self, scope: Scope) -> Iterator[Scope]:
        return (each for each in scope.outwards() if not each.parent or (each.owner and self._is_table(each.owner)))

    def _table_around(self, scope: Scope) -> Scope:
        return next(self._tables_around(scope))

    @staticmethod
    def _is_table(op: Statement) -> bool:
        return op.has_trait(IsSymbolTable)

    @cached_property
    def _members(self) -> dict[tuple[Scope | Statement, str], Definition]:
        """By name, under their table and under the op that holds them."""
        members: dict[tuple[Scope | Statement, str], Definition] = {}
        for op, definition in self.symbol_definitions.items():
            for holder in (self._table_around(op.scope), op.scope.owner or op.scope):
                members.setdefault((holder, self._symbol_at(definition.name)), definition)
        return members

    def _symbols(self, name: str) -> Occurrences:
        definitions = self.symbol_definitions.values()
        found = {each.name: each for each in definitions if self._symbol_at(each.name) == name}
        for path in _SYMBOL_PATH.finditer(self._code):
            spans = [Span(*part.span()) for part in _ONE_SYMBOL.finditer(self._code, *path.span())]
            names = [self._symbol_at(span) for span in spans]
            op = self._structure.statement_at(path.start()) if name in names else None
            holders: list[Scope | Statement] = [*self._tables_around(op.scope if op else self._structure.top)]
            for span, part in zip(spans, names, strict=True):
                target = next((self._members[each, part] for each in holders if (each, part) in self._members), None)
                if target is None:
                    break
                if part == name:
                    found.setdefault(span, target)
                holders = [target.statement]
        return dict(sorted(found.items()))
