"""The snake-case builders, which return an op's results instead of the op."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from dialecta._ir.casters import VALUES, apply_casters
from dialecta._ir.lists import OpResultList
from dialecta._ir.operation import Operation
from dialecta._ir.values import OpResult
from dialecta._support.diagnostics import DeclarationError

_P = ParamSpec("_P")
_Op = TypeVar("_Op", bound=Operation)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def results_or_op(op: Operation) -> Any:
    """The op's one result, its list of results, or the op itself if it has none."""
    results = op._results
    made = results[0] if len(results) == 1 else OpResultList(results) if results else op
    return apply_casters(made) if VALUES.casters or not results else made


def _with_field_names(op_class: Any, fields: dict[str, str], arguments: Any, keywords: dict[str, Any]) -> Any:
    return op_class(*arguments, **{fields.get(key, key): value for key, value in keywords.items()})


def function_builder(op_class: Callable[_P, Operation]) -> Callable[_P, Any]:
    """A function that builds the op and returns `results_or_op`. It takes keywords in snake case too."""
    fields = {_snake_case(name): name for name in getattr(op_class, "_fields", ())}

    def build(*arguments: _P.args, **keywords: _P.kwargs) -> Any:
        op = _with_field_names(op_class, fields, arguments, keywords) if keywords else op_class(*arguments)  # type: ignore[call-arg]
        results = op._results
        return results[0] if len(results) == 1 and not VALUES.casters else results_or_op(op)

    build.__name__ = build.__qualname__ = op_class.OPERATION_NAME.partition(".")[2].replace(".", "_")  # type: ignore[attr-defined]
    build.__doc__ = op_class.__doc__
    return build


def _require_results(op_class: Any, count: int, builder: str) -> None:
    results = op_class._spec.results
    if results.variable or results.fixed_count != count:
        raise DeclarationError(op_class, f"its results do not fit {builder}; use function_builder")


def value_builder(op_class: Callable[_P, Operation]) -> Callable[_P, OpResult[Any]]:
    """A `function_builder` for an op with exactly one result, whose return type editors know."""
    _require_results(op_class, 1, "value_builder")
    return function_builder(op_class)


def op_builder(op_class: Callable[_P, _Op]) -> Callable[_P, _Op]:
    """A `function_builder` for an op without results, whose return type editors know."""
    _require_results(op_class, 0, "op_builder")
    return function_builder(op_class)
