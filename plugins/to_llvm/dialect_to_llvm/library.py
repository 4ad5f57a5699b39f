"""Calls to the C library, which is declared on first use."""

import dialect_llvm as llvm
from dialect_to_llvm import emit
from dialecta.ir import InsertionPoint, Operation, SymbolTable, Type, Value


def symbol_table_around(op: Operation) -> Operation:
    table = SymbolTable.nearest(op)
    if table is None:
        raise op.error("needs a module around it to be lowered")
    return table


def at_start_of(table: Operation) -> InsertionPoint:
    return InsertionPoint.at_block_begin(table.regions[0].entry)


def call_library(user: Operation, name: str, result: Type | None, *arguments: Value) -> list[Value]:
    """Calls a function for the lowering of `user`. The module may declare it already, with the same type."""
    table, types = symbol_table_around(user), [argument.type for argument in arguments]
    wanted, found = emit.function_type(result, types), SymbolTable.lookup(table, name)
    if found is None:
        with at_start_of(table):
            llvm.LLVMFuncOp(name, wanted)
    elif not isinstance(found, llvm.LLVMFuncOp) or found.function_type.value != wanted:
        error = user.error(f"is lowered to a call to '{name}' of type '{wanted}', but that name is taken")
        raise error.note("by this symbol", found.location)
    return list(llvm.CallOp(result, arguments, callee=name).results)
