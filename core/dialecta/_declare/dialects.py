"""The base class of declared dialects."""

from __future__ import annotations

import re
import types
from collections.abc import Collection
from typing import Any, ClassVar

from dialecta._declare import operations, parametric
from dialecta._declare.hooks import refuse_misnamed_hooks
from dialecta._ir import dialect
from dialecta._ir.ambient import resolve_context
from dialecta._ir.casters import TYPES
from dialecta._ir.context import Context
from dialecta._support.diagnostics import DeclarationError

_HOOKS = (
    *("materialize_constant", "build_branch", "verify_attribute", "verify_argument_attribute"),
    *("verify_result_attribute", "parse_type", "parse_attribute", "dependent_dialects", "allows_inlining"),
    "allows_unknown_operations",
)
_MISNOMERS = {
    "materialize_constant": "materialize constant_materializer",
    "verify_attribute": "verify verify_operation_attribute",
    "dependent_dialects": "dependencies",
}


class _Base:
    """`YourDialect.Operation` and its like: a base class that knows its dialect, made when first asked for."""

    def __init__(self, base: type) -> None:
        self._base = base

    def __get__(self, instance: object, owner: type[Dialect]) -> Any:
        made = types.new_class(self._base.__name__, (self._base,), {"dialect": owner})
        setattr(owner, self._base.__name__, made)
        return made


class Dialect(dialect.Dialect):
    """Declares a dialect: `class Toy(Dialect, name="toy")`."""

    Operation: ClassVar[Any] = _Base(operations.Operation)
    Type: ClassVar[Any] = _Base(parametric.Type)
    Attribute: ClassVar[Any] = _Base(parametric.Attribute)
    operations: ClassVar[Collection[type[Any]]]
    """Its op classes."""
    _canonicalizations: ClassVar[list[Any]]
    _is_named: ClassVar[bool] = False

    def __init_subclass__(cls, *, name: str | None = None) -> None:
        refuse_misnamed_hooks(cls, _HOOKS, _MISNOMERS, {"name": "name namespace"})
        if name is None:
            return
        if not re.fullmatch(r"[a-zA-Z_][a-zA-Z_0-9$]*", name):
            raise DeclarationError(cls, f"'{name}' cannot be the name of a dialect")
        cls.DIALECT_NAMESPACE, cls._is_named = name, True
        cls._operations, cls._types, cls._attributes, cls._canonicalizations = {}, {}, {}, []
        cls.operations = cls._operations.values()

    @classmethod
    def load(cls, context: Context | None = None, *, reload: bool = False) -> None:
        """Loads a dialect that is declared in a script or a notebook, and registers its casters.

        It takes the place of an earlier declaration of the same name, as when a cell runs again, so upstream's
        `reload` makes no difference.
        """
        cls.check()
        resolve_context(context)._load_instead(cls)
        cls.register_casters()

    @classmethod
    def register_casters(cls) -> None:
        """From now on, hands out the dialect's types and attributes as their own classes. Keeps other casters."""
        for kind in (*cls._types.values(), *cls._attributes.values()):
            if kind not in TYPES.casters:
                TYPES.register(kind, kind, replace=False)

    @classmethod
    def check(cls) -> None:
        """Compiles every format and builder now, where otherwise a mistake would show at first use."""
        for op in cls._operations.values():
            op._spec.compile()
        for kind in (*cls._types.values(), *cls._attributes.values()):
            if "parse_custom" not in vars(kind):
                kind._compiled_format()
