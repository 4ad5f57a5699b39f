"""The base of the sequences that follow the IR."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar, overload

_T_co = TypeVar("_T_co", covariant=True)


class LiveList(Sequence[_T_co]):
    """A sequence that follows the IR. Slicing, adding and copying give plain lists.

    It has no `__radd__`, which would make `a_list += this` build a new list and leave the old one as it was.
    """

    __slots__ = ()

    def _items(self) -> Sequence[_T_co]:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self._items())

    @overload
    def __getitem__(self, index: int) -> _T_co: ...

    @overload
    def __getitem__(self, index: slice) -> list[_T_co]: ...

    def __getitem__(self, index: int | slice) -> Any:
        items = self._items()
        return list(items[index]) if isinstance(index, slice) else items[index]

    def __iter__(self) -> Iterator[_T_co]:
        return iter(tuple(self._items()))

    def __reversed__(self) -> Iterator[_T_co]:
        return reversed(list(self))

    def __add__(self, other: Iterable[Any]) -> list[Any]:
        return [*self, *other]

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)!r})"
