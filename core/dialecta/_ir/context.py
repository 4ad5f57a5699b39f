"""The context: owner of interned objects, loaded dialects and diagnostic handlers."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
import weakref
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar

from dialecta._ir.ambient import DefinitionScope, thread
from dialecta._ir.attributes import Attribute
from dialecta._ir.defaults import Defaults, process_defaults
from dialecta._ir.dialect import Dialect, DialectDescriptor, Dialects
from dialecta._ir.late import late
from dialecta._ir.locations import Location, UnknownLoc
from dialecta._ir.operation import Operation
from dialecta._ir.registry import EXTENSIONS, DialectRegistry
from dialecta._ir.types import Type
from dialecta._ir.views import unregistered_class
from dialecta._support.diagnostics import (
    Diagnostic,
    DiagnosticError,
    DiagnosticSeverity,
    MLIRError,
    PluginError,
    ReportedError,
)

if TYPE_CHECKING:
    from dialecta._ir.elements import Resource
    from dialecta._ir.signature import AttributeSet, Signature
    from dialecta._support.source import Source

_T = TypeVar("_T")
LIVE_CONTEXTS: weakref.WeakSet[Context] = weakref.WeakSet()


class DiagnosticHandler:
    """A callback that gets diagnostics until it is detached. It returns True for those it has handled."""

    def __init__(self, context: Context, callback: Callable[[Diagnostic], Any]) -> None:
        self._context, self._callback = weakref.ref(context), callback
        self.had_error = False

    @property
    def attached(self) -> bool:
        context = self._context()
        return context is not None and self in context._handlers

    def detach(self) -> None:
        """Stops the calls. The end of a `with` block does this too."""
        context = self._context()
        if context is not None and self in context._handlers:
            context._handlers.remove(self)

    def _handle(self, diagnostic: Diagnostic) -> bool:
        try:
            return bool(self._callback(diagnostic))
        except Exception as error:  # as upstream: a faulty handler must not hide the diagnostic
            print(f"MLIR Python Diagnostic handler raised exception: {type(error).__name__}: {error}", file=sys.stderr)
            self.had_error = True
            return False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.detach()


class ThreadPool:
    """Bounds the threads that passes run on. Only a free-threaded Python uses more than one."""

    def get_max_concurrency(self) -> int:
        return os.cpu_count() or 1


class _CurrentContext:
    def __get__(self, instance: object, owner: type) -> Context | None:
        return thread.ambient.context


class Context:
    """`with context:` makes it the default. It loads each installed dialect when that is first mentioned."""

    current = _CurrentContext()

    def __init__(
        self,
        load_on_create_dialects: Sequence[str] | None = None,
        thread_pool: ThreadPool | None = None,
        *,
        casters: bool = True,
        _defaults: Defaults | None = None,
    ) -> None:
        defaults = _defaults or process_defaults()
        self._thread_pool = thread_pool
        self.allow_unregistered_dialects = False
        self.emit_error_diagnostics = False
        self.print_op_on_diagnostic = True
        self.setup_steps: list[Callable[[Context], None]] = []
        """What a copy of this context must run to define the dialects that were made for this one alone.

        Each step can be pickled, compares equal to its copies, and adds itself to that context's list.
        """
        self._kept_names: dict[Any, str] | None = None  # of values and blocks, with their signs
        self._casters = casters
        self._multithreading = True
        self._registries = [defaults.registry]
        self._handlers: list[DiagnosticHandler] = []
        self._lock = threading.RLock()

        self._dialects: dict[str, type[Dialect]] = {}
        self._extensions: list[Any] = []
        self._extended: set[str] = set()
        self._operation_classes: dict[str, type[Operation]] = {}
        self._waiting_extensions: dict[str, list[Any]] = {}  # under the next thing that each extends
        self._attached_models: dict[type, list[tuple[type, type]]] = {}  # interface and model, by family of ops
        self._models: dict[tuple[type, type], type | None] = {}  # the answers of `_model`
        self._generation = 0  # counts the dialects and extensions loaded

        self._uniqued: defaultdict[type, dict[Any, Any]] = defaultdict(dict)  # by definition and parameters
        self._attribute_sets: dict[Any, AttributeSet] = {}
        self._signatures: dict[Any, Signature] = {}
        self._caches: dict[Any, Any] = {}  # for the layers above, each under a key of its own
        self._resources: dict[str, Resource] = {}
        self._sources: list[Source] = []
        self._source_starts = [0]
        self._stored_locations: list[tuple[int, Any]] = []  # the first number and the tables of each file of bytecode
        self._stored_location_count = 0
        LIVE_CONTEXTS.add(self)
        self._set_up()
        for namespace in defaults.load_on_create if load_on_create_dialects is None else load_on_create_dialects:
            self.dialects[namespace]

    def _set_up(self) -> None:
        """For a site's context."""

    def _maker(self) -> Callable[..., Context]:
        """What makes such a context in another process."""
        return Context

    def __reduce__(self) -> tuple[Any, ...]:
        return late.reduce(self)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def dialects(self) -> Dialects:
        """The dialects, by attribute or by key. Asking for one loads it."""
        return Dialects(self)

    d = dialects

    @property
    def keep_names(self) -> bool:
        """Whether values and blocks are printed under the names in their source. Set it before parsing.

        The context holds on to what it has parsed meanwhile, until this is turned off.
        """
        return self._kept_names is not None

    @keep_names.setter
    def keep_names(self, keep: bool) -> None:
        self._kept_names = (self._kept_names or {}) if keep else None

    @property
    def loaded_dialects(self) -> list[str]:
        """The namespaces of the dialects that have been loaded, in order of name."""
        return sorted(self._dialects)

    @property
    def available_dialects(self) -> list[str]:
        """The namespaces of the dialects that are loaded or could be, in order of name."""
        return sorted({*self._dialects, *(name for registry in self._registries for name in registry.dialect_names())})

    def get_dialect_descriptor(self, dialect_name: str) -> DialectDescriptor:
        """Loads the dialect. Raises `ValueError` if nothing provides it."""
        if self._dialect(dialect_name) is None:
            raise ValueError(f"Dialect '{dialect_name}' not found")
        return DialectDescriptor(dialect_name)

    def append_dialect_registry(self, registry: DialectRegistry) -> None:
        """Makes what `registry` holds available. Its extensions of what is loaded already apply at once."""
        with self._lock:
            self._registries.append(registry)
            for extended in sorted(self._extended):
                self._apply_extensions(registry, extended)

    def load_all_available_dialects(self) -> None:
        """Loads every dialect now, and not when it is first mentioned."""
        for namespace in self.available_dialects:
            self._dialect(namespace)

    def load_extensions(self, name: str) -> None:
        """Applies the extensions of this name, as running a pass does for its own name."""
        self._extend(name)

    def is_registered_operation(self, operation_name: str) -> bool:
        """Whether a dialect defines an op of this name. That dialect is loaded if need be."""
        return self._find_operation(operation_name) is not None

    def is_registered_type(self, name: str) -> bool:
        """Takes a name as `TypeID.name` gives it."""
        return self._has_kind(name, Type, "type_name", "_types")

    def is_registered_attribute(self, name: str) -> bool:
        """Takes a name as `TypeID.name` gives it."""
        return self._has_kind(name, Attribute, "attr_name", "_attributes")

    def _has_kind(self, name: str, base: type, label: str, table: str) -> bool:
        namespace, _, mnemonic = name.partition(".")
        kinds = [base] if namespace == "builtin" else []
        for kind in kinds:
            kinds += kind.__subclasses__()
        is_builtin = any(vars(kind).get(label) == name for kind in kinds)
        return is_builtin or mnemonic in getattr(self._dialect(namespace), table, ())

    def operation_class(self, operation_name: str) -> type[Operation] | None:
        """The registered op of this name."""
        return self._find_operation(operation_name)

    def operation_names(self, namespace: str) -> list[str]:
        """The full names of a dialect's ops, in order. It is loaded now, with the families that plugins add to it."""
        dialect, prefix = self._dialect(namespace), namespace + "."
        if dialect is None:
            return []
        for extended in [name for registry in self._registries for name in registry._names(EXTENSIONS)]:
            if extended.startswith(prefix):
                self._extend(extended)
        return sorted({*dialect._operations, *[name for name in self._operation_classes if name.startswith(prefix)]})

    def enable_multithreading(self, enable: bool) -> None:
        """Whether passes may run in parallel."""
        self._multithreading = enable

    def set_thread_pool(self, pool: ThreadPool) -> None:
        """Bounds the threads by `pool`, and enables multithreading."""
        self._thread_pool, self._multithreading = pool, True

    def get_num_threads(self) -> int:
        """How many threads passes may run on."""
        return (self._thread_pool or ThreadPool()).get_max_concurrency() if self._multithreading else 1

    def attach_diagnostic_handler(self, callback: Callable[[Diagnostic], Any]) -> DiagnosticHandler:
        """Calls `callback` with each diagnostic, before older handlers. It returns True for those it has handled."""
        handler = DiagnosticHandler(self, callback)
        self._handlers.append(handler)
        return handler

    def emit(self, diagnostic: Diagnostic, op: Operation | None = None) -> None:
        """Passes a diagnostic to the handlers. `op` is the one that it is about."""
        self._emit(diagnostic, op)

    def cached(self, key: Hashable, make: Callable[[], _T]) -> _T:
        """What a plugin keeps with this context under a key of its own. It is made when first asked for."""
        found = self._caches.get(key)
        if found is None:
            with self._lock:
                if key not in self._caches:
                    self._caches[key] = make()
                found = self._caches[key]
        return found  # type: ignore[no-any-return]

    @contextlib.contextmanager
    def running_definitions(self, failure: str) -> Iterator[None]:
        """Runs a plugin's code as a pass would be run: with no casters, and with errors raised as one `MLIRError`."""
        with self._capturing(failure), DefinitionScope(self) as ambient:
            ambient.ip = None
            yield

    def __enter__(self) -> Self:
        thread.ambient.push(self, self)
        return self

    def __exit__(self, *exception: object) -> None:
        thread.ambient.pop(self, "Context")

    def _dialect(self, namespace: str) -> type[Dialect] | None:
        """The dialect of this name, loaded now if need be."""
        dialect = self._dialects.get(namespace)
        if dialect is None:
            for registry in reversed(self._registries):
                if dialect := registry.find_dialect(namespace):
                    self._load(dialect)
                    break
        return dialect

    def _load(self, dialect: type[Dialect]) -> None:
        namespace = dialect.DIALECT_NAMESPACE
        with self._lock:
            if namespace in self._dialects:
                if self._dialects[namespace] is not dialect:
                    raise PluginError(f"this context has another dialect named '{namespace}' already")
                return
            self._dialects[namespace] = dialect
            try:
                for dependency in dialect.dependent_dialects:
                    self._dialect(dependency)
                self._extend(namespace)
                for registry in self._registries:
                    registry._dialect_loaded(namespace, self)
            except BaseException:
                del self._dialects[namespace]
                raise
            self._generation += 1

    def _load_instead(self, dialect: type[Dialect]) -> None:
        """Loads a dialect in the place of one that no registry provides. The ops that exist keep their classes."""
        namespace = dialect.DIALECT_NAMESPACE
        with self._lock:
            earlier = self._dialects.get(namespace, dialect)
            if earlier is not dialect and not any(namespace in known.dialect_names() for known in self._registries):
                del self._dialects[namespace]
                for name in earlier._operations:
                    self._operation_classes.pop(name, None)
            self._load(dialect)

    def _load_for_builder(self, dialect: type[Dialect]) -> None:
        """Building an op, a type or an attribute mentions its dialect, and so loads it."""
        namespace = dialect.DIALECT_NAMESPACE
        if self._registries[0].is_closed and thread.ambient.casting and self._dialect(namespace) is None:
            raise PluginError(f"this context's site has not registered the dialect '{namespace}'")
        self._load(dialect)

    def _extend(self, extended: str) -> None:
        """Applies the extensions of a dialect, a family of ops, a pass or an interface."""
        with self._lock:
            if extended in self._extended:
                return
            self._extended.add(extended)
            try:
                for registry in self._registries:
                    self._apply_extensions(registry, extended)
                for extension in self._waiting_extensions.get(extended, ()):
                    extension._apply(self)
            except BaseException:
                self._extended.discard(extended)
                raise

    def _apply_extensions(self, registry: DialectRegistry, extended: str) -> None:
        for extension in registry._find(EXTENSIONS, extended):
            extension._apply(self)

    def _attach_models(self, models: Sequence[tuple[type, type, type]]) -> None:
        for family, interface, model in models:
            self._attached_models.setdefault(family, []).insert(0, (interface, model))
            self._models.clear()

    def _model(self, interface: type, kind: type[Operation]) -> type | None:
        """The class through which an extension implements an interface for a class of ops."""
        key = (interface, kind)
        if key in self._models:
            return self._models[key]
        with self._lock:
            for base in interface.__mro__:
                self._extend(base.__name__)
            families = [*kind.__mro__[:-1], *[base for trait in kind._traits for base in type(trait).__mro__]]
            attached = [pair for family in families for pair in self._attached_models.get(family, ())]
            models = [model for named, model in attached if interface in (*named.__mro__, *model.__mro__)]
            found = self._models[key] = models[0] if models else None
        return found

    def _is_kind_of(self, kind: type[Operation], family: type) -> bool:
        """Whether ops of a class derive from `family`, have it as a trait, or implement it through a model."""
        if issubclass(kind, family) or family in kind._trait_classes:
            return True
        return not issubclass(family, Operation) and self._model(family, kind) is not None

    def _find_operation(self, name: str) -> type[Operation] | None:
        """The registered op of this name."""
        found = self._operation_classes.get(name)
        if found is None:
            namespace, dot, rest = name.partition(".")
            dialect = self._dialect(namespace) if dot else None
            if dialect is None:
                return None
            found = dialect._operations.get(name)
            if found is None:
                family, *others = rest.split(".", 2)
                self._extend(f"{namespace}.{family}")
                if len(others) > 1:  # a family within a family, such as transform.apply_patterns.tensor
                    self._extend(f"{namespace}.{family}.{others[0]}")
                return self._operation_classes.get(name)
            self._operation_classes[name] = found
        return found

    def _operation_class(self, name: str) -> type[Operation]:
        return self._find_operation(name) or unregistered_class(name)

    def _builtin(self) -> type[Dialect]:
        builtin = self._dialect("builtin")
        if builtin is None:
            raise PluginError("the builtin dialect is not registered; reinstall the 'dialecta' distribution")
        return builtin

    def _top_level_op(self) -> type[Operation]:
        kind = self._builtin().top_level_op
        assert kind is not None
        return kind

    def _add_source(self, source: Source) -> int:
        """Gives the text a range of offsets that stand for locations in it, and returns the first."""
        with self._lock:
            start = self._source_starts[-1]
            self._sources.append(source)
            self._source_starts.append(start + len(source.text) + 1)
        return start

    def _source_at(self, offset: int) -> tuple[Source, int]:
        index = bisect_right(self._source_starts, offset) - 1
        return self._sources[index], offset - self._source_starts[index]

    def _add_stored_locations(self, tables: Any, count: int) -> int:
        """Gives the locations of bytecode a range of negative numbers, and returns the first. They count down."""
        with self._lock:
            start = self._stored_location_count
            self._stored_locations.append((start, tables))
            self._stored_location_count += count
        return ~start

    def _stored_location(self, raw: int) -> Location:
        index = bisect_right(self._stored_locations, ~raw, key=lambda file: file[0]) - 1
        start, tables = self._stored_locations[index]
        location: Location = tables.location(~raw - start)
        return location

    def _describe_op(self, error: DiagnosticError) -> None:
        """Takes the note about the error's op now, before the op changes."""
        self._note_op(error.diagnostic, error.op)
        error.op = None

    def _note_op(self, diagnostic: Diagnostic, op: Operation | None) -> None:
        if op is not None and self.print_op_on_diagnostic and not type(op)._is_erased:
            is_error = diagnostic.severity is DiagnosticSeverity.ERROR
            text = late.operation_summary(op, is_error)
            later, diagnostic.notes = diagnostic.notes, ()
            diagnostic.attach_note("see current operation: " + "\n" * ("\n" in text) + text, op._location())
            diagnostic.notes += later

    def _emit(self, diagnostic: Diagnostic, op: Operation | None = None) -> None:
        self._note_op(diagnostic, op)
        held = thread.ambient.held_diagnostics
        is_held = held is not None and held[0] is self
        for handler in reversed(self._handlers[held[1] if held and is_held else 0 :]):
            if handler._handle(diagnostic):
                return
        if held and is_held:
            held[2].append(diagnostic)
        elif diagnostic.severity is DiagnosticSeverity.ERROR:
            place = "" if isinstance(diagnostic.location, UnknownLoc) else f"{diagnostic.location}: "
            print(f"{place}error: {diagnostic.message}", file=sys.stderr)

    def _report(self, error: DiagnosticError) -> None:
        self._emit(error.diagnostic, error.op)

    @contextlib.contextmanager
    def _accepting_unregistered(self) -> Iterator[None]:
        with self._lock:
            before, self.allow_unregistered_dialects = self.allow_unregistered_dialects, True
            try:
                yield
            finally:
                self.allow_unregistered_dialects = before

    def _silenced(self) -> DiagnosticHandler:
        """Drops this thread's diagnostics, inside `with`."""
        worker = threading.get_ident()
        return self.attach_diagnostic_handler(lambda _: threading.get_ident() == worker)

    @contextlib.contextmanager
    def _capturing(self, summary: str) -> Iterator[None]:
        """Turns the errors of the enclosed work into one `MLIRError`."""
        errors: list[Diagnostic] = []
        worker = threading.get_ident()

        def capture(diagnostic: Diagnostic) -> bool:
            is_error = diagnostic.severity is DiagnosticSeverity.ERROR
            if self.emit_error_diagnostics or not is_error or threading.get_ident() != worker:
                return False
            errors.append(diagnostic)
            return True

        with self.attach_diagnostic_handler(capture):
            try:
                yield
            except DiagnosticError as error:
                self._report(error)
                raise MLIRError(summary, errors) from error.__cause__
            except ReportedError as error:
                raise MLIRError(summary, errors) from error.__cause__

    def _invalid(self, noun: str, message: str, loc: Location | None) -> MLIRError:
        where = loc or Location.current or UnknownLoc.get(self)
        return MLIRError(f"Invalid {noun}", [Diagnostic(DiagnosticSeverity.ERROR, where, message)])
