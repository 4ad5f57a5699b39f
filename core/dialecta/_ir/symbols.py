"""Symbols: ops that are referred to by name."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

from dialecta._ir import edit
from dialecta._ir.attributes import Attribute, IntegerAttr, StringAttr, SymbolRefAttr
from dialecta._ir.casters import casting_accessors
from dialecta._ir.lists import OpAttributeMap
from dialecta._ir.operation import Operation
from dialecta._ir.signature import attribute_set
from dialecta._ir.uniqued import Uniqued, descendants, substitute
from dialecta._ir.walk import children, post_order, pre_order

VISIBILITIES = ("public", "private", "nested")


@casting_accessors(ops=["__getitem__"])
class SymbolTable:
    """The symbols directly inside an op."""

    def __init__(self, operation: Operation) -> None:
        if not operation._is_symbol_table:
            raise TypeError("Operation is not a Symbol Table.")
        self._op = operation._raw
        self._numbers = itertools.count()  # for names that are taken

    def __contains__(self, name: str) -> bool:
        return _lookup(self._op, name) is not None

    def __getitem__(self, name: str) -> Operation:
        symbol = _lookup(self._op, name)
        if symbol is None:
            raise KeyError(f"Symbol '{name}' not in the symbol table.")
        return symbol

    def __delitem__(self, name: str) -> None:
        self[name].erase()

    def erase(self, operation: Operation) -> None:
        """Erases a symbol. References to it are left as they are."""
        operation.erase()

    def insert(self, operation: Operation) -> StringAttr:
        """Adds a symbol, renamed if its name is taken, and returns the name."""
        symbol, body = operation._raw, self._op._regions[0].entry
        name = SymbolTable.get_symbol_name(symbol).value
        if symbol._block not in (None, body):
            raise ValueError("the symbol is in another op already")
        names = body._symbols()
        if any(op is not symbol for op in names.get(name, ())):
            unique = next(f"{name}_{number}" for number in self._numbers if f"{name}_{number}" not in names)
            SymbolTable.set_symbol_name(symbol, unique)
        if symbol._block is None:
            edit.move(symbol, body, body._last if body._last and body._last._is_terminator else None)
        return SymbolTable.get_symbol_name(symbol)

    @staticmethod
    def get_symbol_name(symbol: Operation) -> StringAttr:
        """Raises `ValueError` if `symbol` has no name."""
        return _string(symbol, "sym_name", "name")

    @staticmethod
    def set_symbol_name(symbol: Operation, name: str) -> None:
        """Renames a symbol. References to it are left to `replace_all_symbol_uses`."""
        context = SymbolTable.get_symbol_name(symbol).context
        OpAttributeMap(symbol._raw)["sym_name"] = StringAttr.get(name, context)

    @staticmethod
    def get_visibility(symbol: Operation) -> StringAttr:
        """The attribute that says so. Raises `ValueError` if there is none; `visibility_of` does not."""
        return _string(symbol, "sym_visibility", "visibility")

    @staticmethod
    def set_visibility(symbol: Operation, visibility: str) -> None:
        """Takes "public", "private" or "nested"."""
        if visibility not in VISIBILITIES:
            raise ValueError("Expected visibility to be 'public', 'private' or 'nested'")
        context = SymbolTable.get_symbol_name(symbol).context
        OpAttributeMap(symbol._raw)["sym_visibility"] = StringAttr.get(visibility, context)

    @staticmethod
    def replace_all_symbol_uses(old_symbol: str, new_symbol: str, from_op: Operation) -> None:
        """Renames the first part of each reference among `uses(from_op)` that starts with `old_symbol`."""

        def rename(node: Uniqued) -> Uniqued | None:
            if isinstance(node, SymbolRefAttr) and node.path[0] == old_symbol:
                return SymbolRefAttr.get([new_symbol, *node.path[1:]], node._context)
            return None

        for op in dict.fromkeys([op for op, ref in SymbolTable.uses(from_op) if ref.path[0] == old_symbol]):
            renamed = {name: substitute(attribute, rename) for name, attribute in op._attrs.items()}
            edit.set_attributes(op, attribute_set(op._attrs.context, renamed))

    @staticmethod
    def uses(from_op: Operation) -> Iterator[tuple[Operation, SymbolRefAttr]]:
        """The references on `from_op` and inside it, short of the insides of nested symbol tables."""
        root = from_op._raw
        found: dict[object, list[SymbolRefAttr]] = root._attrs.context._caches.setdefault(_references, {})
        pending = [root]
        while pending:
            op = pending.pop()
            if op._regions and (op is root or not op._is_symbol_table):
                pending += reversed(children(op))
            references = found.get(op._attrs)
            if references is None:
                holders = [attribute for attribute in op._attrs.values() if type(attribute) is not IntegerAttr]
                references = found[op._attrs] = [ref for attribute in holders for ref in _references(attribute)]
            for reference in references:
                yield op, reference

    @staticmethod
    def walk_symbol_tables(
        from_op: Operation, all_sym_uses_visible: bool, callback: Callable[[Operation, bool], None]
    ) -> None:
        """Calls back with each symbol table, innermost first, and whether all uses of its symbols are in sight."""
        root = from_op._raw
        visible = {root._parent_op(): all_sym_uses_visible}
        for op in pre_order(root):
            if op._regions:
                is_hidden = edit.symbol_name(op) is None or SymbolTable.visibility_of(op) == "private"
                visible[op] = visible[op._parent_op()] or not op._is_symbol_table or is_hidden
        for op in post_order(root):
            if op._is_symbol_table:
                try:
                    callback(op.operation, visible[op])
                except Exception as error:
                    raise RuntimeError(f"Exception raised in callback: {type(error).__name__}: {error}") from error

    @staticmethod
    def visibility_of(symbol: Operation) -> str:
        """One of "public", "private" and "nested"."""
        visibility = symbol._attrs.get("sym_visibility")
        return visibility.value if isinstance(visibility, StringAttr) else "public"

    @staticmethod
    def nearest(from_op: Operation) -> Operation | None:
        """`from_op` or the closest op around it that is a symbol table; None if an unknown op might be."""
        op: Operation | None = from_op._raw
        while op is not None and not op._is_symbol_table:
            if op._dialect is None and len(op._regions) == 1:
                return None
            op = op._parent_op()
        return op

    @staticmethod
    def lookup(table: Operation, reference: SymbolRefAttr | str) -> Operation | None:
        """The symbol that `reference` names, starting in the op `table`; None if there is none."""
        found: Operation | None = table._raw
        for name in (reference,) if isinstance(reference, str) else reference.path:
            if found is None or not found._is_symbol_table:
                return None
            found = _lookup(found, name)
        return found

    @staticmethod
    def lookup_nearest(from_op: Operation, reference: SymbolRefAttr | str) -> Operation | None:
        """The symbol that `reference` names when `from_op` holds it."""
        table = SymbolTable.nearest(from_op)
        return None if table is None else SymbolTable.lookup(table, reference)

    def __iter__(self) -> Iterator[str]:
        return iter([name for name in map(edit.symbol_name, children(self._op)) if name is not None])


def _lookup(table: Operation, name: str) -> Operation | None:
    body = table._regions[0]._first if table._regions else None
    found = None if body is None else body._symbols().get(name)
    if body is None or found is None:
        return None
    return found[0] if len(found) == 1 else min(found, key=body._order().__getitem__)


def _string(symbol: Operation, name: str, what: str) -> StringAttr:
    attribute = symbol._attrs.get(name)
    if not isinstance(attribute, StringAttr):
        raise ValueError(f"Expected operation to have a symbol {what}.")
    return attribute


def _references(attribute: Attribute) -> list[SymbolRefAttr]:
    return [node for node in descendants(attribute) if isinstance(node, SymbolRefAttr)]
