"""Failed assertions as Python exceptions.

A lowered `cf.assert` prints its message and calls `abort`. A call that is put before both jumps back to where the
thread entered the compiled code. Where Python did not make the call, there is no jump, and the code aborts.
"""

import dialect_llvm as llvm
from dialect_execution_engine.calls import LEAVE
from dialect_to_llvm import emit
from dialect_to_llvm.library import call_library
from dialecta.ir import DenseElementsAttr, InsertionPoint, IntegerType, Operation, SymbolTable


def _is_library_call(op: Operation | None, name: str) -> bool:
    if not isinstance(op, llvm.CallOp) or op.callee is None or op.callee.value != name:
        return False
    function = op.resolve_callee()
    return isinstance(function, llvm.LLVMFuncOp) and function.is_declaration


def _printed_message(call: Operation | None) -> str | None:
    if call is None or not _is_library_call(call, "puts") or not call.operands:
        return None
    address = call.operands[0].owner
    symbol = SymbolTable.lookup_nearest(call, address.global_name) if isinstance(address, llvm.AddressOfOp) else None
    if not isinstance(symbol, llvm.GlobalOp) or not symbol.constant or not isinstance(symbol.value, DenseElementsAttr):
        return None
    return bytes([word & 0xFF for word in symbol.value.words]).removesuffix(b"\0").decode(errors="replace")


def intercept_failures(module: Operation) -> list[str]:
    """Returns the message of each place that aborts. The compiled code numbers them from 1."""
    messages = []
    with module.context.running_definitions("cannot compile the module"):
        for call in [op for op in module.walk(op_class=llvm.CallOp) if _is_library_call(op, "abort")]:
            before = call.previous_op
            message = _printed_message(before)
            messages.append(f"{call.location}: {'abort was called' if message is None else message}")
            with InsertionPoint(call if message is None or before is None else before), call.location:
                call_library(call, LEAVE, None, emit.number(IntegerType.get_signless(32), len(messages)))
    return messages
