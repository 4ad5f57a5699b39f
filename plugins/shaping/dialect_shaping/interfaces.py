"""What generic code may ask of ops on tensors and memrefs."""

from collections.abc import Sequence

from dialecta.dialects import ext
from dialecta.dialects.ext import Index
from dialecta.ir import ArrayAttr, BaseMemRefType, BlockArgument, DictAttr, OpResult, TensorType, Value


class ViewLikeOpInterface(ext.OpInterface):
    """The op's first result is another view of a buffer."""

    @property
    def view_source(self) -> Value:
        return self.this_op.operands[0]


def viewed_buffer(value: Value) -> Value:
    """What is left after looking through every view."""
    seen = set()  # views may form a cycle in a graph region
    while value not in seen:
        seen.add(value)
        if (view := ViewLikeOpInterface.of(value.owner)) is not None and value is view.this_op.results[0]:
            value = view.view_source
    return value


def are_distinct_arguments(first: Value, second: Value) -> bool:
    """Whether `llvm.noalias` promises that two arguments of a function do not overlap."""
    if not (isinstance(first, BlockArgument) and isinstance(second, BlockArgument)):
        return False
    block = first.owner
    if first is second or second.owner is not block or not block.is_entry:
        return False
    entries = block.owner.attributes.get("arg_attrs") if ext.FunctionOpInterface.of(block.owner) else None
    return isinstance(entries, ArrayAttr) and any(
        "llvm.noalias" in DictAttr(entries[argument.arg_number]) for argument in (first, second)
    )


class ShapedDimOpInterface(ext.OpInterface):
    """The op's result is the size of one dimension of a shaped value."""

    @property
    def shaped_value(self) -> Value:
        return self.this_op.operands[0]

    @property
    def dimension(self) -> Index:
        return self.this_op.operands[1]


class ReifyRankedShapedTypeOpInterface(ext.OpInterface):
    """An op that can compute the sizes of its results without running."""

    def reify_result_shapes(self) -> Sequence[Sequence[Index]] | None:
        """Builds the sizes of each result from the operands: a number where the type has one, else a value."""
        raise NotImplementedError


class DestinationStyleOpInterface(ext.OpInterface):
    """The op writes to its `init` operands: in place for a memref, and for a tensor to a result of the same type."""

    @property
    def init_positions(self) -> range:
        """The numbers of the init operands."""
        raise NotImplementedError

    @property
    def dps_inits(self) -> list[Value]:
        operands = self.this_op.operands
        return [operands[position] for position in self.init_positions]

    @property
    def dps_inputs(self) -> list[Value]:
        inits = self.init_positions
        return [value for position, value in enumerate(self.this_op.operands) if position not in inits]

    def tied_init(self, result: OpResult) -> Value:
        """The init that this result is the new value of."""
        return self.this_op.operands[self.init_positions[result.result_number]]

    def _has_operand_of(self, kind: type) -> bool:
        return any(isinstance(value.type, kind) for value in self.this_op.operands)

    @property
    def has_pure_tensor_semantics(self) -> bool:
        return self._has_operand_of(TensorType) and not self._has_operand_of(BaseMemRefType)

    @property
    def has_pure_buffer_semantics(self) -> bool:
        return self._has_operand_of(BaseMemRefType) and not self._has_operand_of(TensorType)

    def verify_signature_interface(self) -> None:
        op = self.this_op
        inits = {position: op.operands[position].type for position in self.init_positions}
        for position, type in inits.items():
            if not isinstance(type, TensorType | BaseMemRefType):
                raise op.error(f"expected that operand #{position} is a tensor or a memref")
        tensors = {position: type for position, type in inits.items() if isinstance(type, TensorType)}
        results = [type for type in op.results.types if isinstance(type, TensorType)]
        if len(results) != len(tensors):
            raise op.error(
                f"expected the number of tensor results ({len(results)}) "
                f"to be equal to the number of output tensors ({len(tensors)})"
            )
        for (position, init), result in zip(tensors.items(), results, strict=True):
            if init is not result:
                raise op.error(
                    f"expected type of operand #{position} ('{init}') "
                    f"to match type of corresponding result ('{result}')"
                )


def first_destination(value: Value) -> tuple[Value, int]:
    """The tensor that a chain of destination-style ops starts from, and their number. A cycle counts as no ops."""
    seen, tensor = set(), value
    while isinstance(tensor, OpResult) and (writer := DestinationStyleOpInterface.of(tensor.owner)) is not None:
        if tensor in seen:
            return value, 0
        seen.add(tensor)
        tensor = writer.tied_init(tensor)
    return tensor, len(seen)


class ParallelCombiningOpInterface(ext.OpInterface):
    """The op writes one iteration's part of the tensors that the iterations of a parallel loop share."""

    @property
    def updated_destinations(self) -> Sequence[Value]:
        raise NotImplementedError

    def build_update(self, destination: Value) -> Value:
        """For an op with one destination: builds what it makes of that tensor, as a sequential loop needs."""
        raise NotImplementedError
