"""The nesting of a text: its braces, and the ops, labels and aliases between them.

The parser stops at the first mistake, and a file that is being edited usually has one. This scan never fails.
"""

from __future__ import annotations

import enum
import functools
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from dialect_lsp.catalog import Catalog
from dialect_lsp.text import BARE_ID, MASKED_STRING, SUFFIX_ID, Span, after_parentheses, masked
from dialecta.dialects.ext import IsTerminator
from dialecta.ir import Operation

_RESULT = rf"%{SUFFIX_ID}(?:\s*+:\s*+[0-9]++)?+"
_OP_NAME = rf"{BARE_ID}|{MASKED_STRING}(?=\s*+\(\s*+[%)])"
# Names that start nothing are matched too, so that the search goes past them in one step.
_LANDMARK = re.compile(
    rf"(?P<open>\{{)|(?P<close>\}})|(?P<label>\^{SUFFIX_ID})|(?P<alias>[#!]{SUFFIX_ID})\s*+="
    rf"|(?:{_RESULT}\s*+,\s*+)*+{_RESULT}\s*+=\s*+(?P<named>{_OP_NAME})|(?:{_RESULT}\s*+,\s*+)++"
    rf"|@{MASKED_STRING}|[%#!@][\w$.-]*+|[0-9][\w.]*+|(?P<word>{_OP_NAME})"
)
_ENDS_ATTRIBUTE_NAME = re.compile(r"\s*+[=,}]")
_OPENS_ARGUMENTS = re.compile(r"\s*+\(")
_ENDS_LABEL = re.compile(r"(\s*+):(?!\s*+\()")


class Form(enum.Enum):
    """What a statement is."""

    OP = enum.auto()
    LABEL = enum.auto()
    ALIAS = enum.auto()


@dataclass(eq=False, slots=True)
class Statement:
    """An op with its results and regions, the label of a block, or the definition of an alias."""

    form: Form
    scope: Scope
    start: int
    name: Span
    end: int = 0
    full_name: str = ""
    kind: type[Operation] | None = None
    braces: list[Scope] = field(default_factory=list)

    def has_trait(self, trait: type) -> bool:
        return self.kind is not None and self.kind.has_trait(trait)


@dataclass(eq=False, slots=True)
class Scope:
    """A pair of braces, or the whole text. It is a region if it has statements."""

    parent: Scope | None
    owner: Statement | None
    default_dialect: str
    start: int
    end: int
    statements: list[Statement] = field(default_factory=list)

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent


class Structure:
    """`code` is `text` with its comments and strings masked."""

    def __init__(self, text: str, catalog: Catalog) -> None:
        self.text, self.code = text, masked(text)
        self.top = Scope(None, None, "builtin", 0, len(text))
        self.statements: list[Statement] = []
        self._operation = functools.cache(catalog.operation)
        self._borders, self._scopes = [0], [self.top]  # where the innermost scope changes, and to which
        self._scan()

    def scope_at(self, offset: int) -> Scope:
        return self._scopes[bisect_right(self._borders, offset) - 1]

    def statement_at(self, offset: int) -> Statement | None:
        """The innermost one."""
        for scope in self.scope_at(offset).outwards():
            if index := bisect_right(scope.statements, offset, key=lambda statement: statement.start):
                return scope.statements[index - 1]
        return None

    def _scan(self) -> None:
        scope, position = self.top, 0
        may_start_at = 0  # an op can start after this, if only space lies between
        while match := _LANDMARK.search(self.code, position):
            group, position = match.lastgroup, match.end()
            if group in ("word", "named"):
                self._add_op(scope, match, group, may_start_at)
            elif group == "open":
                scope, may_start_at = self._open(scope, match.start()), position
            elif group == "close" and scope.parent is not None:
                self._end_last(scope, match.start())
                scope.end, scope, may_start_at = position, scope.parent, position
                self._borders.append(position)
                self._scopes.append(scope)
            elif group == "label" and (end := self._label_end(match, may_start_at)):
                self._add(Statement(Form.LABEL, scope, match.start(), Span(*match.span())))
                position = may_start_at = end
            elif group == "alias" and scope is self.top:
                self._add(Statement(Form.ALIAS, scope, match.start(), Span(*match.span(group))))
        for unclosed in scope.outwards():
            self._end_last(unclosed, len(self.code))

    def _open(self, outer: Scope, start: int) -> Scope:
        owner = outer.statements[-1] if outer.statements else None
        is_custom = owner is not None and self.code[owner.name.start] != '"'
        dialect = getattr(owner.kind, "default_dialect", "") if owner and is_custom else outer.default_dialect
        scope = Scope(outer, owner, dialect, start, len(self.code))
        if owner is not None:
            owner.braces.append(scope)
        self._borders.append(start)
        self._scopes.append(scope)
        return scope

    def _is_first(self, start: int, may_start_at: int) -> bool:
        """Whether nothing precedes `start` in its line, or since the last brace or label."""
        while start > may_start_at and self.code[start - 1] in " \t":
            start -= 1
        return start <= may_start_at or self.code[start - 1] in "\r\n"

    def _label_end(self, name: re.Match[str], may_start_at: int) -> int | None:
        """None for a successor."""
        end: int | None = name.end()
        if arguments := _OPENS_ARGUMENTS.match(self.code, name.end()):
            limit = self.code.find("^", name.end())
            end = after_parentheses(self.code, arguments.end() - 1, len(self.code) if limit < 0 else limit)
        colon = _ENDS_LABEL.match(self.code, end) if end else None
        if colon is None or (colon[1] and not self._is_first(name.start(), may_start_at)):
            return None
        return colon.end()

    def _add_op(self, scope: Scope, match: re.Match[str], group: str, may_start_at: int) -> None:
        """Adds nothing for a keyword, a type or the name of an attribute."""
        name, has_results = match[group], group == "named"
        is_generic, is_dotted = name[0] == '"', "." in name
        if is_generic:
            name = self.text[match.start(group) + 1 : match.end() - 1]
        elif not is_dotted:
            name = f"{scope.default_dialect}.{name}"
        kind = self._operation(name)
        if has_results:  # or it is like `affine.for %i = max ...`
            is_op = is_generic or is_dotted or kind is not None or self._is_first(match.start(), may_start_at)
        elif is_generic:
            is_op = self._is_first(match.start(), may_start_at)
        elif kind is None and not is_dotted:
            is_op = False
        elif sign := _ENDS_ATTRIBUTE_NAME.match(self.code, match.end()):
            is_op = kind is not None and sign[0].endswith("}") and kind.has_trait(IsTerminator)
        else:
            is_op = (kind is not None and is_dotted) or self._is_first(match.start(), may_start_at)
        if is_op:
            self._add(Statement(Form.OP, scope, match.start(), Span(*match.span(group)), 0, name, kind))

    def _add(self, statement: Statement) -> None:
        self._end_last(statement.scope, statement.start)
        statement.scope.statements.append(statement)
        self.statements.append(statement)

    def _end_last(self, scope: Scope, end: int) -> None:
        if scope.statements:
            while self.code[end - 1].isspace():
                end -= 1
            scope.statements[-1].end = end
