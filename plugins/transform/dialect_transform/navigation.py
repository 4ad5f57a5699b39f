"""Ops that go from payload to payload near it."""

from collections.abc import Sequence
from typing import Annotated, Any

from dialect_transform.base import MatchOp, Produced
from dialect_transform.handles import OpHandle, Param, ValueHandle, describe_op
from dialect_transform.state import TransformState
from dialecta.dialects import ext
from dialecta.dialects.ext import Attr, Operand, Result
from dialecta.ir import DenseI64ArrayAttr, Operation, StringAttr, Type, TypeAttr, Value, element_type_or_self

FUNCTIONAL = " attr-dict `:` functional-type(operands, results)"
_positive = ext.Constraint("whose value is positive", lambda attribute: attribute.value > 0)


class GetParentOp(MatchOp, name="get_parent_op", format="$target" + FUNCTIONAL):
    """The closest op around each target that meets the conditions, or the nth closest."""

    parent_: Result[OpHandle]
    target: Operand[OpHandle]
    isolated_from_above: bool = False
    allow_empty_results: bool = False
    op_name: Attr[StringAttr | None] = ext.attribute(default=None)
    deduplicate: bool = False
    nth_parent: Attr[Annotated[ext.I64Attr, _positive]] = ext.attribute(default=1)

    def __init__(self, result_type: Type, target: ext.ValueLike, **attributes: Any) -> None:
        self.build(result_type, target, **attributes)

    def _is_wanted(self, op: Operation) -> bool:
        is_named = self.op_name is None or self.op_name.value == op.OPERATION_NAME
        return is_named and (not self.isolated_from_above or op.has_trait(ext.IsolatedFromAbove))

    def apply(self, state: TransformState) -> Produced:
        parents: list[Operation] = []
        for target in state.ops(self.target):
            parent, left = target.parent, self.nth_parent.value
            while parent is not None and (left := left - self._is_wanted(parent)):
                parent = parent.parent
            if parent is not None:
                parents.append(parent)
            elif self.allow_empty_results:
                break
            else:
                failure = self.silenceable("could not find a parent op that matches all requirements")
                raise failure.note("target op", target.location)
        return [dict.fromkeys(parents) if self.deduplicate else parents]


class GetConsumersOfResult(
    MatchOp, name="get_consumers_of_result", format="$target `[` $result_number `]`" + FUNCTIONAL
):
    """The ops that use a result of one op."""

    is_matcher = False

    consumers: Result[OpHandle]
    target: Operand[OpHandle]
    result_number: Attr[ext.I64Attr]

    def apply(self, state: TransformState) -> Produced:
        targets, number = state.ops(self.target), self.result_number.unsigned
        if len(targets) > 1:
            raise self.definite("handle must be mapped to exactly one payload op")
        if targets and number >= len(targets[0].results):
            raise self.definite("result number overflow")
        return [[use.owner for target in targets for use in target.results[number].uses]]


class GetProducerOfOperand(
    MatchOp, name="get_producer_of_operand", format="$target `[` $operand_number `]`" + FUNCTIONAL
):
    """The op that defines an operand of each target."""

    producer: Result[OpHandle]
    target: Operand[OpHandle]
    operand_number: Attr[ext.I64Attr]

    def apply(self, state: TransformState) -> Produced:
        producers, number = [], self.operand_number.unsigned
        for target in state.ops(self.target):
            producer = target.operands[number].owner if number < len(target.operands) else None
            if not isinstance(producer, Operation):
                failure = self.silenceable(
                    f"could not find a producer for operand number: {number} of {describe_op(target)}"
                )
                raise failure.note("target op", target.location)
            producers.append(producer)
        return [producers]


class GetDefiningOp(MatchOp, name="get_defining_op", format="$target" + FUNCTIONAL):
    """The op that defines each value."""

    result: Result[OpHandle]
    target: Operand[ValueHandle]

    def apply(self, state: TransformState) -> Produced:
        owners = []
        for value in state.values(self.target):
            if not isinstance(value.owner, Operation):
                raise self.silenceable("cannot get defining op of block argument").note("target value", value.location)
            owners.append(value.owner)
        return [owners]


class GetTypeOp(MatchOp, name="get_type", format="(`elemental` $elemental^)? $value" + FUNCTIONAL):
    """The type of each value, or of its elements."""

    type_param: Result[Param]
    value: Operand[ValueHandle]
    elemental: bool = False

    def apply(self, state: TransformState) -> Produced:
        types = [value.type for value in state.values(self.value)]
        return [[TypeAttr.get(element_type_or_self(type) if self.elemental else type) for type in types]]


class Positions(ext.Directive):
    """`all`, `0, -1` or `except(0, -1)`."""

    @staticmethod
    def parse(parser: ext.OpParser) -> tuple[list[int], bool, bool]:
        if parser.accept("all"):
            return [], False, True
        is_inverted = parser.accept("except")
        if is_inverted:
            parser.expect("(")
        positions = parser.parse_list(parser.parse_integer)
        if is_inverted:
            parser.expect(")")
        return positions, is_inverted, False

    @staticmethod
    def print(printer: ext.OpPrinter, op: Operation, positions: Sequence[int], is_inverted: bool, is_all: bool) -> None:
        listed = ", ".join(map(str, positions))
        printer.write("all" if is_all else f"except({listed})" if is_inverted else listed)


def verify_positions(op: MatchOp, positions: DenseI64ArrayAttr) -> None:
    """For an op with `Positions`, and so with the flags `is_all` and `is_inverted`."""
    listed, is_all = list(positions), "is_all" in op.attributes
    if is_all and "is_inverted" in op.attributes:
        raise op.error("cannot request both 'all' and 'inverted' values in the list")
    if is_all and listed:
        raise op.error("cannot both request 'all' and specific values in the list")
    if not (is_all or listed):
        raise op.error("must request specific values in the list if 'all' is not specified")
    if len(set(listed)) != len(listed):
        raise op.error("expected the listed values to be unique")


def chosen_positions(op: MatchOp, listed: DenseI64ArrayAttr, count: int, target: Operation) -> list[int]:
    """Those that such an op picks among `count` things of a target."""
    positions = list[int]()
    for given in listed:
        position = given + count if given < 0 else given
        if not 0 <= position < count or position in positions:
            described = f"{position} (updated from {given})"
            failure = op.silenceable(
                f"position overflow {described} for maximum {count}"
                if position >= count
                else f"{'position underflow' if position < 0 else 'repeated position'} {described}"
            )
            raise failure.note("while considering positions of this payload operation", target.location)
        positions.append(position)
    if "is_all" in op.attributes or "is_inverted" in op.attributes:
        return [position for position in range(count) if position not in positions]
    return positions


class _ValuesByPosition(
    MatchOp,
    format="$target `[` custom<Positions>($raw_position_list, $is_inverted, $is_all) `]`" + FUNCTIONAL,
    directives=[Positions],
):
    result: Result[ValueHandle]
    target: Operand[OpHandle]
    raw_position_list: Attr[DenseI64ArrayAttr]
    is_inverted: bool = False
    is_all: bool = False

    def candidates(self, target: Operation) -> Sequence[Value]:
        raise NotImplementedError

    def verify_signature(self) -> None:
        verify_positions(self, self.raw_position_list)

    def _chosen(self, target: Operation) -> list[Value]:
        values = self.candidates(target)
        return [values[position] for position in chosen_positions(self, self.raw_position_list, len(values), target)]

    def apply(self, state: TransformState) -> Produced:
        return [[value for target in state.ops(self.target) for value in self._chosen(target)]]


class GetOperandOp(_ValuesByPosition, name="get_operand"):
    """Some operands of each target. A negative position counts from the end."""

    def candidates(self, target: Operation) -> Sequence[Value]:
        return target.operands


class GetResultOp(_ValuesByPosition, name="get_result"):
    """Some results of each target."""

    is_matcher = False

    def candidates(self, target: Operation) -> Sequence[Value]:
        return target.results
