"""Where the address of a buffer can go in a module, other than through arguments and results."""

import sys
from collections import defaultdict
from collections.abc import Iterable

import dialect_llvm as llvm
from dialect_execution_engine.calls import ALLOCATORS
from dialect_llvm.types import types_within
from dialecta.dialects.ext import FunctionOpInterface
from dialecta.ir import BaseMemRefType, Operation, StringAttr, SymbolTable, Type, TypeAttr


def _depth(type: Type) -> int:
    """How many pointers can be followed in a row from a value of this type."""
    depth = 0
    while isinstance(type, BaseMemRefType):
        depth += 1 if type.has_rank else 2
        type = type.element_type
    return sys.maxsize if any(map(llvm.PointerType.isinstance, types_within([type]))) else depth


def _depth_of_global(op: Operation) -> int:
    if "constant" in op.attributes:
        return 0
    if op.OPERATION_NAME == "memref.global":
        return _depth(BaseMemRefType(TypeAttr(op.attributes["type"]).value).element_type)
    return _depth(op.global_type.value) if isinstance(op, llvm.GlobalOp) else 0


def _imports_buffers(op: Operation) -> bool:
    function = FunctionOpInterface.of(op)
    return function is not None and function.is_declaration and any(map(_depth, function.result_types))


class Escapes:
    """Read from the module before it is lowered, while its types still say what holds an address."""

    def __init__(self, module: Operation) -> None:
        names = [(op.attributes.get("sym_name"), op) for op in module.regions[0].entry]
        symbols = {name.value: op for name, op in names if isinstance(name, StringAttr)}
        depths = {name: depth for name, op in symbols.items() if (depth := _depth_of_global(op))}
        sources = [name for name, op in symbols.items() if _imports_buffers(op) and name not in ALLOCATORS]
        self._users: dict[str, set[str]] = defaultdict(set)
        for name, op in symbols.items() if depths or sources else ():
            for _, reference in SymbolTable.uses(op):
                self._users[reference.path[0]].add(name)
        self.roots = [name for name in depths if name in self._users]
        """The globals that can hold an address."""
        self.depth = max([depths[name] for name in self.roots], default=0)
        """How many pointers can be followed from them."""
        self.keepers = self._reaching(self.roots)
        """The symbols whose code can use such a global."""
        self.importers = self._reaching(sources)
        """The symbols whose code can get a buffer from a library."""

    def _reaching(self, names: Iterable[str]) -> set[str]:
        pending, found = list(names), set[str]()
        while pending:
            users = self._users[pending.pop()] - found
            found |= users
            pending += users
        return found
