"""Upstream's half-private modules, each made from a public one when it is imported."""

from __future__ import annotations

import importlib
import importlib.util
import keyword
import re
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from dialecta._compat.names import DIALECTS, enum_builder, enumerations
from dialecta._declare.functional import function_builder
from dialecta._declare.operations import RESERVED_NAMES

Fill = Callable[[ModuleType, ModuleType], None]
"""Takes a new, empty module and the public one that it stands for."""


def alias(module: ModuleType, public: ModuleType) -> None:
    """Makes the import give the public module itself, so that there is one of each class and each caster."""
    sys.modules[module.__name__] = public


def _generated_ops(module: ModuleType, public: ModuleType) -> None:
    names, core = vars(module), importlib.import_module("dialecta._mlir_libs._mlir")
    for title in public.__all__:
        kind = getattr(public, title)
        if isinstance(kind, type) and vars(kind).get("_spec"):
            name = kind.OPERATION_NAME.partition(".")[2].replace(".", "_")  # type: ignore[attr-defined]
            is_taken = keyword.iskeyword(name) or name in ("type", "callable") or name in RESERVED_NAMES
            generated: Any = kind.__base__
            names[title], names[name + "_" * is_taken] = generated, function_builder(generated)
    names.update(_Dialect=public._Dialect, _ods_cext=core, _ods_ir=core.ir)


def _generated_enums(module: ModuleType, public: ModuleType) -> None:
    def builder_named(name: str) -> Any:
        builder = enum_builder(public, name[1:]) if re.match("_[a-z]", name) else None
        if builder is None:
            raise AttributeError(f"module '{module.__name__}' has no attribute '{name}'")
        return builder

    vars(module).update(enumerations(public), __getattr__=builder_named)


_PARTS: dict[str, Fill] = {"ops": _generated_ops, "enum": _generated_enums}
# The name of a module after "dialecta.", and that of the public one. The first that matches applies.
_ORIGINS = (
    (r"_mlir_libs\._mlir\.(ir|passmanager|rewrite)", r"dialecta.\1"),
    (r"_mlir_libs\._mlirExecutionEngine", "dialecta.execution_engine"),
    (r"_mlir_libs\._mlirTransformInterpreter", f"{DIALECTS}.transform.interpreter"),
    (r"_mlir_libs\._mlirDialects(\w+)", rf"{DIALECTS}.\1"),
    (r"dialects\._transform_(\w+)_extension_(?P<part>ops|enum)_gen", rf"{DIALECTS}.transform.\1"),
    (r"dialects\._(\w+)_transform_(?P<part>ops|enum)_gen", rf"{DIALECTS}.transform.\1"),
    (r"dialects\._(\w+)_(?P<part>ops|enum)_gen", rf"{DIALECTS}.\1"),
)


class _Loader:
    def __init__(self, public: str, fill: Fill) -> None:
        self._public, self._fill = public, fill

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self._fill(module, importlib.import_module(self._public))


def spec_made_from(name: str, public: str, fill: Fill) -> ModuleSpec | None:
    """None if the public module is not installed."""
    try:
        is_installed = public in sys.modules or importlib.util.find_spec(public) is not None
    except ModuleNotFoundError:  # nor is its package
        return None
    loader: Any = _Loader(public, fill)
    return ModuleSpec(name, loader, origin=public) if is_installed else None


def half_private_spec(name: str) -> ModuleSpec | None:
    for pattern, public in _ORIGINS:
        if match := re.fullmatch(pattern, name.removeprefix("dialecta.")):
            fill = _PARTS.get(match.groupdict().get("part", ""), alias)
            return spec_made_from(name, match.expand(public).lower(), fill)
    return None
