"""The greedy driver's worklist, which hears of every edit and queues the ops that it may have affected."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dialecta._ir import edit
from dialecta._ir.ambient import Ambient
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.uses import drop_references, move_uses
from dialecta._ir.values import OpResult, Value
from dialecta._rewrite.applicator import Applicator
from dialecta._rewrite.patterns import FrozenRewritePatternSet, Pattern

Plan = tuple[Sequence[Any], Sequence[Pattern], int]
"""For a class of ops: its folds, its patterns, and how many operands select among the patterns."""

# The ops further out wait for a change nearer to them, or for the next round. It keeps a deep nest linear.
_REVISITED_LEVELS = 64


class Worklist(Applicator):
    """The ops that wait for a visit, within the region `scope`."""

    def __init__(self, ambient: Ambient, patterns: FrozenRewritePatternSet, scope: Region, folds: bool) -> None:
        super().__init__(ambient, patterns)
        self._scope, self._folds = scope, folds
        self._queued: dict[Operation, None] = {}  # a stack, in which an op keeps its place
        self._plans: dict[type, Plan] = patterns._plans[folds]
        # For each region that has seen an edit: the ops around it that are worth revisiting; None outside the scope.
        self._enclosing: dict[Region | None, tuple[Operation, ...] | None] = {}
        self._edited: set[Operation | None] = set()  # the outermost ops around edits; None for one in the scope itself
        self._allowed: set[Operation] | None = None
        self._allows_new_ops = False

    def _plan(self, kind: type[Operation]) -> Plan:
        folds = kind._spec.folds if kind._spec is not None and self._folds and not kind._is_constant else ()
        plan = self._plans[kind] = (folds, *self._patterns._for_class(kind))
        return plan

    def _is_inert(self, op: Operation) -> bool:
        """Whether nothing can come of revisiting an op, such as a function, when its inside has changed."""
        folds, patterns, _ = self._plans.get(type(op)) or self._plan(type(op))
        return op._is_isolated and not (folds or patterns or op._results)

    def _note_edit_in(self, start: Region | None) -> tuple[Operation, ...] | None:
        around, region, owner = list[Operation](), start, None
        while region is not self._scope:
            if (outer := self._enclosing.get(region)) is not None:
                around += outer
                break
            owner = None if region is None else region._owner
            if owner is None:
                return None
            if not self._is_inert(owner):
                around.append(owner)
            region = None if owner._block is None else owner._block._region
        else:
            self._edited.add(owner)
        found = self._enclosing[start] = tuple(around[:_REVISITED_LEVELS])
        return found

    def _push(self, op: Operation) -> None:
        """Queues `op` and the ops around it, if it is in the scope."""
        block = op._block
        region = None if block is None else block._region
        enclosing = self._enclosing[region] if region in self._enclosing else self._note_edit_in(region)
        if enclosing is not None:
            self._queued[op] = None
            for outer in enclosing:
                self._queued[outer] = None

    def inserted(self, op: Operation) -> None:
        if self._allows_new_ops and self._allowed is not None:
            self._allowed.add(op)
        for region in op._regions:
            if region._first is not None:  # so it may have moved
                self._enclosing.clear()
        self._push(op)
        if self.outer is not None:
            self.outer.inserted(op)

    def modified(self, op: Operation) -> None:
        self._push(op)
        if self.outer is not None:
            self.outer.modified(op)

    def erasing(self, op: Operation) -> None:
        block, queued = op._block, self._queued
        region = None if block is None else block._region
        enclosing = self._enclosing[region] if region in self._enclosing else self._note_edit_in(region)
        is_outermost = enclosing is not None and not enclosing
        # What is left with one user or none may be dead, or may match a pattern that asks for a single use.
        for operand in op._operands:
            if len(operand._uses) <= 2 and type(operand) is OpResult:
                definer = operand._owner
                if is_outermost and definer._block is block:  # `_push`, inline for most ops
                    queued[definer] = None
                else:
                    self._push(definer)
        if op in queued:
            del queued[op]
        if self._ip._before is op or self.outer is not None:
            super().erasing(op)

    def replace(self, op: Operation, value: Value) -> None:
        """Replaces the one result of `op`.

        Tuned: for the simple ops that most rewrites end in, it spares the checks and the calls to this listener.
        """
        results, block = op._results, op._block
        is_simple = len(results) == 1 and not op._regions and self.outer is None
        if not is_simple or block is None or value._type is not results[0]._type or value is results[0]:
            edit.replace(op, (value,))
            return
        queued, is_outermost = self._queued, self._enclosing.get(block._region) == ()
        for user in reversed(results[0]._uses):
            if is_outermost and user._block is block:
                queued[user] = None
            else:
                self._push(user)
        move_uses(results[0], value)
        self.erasing(op)
        drop_references(op)
        edit.destroy(op)
