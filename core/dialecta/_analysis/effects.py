"""What running an op does besides computing its results."""

from __future__ import annotations

from collections.abc import Container, Iterator
from typing import Any

from dialecta._declare.effects import ALL_KINDS, ONLY_READS, Effect, EffectKind
from dialecta._declare.traits import AlwaysSpeculatable, RecursivelySpeculatable
from dialecta._ir.operation import Operation
from dialecta._ir.walk import pre_order

_NONE = frozenset[EffectKind]()


def _ops_with_effects(root: Operation, closed: Container[Operation] = ()) -> Iterator[Operation]:
    """Those of `root` and of the ops whose effects count as its own that may have any. One in `closed` is not entered.

    Lazy: the greedy driver asks about a loop after each change inside it, and the first write settles that.
    """
    pending = [root]
    while pending:
        op: Operation | None = pending.pop()
        while op is not None:
            following = None if op is root else op._next
            if op._effect_kinds != _NONE or (op._regions and op in closed):
                yield op
            if op._has_recursive_effects and op not in closed:
                if following is not None:
                    pending.append(following)
                for region in reversed(op._regions):
                    block = region._last
                    while block is not None:
                        if block._first is not None:
                            pending.append(block._first)
                        block = block._prev
                break
            op = following


def _own_effects(op: Any) -> list[Effect] | None:
    effects = None if op._spec is None else op.effects()
    return list(effects) if effects is not None else [] if op._has_recursive_effects else None


def _own_kinds(op: Operation) -> frozenset[EffectKind]:
    if op._effect_kinds is not None:
        return op._effect_kinds
    effects = _own_effects(op)
    return ALL_KINDS if effects is None else frozenset([effect.kind for effect in effects]) if effects else _NONE


def effects_of(op: Operation) -> list[Effect] | None:
    """The effects of `op` and of the ops inside it that count as its own; None if any are unknown."""
    found = []
    for inner in _ops_with_effects(op._raw):
        if (effects := _own_effects(inner)) is None:
            return None
        found += effects
    return found


def effect_kinds(root: Operation, known: dict[Operation, frozenset[EffectKind]]) -> frozenset[EffectKind]:
    """The kinds in `effects_of(root)`, or every kind if any is unknown.

    `known` keeps the answers for ops with regions, so that asking from the inside out is not quadratic in a deep nest.
    """
    root = root._raw
    if not root._has_recursive_effects:
        return _own_kinds(root)
    kinds = _NONE
    for op in _ops_with_effects(root, known):
        kinds |= known[op] if op in known else _own_kinds(op)
    if root._regions:
        known[root] = kinds
    return kinds


def is_effect_free(op: Operation) -> bool:
    """Whether running `op` is known to neither read, write, allocate nor free."""
    if not op._has_recursive_effects:
        return op._is_effect_free or not _own_kinds(op._raw)
    return not any(map(_own_kinds, _ops_with_effects(op._raw)))


def is_speculatable(root: Operation) -> bool:
    """Whether the op may run where it would not have, with no risk of undefined behaviour or an endless loop."""
    op: Any
    root = root._raw
    for op in pre_order(root, lambda op: op.has_trait(RecursivelySpeculatable)) if root._regions else (root,):
        verdict = None if op._spec is None else op.is_speculatable()
        if verdict is None:
            verdict = op.has_trait(AlwaysSpeculatable) or op.has_trait(RecursivelySpeculatable)
        if not verdict:
            return False
    return True


def is_pure(op: Operation) -> bool:
    """Whether `op` is free of effects and speculatable, so that it may be moved, merged or dropped."""
    return is_effect_free(op) and is_speculatable(op)


def _only_reads(op: Operation) -> bool:
    """Whether the op's own effects are reads, or are on what it allocates."""
    kinds = op._effect_kinds
    if kinds is not None and EffectKind.ALLOCATE not in kinds:
        return kinds <= ONLY_READS
    effects = _own_effects(op)
    if not effects:
        return effects is not None
    for kind, value, _ in effects:
        if kind is not EffectKind.READ:
            is_own = value is not None and value._owner is op
            if not (is_own and any(other[:2] == (EffectKind.ALLOCATE, value) for other in effects)):
                return False
    return True


def is_removable_if_unused(root: Operation, needed: set[Operation] | None = None) -> bool:
    """Whether the op at most reads, or touches what it allocates itself.

    `needed` learns the ops found to hold an effect, so that asking about each op of a deep nest is not quadratic.
    It is valid until the IR changes.
    """
    if root._is_removable:
        return True
    if root._is_never_dead or (needed and root in needed):
        return False
    if not root._has_recursive_effects:
        return _only_reads(root._raw)
    for op in _ops_with_effects(root._raw, needed or ()):
        if (needed and op in needed) or not _only_reads(op):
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
    return op._is_removable or (not op._is_never_dead and is_removable_if_unused(op, needed))
