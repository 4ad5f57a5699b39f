"""What bufferization asks of an op on tensors, and what the op's model may ask in return."""

import enum
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from typing import NamedTuple, Protocol

from dialect_shaping.interfaces import DestinationStyleOpInterface
from dialecta.dialects import ext
from dialecta.ir import (
    Attribute,
    BaseMemRefType,
    Block,
    BlockArgument,
    Operation,
    OpOperand,
    OpResult,
    Region,
    TensorType,
    Type,
    Value,
)


class Relation(enum.Enum):
    """How the buffer of an alias relates to that of the operand."""

    SAME = enum.auto()
    EITHER = enum.auto()
    """It is the whole buffer of one of the operands that name it, as for a selection."""
    PART = enum.auto()
    MAYBE = enum.auto()
    """It is all or a part of the operand's buffer, or another buffer."""


class Access(NamedTuple):
    """What an op would do to the buffer of a tensor operand, if it were given no copy."""

    reads: bool = True
    """Whether the old elements matter. So they do if the op writes only some of them."""
    writes: bool = False
    aliases: Sequence[Value] = ()
    """The tensors that would share the buffer."""
    relation: Relation = Relation.SAME
    same_if: Sequence[tuple[Value, Value]] = ()
    """For a loop: the relation is `SAME` after all, if each of these pairs ends up in one buffer."""
    must_be_in_place: bool = False


class Contents(enum.Enum):
    """What is special about the buffer of a tensor."""

    WRITABLE = enum.auto()
    READ_ONLY = enum.auto()
    UNDEFINED = enum.auto()
    """It is writable, and its elements are not worth keeping."""


class Repetition(enum.Enum):
    """How often a region runs for one run of its op."""

    ONCE = enum.auto()
    """At most once, and then no other region of the op runs."""
    SEQUENTIAL = enum.auto()
    PARALLEL = enum.auto()


class FunctionSummary(NamedTuple):
    """What a function does to buffers, by the numbers of its arguments and results."""

    read: Set[int]
    written: Set[int]
    aliases: Mapping[int, Sequence[int]]
    """For an argument, the results that may share its buffer."""
    returned_arguments: Mapping[int, int]
    """For a result, the argument whose very buffer it is."""
    read_only_results: Set[int]


class Analysis(Protocol):
    """What a model may ask of the analysis. The last four answers are final only in `extra_copies`."""

    @property
    def allows_new_buffers_in_loops(self) -> bool: ...

    @property
    def has_binding_destinations(self) -> bool:
        """Whether an op that names the tensor to hold its result must get that very buffer, and no new one."""

    def summary(self, function: Operation | None) -> FunctionSummary | None:
        """None if the function may do anything to its arguments."""

    def is_read(self, tensor: Value) -> bool:
        """Whether its elements matter. In `access`, ask only about the values inside the op."""

    def is_written(self, tensor: Value) -> bool:
        """Whether its buffer may be written to."""

    def is_local(self, tensor: Value, block: Block) -> bool:
        """Whether its buffer is writable, and shared with no tensor from outside `block`."""

    def alias_set(self, tensor: Value) -> Hashable:
        """Is the same for tensors that may share memory."""

    def are_equivalent(self, first: Value, second: Value) -> bool:
        """Whether they have the very same buffer."""


class BufferTypes(Protocol):
    """The types that the buffers will have."""

    def of(self, tensor: Value) -> BaseMemRefType: ...

    def contiguous(self, tensor: Value, like: Value | None = None) -> BaseMemRefType:
        """The type of a new buffer for `tensor`, in the default memory space or in that of `like`."""

    def strided(self, tensor: Value, like: Value) -> BaseMemRefType:
        """The type that fits any strided buffer for `tensor` in the memory space of `like`."""

    def common(self, tensor: Value, sources: Iterable[Value]) -> BaseMemRefType:
        """A type for `tensor` that the buffer of each source can be cast to. A source may come later in a loop."""

    def at_boundary(self, type: Type, function: Operation, layout: Attribute | None = None) -> Type:
        """What a type in the signature of a function becomes."""


class BufferBuilder(Protocol):
    """Builds the ops that the options of a bufferization decide on."""

    @property
    def types(self) -> BufferTypes: ...

    def allocate(self, type: BaseMemRefType, dynamic_sizes: Sequence[Value]) -> Value: ...

    def copy(self, source: Value, target: Value) -> None: ...

    def duplicate(self, buffer: Value, type: BaseMemRefType | None = None) -> Value:
        """A copy in a new buffer, which by default is contiguous and in the same memory space."""

    def convert(self, value: Value, type: Type) -> Value:
        """`value` with that type: itself, a cast that cannot fail, or else a copy."""

    def constant(self, elements: Attribute, type: BaseMemRefType) -> Value:
        """A read-only buffer that lives as long as the program."""

    def new_tensor(self, type: Type, dynamic_sizes: Sequence[Value], like: Value | None = None) -> Value:
        """For `expand`: a tensor that will have a buffer of its own, in the memory space of `like`."""


_READ = Access()


class BufferizableOpInterface(ext.OpInterface):
    """The op can work on buffers in place of tensors.

    The defaults serve a destination-style op that also accepts memrefs. Any other op is taken to read its operands and
    to put its results in new buffers, and needs `bufferize`.
    """

    def access(self, position: int, analysis: Analysis) -> Access:
        """What the op does to the tensor operand of that number."""
        op = self.this_op
        writer = DestinationStyleOpInterface.of(op)
        if writer is None or position not in (inits := writer.init_positions):
            return _READ
        return Access(writes=True, aliases=[op.results[position - inits.start]])

    def is_elementwise(self, read: int, written: int) -> bool:
        """Whether each element of one operand is last read before the same element of the other is written."""
        return False

    def contents(self, tensor: Value, analysis: Analysis) -> Contents:
        """For a result of the op, or an argument of one of its blocks."""
        is_given = isinstance(tensor, BlockArgument) and tensor.owner.is_entry
        return Contents.READ_ONLY if is_given else Contents.WRITABLE

    def repetition(self, region: Region) -> Repetition:
        return default_repetition(region)

    def extra_copies(self, analysis: Analysis) -> Iterable[OpOperand]:
        """The uses to copy although no conflict calls for it. Raises an error if the op cannot accept the analysis."""
        return ()

    def expand(self, builder: BufferBuilder) -> Sequence[Value] | None:
        """For an op that writes no operand: may build its results from ops that write only to `builder.new_tensor`s."""
        return None

    def buffer_type(self, tensor: Value, types: BufferTypes) -> BaseMemRefType:
        """For a result of the op, or an argument of one of its entry blocks."""
        writer = DestinationStyleOpInterface.of(self.this_op)
        if writer is not None and isinstance(tensor, OpResult):
            return types.of(writer.tied_init(tensor))
        return types.contiguous(tensor)

    def bufferize(self, builder: BufferBuilder) -> Sequence[Value] | None:
        """Is called once the op's operands and block arguments are buffers. Returns what replaces its results.

        With None the op stays, and its results become buffers.
        """
        op = self.this_op
        writer = DestinationStyleOpInterface.of(op)
        if writer is None or not any(isinstance(result.type, TensorType) for result in op.results):
            return None
        others = iter(without_tensor_results(op).results)
        return [
            writer.tied_init(result) if isinstance(result.type, TensorType) else next(others) for result in op.results
        ]


def default_repetition(region: Region) -> Repetition:
    """A region is taken to repeat, unless its op says that each of its regions leads out of it."""
    flow = ext.RegionBranchOpInterface.of(region.owner)
    if flow is None or any(target.region for each in region.owner.regions for target in flow.successor_regions(each)):
        return Repetition.SEQUENTIAL
    return Repetition.ONCE


def without_tensor_results(op: Operation) -> Operation:
    """Builds an op like `op` that has only its other results, and takes over its blocks."""
    types = [type for type in op.results.types if not isinstance(type, TensorType)]
    made = Operation.create(op.OPERATION_NAME, types, op.operands, dict(op.attributes.items()), None, len(op.regions))
    for old, new in zip(op.regions, made.regions, strict=True):
        old.move_blocks_to(new)
    return made
