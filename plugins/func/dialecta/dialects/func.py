"""The func dialect."""

from collections.abc import Sequence
from typing import Any

from dialect_func import CallIndirectOp, CallOp, ConstantOp, Func, FuncOp, ReturnOp
from dialecta.dialects.ext import ValueLike, function_builder, op_builder, results_or_op, value_builder
from dialecta.ir import FlatSymbolRefAttr, Type

__all__ = [
    "ARGUMENT_ATTRIBUTE_NAME",
    "RESULT_ATTRIBUTE_NAME",
    "CallIndirectOp",
    "CallOp",
    "ConstantOp",
    "Func",
    "FuncOp",
    "ReturnOp",
    "call",
    "call_indirect",
    "constant",
    "func",
    "return_",
]

ARGUMENT_ATTRIBUTE_NAME, RESULT_ATTRIBUTE_NAME = "arg_attrs", "res_attrs"

_Dialect = Func


def call(
    result: Sequence[Type], callee: FlatSymbolRefAttr | str, operands_: Sequence[ValueLike], **keywords: Any
) -> Any:
    """Calls a function by its name. The keywords are the op's attributes, `loc` and `ip`."""
    return results_or_op(CallOp(result, callee, operands_, **keywords))


call_indirect = function_builder(CallIndirectOp)
constant = value_builder(ConstantOp)
func = FuncOp.from_py_func
return_ = op_builder(ReturnOp)
