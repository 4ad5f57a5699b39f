"""Custom calls, as calls of declarations that the execution engine binds to Python functions."""

import dialect_cf as cf
import dialect_func as func
import dialect_stablehlo as hlo
from dialect_stablehlo.lowering.rules import Rewriter, lowering
from dialect_stablehlo.lowering.tensors import scalar_in
from dialecta.ir import DictAttr, FunctionType, Operation, StringAttr, SymbolTable, TypeAttr, Value
from dialecta.rewrite import PatternGroup

CALLS = PatternGroup("stablehlo-custom-calls-to-func")


def declare(symbol: Operation, user: Operation) -> str:
    """Adds a symbol to the module around `user`, and gives the name that it gets there."""
    table = SymbolTable.nearest(user)
    if table is None:
        raise user.error("can be lowered only inside a module")
    return SymbolTable(table).insert(symbol).value


def is_shape_assertion(op: hlo.CustomCallOp) -> bool:
    """`jax.export` checks with these that the arguments fit its symbolic shapes."""
    is_test = not op.results and [str(type) for type in op.operands.types[:1]] == ["tensor<i1>"]
    return op.call_target_name.value == "shape_assertion" and is_test


@lowering(CALLS)
def custom_call(op: hlo.CustomCallOp, new: hlo.CustomCallOp, rewriter: Rewriter) -> list[Value]:
    """`dialecta.callback` keeps the target's name, and the types whose signs the Python function is to see."""
    if is_shape_assertion(op):
        message = op.attributes.get("error_message")
        cf.AssertOp(scalar_in(new.operands[0]).value, message if isinstance(message, StringAttr) else "wrong shapes")
        return []
    results = [rewriter.convert_type(type) for type in op.results.types]
    declared = func.FuncOp("custom_call", FunctionType.get(new.operands.types, results), visibility="private", ip=False)
    signature = TypeAttr.get(FunctionType.get(op.operands.types, op.results.types))
    declared.attributes["dialecta.callback"] = DictAttr.get({"name": op.call_target_name, "type": signature})
    return list(func.CallOp(results, declare(declared, op), list(new.operands)).results)
