"""Upstream's private objects, and its names for attribute builders."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from dialecta._declare import parametric
from dialecta._declare.enums import Enum, Flags, check_own_case
from dialecta._ir import tracebacks
from dialecta._ir.ambient import thread
from dialecta._ir.attribute_builders import kind_parts, standard_builders
from dialecta._ir.attributes import Attribute, IntegerAttr
from dialecta._ir.context import Context
from dialecta._ir.types import IntegerType

DIALECTS = "dialecta.dialects"


class GlobalDebug:
    """Stands for LLVM's `-debug`. As in a release build of LLVM, the flag is kept and nothing is printed."""

    flag = False
    types: list[str] = []  # noqa: RUF012 (it is only ever replaced)

    @classmethod
    def set_types(cls, types: str | list[str]) -> None:
        cls.types = [types] if isinstance(types, str) else list(types)


class Globals:
    """The settings that generated op classes and libraries reach as `_cext.globals`."""

    def __init__(self) -> None:
        self.dialect_search_modules = [DIALECTS]
        self._frame_limit = tracebacks.Tracebacks().max_depth

    def append_dialect_search_prefix(self, module_name: str) -> None:
        """Only `_check_dialect_module_loaded` searches there, since looking up a caster imports nothing."""
        self.dialect_search_modules.append(module_name)

    def _check_dialect_module_loaded(self, dialect_namespace: str) -> bool:
        """Imports the dialect's module, and tells whether there is one."""
        names = [f"{prefix}.{dialect_namespace}" for prefix in self.dialect_search_modules]
        return any(import_if_present(name) for name in names)

    def register_traceback_file_exclusion(self, path: str) -> None:
        tracebacks.FILES[path] = False

    def register_traceback_file_inclusion(self, path: str) -> None:
        tracebacks.FILES[path] = True

    def loc_tracebacks_enabled(self) -> bool:
        return thread.ambient.tracebacks is not None

    def set_loc_tracebacks_enabled(self, enabled: bool) -> None:
        ambient = thread.ambient
        ambient.tracebacks = (ambient.tracebacks or tracebacks.Tracebacks(self._frame_limit)) if enabled else None

    def loc_tracebacks_frame_limit(self) -> int:
        current = thread.ambient.tracebacks
        return self._frame_limit if current is None else current.max_depth

    def set_loc_tracebacks_frame_limit(self, limit: int | None) -> None:
        self._frame_limit = sys.maxsize if limit is None else limit
        if (current := thread.ambient.tracebacks) is not None:
            thread.ambient.tracebacks = current._replace(max_depth=self._frame_limit)


GLOBALS = Globals()


def import_if_present(name: str) -> ModuleType | None:
    """None if there is no such module. One that exists and cannot be imported raises."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        return None


def private_ir_name(name: str) -> Any:
    """What `dialecta.ir` has under a private name, if anything: `_denseI64ArrayAttr` builds "DenseI64ArrayAttr"."""
    builders = standard_builders()
    named = {"_GlobalDebug": GlobalDebug, "_globals": GLOBALS, "_Context": Context}
    named |= {"_stringAttr": builders["StrAttr"], "_dictAttr": builders["DictionaryAttr"]}
    plain = name.replace("_", "").lower()
    return named.get(name) or next((builder for kind, builder in builders.items() if kind.lower() == plain), None)


def enumerations(module: ModuleType) -> Iterator[tuple[str, Any]]:
    """The enumerations that a dialect's module exports, by name."""
    for name in getattr(module, "__all__", ()):
        if isinstance(value := getattr(module, name), type) and issubclass(value, Enum | Flags):
            yield name, value


def enum_builder(module: ModuleType, kind: str) -> Callable[..., Attribute] | None:
    """The builder for a kind such as "Arith_FastMathAttr", if that holds one of the module's enumerations."""
    stem = kind_parts(kind)[1]
    for name in getattr(module, "__all__", ()) if kind.lower().endswith("attr") else ():
        holder = getattr(module, name)
        is_attribute = isinstance(holder, type) and issubclass(holder, parametric.Attribute)
        if is_attribute and kind_parts(name)[1] == stem and [each.is_enum for each in holder._parameters] == [True]:
            return lambda x, context: holder.get(x, context=context)
    cases = next((cases for name, cases in enumerations(module) if kind_parts(name)[1] == stem), None)
    if cases is None:
        return None

    def build(x: int, context: Context | None) -> Attribute:
        check_own_case(cases, x)
        return IntegerAttr.get(IntegerType.get_signless(cases._width, context), int(x))

    return build


def dialect_attribute_builder(kind: str) -> Callable[..., Attribute] | None:
    """`enum_builder`, for the dialects whose modules have been imported."""
    dialect = kind_parts(kind)[0]
    names = [f"{DIALECTS}.{dialect}"] if dialect else [name for name in sys.modules if name.startswith(DIALECTS)]
    builders = (enum_builder(sys.modules[name], kind) for name in names if name in sys.modules)
    return next(filter(None, builders), None)
