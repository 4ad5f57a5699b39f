"""What running an op does besides computing its results."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import Any

from dialecta._declare.effects import Effect, EffectKind
from dialecta._declare.traits import AlwaysSpeculatable, RecursivelySpeculatable, Symbol
from dialecta._ir.operation import Operation
from dialecta._ir.walk import pre_order


def _effects_by_op(
    root: Operation, closed: Container[Operation] = ()
) -> Iterator[tuple[Operation, list[Effect] | None]]:
    """Lazy: the greedy driver asks about a loop after each change inside it, and the first write settles that.

    An op in `closed` is given with no effects, and not entered.
    """
    pending: list[Any] = [root._raw]
    while pending:
        op = pending.pop()
        if op is not root._raw and op._next is not None:
            pending.append(op._next)
        if op in closed:
            yield op, []
            continue
        if not op._is_effect_free:
            effects = None if op._spec is None else op.effects()
            yield op, list(effects) if effects is not None else [] if op._has_recursive_effects else None
        if op._has_recursive_effects:
            blocks = [block for region in op._regions for block in region._listing()]
            pending += [block._first for block in reversed(blocks) if block._first is not None]


def effects_of(op: Operation) -> list[Effect] | None:
    """The effects of `op` and of the ops inside it that count as its own; None if any are unknown."""
    found = []
    for _, effects in _effects_by_op(op):
        if effects is None:
            return None
        found += effects
    return found


def effect_kinds(root: Operation, known: dict[Operation, frozenset[EffectKind]]) -> frozenset[EffectKind]:
    """The kinds in `effects_of(root)`, or every kind if any is unknown.

    `known` keeps the answers for ops with regions, so that asking from the inside out is not quadratic in a deep nest.
    """
    found: set[EffectKind] = set()
    for op, effects in _effects_by_op(root, known):
        found.update(EffectKind if effects is None else known.get(op) or [effect.kind for effect in effects])
    kinds = frozenset(found)
    if root._regions:
        known[root._raw] = kinds
    return kinds


def is_effect_free(op: Operation) -> bool:
    """Whether running `op` is known to neither read, write, allocate nor free."""
    if op._is_effect_free and not op._regions:
        return True
    return all(effects == [] for _, effects in _effects_by_op(op))


def is_speculatable(root: Operation) -> bool:
    """Whether the op may run where it would not have, with no risk of undefined behaviour or an endless loop."""
    op: Any
    for op in pre_order(root._raw, lambda op: op.has_trait(RecursivelySpeculatable)):
        verdict = None if op._spec is None else op.is_speculatable()
        if verdict is None:
            verdict = op.has_trait(AlwaysSpeculatable) or op.has_trait(RecursivelySpeculatable)
        if not verdict:
            return False
    return True


def is_pure(op: Operation) -> bool:
    """Whether `op` is free of effects and speculatable, so that it may be moved, merged or dropped."""
    return is_effect_free(op) and is_speculatable(op)


def _only_reads(op: Operation, effects: list[Effect]) -> bool:
    allocated = [
        value for kind, value, _ in effects if kind is EffectKind.ALLOCATE and value is not None and value._owner is op
    ]
    return all(kind is EffectKind.READ or value in allocated for kind, value, _ in effects)


def is_removable_if_unused(root: Operation, needed: set[Operation] | None = None) -> bool:
    """Whether the op at most reads, or touches what it allocates itself.

    `needed` learns the ops found to hold an effect, so that asking about each op of a deep nest is not quadratic.
    It is valid until the IR changes.
    """
    if root._is_removable:
        return True
    if root._may_be_terminator or (needed and root in needed) or root.has_trait(Symbol):
        return False
    for op, effects in _effects_by_op(root):
        if effects is None or (effects and not _only_reads(op, effects)) or (needed and op in needed):
            around: Operation | None = op
            while needed is not None and around is not None and around is not root:
                needed.add(around)
                around = around._parent_op()
            if needed is not None and root._regions:
                needed.add(root)
            return False
    return True


def is_trivially_dead(op: Operation, needed: set[Operation] | None = None) -> bool:
    """Whether nothing uses the results of `op`, and it `is_removable_if_unused`."""
    for result in op._results:
        if result._uses:
            return False
    return op._is_removable or is_removable_if_unused(op, needed)
