"""What the passes that erase symbols share."""

import itertools
from collections.abc import Iterator

from dialecta.dialects.ext import IsSymbolTable, Symbol
from dialecta.ir import Operation, SymbolRefAttr, SymbolTable


def require_symbol_table(op: Operation, pass_title: str) -> None:
    if not op.has_trait(IsSymbolTable):
        raise op.error(f" was scheduled to run under {pass_title}, but does not define a symbol table")


def is_symbol(op: Operation) -> bool:
    return op.has_trait(Symbol) and "sym_name" in op.attributes


def is_discardable(op: Operation, all_uses_visible: bool) -> bool:
    """Whether `op` is a symbol that may go once nothing in sight refers to it."""
    return is_symbol(op) and SymbolTable.visibility_of(op) in ("private", "nested")[: 1 + all_uses_visible]


def members(table: Operation) -> list[Operation]:
    return list(table.regions[0].entry)


def references(op: Operation) -> Iterator[SymbolRefAttr]:
    """The references on `op` and inside it that name symbols of the table around it."""
    uses = SymbolTable.uses(op)
    if op.has_trait(IsSymbolTable):
        uses = itertools.takewhile(lambda use: use[0] == op, uses)
    return (reference for _, reference in uses)
