"""The tensors of a function and their uses, as the models of their ops describe them."""

from collections.abc import Iterator
from typing import Any

from dialect_bufferization.one_shot.options import BufferizationOptions
from dialect_bufferization.one_shot.order import ProgramOrder, tensors_among
from dialect_shaping.bufferizable import (
    Access,
    Analysis,
    BufferizableOpInterface,
    Contents,
    Relation,
    Repetition,
    default_repetition,
)
from dialecta.ir import Block, Operation, Region, TensorType, UnrankedTensorType, Value

_SEVERAL_REGIONS = object()


class Tensor:
    """A value of a tensor type."""

    __slots__ = (
        "block",
        "definition",
        "home",
        "is_read",
        "is_read_only",
        "is_undefined",
        "op",
        "position",
        "sources",
        "value",
    )

    def __init__(self, value: Value, op: Operation | None, block: Block | None, position: int) -> None:
        self.value, self.op, self.block, self.position = value, op, block, position
        self.sources: list[Use] = []
        """The uses whose buffer it may share."""
        self.definition = self
        """The tensor of which it is only a view, or itself."""
        self.is_read = self.is_undefined = False
        self.is_read_only = True
        self.home: object = None
        """The parallel region in which its elements were last written, if any."""


class Use:
    """A tensor as an operand."""

    __slots__ = ("access", "aliases", "is_in_place", "model", "number", "op", "place", "relation", "tensor")

    def __init__(
        self, op: Operation, number: int, tensor: Tensor, access: Access, aliases: list[Tensor], graph: "TensorGraph"
    ) -> None:
        self.op, self.number, self.tensor, self.access, self.aliases = op, number, tensor, access, aliases
        self.model, self.place = graph.models[op], graph.order.places[op]
        self.relation, self.is_in_place = access.relation, False

    @property
    def needs_elements(self) -> bool:
        """Whether the op reads the tensor, or passes it on to an op that does."""
        access = self.access
        return access.reads or (not access.writes and any(alias.is_read for alias in self.aliases))

    @property
    def must_be_in_place(self) -> bool:
        """There is no way to copy an unranked tensor."""
        is_unranked = isinstance(self.tensor.value.type, UnrankedTensorType)
        return self.model is not None and (self.access.must_be_in_place or is_unranked)


def _unknown_access(op: Operation) -> Access:
    blocks = [*[region.entry for region in op.regions if not region.is_empty], *op.successors]
    aliases = tensors_among([*op.results, *[argument for block in blocks for argument in block.arguments]])
    return Access(writes=True, aliases=aliases, relation=Relation.MAYBE)


class TensorGraph:
    """What holds of the tensors of a function, whatever is decided about their buffers."""

    def __init__(self, order: ProgramOrder, options: BufferizationOptions) -> None:
        self.order = order
        self.models = {op: options.model_of(op) for op in self.order.ops}
        self.tensors = {value: Tensor(value, *where) for value, *where in self.order.tensors()}  # type: ignore[arg-type]
        self.uses: dict[Operation, list[Use]] = {}
        """Later ops come first."""
        self._repetitions: dict[Region, Repetition] = {}
        self._parallel_regions: dict[Block | None, Region | None] = {None: None}

    def describe(self, analysis: Analysis) -> None:
        """Asks the models. Users come first, so that a loop can ask whether its body reads what it carries."""
        for op in reversed(self.order.ops):
            model, uses = self.models[op], []
            unknown = _unknown_access(op) if model is None else None
            for number, value in enumerate(op.operands):
                if isinstance(value.type, TensorType):
                    uses.append(self._add_use(op, number, value, unknown or model.access(number, analysis)))  # type: ignore[union-attr]
            if uses:
                self.uses[op] = uses
        for item, place in reversed(self.order.places.items()):
            if isinstance(item, Block):
                is_parallel = self.repetition(item.region) is Repetition.PARALLEL
                around = self._parallel_regions[self.order.places[place.parent].parent]
                self._parallel_regions[item] = item.region if is_parallel else around
        for tensor in self.tensors.values():
            self._describe_contents(tensor, analysis)

    def _add_use(self, op: Operation, number: int, value: Value, access: Access) -> Use:
        tensors = self.tensors
        if value not in tensors:  # it is defined outside the root
            tensors[value] = Tensor(value, None, None, 0)
        use = Use(op, number, tensors[value], access, [tensors[alias] for alias in access.aliases], self)
        for alias in use.aliases:
            alias.sources.append(use)
        pending = [use.tensor] if use.needs_elements else []
        while pending:
            tensor = pending.pop()
            if not tensor.is_read:
                tensor.is_read = True
                pending += [source.tensor for source in tensor.sources if not source.access.writes]
        return use

    def _describe_contents(self, tensor: Tensor, analysis: Analysis) -> None:
        tensor.home = self._parallel_regions[tensor.block]
        model = None if tensor.op is None else self.models[tensor.op]
        if model is None:
            return
        contents = model.contents(tensor.value, analysis)
        tensor.is_read_only, tensor.is_undefined = contents is Contents.READ_ONLY, contents is Contents.UNDEFINED
        if self._is_passed_on(tensor):
            tensor.is_undefined = all(use.tensor.is_undefined for use in tensor.sources)
            if len(tensor.sources) == 1 and tensor.sources[0].op is tensor.op:
                tensor.definition = tensor.sources[0].tensor.definition
            start = self.order.places[tensor.op].start
            homes = {use.tensor.home if use.tensor.position < start else tensor.home for use in tensor.sources}
            tensor.home = homes.pop() if len(homes) == 1 else _SEVERAL_REGIONS

    @staticmethod
    def _is_passed_on(tensor: Tensor) -> bool:
        """Whether it is a result that has no elements but those of its sources."""
        if not tensor.sources or tensor.value.owner is tensor.block:
            return False
        return not any(use.access.writes or use.access.relation is Relation.MAYBE for use in tensor.sources)

    def repetition(self, region: Region) -> Repetition:
        """This is asked even of an op that is not to be bufferized."""
        if region not in self._repetitions:
            model = BufferizableOpInterface.of(region.owner)
            self._repetitions[region] = default_repetition(region) if model is None else model.repetition(region)
        return self._repetitions[region]

    def is_shared_by_threads(self, use: Use) -> bool:
        """Whether all iterations of a parallel loop would reach the same buffer through this use."""
        return use.tensor.home is not self._parallel_regions[use.place.parent]

    def live_ranges(self, use: Use, entered: set[Block]) -> Iterator[tuple[int, int, Use, bool]]:
        """The positions on some path from the tensor's definition to this use, at which a write would spoil it.

        The flag of a range says that a path may come through it after an earlier run of the use. The ways into the
        blocks in `entered` are left out, since an earlier call has given them.
        """
        tensor, places = use.tensor.definition, self.order.places
        pending: list[tuple[Any, int, bool]] = [(use.place.parent, use.place.end, False)]
        while pending:
            block, end, comes_around = pending.pop()
            if block is tensor.block or block is None:
                yield min(tensor.position, end), max(tensor.position, end), use, comes_around
                continue
            yield places[block].start, end, use, comes_around
            if block in entered:
                continue
            entered.add(block)
            pending += [(before, places[before].end, True) for before in block.predecessors]
            if block.is_entry:
                owner = places[places[block].parent]
                if self.repetition(block.region) is not Repetition.ONCE:
                    yield owner.start, owner.end, use, True
                pending.append((owner.parent, owner.start, comes_around))
