"""The text of an op with gaps for names and regions, which serves every op of that signature or outline."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from dialecta._ir.block import Block
from dialecta._ir.operation import Operation
from dialecta._ir.signature import outline_of, signature_of
from dialecta._ir.types import Type
from dialecta._ir.values import Value, placeholder
from dialecta._syntax.names import ValueTexts

MARK = "\0"  # never printed: a string shows it as an escape, and the parser takes it for a space


class RegionGap(NamedTuple):
    """A call of `print_region`."""

    number: int
    flags: dict[str, bool]


class ArgumentGap(NamedTuple):
    """The name of an argument of a region's entry block."""

    region: int
    number: int


class SuccessorGap(NamedTuple):
    number: int


Gap = int | RegionGap | ArgumentGap | SuccessorGap
"""A number is that of an operand."""


class Template:
    """After the `head`, each gap is followed by its text."""

    __slots__ = ("gaps", "head", "is_simple", "namespace", "regions", "short_head", "shows_regions")

    def __init__(self, name: str, head: str, gaps: list[tuple[Gap, str]], has_only_operands: bool) -> None:
        self.head, self.gaps = head, gaps
        self.namespace, _, own_name = name.partition(".")
        # Where its dialect is the default one.
        self.short_head = head.removeprefix(self.namespace + ".") if "." not in own_name else head
        self.shows_regions = not has_only_operands and any(type(gap) is not int for gap, _ in gaps)
        self.is_simple = not self.shows_regions and len(gaps) < 16  # so that adding up its text is cheap
        self.regions = [gap for gap, _ in gaps if isinstance(gap, RegionGap)] if self.shows_regions else ()


def template_key(op: Operation) -> Hashable:
    """None for an op that can have no template."""
    return outline_of(op) if op._regions else op._signature or signature_of(op)


class Marks(dict[tuple[int, Type], Value]):
    """For an operand's number and type, a value that stands for it. Its name in `names` is its mark."""

    def __init__(self) -> None:
        self.names = ValueTexts()

    def __missing__(self, key: tuple[int, Type]) -> Value:
        value = self[key] = placeholder(key[1])
        self.names[value] = f"{MARK}{key[0]}{MARK}"
        return value


class Draft:
    """Takes the place of the names while a template is made, and gives marks for them."""

    __slots__ = ("_others", "blocks", "is_spoiled", "operands", "regions", "values")

    def __init__(self, op: Operation, marks: Marks) -> None:
        self.operands = [marks[number, operand._type] for number, operand in enumerate(op._operands)]
        self.regions, self.values, self.is_spoiled = op._regions, marks.names, False
        self._others: list[Gap] = []  # numbered after the operands
        self.blocks: dict[Block, str] = {}
        for number in range(len(op._successors)):
            self.blocks[Block(op._attrs.context)] = self.mark(SuccessorGap(number))
        if op._regions:
            self.values = ValueTexts({operand: self.values[operand] for operand in self.operands})
            for index, region in enumerate(op._regions):
                for argument in () if region._first is None else region._first._arguments:
                    self.values[argument] = self.mark(ArgumentGap(index, argument._index))

    def mark(self, gap: Gap) -> str:
        self._others.append(gap)
        return f"{MARK}{len(self.operands) + len(self._others) - 1}{MARK}"

    def template(self, name: str, text: str) -> Template | None:
        """None if the op's printer has broken the marks in `text`, or its line."""
        if self.is_spoiled or "\n" in text:
            return None
        parts = text.split(MARK)
        try:
            gaps: list[tuple[Any, str]] = list(zip(map(int, parts[1::2]), parts[2::2], strict=True))
            if self._others:
                meanings = [*range(len(self.operands)), *self._others]
                gaps = [(meanings[number], after) for number, after in gaps]
        except (ValueError, IndexError):
            return None
        return Template(name, parts[0], gaps, not self._others)
