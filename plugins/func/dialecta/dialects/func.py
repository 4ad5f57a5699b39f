"""The func dialect."""

from dialect_func import CallIndirectOp, CallOp, ConstantOp, Func, FuncOp, ReturnOp
from dialecta.dialects.ext import function_builder

__all__ = [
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

_Dialect = Func

call = function_builder(CallOp)
call_indirect = function_builder(CallIndirectOp)
constant = function_builder(ConstantOp)
func = FuncOp.from_py_func
return_ = function_builder(ReturnOp)
