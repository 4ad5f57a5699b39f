"""Turns a tree of `Pred` records into one Python expression."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from dialect_tablegen.catalog import Catalog, Missing
from dialect_tablegen.cpp import AND, OR, Code, joined, negated, translate
from dialect_tablegen.records import Record
from dialect_tablegen.source import literal

ITEM = Code("item")

# The two ways in which ODS wraps a predicate in a lambda: to name a subexpression, and to test each element.
_binding = re.compile(r"\[\]\([\w:]+ (\w+)\) ?\{ ?return ?\0 ?; ?\}\((.*)\)").fullmatch
_each = re.compile(r"[\w:]*all_of\((.*), \[&\]\([\w:]+ (\w+)\) \{ return (?:\2 && )?\(\0\); \}\)").fullmatch

Shortcut = Callable[[Record], str | None]
"""Gives the function that tests a predicate, if it has one."""


def cpp_of(predicate: Record) -> str:
    """The C++ that the predicate stands for."""
    if predicate.is_a("CPred"):
        return predicate.text("predExpr")
    children = [cpp_of(child) for child in predicate.records("children")]
    text = (" || " if predicate.is_a("Or") else " && ").join(children)
    if predicate.is_a("SubstLeaves"):
        return text.replace(predicate.text("pattern"), predicate.text("replacement"))
    if predicate.is_a("Concat"):
        return predicate.text("prefix") + text + predicate.text("suffix")
    return f"{'!' * predicate.is_a('Neg')}({text})"


class Predicates:
    def __init__(self, catalog: Catalog, shortcut: Shortcut = lambda predicate: None) -> None:
        self._catalog, self._shortcut = catalog, shortcut

    def test(self, predicate: Record) -> Code:
        """The test of `item`."""
        return self._spelled_out(predicate, {"$_self": ITEM}, True)

    def _test(self, predicate: Record, variables: Mapping[str, Code], assumed: bool) -> Code:
        """`assumed` is the answer to an unknown test that makes the whole accept more."""
        function = self._shortcut(predicate) if assumed else None
        if function is None:
            return self._spelled_out(predicate, variables, assumed)
        return Code(f"{function}({variables['$_self'].text})")

    def _spelled_out(self, predicate: Record, variables: Mapping[str, Code], assumed: bool) -> Code:
        found = self._translated(predicate, variables, assumed)
        if found is not None:
            return found
        name = literal(self._catalog.hook(Missing.PREDICATE, cpp_of(predicate)))
        return Code(f"support.holds({name}, {variables['$_self'].text}{', assumed=False' * (not assumed)})")

    def _translated(self, predicate: Record, variables: Mapping[str, Code], assumed: bool) -> Code | None:
        def code(cpp: str) -> Code | None:
            return translate(self._catalog, cpp, variables, f"{variables['$_self'].text}.context")

        if predicate.is_a("CPred"):
            return code(predicate.text("predExpr"))
        children = predicate.records("children")
        if predicate.is_a("And", "Or"):
            terms = [self._test(child, variables, assumed) for child in children]
            return joined(AND if predicate.is_a("And") else OR, terms)
        if len(children) != 1:
            return None
        if predicate.is_a("Neg"):
            return negated(self._test(children[0], variables, not assumed))
        if predicate.is_a("SubstLeaves") and predicate.text("pattern") == "$_self":
            subject = code(predicate.text("replacement"))
            return subject and self._test(children[0], {**variables, "$_self": subject}, assumed)
        wrapper = " ".join(f"{predicate.text('prefix')}\0{predicate.text('suffix')}".split())
        if (match := _binding(wrapper)) and (value := code(match[2])):
            return self._test(children[0], {**variables, match[1]: value}, assumed)
        if (match := _each(wrapper)) and (items := code(match[1])):
            element = Code("element")
            test = self._test(children[0], {**variables, match[2]: element}, assumed)
            return Code(f"all({test.text} for element in {items.text})")
        return None
