"""The sequences and the mapping through which users see and edit the parts of an op."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, overload

from dialecta._ir import edit
from dialecta._ir.attributes import Attribute, NamedAttribute
from dialecta._ir.casters import casting_accessors
from dialecta._ir.live_list import LiveList
from dialecta._ir.signature import PROPERTIES, attribute_set, with_attribute
from dialecta._ir.types import Type, expect
from dialecta._ir.uses import set_successors
from dialecta._ir.values import BlockArgument, OpResult, Value

if TYPE_CHECKING:
    from dialecta._ir.block import Block
    from dialecta._ir.operation import Operation

_NEAR = 8
_V_co = TypeVar("_V_co", bound=Value, covariant=True)


@casting_accessors(only_types=["types"])
class _Values(tuple[_V_co, ...]):
    __slots__ = ()

    @property
    def types(self) -> list[Type]:
        return [value._type for value in self]

    if not TYPE_CHECKING:

        def __getitem__(self, index):
            found = tuple.__getitem__(self, index)
            return type(self)(found) if type(found) is tuple else found

    def __add__(self, other: Iterable[Any]) -> list[Any]:  # type: ignore[override]
        return [*self, *other]


class OpResultList(_Values[OpResult]):
    """The results of an op, or a slice of them."""

    __slots__ = ()

    @property
    def owner(self) -> Operation:
        if not self:
            raise ValueError("an empty list of results has no owner")
        return self[0].owner


class BlockArgumentList(_Values[BlockArgument]):
    """The arguments of a block, or a slice of them."""

    __slots__ = ()


class OpSuccessors(LiveList["Block"]):
    """The blocks that an op may branch to. Assigning to an item redirects that branch."""

    __slots__ = ("_op",)

    def __init__(self, op: Operation) -> None:
        self._op = op

    def _items(self) -> Sequence[Block]:
        return self._op._successors

    def __setitem__(self, index: int, block: Block) -> None:
        successors = list(self._op._successors)
        successors[index] = block
        set_successors(self._op, successors)


@casting_accessors(ops=["__getitem__", "__iter__"])
class OperationList(LiveList["Operation"]):
    """The ops of a block, as a sequence that follows its changes."""

    __slots__ = ("_block",)

    def __init__(self, block: Block) -> None:
        self._block = block

    def _items(self) -> Sequence[Operation]:
        return self._block._listing()

    def __bool__(self) -> bool:
        return self._block._first is not None

    if not TYPE_CHECKING:

        def __getitem__(self, index):
            # Ops near the ends are asked for often, in blocks that keep changing.
            op = None
            if type(index) is int and -_NEAR <= index < _NEAR:
                op = self._block._last if index < 0 else self._block._first
                for _ in range(~index if index < 0 else index):
                    op = op and (op._prev if index < 0 else op._next)
            return LiveList.__getitem__(self, index) if op is None else op

    def __iter__(self) -> Iterator[Operation]:
        return self._block._iterate()


@Mapping.register
@casting_accessors(types=["__getitem__", "get", "values", "items"])
class OpAttributeMap:
    """The attributes of an op by name, inherent or not. Iterating gives the names."""

    __slots__ = ("_op",)

    def __init__(self, op: Operation) -> None:
        self._op = op

    def _entries(self) -> dict[str, Attribute]:
        attrs = self._op._attrs
        return {name: attrs[name] for name in attrs if name != PROPERTIES} if PROPERTIES in attrs else attrs

    def __contains__(self, name: str) -> bool:
        return name in self._entries()

    def __len__(self) -> int:
        return len(self._entries())

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries())

    @overload
    def __getitem__(self, key: str) -> Attribute: ...

    @overload
    def __getitem__(self, key: int) -> NamedAttribute: ...

    def __getitem__(self, key: str | int) -> Attribute | NamedAttribute:
        if isinstance(key, str):
            found = self._op._attrs.get(key)
            if found is None or key == PROPERTIES:
                raise KeyError("attempt to access a non-existent attribute")
            return found
        entries = self._entries()
        if not -len(entries) <= key < len(entries):
            raise IndexError("attempt to access out of bounds attribute")
        return NamedAttribute(*list(entries.items())[key])

    def __setitem__(self, name: str, attribute: Attribute) -> None:
        if not name:
            raise ValueError("an attribute needs a name")
        op, raw = self._op, attribute._raw if isinstance(attribute, Attribute) else expect(attribute, Attribute)
        edit.set_attributes(op, with_attribute(op._attrs, name, raw))

    def __delitem__(self, name: str) -> None:
        if name not in self._entries():
            raise KeyError("attempt to delete a non-existent attribute")
        attrs = self._op._attrs
        edit.set_attributes(self._op, attribute_set(attrs.context, {key: attrs[key] for key in attrs if key != name}))

    def get(self, key: str, default: Any = None) -> Any:
        if not isinstance(key, str):
            raise TypeError(f"expected the name of an attribute, but got {key!r}")
        return self._entries().get(key, default)

    def keys(self) -> list[str]:
        return list(self._entries())

    def values(self) -> list[Attribute]:
        return list(self._entries().values())

    def items(self) -> list[tuple[str, Attribute]]:
        return list(self._entries().items())

    def __repr__(self) -> str:
        return f"OpAttributeMap({dict(self.items())!r})"
