"""`--duplicate-function-elimination`"""

from collections.abc import Hashable

from dialect_func.functions import FuncOp
from dialecta.ir import Operation, SymbolTable, WalkOrder
from dialecta.passmanager import Pass
from dialecta.rewrite import PausedCollector, equivalence_key


def _structure(function: FuncOp) -> Hashable:
    """Equal for functions that differ only in their names and locations."""
    numbers: dict[object, int] = {}
    parts: list[Hashable] = [item for item in function.attributes.items() if item[0] != "sym_name"]

    def numbered(items: list[object]) -> Hashable:
        return tuple([numbers.setdefault(item, len(numbers)) for item in items])

    for op in function.walk(walk_order=WalkOrder.PRE_ORDER):
        if numbers:
            parts += [equivalence_key(op.opview)[0], numbered([*op.operands, *op.results, *op.successors])]
        for region in op.regions:
            parts.append(len(region.blocks))
            for block in region:
                parts += [len(block.operations), *block.arguments.types, numbered([block, *block.arguments])]
    return tuple(parts)


class DuplicateFunctionElimination(Pass, name="duplicate-function-elimination", anchor="builtin.module"):
    """Keep the first of the functions that differ only in their names, and use it in place of the others"""

    title = "DuplicateFunctionEliminationPass"

    def run(self, op: Operation) -> None:
        may_be_referred_to = op.parent is not None and "sym_name" in op.attributes
        firsts: dict[Hashable, FuncOp] = {}
        renamed: dict[str, str] = {}
        with PausedCollector():
            for function in list(op.regions[0].entry):
                if not isinstance(function, FuncOp) or function.is_declaration:
                    continue
                if may_be_referred_to and SymbolTable.visibility_of(function) != "private":
                    continue
                if (first := firsts.setdefault(_structure(function), function)) is not function:
                    renamed[function.sym_name.value] = first.sym_name.value
                    function.erase()
        for user, reference in list(SymbolTable.uses(op)) if renamed else ():
            if (name := reference.path[0]) in renamed:
                SymbolTable.replace_all_symbol_uses(name, renamed[name], user)
