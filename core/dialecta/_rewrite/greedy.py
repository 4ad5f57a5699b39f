"""The greedy driver: folds and applies patterns until nothing changes.

The order in which ops are visited decides which of several simplest forms comes out, so it is upstream's.
"""

from __future__ import annotations

import enum
from collections import Counter
from collections.abc import Sequence
from typing import Any

from dialecta._analysis.effects import is_trivially_dead
from dialecta._ir import edit
from dialecta._ir.ambient import Ambient, DefinitionScope
from dialecta._ir.module import Module
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.values import OpResult, Value
from dialecta._ir.walk import post_order
from dialecta._rewrite import regions
from dialecta._rewrite.applicator import Applicator
from dialecta._rewrite.block_merging import drop_redundant_arguments, merge_identical_blocks
from dialecta._rewrite.folding import ConstantPool, materialize, outcome
from dialecta._rewrite.patterns import FrozenRewritePatternSet
from dialecta._support.diagnostics import DiagnosticError
from dialecta._support.limits import PausedCollector

# One round may rewrite this often, plus this often for each op, before it counts as a loop.
_REWRITE_ALLOWANCE, _REWRITES_PER_OP = 100_000, 100
_LOOP_SAMPLE = 100


class GreedySimplifyRegionLevel(enum.Enum):
    DISABLED = 0
    NORMAL = 1
    AGGRESSIVE = 2


class GreedyRewriteStrictness(enum.Enum):
    ANY_OP = 0
    EXISTING_AND_NEW_OPS = 1
    EXISTING_OPS = 2


class GreedyRewriteConfig:
    """A limit of -1 is none."""

    def __init__(self) -> None:
        self.max_iterations = 10
        self.max_num_rewrites = -1
        self.use_top_down_traversal = False
        self.enable_folding = True
        self.enable_constant_cse = True
        self.region_simplification_level = GreedySimplifyRegionLevel.AGGRESSIVE
        self.strictness = GreedyRewriteStrictness.ANY_OP


class _Driver(Applicator):
    def __init__(self, ambient: Ambient, patterns: FrozenRewritePatternSet, config: GreedyRewriteConfig, scope: Region):
        super().__init__(ambient, patterns)
        self._config, self._scope = config, scope
        self._worklist: dict[Operation, None] = {}  # a stack, in which an op keeps its place
        self._plans: dict[type, tuple[Sequence[Any], Sequence[Any], int]] = {}
        self._quiet_region: Region | None = scope  # nothing can come of revisiting the ops around this one
        self._allowed: set[Operation] | None = None
        if config.strictness is not GreedyRewriteStrictness.ANY_OP:
            self._allowed = set(regions.contents([scope])[1])

    def _plan(self, kind: type[Operation]) -> tuple[Sequence[Any], Sequence[Any], int]:
        """The folds and patterns for a class of ops, and how many operands select among the patterns."""
        folds = (
            kind._spec.folds if kind._spec is not None and self._config.enable_folding and not kind._is_constant else ()
        )
        plan = self._plans[kind] = (folds, *self._patterns._for_class(kind))
        return plan

    def _push(self, op: Operation) -> None:
        """Queues `op` and the ops around it, if it is in the scope."""
        block = op._block
        if block is not None and block._region is self._quiet_region:
            self._worklist[op] = None
            return
        chain, region = [op], None if block is None else block._region
        while region is not self._scope:
            owner = None if region is None else region._owner
            if owner is None:
                return
            if not self._is_inert(owner):
                chain.append(owner)
            region = None if owner._block is None else owner._block._region
        if len(chain) == 1 and block is not None:
            self._quiet_region = block._region
        for member in chain:
            self._worklist[member] = None

    def _is_inert(self, op: Operation) -> bool:
        folds, patterns, _ = self._plans.get(type(op)) or self._plan(type(op))
        return op._is_isolated and not (folds or patterns or op._results)

    def inserted(self, op: Operation) -> None:
        if self._allowed is not None and self._config.strictness is GreedyRewriteStrictness.EXISTING_AND_NEW_OPS:
            self._allowed.add(op)
        self._push(op)
        if self.outer is not None:
            self.outer.inserted(op)

    def modified(self, op: Operation) -> None:
        self._push(op)
        if self.outer is not None:
            self.outer.modified(op)

    def erasing(self, op: Operation) -> None:
        # What is left with one user or none may be dead, or may match a pattern that asks for a single use.
        for operand in op._operands:
            if len(operand._uses) <= 2 and type(operand) is OpResult:
                self._push(operand._owner)
        self._worklist.pop(op, None)
        if self._ip._before is op or self.outer is not None:
            super().erasing(op)

    def _seed(self) -> list[Region]:
        """Queues every op, and merges equal constants. Returns the regions that have several blocks."""
        config, pool, worklist = self._config, ConstantPool(), self._worklist
        worklist.clear()
        graphs, adopts = [], config.enable_constant_cse
        if not config.use_top_down_traversal:
            for top in [op for block in self._scope._listing() for op in block._iterate()]:
                for inner in () if type(top)._is_erased else post_order(top):
                    if not (adopts and inner._is_constant) or pool.adopt(inner) is inner:
                        self._push(inner)
            return regions.contents([self._scope])[0]
        pending: list[Region | Operation] = [self._scope]
        while pending:
            item = pending.pop()
            if isinstance(item, Region):
                if item._first is not item._last:
                    graphs.append(item)
                pending += [block._first for block in reversed(item._listing()) if block._first is not None]
                continue
            op: Operation | None = item
            while op is not None:
                following = op._next
                if not (op._is_constant and adopts) or pool.adopt(op) is op:
                    worklist[op] = None
                    if op._regions:
                        pending += [*([] if following is None else [following]), *reversed(op._regions)]
                        break
                op = following
        self._worklist = dict.fromkeys(reversed(worklist))
        return graphs

    def _drain(self) -> bool:
        """Tuned: this loop runs a few times for every op."""
        worklist, plans, allowed, by_definers = self._worklist, self._plans, self._allowed, self._patterns._by_definers
        limit, rewrites = self._config.max_num_rewrites, 0
        allowance = _REWRITE_ALLOWANCE + _REWRITES_PER_OP * len(worklist)
        changes, applied_before = 0, Counter[str]()
        needed = set[Operation]()
        while worklist and rewrites != limit:
            op = worklist.popitem()[0]
            kind = type(op)
            if kind._is_erased or (allowed is not None and op not in allowed):
                continue
            results = op._results
            if not (results and results[0]._uses) and is_trivially_dead(op, needed):
                edit.erase(op)
                needed.clear()
                changes += 1
                continue
            folds, patterns, selecting = plans.get(kind) or self._plan(kind)
            for hook in folds:
                folded = hook(op)
                if folded is not None and self._replace_with_fold(op, folded):
                    break
            else:
                if selecting:
                    operands = op._operands
                    key: tuple[type, ...]
                    if selecting == 2 and len(operands) > 1:
                        key = (kind, type(operands[0]._owner), type(operands[1]._owner))
                    else:
                        key = (kind, *[type(operand._owner) for operand in operands[:selecting]])
                    patterns = by_definers[key] if key in by_definers else self._patterns._for_definers(key)
                if not patterns or self.apply(op, patterns) is None:
                    continue
                rewrites += 1
            needed.clear()
            changes += 1
            if changes >= allowance:
                if not applied_before:
                    applied_before, allowance = self.applied + Counter([""]), changes + _LOOP_SAMPLE
                else:
                    raise self._looping(kind, self.applied - applied_before)
        return changes > 0

    def _looping(self, kind: type[Operation], recent: Counter[str]) -> DiagnosticError:
        culprits = ", ".join([f"'{name}'" for name in sorted(recent)])
        subject = f"the patterns {culprits} keep" if len(recent) > 1 else f"the pattern {culprits} keeps"
        message = f"rewriting does not end: {subject if recent else 'folding keeps'} changing '{kind.OPERATION_NAME}'"
        return DiagnosticError(self._scope._owner_op()._location(), message)

    def _replace_with_fold(self, op: Operation, folded: Any) -> bool:
        if isinstance(folded, Value) and folded._owner is not op and len(op._results) == 1:
            edit.replace(op, (folded,))
            return True
        items = outcome(op, folded)
        if not items:
            if items is not None:
                self.modified(op)
            return items is not None
        self._ip._before, self._ambient.location = op, op._loc
        values = materialize(op, items)
        if values is not None:
            edit.replace(op, values)
        return values is not None

    def _simplify_regions(self) -> bool:
        level = self._config.region_simplification_level
        if level is GreedySimplifyRegionLevel.DISABLED:
            return False
        found, ops = regions.contents([self._scope])
        changed = regions.erase_unreachable_blocks(found)
        if changed:
            found, ops = regions.contents([self._scope])
        changed |= regions.erase_dead_code(found, ops)
        if level is GreedySimplifyRegionLevel.AGGRESSIVE:
            changed |= merge_identical_blocks(found) | drop_redundant_arguments(found)
        return changed

    def run(self) -> tuple[bool, bool]:
        """Whether it converged, and whether it changed anything."""
        rounds = 0
        while rounds != self._config.max_iterations:
            changed = regions.erase_unreachable_blocks(self._seed())
            changed |= self._drain()
            changed |= self._simplify_regions()
            if not changed:
                return True, rounds > 0
            rounds += 1
        return False, True


def rewrite_greedily(op: Operation, patterns: FrozenRewritePatternSet, config: GreedyRewriteConfig) -> bool:
    """Rewrites all that is inside `op`. Returns whether that converged within the limits."""
    converged = True
    with DefinitionScope(op._attrs.context) as ambient, PausedCollector():
        for region in op._regions:
            with _Driver(ambient, patterns, config, region) as driver:
                converged &= driver.run()[0]
    return converged


def apply_patterns_and_fold_greedily(
    op: Operation | Module, set: FrozenRewritePatternSet, config: GreedyRewriteConfig | None = None
) -> None:
    root = op._op if isinstance(op, Module) else op._raw
    with root._attrs.context._capturing("Failure while applying patterns"):
        converged = rewrite_greedily(root, set, config or GreedyRewriteConfig())
    if not converged:
        raise RuntimeError("pattern application failed to converge")
