"""The options of a pass: typed fields, and their text in a pipeline."""

from __future__ import annotations

import enum
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from dialecta._declare.annotations import take_apart
from dialecta._support.strings import did_you_mean

_CLOSERS = {"{": "}", "(": ")", "[": "]"}


class OptionDetails(NamedTuple):
    """What `option` was given, until the pass's class is made."""

    default: Any
    help: str = ""
    name: str | None = None


def option(*, default: Any, help: str = "", name: str | None = None) -> Any:
    """Describes a field of a pass. Its `name` in pipelines is otherwise the field's, with dashes."""
    return OptionDetails(default, help, name)


class Option(NamedTuple):
    """An option of a pass: `field` is its name in Python, and `name` that in a pipeline."""

    field: str
    name: str
    annotation: Any
    default: Any
    help: str

    @property
    def is_list(self) -> bool:
        return take_apart(self.annotation).is_sequence

    def validate(self, value: Any) -> Any:
        """The value, converted to the option's type. Raises `ValueError` if it does not fit."""
        pydantic = import_module(
            "dialecta._support.validation"
        ).pydantic  # slow to import, so only when an option is given
        config = pydantic.ConfigDict(arbitrary_types_allowed=True)
        adapter = pydantic.TypeAdapter(self.annotation, config=config)
        try:
            return adapter.validate_python(value)
        except pydantic.ValidationError as error:
            problem = error.errors()[0]["msg"]
        try:  # text does not say whether it is a number, and pydantic does not guess for a literal or in hexadecimal
            return adapter.validate_python([int(item, 0) for item in value] if self.is_list else int(value, 0))
        except (TypeError, ValueError):
            raise ValueError(f"invalid value {value!r} for the option '{self.name}': {problem}") from None

    def text(self, value: Any) -> str:
        """`name=value`, as a pipeline spells it; empty for a value that is left out."""
        if value is None or (self.is_list and not value and not self.default):
            return ""
        if self.is_list:
            return f"{self.name}={{{','.join([_value_text(item) or '{}' for item in value])}}}"
        return f"{self.name}={_value_text(value)}"


def _value_text(value: Any) -> str:
    text = (
        str(value).lower() if isinstance(value, bool) else str(value.value if isinstance(value, enum.Enum) else value)
    )
    if not any(character in text for character in " ,{}()[]'\"\t\n"):
        return text
    return f"{{{text}}}" if _is_balanced(text) else f"'{text}'" if '"' in text else f'"{text}"'


def _is_balanced(text: str) -> bool:
    try:
        return not any(text[position] in "})]" for position in list(top_level_positions(text)))
    except ValueError:
        return False


def top_level_positions(text: str, start: int = 0) -> Iterator[int]:
    """The positions from `start` that are outside quotes and brackets. An opening bracket's position counts."""
    opened: list[str] = []
    for position in range(start, len(text)):
        character = text[position]
        if not opened:
            yield position
        if opened and character == opened[-1]:
            opened.pop()
        elif not (opened and opened[-1] in "'\"") and character in "'\"{([":
            opened.append(_CLOSERS.get(character, character))
    if opened:
        raise ValueError(f"missing closing '{opened[-1]}' while processing pass options")


def _split(text: str, separators: str) -> list[str]:
    cuts = [position for position in top_level_positions(text) if text[position] in separators]
    return [text[start + 1 : stop].strip() for start, stop in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def _unwrapped(text: str) -> str:
    is_wrapped = text[:1] in ("{", "'", '"') and list(top_level_positions(text)) == [0]
    return text[1:-1] if is_wrapped else text


def parse_options(options: Mapping[str, Option], text: str) -> dict[str, Any]:
    """`a=1 b list=x,y`, as keyword arguments for the pass."""
    values: dict[str, Any] = {}
    for entry in filter(None, _split(text, " \t\n")):
        name, has_value, value = entry.partition("=")
        if name not in options:
            raise ValueError(f"<Pass-Options-Parser>: no such option {name}{did_you_mean(name, options)}")
        field, value = options[name].field, _unwrapped(value)
        if options[name].is_list:
            values.setdefault(field, []).extend(map(_unwrapped, _split(value, ",") if value else []))
        else:
            values[field] = value if has_value else True
    return values
