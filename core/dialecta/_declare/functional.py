"""The snake-case builders, which return an op's results instead of the op."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ParamSpec

from dialecta._ir.casters import VALUES, hand_out
from dialecta._ir.lists import OpResultList
from dialecta._ir.operation import Operation

_P = ParamSpec("_P")


def function_builder(op_class: Callable[_P, Operation]) -> Callable[_P, Any]:
    """A function that builds the op, and returns its one result, its list of results, or the op if it has none."""

    def build(*arguments: _P.args, **keywords: _P.kwargs) -> Any:
        op = op_class(*arguments, **keywords)
        results = op._results
        made = results[0] if len(results) == 1 else OpResultList(results) if results else op
        return hand_out(made) if VALUES.casters or not results else made

    build.__name__ = build.__qualname__ = op_class.OPERATION_NAME.partition(".")[2].replace(".", "_")  # type: ignore[attr-defined]
    build.__doc__ = op_class.__doc__
    return build
