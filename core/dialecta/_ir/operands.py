"""The lists of an op's operands."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from dialecta._ir.casters import casting_accessors
from dialecta._ir.live_list import LiveList
from dialecta._ir.uses import set_operand
from dialecta._ir.values import Value, as_value, stale_handle

if TYPE_CHECKING:
    from dialecta._ir.operation import Operation
    from dialecta._ir.types import Type

_V_co = TypeVar("_V_co", bound=Value, covariant=True)


def _fixed_length(self: object, *arguments: object, **keywords: object) -> NoReturn:
    raise TypeError("operands are changed by assigning to an item, or with `op.set_operands`")


@casting_accessors(only_types=["types"])
class OpOperandList(LiveList[_V_co]):
    """All the operands of an op, or those in a range. Assigning to an item replaces that operand."""

    __slots__ = ()
    _op: Operation

    def _numbers(self) -> range:
        return range(len(self._op._operands))

    def __setitem__(self, index: int, value: Value) -> None:
        set_operand(self._op, self._numbers()[index], as_value(value))

    @property
    def types(self) -> list[Type]:
        return [value._type for value in self._items()]

    def __repr__(self) -> str:
        return f"OpOperandList({list(self)!r})"


@casting_accessors(values=["__getitem__", "__iter__"])
class OperandRange(OpOperandList[_V_co]):
    __slots__ = ("_op", "_range")

    def __init__(self, op: Operation, range: slice) -> None:
        self._op, self._range = op, range

    def _items(self) -> list[Any]:
        return self._op._operands[self._range]

    def _numbers(self) -> range:
        return super()._numbers()[self._range]

    def __len__(self) -> int:
        return len(range(len(self._op._operands))[self._range])

    def __getitem__(self, index: Any) -> Any:
        """It does not copy the range, which would make a visit by index quadratic."""
        if isinstance(index, slice):
            return self._items()[index]
        operands = self._op._operands
        return operands[range(len(operands))[self._range][index]]

    def __iter__(self) -> Iterator[_V_co]:
        return iter(self._items())

    if not TYPE_CHECKING:
        append = clear = extend = insert = pop = remove = reverse = sort = _fixed_length


class OwnOperands(list[Value], OpOperandList[Value]):  # type: ignore[misc]
    """The list in which an op keeps its operands. Users are handed it as it is, which makes a visit twice as fast.

    So its own methods cannot break the use lists, and only the module `uses` writes to it.
    """

    __slots__ = ("_op",)

    def _items(self) -> list[Value]:
        return self

    def _downcast(self) -> OperandRange[Value]:
        return OperandRange(self._op, slice(None))

    if not TYPE_CHECKING:
        __setitem__ = OpOperandList.__setitem__
        __add__ = __iadd__ = OpOperandList.__add__
        __repr__ = OpOperandList.__repr__
        append = clear = extend = insert = pop = remove = reverse = sort = __delitem__ = __imul__ = _fixed_length


class ErasedOperands(OwnOperands):
    __slots__ = ()
    __getattribute__ = stale_handle("operation")

    def _refuse(self, *arguments: object) -> NoReturn:
        raise RuntimeError("the operation has been invalidated")

    if not TYPE_CHECKING:
        __iter__ = __reversed__ = __len__ = __getitem__ = __contains__ = _refuse

    def __repr__(self) -> str:
        return "<erased operands>"
