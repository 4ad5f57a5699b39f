"""The base of everything that a context interns: types, attributes, locations, affine objects."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator
from operator import attrgetter
from types import GenericAlias
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from dialecta._ir.casters import NEVER_CAST, TYPES, TypeID, run_uncast
from dialecta._ir.late import late

if TYPE_CHECKING:
    from dialecta._ir.context import Context

_U = TypeVar("_U", bound="Uniqued")

set_slot = object.__setattr__
_new = object.__new__
_PLAIN = frozenset([int, str, bool, type(None)])
_Function = TypeVar("_Function", bound=Callable[..., Any])


class _StaticTypeID:
    def __get__(self, instance: object, owner: type[Uniqued]) -> TypeID:
        if owner._noun == "type" and not hasattr(owner, "type_name"):  # a family: a caster for it would never run
            raise AttributeError(f"{owner.__name__} has no typeid.")
        return TypeID(owner._kind)


class Uniqued:
    """An immutable object, equal to another only if it is the same one.

    A builtin is an instance of its concrete class. A dialect's type or attribute is a plain `Type`
    or `Attribute`. Any other subclass is a *view*: it copies a raw object's slots, and equals and
    hashes like it.
    """

    __slots__ = ("__weakref__", "_context", "_definition", "_params", "_raw", "_view")
    _context: Context
    _definition: type[Any]
    _params: tuple[Any, ...]
    _raw: Self
    _view: Any

    _noun: ClassVar[str] = "object"
    _is_view: ClassVar[bool] = False
    _kind: ClassVar[type[Any]]  # the class whose instances this one can stand for
    _fields: ClassVar[tuple[str, ...]] = ()  # the slots that mirror `_params`
    _raw_class: ClassVar[type[Any]]  # the class of its raw objects
    _setters: ClassVar[tuple[Callable[[Any, Any], None], ...]]  # of the fields, and twice as fast as `set_slot`

    static_typeid = _StaticTypeID()

    if not TYPE_CHECKING:
        # In a declaration, `IntegerType[32]` stands for `IntegerType.get(32)`.
        __class_getitem__ = classmethod(GenericAlias)

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if cls.__module__.startswith("dialecta._ir."):
            cls._kind = cls._raw_class = cls
            cls._setters = tuple([getattr(cls, name).__set__ for name in cls._fields])
        elif not cls._is_view:
            cls._is_view = True
            for name, method in (("__eq__", _view_equals), ("__hash__", _view_hash), ("__setattr__", _view_setattr)):
                if vars(cls).get(name) is None:
                    setattr(cls, name, method)

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        if cls._is_view:
            return _new(cls)
        (original,) = arguments or keywords.values()
        if isinstance(original, cls):
            return original._raw
        raw: Self = cls._checked(original)
        return raw

    def __init__(self, cast_from: Uniqued, /) -> None:
        if self._is_view:
            raw = self._checked(cast_from)
            for owner in type(self).__mro__:
                for slot in vars(owner).get("__slots__", ()):
                    if not slot.startswith("__") and hasattr(raw, slot):
                        set_slot(self, slot, getattr(raw, slot))

    @classmethod
    def _checked(cls, original: object) -> Any:
        if not isinstance(original, Uniqued):
            raise TypeError(f"{cls.__name__}() casts an existing {cls._noun}; build one with {cls.__name__}.get")
        if not cls.isinstance(original):
            raise ValueError(f"Cannot cast {cls._noun} to {cls.__name__} (from {original._noun.title()}({original}))")
        return original._raw

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            raise AttributeError(f"{type(self).__name__} is immutable: cannot set '{name}'")

    if TYPE_CHECKING:

        @property
        def context(self) -> Context: ...

    else:
        context = property(attrgetter("_context"))  # this way it takes no Python frame

    @property
    def typeid(self) -> TypeID:
        """Identifies its kind, as `static_typeid` of its class does."""
        return TypeID(self._definition._kind)

    def maybe_downcast(self) -> Any:
        """This object as its caster gives it, or raw where there is none."""
        return self._raw._downcast()

    def _downcast(self) -> Any:
        caster = TYPES.casters.get(self._definition._kind)
        if caster is None and type(self) is self._definition:
            NEVER_CAST.add(type(self))
        if caster is None or self._raw is not self or not self._context._casters:
            return self
        return run_uncast(caster, self)

    def _derive(self) -> None:
        """Fills the slots that follow from the parameters, and rejects bad ones with a ValueError."""

    def _with_params(self, params: tuple[Any, ...]) -> Uniqued:
        made: Uniqued = intern(self._definition, self._context, *params)
        return made

    def dump(self) -> None:
        """Prints it to standard error."""
        print(self, file=sys.stderr)

    def __str__(self) -> str:
        return late.text_of(self._raw)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"

    def __reduce__(self) -> tuple[Any, ...]:
        return late.reduce(self)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @classmethod
    def isinstance(cls, other: object) -> bool:
        """Whether `other` can be cast to this class, whichever casters are registered."""
        return isinstance(other, Uniqued) and issubclass(other._definition, cls._kind)


_set_context, _set_definition, _set_params, _set_raw = (
    vars(Uniqued)[slot].__set__ for slot in ("_context", "_definition", "_params", "_raw")
)


def _view_equals(self: Uniqued, other: object) -> bool:
    return isinstance(other, Uniqued) and other._raw is self._raw


def _view_hash(self: Uniqued) -> int:
    return object.__hash__(self._raw)


def _view_setattr(self: Uniqued, name: str, value: object) -> None:
    if hasattr(self._kind, name):
        raise AttributeError(f"{type(self).__name__} is immutable: cannot set '{name}'")
    set_slot(self, name, value)


def intern(definition: type[_U], context: Context, *params: Any) -> _U:
    """The one object of this kind with these parameters, which must be raw and hashable."""
    known: dict[object, _U] = context._uniqued[definition]
    found = known.get(params)
    if found is None:
        _check_contexts(params, context, definition)
        found = known.setdefault(params, allocate(definition, context, params))
    return found


def intern_own(definition: type[_U], context: Context, params: tuple[Any, ...]) -> _U:
    """`intern` for parameters that are known to belong to the context."""
    known: dict[object, _U] = context._uniqued[definition]
    found = known.get(params)
    return known.setdefault(params, allocate(definition, context, params)) if found is None else found


def _check_contexts(params: tuple[Any, ...], context: Context, definition: type) -> None:
    for param in params:
        if type(param) in _PLAIN:
            continue
        if isinstance(param, Uniqued):
            if param._context is not context:
                raise ValueError(f"{param!r} belongs to another Context than the {definition.__name__} being built")
        elif isinstance(param, tuple):
            _check_contexts(param, context, definition)


def allocate(definition: type[_U], context: Context, params: tuple[Any, ...]) -> _U:
    """A new object that is not interned."""
    made: _U = _new(definition._raw_class)
    _set_context(made, context)
    _set_definition(made, definition)
    _set_params(made, params)
    _set_raw(made, made)
    index = 0
    for set_field in made._setters:
        set_field(made, params[index])
        index += 1
    definition._derive(made)
    return made


def memoized(function: _Function) -> _Function:
    """Makes a function compute each of its answers once, and keep it with the context of its first argument.

    That is a type, an attribute, or an affine map or expression. The others are hashable, and are passed by position.
    The answer must depend on them alone, and callers must not change it.
    """

    @functools.wraps(function)
    def look_up(*arguments: Any) -> Any:
        known, key = arguments[0]._context._caches, (function, arguments)
        found = known.get(key, key)
        if found is key:
            found = known[key] = run_uncast(function, *arguments)
        return found

    return look_up  # type: ignore[return-value]


def children(params: tuple[Any, ...]) -> Iterator[Uniqued]:
    """The interned objects among `params`, in order."""
    for param in params:
        if isinstance(param, Uniqued):
            yield param
        elif isinstance(param, tuple):
            yield from children(param)


def descendants(root: Uniqued, seen: set[Uniqued] | None = None) -> Iterator[Uniqued]:
    """`root` and all that it holds, each once, children first. Skips those in `seen`, and adds to it."""
    seen = set() if seen is None else seen
    if root in seen:
        return
    seen.add(root)
    stack = [(root, children(root._params))]
    while stack:
        for child in stack[-1][1]:
            if child not in seen:
                seen.add(child)
                stack.append((child, children(child._params)))
                break
        else:
            yield stack.pop()[0]


def with_children(params: tuple[Any, ...], replace: Callable[[Any], Any]) -> tuple[Any, ...]:
    """`params` with `replace` applied to each interned object among them."""
    return tuple(
        replace(param)
        if isinstance(param, Uniqued)
        else with_children(param, replace)
        if type(param) is tuple
        else param
        for param in params
    )


def substitute(root: _U, replace: Callable[[Uniqued], Uniqued | None]) -> _U:
    """`root` with each part for which `replace` gives an answer replaced by that answer."""
    new: dict[Uniqued, Any] = {}
    for node in descendants(root._raw):
        replacement = replace(node)
        if replacement is None:
            params = with_children(node._params, new.__getitem__)
            replacement = node if params == node._params else node._with_params(params)
        new[node] = replacement._raw
    result: _U = new[root._raw]
    return result
