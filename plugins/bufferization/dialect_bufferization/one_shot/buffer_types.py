"""Works out the type of each tensor's buffer before anything is rewritten, which a loop needs for what it carries."""

import heapq
from collections.abc import Iterable, Mapping

from dialect_bufferization.conversions import ToTensorOp
from dialect_bufferization.one_shot.options import BufferizationOptions, LayoutMap
from dialect_bufferization.one_shot.order import ProgramOrder
from dialect_shaping.bufferizable import BufferizableOpInterface
from dialecta.dialects import ext
from dialecta.ir import (
    Attribute,
    BaseMemRefType,
    BlockArgument,
    MemRefType,
    Operation,
    RankedTensorType,
    ShapedType,
    StridedLayoutAttr,
    TensorType,
    Type,
    UnrankedMemRefType,
    Value,
)


def _owner(value: Value) -> Operation:
    owner = value.owner
    return owner if isinstance(owner, Operation) else owner.owner


def _incoming(argument: BlockArgument) -> Iterable[Value]:
    for op, index in argument.owner.incoming_edges:
        branch = ext.BranchOpInterface.of(op)
        if branch is None or argument.arg_number < branch.produced_operand_count(index):
            raise op.error("cannot bufferize the arguments of the block that it branches to")
        yield branch.successor_operands(index)[argument.arg_number - branch.produced_operand_count(index)]


class InferredTypes:
    """Implements `BufferTypes`. A type is worked out again whenever one that it was made from changes."""

    def __init__(self, options: BufferizationOptions) -> None:
        self._options = options
        self._types: dict[Value, BaseMemRefType] = {}
        self._made: dict[tuple[Type, Attribute | None, bool], BaseMemRefType] = {}
        self.placed_like: dict[Value, Value] = {}
        """For a new tensor, the one in whose memory space it belongs."""
        self._numbers: dict[Value, int] = {}
        self._dependents: dict[Value, list[int]] = {}
        self._widened: set[Value] = set()
        self._current = 0

    def infer(self, order: ProgramOrder, models: Mapping[Operation, BufferizableOpInterface]) -> None:
        """Forgets the types of the previous function."""
        tensors = [(value, models[op]) for value, op, _, _ in order.tensors() if op in models]
        self._numbers = {value: number for number, (value, _) in enumerate(tensors)}
        self._types, self._dependents = {}, {}
        for newest in range(len(tensors)):
            stale = [newest]
            while stale:
                self._current = heapq.heappop(stale)
                value, model = tensors[self._current]
                if isinstance(value, BlockArgument) and not value.owner.is_entry:
                    type = self.common(value, _incoming(value))
                else:
                    type = model.buffer_type(value, self)
                if self._types.get(value) is not type:
                    self._types[value] = type
                    for dependent in set(self._dependents.pop(value, ())).difference(stale):
                        heapq.heappush(stale, dependent)
        self._numbers, self._dependents = {}, {}

    def _known(self, tensor: Value) -> BaseMemRefType | None:
        """None for a tensor whose turn has not come."""
        if tensor in self._numbers:
            self._dependents.setdefault(tensor, []).append(self._current)
            return self._types.get(tensor)
        return self._types.get(tensor) or self._foreign(tensor)

    def _foreign(self, tensor: Value) -> BaseMemRefType:
        if isinstance(tensor.owner, ToTensorOp):
            return tensor.owner.buffer.type
        is_strided = self._options.unknown_type_conversion is not LayoutMap.IDENTITY
        return self._type(tensor.type, self._default_space(tensor.type, _owner(tensor)), is_strided)

    def of(self, tensor: Value) -> BaseMemRefType:
        return self._known(tensor) or self._foreign(tensor)

    def contiguous(self, tensor: Value, like: Value | None = None) -> BaseMemRefType:
        like = self.placed_like.get(tensor) if like is None else like
        space = self._default_space(tensor.type, _owner(tensor)) if like is None else self.of(like).memory_space
        return self._type(tensor.type, space, False)

    def strided(self, tensor: Value, like: Value) -> BaseMemRefType:
        return self._type(tensor.type, self.of(like).memory_space, True)

    def common(self, tensor: Value, sources: Iterable[Value]) -> BaseMemRefType:
        first, *others = dict.fromkeys(filter(None, map(self._known, sources))) or [self._foreign(tensor)]
        if any(other.memory_space != first.memory_space for other in others):
            raise _owner(tensor).error("would merge buffers of inconsistent memory spaces")
        if others:
            self._widened.add(tensor)  # for good, or a loop could go back and forth
        return self._type(tensor.type, first.memory_space, True) if tensor in self._widened else first

    def at_boundary(self, type: Type, function: Operation, layout: Attribute | None = None) -> Type:
        if not isinstance(type, TensorType):
            return type
        space = None if self._options.must_infer_memory_space else self._default_space(type, function)
        if layout is not None and type.has_rank:
            return MemRefType.get(type.shape, type.element_type, layout, space)
        return self._type(type, space, self._options.function_boundary_type_conversion is not LayoutMap.IDENTITY)

    def _default_space(self, type: Type, blamed: Operation) -> Attribute | None:
        if self._options.must_infer_memory_space:
            raise blamed.error("could not infer memory space", prefix=False)
        uses_encoding = self._options.use_encoding_for_memory_space and isinstance(type, RankedTensorType)
        return RankedTensorType(type).encoding if uses_encoding else None

    def _type(self, type: Type, space: Attribute | None, is_strided: bool) -> BaseMemRefType:
        key = (type, space, is_strided)
        if key not in self._made:
            shaped = ShapedType(type)
            if shaped.has_rank:
                layout = StridedLayoutAttr.get_fully_dynamic(shaped.rank, type.context) if is_strided else None
                self._made[key] = MemRefType.get(shaped.shape, shaped.element_type, layout, space)
            else:
                self._made[key] = UnrankedMemRefType.get(shaped.element_type, space)
        return self._made[key]
