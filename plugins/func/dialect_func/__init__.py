"""The func dialect."""

from dialect_func.calls import CallIndirectOp, CallOp
from dialect_func.functions import ConstantOp, Func, FuncOp, ReturnOp

__all__ = ["CallIndirectOp", "CallOp", "ConstantOp", "Func", "FuncOp", "ReturnOp"]
