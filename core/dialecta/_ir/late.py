"""The one place where the IR reaches the layers above it, each imported when it is first used."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dialecta._ir.attributes import Attribute
    from dialecta._ir.block import Block
    from dialecta._ir.context import Context
    from dialecta._ir.operation import Operation
    from dialecta._ir.registry import DialectRegistry
    from dialecta._ir.types import Type
    from dialecta._ir.uniqued import Uniqued
    from dialecta._ir.values import Value
    from dialecta._support.source import Source

_HOMES = {
    "reduce": "dialecta._syntax.pickling",
    "parse_module": "dialecta._syntax.reading",
    "parse_operation": "dialecta._syntax.reading",
    "parse_type": "dialecta._syntax.reading",
    "parse_attribute": "dialecta._syntax.reading",
    "text_of": "dialecta._syntax.writing",
    "operation_text": "dialecta._syntax.writing",
    "operation_summary": "dialecta._syntax.writing",
    "value_text": "dialecta._syntax.writing",
    "block_text": "dialecta._syntax.writing",
    "value_name": "dialecta._syntax.writing",
    "read_bytecode": "dialecta._bytecode.reading",
    "bytecode_pieces": "dialecta._bytecode.writing",
    "is_valid": "dialecta._analysis.verifier",
    "verify": "dialecta._analysis.verifier",
    "installed_registry": "dialecta._plugins.installed",
    "half_private_spec": "dialecta._compat.modules",
    "private_ir_name": "dialecta._compat.names",
    "dialect_attribute_builder": "dialecta._compat.names",
}


class _LateBindings:
    reduce: Callable[[Any], tuple[Any, ...]]
    parse_module: Callable[[Context, Source], Operation]
    parse_operation: Callable[[Context, Source], Operation]
    parse_type: Callable[[Context, str], Type]
    parse_attribute: Callable[[Context, str], Attribute]
    text_of: Callable[[Uniqued], str]
    operation_text: Callable[..., str]
    operation_summary: Callable[[Operation, bool], str]
    value_text: Callable[[Value], str]
    block_text: Callable[[Block], str]
    value_name: Callable[..., str]
    read_bytecode: Callable[..., Block]
    bytecode_pieces: Callable[..., list[Any]]
    is_valid: Callable[[Operation], bool]
    verify: Callable[[Operation], None]
    installed_registry: Callable[[], DialectRegistry]
    half_private_spec: Callable[[str], Any]
    private_ir_name: Callable[[str], Any]
    dialect_attribute_builder: Callable[[str], Callable[..., Attribute] | None]

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name not in _HOMES:
                raise AttributeError(name)
            function = getattr(import_module(_HOMES[name]), name)
            setattr(self, name, function)
            return function


late = _LateBindings()


class _HalfPrivateFinder:
    """Serves upstream's half-private modules. It comes last, so only an import that would fail gets this far."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> Any:
        is_candidate = name.startswith(("dialecta._mlir_libs.", "dialecta.dialects._"))
        return late.half_private_spec(name) if is_candidate else None


sys.meta_path.append(_HalfPrivateFinder)
