"""The one signature through which Python calls every function."""

from collections.abc import Callable, Sequence

import dialect_llvm as llvm
from dialect_llvm.constraints import is_loadable
from dialect_llvm.linking import GlobalValue
from dialect_llvm.translation.attributes import calling_convention
from dialect_llvm.translation.text import TypeTexts, identifier
from dialect_llvm.types import types_within
from dialecta.ir import Operation, SymbolTable

PACKED_PREFIX = "_mlir_"
RESULTS_IN_MEMORY = "dialecta.results_in_memory"
"""On a function whose last argument is the address at which it stores its results."""


def _can_be_wrapped(function: llvm.LLVMFuncOp) -> bool:
    if function.is_declaration or function.type.is_var_arg:
        return False
    return all(map(is_loadable, types_within([*function.argument_types, *function.result_types])))


def _packed_wrapper(function: llvm.LLVMFuncOp, types: TypeTexts) -> str:
    """`void _mlir_f(void **)`, which gets a pointer to each argument of `f`, and then one to its result."""
    name, result = function.sym_name.value, types[function.type.return_type]
    parameters = [types[type] for type in function.argument_types]
    lines = [f"define void {identifier('@', PACKED_PREFIX + name)}(ptr %packed) {{"]
    for index in range(len(parameters) + (result != "void")):
        lines += [
            f"%slot{index} = getelementptr ptr, ptr %packed, i64 {index}",
            f"%at{index} = load ptr, ptr %slot{index}",
        ]
    loaded = list(enumerate(parameters[:-1] if RESULTS_IN_MEMORY in function.attributes else parameters))
    lines += [f"%value{index} = load {type}, ptr %at{index}, align 1" for index, type in loaded]
    memory = [f"ptr %at{len(loaded)}"] * (len(parameters) - len(loaded))
    arguments = ", ".join([f"{type} %value{index}" for index, type in loaded] + memory)
    call = f"call {calling_convention(function.CConv)} {result} {identifier('@', name)}({arguments}) noinline"
    stored = [f"%result = {call}", f"store {result} %result, ptr %at{len(parameters)}, align 1"]
    return "\n".join([*lines, *([call] if result == "void" else stored), "ret void", "}"])


def wrap_functions(ops: Sequence[Operation], is_wanted: Callable[[str], bool]) -> tuple[set[str], list[str]]:
    """The names of the functions among a module's ops that get a wrapper, and the LLVM IR of the wrappers."""
    taken = {SymbolTable.get_symbol_name(op).value for op in ops if isinstance(op, GlobalValue)}
    functions = {
        op.sym_name.value: op
        for op in ops
        if isinstance(op, llvm.LLVMFuncOp) and is_wanted(op.sym_name.value)
        if _can_be_wrapped(op) and PACKED_PREFIX + op.sym_name.value not in taken
    }
    types = TypeTexts()
    return set(functions), [_packed_wrapper(function, types) for function in functions.values()]
