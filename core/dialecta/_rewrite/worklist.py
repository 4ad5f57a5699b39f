"""The greedy driver's worklist, which hears of every edit and queues the ops that it may have affected."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from dialecta._analysis.effects import is_trivially_dead
from dialecta._ir import edit
from dialecta._ir.ambient import Ambient
from dialecta._ir.operands import ErasedOperands
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.values import SEVERAL, ErasedResult, OpResult, Value, put, put_everywhere
from dialecta._rewrite.applicator import Applicator
from dialecta._rewrite.patterns import FrozenRewritePatternSet, Pattern

Plan = tuple[Sequence[Any], Sequence[Pattern], int]
"""For a class of ops: its folds, its patterns, and how many operands select among the patterns."""

# The ops further out wait for a change nearer to them, or for the next round. It keeps a deep nest linear.
_REVISITED_LEVELS = 64


class Worklist(Applicator):
    def __init__(self, ambient: Ambient, patterns: FrozenRewritePatternSet, scope: Region, folds: bool) -> None:
        super().__init__(ambient, patterns)
        self._scope, self._folds = scope, folds
        self._queued: dict[Operation, None] = {}  # a stack, in which an op keeps its place
        self._plans: dict[type, Plan] = {}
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
        region = None if op._block is None else op._block._region
        around = self._enclosing[region] if region in self._enclosing else self._note_edit_in(region)
        if around is not None:
            self._queued[op] = None
            for outer in around:
                self._queued[outer] = None

    def inserted(self, op: Operation) -> None:
        if self._allows_new_ops and self._allowed is not None:
            self._allowed.add(op)
        if op._regions:
            self._enclosing.clear()
        self._push(op)
        if self.outer is not None:
            self.outer.inserted(op)

    def modified(self, op: Operation) -> None:
        self._push(op)
        if self.outer is not None:
            self.outer.modified(op)

    def erasing(self, op: Operation) -> None:
        if op._block is not None and op._block._region not in self._enclosing:
            self._note_edit_in(op._block._region)
        # What is left with one user or none may be dead, or may match a pattern that asks for a single use.
        for operand in op._operands:
            if len(operand._uses) <= 2 and type(operand) is OpResult:
                self._push(operand._owner)
        self._queued.pop(op, None)
        if self._ip._before is op or self.outer is not None:
            super().erasing(op)

    def _sweep(self) -> None:
        """Erases the unused pure ops, last first, while all ops are queued. Tuned: they may be half of all."""
        queued, erased, needed = self._queued, edit.Erased.operation, set[Operation]()
        pending = [block._last for block in self._scope._listing()]
        while pending:
            op: Any = pending.pop()
            while op is not None:
                previous, results = op._prev, op._results
                if op._regions:
                    if not is_trivially_dead(op, needed):
                        pending += [previous, *[block._last for region in op._regions for block in region._listing()]]
                        break
                    self._ambient.listener = None  # all that it would queue is queued
                    edit.erase(op)
                    self._ambient.listener = self
                elif len(results) == 1 and not (result := results[0])._uses and op._is_removable:
                    operands = op._operands
                    for operand in operands:
                        operand._uses.pop(op, None)
                    queued.pop(op, None)
                    if previous is None or (following := op._next) is None or op._block._index is not None:
                        edit.unlink(op)
                    else:
                        previous._next, following._prev = following, previous
                    op.__class__, operands.__class__, result.__class__ = erased, ErasedOperands, ErasedResult
                    op._block = op._prev = op._next = result._owner = None
                    del op._operands
                op = previous

    def replace(self, op: Operation, value: Value | None) -> None:
        """Replaces the one result of `op` with `value`, or erases an unused op if that is None.

        Tuned: it is `edit.replace` with this listener's part inline, for the simple ops that most rewrites end in.
        """
        results, block = op._results, op._block
        is_special = op._regions or op._successors or self.outer is not None
        if len(results) != 1 or block is None or is_special:
            edit.erase(op) if value is None else edit.replace(op, (value,))
            return
        result, region, queued = results[0], block._region, self._queued
        has_no_enclosing = (self._enclosing[region] if region in self._enclosing else self._note_edit_in(region)) == ()
        if value is not None:
            if value._type is not result._type or value is result:
                edit.replace(op, (value,))
                return
            uses, new_uses = result._uses, value._uses
            while uses:
                user, index = uses.popitem()
                if index >= 0:
                    put(user._operands, index, value)
                else:
                    put_everywhere(user, result, value)
                new_uses[user] = SEVERAL if user in new_uses else index
                if has_no_enclosing and user._block is block:
                    queued[user] = None
                else:
                    self._push(user)
        operands = op._operands
        for operand in operands:
            uses = operand._uses
            if uses.pop(op, None) is not None and len(uses) < 2 and type(operand) is OpResult:
                if has_no_enclosing and operand._owner._block is block:
                    queued[operand._owner] = None
                else:
                    self._push(operand._owner)
        if op in queued:
            del queued[op]
        previous, following = op._prev, op._next
        if previous is None or following is None or block._index is not None:
            edit.unlink(op)
        else:
            previous._next, following._prev = following, previous
        if self._ip._before is op:
            self._ip._block, self._ip._before = block, following
        op.__class__, operands.__class__, result.__class__ = edit.Erased.operation, ErasedOperands, ErasedResult
        op._block = op._prev = op._next = result._owner = None
        del op._operands
