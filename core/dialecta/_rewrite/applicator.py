"""Applies patterns to one op. Every driver is built on this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from dialecta._ir import edit
from dialecta._ir.ambient import Ambient, DefinitionScope, thread
from dialecta._ir.block import Block
from dialecta._ir.insertion import InsertionPoint
from dialecta._ir.module import Module
from dialecta._ir.operation import Operation
from dialecta._ir.values import Value, as_values
from dialecta._ir.walk import post_order
from dialecta._rewrite.patterns import FrozenRewritePatternSet, NoMatchError, Pattern


class Applicator(edit.Listener):
    """Keeps the current insertion point and location at the op being rewritten. Use it in a `DefinitionScope`."""

    def __init__(self, ambient: Ambient, patterns: FrozenRewritePatternSet) -> None:
        self._ambient, self._patterns = ambient, patterns
        self._ip = ambient.ip = InsertionPoint(Block(patterns._context))
        self.applied: Counter[str] = Counter()

    def erasing(self, op: Operation) -> None:
        if self._ip._before is op and op._block is not None:
            self._ip._step_past(op)
        if self.outer is not None:
            self.outer.erasing(op)

    def inserted(self, op: Operation) -> None:
        if self.outer is not None:
            self.outer.inserted(op)

    def modified(self, op: Operation) -> None:
        if self.outer is not None:
            self.outer.modified(op)

    def replacing(self, op: Operation, values: Sequence[Value]) -> None:
        if self.outer is not None:
            self.outer.replacing(op, values)

    def replace(self, op: Operation, value: Value) -> None:
        """Replaces the one result of `op`. A driver may know a quicker way."""
        edit.replace(op, (value,))

    def mismatched(self, pattern: Pattern, reason: NoMatchError) -> None:
        """A pattern has said why it does not apply."""

    def apply(self, op: Operation, candidates: Sequence[Pattern]) -> Pattern | None:
        """The first pattern that matched, which has rewritten `op`."""
        self._ip._before = op
        for pattern in candidates:
            arguments: Sequence[Any] = ()
            location = op._loc
            if pattern.operands:
                bound = pattern.arguments(op)
                if bound is None:
                    continue
                arguments, location = bound
            self._ambient.location = location
            try:
                result = pattern.function(op, *arguments)
            except NoMatchError as error:
                self.mismatched(pattern, error)
                continue
            if result is None or result is False:
                continue
            if result is not True:
                if isinstance(result, Operation):
                    values: Sequence[Value] = result._results
                else:
                    values = [result._raw] if isinstance(result, Value) else as_values(result)
                if len(values) == 1:
                    self.replace(op, values[0])
                else:
                    edit.replace(op, values)
            self.applied[pattern.name] += 1
            return pattern
        return None

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        if (tally := thread.ambient.applied_patterns) is not None:
            tally.update(self.applied)


def walk_and_apply_patterns(op: Operation | Module, set: FrozenRewritePatternSet) -> None:
    """Visits each op inside `op` once, children first. It neither folds nor looks at the ops that patterns create."""
    root = op._op if isinstance(op, Module) else op._raw
    with DefinitionScope(root._attrs.context) as ambient, Applicator(ambient, set) as applicator:
        for inner in post_order(root):
            if inner is not root:
                applicator.apply(inner, set.candidates(inner))
