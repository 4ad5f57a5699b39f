"""What a field's annotation may say about its type or attribute."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from dialecta._ir.context import Context
from dialecta._ir.types import Type
from dialecta._support.diagnostics import DeclarationError


class Constraint:
    """A test on a type or an attribute, with the words that errors use for it.

    `type` builds the only type that passes; for an attribute, the type of its value, which formats then
    leave out. `convert` makes the attribute from a Python value and a context.
    """

    def __init__(
        self,
        summary: str,
        test: Callable[[Any], object],
        *,
        type: Callable[[Context], Type] | None = None,
        convert: Callable[[Any, Context], Any] | None = None,
    ) -> None:
        if not isinstance(summary, str) or not callable(test):
            raise DeclarationError(
                Constraint, f"it takes the words for errors and then the test, not {summary!r} first"
            )
        self.summary = summary
        self.test = test
        self.type = type
        self.convert = convert

    def __call__(self, item: Any) -> bool:
        return bool(self.test(item))

    def __or__(self, other: Constraint) -> Constraint:
        return Constraint(f"{self.summary} or {other.summary}", lambda item: self(item) or other(item))

    def __and__(self, other: Constraint) -> Constraint:
        return Constraint(
            f"{self.summary} {other.summary}",
            lambda item: self(item) and other(item),
            type=self.type or other.type,
            convert=self.convert or other.convert,
        )

    def described(self, summary: str) -> Constraint:
        """The same constraint, with another summary for errors."""
        return Constraint(summary, self.test, type=self.type, convert=self.convert)

    def __repr__(self) -> str:
        return f"Constraint({self.summary!r})"


class Same(NamedTuple):
    """Marks the operands, results and typed attributes that have one type, by a name of your choice."""

    name: str


class TypeFrom(NamedTuple):
    """Marks an operand or result whose type follows from that of another field."""

    field: str
    derive: Callable[[Any], Any]
    summary: str


class Syntax(NamedTuple):
    """Marks an attribute or a parameter that formats read and write in a way of its own.

    `parse(parser)` returns None if it finds nothing to read; `print(printer, value)` writes.
    """

    parse: Callable[[Any], Any]
    print: Callable[[Any, Any], object]
    expected: str = "attribute value"
