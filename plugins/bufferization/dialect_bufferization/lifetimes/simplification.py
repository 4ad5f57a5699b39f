"""Takes out of `bufferization.dealloc` the comparisons whose outcome is known."""

from collections.abc import Sequence

from dialect_arith import OrIOp
from dialect_bufferization.buffer_ops import DeallocOp
from dialect_bufferization.lifetimes.flags import boolean
from dialect_bufferization.lifetimes.origins import BufferOrigins
from dialecta.dialects.ext import Rewritten, constant_index
from dialecta.ir import Operation, Value
from dialecta.rewrite import (
    FrozenRewritePatternSet,
    GreedyRewriteConfig,
    GreedySimplifyRegionLevel,
    Pattern,
    canonicalization_patterns,
    rewrite_greedily,
)

_Entry = tuple[Value, Value]


def _rebuilt(
    parts: Sequence[tuple[Sequence[_Entry], Sequence[int]]], op: DeallocOp, flags: list[list[Value]]
) -> Rewritten:
    """Replaces the op by one for each part: some entries, with the positions of the buffers that they retain.

    Each result becomes true if one of those ops says so, or one of its `flags` does.
    """
    retained = list(op.retained)
    for entries, positions in parts:
        if entries:
            memrefs, conditions = zip(*entries, strict=True)
            results = DeallocOp(memrefs, conditions, [retained[position] for position in positions]).results
            for position, result in zip(positions, results, strict=True):
                flags[position].insert(0, result)
    replacements = []
    for first, *others in [each or [boolean(False)] for each in flags]:
        for other in others:
            first = OrIOp(first, other).result
        replacements.append(first)
    op.replace_with(replacements)
    return True


class _Simplifier:
    def __init__(self, origins: BufferOrigins) -> None:
        self._origins = origins

    def hand_over(self, op: DeallocOp) -> Rewritten:
        """dealloc (x, y) if (a, b) retain (x) → a | dealloc (y) if (b) retain (x), if x is no other retained buffer"""
        retained, identity = list(op.retained), self._origins.identity
        if not retained:
            return None
        index, flags, remaining = self._origins.index(retained), [list[Value]() for _ in retained], []
        for buffer, condition in zip(op.memrefs, op.conditions, strict=True):
            own = identity(buffer)
            is_settled = all(identity(retained[position]) is own for position in index.aliases_of(buffer))
            receivers = set(index.aliases_of(buffer)) if is_settled else ()
            for position in receivers:
                flags[position].append(condition)
            if not receivers:
                remaining.append((buffer, condition))
        return _rebuilt([(remaining, range(len(retained)))], op, flags) if any(flags) else None

    def split(self, op: DeallocOp) -> Rewritten:
        """Gives a buffer that is none of the others its own op. Each op retains only what it may free."""
        entries = list(zip(op.memrefs, op.conditions, strict=True))
        if len(entries) < 2 and not op.results:
            return None
        freed, retained = self._origins.index(op.memrefs), self._origins.index(op.retained)
        groups, entangled = [], []
        for position, entry in enumerate(entries):
            if all(other == position for other in freed.aliases_of(entry[0])):
                groups.append(([entry], sorted(set(retained.aliases_of(entry[0])))))
            else:
                entangled.append(entry)
        if entangled:
            index = self._origins.index([buffer for buffer, _ in entangled])
            needed = [at for at, buffer in enumerate(op.retained) if next(index.aliases_of(buffer), None) is not None]
            groups.append((entangled, needed))
        if not groups or (len(groups) == 1 and len(groups[0][1]) == len(op.retained)):
            return None
        return _rebuilt(groups, op, [[] for _ in op.retained])

    def keep_owned(self, op: DeallocOp) -> Rewritten:
        """dealloc (x, y) if (true, b) retain (x) → true, and x leaves the list once all results are known"""
        identity = self._origins.identity
        entries = list(zip(op.memrefs, op.conditions, strict=True))
        owned = {identity(buffer): condition for buffer, condition in entries if constant_index(condition)}
        retained = [identity(buffer) for buffer in op.retained]
        known = [(result, owned[key]) for result, key in zip(op.results, retained, strict=True) if key in owned]
        changed = any(result.has_uses for result, _ in known)
        for result, condition in known:
            result.replace_all_uses_with(condition)
        if not retained or len(known) < len(retained):
            return changed
        kept = set(retained)
        remaining = [entry for entry in entries if not (constant_index(entry[1]) and identity(entry[0]) in kept)]
        op.memrefs, op.conditions = [buffer for buffer, _ in remaining], [condition for _, condition in remaining]
        return True


def simplify_deallocations(root: Operation) -> None:
    """Splits and shortens the `bufferization.dealloc` ops inside `root`, by what is known of aliases."""
    simplifier = _Simplifier(BufferOrigins(root))
    rules = (simplifier.hand_over, simplifier.split, simplifier.keep_owned)
    patterns = [Pattern(rule.__name__, DeallocOp, rule, 1) for rule in rules]
    patterns += canonicalization_patterns(root.context, DeallocOp)
    config = GreedyRewriteConfig()
    config.region_simplification_level = GreedySimplifyRegionLevel.NORMAL  # merged blocks would outdate the analysis
    rewrite_greedily(root, FrozenRewritePatternSet(patterns, root.context), config)
