"""The helpers that programs written for upstream import from this module."""

from typing import Any

from dialecta import ir
from dialecta.dialects.ext import (
    as_value as get_op_result_or_value,
    as_values as get_op_results_or_values,
    results_or_op as get_op_result_or_op_results,
)

__all__ = [
    "get_default_loc_context",
    "get_op_result_or_op_results",
    "get_op_result_or_value",
    "get_op_results_or_values",
]

_cext: Any = ir  # where upstream keeps `register_operation` and `register_dialect`


def get_default_loc_context(location: ir.Location | None = None) -> ir.Context | None:
    """The context of the location, or else the current one."""
    return ir.Context.current if location is None else location.context
