"""Merges the steps of many patterns into a tree, and writes the tree as functions.

A function runs down one path and returns at the first test that fails. It calls another at each fork, so the source
is flat however large the patterns are.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dialect_pdl.plan import Each, Equals, Place, Step, Test
from dialect_pdl.program import Program


class Action(NamedTuple):
    """What follows a match: a function to call with these places."""

    function: str
    inputs: Sequence[Place]


class Node:
    __slots__ = ("action", "children")

    def __init__(self) -> None:
        self.children: dict[Step, Node] = {}
        self.action: Action | None = None

    def add(self, steps: Iterable[Step], action: Action) -> None:
        node = self
        for step in steps:
            node = node.children.get(step) or node.children.setdefault(step, Node())
        node.action = node.action or action

    def forks(self) -> list[list[tuple[Step, Node]]]:
        """The children, with those that compare one place to different constants put together."""
        forks: dict[object, list[tuple[Step, Node]]] = {}
        for step, child in self.children.items():
            forks.setdefault(step.place if isinstance(step, Equals) else step, []).append((step, child))
        return list(forks.values())


class _Function:
    def __init__(self, name: str, parameters: Iterable[Place]) -> None:
        self.name = name
        self.bound = dict.fromkeys(parameters)
        self.parameters = [place.name for place in self.bound]
        self.lines: list[str] = []

    def name_of(self, wanted: Place) -> str:
        """Computes a place when it is first needed, by which time the tests that make that safe have passed."""
        pending = [wanted]
        while pending:
            place = pending[-1]
            missing = [] if place in self.bound else [input for input in place.inputs if input not in self.bound]
            pending += missing
            if not missing and pending.pop() not in self.bound:
                self.lines.append(f"{place.name} = {place.template.format(*[input.name for input in place.inputs])}")
                self.bound[place] = None
        return wanted.name

    def condition(self, step: Test | Equals) -> str:
        if isinstance(step, Equals):
            return f"{self.name_of(step.place)} == {step.constant}"
        return step.template.format(*map(self.name_of, step.inputs))

    @property
    def arguments(self) -> str:
        return ", ".join([place.name for place in self.bound])


class TreeWriter:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._pending: list[tuple[_Function, Node]] = []

    def write(self, tree: Node, root: Place) -> str:
        """The name of a function of the root op, which returns True once an action has run."""
        name = self._defer(tree, [root])
        while self._pending:
            function, node = self._pending.pop()
            following: Node | None = node
            while following is not None:
                following = self._node(function, following)
            self._program.add_function(function.name, function.parameters, function.lines)
        return name

    def _defer(self, node: Node, parameters: Iterable[Place]) -> str:
        function = _Function(self._program.fresh("match"), parameters)
        self._pending.append((function, node))
        return function.name

    def _node(self, function: _Function, node: Node) -> Node | None:
        """Returns the node that the function goes on with. A pattern that tests more goes before one that ends here."""
        forks, lines = node.forks(), function.lines
        for fork in forks:
            step, child = fork[0]
            if isinstance(step, Each):
                lines.append(f"for {step.place.name} in {function.name_of(step.value)}.users:")
                callee = self._defer(child, [*function.bound, step.place])
                lines.append(f"    if {callee}({function.arguments}, {step.place.name}): return True")
            elif isinstance(step, Equals) and len(fork) > 1:
                key, table = function.name_of(step.place), self._program.fresh("table")
                cases = [(case, below) for case, below in fork if isinstance(case, Equals)]
                entries = [(case.constant, self._defer(below, function.bound)) for case, below in cases]
                self._program.add_table(table, entries)
                lines.append(f"if (case := {table}.get({key})) is not None and case({function.arguments}): return True")
            elif fork is forks[-1] and node.action is None:
                lines.append(f"if not ({function.condition(step)}): return None")
                return child
            else:
                condition = function.condition(step)
                lines.append(
                    f"if {condition} and {self._defer(child, function.bound)}({function.arguments}): return True"
                )
        if node.action is not None:
            lines.append(f"return {node.action.function}({', '.join(map(function.name_of, node.action.inputs))})")
        return None
