"""Prints values and blocks under the names that they had, as far as the text then still means the same IR."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.values import BlockArgument, Value
from dialecta._ir.walk import pre_order

if TYPE_CHECKING:
    from dialecta._syntax.names import Names

_Named = TypeVar("_Named")
_numbered = re.compile(r"(%|%arg|\^bb)[0-9]+").fullmatch


class NameRecorder(dict[str, _Named]):
    """Takes the place of one of the parser's tables of names, and notes in `kept` whatever is entered."""

    def __init__(self, kept: dict[Any, str]) -> None:
        self._kept = kept

    def __setitem__(self, name: str, named: _Named) -> None:
        self._kept[named] = name
        super().__setitem__(name, named)


def _variant(name: str, is_free: Callable[[str], bool], counters: Counter[str]) -> str:
    """`name` if it is free, or else the next like it."""
    match = _numbered(name)
    stem = match[1] if match else name + "_"
    while not is_free(name):
        name = f"{stem}{counters[stem]}"
        counters[stem] += 1
    return name


class _IsolatedScope:
    """What an isolated op holds. No name that is made up there may be one that a value there wants to keep."""

    def __init__(self, op: Operation, kept: Mapping[Any, str]) -> None:
        self._op, self._kept = op, kept
        self.counters: Counter[str] = Counter()

    @cached_property
    def reserved(self) -> set[str]:
        values: list[Value] = []
        for op in pre_order(self._op):
            values += op._results
            values += [each for region in op._regions for block in region._listing() for each in block._arguments]
        return {self._kept[value].partition("#")[0] for value in values if value in self._kept}


class NameKeeper:
    """Replaces the usual `names` with the `kept` ones.

    It goes in the order of the text, as the parser will: a name is taken from its first mention to the end of the
    region that defines it. So `%x = scf.if ... { %x = ... }` keeps both names.
    """

    def __init__(self, names: Names, kept: Mapping[Any, str], *, is_generic: bool, never_reuses: bool) -> None:
        self._names, self._kept = names, kept
        self._is_generic, self._never_reuses = is_generic, never_reuses
        self._usual = dict(names.values)  # of the values that are still to be named
        self._taken: set[str] = set()
        self._taken_in: dict[Region | None, list[str]] = {}

    def rename(self, root: Operation) -> None:
        self._scope = _IsolatedScope(root, self._kept)
        pending = [self._operation(root)]
        while pending:
            inner = next(pending[-1], None)
            if inner is None:
                pending.pop()
            else:
                pending.append(self._operation(inner))

    def _operation(self, op: Any) -> Iterator[Operation]:
        """Yields the ops directly inside, for the caller to go into, since regions nest too deep for recursion."""
        for operand in op._operands:
            self._name(operand)
        outer, shared = self._scope, dict[str, str]()
        if op._is_isolated:
            self._scope = _IsolatedScope(op, self._kept)
        for region in op._regions:
            self._name_blocks(region)
            if not self._is_generic and op._spec is not None and op._spec.names_arguments:
                self._share_names(op, region, shared)
            for block in region._listing():
                for argument in block._arguments:
                    self._name(argument)
                yield from block._listing()
            if not self._never_reuses:
                self._taken.difference_update(self._taken_in.pop(region, ()))
        self._scope = outer
        if op._results:
            self._name(op._results[0])
        elif op in self._names.operation_ids:
            region = op._block and op._block._region
            self._names.operation_ids[op] = self._take(self._names.operation_ids[op], False, region)

    def _share_names(self, op: Any, region: Region, shared: dict[str, str]) -> None:
        """Where an op gives the arguments of its regions the same names, its syntax may write them only once."""
        for argument in op.argument_names(region):
            if (usual := self._usual.pop(argument, None)) is not None:
                wanted = shared.get(usual) or self._kept.get(argument)
                name = self._take((wanted or usual).partition("#")[0], wanted is not None, region)
                self._names.values[argument] = shared[usual] = name

    def _name_blocks(self, region: Region) -> None:
        blocks, taken, counters = region._listing(), set[str](), Counter[str]()
        for block in sorted(blocks, key=lambda block: block not in self._kept):
            wanted = self._kept.get(block) or self._names.blocks[block]
            self._names.blocks[block] = name = _variant(wanted, lambda name: name not in taken, counters)
            taken.add(name)

    def _name(self, value: Value) -> None:
        """Names it with the other results of its op, unless that is done."""
        if value not in self._usual:
            return
        values = [value] if isinstance(value, BlockArgument) else value._owner._results
        groups: list[tuple[str, list[Value]]] = []
        for each in values:
            usual = self._usual.pop(each)
            stem, _, number = self._kept.get(each, usual).partition("#")
            if groups and (stem, number) == (groups[-1][0], str(len(groups[-1][1]))):
                groups[-1][1].append(each)
            else:
                groups.append((stem, [each]))
        definitions = []
        for stem, group in groups:
            name = self._take(stem, group[0] in self._kept, value.parent_region)
            definitions.append(name if len(group) == 1 else f"{name}:{len(group)}")
            for index, each in enumerate(group):
                self._names.values[each] = name if len(group) == 1 else f"{name}#{index}"
        if len(values) > 1:
            self._names.definitions[value._owner] = ", ".join(definitions)

    def _take(self, name: str, is_kept: bool, region: Region | None) -> str:
        taken, scope = self._taken, self._scope
        if name in taken or not is_kept:
            name = _variant(name, lambda name: name not in taken and name not in scope.reserved, scope.counters)
        taken.add(name)
        self._taken_in.setdefault(region, []).append(name)
        return name
