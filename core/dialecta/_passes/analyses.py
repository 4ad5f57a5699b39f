"""Caches the analyses of each op between passes."""

from __future__ import annotations

import inspect
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from dialecta._ir.operation import Operation
from dialecta._passes.instrumentation import PassInstrumentation

_A = TypeVar("_A")


class AnalysisManager:
    """An analysis is any class that is built from an op, or from an op and its `AnalysisManager`.

    It is dropped after each pass that does not preserve it, or preserve all the analyses that it was built from.
    """

    def __init__(self, op: Operation, parent: AnalysisManager | None, watchers: Sequence[PassInstrumentation]) -> None:
        self._op, self._parent, self._watchers = op, parent, watchers
        self._cached: dict[type, Any] = {}
        self._built_from: dict[type, set[type]] = {}
        self._building: list[type] = []
        self._children: dict[Operation, AnalysisManager] = {}

    def get(self, analysis: type[_A]) -> _A:
        """The analysis of this op, built now unless it is cached."""
        if self._building:
            self._built_from.setdefault(self._building[-1], set()).add(analysis)
        if analysis not in self._cached:
            for watcher in self._watchers:
                watcher.before_analysis(analysis, self._op)
            build: Any = analysis
            self._building.append(analysis)
            try:
                self._cached[analysis] = build(*(self._op, self)[: len(inspect.signature(analysis).parameters)])
            finally:
                self._building.pop()
            for watcher in reversed(self._watchers):
                watcher.after_analysis(analysis, self._op)
        found: _A = self._cached[analysis]
        return found

    def cached(self, analysis: type[_A]) -> _A | None:
        """The analysis of this op if it is cached. It is never built."""
        return self._cached.get(analysis)

    def cached_for_parent(self, analysis: type[_A], parent: Operation | None = None) -> _A | None:
        """Of an op around this one; by default the closest. It is not computed, since siblings may be changing."""
        manager = self._parent
        while manager is not None and parent is not None and manager._op is not parent._raw:
            manager = manager._parent
        return None if manager is None else manager.cached(analysis)

    def child(self, op: Operation) -> AnalysisManager:
        """The analyses of an op inside this one, at any depth."""
        path, inner = [], op._raw
        while inner is not self._op:
            path.append(inner)
            parent = inner._parent_op()
            if parent is None:
                raise ValueError(f"'{op.OPERATION_NAME}' is not inside '{self._op.OPERATION_NAME}'")
            inner = parent
        manager = self
        for inner in reversed(path):
            if inner not in manager._children:
                manager._children[inner] = AnalysisManager(inner, manager, self._watchers)
            manager = manager._children[inner]
        return manager

    def _invalidate(self, preserved: Collection[type], *, children: bool = True) -> None:
        pending = [self]
        while pending:
            manager = pending.pop()
            kept: dict[type, Any] = {}
            for analysis, result in manager._cached.items():  # what it was built from comes earlier
                if analysis in preserved and manager._built_from.get(analysis, set()) <= kept.keys():
                    kept[analysis] = result
            manager._cached = kept
            if children:
                alive = {op: child for op, child in manager._children.items() if preserved and not type(op)._is_erased}
                manager._children = alive
                pending += alive.values()
