"""Failed assertions as Python exceptions.

A lowered `cf.assert` prints its message and calls `abort`. A call that is put before both jumps back to where the
thread entered the compiled code. Where Python did not make the call, there is no jump, and the code aborts.
"""

import ctypes
import functools
from collections.abc import Sequence
from typing import Any

import llvmlite.binding as binding  # type: ignore[import-untyped]

import dialect_llvm as llvm
from dialect_execution_engine import codegen, support
from dialect_execution_engine.engine import ExecutionEngine, Paths
from dialect_to_llvm import emit
from dialect_to_llvm.library import call_library
from dialecta.ir import DenseElementsAttr, InsertionPoint, IntegerType, Operation, SymbolTable

_LEAVE = "dialecta.leave"

# The thread's slot under KEY points to room for the `jmp_buf` of any C library.
_RUNTIME = """
declare ptr @pthread_getspecific(i64)
declare i32 @pthread_setspecific(i64, ptr)
declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn

define i32 @enter(ptr %function, ptr %packed) {
  %buffer = alloca [1024 x i8], align 16
  %outer = call ptr @pthread_getspecific(i64 KEY)
  call i32 @pthread_setspecific(i64 KEY, ptr %buffer)
  %failure = call i32 @_setjmp(ptr %buffer)
  %is.first = icmp eq i32 %failure, 0
  br i1 %is.first, label %run, label %done
run:
  call void %function(ptr %packed)
  br label %done
done:
  call i32 @pthread_setspecific(i64 KEY, ptr %outer)
  ret i32 %failure
}

define void @leave(i32 %failure) {
  %buffer = call ptr @pthread_getspecific(i64 KEY)
  %has.entered = icmp ne ptr %buffer, null
  br i1 %has.entered, label %jump, label %stay
jump:
  call void @_longjmp(ptr %buffer, i32 %failure)
  unreachable
stay:
  ret void
}
"""
_Enter = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p)


@functools.cache
def _runtime() -> tuple[Any, Any]:
    """The linked code, and the linker that must outlive it."""
    key = ctypes.c_ulong()
    if support.C_LIBRARY.pthread_key_create(ctypes.byref(key), None):
        raise RuntimeError("this process has no room for another thread-local variable")
    code = codegen.compile_text(_RUNTIME.replace("KEY", str(key.value)), 0)
    builder, linker = binding.JITLibraryBuilder().add_object_img(code).add_current_process(), codegen.new_linker()
    return builder.export_symbol("enter").export_symbol("leave").link(linker, "assertions"), linker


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


def _intercept_failures(module: Operation) -> list[str]:
    """Returns the message of each place that aborts. The compiled code numbers them from 1."""
    messages = []
    with module.context.running_definitions("cannot compile the module"):
        for call in [op for op in module.walk(op_class=llvm.CallOp) if _is_library_call(op, "abort")]:
            before = call.previous_op
            message = _printed_message(before)
            messages.append(f"{call.location}: {'abort was called' if message is None else message}")
            with InsertionPoint(call if message is None or before is None else before), call.location:
                call_library(call, _LEAVE, None, emit.number(IntegerType.get_signless(32), len(messages)))
    return messages


class RaisingEngine(ExecutionEngine):
    """An engine whose calls raise `AssertionError` where the code would abort. It changes the module."""

    def __init__(self, module: Operation, opt_level: int, shared_libs: Paths) -> None:
        self._messages: Sequence[str] = _intercept_failures(module)
        super().__init__(module, opt_level, shared_libs)
        if self._messages:
            self._runtime = _runtime()  # threads that race may each make one, and the cache keeps only one of them
            self._enter = _Enter(self._runtime[0]["enter"])
            self.raw_register_runtime(_LEAVE, self._runtime[0]["leave"])

    def call_packed(self, address: int, pointers: Any = None) -> None:
        if not self._messages:
            super().call_packed(address, pointers)
        elif failure := self._enter(address, pointers):
            raise AssertionError(self._messages[failure - 1])
