"""Turns the body of a pattern into a list of steps. Patterns that test the same thing get equal steps."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dialect_pdl.dialect import RangeType
from dialect_pdl.entity_ops import (
    ApplyNativeConstraintOp,
    AttributeOp,
    OperandOp,
    OperandsOp,
    OperationOp,
    ResultOp,
    ResultsOp,
    TypeOp,
    TypesOp,
)
from dialect_pdl.pattern_op import PatternOp
from dialect_pdl.program import Program
from dialecta.dialects import ext
from dialecta.ir import Operation, TypeAttr, Value


class Place:
    """A variable that holds a part of the matched IR. `template` computes it from `inputs`."""

    __slots__ = ("inputs", "name", "template")

    def __init__(self, name: str, template: str, inputs: Sequence[Place]) -> None:
        self.name, self.template, self.inputs = name, template, inputs


class Test(NamedTuple):
    template: str
    inputs: tuple[Place, ...]


class Equals(NamedTuple):
    """A test that can be one case of a look-up in a table."""

    place: Place
    constant: str


class Each(NamedTuple):
    """Tries the steps after it with `place` as each user of a value."""

    place: Place
    value: Place


Step = Test | Equals | Each


class Places:
    """One place for each way of getting from the root to something."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.root = Place("op", "", ())
        self._known: dict[object, Place] = {}

    def get(self, template: str, *inputs: Place, tag: object = None) -> Place:
        key = (template, inputs, tag)
        if key not in self._known:
            self._known[key] = Place(self.program.fresh("v"), template, inputs)
        return self._known[key]


def is_range(value: Value) -> bool:
    return RangeType.isinstance(value.type)


def constant_of(op: object) -> Any:
    """The attribute, type or tuple of types that an op gives; None if it gives no fixed one."""
    if isinstance(op, AttributeOp):
        return op.value
    if isinstance(op, TypeOp) and op.constantType is not None:
        return op.constantType.value
    if isinstance(op, TypesOp) and op.constantTypes is not None:
        return tuple([TypeAttr(type).value for type in op.constantTypes])
    return None


def kind_of(op: OperationOp) -> type[ext.Operation] | str | None:
    """The class of the op that is described; its name if it is not registered; None for any op."""
    if op.opName is None:
        return None
    found = op.context.operation_class(op.opName.value)
    return found if found is not None and issubclass(found, ext.Operation) else op.opName.value


def results_template(op: ResultsOp) -> str:
    """Gives None if there is no such group."""
    if op.index is None:
        return "{0}.results"
    index = op.index.value
    found = f"group({{0}}, 'result', {index}, {index + 1}, {index})"
    return found if is_range(op.val) else f"only({found})"


class Plan:
    """The steps come in the order that shares most: the shape of the graph, then constants, then relations."""

    def __init__(self, pattern: PatternOp, places: Places, native: Callable[[ApplyNativeConstraintOp], str]) -> None:
        self._places, self._constant = places, places.program.constant
        self._shape: list[Step] = []
        self._details: list[Step] = []
        self._relations: list[Step] = []
        self._pending: deque[tuple[Value, Place]] = deque()
        self.bound: dict[Value, Place] = {}
        self.matched_ops: list[Place] = []

        operations = [op for op in pattern.body if isinstance(op, OperationOp)]
        self._root = _root_of(pattern, operations)
        self.root_kind = kind_of(self._root)
        self._visit(self._root.op, places.root)
        while unreached := [op for op in operations if op.op not in self.bound]:
            if not any(self._climb_to(op) for op in unreached):
                raise pattern.disconnected(unreached[0])
        for op in pattern.body:
            if isinstance(op, ApplyNativeConstraintOp):
                self._call(op, native(op))
            elif op.results and op.results[0] not in self.bound and op.has_uses:
                self._bind_outside_graph(op)
        self.steps = list(dict.fromkeys([*self._shape, *self._details, *self._relations]))

    def _visit(self, start: Value, start_place: Place) -> None:
        """Binds a value, and all that lies below it."""
        self._pending.append((start, start_place))
        while self._pending:
            value, place = self._pending.popleft()
            if value in self.bound:
                self._require_same(self.bound[value], place)
                continue
            self.bound[value], owner = place, value.owner
            if (constant := constant_of(owner)) is not None:
                self._details.append(Equals(place, self._constant(constant)))
            elif isinstance(owner, OperationOp):
                self._operation(owner, place)
            elif isinstance(owner, ResultOp | ResultsOp):
                self._result(owner, place)
            elif isinstance(owner, AttributeOp) and owner.valueType is not None:
                self._details.append(Test("{0}.is_typed", (place,)))
                self._type(owner.valueType, place)
            elif isinstance(owner, OperandOp | OperandsOp) and owner.valueType is not None:
                self._type(owner.valueType, place)

    def _require_same(self, first: Place, second: Place) -> None:
        if first is not second:
            self._relations.append(Test("{0} == {1}", (first, second)))

    def _type(self, type: Value, typed: Place) -> None:
        template = "tuple([value.type for value in {0}])" if is_range(type) else "{0}.type"
        self._pending.append((type, self._places.get(template, typed)))

    def _operation(self, op: OperationOp, place: Place) -> None:
        self.matched_ops.append(place)
        kind = kind_of(op)
        if op is not self._root:
            template = "type({0})" if isinstance(kind, type) else "getattr({0}, 'OPERATION_NAME', None)"
            found = self._places.get(template, place)
            self._shape.append(
                Test("{0} is not None", (found,)) if kind is None else Equals(found, self._constant(kind))
            )
        # Accessors are several times faster than the list of operands. Their names come from the op's declaration.
        fields = kind.fixed_operand_fields() if isinstance(kind, type) else None
        if fields is not None and len(fields) == len(op.operandValues) and not any(map(is_range, op.operandValues)):
            operands = [self._places.get(f"{{0}}.{field}", place) for field in fields]
        else:
            operands = self._split(place, "operand", self._places.get("(*{0}.operands,)", place), op.operandValues)
        self._pending.extend(zip(op.operandValues, operands, strict=True))
        results = self._split(place, "result", self._places.get("{0}.results", place), op.typeValues)
        for result_type, result in zip(op.typeValues, results, strict=True):
            self._type(result_type, result)
        for key, value in op.named_attributes:
            attribute = self._places.get(f"{{0}}.attributes.get({self._constant(key)})", place)
            if constant_of(value.owner) is None or value in self.bound:
                self._details.append(Test("{0} is not None", (attribute,)))
            self._pending.append((value, attribute))

    def _split(self, op: Place, role: str, whole: Place, described: Sequence[Value]) -> list[Place]:
        """The place of each operand or result, or range of them, that the pattern lists."""
        ranges = [index for index, value in enumerate(described) if is_range(value)]
        count = len(described)
        if not ranges:
            self._shape.append(Test(f"len({{0}}) == {count}", (whole,)))
            return [self._places.get(f"{{0}}[{index}]", whole) for index in range(count)]
        if count == 1:
            return [whole]
        found = []
        for index in range(count):
            template = f"group({{0}}, '{role}', {index}, {count}, {ranges[0] if len(ranges) == 1 else -1})"
            found.append(self._places.get(template if index in ranges else f"only({template})", op))
            self._shape.append(Test("{0} is not None", (found[-1],)))
        return found

    def _result(self, op: ResultOp | ResultsOp, place: Place) -> None:
        """The value at `place` must come from the op that `op` names."""
        if is_range(op.val):
            self._shape.append(Test("{0}", (place,)))
        owner = self._places.get("{0}[0].owner" if is_range(op.val) else "{0}.owner", place)
        self._pending.append((op.parent_, owner))
        if isinstance(op, ResultsOp):
            self._relations.append(Test("isinstance({0}, Operation)", (owner,)))
            self._require_same(place, self._places.get(results_template(op), owner))
        elif not (op.index.value == 0 and _has_one_result(op.parent_.owner)):
            self._relations.append(Test(f"getattr({{0}}, 'result_number', None) == {op.index.value}", (place,)))

    def _place_of_result(self, op: ResultOp | ResultsOp) -> Place:
        """For a result of an op that is bound already."""
        parent = self.bound[op.parent_]
        if isinstance(op, ResultsOp):
            place = self._places.get(results_template(op), parent)
            self._shape.append(Test("{0} is not None", (place,)))
            return place
        results, index = self._places.get("{0}.results", parent), op.index.unsigned
        self._shape.append(Test(f"len({{0}}) > {index}", (results,)))
        return self._places.get(f"{{0}}[{index}]", results)

    def _climb_to(self, op: OperationOp) -> bool:
        """Looks for `op` among the users of one of its operands, if one of those is within reach."""
        for value in op.operandValues:
            owner = value.owner
            if value not in self.bound and isinstance(owner, ResultOp | ResultsOp) and owner.parent_ in self.bound:
                self.bound[value] = self._place_of_result(owner)
            if (place := self.bound.get(value)) is not None:
                if is_range(value):
                    self._shape.append(Test("{0}", (place,)))
                    place = self._places.get("{0}[0]", place)
                user = self._places.get("", place, tag=len(self.matched_ops))
                self._shape.append(Each(user, place))
                self._visit(op.op, user)
                return True
        return False

    def _bind_outside_graph(self, op: Operation) -> None:
        """For what only constraints and the rewrite use."""
        if (constant := constant_of(op)) is not None:
            self.bound[op.results[0]] = self._places.get(self._constant(constant))
        elif isinstance(op, ResultOp | ResultsOp):
            self.bound[op.val] = self._place_of_result(op)
        else:
            raise op.error("is not part of any matched operation, so nothing gives it a value")

    def _call(self, op: ApplyNativeConstraintOp, function: str) -> None:
        slots = ", ".join([f"{{{index}}}" for index in range(len(op.args))])
        outcome = self._places.get(f"{function}({slots})", *[self.bound[argument] for argument in op.args])
        if op.isNegated and any(result.has_uses for result in op.results):
            raise op.error("is negated, so it has no results to use")
        self._relations.append(Test("{0} is None" if op.isNegated else "{0} is not None", (outcome,)))
        for index, result in enumerate(op.results if not op.isNegated else ()):
            place = self._places.get(f"{{0}}[{index}]", outcome)
            self._require_same(self.bound.setdefault(result, place), place)


def _has_one_result(op: object) -> bool:
    return isinstance(op, OperationOp) and len(op.typeValues) == 1 and not is_range(op.typeValues[0])


def _root_of(pattern: PatternOp, operations: Sequence[OperationOp]) -> OperationOp:
    """The op that the rewrite names, or else the last, which no other can be built on."""
    root = pattern.rewrite.root
    return root.owner if root is not None and isinstance(root.owner, OperationOp) else operations[-1]
