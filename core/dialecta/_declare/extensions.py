"""Extensions: what one plugin adds to another's dialect."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from dialecta._ir.ambient import resolve_context
from dialecta._ir.context import Context
from dialecta._ir.operation import Operation
from dialecta._ir.registry import DialectRegistry
from dialecta._support.diagnostics import PluginError

_Model = TypeVar("_Model", bound=type)


class Extension:
    """Ops, patterns and interface implementations that apply to a context once it needs what they `extend`.

    That is a dialect ("scf"), a family of ops in one ("transform.structured"), or a name that a pass asks for.
    The dialects in `requires` are loaded first; if one of them is not installed, the extension is left out.
    """

    def __init__(self, extends: str, *, requires: Sequence[str] = ()) -> None:
        self.extends = extends
        self.requires = requires
        self._operations: dict[str, type[Operation]] = {}
        self._canonicalizations: list[Any] = []
        self._models: list[tuple[type, type[Operation], type]] = []
        self._callbacks: list[Callable[[Context], None]] = []

    def implements(self, interface: type, *ops: type[Operation]) -> Callable[[_Model], _Model]:
        """Decorates a `Model` class that implements `interface` for `ops`."""

        def register(model: _Model) -> _Model:
            self._models += [(interface, op, model) for op in ops]
            return model

        return register

    def on_load(self, callback: Callable[[Context], None]) -> Callable[[Context], None]:
        """Decorates a function to call with each context that the extension is applied to."""
        self._callbacks.append(callback)
        return callback

    def load(self, context: Context | None = None) -> None:
        """Adds an extension that is declared in a script to a context. What it extends may be loaded or not."""
        registry = DialectRegistry()
        registry.add_extension(self)
        resolve_context(context).append_dialect_registry(registry)

    def _apply(self, context: Context) -> None:
        if self in context._extensions or not all(context._dialect(namespace) for namespace in self.requires):
            return
        if self in context._extensions:  # loading what it requires has applied it
            return
        for name, op in self._operations.items():
            other = context._operation_classes.get(name) or (op._dialect and op._dialect._operations.get(name))
            if other:
                raise PluginError(
                    f"'{name}' is declared twice: in {other.__module__} and in {op.__module__}. "
                    "Uninstall the plugin of one of them"
                )
        context._extensions.append(self)
        context._operation_classes.update(self._operations)
        context._models.update({(interface, op): model for interface, op, model in self._models})
        context._generation += 1
        for callback in self._callbacks:
            callback(context)
