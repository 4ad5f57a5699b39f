"""Ops that make, join, split and filter handles."""

from collections.abc import Sequence
from typing import Annotated, Any

from dialect_transform.base import MatchOp, Produced, TransformEachOp, TransformOp
from dialect_transform.handles import (
    AnyHandle,
    HandleType,
    OpHandle,
    Param,
    are_same_kind,
    describe_handle,
    payload_class,
)
from dialect_transform.navigation import FUNCTIONAL
from dialect_transform.state import TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Operands, Result, Results
from dialecta.ir import Attribute, BoolAttr, IntegerAttr, IntegerType, Location, Operation, StringAttr, Type, Value


class CastOp(
    TransformEachOp, ext.CastOpInterface, name="cast", format="$input attr-dict `:` type($input) `to` type($output)"
):
    """The same ops, under a handle of another type."""

    modifies_payload = False

    output: Result[OpHandle]
    input: Operand[OpHandle]

    def __init__(
        self, result_type: Type, target: ext.ValueLike, *, loc: Location | None = None, ip: ext.Where = None
    ) -> None:
        self.build(result_type, target, loc=loc, ip=ip)

    @classmethod
    def are_cast_compatible(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        return all(payload_class(type) is Operation for type in (*inputs, *outputs))

    def apply_to_one(self, target: Operation, state: TransformState) -> Operation:
        return target


class ParamConstantOp(MatchOp, name="param.constant", format="$value attr-dict `->` type($param)"):
    """One parameter."""

    param: Result[Param]
    value: Attr[Attribute]

    def apply(self, state: TransformState) -> Produced:
        return [[self.value]]


class NumAssociationsOp(MatchOp, name="num_associations", format="$handle" + FUNCTIONAL):
    """How many items a handle stands for."""

    num: Result[Param]
    handle: Operand[AnyHandle]

    def _count(self, number: int) -> IntegerAttr:
        return IntegerAttr.get(IntegerType.get_signless(64, self.context), number)

    def verify_invariants(self) -> None:
        HandleType(self.num.type).check_payload(self._count(0), self.location)

    def apply(self, state: TransformState) -> Produced:
        return [[self._count(len(state.payload(self.handle)))]]


_Merged = Annotated[AnyHandle, ext.Same("T")]


class MergeHandlesOp(
    MatchOp, name="merge_handles", format="(`deduplicate` $deduplicate^)? $handles attr-dict `:` type($result)"
):
    """The items of several handles, one after another."""

    result: Result[_Merged] = ext.result(infer_type=True)
    handles: Operands[_Merged]
    deduplicate: bool = False

    def verify_signature(self) -> None:
        if not self.handles:
            raise self.error("expected 1 or more operands, but found 0")

    def fold(self) -> Value | None:
        return self.handles[0] if len(self.handles) == 1 and not self.deduplicate else None

    def apply(self, state: TransformState) -> Produced:
        if self.deduplicate:
            return [{item: None for handle in self.handles for item in state.payload(handle)}]
        self.check_joined_length(sum(len(state.payload(handle)) for handle in self.handles))
        return [[item for handle in self.handles for item in state.payload(handle)]]


class SplitHandleOp(TransformOp, name="split_handle", format="$handle" + FUNCTIONAL):
    """A handle for each item of a handle."""

    modifies_payload = False

    results_: Results[AnyHandle]
    handle: Operand[AnyHandle]
    pass_through_empty_handle: Attr[BoolAttr] = ext.attribute(default=True)
    fail_on_payload_too_small: Attr[BoolAttr] = ext.attribute(default=True)
    overflow_result: Attr[ext.I64Attr | None] = ext.attribute(default=None)

    def verify_signature(self) -> None:
        if self.overflow_result is not None and self.overflow_result.unsigned >= len(self.results):
            raise self.error("overflow_result is not a valid result index")
        if not all(are_same_kind(self.handle.type, type) for type in self.results.types):
            raise self.error("expects result types to implement the same transform interface as the operand type")

    def apply(self, state: TransformState) -> Produced:
        items, count = state.payload(self.handle), len(self.results)
        may_be_short = not self.fail_on_payload_too_small or (not items and self.pass_through_empty_handle)
        if (len(items) > count and self.overflow_result is None) or (len(items) < count and not may_be_short):
            raise self.silenceable(
                f"{describe_handle(self.handle)} expected to contain {count} payloads but it contains "
                f"{len(items)} payloads"
            )
        produced: list[list[Any]] = [items[index : index + 1] for index in range(count)]
        if self.overflow_result is not None:
            produced[self.overflow_result.value] += items[count:]
        return produced


class ReplicateOp(
    TransformOp,
    name="replicate",
    format="`num` `(` $pattern `)` $handles attr-dict `:` type($pattern) `,` type($handles)",
):
    """Repeats the items of each handle as many times as `pattern` has ops."""

    modifies_payload = False

    replicated: Results[AnyHandle] = ext.result(infer_type=True)
    pattern: Operand[OpHandle]
    handles: Operands[AnyHandle]

    def infer_result_types(self) -> Sequence[Type]:
        return self.handles.types

    def apply(self, state: TransformState) -> Produced:
        payloads, count = [state.payload(handle) for handle in self.handles], len(state.ops(self.pattern))
        self.check_joined_length(max(map(len, payloads), default=0) * count)
        return [payload * count for payload in payloads]


class SelectOp(TransformOp, name="select", format="$op_name `in` $target" + FUNCTIONAL):
    """The targets that have one name."""

    modifies_payload = False

    result: Result[OpHandle]
    target: Operand[OpHandle]
    op_name: Attr[StringAttr]

    def apply(self, state: TransformState) -> Produced:
        return [[op for op in state.ops(self.target) if self.op_name.value == op.OPERATION_NAME]]
