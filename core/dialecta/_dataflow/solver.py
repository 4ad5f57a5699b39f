"""Runs analyses that depend on each other until none of them learns anything more."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

from dialecta._ir.module import Module
from dialecta._ir.operation import Operation
from dialecta._support.collector import PausedCollector

_Key = TypeVar("_Key", bound=Hashable)
_Fact = TypeVar("_Fact")
_Analysis = TypeVar("_Analysis", bound="DataFlowAnalysis")

_Task = tuple[Callable[[Any], None], Hashable]


class DataFlowAnalysis:
    """Keeps what it knows in `Facts`, and does its work in tasks that it schedules with its solver.

    A subclass loads the analyses that it builds on in its `__init__`.
    """

    def __init__(self, solver: DataFlowSolver) -> None:
        self.solver = solver

    def initialize(self, root: Operation) -> None:
        """Schedules the first tasks."""


class DataFlowSolver:
    """Load analyses, run it once, then ask them. Their answers hold until the IR changes."""

    def __init__(self) -> None:
        self._analyses: dict[type, Any] = {}
        self._queue: deque[_Task] = deque()
        self._queued: set[_Task] = set()
        self._running: _Task | None = None
        self._has_started = False

    def load(self, analysis: type[_Analysis]) -> _Analysis:
        """This solver's one instance of `analysis`."""
        if analysis not in self._analyses:
            if self._has_started:
                raise RuntimeError(f"{analysis.__name__} must be loaded before the solver runs")
            self._analyses[analysis] = analysis(self)
        found: _Analysis = self._analyses[analysis]
        return found

    def schedule(self, function: Callable[[_Key], None], argument: _Key) -> None:
        """Calls `function(argument)` soon, and again whenever a fact that it has read changes."""
        self._enqueue((function, argument))

    def _enqueue(self, task: _Task) -> None:
        if task not in self._queued:
            self._queued.add(task)
            self._queue.append(task)

    def run(self, root: Operation | Module) -> None:
        """Analyses what is inside `root`."""
        if self._has_started:
            raise RuntimeError("a DataFlowSolver runs once; make a new one")
        self._has_started = True
        op = root._op if isinstance(root, Module) else root._raw
        try:
            with op.context, PausedCollector():
                for analysis in self._analyses.values():
                    analysis.initialize(op)
                while self._queue:
                    function, argument = self._running = self._queue.popleft()
                    self._queued.remove(self._running)
                    function(argument)
        finally:
            self._running = None


class Facts(Generic[_Key, _Fact]):
    """A table that remembers which tasks have read each entry, and runs them again when it changes."""

    def __init__(self, solver: DataFlowSolver) -> None:
        self._solver = solver
        self._facts: dict[_Key, _Fact] = {}
        self._readers: defaultdict[_Key, dict[_Task, None]] = defaultdict(dict)

    def __getitem__(self, key: _Key) -> _Fact | None:
        """None while nothing is known."""
        if (task := self._solver._running) is not None:
            self._readers[key][task] = None
        return self._facts.get(key)

    def read_all(self, keys: Iterable[_Key]) -> list[_Fact] | None:
        """The entry of each key; None while any is unknown."""
        task, readers, facts, is_complete = self._solver._running, self._readers, [], True
        for key in keys:
            if task is not None:
                readers[key][task] = None
            if (fact := self._facts.get(key)) is None:
                is_complete = False
            else:
                facts.append(fact)
        return facts if is_complete else None

    def peek(self, key: _Key) -> _Fact | None:
        """Reads an entry without depending on it."""
        return self._facts.get(key)

    def __setitem__(self, key: _Key, fact: _Fact) -> None:
        if key not in self._facts or self._facts[key] != fact:
            self._facts[key] = fact
            for task in self._readers.pop(key, ()):
                self._solver._enqueue(task)
