"""Enumerations with a spelling in the IR."""

from __future__ import annotations

import enum
import functools
import operator
from typing import Any, Self

from dialecta._support.strings import quote, quote_if_needed
from dialecta._syntax.attribute_parser import AttributeParser


class Enum(enum.IntEnum):
    """A case is spelled as its name, less a final underscore; or as given, in `AlwaysTrue = 15, "true"`.

    The class keywords are `width`, of the integer attribute that stores it, and `summary`, for errors.
    """

    _spelling: str | None

    def __new__(cls, value: int, spelling: str | None = None) -> Self:
        case = int.__new__(cls, value)
        case._value_, case._spelling = value, spelling
        return case

    def __init_subclass__(cls, width: int = 32, summary: str | None = None) -> None:
        _describe(cls, width, summary)

    def __str__(self) -> str:
        return self.name.removesuffix("_") if self._spelling is None else self._spelling

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    @classmethod
    def parse_optional(cls, parser: AttributeParser) -> Self | None:
        """Reads a case, or gives None if none comes next."""
        cases = _cases(cls)
        start, spelling = parser.position, parser.parse_optional_keyword(cases) or parser.parse_optional_string()
        if spelling is not None and spelling not in cases:
            raise parser.error(f'invalid {cls.__name__} specification: "{spelling}"', start)
        return None if spelling is None else cases[spelling]


class Flags(enum.IntFlag, boundary=enum.STRICT):
    """A set of bits, spelled as a list. A name for several bits stands for them when all are set.

    Cases are spelled as in `Enum`. The class keywords are those of `Enum`, and `separator`.
    """

    def __new__(cls, value: int, spelling: str | None = None) -> Self:
        case = int.__new__(cls, value)
        case._value_ = value
        vars(case)["_spelling"] = spelling
        return case

    def __init_subclass__(cls, width: int = 32, summary: str | None = None, separator: str = "|") -> None:
        _describe(cls, width, summary)
        setattr(cls, "_separator", separator)  # noqa: B010 (an annotation in an enum would declare a member)

    def __str__(self) -> str:
        left, names = self.value, []
        cases = sorted(_cases(type(self)).items(), key=lambda case: case[1].bit_count() < 2)
        for name, case in cases:
            if case.value == self.value or (case.value and left & case.value == case.value):
                names.append(name)
                left &= ~case.value
                if not left:
                    break
        return str(vars(type(self))["_separator"]).join(names)

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    @classmethod
    def parse_optional(cls, parser: AttributeParser) -> Self | None:
        """Reads a list of flags, or gives None if none comes next."""
        cases, separator = _cases(cls), vars(cls)["_separator"].strip()
        start = parser.position
        if (quoted := parser.parse_optional_string()) is not None:
            names = [name.strip() for name in quoted.split(separator)] if quoted else []
            if not cases.keys() >= set(names):
                raise parser.error(f"expected {expectation(cls)}", start)
            return cls(functools.reduce(operator.or_, [cases[name] for name in names], 0))
        if parser.peek_keyword() not in cases:
            return None
        flags = cases[parser.parse_keyword()]
        while parser.accept(separator):
            if parser.peek_keyword() not in cases:
                raise parser.error(f"expected {expectation(cls)}")
            flags |= cases[parser.parse_keyword()]
        return flags  # type: ignore[no-any-return]


def _describe(cls: Any, width: int, summary: str | None) -> None:
    cls._width, cls._summary = width, summary or cls.__name__


def _cases(cls: Any) -> dict[str, Any]:
    if "_by_spelling" not in vars(cls):
        cls._by_spelling = {
            case._spelling if case._spelling is not None and name == case.name else name.removesuffix("_"): case
            for name, case in cls.__members__.items()
        }
    cases: dict[str, Any] = cls._by_spelling
    return cases


def check_own_case(cls: Any, value: object) -> None:
    """Refuses a case of another enumeration, whose number means something else in `cls`."""
    if type(value) is cls or not isinstance(value, enum.Enum):
        return
    # Upstream's class for the same enumeration will do, and so will that of an earlier run of a notebook's cell.
    is_twin = type(value).__name__ == cls.__name__ and all(
        cls.__members__.get(name) == case.value for name, case in type(value).__members__.items()
    )
    if not is_twin:
        expected, given = (f"{kind.__module__}.{kind.__name__}" for kind in (cls, type(value)))
        raise TypeError(f"expected a case of {expected}, but got '{value.name}' of {given}")


def source_text(case: Enum | Flags) -> str:
    """The spelling, in quotes unless it is made of keywords."""
    text = str(case)
    names = text.split(vars(type(case))["_separator"]) if isinstance(case, Flags) else [text]
    return text if all(quote_if_needed(name) == name for name in names) else quote(text)


def spellings(cls: Any) -> str:
    return ", ".join(_cases(cls))


def expectation(cls: Any) -> str:
    return f"{cls._summary} to be one of: {spellings(cls)}"
