"""Pickles a job for a worker in another process, with the passes and dialects that only this process has.

What a script or a notebook defines cannot be imported there, so it travels by value. cloudpickle does that for
functions and plain classes. It would declare an op or a type again without its class keywords,
so such classes are copied here.
"""

from __future__ import annotations

import contextlib
import enum
import importlib
import io
import pickle
import sys
import threading
import types
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import cloudpickle  # type: ignore[import-untyped]

from dialecta._declare.enums import Enum, Flags
from dialecta._declare.extensions import Extension
from dialecta._ir.ambient import resolve_context
from dialecta._ir.attribute_builders import REGISTERED
from dialecta._ir.casters import OPS, TYPES, VALUES
from dialecta._ir.context import Context
from dialecta._ir.registry import DialectRegistry
from dialecta._syntax.pickling import context_recipe, new_context_like

_CASTER_TABLES = (TYPES, VALUES, OPS)
_one_job_at_a_time = threading.RLock()
_MADE_WITH_A_CLASS = ("__dict__", "__weakref__", "__slots__", "__annotate_func__", "_abc_impl")


class _Additions(NamedTuple):
    """What code has added to a context and to its process, beyond the installed plugins."""

    registries: list[list[Any]]  # the definitions in each
    patterns: Sequence[Any] = ()  # for the ops of other packages
    casters: Sequence[dict[object, Any]] = ({}, {}, {})
    attribute_builders: Iterable[tuple[str, Any]] = ()

    @staticmethod
    def of(context: Context, *, with_process: bool) -> _Additions:
        defaults, *appended = context._registries
        if not with_process:
            return _Additions([_contents(registry) for registry in appended])
        registries = appended if defaults.is_closed else context._registries  # a site fills its own again
        dialects: list[Any] = list(context._dialects.values())
        owners = [
            *dialects,
            *[op for holder in (*dialects, *context._extensions) for op in holder._operations.values()],
        ]
        patterns = [
            pattern
            for owner in owners
            for pattern in getattr(owner, "_canonicalizations", ())
            if _package(pattern.function) != _package(owner)
        ]
        casters = [dict(table.casters) for table in _CASTER_TABLES]
        return _Additions([_contents(registry) for registry in registries], patterns, casters, [*REGISTERED.items()])

    def apply(self, context: Context, cleanup: contextlib.ExitStack) -> None:
        for table, casters in zip(_CASTER_TABLES, self.casters, strict=True):
            cleanup.callback(_restore, table.casters, dict(table.casters), list(casters))
            for key, caster in casters.items():
                table.register(key, caster, replace=True)
        cleanup.callback(_restore, REGISTERED, dict(REGISTERED), [kind for kind, _ in self.attribute_builders])
        REGISTERED.update(self.attribute_builders)
        if self.patterns:
            holder = Extension("builtin")
            holder._canonicalizations += self.patterns
            context._extensions.insert(0, holder)  # so they follow the ops' own patterns, as they do at home
        for definitions in self.registries:
            registry = DialectRegistry()
            registry.add(*definitions)
            context.append_dialect_registry(registry)


def _restore(table: dict[Any, Any], before: dict[Any, Any], keys: Iterable[object]) -> None:
    for key in keys:
        if key in before:
            table[key] = before[key]
        else:
            del table[key]


def _contents(registry: DialectRegistry) -> list[Any]:
    return [definition for definition in registry._all() if definition not in registry._from_entry_points]


def _package(definition: object) -> str:
    return str(getattr(definition, "__module__", "")).partition(".")[0]


class Sender:
    """Packs jobs for a context's workers, and unpacks their answers.

    Without `by_value`, the workers have the script's definitions and what it has registered for the process.
    """

    def __init__(self, context: Context, *, by_value: bool) -> None:
        self.context, self.by_value = context, by_value
        self._recipe, self._additions = context_recipe(context), _Additions.of(context, with_process=by_value)
        self.copied_classes: dict[type, None] = {}
        added = [definition for definitions in self._additions.registries for definition in definitions]
        packages = {"dialecta", *map(_package, context._dialects.values())}
        for extension in [definition for definition in added if isinstance(definition, Extension)]:
            packages.update(map(_package, extension._operations.values()), [extension.module.partition(".")[0]])
        packages = packages - {"__main__"} if by_value else packages | {"__main__"}
        self.homes = {
            id(value): (module_name, name)
            for module_name, module in list(sys.modules.items())
            if module_name.partition(".")[0] in packages
            for name, value in list(getattr(module, "__dict__", {}).items())
            if not (name.startswith("__") or isinstance(value, types.ModuleType))
            if module_name != "__main__" or isinstance(value, Extension)
        }
        """Where the globals of those packages are. A copy of a sentinel, a table or an extension would not do."""

    def pack(self, job: object) -> bytes:
        """For `Receiver`, which needs each part before it can read the next."""
        pickler = _JobPickler(stream := io.BytesIO(), self)
        for part in (self._recipe[:3], self._additions, self._recipe[3], job):
            pickler.dump(part)
        pickler.dump(list(self.copied_classes))
        return stream.getvalue()

    def unpack(self, answer: bytes) -> Any:
        """What was given to `Receiver.pack`, with our own classes in the place of their copies."""
        originals = list(self.copied_classes)

        class AnswerUnpickler(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                found = super().find_class(module, name)
                return originals.__getitem__ if found is _original_class else found

        with self.context:
            return AnswerUnpickler(io.BytesIO(answer)).load()


class Receiver:
    """In a worker: the job, and a new context like the one that it came from.

    Casters belong to the whole process, so a job has the process to itself until `cleanup` takes them out again.
    """

    def __init__(self, packed: bytes, cleanup: contextlib.ExitStack) -> None:
        cleanup.enter_context(_one_job_at_a_time)
        unpickler = pickle.Unpickler(io.BytesIO(packed))
        maker, allows_unregistered, casters = unpickler.load()
        self.context: Context = maker(casters=casters)
        with self.context:
            unpickler.load().apply(self.context, cleanup)
            new_context_like(lambda casters: self.context, allows_unregistered, casters, unpickler.load())
            self.job = unpickler.load()
        self._copies = {id(kind): (number, kind) for number, kind in enumerate(unpickler.load())}

    def pack(self, answer: object) -> bytes:
        """For `Sender.unpack`."""
        context, copies = self.context, self._copies

        class AnswerPickler(pickle.Pickler):
            def reducer_override(self, item: Any) -> Any:
                if id(item) in copies:
                    return _original_class, (copies[id(item)][0],)
                return (resolve_context, (None,)) if item is context else NotImplemented

        AnswerPickler(stream := io.BytesIO()).dump(answer)
        return stream.getvalue()


def _original_class(number: int) -> type:
    """Only a name in an answer: `Sender.unpack` puts its own table in this function's place."""
    raise pickle.UnpicklingError("an answer can be read only by the sender of its job")


class _JobPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: io.BytesIO, sender: Sender) -> None:
        super().__init__(stream)
        self._sender = sender

    def reducer_override(self, item: Any) -> Any:
        sender = self._sender
        if item is sender.context:
            return resolve_context, (None,)
        if not isinstance(item, type | types.FunctionType):
            return (_global, sender.homes[id(item)]) if id(item) in sender.homes else NotImplemented
        if not sender.by_value:
            return NotImplemented
        reduced = super().reducer_override(item)
        if reduced is NotImplemented or not isinstance(item, type) or item.__module__ == "builtins":
            return reduced
        sender.copied_classes[item] = None
        if issubclass(item, Enum | Flags):
            return _reduce_enum(item)
        return _reduce_class(item) if any(_package(base) == "dialecta" for base in item.__mro__) else reduced


def _global(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


def _reduce_class(kind: type) -> tuple[Any, ...]:
    """An empty class first and its attributes later, since they may refer to it."""
    own = vars(kind)
    slots = {"__slots__": own["__slots__"]} if "__slots__" in own else {}
    attributes = {
        name: value
        for name, value in own.items()
        if name not in _MADE_WITH_A_CLASS and not isinstance(value, types.MemberDescriptorType)
    }
    header = (type(kind), kind.__name__, kind.__bases__, {"__qualname__": kind.__qualname__, **slots})
    return _undeclared_class, header, attributes, None, None, _set_attributes


def _undeclared_class(metaclass: type[type], name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> type:
    class Silencer:
        __slots__ = ()

        def __init_subclass__(cls) -> None:
            del Silencer.__init_subclass__  # the hooks of the bases are skipped for this one class

    return type.__new__(metaclass, name, (Silencer, *bases), namespace)


def _reduce_enum(kind: type[Enum] | type[Flags]) -> tuple[Any, ...]:
    """cloudpickle would keep neither the spellings nor the names for several bits."""
    cases = {name: (case.value, vars(case)["_spelling"]) for name, case in kind.__members__.items()}
    attributes = {
        name: value
        for name, value in vars(kind).items()
        if not (name in cases or name in _MADE_WITH_A_CLASS or name == "__new__" or _is_made_by_enum(name))
    }
    return _new_enum, (kind.__name__, kind.__bases__, cases), attributes, None, None, _set_attributes


def _is_made_by_enum(name: str) -> bool:
    return name.startswith("_") and name.endswith("_") and not name.startswith("__")


def _new_enum(name: str, bases: tuple[type, ...], cases: dict[str, Any]) -> type[enum.Enum]:
    return types.new_class(name, bases, exec_body=lambda namespace: namespace.update(cases))


def _set_attributes(kind: type, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(kind, name, value)
