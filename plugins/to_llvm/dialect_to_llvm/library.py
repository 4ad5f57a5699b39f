"""Calls to the C library, which is declared on first use."""

import bisect

import dialect_llvm as llvm
from dialect_to_llvm import emit
from dialecta.ir import (
    DenseElementsAttr,
    InsertionPoint,
    IntegerType,
    Operation,
    RankedTensorType,
    SymbolTable,
    Type,
    Value,
)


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


def _unused_name(table: Operation, stem: str) -> str:
    """`stem`, or `stem_N`. Searching by halves keeps a module with many assertions from taking quadratic time."""

    def is_free(number: int) -> bool:
        return SymbolTable.lookup(table, f"{stem}_{number}") is None

    if SymbolTable.lookup(table, stem) is None:
        return stem
    limit = 1
    while not is_free(limit):
        limit *= 2
    return f"{stem}_{bisect.bisect_left(range(limit), True, key=is_free)}"


def c_string(user: Operation, stem: str, text: bytes) -> Value:
    """The address of the text, ended by a zero, in a new global whose name begins with `stem`."""
    table, byte, size = symbol_table_around(user), IntegerType.get_signless(8), len(text) + 1
    name, data = _unused_name(table, stem), DenseElementsAttr.from_words(RankedTensorType.get([size], byte), [*text, 0])
    with at_start_of(table):
        llvm.GlobalOp(llvm.ArrayType.get(byte, size), name, llvm.Linkage.Private, constant=True, value=data)
    return llvm.AddressOfOp(llvm.PointerType.get(0), name).res
