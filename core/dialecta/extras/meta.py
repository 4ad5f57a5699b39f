"""Builds the region of an op from a Python function."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from dialecta.dialects.ext import results_or_op
from dialecta.ir import InsertionPoint, Operation, Region, Type

Terminator = Callable[[list[Any]], object]


def op_region_builder(op: Operation, op_region: Region, terminator: Terminator | None = None) -> Callable[..., Any]:
    """Decorates the function that fills the region. Its annotations give the types of a new block's arguments."""

    def fill(body: Callable[..., Any]) -> Any:
        if op_region.is_empty:
            types = [parameter.annotation for parameter in inspect.signature(body).parameters.values()]
            if not all(isinstance(type, Type) for type in types):
                raise ValueError(f"each parameter of {body.__name__} needs an MLIR type as its annotation")
            op_region.blocks.append(*types)
        with InsertionPoint(op_region.entry):
            returned = body(*op_region.entry.arguments)
        if terminator is not None:
            with InsertionPoint(op_region.blocks[-1]):
                terminator(
                    list(returned) if isinstance(returned, tuple | list) else [] if returned is None else [returned]
                )
        return results_or_op(op)

    return fill


def region_op(op_constructor: Callable[..., Operation], terminator: Terminator | None = None) -> Callable[..., Any]:
    """A decorator, with or without the op's arguments, that builds the op and fills its first region."""

    def decorator(*arguments: Any, **keywords: Any) -> Any:
        """Builds the op from these arguments, and its region from the decorated function."""
        is_bare = len(arguments) == 1 and not keywords and callable(arguments[0])
        op = op_constructor() if is_bare else op_constructor(*arguments, **keywords)
        fill = op_region_builder(op, op.regions[0], terminator)
        return fill(arguments[0]) if is_bare else fill

    return decorator
