"""The `transform.structured` ops that prepare for bufferization or allocate. They need dialect-bufferization too."""

from collections.abc import Sequence
from typing import Annotated, Any

import dialect_tensor as tensor
from dialect_bufferization import AllocTensorOp
from dialect_bufferization.one_shot.options import COPY_OPS
from dialect_bufferization.transform_ops import silenced
from dialect_linalg.allocations import AllocationOptions, bufferize_to_allocation, promote_tensor
from dialect_linalg.combiners import empty_tensor
from dialect_linalg.destination_style import eliminate_empty_inputs, rewrite_in_destination_passing_style
from dialect_linalg.extensions import BUFFER_OPS
from dialect_linalg.structured import StructuredOp
from dialect_linalg.transform_ops.base import FUNCTIONAL, RewriteEachOp
from dialect_linalg.transform_ops.sizes import silenceably
from dialect_linalg.transforms.split_reduction import split_reduction
from dialect_transform import (
    AnyOpType,
    AnyValueType,
    OpHandle,
    Produced,
    TransformEachOp,
    TransformOp,
    TransformState,
    ValueHandle,
)
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Index, Operand, Result, Same
from dialecta.ir import (
    Attribute,
    IntegerAttr,
    IntegerType,
    Operation,
    RankedTensorType,
    StringAttr,
    TensorType,
    Type,
    Value,
)

_ON_TARGET = "$target attr-dict `:` type($target)"
_MATERIALIZE = "bufferization.materialize_in_destination"


def _memory_space(given: Attribute | int | str | None, near: Any) -> Attribute | None:
    if isinstance(given, int):
        return IntegerAttr.get(IntegerType.get_signless(64, near.context), given)
    return Attribute.parse(given, context=near.context) if isinstance(given, str) else given


class BufferizeToAllocationOp(
    TransformOp, name="structured.bufferize_to_allocation", extension=BUFFER_OPS, format=_ON_TARGET
):
    """Gives the result of each target a new buffer. Its own results are those buffers and all the new ops."""

    consumes = ("target",)

    allocated_buffer: Result[AnyValueType] = ext.result(infer_type=True)
    new_ops: Result[AnyOpType] = ext.result(infer_type=True)
    target: Operand[OpHandle]
    memory_space: Attr[Attribute | None] = ext.attribute(default=None, kw_only=True)
    memcpy_op: Attr[StringAttr] = ext.attribute(default=_MATERIALIZE, kw_only=True)
    alloc_op: Attr[StringAttr] = ext.attribute(default="memref.alloc", kw_only=True)
    bufferize_destination_only: bool = ext.attribute(default=False, kw_only=True)
    emit_dealloc: bool = ext.attribute(default=False, kw_only=True)

    def __init__(
        self, target: ext.ValueLike, *, memory_space: Attribute | int | str | None = None, **keywords: Any
    ) -> None:
        """The other attributes are keywords too."""
        given = {name: value for name, value in keywords.items() if value is not None}
        self.build(target, memory_space=_memory_space(memory_space, target), **given)

    def consumed_handles(self) -> list[Value]:
        return [] if self.bufferize_destination_only else [self.target]

    def verify_signature(self) -> None:
        if self.memcpy_op.value not in (_MATERIALIZE, *COPY_OPS):
            raise self.error("unsupported memcpy op")
        if self.alloc_op.value not in ("memref.alloc", "memref.alloca"):
            raise self.error("unsupported alloc op")

    def apply(self, state: TransformState) -> Produced:
        options = AllocationOptions(
            memory_space=self.memory_space,
            copy_op=None if self.memcpy_op.value == _MATERIALIZE else self.memcpy_op.value,
            is_on_stack=self.alloc_op.value == "memref.alloca",
            is_freed=self.emit_dealloc,
            is_destination_only=self.bufferize_destination_only,
        )
        buffers, new_ops = state.track(), state.track()
        for target in state.track(state.ops(self.target)):
            try:
                allocation = bufferize_to_allocation(target, options)
            except ValueError as error:
                failure = self.silenceable("failed to bufferize operation")
                raise failure.note(f"target payload op: {error}", target.location) from None
            buffers.extend([allocation.buffer])
            new_ops.extend(allocation.new_ops)
        return [buffers, new_ops]


class PromoteTensorOp(
    TransformOp,
    name="structured.promote_tensor",
    extension=BUFFER_OPS,
    format="(`to` $memory_space^)? $tensor attr-dict `:` type($tensor)",
):
    """Gives each tensor a buffer of its own, in a memory space."""

    promoted: Result[Annotated[ValueHandle, Same("T")]] = ext.result(infer_type=True)
    tensor: Operand[Annotated[ValueHandle, Same("T")]]
    memory_space: Attr[Attribute | None] = ext.attribute(default=None, kw_only=True)

    def apply(self, state: TransformState) -> Produced:
        values = state.values(self.tensor)
        for value in values:
            if not isinstance(value.type, RankedTensorType):
                noun = "unranked" if isinstance(value.type, TensorType) else "non-tensor"
                raise self.silenceable(f"{noun} type: '{value.type}'").note("payload value", value.location)
        return [[promote_tensor(value, self.memory_space) for value in values]]


class EliminateLinalgOpAnchoredEmptyTensorsOp(
    TransformEachOp, name="structured.eliminate_empty_tensors", extension=BUFFER_OPS, format=_ON_TARGET
):
    """In each target, computes the inputs of parallel `generic` ops in the outputs that those only overwrite."""

    target: Operand[OpHandle]

    def apply_to_one(self, target: Operation, state: TransformState) -> None:
        with silenced(self, "failed to analyze op"):
            eliminate_empty_inputs(target)


class RewriteInDestinationPassingStyleOp(
    RewriteEachOp,
    name="structured.rewrite_in_destination_passing_style",
    extension=BUFFER_OPS,
    format="$target" + FUNCTIONAL,
):
    """Replaces each `tensor.from_elements`, `generate` or `pad` with ops that write to an empty tensor."""

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        if not isinstance(target, tensor.FromElementsOp | tensor.GenerateOp | tensor.PadOp):
            failure = self.silenceable(f"{self.OPERATION_NAME} failed to apply")
            raise failure.note("when applied to this op, which is no from_elements, generate or pad", target.location)
        return rewrite_in_destination_passing_style(target)


def _allocated_tensor(sizes: Sequence[Index], element: Type) -> Value:
    shape, dynamic = ext.split_indices(sizes)
    return AllocTensorOp(RankedTensorType.get(shape, element), dynamic).result


class SplitReductionOp(
    TransformEachOp, name="structured.split_reduction", extension=BUFFER_OPS, format="$target" + FUNCTIONAL
):
    """Splits the first reduction loop into a parallel one and a shorter reduction, and adds an op to finish it."""

    consumes = ("target",)
    reports_tracking_failures = True
    target_class = StructuredOp

    init_or_alloc_op: Result[OpHandle]
    fill_op: Result[OpHandle]
    split_linalg_op: Result[OpHandle]
    combining_linalg_op: Result[OpHandle]
    target: Operand[OpHandle]
    split_factor: Attr[ext.I64Attr] = ext.attribute(default=0, kw_only=True)
    insert_split_dimension: Attr[ext.I64Attr] = ext.attribute(default=0, kw_only=True)
    inner_parallel: Attr[bool] = ext.attribute(default=False, kw_only=True)
    use_scaling_algorithm: Attr[bool] = ext.attribute(default=False, kw_only=True)
    use_alloc: Attr[bool] = ext.attribute(default=False, kw_only=True)

    def apply_to_one(self, target: StructuredOp, state: TransformState) -> list[Any]:
        with silenceably(self, target):
            made = split_reduction(
                target,
                self.split_factor.value,
                self.insert_split_dimension.value,
                inner_parallel=self.inner_parallel,
                scales=self.use_scaling_algorithm,
                allocate=_allocated_tensor if self.use_alloc else empty_tensor,
            )
        fill = ext.as_value(made.partials[0]).owner
        assert isinstance(fill, StructuredOp)
        return [fill.dps_inits[0].owner, fill, made.op, made.merges[0]]
