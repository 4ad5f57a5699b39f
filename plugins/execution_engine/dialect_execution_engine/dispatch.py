"""Hands the calls of outlined parallel loops to the pool of threads."""

import dialect_llvm as llvm
from dialect_execution_engine.calls import PARALLEL
from dialect_execution_engine.extensions import PARALLEL_RANGE
from dialect_to_llvm import emit
from dialect_to_llvm.library import call_library
from dialecta.ir import (
    FlatSymbolRefAttr,
    InsertionPoint,
    IntegerAttr,
    IntegerType,
    Operation,
    StringAttr,
    SymbolTable,
    Type,
    Value,
)


def _add_function(beside: llvm.LLVMFuncOp, suffix: str, parameters: list[Type]) -> llvm.LLVMFuncOp:
    assert beside.parent is not None
    function = llvm.LLVMFuncOp(beside.sym_name.value + suffix, emit.function_type(None, parameters), ip=False)
    function.attributes["sym_visibility"] = StringAttr.get("private")
    function.regions[0].blocks.append(*parameters)
    SymbolTable(beside.parent).insert(function)
    return function


def _add_dispatcher(loop: llvm.LLVMFuncOp, threads: int) -> llvm.LLVMFuncOp:
    """A function with the loop's signature, which puts the arguments where the pool's threads can read them."""
    pointer, word, types = llvm.PointerType.get(0), IntegerType.get_signless(64), list(loop.argument_types)
    context_type = llvm.StructType.get_literal([word, *types[2:]])

    least = max(IntegerAttr(loop.attributes[PARALLEL_RANGE]).value, 2)

    body = _add_function(loop, ".chunk", [pointer])
    with InsertionPoint(body.regions[0].entry):
        chunk = llvm.LoadOp(llvm.StructType.get_literal([pointer, word, word]), body.regions[0].entry.arguments[0]).res
        context = llvm.LoadOp(context_type, emit.extract(chunk, 0)).res
        first, *captured = [emit.extract(context, position) for position in range(len(types) - 1)]
        bounds: list[Value] = [llvm.AddOp(first, emit.extract(chunk, position)).res for position in (1, 2)]
        llvm.CallOp(None, [*bounds, *captured], callee=loop.sym_name.value)
        llvm.ReturnOp()

    dispatcher = _add_function(loop, ".dispatch", types)
    with InsertionPoint(dispatcher.regions[0].entry):
        begin, end, *arguments = dispatcher.regions[0].entry.arguments
        address = emit.spill(emit.aggregate(context_type, [begin, *arguments]), emit.number(word, 1))
        function, count = llvm.AddressOfOp(pointer, body.sym_name.value).res, llvm.SubOp(end, begin).res
        call_library(
            loop, PARALLEL, None, function, address, count, emit.number(word, least), emit.number(word, threads)
        )
        llvm.ReturnOp()
    return dispatcher


def _is_parallel_range(op: llvm.LLVMFuncOp) -> bool:
    if PARALLEL_RANGE not in op.attributes:
        return False
    if op.result_types or list(op.argument_types)[:2] != [IntegerType.get_signless(64, op.context)] * 2:
        raise op.error(f"has '{PARALLEL_RANGE}', so it must take two indices first and return nothing")
    if not isinstance(op.attributes[PARALLEL_RANGE], IntegerAttr):
        raise op.error(f"has a '{PARALLEL_RANGE}' that is not an integer")
    return True


def dispatch_parallel_calls(module: Operation, threads: int) -> None:
    """For a module of the llvm dialect. With 0 `threads`, the pool uses every core."""
    with module.context.running_definitions("cannot compile the module"):
        loops = [op for op in module.regions[0].entry if isinstance(op, llvm.LLVMFuncOp) and _is_parallel_range(op)]
        calls = list(module.walk(op_class=llvm.CallOp)) if loops else []
        dispatchers = {}
        for loop in loops:
            with loop.location:
                dispatchers[loop.sym_name.value] = _add_dispatcher(loop, threads).sym_name.value
        for call in calls:
            if call.callee is not None and call.callee.value in dispatchers:
                call.attributes["callee"] = FlatSymbolRefAttr.get(dispatchers[call.callee.value], module.context)
