"""Extensions: what one plugin adds to another's dialect or pass."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from dialecta._ir.ambient import loading_plugin, resolve_context
from dialecta._ir.context import Context
from dialecta._ir.operation import Operation
from dialecta._ir.registry import EXTENSIONS, DialectRegistry
from dialecta._support.diagnostics import DeclarationError, PluginError, describe_with_line, is_redeclaration
from dialecta._support.preferences import PREFER, preferred

_Model = TypeVar("_Model", bound=type)


def import_plugin_module(name: str, purpose: str) -> None:
    """Imports a part of a plugin that has been put off, if there is one."""
    try:
        with loading_plugin():
            if name:
                importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise PluginError(f"cannot load {name}, which {purpose}: {describe_with_line(error)}") from error


class Extension:
    """Ops, patterns and implementations of interfaces that apply to a context once it needs all that they `extend`.

    Each of those is a dialect ("scf"), a family of ops in one ("transform.structured"), a pass ("convert-to-llvm"),
    the name of an interface's class, "canonicalization" or "bytecode". The first is the name of the extension's entry
    point.

    The dialects in `requires` are loaded then; if one of them is not installed, the extension is left out. After that
    the `module` of this name is imported, which may import those dialects and fill the extension.
    """

    def __init__(self, extends: str | Sequence[str], *, requires: Sequence[str] = (), module: str = "") -> None:
        self.extends = (extends,) if isinstance(extends, str) else tuple(extends)
        self.requires = (requires,) if isinstance(requires, str) else requires
        self.module = module
        self._distribution: Callable[[], str] = str  # names the one that offers it, if any
        self._operations: dict[str, type[Operation]] = {}
        self._canonicalizations: list[Any] = []
        self._models: list[tuple[type, type, type]] = []  # a family of ops, an interface and the model
        self._callbacks: list[Callable[[Context], None]] = []

    def implements(self, interface: type, *ops: type) -> Callable[[_Model], _Model]:
        """Decorates a `Model` class that implements `interface`, and so its bases, for `ops`.

        Each of those is an op's class, the base class of a family, an interface that ops inherit, or a trait.
        The model for the most specific one wins.
        """

        def register(model: _Model) -> _Model:
            if not ops or not all(isinstance(op, type) for op in ops):
                raise DeclarationError(model, "`implements` takes the interface and then the classes of the ops")
            self._models += [(getattr(op, "_raw_class", op), interface, model) for op in ops]
            return model

        return register

    def on_load(self, callback: Callable[[Context], None]) -> Callable[[Context], None]:
        """Decorates a function to call with each context that the extension is applied to."""
        self._callbacks.append(callback)
        return callback

    def load(self, context: Context | None = None) -> None:
        """Adds an extension that is declared in a script to a context. What it extends may be loaded or not."""
        registry = DialectRegistry()
        registry.add(self)
        resolve_context(context).append_dialect_registry(registry)

    def _registered_as(self) -> tuple[str, Sequence[str]]:
        return EXTENSIONS, self.extends[:1]

    def _apply(self, context: Context) -> None:
        """Is called once the context needs the first thing that the extension extends."""
        for name in self.extends[1:]:
            if name not in context._extended:
                context._waiting_extensions.setdefault(name, []).append(self)
                return
        if self in context._extensions or not all(context._dialect(namespace) for namespace in self.requires):
            return
        import_plugin_module(self.module, f"extends '{self.extends[0]}'")
        if self in context._extensions:  # loading what it requires has applied it
            return
        operations = {name: op for name, op in self._operations.items() if self._wins(op, context)}
        context._extensions.append(self)
        context._operation_classes.update(operations)
        context._attach_models(self._models)
        context._generation += 1
        for callback in self._callbacks:
            callback(context)

    def _wins(self, op: type[Operation], context: Context) -> bool:
        """Whether its op is the one that the context is to have under that name."""
        name = op.OPERATION_NAME
        other: Any = context._operation_classes.get(name) or (op._dialect and op._dialect._operations.get(name))
        if not other or is_redeclaration(other, op):
            return True
        rivals = [self._distribution(), other._extension._distribution() if other._extension else ""]
        if not all(rivals):
            raise PluginError(
                f"'{name}' is declared twice: in {other.__module__} and in {op.__module__}. "
                "Uninstall the plugin of one of them"
            )
        if (chosen := preferred(rivals)) is None:
            raise PluginError(
                f"'{name}' is declared twice: in {other.__module__} of {rivals[1]} and in {op.__module__} of "
                f"{rivals[0]}. Uninstall one, or choose with {PREFER}={min(rivals)}"
            )
        return chosen == rivals[0]
