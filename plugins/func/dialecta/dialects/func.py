"""The func dialect."""

from collections.abc import Sequence
from typing import Any

from dialect_func import *
from dialecta import ir
from dialecta.dialects.ext import ValueLike, export, function_builder, op_builder, results_or_op, value_builder
from dialecta.ir import FlatSymbolRefAttr, Type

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

export(__name__, "dialect_func", ["ARGUMENT_ATTRIBUTE_NAME", "RESULT_ATTRIBUTE_NAME"], also=[ir])
