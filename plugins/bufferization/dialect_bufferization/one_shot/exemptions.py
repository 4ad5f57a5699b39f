"""The writes that do no harm, although they come between the definition of a tensor and a use that reads it."""

from collections.abc import Callable

from dialect_bufferization.one_shot.graph import Tensor, TensorGraph, Use
from dialect_shaping import ParallelCombiningOpInterface
from dialect_shaping.bufferizable import Relation
from dialect_shaping.subsets import SubsetExtractionOpInterface, SubsetInsertionOpInterface
from dialecta.dialects import ext
from dialecta.ir import Operation


def keeps_elements_in_place(use: Use, alias: Tensor) -> bool:
    """Whether `alias` would have the whole buffer of the use, with each element at the same indices."""
    if use.relation not in (Relation.SAME, Relation.EITHER):
        return False
    return alias.value.type is use.tensor.value.type or ext.CastOpInterface.of(use.op) is not None


class _Descent:
    """Tells which tensors get their buffer, on every path, from a goal that is defined at `position` or later."""

    def __init__(
        self, position: int, is_goal: Callable[[Tensor], bool], may_follow: Callable[[Use, Tensor], bool]
    ) -> None:
        self._position, self._is_goal, self._may_follow = position, is_goal, may_follow
        self._known: dict[Tensor, bool] = {}

    def includes(self, tensor: Tensor) -> bool:
        known, stack = self._known, [(tensor, False)]
        while stack:
            current, has_answers = stack.pop()
            if has_answers:
                known[current] = all(known[use.tensor] for use in current.sources)
            elif current not in known:
                known[current] = self._is_goal(current)
                if not known[current] and current.position > self._position and self._may_leave(current):
                    stack.append((current, True))
                    stack += [(use.tensor, False) for use in current.sources]
        return known[tensor]

    def _may_leave(self, tensor: Tensor) -> bool:
        if not tensor.sources or tensor.value.owner is tensor.block:
            return False
        return all(use.model is not None and self._may_follow(use, tensor) for use in tensor.sources)


def _keeps_order(use: Use, alias: Tensor) -> bool:
    """A slice with other strides could reverse its source."""
    extraction = SubsetExtractionOpInterface.of(use.op) if use.relation is Relation.PART else None
    return extraction is None or (extraction.subset is not None and extraction.subset.has_unit_strides)


class _Insertion:
    """An op that replaces a part of a tensor with another tensor."""

    def __init__(self, model: SubsetInsertionOpInterface, inserted: Use, container: Use) -> None:
        self._model, self.inserted, self.container = model, inserted, container
        self.views = _Descent(container.tensor.position, self._is_the_part, _keeps_order)
        """The tensors that lie in the part that is replaced, if they lie in the container at all."""

    @property
    def _is_forced_and_in_order(self) -> bool:
        """Then a tensor fits into itself in only one way, and no copy could be made."""
        return (
            self.container.must_be_in_place and self._model.subset is not None and self._model.subset.has_unit_strides
        )

    def _is_the_part(self, tensor: Tensor) -> bool:
        if tensor is self.container.tensor:
            return not self.container.access.reads or (tensor is self.inserted.tensor and self._is_forced_and_in_order)
        if len(tensor.sources) != 1 or tensor.sources[0].tensor is not self.container.tensor:
            return False
        extraction = SubsetExtractionOpInterface.of(tensor.op)
        return extraction is not None and self._model.has_same_subset(extraction)


class Exemptions:
    """The answers depend on no decision, so a pair of uses need never be looked at twice."""

    def __init__(self, graph: TensorGraph) -> None:
        self._copies_of: dict[Tensor, _Descent] = {}
        self._insertions: dict[Operation, _Insertion] = {}
        for op, uses in graph.uses.items():
            if len(uses) > 1 and uses[0].model is not None and (model := SubsetInsertionOpInterface.of(op)) is not None:
                numbered = {use.number: use for use in uses}
                if model.inserted_position in numbered and model.container_position in numbered:
                    inserted, container = numbered[model.inserted_position], numbered[model.container_position]
                    self._insertions[op] = _Insertion(model, inserted, container)

    def reads_only_the_rest(self, use: Use) -> bool:
        """Whether the use is the container of an insertion, which does not read the part that it replaces."""
        insertion = self._insertions.get(use.op)
        return insertion is not None and insertion.container is use

    def is_harmless(self, read: Use, write: Use, comes_around: bool) -> bool:
        """`comes_around` says that the write may also come between two runs of the read."""
        definition = read.tensor.definition
        if len(write.aliases) == 1 and write.aliases[0] is definition and write.op is definition.op:
            return True
        if write.op is read.op and not comes_around and (read is write or self._is_elementwise(read, write)):
            return True
        if self.reads_only_the_rest(read) and not comes_around:
            if all(ParallelCombiningOpInterface.of(use.op) is not None for use in (read, write)):
                return True  # the parts that a parallel loop combines add up
            if self._insertions[read.op].views.includes(write.tensor):
                return True
        if self.reads_only_the_rest(write):
            insertion = self._insertions[write.op]  # it may copy the part onto itself
            return read.tensor is insertion.inserted.tensor and insertion.views.includes(read.tensor)
        return False

    def _is_elementwise(self, read: Use, write: Use) -> bool:
        if read.model is None or not read.model.is_elementwise(read.number, write.number):
            return False
        earlier, later = sorted([read.tensor, write.tensor], key=lambda tensor: tensor.position)
        if earlier not in self._copies_of:
            self._copies_of[earlier] = _Descent(earlier.position, lambda each: each is earlier, keeps_elements_in_place)
        return self._copies_of[earlier].includes(later)
