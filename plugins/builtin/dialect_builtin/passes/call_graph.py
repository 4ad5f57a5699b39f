"""Which callable ops call which."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TypeVar

from dialecta.dialects.ext import CallableOpInterface, CallOpInterface
from dialecta.ir import Operation, Region

_T = TypeVar("_T")


class Node:
    """A callable op that has a body."""

    def __init__(self, callable: CallableOpInterface, body: Region, parent: Node | None) -> None:
        self.callable, self.op, self.body, self.parent = callable, callable.this_op, body, parent
        self.children: list[Node] = []  # the callables that are defined in its body
        self.callees: dict[Node, None] = {}

    def with_ancestors(self) -> Iterator[Node]:
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent


class CallGraph:
    """The callables inside an op, as they are when it is built."""

    def __init__(self, root: Operation) -> None:
        self.nodes: dict[Operation | None, Node] = {}
        calls: list[tuple[Node, CallOpInterface]] = []
        pending: list[tuple[Operation, Node | None]] = [(op, None) for op in _children(root)[::-1]]
        while pending:
            op, around = pending.pop()
            if around is not None and (call := CallOpInterface.of(op)) is not None:
                calls.append((around, call))
            if not op.regions:
                continue
            callable = CallableOpInterface.of(op)
            if callable is not None and callable.callable_region is not None:
                node = self.nodes[op] = Node(callable, callable.callable_region, around)
                if around is not None:
                    around.children.append(node)
                around = node
            pending += [(inner, around) for inner in _children(op)[::-1]]
        for caller, call in calls:
            if (callee := self.nodes.get(call.resolve_callee())) is not None:
                caller.callees[callee] = None

    def components(self) -> Iterator[list[Node]]:
        """The groups of mutually recursive callables, callees before their callers."""
        return strong_components(self.nodes.values(), lambda node: [*node.children, *node.callees])


def strong_components(nodes: Collection[_T], targets_of: Callable[[_T], Iterable[_T]]) -> Iterator[list[_T]]:
    """The groups of nodes that all reach one another, each after those that it reaches, by Tarjan's algorithm."""
    finished = len(nodes)
    lowest: dict[_T, int] = {}  # the earliest position in `unassigned` that a node is known to reach
    unassigned: list[_T] = []
    path: list[tuple[_T, int, Iterator[_T]]] = []

    def enter(node: _T) -> None:
        lowest[node] = len(unassigned)
        path.append((node, len(unassigned), iter(targets_of(node))))
        unassigned.append(node)

    for start in nodes:
        if start not in lowest:
            enter(start)
        while path:
            node, position, targets = path[-1]
            if (target := next((target for target in targets if target not in lowest), None)) is not None:
                enter(target)
                continue
            path.pop()
            lowest[node] = min([position, *[lowest[target] for target in targets_of(node)]])
            if lowest[node] == position:
                component = unassigned[position:][::-1]
                del unassigned[position:]
                lowest.update(dict.fromkeys(component, finished))
                yield component


def _children(op: Operation) -> list[Operation]:
    return [inner for region in op.regions for block in region for inner in block]
