"""What the names of values and blocks mean while a file is parsed."""

from __future__ import annotations

from typing import NamedTuple

from dialecta._ir.attributes import Attribute
from dialecta._ir.block import Block
from dialecta._ir.locations import Location
from dialecta._ir.types import Type
from dialecta._ir.uses import replace_uses
from dialecta._ir.values import Value, placeholder
from dialecta._syntax.kept_names import NameRecorder
from dialecta._syntax.scanner import Scanner


class UnresolvedOperand(NamedTuple):
    """A use of a value whose type is not known yet."""

    name: str  # `%x` for the first result of a group, `%x#1` for the second
    position: int


class Argument:
    """The declaration of a region's argument."""

    __slots__ = ("attributes", "location", "name", "type")

    def __init__(self, name: UnresolvedOperand, type: Type | None = None) -> None:
        self.name = name
        self.type = type
        self.attributes: dict[str, Attribute] = {}
        self.location: Location | UnresolvedOperand | None = None


class ValueNames:
    """The names in scope, up to the closest region that hides those outside it."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        kept = scanner.context._kept_names
        # Innermost last, so that leaving a region pops.
        self.defined: dict[str, Value] = {} if kept is None else NameRecorder(kept)
        self.awaited: dict[str, tuple[Value, int]] = {}  # placeholders for uses that came first

    def resolve(self, operand: UnresolvedOperand, type: Type) -> Value:
        name, position = operand
        value = self.defined.get(name)
        if value is None:
            if name not in self.awaited:
                if name.partition("#")[0] in self.defined:
                    raise self._scanner._error("reference to invalid result number", position)
                self.awaited[name] = (placeholder(type), position)
            value = self.awaited[name][0]
        if value._type is not type:
            error = self._scanner._error(
                f"use of value '{name.partition('#')[0]}' expects different type than prior uses: "
                f"'{type}' vs '{value._type}'",
                position,
            )
            prior = self._scanner.location_at(self.awaited[name][1]) if name in self.awaited else self._place_of(name)
            raise error.note("prior use here", prior)
        return value

    def define(self, name: str, value: Value, position: int) -> None:
        if name in self.defined:
            error = self._scanner._error(f"redefinition of SSA value '{name.partition('#')[0]}'", position)
            raise error.note("previously defined here", self._place_of(name))
        if name in self.awaited:
            awaited, used_at = self.awaited.pop(name)
            if awaited._type is not value._type:
                spelling = name if "#" in name else name + "#0"
                error = self._scanner._error(f"definition of SSA value '{spelling}' has type '{value._type}'", position)
                note = f"previously used here with type '{awaited._type}'"
                raise error.note(note, self._scanner.location_at(used_at))
            replace_uses(awaited, value)
        self.defined[name] = value

    def _place_of(self, name: str) -> Location:
        """Where a value's name was written. Only its op's place is kept, which follows the name."""
        value, scanner = self.defined[name], self._scanner
        place = getattr(value._owner, "_loc", None)
        if not isinstance(place, int):
            return value.location
        return scanner.location_at(max(scanner._text.rfind(name.partition("#")[0], 0, place - scanner._base), 0))

    def forget_after(self, count: int) -> None:
        defined = self.defined
        if not count:
            defined.clear()
        for _ in range(len(defined) - count):
            defined.popitem()


class BlockNames:
    """The block names of one region."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        kept = scanner.context._kept_names
        self._blocks: dict[str, Block] = {} if kept is None else NameRecorder(kept)
        self._awaited: dict[str, int] = {}

    def get(self, name: str) -> Block | None:
        return self._blocks.get(name)

    def use(self, name: str, position: int) -> Block:
        if name not in self._blocks:
            self._blocks[name], self._awaited[name] = Block(self._scanner.context), position
        return self._blocks[name]

    def define(self, name: str, position: int, block: Block | None = None) -> Block:
        if name not in self._blocks:
            self._blocks[name] = block or Block(self._scanner.context)
        elif self._awaited.pop(name, None) is None:
            raise self._scanner._error(f"redefinition of block '{name}'", position)
        return self._blocks[name]

    def check_all_defined(self) -> None:
        if self._awaited:
            raise_at_each(self._scanner, "reference to an undefined block", list(self._awaited.values()))


def raise_at_each(scanner: Scanner, message: str, positions: list[int]) -> None:
    if positions:
        *earlier, last = sorted(positions)
        for position in earlier:
            scanner.context._report(scanner._error(message, position))
        raise scanner._error(message, last)
