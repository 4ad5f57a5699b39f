"""Checks types and attributes against the constraints of a loaded definition."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from typing import NamedTuple

from dialect_irdl.dynamic import DynamicAttr, DynamicType
from dialecta.ir import (
    Attribute,
    CallSiteLoc,
    FileLineColLoc,
    FusedLoc,
    LocationAttr,
    NameLoc,
    Type,
    TypeAttr,
    UnknownLoc,
)

Checking = Generator[tuple["Variable", Attribute], str | None, str | None]
"""Yields what must be checked first, and is sent the outcome. An outcome is a problem, or None."""


class Variable:
    """Stands for the first attribute that it accepts. Types take part as `TypeAttr`s. This class accepts anything."""

    def check(self, attribute: Attribute) -> Checking:
        yield from ()
        return self.problem(attribute)

    def problem(self, attribute: Attribute) -> str | None:
        return None


def _mismatch(expected: Attribute, attribute: Attribute) -> str | None:
    return None if attribute == expected else f"expected '{expected}' but got '{attribute}'"


class Is(Variable):
    def __init__(self, expected: Attribute) -> None:
        self.expected = expected

    def problem(self, attribute: Attribute) -> str | None:
        return _mismatch(self.expected, attribute)


class Kind(NamedTuple):
    """A kind of type or attribute, such as `builtin.integer`."""

    noun: str
    name: str


LOCATION_KINDS: dict[type, Kind] = {
    UnknownLoc: Kind("attribute", "builtin.unknown_loc"),
    FileLineColLoc: Kind("attribute", "builtin.file_line_range"),
    NameLoc: Kind("attribute", "builtin.name_loc"),
    CallSiteLoc: Kind("attribute", "builtin.call_site_loc"),
    FusedLoc: Kind("attribute", "builtin.fused_loc"),
}
"""Upstream has a kind of attribute for each, where Dialecta has `LocationAttr`."""


def _kind_name(subject: Type | Attribute) -> str:
    return LOCATION_KINDS[type(subject.value)].name if isinstance(subject, LocationAttr) else subject.typeid.name


class Base(Variable):
    def __init__(self, kind: Kind) -> None:
        self.kind = kind

    def subject(self, attribute: Attribute) -> Type | Attribute:
        return attribute.value if self.kind.noun == "type" and isinstance(attribute, TypeAttr) else attribute

    def describe(self, subject: Type | Attribute) -> str:
        return _kind_name(subject)

    def problem(self, attribute: Attribute) -> str | None:
        subject = self.subject(attribute)
        if self.kind.noun == "type" and not isinstance(subject, Type):
            return f"expected type, got attribute '{attribute}"
        if _kind_name(subject) != self.kind.name:
            return f"expected base {self.kind.noun} '{self.kind.name}' but got '{self.describe(subject)}'"
        return None


class Parametric(Base):
    def __init__(self, kind: Kind, parameters: Sequence[Variable]) -> None:
        super().__init__(kind)
        self.parameters = parameters

    def describe(self, subject: Type | Attribute) -> str:
        return str(subject)

    def check(self, attribute: Attribute) -> Checking:
        if problem := self.problem(attribute):
            return problem
        subject = self.subject(attribute)
        given = (DynamicType(subject) if isinstance(subject, Type) else DynamicAttr(subject)).params
        if len(given) != len(self.parameters):
            return f"attribute '{self.kind.name}' expects {len(given)} parameters but got {len(self.parameters)}"
        for pair in zip(self.parameters, given, strict=True):
            if problem := (yield pair):
                return problem
        return None


class AnyOf(Variable):
    def __init__(self, options: Sequence[Variable]) -> None:
        self.options = options

    def check(self, attribute: Attribute) -> Checking:
        for option in self.options:
            if (yield option, attribute) is None:
                return None
        return f"'{attribute}' does not satisfy the constraint"


class AllOf(Variable):
    def __init__(self, conditions: Sequence[Variable]) -> None:
        self.conditions = conditions

    def check(self, attribute: Attribute) -> Checking:
        for condition in self.conditions:
            if problem := (yield condition, attribute):
                return problem
        return None


class Bindings:
    """What the variables stand for while one op, type or attribute is checked."""

    def __init__(self) -> None:
        self._bound: dict[Variable, Attribute] = {}
        self._refused: dict[tuple[Variable, Attribute], str] = {}  # shared alternatives would take exponential time

    def problem(self, variable: Variable, item: Type | Attribute) -> str | None:
        """Why the variable cannot stand for the item. If it can, it does from now on."""
        attribute = TypeAttr.get(item) if isinstance(item, Type) else item
        running: list[tuple[Variable, Attribute, Checking]] = []
        outcome = self._start(variable, attribute, running)
        while running:
            variable, attribute, checking = running[-1]
            try:
                outcome = self._start(*checking.send(outcome), running)
            except StopIteration as finished:
                running.pop()
                if (outcome := finished.value) is None:
                    self._bound[variable] = attribute
                else:
                    self._refused[variable, attribute] = outcome
        return outcome

    def _start(
        self, variable: Variable, attribute: Attribute, running: list[tuple[Variable, Attribute, Checking]]
    ) -> str | None:
        if variable in self._bound:
            return _mismatch(self._bound[variable], attribute)
        if (problem := self._refused.get((variable, attribute))) is None:
            running.append((variable, attribute, variable.check(attribute)))
        return problem
