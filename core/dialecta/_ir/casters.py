"""Casters: the opt-in classes that users are handed in place of the raw objects.

The IR holds raw objects only. Accessors that hand objects out are listed with `casting_accessors`, and are
left as they are until the first caster of their kind is registered.
"""

from __future__ import annotations

import functools
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from dialecta._ir.ambient import thread

_T = TypeVar("_T")
_Class = TypeVar("_Class", bound=type)
_Caster = TypeVar("_Caster", bound=Callable[..., Any])

_lock = threading.RLock()

NEVER_CAST: set[type] = set()
"""Classes that have been found to have no caster. Accessors hand out their instances at once."""


class TypeID:
    """Identifies a kind of type or attribute."""

    __slots__ = ("_definition",)

    def __init__(self, definition: type) -> None:
        self._definition = definition

    @property
    def name(self) -> str:
        """Such as "builtin.integer"."""
        kind = self._definition
        name: str = getattr(kind, "type_name", None) or getattr(kind, "attr_name", kind.__name__)
        return name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypeID) and other._definition is self._definition

    def __hash__(self) -> int:
        return hash(self._definition)

    def __repr__(self) -> str:
        return f"TypeID({self._definition.__name__})"


class CasterTable:
    """The casters of one kind, and the accessors that must apply them."""

    def __init__(self, what: str) -> None:
        self.what = what
        self.casters: dict[object, Callable[[Any], Any]] = {}
        # Under the noun of the one kind of thing that they return, or else under "".
        self._waiting = {noun: weakref.WeakKeyDictionary[type, list[str]]() for noun in ("", "type")}

    def watch(self, owner: type, name: str, noun: str = "") -> None:
        with _lock:
            if noun in self._waiting:
                self._waiting[noun].setdefault(owner, []).append(name)
            else:
                _make_casting(owner, name)

    def register(self, key: object, caster: Callable[[Any], Any], replace: bool) -> None:
        with _lock:
            if key in self.casters and not replace:
                raise RuntimeError(f"{self.what} is already registered: {self.casters[key]!r}")
            self.casters[key] = caster
            NEVER_CAST.clear()
            for noun in ("", getattr(key, "_noun", "")):
                for owner, names in list(self._waiting.pop(noun, {}).items()):
                    for name in names:
                        _make_casting(owner, name)


TYPES = CasterTable("Type caster")
VALUES = CasterTable("Value caster")
OPS = CasterTable("Operation class")


def casting_accessors(
    *, types: Sequence[str] = (), only_types: Sequence[str] = (), values: Sequence[str] = (), ops: Sequence[str] = ()
) -> Callable[[_Class], _Class]:
    """Names the accessors of a class that return types or attributes, only types, values, or ops."""

    def watch(owner: _Class) -> _Class:
        for table, names in ((TYPES, types), (VALUES, values), (OPS, ops)):
            for name in names:
                table.watch(owner, name)
        for name in only_types:
            TYPES.watch(owner, name, "type")
        return owner

    return watch


def apply_casters(item: _T) -> _T:
    """What a user should see of `item`: an IR object, or a sequence or iterator of them."""
    return _cast(item) if thread.ambient.casting else item


def _cast(item: Any) -> Any:
    cast = getattr(type(item), "_downcast", None)
    if cast is not None:
        return cast(item)
    if isinstance(item, list | tuple):
        return type(item)([_cast(element) for element in item])
    return map(_cast, item) if isinstance(item, Iterator) else item


def _make_casting(owner: type, name: str) -> None:
    def casting(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def wrapper(*arguments: Any, **keywords: Any) -> Any:
            result = function(*arguments, **keywords)
            return result if type(result) in NEVER_CAST or not thread.ambient.casting else _cast(result)

        return wrapper

    def casting_getter(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        @functools.wraps(function)
        def getter(self: object) -> Any:  # twice as fast as passing on any arguments
            result = function(self)
            return result if type(result) in NEVER_CAST or not thread.ambient.casting else _cast(result)

        return getter

    accessor = vars(owner)[name]
    if isinstance(accessor, property) and accessor.fget:
        accessor = accessor.getter(casting_getter(accessor.fget))
    elif isinstance(accessor, staticmethod | classmethod):
        accessor = type(accessor)(casting(accessor.__func__))
    else:
        accessor = casting(accessor)
    setattr(owner, name, accessor)


def _registrar(table: CasterTable, typeid: TypeID, replace: bool) -> Callable[[_Caster], _Caster]:
    def register(caster: _Caster) -> _Caster:
        table.register(typeid._definition, caster, replace)
        return caster

    return register


def register_type_caster(typeid: TypeID, *, replace: bool = False) -> Callable[[_Caster], _Caster]:
    """Decorates the function or class through which types or attributes of this kind are handed out."""
    return _registrar(TYPES, typeid, replace)


def register_value_caster(typeid: TypeID, *, replace: bool = False) -> Callable[[_Caster], _Caster]:
    """Decorates the function or class through which values with this kind of type are handed out."""
    return _registrar(VALUES, typeid, replace)


def run_uncast(function: Callable[..., Any], *arguments: object) -> Any:
    """Runs a function that must see raw objects. A caster that looks at the IR would otherwise never end."""
    ambient = thread.ambient
    was_casting, ambient.casting = ambient.casting, False
    try:
        return function(*arguments)
    finally:
        ambient.casting = was_casting


def forward_slots(view: type, slots: Sequence[str]) -> None:
    """Makes instances of `view` read and write these slots of the object in their `_raw`."""

    def forwarder(slot: str) -> property:
        return property(lambda self: getattr(self._raw, slot), lambda self, value: setattr(self._raw, slot, value))

    for slot in slots:
        setattr(view, slot, forwarder(slot))
