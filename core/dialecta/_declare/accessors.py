"""The properties through which an op's fields are read and written."""

from __future__ import annotations

import itertools
import typing
from collections.abc import Callable
from typing import Any, TypeVar

from dialecta._declare.fields import Arity, Field, Role
from dialecta._declare.generated import define
from dialecta._declare.layout import Layout
from dialecta._ir import edit
from dialecta._ir.ambient import thread
from dialecta._ir.attributes import Attribute
from dialecta._ir.dense_arrays import DenseI32ArrayAttr
from dialecta._ir.lists import OpResultList
from dialecta._ir.operands import OperandRange
from dialecta._ir.operation import Operation
from dialecta._ir.signature import attribute_set
from dialecta._ir.uses import set_operand, set_operands, set_successors
from dialecta._ir.values import as_value, as_values

_T = TypeVar("_T")
_getters: dict[tuple[str, int], Callable[[Any], Any]] = {}


def _item_getter(slot: str, position: int) -> Callable[[Any], Any]:
    """Generated, because `self._operands[0]` is twice as fast as a closure over `getattr`."""
    if (slot, position) not in _getters:
        _getters[slot, position] = define(f"{slot}[{position}]", f"def get(self):\n    return self.{slot}[{position}]")
    return _getters[slot, position]


def _update(op: Operation, changes: dict[str, Attribute | None]) -> None:
    attributes = {name: value for name, value in {**op._attrs, **changes}.items() if value is not None}
    edit.set_attributes(op._raw, attribute_set(op._attrs.context, attributes))


def attribute_property(field: Field) -> property:
    name = field.name

    def required(op: Operation) -> Attribute:
        try:
            return op._attrs[name]
        except KeyError:
            raise KeyError(f"'{op.OPERATION_NAME}' has no attribute '{name}'") from None

    def defaulted(op: Operation) -> Attribute | None:
        value = op._attrs.get(name)
        return field.default(op._attrs.context) if value is None else value

    def assign(op: Operation, value: Any = None) -> None:
        if value is None and not field.may_be_absent:
            raise ValueError("'None' not allowed as value for mandatory attributes")
        context, attribute = op._attrs.context, field.to_attribute(value, op._attrs.context)
        _update(op, {name: field.default(context) if attribute is None and field.options.stored else attribute})

    if field.is_flag:
        return property(lambda op: name in op._attrs, assign, assign)
    return property(defaulted if field.may_be_absent else required, assign, assign)


def sizes_property(name: str) -> property:
    return property(lambda op: op._attrs[name])


def for_users(getter: Callable[[Any], _T]) -> _T:
    """A property with the name of a generic one, such as `block`, that has its own meaning for users alone.

    Plugins' passes, patterns and hooks get the generic meaning, so code for any op is right for this one too.
    """
    generic = getattr(Operation, getter.__name__).fget

    def get(op: Operation) -> Any:
        return getter(op) if thread.ambient.casting else generic(op)

    return typing.cast(_T, property(get, doc=getter.__doc__))


def item_property(layout: Layout, index: int) -> property:
    field, slot, position = layout.fields[index], layout.slot, layout.fixed_position(index)
    is_only_variable = layout.variable == [field]
    rest = slice(index, index + 1 - len(layout.fields) or None)

    def span(op: Operation) -> slice:
        return rest if is_only_variable else layout.span(op, index)

    def single(op: Operation) -> Any:
        items = getattr(op, slot)[span(op)]
        return items[0] if items else None

    def groups(op: Operation) -> Any:
        sizes = DenseI32ArrayAttr(op._attrs[str(field.options.sizes)]).values
        bounds = itertools.accumulate(sizes, initial=span(op).start)
        return [OperandRange(op._raw, slice(start, stop)) for start, stop in itertools.pairwise(bounds)]

    def many_operands(op: Operation) -> Any:
        return OperandRange(op._raw, rest if is_only_variable else layout.span(op, index))

    def many(op: Operation) -> Any:
        items = getattr(op, slot)[span(op)]
        return OpResultList(items) if field.role is Role.RESULT else list(items)

    def assign_operands(op: Operation, given: Any) -> None:
        where, changes, context = span(op), {}, op._attrs.context
        if field.arity is Arity.ONE:
            set_operand(op._raw, where.start, as_value(given))
            return
        if field.arity is Arity.GROUPS:
            lists = [as_values(group) for group in given]
            changes[str(field.options.sizes)] = DenseI32ArrayAttr.get(map(len, lists), context)
            given = [value for group in lists for value in group]
        values = as_values(given) if field.arity is not Arity.OPTIONAL else [] if given is None else [as_value(given)]
        if layout.sizes_name is not None:
            sizes = list(layout.sizes(op))
            sizes[index] = len(values)
            changes[layout.sizes_name] = DenseI32ArrayAttr.get(sizes, context)
        operands = op._operands.copy()
        operands[where] = values
        set_operands(op._raw, operands)
        if changes:
            _update(op, dict(changes))

    def assign_successors(op: Operation, given: Any) -> None:
        successors = list(op._successors)
        successors[span(op)] = [given] if field.arity is Arity.ONE else given
        set_successors(op._raw, successors)

    by_arity = {Arity.MANY: many_operands if field.role is Role.OPERAND else many, Arity.GROUPS: groups}
    getter = _item_getter(slot, position) if position is not None else by_arity.get(field.arity, single)
    return property(getter, {Role.OPERAND: assign_operands, Role.SUCCESSOR: assign_successors}.get(field.role))
