"""Decides which uses of tensors can work on the tensor's own buffer, and which need a copy.

Tensors that may share memory form an alias set. A set knows where its tensors are live and where it is written. A use
stays in place if, once the sets of its tensor and of its aliases are one, no write lies in a live range.
"""

import itertools
import random
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from dialect_bufferization.one_shot.exemptions import Exemptions
from dialect_bufferization.one_shot.graph import Tensor, TensorGraph, Use
from dialect_bufferization.one_shot.intervals import Interval, Intervals
from dialect_bufferization.one_shot.options import BufferizationOptions, Heuristic
from dialect_bufferization.one_shot.order import ProgramOrder
from dialect_shaping.bufferizable import FunctionSummary, Relation
from dialecta.dialects import ext
from dialecta.ir import Block, Operation, SymbolTable, Value


class Conflict(NamedTuple):
    """Why a use needs a copy. With no field set, threads would share the buffer."""

    read: Use | None = None
    write: Use | None = None
    read_only: Tensor | None = None


class AliasSet:
    """Tensors that may share memory."""

    __slots__ = ("earliest", "is_read", "is_shared_by_threads", "live", "members", "read_only", "writes")

    def __init__(self, tensor: Tensor) -> None:
        self.members, self.earliest = [tensor], tensor.position
        self.read_only = [tensor] if tensor.is_read_only else []
        self.is_read, self.is_shared_by_threads = tensor.is_read, False
        self.live, self.writes = Intervals(), Intervals()

    def absorb(self, other: "AliasSet") -> None:
        self.members += other.members
        self.read_only += other.read_only
        self.earliest = min(self.earliest, other.earliest)
        self.is_read |= other.is_read
        self.is_shared_by_threads |= other.is_shared_by_threads
        self.live, self.writes = self.live.merged_with(other.live), self.writes.merged_with(other.writes)


class FunctionAnalysis:
    """The decisions for one function, or for the ops of a module that lie in none."""

    def __init__(
        self, order: ProgramOrder, options: BufferizationOptions, summaries: Mapping[Operation, FunctionSummary]
    ) -> None:
        self.root, self._options, self._summaries = order.root, options, summaries
        self.allows_new_buffers_in_loops = options.allow_return_allocs_from_loops
        self.conflicts: list[Conflict] = []
        self.in_place: list[Use] = []
        """In the order of the decisions."""
        self._sets: dict[Tensor, AliasSet] = {}
        self._equivalents: dict[Tensor, Tensor] = {}
        self.graph = TensorGraph(order, options)
        self.graph.describe(self)

    @property
    def has_value_semantics(self) -> bool:
        """Whether the root is a function that must neither change nor return the buffers of its arguments."""
        if not self._options.public_value_semantics or not isinstance(self.root, ext.FunctionOpInterface):
            return False
        return SymbolTable.visibility_of(self.root) == "public"

    @property
    def has_binding_destinations(self) -> bool:
        return self._options.binding_destinations and not self._options.public_value_semantics

    def summary(self, function: Operation | None) -> FunctionSummary | None:
        return None if function is None else self._summaries.get(function)

    def is_read(self, tensor: Value) -> bool:
        return self.graph.tensors[tensor].is_read

    def is_written(self, tensor: Value) -> bool:
        return self.alias_set(tensor).writes.count > 0

    def is_local(self, tensor: Value, block: Block) -> bool:
        aliases = self.alias_set(tensor)
        return not aliases.read_only and aliases.earliest >= self.graph.order.places[block].start

    def alias_set(self, tensor: Value) -> AliasSet:
        return self._sets[self.graph.tensors[tensor]]

    def are_equivalent(self, first: Value, second: Value) -> bool:
        tensors = self.graph.tensors
        return first in tensors and second in tensors and self._origin(tensors[first]) is self._origin(tensors[second])

    def _origin(self, tensor: Tensor) -> Tensor:
        return self._equivalents.get(tensor, tensor)

    def decide(self) -> None:
        """Raises an error if a use that must be in place cannot be."""
        self._exemptions = Exemptions(self.graph)
        self._start_sets()
        for use in self._forced_uses():
            if (conflict := self._conflict(use)) is not None:
                problem = "would write to read-only buffer" if conflict.read_only else "cannot avoid RaW conflict"
                raise use.op.error(f"not bufferizable under the given constraints: {problem}")
            self._put_in_place(use)
        for op in self._decision_order():
            for use in self.graph.uses.get(op, ()):
                if use.is_in_place:
                    continue
                if (conflict := self._conflict(use)) is None:
                    self._put_in_place(use)
                else:
                    self.conflicts.append(conflict)
        self._find_equivalents()

    def _forced_uses(self) -> list[Use]:
        """The writes come last, so that a conflict is blamed on one of them."""
        forced = [use for uses in reversed(self.graph.uses.values()) for use in uses if use.must_be_in_place]
        return sorted(forced, key=lambda use: use.access.writes)

    def _start_sets(self) -> None:
        graph, sets = self.graph, self._sets
        has_value_semantics = self.has_value_semantics
        for tensor in graph.tensors.values():
            if has_value_semantics and tensor.op is self.root and tensor.block is self.root.regions[0].entry:
                tensor.is_read_only = True
            sets[tensor] = AliasSet(tensor)
        entered: dict[Tensor, set[Block]] = {}
        for uses in graph.uses.values():
            for use in uses:
                tensor, (_, end, block) = use.tensor, use.place
                if not tensor.is_undefined and use.needs_elements:
                    definition = tensor.definition
                    if block is definition.block and definition.position <= end:  # most uses, and quicker
                        sets[tensor].live.add((definition.position, end, use, False))
                    else:
                        is_partial = self._exemptions.reads_only_the_rest(use)
                        for found in graph.live_ranges(use, set() if is_partial else entered.setdefault(tensor, set())):
                            sets[tensor].live.add(found)
                if len(use.aliases) > 1 and use.model is not None:
                    self._merge(use.aliases)  # they would share a copy too

    def _merge(self, tensors: Iterable[Tensor]) -> AliasSet:
        sets = self._sets
        merged, *others = [sets[tensor] for tensor in tensors]
        for other in dict.fromkeys(others):
            if other is not merged and other.members:
                if len(other.members) > len(merged.members):
                    merged, other = other, merged
                merged.absorb(other)
                for member in other.members:
                    sets[member] = merged
                other.members = []
        return merged

    def _occupies(self, use: Use) -> bool:
        """Whether other writes could disturb what the op keeps in the buffer while it runs, whatever that held."""
        if use.place.start < use.place.end:
            return True
        return any(other.access.writes and other is not use for other in self.graph.uses[use.op])

    def _conflict(self, use: Use) -> Conflict | None:
        """What speaks against putting the use in place."""
        writes = use.access.writes
        if not writes and not use.aliases:
            return None
        sets = list(dict.fromkeys([self._sets[tensor] for tensor in (use.tensor, *use.aliases)]))
        if not writes and not any(each.writes.count for each in sets):
            return None
        for each in sets:
            if each.read_only:
                return Conflict(read_only=each.read_only[0])
        if self._options.check_parallel_regions and any(each.is_read for each in sets):
            if (writes and self.graph.is_shared_by_threads(use)) or any(each.is_shared_by_threads for each in sets):
                return Conflict()
        is_harmless = self._exemptions.is_harmless
        if writes:
            for each in sets:
                for _, _, read, comes_around in each.live.overlapping(use.place.start, use.place.end):
                    if not is_harmless(read, use, comes_around):
                        return Conflict(read, use)
                if each.writes.count and self._occupies(use):
                    for _, _, write in each.writes.overlapping(use.place.start, use.place.end):
                        if write.place.start >= use.place.start:
                            return Conflict(use, write)
        for first, second in itertools.permutations(sets, 2):
            if second.writes.count:
                for (_, _, read, comes_around), (_, _, write) in first.live.overlaps_with(second.writes):
                    if not is_harmless(read, write, comes_around):
                        return Conflict(read, write)
        return None

    def _put_in_place(self, use: Use) -> None:
        use.is_in_place = True
        self.in_place.append(use)
        merged = self._merge([use.tensor, *use.aliases]) if use.aliases else self._sets[use.tensor]
        if use.access.writes:
            span: Interval = (use.place.start, use.place.end, use)
            merged.writes.add(span)
            merged.is_shared_by_threads |= self.graph.is_shared_by_threads(use)
            if self._occupies(use):
                merged.live.add((*span, False))

    def _decision_order(self) -> Iterable[Operation]:
        options, graph = self._options, self.graph
        ops = [item for item in graph.order.places if item in graph.uses]
        if options.analysis_heuristic is Heuristic.BOTTOM_UP_FROM_TERMINATORS:
            return dict.fromkeys([*self._leading_to_terminators(ops), *reversed(graph.order.ops)])
        if options.analysis_fuzzer_seed or options.analysis_heuristic is Heuristic.FUZZER:
            random.Random(options.analysis_fuzzer_seed).shuffle(ops)
        return ops if options.analysis_heuristic is Heuristic.TOP_DOWN else reversed(ops)

    def _leading_to_terminators(self, ops: list[Operation]) -> Iterable[Operation]:
        """The ops through which buffers reach the end of their region, latest first."""
        found: dict[Operation, None] = {}
        for op in ops:
            if op.has_trait(ext.ReturnLike) or ext.RegionBranchTerminatorOpInterface.of(op) is not None:
                pending = [use.tensor for use in self.graph.uses[op]]
                start = self.graph.order.places[self.graph.order.places[op].parent].start
                while pending:
                    tensor = pending.pop()
                    if tensor.op is not None and tensor.value.owner is not tensor.block and tensor.op not in found:
                        found[tensor.op] = None
                        pending += [use.tensor for use in tensor.sources if tensor.position > start]
        return found

    def _find_equivalents(self) -> None:
        """Gives each result that certainly has the buffer of an earlier tensor the first of those."""
        for tensor in self.graph.tensors.values():
            if not tensor.sources or tensor.value.owner is tensor.block:
                continue
            for use in tensor.sources:
                if use.access.same_if and all(self.are_equivalent(*pair) for pair in use.access.same_if):
                    use.relation = Relation.SAME
            origins = {
                self._origin(use.tensor) if use.is_in_place and use.relation in _WHOLE else None
                for use in tensor.sources
            }
            if len(origins) == 1 and (origin := origins.pop()) is not None:
                self._equivalents[tensor] = origin


_WHOLE = (Relation.SAME, Relation.EITHER)
