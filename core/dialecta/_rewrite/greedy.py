"""The greedy driver: folds and applies patterns until nothing changes.

The order in which ops are visited decides which of several simplest forms comes out, so it is upstream's.
"""

from __future__ import annotations

import enum
from collections import Counter
from collections.abc import Callable
from typing import Any

from dialecta._analysis.effects import is_trivially_dead
from dialecta._declare.traits import Symbol
from dialecta._ir import edit
from dialecta._ir.ambient import Ambient, DefinitionScope
from dialecta._ir.attributes import Attribute
from dialecta._ir.creation import insert_like
from dialecta._ir.module import Module
from dialecta._ir.operation import Operation
from dialecta._ir.region import Region
from dialecta._ir.signature import Signature, signature_of
from dialecta._ir.uses import drop_references
from dialecta._ir.values import Value
from dialecta._ir.walk import post_order
from dialecta._rewrite import regions
from dialecta._rewrite.block_merging import drop_redundant_arguments, merge_identical_blocks
from dialecta._rewrite.folding import ConstantPool, fold_results, materialize, materialize_constant
from dialecta._rewrite.patterns import FrozenRewritePatternSet
from dialecta._rewrite.worklist import Worklist
from dialecta._support.collector import PausedCollector
from dialecta._support.diagnostics import DiagnosticError

# One round may rewrite this often, plus this often for each op, before it counts as a loop.
_REWRITE_ALLOWANCE, _REWRITES_PER_OP = 100_000, 100
_LOOP_SAMPLE = 100


class GreedySimplifyRegionLevel(enum.Enum):
    """`NORMAL` erases unreachable blocks and dead code. `AGGRESSIVE` also merges blocks and drops arguments."""

    DISABLED = 0
    NORMAL = 1
    AGGRESSIVE = 2


class GreedyRewriteStrictness(enum.Enum):
    """Which ops the driver may rewrite: any, those it began with and those it creates, or only the former."""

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


class _Driver(Worklist):
    def __init__(self, ambient: Ambient, patterns: FrozenRewritePatternSet, config: GreedyRewriteConfig, scope: Region):
        super().__init__(ambient, patterns, scope, config.enable_folding)
        self._config = config
        self._active = [scope]  # the regions that this round looks at
        # The signature of each constant that has been built
        self._constants: dict[object, Signature] = patterns._context._caches.setdefault(_Driver, {})
        if config.strictness is not GreedyRewriteStrictness.ANY_OP:
            self._allowed = set(regions.contents([scope])[1])
            self._allows_new_ops = config.strictness is GreedyRewriteStrictness.EXISTING_AND_NEW_OPS

    def _seed(self) -> list[Region]:
        """Queues every op, and merges equal constants. Returns the regions that have several blocks."""
        representative = ConstantPool().representative if self._config.enable_constant_cse else None
        queued, plans, branching = self._queued, self._plans, list[Region]()
        queued.clear()
        if not self._config.use_top_down_traversal:
            if not self._seed_children_first(representative):
                return []
            return [region for region in regions.contents(self._active)[0] if region._first is not region._last]
        pending: list[Region | Operation] = [*reversed(self._active)]
        while pending:
            item = pending.pop()
            if isinstance(item, Region):
                if item._first is not item._last:
                    branching.append(item)
                pending += [block._first for block in reversed(item._listing()) if block._first is not None]
                continue
            op: Operation | None = item
            while op is not None:
                following = op._next
                kept = representative(op) if op._is_constant and representative else None
                if kept is None:
                    queued[op] = None
                    if op._regions:
                        pending += [*([] if following is None else [following]), *reversed(op._regions)]
                        break
                elif kept is not op:
                    self.replace(op, kept._results[0])
                elif not op._results[0]._uses or (plans.get(type(op)) or self._plan(type(op)))[1]:
                    queued[op] = None  # otherwise nothing can happen to it before it loses a user, which queues it
                op = following
        self._queued = dict.fromkeys(reversed(queued))
        return branching

    def _seed_children_first(self, representative: Callable[[Operation], Operation] | None) -> bool:
        """Returns whether a region has several blocks."""
        queued, block = self._queued, None
        branches = any(region._first is not region._last for region in self._active)
        for top in [op for region in self._active for block in region._listing() for op in block._iterate()]:
            for op in () if type(top)._is_erased else post_order(top) if top._regions else (top,):
                same = representative(op) if op._is_constant and representative else op
                if same is not op:
                    self.replace(op, same._results[0])
                elif op._block is block:  # the ops around it are queued already
                    queued[op] = None
                else:
                    self._push(op)
                    block = op._block
                for region in op._regions if same is op else ():
                    branches |= region._first is not region._last
        return branches

    def _drain(self) -> bool:
        """Tuned: this loop runs a few times for every op."""
        queued, plans, allowed, by_definers = self._queued, self._plans, self._allowed, self._patterns._by_definers
        limit, rewrites = self._config.max_num_rewrites, 0
        allowance = _REWRITE_ALLOWANCE + _REWRITES_PER_OP * len(queued)
        changes = 0
        applied_before: Counter[str] | None = None
        needed = set[Operation]()
        while queued and rewrites != limit:
            op = queued.popitem()[0]
            kind = type(op)
            if kind._is_erased or (allowed is not None and op not in allowed):
                continue
            results = op._results
            users = results[0]._uses if results else ()
            if not users and kind._is_removable and len(results) < 2 and not op._regions:
                self.erasing(op)  # `edit.erase`, without the checks that have just been made
                drop_references(op)
                edit.destroy(op)
            elif not users and not kind._is_never_dead and is_trivially_dead(op, needed):
                edit.erase(op)
            elif op in users or (len(results) > 1 and any(op in result._uses for result in results)):
                continue  # in a graph region; rewrites would replace it with itself
            else:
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
                        elif selecting == 1 and operands:
                            key = (kind, type(operands[0]._owner))
                        else:
                            key = (kind, *[type(operand._owner) for operand in operands[:selecting]])
                        patterns = by_definers[key] if key in by_definers else self._patterns._for_definers(key)
                    if not patterns or self.apply(op, patterns) is None:
                        continue
                    rewrites += 1
            if needed:
                needed.clear()
            changes += 1
            if changes >= allowance:
                if applied_before is not None:
                    raise self._looping(kind, self.applied - applied_before)
                applied_before, allowance = self.applied.copy(), changes + _LOOP_SAMPLE
        return changes > 0

    def _looping(self, kind: type[Operation], recent: Counter[str]) -> DiagnosticError:
        culprits = ", ".join([f"'{name}'" for name in sorted(recent)])
        subject = f"the patterns {culprits} keep" if len(recent) > 1 else f"the pattern {culprits} keeps"
        message = f"rewriting does not end: {subject if recent else 'folding keeps'} changing '{kind.OPERATION_NAME}'"
        return DiagnosticError(self._scope._owner_op()._location(), message)

    def _replace_with_fold(self, op: Operation, folded: Any) -> bool:
        results = op._results
        if len(results) == 1:  # the usual outcomes, which need no lists
            if isinstance(folded, Attribute):
                constant = self._constant_for(op, folded._raw)
                if constant is not None:
                    self.replace(op, constant)
                return constant is not None
            if isinstance(folded, Value) and folded is not results[0]:
                self.replace(op, folded)
                return True
        items = fold_results(op, folded)
        if not items:
            if items is not None:
                self.modified(op)
            return items is not None
        self._ip._before, self._ambient.location = op, op._loc
        values = materialize(op, items)
        if values is not None:
            edit.replace(op, values)
        return values is not None

    def _constant_for(self, op: Operation, value: Attribute) -> Value | None:
        """Tuned: only the first constant of each value goes through the dialect and a builder; the rest are copies."""
        type = op._results[0]._type
        key = (op._dialect, value, type)
        signature = self._constants.get(key)
        if signature is None:
            self._ip._before, self._ambient.location = op, op._loc
            made = materialize_constant(op, value, type)
            if made is not None and made._owner._is_constant and not made._owner._regions:
                self._constants[key] = signature_of(made._owner)
            return made
        copy = insert_like(signature, (), op._loc, op._attached_block(), op)
        self.inserted(copy)
        return copy._results[0]

    def _simplify_regions(self) -> bool:
        level = self._config.region_simplification_level
        if level is GreedySimplifyRegionLevel.DISABLED:
            return False
        changed, found = False, []
        # Most functions have nothing dead, which is quicker to tell for each by itself.
        for region in self._independent_regions():
            inside, ops = regions.contents([region])
            if regions.erase_unreachable_blocks(inside):
                changed, (inside, ops) = True, regions.contents([region])
            changed |= regions.erase_dead_code(inside, ops)
            found += [each for each in inside if type(each) is Region and each._first is not each._last]
        if level is GreedySimplifyRegionLevel.AGGRESSIVE:
            if merge_identical_blocks(found) | drop_redundant_arguments(found):
                changed = True
                self._edited.add(None)  # not all edits of blocks are heard
        return changed

    def _independent_regions(self) -> list[Region]:
        """The active regions; in place of a module's body that only holds functions, theirs."""
        block = self._scope._first
        if self._active != [self._scope] or block is None or block is not self._scope._last:
            return self._active
        ops = block._listing()
        if all(op._is_isolated and not op._results and op.has_trait(Symbol) for op in ops):
            return [region for op in ops for region in op._regions]
        return self._active

    def run(self) -> bool:
        """Whether it converged."""
        rounds, merges_blocks = 0, self._config.region_simplification_level is GreedySimplifyRegionLevel.AGGRESSIVE
        while rounds != self._config.max_iterations:
            branching = self._seed()
            self._enclosing.clear()
            self._edited.clear()
            changed = regions.erase_unreachable_blocks(branching)
            changed |= self._drain()
            is_drained = not self._queued
            if None in self._edited:  # an active region may be gone
                self._active = [self._scope]
            elif rounds and is_drained and not (merges_blocks and branching):
                self._active = self._unsettled_regions() if self._edited else []  # the others are simplified already
            changed |= self._simplify_regions()
            if not changed:
                return True
            self._active = self._unsettled_regions() if is_drained else [self._scope]
            rounds += 1
        return False

    def _unsettled_regions(self) -> list[Region]:
        """A function in which a round has changed nothing needs no further round."""
        edited = self._edited
        if not edited or not all(op is not None and not type(op)._is_erased and self._is_inert(op) for op in edited):
            return [self._scope]
        ops = [op for block in self._scope._listing() for op in block._iterate() if op in edited]
        return [region for op in ops for region in op._regions]


def rewrite_greedily(op: Operation, patterns: FrozenRewritePatternSet, config: GreedyRewriteConfig) -> bool:
    """Rewrites all that is inside `op`. Returns whether that converged within the limits."""
    converged = True
    with DefinitionScope(op._attrs.context) as ambient, PausedCollector():
        for region in op._regions:
            with _Driver(ambient, patterns, config, region) as driver:
                converged &= driver.run()
    return converged


def apply_patterns_and_fold_greedily(
    op: Operation | Module, set: FrozenRewritePatternSet, config: GreedyRewriteConfig | None = None
) -> None:
    """Folds and rewrites all inside `op` until nothing changes. Raises `RuntimeError` if that takes too many rounds."""
    root = op._op if isinstance(op, Module) else op._raw
    with root._attrs.context._capturing("Failure while applying patterns"):
        converged = rewrite_greedily(root, set, config or GreedyRewriteConfig())
    if not converged:
        raise RuntimeError("pattern application failed to converge")
