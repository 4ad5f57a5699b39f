"""`--cse`"""

from dialecta.dialects import ext
from dialecta.dialects.ext import EffectKind, IsolatedFromAbove
from dialecta.ir import Block, Operation, Region
from dialecta.passmanager import Pass
from dialecta.rewrite import (
    DominanceInfo,
    Nesting,
    PausedCollector,
    are_equivalent_regions,
    effect_kinds,
    equivalence_key,
    has_ssa_dominance,
    is_trivially_dead,
)

# The ops that are available, by key, innermost scope last. An op whose regions differ gets a longer key.
Known = dict[tuple[object, ...], Operation]

_ONLY_READS = frozenset([EffectKind.READ])


class CSE(Pass, name="cse"):
    """Eliminate common subexpressions"""

    def run(self, op: Operation) -> None:
        repeats, dead = eliminate_common_subexpressions(op, self.get_analysis(DominanceInfo))
        self.count("num-cse'd", repeats)
        self.count("num-dce'd", dead)
        if not (dead or repeats):
            self.preserve_all()


def eliminate_common_subexpressions(op: Operation, dominance: DominanceInfo) -> tuple[int, int]:
    """Works on what is inside any op. Returns how many repeated ops and how many dead ones it erased."""
    with PausedCollector(), Nesting() as nesting:
        eliminator = _Eliminator(dominance, nesting)
        for region in op.regions:
            eliminator.region(region, {})
        for repeat, first in eliminator.repeats:
            repeat.replace_with(first)  # its uses are gone, but a listener learns what stands for it
        for doomed in eliminator.dead:
            doomed.erase()
    return len(eliminator.repeats), len(eliminator.dead)


class _Eliminator:
    def __init__(self, dominance: DominanceInfo, nesting: Nesting) -> None:
        self._dominance, self._nesting = dominance, nesting
        # Ops are erased only at the end, so what is learnt about effects stays true.
        self._kinds: dict[Operation, frozenset[EffectKind]] = {}
        self._needed: set[Operation] = set()
        self._pure: set[type] = set()  # classes whose ops never have effects, and end no block
        self.dead: list[Operation] = []
        self.repeats: list[tuple[Operation, Operation]] = []

    def region(self, region: Region, known: Known) -> None:
        if region.is_empty:
            return
        self._nesting.enter()
        outer = len(known)
        if region.has_one_block:
            self._block(region.entry, known, None if has_ssa_dominance(region) else set())
        else:
            children, pending = self._dominance.tree(region).children, [(region.entry, outer)]
            while pending:
                block, size = pending.pop()
                _forget_after(known, size)
                self._block(block, known, None)
                pending += [(child, len(known)) for child in reversed(children[block])]
        _forget_after(known, outer)
        self._nesting.leave()

    def _block(self, block: Block, known: Known, visited: set[Operation] | None) -> None:
        """`visited` is for a graph region, where an op may come after its users."""
        reads: Known = {}  # since the last op in this block that may write
        pure = self._pure
        for op in block:
            regions = op.regions
            if type(op) in pure and not regions and visited is None and op.has_uses:  # most ops need none of the rest
                first = known.setdefault(equivalence_key(op), op)
                if first is not op:
                    self._replace(op, first, None)
                continue
            if regions:
                inner = known if op.is_registered and not op.has_trait(IsolatedFromAbove) else {}
                for region in regions:
                    self.region(region, inner)
            if is_trivially_dead(op, self._needed):
                self.dead.append(op)
                continue
            table = known
            if kinds := effect_kinds(op, self._kinds):
                if EffectKind.WRITE in kinds:
                    reads = {}
                if kinds != _ONLY_READS:
                    continue
                table = reads
            if op.is_terminator or (regions and not all(region.is_empty or region.has_one_block for region in regions)):
                continue
            if op.has_trait(ext.NoMemoryEffect) and getattr(type(op), "effects", None) is ext.Operation.effects:
                pure.add(type(op))
            key = equivalence_key(op)
            first = table.setdefault(key, op)
            while regions and first is not op and not are_equivalent_regions(first.regions, regions):
                first = table.setdefault(key := (key, first), op)
            if first is not op:
                self._replace(op, first, visited)
            elif visited is not None:
                visited.add(op)

    def _replace(self, op: Operation, first: Operation, visited: set[Operation] | None) -> None:
        for old, new in zip(op.results, first.results, strict=True):
            if visited is None:
                old.replace_all_uses_with(new)
            else:  # the keys of the ops already seen must stay true
                old.replace_uses_if(new, lambda use: use.owner not in visited)
        if visited is None or not op.has_uses:
            self.repeats.append((op, first))
        first.fill_location_from(op)


def _forget_after(known: Known, size: int) -> None:
    while len(known) > size:
        known.popitem()
